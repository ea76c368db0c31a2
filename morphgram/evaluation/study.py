"""The trials of a study, with their items, and the columns of both by name."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from corpora_tools.errors import InputError, OptionError
from corpora_tools.io.columns import column_key
from corpora_tools.records import Item, Rating
from morphgram.evaluation.responses import Response

log = logging.getLogger(__name__)

DEFAULT_CONTRAST = ("linear", "nested")


def some(names: Iterable[str], limit: int = 20) -> str:
    """Names for a message, each once."""
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - limit:,} more" * (len(distinct) > limit)
    return ", ".join(distinct[:limit]) + more


@dataclass
class Study:
    """The trials that every fit uses. `records` and `trials` are row for row."""

    records: list[Rating]
    trials: pd.DataFrame  # subject, word, order, rating, any z or log, structure, affix
    # Each word's rows in the items: there are several if it is in several lists.
    items: dict[str, list[Item]]
    response: Response
    counts: dict[str, int]
    dropped_subjects: dict[str, str]
    files: dict[str, dict[str, str]]
    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        self.notes.append(text)
        log.warning("%s", text)

    @property
    def has_subjects(self) -> bool:
        """If not, each row is a word's mean."""
        return self.counts["subjects"] > 0

    @property
    def fitted_column(self) -> str:
        """The column of `trials` and `words` that the fits explain."""
        return "rating" if self.response.transform == "none" else self.response.transform

    @cached_property
    def word_codes(self) -> np.ndarray:
        """Each trial's row in `words`, which are in the order of the items."""
        order = pd.Index(list(self.items) or self.trials["word"].unique())
        return order.get_indexer(self.trials["word"])

    def word_means(self, values: np.ndarray) -> np.ndarray:
        """The mean of each word's trials, in the order of `words`."""
        return np.bincount(self.word_codes, values) / np.bincount(self.word_codes)

    @cached_property
    def words(self) -> pd.DataFrame:
        _, first, sizes = np.unique(self.word_codes, return_index=True, return_counts=True)
        table = self.trials[["word", "structure", "affix"]].iloc[first].reset_index(drop=True)
        names = "rating", self.fitted_column
        means = {name: self.word_means(self.trials[name].to_numpy()) for name in names}
        return table.assign(trials=sizes, **means)

    @cached_property
    def simulated(self) -> bool:
        """Whether the trials say so of themselves, in a column `simulated`."""
        cells = self.trial_column("simulated") or ()
        return any(str(cell).lower() in ("true", "yes", "1") for cell in set(cells))

    @cached_property
    def _headings(self) -> list[str]:
        """The files of a folder may differ in their columns."""
        of_files = {record.source: record.extra for record in self.records}
        return list(dict.fromkeys(name for extra in of_files.values() for name in extra))

    def trial_column(self, name: str) -> list[Any] | None:
        own = {"order": "order", "class": "class_"}.get(column_key(name), column_key(name))
        if own in ("order", "class_", "phonotactic_rating", "base", "derived"):
            cells = [getattr(record, own) for record in self.records]
            return cells if any(cell is not None for cell in cells) else None
        heading = _heading(name, self._headings)
        return None if heading is None else [r.extra.get(heading) for r in self.records]

    def item_column(self, name: str) -> dict[str, Any] | None:
        """Each word's value. A word's rows must agree on it."""
        if not self.items:
            return None
        own = {"structure": "structure", "affix": "affix", "tree": "node"}.get(column_key(name))
        heading = _heading(name, next(iter(self.items.values()))[0].extra)
        values: dict[str, Any] = {}
        for word, rows in self.items.items():
            for row in rows:
                value = getattr(row, own) if own else row.extra.get(heading or "")
                if values.setdefault(word, value) != value:
                    problem = f"{word!r} has another `{name}` here than in an earlier row"
                    raise InputError(problem, row.source, row.line)
        return values if heading or any(v is not None for v in values.values()) else None

    def column(self, name: str) -> list[Any] | None:
        """Each trial's value in a column of the trials or, failing that, of the items."""
        if (cells := self.trial_column(name)) is not None:
            return cells
        by_word = self.item_column(name)
        return None if by_word is None else [by_word[w] for w in self.trials["word"].tolist()]

    def require_column(self, name: str) -> list[Any]:
        cells = self.column(name)
        if cells is None:
            item = next(iter(self.items.values()), [Item("")])[0]
            known = some([*item.extra, *self._headings], 50) or "none"
            raise OptionError(f"there is no column {name!r}; the further columns are: {known}")
        return cells

    def contrast(self, wanted: str | Sequence[str] | None) -> tuple[str, str] | None:
        """The two structures to contrast, as the data spell them."""
        known = {name.casefold(): name for name in self.words["structure"]}
        sides = wanted.split(",") if isinstance(wanted, str) else wanted or DEFAULT_CONTRAST
        found = [known.get(side.strip().casefold()) for side in sides]
        if len(found) == 2 and found[0] and found[1] and found[0] != found[1]:
            return found[0], found[1]
        if wanted is not None:
            raise OptionError(
                f"the contrast must be two different structures, A,B; got {','.join(sides)}, "
                f"and the words have: {some(known.values())}"
            )
        self.note(
            f"There is no d: name a contrast of two structures among {some(known.values())}."
            if len(known) > 1
            else "There is no d, since the words do not differ in structure."
        )
        return None


def _heading(name: str, headings: Iterable[str]) -> str | None:
    alike = [heading for heading in headings if column_key(heading) == column_key(name)]
    if len(alike) > 1 and name not in alike:
        raise OptionError(f"{name!r} could be any of the columns {', '.join(alike)}")
    return name if name in alike else next(iter(alike), None)
