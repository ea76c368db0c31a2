"""The checks for pair models."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

import corpora_tools
from corpora_tools.pair_checks import cells_of
from corpora_tools.records import Pair
from morphgram.api.conformance.trial import Trial, require, require_same, rows_of
from morphgram.arrays.table import Table

_PAIRS = (
    "walk:walked keep:kept talk:talked sleep:slept cling:clung creep:crept fling:flung ring:rang "
    "sting:stung sing:sang bang:banged bake:baked play:played hum:hummed jump:jumped cut:cut "
    "hop:hopped"
)


class PairTrial(Trial):
    def read(self, data: Any) -> list[Pair]:
        if data is None:
            pairs = (pair.partition(":") for pair in _PAIRS.split())
            return [Pair(base, derived, n) for n, (base, _, derived) in enumerate(pairs, 2)]
        # Of a paradigm, one cell is enough: the others are fitted by the same code.
        every = corpora_tools.read_pairs(data)
        cells = zip(every, names := cells_of(every), strict=True)
        return [replace(pair, cell=None) for pair, cell in cells if cell == names[0]]

    @cached_property
    def probes(self) -> list[str]:
        bases = list(dict.fromkeys(pair.base for pair in self.records[:16]))
        return [
            *bases,
            (" " * self.model.alphabet.spaced).join(pair.base for pair in self.data[:2]),
        ]

    def tables(self, model: Any, probes: list[str]) -> list[Table]:
        pairs = [Pair(base, derived) for base in probes for derived in (base, self.data[0].derived)]
        asked = (
            (model.wug_table(probes, None, s), model.pair_table(pairs, s)) for s in model.statistics
        )
        return list(chain(*asked))

    def checks(self) -> Iterator[Callable[[], None]]:
        yield from super().checks()
        yield from (self.training_pairs_are_derived, self.judging_agrees_with_outputs)

    def training_pairs_are_derived(self) -> None:
        scores = self.model.pair_table(self.data[:100])["score"]
        require(scores.any(), "every pair that it was fitted on scores 0")

    def judging_agrees_with_outputs(self) -> None:
        for statistic in self.model.statistics:
            listed = [
                row[:3] for row in rows_of(self.model.wug_table(self.probes, None, statistic))
            ]
            listed = [row for row in listed if row[1]]
            judged = self.model.pair_table([Pair(*row[:2]) for row in listed], statistic)
            require_same([row[:3] for row in rows_of(judged)], listed, f"Statistic: {statistic}.")
