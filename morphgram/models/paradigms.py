"""Gives whole paradigms to a formalism that knows only one cell: it is fitted on each in turn."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from corpora_tools.errors import InputError, OptionError
from corpora_tools.io.progress import with_progress
from morphgram.arrays.table import Table
from morphgram.models.contexts import Context, rows_by_cell
from morphgram.models.form_reader import FormReader
from morphgram.models.pair_data import PairData

# What all the cells have in common, and so is saved once.
_SHARED = ("training_", "alphabet_", "stressed_", "exact_", "breaks_")


class ByCell(FormReader):
    """The part of `PairModel` that keeps a model for each cell, in `by_cell_`.

    The whole then has none of its formalism's own state, so it answers for these methods itself.
    """

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in ("rule_table", "summary", "check_state", "to_text"):
            method = inspect.getattr_static(cls, name, None)
            if inspect.isfunction(method) and not hasattr(method, "knows_cells"):
                setattr(cls, name, _unless_by_cell(method, f"_{name}_by_cell"))

    def learn(self, data: PairData) -> None:
        """Sets the learned attributes. `self.alphabet` is ready by now."""
        raise NotImplementedError

    def learn_cells(self, data: PairData) -> None:
        """`learn`, for each cell if there are several."""
        groups = rows_by_cell(data.contexts)
        if self.takes_contexts or len(groups) < 2:
            self.learn(data)
            return
        by_cell = {}
        for cell, rows in with_progress(groups.items(), "cells", len(groups)):
            part = self.sharing(type(self), self.settings, {})
            part.learn(data.select(rows))
            by_cell[cell] = part.own_state()
        self.by_cell_ = by_cell

    def sharing(self, cls: Any, settings: dict[str, Any], state: dict[str, Any]) -> Any:
        """A model of any kind that has this one's alphabet, and so can be kept inside it."""
        shared = {name: vars(self)[name] for name in _SHARED if name in vars(self)}
        part = cls.restore(settings, state | shared)
        # The same object, so that a segment new to the model is reported once.
        part.alphabet = self.alphabet
        return part

    def own_state(self) -> dict[str, Any]:
        """What `sharing` needs to restore it."""
        return {name: v for name, v in self.learned_state().items() if name not in _SHARED}

    @property
    def is_by_cell(self) -> bool:
        return "by_cell_" in vars(self)

    def for_cell(self, name: str) -> Self:
        """The model of one cell, as if it had been trained on that alone."""
        if self.takes_contexts:
            raise OptionError(
                f"{self.kind} shares its weights among the cells, so none stands alone: try --where"
            )
        self.check_asked([], name, None)
        cell = self.context_of(None, name).cell
        return self._part(cell) if self.is_by_cell else self

    def in_cells(
        self, contexts: Sequence[Context], ask: Callable[[Any, list[int]], list[Any]], nothing: Any
    ) -> list[Any]:
        """`ask(model, rows)` for the rows of each cell; `nothing` for a cell that has no model."""
        found = [nothing] * len(contexts)
        for cell, rows in rows_by_cell(contexts).items():
            if cell in self.by_cell_:
                for row, result in zip(rows, ask(self._part(cell), rows), strict=True):
                    found[row] = result
        return found

    def _part(self, cell: Any) -> Self:
        parts = vars(self).setdefault("_parts", {})
        if cell not in parts:
            parts[cell] = self.sharing(type(self), self.settings, self.by_cell_[cell])
        return parts[cell]

    def _rule_table_by_cell(self, *arguments: Any, **keywords: Any) -> Table:
        tables = {c: self._part(c).rule_table(*arguments, **keywords) for c in self.by_cell_}
        sizes = {cell: len(next(iter(table.values()))) for cell, table in tables.items()}
        joined: Table = {"cell": [cell for cell, size in sizes.items() for _ in range(size)]}
        for name in dict.fromkeys(name for table in tables.values() for name in table):
            columns = [table.get(name, [None] * sizes[cell]) for cell, table in tables.items()]
            if all(isinstance(column, np.ndarray) for column in columns):
                joined[name] = np.concatenate(columns)
            else:
                joined[name] = [value for column in columns for value in column]
        return joined

    def _summary_by_cell(self) -> dict[str, Any]:
        return FormReader.summary(self)

    def _check_state_by_cell(self) -> None:
        FormReader.check_state(self)
        if self.takes_contexts or not self.by_cell_.keys() >= set(self.cells_and_cues.cells):
            raise ValueError("a cell has no model")
        for part in map(self._part, self.by_cell_):
            part.check_state()

    def _to_text_by_cell(self) -> str:
        raise InputError(f"a grammar is of one cell: name one, as in --cell '{min(self.by_cell_)}'")


def _unless_by_cell(method: Any, instead: str) -> Any:
    @functools.wraps(method)
    def dispatch(self: ByCell, *arguments: Any, **keywords: Any) -> Any:
        if self.is_by_cell:
            return getattr(self, instead)(*arguments, **keywords)
        return method(self, *arguments, **keywords)

    vars(dispatch)["knows_cells"] = True
    return dispatch
