"""The training words' own forms."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from morphgram.arrays.checks import check_array, check_type
from morphgram.models.contexts import Context
from morphgram.phonology import Form

# A base, a form of it, and their context.
Row: TypeAlias = tuple[Form, Form, Context]


class Memory:
    """Each row has a base and a form, with tabs between segments, a context, and a weight."""

    def __init__(
        self,
        bases: list[str],
        derived: list[str],
        contexts: list[Any],
        numbers: np.ndarray,
        weights: np.ndarray,
    ) -> None:
        self._bases, self._derived, self._contexts = bases, derived, contexts
        self._numbers, self._weights = numbers, weights

    @staticmethod
    def state_of(totals: Mapping[Row, float]) -> tuple[Any, ...]:
        bases, derived, contexts = zip(*totals, strict=True)
        distinct = {context: number for number, context in enumerate(dict.fromkeys(contexts))}
        return (
            list(map("\t".join, bases)),
            list(map("\t".join, derived)),
            list(map(tuple, distinct)),
            np.array([distinct[context] for context in contexts], np.int32),
            np.array(list(totals.values())),
        )

    def check(self) -> None:
        check_type([self._bases, self._derived], list[list[str]])
        check_type(self._contexts, list[tuple[str | None, tuple[tuple[str, str], ...]]])
        check_array(self._numbers, np.int32, (len(self._bases),), 0, len(self._contexts))
        check_array(self._weights, np.float64, (len(self._bases),), 0, 1e15)
        if len(self._derived) != len(self._bases) or not all(self._derived):
            raise ValueError("not a list of pairs")

    def forms(self, base: Form, context: Context) -> dict[Form, float]:
        """Each form's share. A word with another gender, say, is another word."""
        found: dict[Form, float] = defaultdict(float)
        for row in self._rows.get(("\t".join(base), context.cell), ()):
            cues = dict(self._contexts[self._numbers[row]][1])
            if self._weights[row] and all(cues.get(n, value) == value for n, value in context.cues):
                found[tuple(self._derived[row].split("\t"))] += float(self._weights[row])
        total = sum(found.values())
        return {form: weight / total for form, weight in found.items()}

    def typicality(self, base: Form, form: Form, cell: str | None) -> float:
        """How common it is in a cell to grow by so much, or not to change, from 0 to 1.

        A transducer that is unsure where to make an edit may pass every place, and make none.
        """
        seen = self._growths.get(cell, Counter())
        growth = None if form == base else len(form) - len(base)
        return (seen[growth] + 1) / (max(seen.values(), default=0) + 1)

    def sizes(self) -> dict[str | None, int]:
        """How many pairs each cell has."""
        return {cell: seen.total() for cell, seen in self._growths.items()}

    @cached_property
    def _growths(self) -> dict[str | None, Counter[int | None]]:
        found: dict[str | None, Counter[int | None]] = defaultdict(Counter)
        for base, form, number in zip(
            self._bases, self._derived, self._numbers.tolist(), strict=True
        ):
            growth = None if form == base else form.count("\t") - base.count("\t")
            found[self._contexts[number][0]][growth] += 1
        return dict(found)

    @cached_property
    def _rows(self) -> dict[tuple[str, str | None], list[int]]:
        rows = defaultdict(list)
        for row, (base, number) in enumerate(zip(self._bases, self._numbers.tolist(), strict=True)):
            rows[base, self._contexts[number][0]].append(row)
        return dict(rows)
