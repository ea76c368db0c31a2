"""What a pair model is told besides a base: a cell of the paradigm, and cues such as gender."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from corpora_tools.errors import InputError, OptionError
from corpora_tools.formats.cells import (
    Features,
    cell_features,
    dimension,
    is_class_inherent,
    noun_class,
    without_features,
)
from corpora_tools.io.columns import column_key
from corpora_tools.pair_checks import cells_of
from corpora_tools.records import Pair
from morphgram.arrays.checks import check_type

Result = TypeVar("Result")

MAX_CUES = 8
MAX_FEATURES = 30
# The cue that a noun's gender or class becomes, where a file writes it among the cell's features.
NOUN_CLASS = "noun class"
_UNKNOWN = ("", "na", "n/a", "?")
_PERSONS = frozenset("01234")

log = logging.getLogger(__name__)


class Context(NamedTuple):
    cell: str | None = None
    # Each cue that is known, and its value.
    cues: tuple[tuple[str, str], ...] = ()


NO_CONTEXT = Context()


class Contexts:
    """The cells and cues of a model's training data, by which it reads those that it is asked.

    `cues` has the values of each cue. If `is_class_inherent`, a noun's gender makes no new cell.
    """

    def __init__(
        self, cells: list[str], is_class_inherent: bool, cues: dict[str, list[str]]
    ) -> None:
        self.cells, self.is_class_inherent, self.cues = cells, is_class_inherent, cues

    @classmethod
    def learned(cls, pairs: Sequence[Pair], cues: Iterable[str]) -> tuple[Contexts, list[Context]]:
        """Those of some training pairs, and the context of each pair."""
        names = cells_of(pairs)
        values = {column_key(cue): _column(pairs, cue) for cue in cues}
        if len(values) > MAX_CUES:
            raise OptionError(f"a model takes at most {MAX_CUES} cues; got {len(values)}")
        found = cls([], False, values)
        if any(names):
            found._learn_cells(pairs, names)
        elif not values:
            return found, [NO_CONTEXT] * len(pairs)
        return found, [
            found.of(name, pair.extra)[0] for name, pair in zip(names, pairs, strict=True)
        ]

    def _learn_cells(self, pairs: Sequence[Pair], names: list[Any]) -> None:
        rows = [(pair, name or "") for pair, name in zip(pairs, names, strict=True)]
        self.is_class_inherent = is_class_inherent((pair.base, name) for pair, name in rows)
        first_rows: dict[str, Pair] = {}
        for pair, name in rows:
            first_rows.setdefault(name, pair)
        cells: dict[Features, str] = {}
        for name, pair in first_rows.items():
            features, inherent = self._parted(name)
            written = without_features(name, inherent)
            first = cells.setdefault(features, written)
            problem = None
            if not features:
                problem = "this row has no `cell`, though others have one"
            elif len(features) > MAX_FEATURES:
                problem = f"a cell has at most {MAX_FEATURES} features"
            elif first.casefold() != written.casefold() and len(features & _PERSONS) > 1:
                problem = (
                    f"the cells {first} and {written} have the same features. If their order "
                    "matters, name the arguments, as in NOM(1,SG);ACC(3,PL)"
                )
            if problem:
                raise InputError(problem, pair.source, pair.line)
        self.cells = list(cells.values())

    def __bool__(self) -> bool:
        return bool(self.cells or self.cues)

    @property
    def columns(self) -> list[str]:
        """Those that it reads, besides the forms."""
        return ["cell"] * bool(self.cells) + list(self.cues)

    def state(self) -> tuple[list[str], bool, dict[str, list[str]]]:
        return self.cells, self.is_class_inherent, self.cues

    def check(self) -> None:
        check_type(self.state(), tuple[list[str], bool, dict[str, list[str]]])

    def of(self, cell: str | None, columns: Mapping[str, str], new: bool = False) -> list[Context]:
        """A context for each cell that a name picks out; with no name, for every cell.

        `columns` has the cues, among other things. If `new`, a cell may be one that training lacks.
        """
        cues = self._cues(columns) if self.cues else ()
        if not (cell and self.cells):
            return [Context(name, cues) for name in self.cells] or [Context(None, cues)]
        if (cell, new) not in self._found:
            self._found[cell, new] = self._find(cell, new)
        names, inherent = self._found[cell, new]
        return [Context(name, cues + inherent) for name in names]

    def asked(
        self, record: Any, cell: str | None, cue: Mapping[str, str], new: bool
    ) -> list[Context]:
        """`of` a text, a `Pair` or a `Rating`. `cell` and `cue` serve where it has none."""
        columns = getattr(record, "extra", {})
        own = getattr(record, "cell", None) or _named(columns, "cell")
        if not (own or cell) and len(self.cells) > 1:
            tag = getattr(record, "tag", None) or _named(columns, "tag")
            own = tag if self._parted(tag)[0] <= self._features else None
        given = {name: value for name, value in columns.items() if value} if cue else columns
        return self.of(own or cell, {**given, **cue, **given}, new)

    def check_cues(self, records: Sequence[Any], cue: Mapping[str, str]) -> None:
        """Refuses a cue that the model lacks, and tells of one that the records do."""
        for name in cue:
            if column_key(name) not in self.cues:
                known = f"its cues are {', '.join(self.cues)}" if self.cues else "it has none"
                raise OptionError(f"the model was not trained with the cue {name!r}: {known}")
        given = set(map(column_key, {*cue, *getattr(next(iter(records), None), "extra", ())}))
        if missing := [name for name in self.cues if name not in given]:
            log.info("No %s is given, so it is taken as unknown.", " or ".join(missing))

    def _cues(self, columns: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
        found = []
        for name, values in self._values.items():
            value = _named(columns, name).strip()
            if value.casefold() in values:
                found.append((name, values[value.casefold()]))
            elif value.casefold() not in _UNKNOWN:
                known = ", ".join(self.cues[name][:20])
                raise InputError(f"no training word has the {name} {value!r}, only {known}")
        return tuple(found)

    def _find(self, name: str, new: bool) -> tuple[list[str], tuple[tuple[str, str], ...]]:
        features, inherent = self._parted(name)
        cues = ((NOUN_CLASS, ";".join(sorted(inherent))),) if inherent else ()
        if features in self._names:
            return [self._names[features]], cues
        fitting = [cell for own, cell in self._names.items() if features and features < own]
        is_whole = not fitting or _frame(features) in self._frames
        if new and is_whole and features and features <= self._features:
            # The part of speech may go without saying: DAT;PL is N;DAT;PL if only nouns have them.
            implied = frozenset.intersection(*(own for own in self._names if own & features))
            return [";".join([*sorted(implied - features), without_features(name, inherent)])], cues
        if fitting and not is_whole:
            return fitting, cues
        closest = sorted(self._names, key=lambda own: len(own ^ features))[:5]
        problem = f"the cell {name!r}"
        if lacking := features - self._features:
            problem = f"the feature {min(lacking)} of {name!r}"
        shown = "  ".join(map(self._names.__getitem__, closest))
        raise InputError(f"no training word has {problem}; the nearest cells are {shown}")

    def _parted(self, name: str) -> tuple[Features, Features]:
        """The features that make the cell, and those that belong to the lemma."""
        features = cell_features(name)
        inherent = noun_class(features) if self.is_class_inherent else frozenset()
        return features - inherent, inherent

    @cached_property
    def _names(self) -> dict[Features, str]:
        return {cell_features(name): name for name in self.cells}

    @cached_property
    def _features(self) -> Features:
        return frozenset().union(*self._names)

    @cached_property
    def _frames(self) -> set[Features]:
        return set(map(_frame, self._names))

    @cached_property
    def _values(self) -> dict[str, dict[str, str]]:
        return {name: {v.casefold(): v for v in values} for name, values in self.cues.items()}

    @cached_property
    def _found(self) -> dict[tuple[str, bool], Any]:
        return {}


def rows_by_cell(contexts: Sequence[Context]) -> dict[Any, list[int]]:
    rows = defaultdict(list)
    for row, context in enumerate(contexts):
        rows[context.cell].append(row)
    return rows


def by_base(
    bases: Sequence[Any],
    derived: Sequence[Any],
    contexts: Sequence[Context],
    judge: Callable[[Any, Any, Any], Iterable[Iterable[Result]]],
) -> list[Result]:
    """A result for each pair. `judge` takes distinct bases and contexts, and the forms of each."""
    asked = defaultdict(list)
    for key, form in zip(zip(bases, contexts, strict=True), derived, strict=True):
        asked[key].append(form)
    found = judge([base for base, _ in asked], [each for _, each in asked], list(asked.values()))
    results = dict(zip(asked, map(iter, found), strict=True))
    return [next(results[key]) for key in zip(bases, contexts, strict=True)]


def _frame(features: Features) -> Features:
    """What is shared by cells that differ only in their persons, numbers and classes."""
    return frozenset(dimension(feature) or feature for feature in features)


def _named(columns: Mapping[str, str], key: str) -> str:
    return next((value for name, value in columns.items() if column_key(name) == key), "")


def _column(pairs: Sequence[Pair], cue: str) -> list[str]:
    """The distinct values of a cue."""
    headings = list(dict.fromkeys(name for pair in pairs for name in pair.extra))
    if column_key(cue) not in map(column_key, headings):
        others = f"its other columns are {', '.join(headings)}" if headings else "it has no others"
        problem = f"has no column {cue!r} to serve as a cue: beside the standard ones, {others}"
        raise InputError(problem, pairs[0].source or "the data")
    values = sorted({_named(pair.extra, column_key(cue)).strip() for pair in pairs})
    distinct = {value.casefold(): value for value in values if value.casefold() not in _UNKNOWN}
    return list(distinct.values())
