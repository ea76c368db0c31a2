"""The checks that every model must pass, and how results are compared."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from corpora_tools.errors import InputError, ModelError
from morphgram.arrays.table import Table
from morphgram.models import modelfile

# Loose enough for single precision.
TOLERANCE = 1e-5


def require(condition: Any, problem: str) -> None:
    if not condition:
        raise ModelError(problem)


def rows_of(*tables: Table) -> list[tuple[Any, ...]]:
    columns = ([np.asarray(c, object).tolist() for c in table.values()] for table in tables)
    return [row for each in columns for row in zip(*each, strict=True)]


def alike(one: Any, other: Any) -> bool:
    if isinstance(one, tuple):
        return len(one) == len(other) and all(map(alike, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return bool(np.isclose(one, other, rtol=TOLERANCE, atol=1e-9, equal_nan=True))
    return one == other


def require_same(found: Sequence[Any], expected: Sequence[Any], advice: str = "") -> None:
    for one, other in zip(found, expected, strict=False):
        require(alike(one, other), f"got {one} in place of {other}. {advice}".strip())
    require(len(found) == len(expected), f"got {len(found)} rows in place of {len(expected)}")


class Trial:
    """The checks for every model. A check is a method, and fails by raising."""

    def __init__(self, cls: Any, settings: dict[str, Any], data: Any, inputs: dict[str, Any]):
        self.cls, self.settings, self.inputs = cls, settings, inputs
        self.records = self.read(data)
        if len(self.records) < 2:
            raise InputError("the checks need at least two rows of data")
        self.data, self.other_data = self.records[::2], self.records[1::2]

    def read(self, data: Any) -> list[Any]:
        raise NotImplementedError

    @property
    def probes(self) -> list[str]:
        """Words or bases: known, known only to the other half of the data, and novel."""
        raise NotImplementedError

    def tables(self, model: Any, probes: list[str]) -> list[Table]:
        """All that a model says about the probes."""
        raise NotImplementedError

    def results(self, model: Any) -> list[tuple[Any, ...]]:
        return rows_of(*self.tables(model, self.probes))

    def fitted(self, records: list[Any], model: Any = None) -> Any:
        model = self.cls(**self.settings) if model is None else model
        return model.fit(copy.deepcopy(records), **self.inputs)

    def checks(self) -> Iterator[Callable[[], None]]:
        yield from (self.fits, self.scores, self.fitting_is_repeatable, self.refitting_forgets)
        yield from (self.saving_keeps_scores, self.scoring_changes_nothing)
        yield from (self.batch_equals_one_by_one, self.describes_itself)

    def fits(self) -> None:
        self.model, records = self.cls(**self.settings), copy.deepcopy(self.data)
        before = self.model.settings
        require(self.model.fit(records, **self.inputs) is self.model, "fit must return the model")
        require(self.model.settings == before, "fitting changed a setting")
        require(records == self.data, "fitting changed the caller's data")
        self.saved = self.model.to_bytes()

    def scores(self) -> None:
        self.expected = self.results(self.model)

    def fitting_is_repeatable(self) -> None:
        again = self.fitted(self.data)
        advice = "Seed whatever is random, and keep no state in the class."
        require(again.to_bytes() == self.saved, f"the same data gave another file. {advice}")
        require_same(self.results(again), self.expected, advice)

    def refitting_forgets(self) -> None:
        model = self.fitted(self.other_data)
        self.results(model)
        advice = "Keep no state in the class, a module or an lru_cache."
        require_same(self.results(self.model), self.expected, f"Models share state. {advice}")
        self.fitted(self.data, model)
        require(model.to_bytes() == self.saved, f"the earlier data left a trace. {advice}")
        require_same(self.results(model), self.expected, advice)

    def saving_keeps_scores(self) -> None:
        _, settings, state, _ = modelfile.loads(self.saved)
        loaded, advice = (
            self.cls.restore(settings, state),
            "Only attributes whose names end in _ are saved.",
        )
        try:
            loaded.check_state()
            results = self.results(loaded)
        except ModelError as error:
            raise ModelError(f"{error}. {advice}") from error
        require_same(results, self.expected, advice)

    def scoring_changes_nothing(self) -> None:
        require_same(self.results(self.model), self.expected)
        problem = "scoring changed the model's file. Is a cache, or a defaultdict, learned state?"
        require(self.model.to_bytes() == self.saved, problem)

    def batch_equals_one_by_one(self) -> None:
        batch = [*self.probes[::-1], self.probes[0]]
        singly = zip(*(self.tables(self.model, [probe]) for probe in batch), strict=True)
        require_same(rows_of(*self.tables(self.model, batch)), rows_of(*chain(*singly)))
        require(not rows_of(*self.tables(self.model, [])), "an empty batch gave rows")

    def describes_itself(self) -> None:
        require(self.model.summary(), "the summary is empty")
        rows_of(self.model.rule_table())
