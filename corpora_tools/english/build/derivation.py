"""Finds the tree of each English lemma.

Spelling proposes bases, the affix table fixes their categories, and Wiktionary and WordNet say
which proposals are real. The cheapest step that has the evidence its affix needs is taken.
"""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from corpora_tools.english.build import reviewed
from corpora_tools.english.build.affixes import (
    AFFIXES,
    COMPOUNDS,
    CONVERTING,
    DOUBTFUL_STEPS,
    FREE_STEPS,
    Affix,
    Evidence,
)
from corpora_tools.english.build.evidence import compound_support, needed, support
from corpora_tools.english.build.sources import Sources
from corpora_tools.english.build.spelling import attach, possible_bases
from corpora_tools.english.build.vocabulary import Vocabulary
from corpora_tools.trees import SUFFIX, Node, collect_leaves, is_root

# Below this share of a word's uses, a category is a conversion of the commonest one.
_CONVERSION_SHARE = 0.1
# In- assimilates; its other spellings, and those of en- and a-, stand only before these letters.
_BEFORE = {"im": "bmp", "il": "l", "ir": "r", "em": "bp", "an": "aeiouh"}


class Analysis(NamedTuple):
    node: Node
    allomorphic: bool = False
    cost: float = 0.0
    # The outermost step: affix name, base, base category. Empty for roots and conversions.
    step: tuple[str, ...] = ()


def _splits(word: str) -> Iterator[tuple[Affix, str, bool]]:
    """Each affix that the spelling allows, with a base and whether that would be allomorphic."""
    for affix in _affixes_at_edges(word[:1], word[-1]):
        if not affix.is_prefix:
            seen = set()
            for base, allomorphic in possible_bases(word, affix.form, affix.spellings):
                if base not in seen and base != word and len(base) <= len(word) + allomorphic:
                    seen.add(base)
                    yield affix, base, allomorphic
            continue
        for spelling in affix.spellings:
            base = word.removeprefix(spelling).removeprefix("-")
            if base != word and len(base) > 1 and base[0] in _BEFORE.get(spelling, base):
                yield affix, base, False


@cache
def _affixes_at_edges(first: str, last: str) -> list[Affix]:
    return [
        affix
        for affix in AFFIXES
        if any(s[0] == first if affix.is_prefix else s[-1] == last for s in affix.spellings)
    ]


class Analyser:
    def __init__(self, sources: Sources, vocabulary: Vocabulary) -> None:
        self.sources, self.vocabulary = sources, vocabulary
        # Irregular ones, which are adjectives in unseen and overfed.
        self.participles = {
            form
            for (verb, category), slots in sources.paradigms.items()
            for form in (slots[1] or slots[0] if category == "V" else ())
            if form not in vocabulary.shares and form not in attach(verb, "ed")
        }
        self.analyse = cache(self._analyse)
        self.derive = cache(self._derive)

    def _analyse(self, word: str, category: str) -> Analysis:
        """The tree of a lemma: derived, else converted, else a root."""
        if own := self.derive(word, category):
            return own
        shares = self.vocabulary.shares[word]
        by_use = sorted(shares, key=shares.__getitem__, reverse=True)
        share = shares.get(category, 0.0)
        for other in by_use + sorted(self.vocabulary.marginal.get(word, ())):
            # A rare derived homograph of a common word is no source: "number" is not numb + er.
            is_likely = shares.get(other, 0) > share / 5 or self.sources.per_million(word) < 3
            if is_likely and (source := self.derive(word, other)):
                return Analysis((category, source.node), source.allomorphic)
        lopsided = word in self.vocabulary.well_counted and share < _CONVERSION_SHARE
        is_rarer = category != by_use[0] and (lopsided or not share)
        # Without a link between their senses, the two may be mere homonyms: kind, mean, sound.
        if is_rarer and (word, by_use[0]) in self.sources.wordnet.links.get((word, category), ()):
            return Analysis((category, (by_use[0], word)))
        return Analysis((category, word))

    def _derive(self, word: str, category: str, unlisted: bool = False) -> Analysis | None:
        if word in reviewed.UNSPLIT or (word, category) in reviewed.UNSPLIT_LEMMAS:
            return None
        if word in reviewed.ANALYSES:
            return self._reviewed(word, category)
        found = list(self._affixations(word, category, unlisted))
        if not unlisted:
            found += self._compounds(word, category)
        return min(found, key=lambda analysis: analysis.cost, default=None)

    def _reviewed(self, word: str, category: str) -> Analysis | None:
        result, *parts = reviewed.ANALYSES[word]
        if result != category:
            return None
        children, forms, allomorphic = [], [], False
        for part in parts:
            form, _, part_category = part.partition("/")
            forms.append(form)
            if part_category:
                base = self.analyse(form, part_category)
                allomorphic |= base.allomorphic
            children.append(base.node if part_category else form)
        return Analysis((category, *children), allomorphic or word not in attach(*forms))

    def _can_be_verb(self, word: str) -> bool:
        vocabulary = self.vocabulary
        return "V" in {*vocabulary.shares.get(word, ()), *vocabulary.marginal.get(word, ())}

    def _base(self, affix: Affix, base: str, category: str, evidence: Evidence) -> Analysis | None:
        """The tree of a base in the category that the affix selects, priced by its oddness."""
        shares = self.vocabulary.shares.get(base, {})
        if category in shares:
            return self.analyse(base, category)._replace(cost=-0.7 * math.log(shares[category]))
        if evidence and category in self.vocabulary.marginal.get(base, ()):
            return self.analyse(base, category)._replace(cost=3.0)
        if evidence and category == "N" and CONVERTING.get(affix.name) in shares:
            verb = self.analyse(base, "V")
            return Analysis(("N", verb.node), verb.allomorphic, 4.0)
        if len(base) > 4 and (inner := self.derive(base, category, True)):
            return inner._replace(cost=3.0)
        if category == "A" and affix.is_prefix and base in self.participles:
            return Analysis(("A", base), cost=3.0)
        return None

    def _affixations(self, word: str, category: str, unlisted: bool) -> Iterator[Analysis]:
        for affix, base, allomorphic in _splits(word):
            for rank, (base_category, result) in enumerate(affix.selects):
                if result != category or not _fits(affix, base, base_category, category):
                    continue
                if unlisted and (
                    (affix.name, base_category, category) not in FREE_STEPS
                    or base_category not in self.vocabulary.shares.get(base, ())
                ):
                    continue
                if affix.name == "-able" and base_category == "N" and self._can_be_verb(base):
                    continue
                if allomorphic and base not in self.vocabulary.shares:
                    continue
                evidence, weight = support(self.sources, word, category, base, base_category)
                inner = self._base(affix, base, base_category, evidence)
                if inner is None or _loses_last_suffix(word, affix, base, inner):
                    continue
                needs = needed(self.sources, word, affix, rank, base, allomorphic)
                if unlisted and not allomorphic and affix.name not in ("in-", "-y"):
                    needs = Evidence.SPELLING  # no source speaks of a word that it does not list
                if evidence < needs:
                    evidence = self._indirect_support(word, category, affix, base, inner)
                if evidence < needs:
                    continue
                cost = inner.cost + 2.5 * allomorphic + 0.5 * rank - weight
                cost += 2 * ((affix.name, base_category, category) in DOUBTFUL_STEPS)
                cost -= 0.3 * len(base.removesuffix("e"))
                cost -= 0.5 * math.log10(self.sources.per_million(base) + 0.01)
                # Negation applies to the whole adjective: un + [predict + able].
                cost -= 4 * (category == "A" and self._negates(affix, inner))
                cost += affix.is_prefix + 3 * (affix.name == "-ce")
                parts = (affix.form, inner.node) if affix.is_prefix else (inner.node, affix.form)
                step = (affix.name, base, base_category)
                yield Analysis((category, *parts), allomorphic or inner.allomorphic, cost, step)

    def _negates(self, affix: Affix, inner: Analysis) -> bool:
        """Not where the prefix belongs to a verb inside: informed, unsettling."""
        if affix.name not in ("un-", "in-", "non-"):
            return False
        verbal = inner.step and (affix.name, inner.step[0]) != ("un-", "-ed")
        participle = verbal and inner.step[0] in ("-ed", "-ing")
        return not (participle and self._can_be_verb(affix.form + inner.step[1]))

    def _indirect_support(
        self, word: str, category: str, affix: Affix, base: str, inner: Analysis
    ) -> Evidence:
        """Evidence for a base from the word's relation to another part of the same tree."""
        best = Evidence.SPELLING
        if inner.step:
            root, root_category = inner.step[1], inner.step[2]
            best = support(self.sources, word, category, root, root_category)[0]
            if inner.step[0].endswith("-") and not affix.is_prefix:
                # reallocation is re + allocation to Wiktionary
                rest = word.removeprefix(inner.step[0][:-1])
                best = max(best, support(self.sources, word, category, rest, category)[0])
        # A long base under a suffix, or a long derived one under a prefix, is no accident.
        if len(base) >= 7 and (not affix.is_prefix or not is_root(inner.node)):
            regular = affix.is_prefix or any(word in attach(base, s) for s in affix.spellings)
            if regular:
                best = max(best, Evidence.LISTED)
        return best

    def _compounds(self, word: str, category: str) -> Iterator[Analysis]:
        shares = self.vocabulary.shares
        is_noun = "N" in shares.get(word, ())
        listed = {*self.sources.compounds.get(word, ())}
        if word in self.sources.wordnet.open_spellings:
            listed.add(self.sources.wordnet.open_spellings[word])
        # Wiktionary calls many common first and last members affixes (-man, back-).
        for base, name in self.sources.derivations.get(word, {}).items():
            listed.add((name[:-1], base) if name.endswith("-") else (base, name[1:]))
        for cut in range(2, len(word) - 1):
            right = word[cut:]
            if right not in shares or right in reviewed.NOT_HEADS:
                continue
            for left in dict.fromkeys([word[:cut], word[:cut].removesuffix("s")]):
                if left not in shares or left in reviewed.NOT_MODIFIERS:
                    continue
                # A verb made from a compound noun is a conversion: to blacklist, to sandbag.
                if category == "V" and is_noun and left not in reviewed.PARTICLES:
                    continue
                linking = len(left) < cut
                weight = compound_support(
                    self.sources, word, category, left, right, linking, listed
                )
                for rank, (one, two, result) in enumerate(COMPOUNDS):
                    if not (weight and result == category):
                        continue
                    if one not in shares[left] or two not in shares[right]:
                        continue
                    if any(
                        c == "B" and part not in reviewed.PARTICLES
                        for part, c in ((left, one), (right, two))
                    ):
                        continue
                    first, second = self.analyse(left, one), self.analyse(right, two)
                    cost = 0.4 * rank + linking - weight - 0.15 * len(word)
                    cost -= 0.7 * math.log(shares[left][one] * shares[right][two])
                    allomorphic = linking or first.allomorphic or second.allomorphic
                    yield Analysis((category, first.node, second.node), allomorphic, cost)


def _loses_last_suffix(word: str, affix: Affix, base: str, inner: Analysis) -> bool:
    """Whether a suffix of the base would have no letters left, as -ic in autistic, autism."""
    forms: list[str] = []
    roles: list[int] = []
    collect_leaves(inner.node, forms, roles)
    if affix.is_prefix or roles[-1] != SUFFIX or not base.endswith(forms[-1]):
        return False
    # A longer spelling, such as -istic after -ism, has the lost suffix's letters in it.
    endings = [spelling for spelling in affix.spellings if len(spelling) == len(affix.form)]
    return word.removeprefix(base.removesuffix(forms[-1])) in endings


def _fits(affix: Affix, base: str, base_category: str, category: str) -> bool:
    """Restrictions finer than category."""
    if affix.name == "-al" and base_category == "A":
        return base.endswith(("ic", "oid"))
    if affix.name == "-ce":
        return base.endswith("nt")
    return not (affix.name == "-ful" and category == "N" and base_category != "N")
