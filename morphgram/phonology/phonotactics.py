"""How typical a string of segments is of some forms."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from morphgram.phonology import EDGE, Form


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


def _grams(form: Form, order: int) -> Iterator[Form]:
    padded = (EDGE,) * (order - 1) + form + (EDGE,)
    return zip(*(padded[start:] for start in range(order)), strict=False)
