"""How typical a string of segments is of some forms."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from morphgram.phonology import EDGE, Alphabet, Form
from morphgram.phonology.classes import simple_classes

# A sequence is a gap if chance would give it over so many times one more than its count.
_SHORTFALL = 25


def count_grams(forms: Iterable[Form], order: int) -> Counter[Form]:
    """The n-grams of the distinct forms."""
    return Counter(chain.from_iterable(_grams(form, order) for form in sorted(set(forms))))


class Phonotactics:
    """An n-gram model with Witten-Bell interpolation, which has no parameter to tune."""

    def __init__(self, grams: Mapping[Form, int], segments: int) -> None:
        self.order = len(next(iter(grams)))
        # The two further outcomes are the end of the form and any unknown segment.
        self.uniform = 1 / (segments + 2)
        self.following: dict[Form, Counter[str]] = {}
        for gram, count in grams.items():
            for start in range(self.order):
                self.following.setdefault(gram[start:-1], Counter())[gram[-1]] += count
        self.totals = {context: seen.total() for context, seen in self.following.items()}

    def logprob(self, form: Form) -> float:
        return sum(math.log(self.probability(gram)) for gram in _grams(form, self.order))

    def probability(self, gram: Form) -> float:
        """That of the last segment, given those before it."""
        probability = self.uniform
        for start in reversed(range(self.order)):
            if seen := self.following.get(context := gram[start:-1]):
                mass = seen[gram[-1]] + len(seen) * probability
                probability = mass / (self.totals[context] + len(seen))
        return probability


class Gaps:
    """Sequences that some forms lack though their parts are common, such as fz, or ü before ı.

    `grams` has the trigrams of the forms, and the bigrams of their vowels alone.
    """

    def __init__(self, grams: Sequence[Mapping[Form, int]], alphabet: Alphabet) -> None:
        self._vowels = frozenset(filter(alphabet.is_vowel, alphabet.values))
        self._classes = list(simple_classes(alphabet, list(alphabet.values)).values())
        self._counts = [Counter[Form]() for _ in grams]
        for counts, longest in zip(self._counts, grams, strict=True):
            for gram, count in longest.items():
                for start in range(len(gram) + 1):
                    counts[gram[start:]] += count
        self._costs: dict[tuple[int, Form], float] = {}

    @staticmethod
    def counted(forms: Iterable[Form], alphabet: Alphabet) -> list[Counter[Form]]:
        distinct, vowels = sorted(set(forms)), set(filter(alphabet.is_vowel, alphabet.values))
        tiers = (_grams(tuple(filter(vowels.__contains__, form)), 2) for form in distinct)
        return [count_grams(distinct, 3), Counter(chain.from_iterable(tiers))]

    def check(self) -> None:
        if len(self._counts) != 2 or any(min(c.values()) < 1 for c in self._counts):
            raise ValueError("not counts of n-grams")

    def cost(self, base: Form, form: Form) -> float:
        """That of the worst sequence that `form` adds to `base`; 0 if none is a gap."""
        old, new = (tuple(filter(self._vowels.__contains__, each)) for each in (base, form))
        added = [
            *((0, gram) for n in (2, 3) for gram in set(_grams(form, n)) - set(_grams(base, n))),
            *((1, gram) for gram in set(_grams(new, 2)) - set(_grams(old, 2)) if all(gram)),
        ]
        for key in added:
            if key not in self._costs:
                self._costs[key] = self._cost(self._counts[key[0]], key[1])
        return max(map(self._costs.__getitem__, added), default=0.0)

    def _cost(self, counts: Counter[Form], gram: Form) -> float:
        """A rare θz is judged with its class: no voiceless sound comes before z."""
        if gram[1:-1] == (EDGE,):  # only padding
            return 0.0
        groups = [[gram]]
        if len(gram) == 2 and not counts[gram]:
            first, second = gram
            groups += [[(s, second) for s in each] for each in self._classes if first in each]
            groups += [[(first, s) for s in each] for each in self._classes if second in each]
        worst = 1.0
        for group in groups:
            expected = sum(counts[g[:-1]] * counts[g[1:]] / (counts[g[1:-1]] or 1) for g in group)
            worst = max(worst, expected / (1 + sum(map(counts.__getitem__, group))) / _SHORTFALL)
        return math.log(worst)


def _grams(form: Form, order: int) -> Iterator[Form]:
    padded = (EDGE,) * (order - 1) + form + (EDGE,)
    return zip(*(padded[start:] for start in range(order)), strict=False)
