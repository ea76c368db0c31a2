"""The Generalized Context Model: known words vote for outputs, the more the closer they are."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import compress, groupby
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from corpora_tools.errors import InputError, OptionError
from morphgram.arrays.table import Table, from_rows
from morphgram.formalisms.analogy.transfer import UNIT, analogize, mean_distance, segment_distances
from morphgram.models.base import option
from morphgram.models.pair import PairData, PairModel
from morphgram.models.results import Output
from morphgram.phonology import Form
from morphgram.phonology.edits import EditedPairs
from morphgram.phonology.segments import resegmented

# Any form can be scored, but `wug` lists only those with this share of the best one's score.
LISTED_SHARE = 0.005
# Attention to an edge halves with each segment further from it.
_ATTENTION_DECAY = 0.5
_LARGEST_SETTING = 1000
# 32 MB of them.
_COSTS_KEPT = 1 << 22

Result = TypeVar("Result")


class Votes(NamedTuple):
    """Each output's share of the similarity, its nearest known word, and how many suggest it."""

    outputs: dict[Form, int]
    shares: np.ndarray
    nearest: np.ndarray
    hits: np.ndarray

    def listed(self) -> list[Form]:
        shown = self.shares >= LISTED_SHARE * self.shares.max(initial=0)
        return list(compress(self.outputs, shown.tolist()))


class Analogy(PairModel):
    """The Generalized Context Model, with feature-weighted alignment.

    Each known base is aligned with the new one, at a cost d, and its edits are carried over along
    that alignment. An output's score is its share of the similarity exp(-sensitivity * d), summed
    over all known words that suggest anything.
    """

    kind = "analogy"
    takes_illicit = False

    sensitivity: float = option(2.0, "How fast similarity falls with distance.")
    indel: float = option(0.7, "The cost of an unaligned segment; an average swap costs 1.")
    attention: float = option(3.0, "Extra weight on the edges at which words change.")
    weighting: Literal["type", "token", "log"] = option(
        "type", "A row counts as a type, its frequency, or ln(1 + frequency)."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("sensitivity", "indel", "attention"):
            if not 0 <= (value := getattr(self, name)) <= _LARGEST_SETTING:
                raise OptionError(f"{name} must be from 0 to {_LARGEST_SETTING}; got {value}")

    def learn(self, data: PairData) -> None:
        weights = data.weights
        if self.weighting != "type":
            for row in np.flatnonzero(np.isnan(data.frequencies)):
                base = self.alphabet.write(data.bases[row])
                raise InputError(
                    f"{self.weighting} weighting needs frequencies, and {base!r} has none"
                )
            if not data.frequencies.any():
                raise InputError(f"{self.weighting} weighting needs frequencies above 0")
            weights = np.log1p(data.frequencies) if self.weighting == "log" else data.frequencies
        counted = np.flatnonzero(weights).tolist()
        self.lexicon_ = EditedPairs.of(
            [data.bases[row] for row in counted],
            [data.derived[row] for row in counted],
            weights[counted].tolist(),
        ).state()

    def outputs(self, base: Form, statistic: str) -> list[Output]:
        votes = self.votes(base)
        return [self.explained(votes, form) for form in votes.listed()]

    def judge(self, bases: Sequence[Form], derived: Sequence[Form], statistic: str) -> list[Output]:
        return once_per_base(bases, derived, lambda base: partial(self.explained, self.votes(base)))

    def votes(self, base: Form) -> Votes:
        """Every form that some known word suggests for `base`."""
        lexicon = self.lexicon
        unknown = [s for s in dict.fromkeys(base) if s not in self._known]
        symbols = [*lexicon.symbols, *unknown]
        number_of = ChainMap(self._known, {s: n for n, s in enumerate(unknown, len(self._known))})
        numbers = np.array([number_of[segment] for segment in base], np.int32)
        attention = self._attention(len(base)) / UNIT
        swaps = np.column_stack([self._swaps(segment) for segment in base]) * attention[1::2]
        distances, suggested, segments, starts = analogize(
            numbers,
            swaps.round().astype(np.int64),
            (self.indel * attention).round().astype(np.int64),
            lexicon.bases,
            lexicon.derived,
            lexicon.edits,
        )
        voters = np.flatnonzero(suggested >= 0)
        distances, suggested = distances[voters], suggested[voters]
        # Measured from the nearest voter, so that a long base does not underflow.
        further = (distances - distances.min(initial=1 << 62)) * UNIT
        similarity = lexicon.weights[voters] * np.exp(-self.sensitivity * further)
        ranks = np.full(len(starts) - 1, 1 << 62)
        np.minimum.at(ranks, suggested, distances * len(lexicon) + voters)
        written, ends = [symbols[s] for s in segments.tolist()], starts.tolist()
        return Votes(
            {tuple(written[ends[n] : ends[n + 1]]): n for n in range(len(ranks))},
            np.bincount(suggested, similarity) / (similarity.sum() or 1),
            ranks % len(lexicon),
            np.bincount(suggested),
        )

    def explained(self, votes: Votes, form: Form) -> Output:
        """The form's score, with the nearest known word that suggests it."""
        number = votes.outputs.get(resegmented(form, votes.outputs))
        if number is None:
            return Output(form, 0.0)
        model = " → ".join(self._written(votes.nearest[number]))
        scope, hits = int(votes.hits.sum()), int(votes.hits[number])
        return Output(form, float(votes.shares[number]), f"like {model}", scope, hits)

    def rule_table(self) -> Table:
        rows = [
            (*self._written(index), weight)
            for index, weight in enumerate(self.lexicon.weights.tolist())
        ]
        return from_rows(["base", "derived", "weight"], rows)

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"exemplars": len(self.lexicon)}

    def check_state(self) -> None:
        super().check_state()
        self.lexicon.check()
        if len(set(self.lexicon.symbols)) != len(self.lexicon.symbols):
            raise ValueError("a segment is listed twice")

    @cached_property
    def lexicon(self) -> EditedPairs:
        return EditedPairs(**self.lexicon_)

    def _written(self, index: int) -> list[str]:
        return [self.alphabet.write(form) for form in self.lexicon.pair(index)]

    def _attention(self, length: int) -> np.ndarray:
        """The weight of each place in a base: before the first segment, on it, after it..."""
        fading = _ATTENTION_DECAY ** (np.arange(2 * length + 1) / 2)
        at_start, at_end = self.lexicon.edge_shares
        return 1 + self.attention * (at_start * fading + at_end * fading[::-1])

    @cached_property
    def _swaps(self) -> Callable[[str], np.ndarray]:
        """The cost of aligning a segment with each known one.

        A table of all these would not fit in memory for a script with thousands of characters.
        """
        symbols = self.lexicon.symbols
        kinds, kind_of, counts = np.unique(
            self.alphabet.matrix(symbols), axis=0, return_inverse=True, return_counts=True
        )
        # Dividing by it makes the settings mean the same under any feature table.
        mean = mean_distance(kinds, counts)

        @lru_cache(maxsize=_COSTS_KEPT // len(symbols) + 1)
        def swaps(segment: str) -> np.ndarray:
            (features,) = self.alphabet.matrix([segment])
            distances = segment_distances(features, kinds)[kind_of.ravel()]
            if segment in self._known:
                distances[self._known[segment]] = 0
            return distances / mean

        return swaps

    @cached_property
    def _known(self) -> dict[str, int]:
        return {symbol: number for number, symbol in enumerate(self.lexicon.symbols)}


def once_per_base(
    bases: Sequence[Form],
    derived: Sequence[Form],
    judge: Callable[[Form], Callable[[Form], Result]],
) -> list[Result]:
    """`judge(base)(form)` for each pair, doing the work on each distinct base once."""
    pairs = list(zip(bases, derived, strict=True))
    results = {}
    for base, group in groupby(sorted(set(pairs)), lambda pair: pair[0]):
        of_form = judge(base)
        results.update({pair: of_form(pair[1]) for pair in group})
    return [results[pair] for pair in pairs]
