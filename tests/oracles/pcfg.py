"""A slow, obvious smoothed PCFG that shares no code with the real one.

Trees are nested tuples, as in records. A rule is (category, child, ...), where a child is
("category", label) or (role, form).
"""

import itertools
from collections import Counter, defaultdict
from functools import cache

import numpy as np
from hypothesis import strategies as st

from corpora_tools.records import Entry

UNKNOWN = "<unknown>"

_labels = st.sampled_from("NVA")
# "x" is a root, a prefix and a suffix.
_roots = st.tuples(_labels, st.sampled_from(["x", "r", "t"]))
_prefixes, _suffixes = st.sampled_from(["x", "p"]), st.sampled_from(["x", "s"])
trees = st.recursive(
    _roots,
    lambda below: st.one_of(
        st.tuples(_labels, _prefixes, below),
        st.tuples(_labels, below, _suffixes),
        st.tuples(_labels, below),
        st.tuples(_labels, below, below),
        st.tuples(_labels, below, _suffixes, below),
        st.tuples(_labels, _prefixes, below, _suffixes),
        st.tuples(_labels, _prefixes, _suffixes),
    ),
    max_leaves=3,
)
treebanks = st.lists(trees, min_size=1, max_size=6)


def leaves(tree):
    return [x for child in tree[1:] for x in ([child] if isinstance(child, str) else leaves(child))]


def entries(treebank):
    return [Entry("".join(leaves(tree)), tree) for tree in treebank]


def rules_of(tree):
    children = tree[1:]
    bases = [index for index, child in enumerate(children) if not isinstance(child, str)]
    rule = [tree[0]]
    for index, child in enumerate(children):
        if index in bases:
            rule.append(("category", child[0]))
            yield from rules_of(child)
        elif len(children) == 1:
            rule.append(("root", child))
        else:
            rule.append(("prefix" if index < (bases or [1])[0] else "suffix", child))
    yield tuple(rule)


class SlowPCFG:
    """Lists every smoothed rule. Unknown roots are not charged for their letters."""

    def __init__(self, treebank, alpha):
        counts = Counter(rule for tree in treebank for rule in rules_of(tree))
        self.labels = sorted({rule[0] for rule in counts})
        bases = [("category", label) for label in self.labels]
        known = {child for rule in counts for child in rule[1:]} | {("root", UNKNOWN)}
        self.forms = {form for role, form in known if role != "category"}
        outcomes = {(child,) for child in known if child[0] == "root"} | {(b,) for b in bases}
        outcomes |= {(affix, base) for affix in known if affix[0] == "prefix" for base in bases}
        outcomes |= {(base, affix) for affix in known if affix[0] == "suffix" for base in bases}
        outcomes |= set(itertools.product(bases, bases))
        self.rules = {}
        for label in self.labels:
            own = sorted(outcomes | {rule[1:] for rule in counts if rule[0] == label})
            total = sum(counts[label, *outcome] + alpha for outcome in own)
            self.rules |= {(label, *o): (counts[label, *o] + alpha) / total for o in own}
        self.rules = {rule: p for rule, p in self.rules.items() if p}
        tops = Counter(tree[0] for tree in treebank)
        self.top = defaultdict(float, {label: count + alpha for label, count in tops.items()})
        mass = self._finite_mass()
        total = sum(weight * mass[label] for label, weight in self.top.items())
        for label in self.top:
            self.top[label] /= total
        self._inside, self._trees = cache(self._inside), cache(self._trees)

    def _finite_mass(self):
        merged = Counter()
        for rule, p in self.rules.items():
            merged[rule[0], *(label for role, label in rule[1:] if role == "category")] += p
        mass = dict.fromkeys(self.labels, 0.0)
        for _ in range(100_000):
            previous, mass = mass, dict.fromkeys(self.labels, 0.0)
            for (label, *below), p in merged.items():
                for child in below:
                    p *= previous[child]
                mass[label] += p
            if all(mass[label] - previous[label] < 1e-15 for label in mass):
                break
        return mass

    def _name(self, form):
        return form if form in self.forms else UNKNOWN

    def tree_probability(self, tree):
        probability = self.top[tree[0]]
        for label, *children in rules_of(tree):
            named = [(r, x if r == "category" else self._name(x)) for r, x in children]
            probability *= self.rules.get((label, *named), 0)
        return probability

    def _expansions(self, forms):
        """Each rule but conversions, with each way to share the forms among its children."""
        for rule, p in self.rules.items():
            children = rule[1:]
            if len(children) == 1 and children[0][0] == "category":
                continue
            for cuts in itertools.combinations(range(1, len(forms)), len(children) - 1):
                parts = [forms[a:b] for a, b in itertools.pairwise((0, *cuts, len(forms)))]
                if all(
                    role == "category" or [*map(self._name, part)] == [form]
                    for (role, form), part in zip(children, parts, strict=True)
                ):
                    yield rule[0], p, list(zip(children, parts, strict=True))

    def _inside(self, forms):
        direct = np.zeros(len(self.labels))
        for label, p, children in self._expansions(forms):
            below = [self._inside(part)[x] for (role, x), part in children if role == "category"]
            direct[self.labels.index(label)] += p * np.prod(below)
        converts = [
            [self.rules.get((a, ("category", b)), 0) for b in self.labels] for a in self.labels
        ]
        solved = np.linalg.solve(np.eye(len(self.labels)) - converts, direct)
        return dict(zip(self.labels, solved, strict=True))

    def probability(self, forms):
        return sum(self.top[label] * p for label, p in self._inside(tuple(forms)).items())

    def _trees(self, forms, least):
        found = []
        for label, p, children in self._expansions(forms):
            options = [
                [(q, t) for q, t in self._trees(part, least) if t[0] == x and p * q >= least]
                if role == "category"
                else [(1, part[0])]
                for (role, x), part in children
            ]
            partial = [(p, (label,))]
            for option in options:
                partial = [
                    (a * b, (*s, t)) for a, s in partial for b, t in option if a * b >= least
                ]
            found += partial
        # The list grows as it is read, so chains of conversions are followed until they fade.
        for p, tree in found:
            for label in self.labels:
                converted = p * self.rules.get((label, ("category", tree[0])), 0)
                if converted >= least:
                    found.append((converted, (label, tree)))
        return found

    def trees(self, forms, least):
        """Every tree with at least this probability, as (probability, tree), best first."""
        inner = self._trees(tuple(forms), least / max(self.top.values()))
        whole = [(p * self.top[tree[0]], tree) for p, tree in inner]
        return sorted((pair for pair in whole if pair[0] >= least), key=lambda pair: -pair[0])
