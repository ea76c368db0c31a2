"""A tree's log-probability rule by rule, and what makes the tree ill-formed, in plain words."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from corpora_tools.errors import InputError
from corpora_tools.trees import ROOT, Node, collect_leaves, is_root, leaf_role, leaves
from morphgram.arrays.ragged import unpack_rows
from morphgram.chart.grammaticality import free_conversions
from morphgram.formalisms.pcfg import productions
from morphgram.formalisms.pcfg.productions import (
    UNKNOWN_ROOT,
    NamedRule,
    rule_of,
    rule_text,
    rule_type,
)
from morphgram.models.results import Step
from morphgram.segmentation.tokens import ROLES

if TYPE_CHECKING:
    from morphgram.formalisms.pcfg.model import PCFG


class Explainer:
    def __init__(self, model: PCFG) -> None:
        self.model, self.labels = model, model.rules.categories
        self.numbers = {label: number for number, label in enumerate(self.labels)}
        rows = map(tuple, unpack_rows(model.rules.rows))
        self.seen = {rule: index for index, rule in enumerate(rows)}
        start, rules = productions.start_label(model), model.rules
        counts = dict(zip(rules.tops.tolist(), rules.top_counts.tolist(), strict=True))
        tops = (model.summing.top * model.finite_mass).tolist()
        self.starts = {
            label: Step(f"{start} -> {label}", "start", "", counts.get(n, 0.0), _log(tops[n]), 0.0)
            for n, label in enumerate(self.labels)
        }
        self._rule_steps = lru_cache(1 << 16)(self._steps_of_rule)

    def steps(self, tree: Node) -> list[Step]:
        """From the top down and from left to right."""
        below = list(self._steps_below(tree, None))
        start = self.starts[tree[0]]
        if start.logprob == -math.inf:
            start = start._replace(problem=f"no whole word is {tree[0]}")
        return [start, *below]

    def _steps_below(self, node: Node, parent: Node | None) -> Iterator[Step]:
        is_seen, step, *letters = self._rule_steps(rule_of(node))
        if not is_seen or (step.type == "conversion" and self._lacks_conversion(node)):
            step = step._replace(problem=self._problem(node, parent))
        yield step
        yield from letters
        for child in node[1:]:
            if not isinstance(child, str):
                yield from self._steps_below(child, node)

    def _coded(self, rule: NamedRule) -> tuple[int, ...]:
        """A form in a role that it lacks is unknown."""
        vocabulary = self.model.vocabulary
        codes = [self._number(rule[0])]
        for position, child in enumerate(rule[1:], 1):
            if isinstance(child, str):
                form, role = vocabulary.find(child), leaf_role(rule, position)
                codes.append(
                    ROLES * (form if vocabulary.has_role[form, role] else vocabulary.unknown) + role
                )
            else:
                codes.append(~self._number(child[0]))
        return tuple(codes)

    def _number(self, label: str) -> int:
        if label not in self.numbers:
            known = ", ".join(self.labels[:40])
            raise InputError(f"the grammar has no category {label!r}; it has {known}")
        return self.numbers[label]

    def _steps_of_rule(self, rule: NamedRule) -> tuple:
        """Whether the rule is attested, its step, and that of an unknown root's letters."""
        model, vocabulary = self.model, self.model.vocabulary
        coded, kind, forms = (
            self._coded(rule),
            rule_type(rule),
            [c for c in rule[1:] if isinstance(c, str)],
        )
        tokens = [code for code in coded[1:] if code >= 0]
        is_new = any(token // ROLES == vocabulary.unknown for token in tokens)
        index = self.seen.get(coded)
        if index is not None:
            count, probability = model.rules.counts[index], model.smoothed.seen[index]
        else:
            is_smoothed = kind == "root" or (kind != "flat" and not is_new)
            count, probability = 0, model.smoothed.floor[coded[0]] * is_smoothed
        step = Step(
            rule_text(rule),
            kind,
            vocabulary.join(forms),
            float(count),
            _log(productions.renormalised(model, coded, probability)),
            float(sum(vocabulary.unigram_logprobs[token // ROLES] for token in tokens)),
        )
        if not (is_new and kind == "root"):
            return index is not None, step
        price = float(vocabulary.root_model.logprobs([vocabulary.script.key(forms[0])])[0])
        spelled = f"{UNKNOWN_ROOT} -> {forms[0]!r}"
        fault = vocabulary.script.fault_of_root(forms[0])
        return (
            coded[0] in self._with_roots,
            step._replace(rule=f"{rule[0]} -> {UNKNOWN_ROOT}"),
            Step(spelled, "letters", step.morpheme, 0.0, price, price, fault),
        )

    @cached_property
    def _with_roots(self) -> set[int]:
        return {r[0] for r in self.seen if r[1] >= 0 and r[1] % ROLES == ROOT}

    @cached_property
    def _free(self) -> list[tuple[int, int]]:
        return free_conversions(self.model.rules)

    @cached_property
    def _bases(self) -> set[tuple[int, ...]]:
        return set(map(tuple, unpack_rows(self.model.rules.bases)))

    def _lacks_conversion(self, node: Node) -> bool:
        """Whether the base is known, and is not known to convert in this way."""
        if is_root(node[1]) and (self.numbers[node[0]], self.numbers[node[1][0]]) in self._free:
            return False
        forms: list[str] = []
        roles: list[int] = []
        collect_leaves(node, forms, roles)
        find = self.model.vocabulary.find
        tokens = [ROLES * find(form) + role for form, role in zip(forms, roles, strict=True)]
        converted, base = ((self.numbers[label], *tokens) for label in (node[0], node[1][0]))
        return base in self._bases and converted not in self._bases

    def _results(self, node: Node) -> list[str]:
        """The categories that the seen rules make of the node's children."""
        children = self._coded(rule_of(node))[1:]
        return self._commonest((n, (n, *children)) for n in range(len(self.labels)))

    def _selected(self, node: Node) -> list[str]:
        """The categories to which the node's affix attaches."""
        _, first, second = self._coded(rule_of(node))
        numbers = range(len(self.labels))
        return self._commonest(
            (base, (n, ~base, second) if first < 0 else (n, first, ~base))
            for base in numbers
            for n in numbers
        )

    def _commonest(self, options: Iterable[tuple[int, tuple[int, ...]]]) -> list[str]:
        counts: dict[str, float] = defaultdict(float)
        for category, rule in options:
            if rule in self.seen:
                counts[self.labels[category]] += self.model.rules.counts[self.seen[rule]]
        return sorted(counts, key=lambda label: -counts[label])

    def _problem(self, node: Node, parent: Node | None) -> str:
        kind, label, word = rule_type(node), node[0], _word(node)
        actual = [node[1][0]] if kind == "conversion" else self._results(node)
        if actual:
            # Smoothing may force a base into the category that its affix wants.
            wanted = self._selected(parent) if parent and _affix(parent) else []
            if parent and wanted and not set(wanted) & set(actual):
                return _clash(parent, wanted, word, actual)
            return f"{word} is {_either(actual)}, not {label}"
        if affix := _affix(node):
            base = node[1 if kind == "suffix" else 2]
            if wanted := self._selected(node):
                return _clash(node, wanted, _word(base), [base[0]])
            return f"{affix} is not known as a {kind} on its own"
        if kind == "compound":
            return f"no known compound joins {node[1][0]} and {node[2][0]}"
        if not is_root(node):
            return f"no known word has the pattern {rule_text(rule_of(node))}"
        if self._coded(node)[1] == self.model.vocabulary.unknown_token:
            return f"{word} is a new root, and no known root is {label}"
        return f"{word} is a known root with no known category"


def _word(node: Node) -> str:
    return "+".join(leaves(node))


def _affix(node: Node) -> str:
    kind = rule_type(node)
    if kind == "prefix":
        return node[1].rstrip("-") + "-"
    return "-" + node[2].lstrip("-") if kind == "suffix" else ""


def _clash(affixed: Node, wanted: list[str], base: str, actual: list[str]) -> str:
    return f"{_affix(affixed)} attaches to {_either(wanted)}; {base} is {_either(actual)}"


def _either(labels: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(labels[:-1]), labels[-1]]))


def _log(probability: float) -> float:
    return math.log(probability) if probability > 0 else -math.inf
