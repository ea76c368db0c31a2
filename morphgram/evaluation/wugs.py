"""Correlates pair models' scores with ratings of wug forms: Albright's tables 7 and 8."""

from __future__ import annotations

import logging
import math
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

import corpora_tools
from corpora_tools.errors import InputError, OptionError, require_choice
from corpora_tools.io.columns import column_key
from corpora_tools.readers.productions import Production, read_productions
from corpora_tools.readers.sources import open_source
from corpora_tools.records import Rating
from morphgram.api.loading import ModelSource, resolve
from morphgram.arrays.table import Table, from_rows, to_frame
from morphgram.evaluation.correlation import correlation
from morphgram.models.base import Model
from morphgram.models.pair import PairModel
from morphgram.phonology.conventions import same_forms

if TYPE_CHECKING:
    import pandas as pd

ALL, WITHIN = "all", "within"
COLUMNS = [
    *("model", "statistic", "class", "n", "r", "partial_r", "r_low", "r_high", "p"),
    *("partial_n", "partial_low", "partial_high", "partial_p"),
]

log = logging.getLogger(__name__)


class Prediction(NamedTuple):
    model: str
    statistic: str
    scores: np.ndarray


@dataclass
class WugEvaluation:
    """The rated forms, each model's scores for them, and how well the two agree."""

    items: list[Rating]
    models: list[PairModel]
    predictions: list[Prediction]
    level: float

    @property
    def ratings(self) -> np.ndarray:
        return np.array([item.rating for item in self.items], float)

    @property
    def classes(self) -> dict[str, np.ndarray]:
        """Which items each class has. `all` comes first, then the classes in the file's order."""
        labels = np.array([item.class_ for item in self.items], object)
        named = {label: labels == label for label in dict.fromkeys(labels) if label}
        return {ALL: np.ones(len(labels), bool)} | {
            f"{label} (class)" if label in (ALL, WITHIN) else label: rows
            for label, rows in named.items()
        }

    @property
    def table(self) -> Table:
        ratings, classes = self.ratings, self.classes
        control = np.array([item.phonotactic_rating for item in self.items], float)
        labels = np.array([item.class_ or "" for item in self.items])
        if len(classes) > 2:
            classes[WITHIN] = labels != ""
        rows = []
        for model, statistic, scores in self.predictions:
            for label, chosen in classes.items():
                x, y, groups = (
                    scores[chosen],
                    ratings[chosen],
                    labels[chosen] if label == WITHIN else None,
                )
                plain = correlation(x, y, None, self.level, groups)
                n, partial_r, *rest = correlation(x, y, control[chosen], self.level, groups)
                rows.append((model, statistic, label, *plain[:2], partial_r, *plain[2:], n, *rest))
        return from_rows(COLUMNS, rows)

    @property
    def correlations(self) -> pd.DataFrame:
        """A row for each model, statistic and class."""
        return to_frame(self.table)

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each model, statistic and form: the points of the scatter plot."""
        rows = [
            (model, statistic, item.base, item.derived, item.class_, item.rating, score)
            for model, statistic, scores in self.predictions
            for item, score in zip(self.items, scores.tolist(), strict=True)
        ]
        columns = ["model", "statistic", "base", "derived", "class", "rating", "score"]
        return to_frame(from_rows(columns, rows))

    def __repr__(self) -> str:
        return self.correlations.to_string(index=False, float_format="{:.3f}".format)

    def _repr_html_(self) -> str:
        return self.correlations.to_html(index=False, float_format="{:.3f}".format)


def evaluate_wugs(
    ratings: Any,
    models: ModelSource | Iterable[ModelSource] = None,
    statistics: str | Iterable[str] = (),
    *,
    by: str | None = None,
    level: float = 0.95,
    preset: str | None = None,
    encoding: str | None = None,
) -> WugEvaluation:
    """Scores the rated forms with each model, by default under every statistic that it has.

    `ratings` is a file, a DataFrame or `Rating`s; or productions, with no `rating`. `by` names the
    column that divides the forms into classes: by default `class`, or else `tag`. `level` is that
    of the confidence intervals.
    """
    if not 0 < level < 1:
        raise OptionError(f"level must be between 0 and 1; got {level}")
    rows = read_responses(ratings, encoding)
    if models is None or isinstance(models, Model | str | os.PathLike):
        models = [models]
    loaded = [resolve(model, PairModel, "mgl", preset) for model in list(models) or [None]]
    told = {name for model in loaded for name in model.cells_and_cues.columns}
    items = rated_forms(rows, by, told)
    asked = list(dict.fromkeys([statistics] if isinstance(statistics, str) else statistics))
    offered = dict.fromkeys(name for model in loaded for name in model.statistics)
    for statistic in asked:
        require_choice("a statistic", statistic, offered)
    predictions = []
    for name, model in zip(_distinct_names(loaded), loaded, strict=True):
        own = [statistic for statistic in asked if statistic in model.statistics]
        own = own or [model.statistics[0]]
        table_of = partial(model.judged_table, items, model.read_pairs(items))
        found = [Prediction(name, s, table_of(s)["score"]) for s in own]
        if not asked:
            found += _further_predictions(model, name, table_of)
        if underived := np.sum(~np.any([each.scores for each in found], axis=0)):
            log.info("%s: %d of the %d forms score 0.", name, underived, len(items))
        predictions += found
    return WugEvaluation(items, loaded, predictions, level)


def read_responses(source: Any, encoding: str | None = None) -> Sequence[Rating]:
    """Ratings; or `Production`s, if a table has `subject`, `base` and `derived` and no `rating`."""
    is_file = isinstance(source, str | os.PathLike) and (
        source == "-" or os.path.isfile(os.path.expanduser(source))
    )
    if is_file or hasattr(source, "columns") or isinstance(source, dict):
        opened = open_source(source, encoding)
        if productions := read_productions(opened):
            return productions
        source = opened if is_file else source
    return corpora_tools.read_ratings(source, encoding=encoding)


def rated_forms(
    rows: Sequence[Rating], by: str | None = None, told: Collection[str] = ()
) -> list[Rating]:
    """A record for each form, with its mean rating, or with its share of its base's productions.

    Rows that differ in one of the columns `told`, such as a cell or a gender, are other items.
    """
    for row in rows:
        if not (row.base and row.derived):
            problem = "wug ratings need the columns `base` and `derived`"
            raise InputError(f"{problem}; `evaluate ratings` is for single words", row.source)
    plain = same_forms([form or "" for row in rows for form in (row.base, row.derived)])
    pair_of = {(r.base, r.derived): (plain[r.base or ""], plain[r.derived or ""]) for r in rows}
    labels = _completed(rows, [pair_of[r.base, r.derived] for r in rows], _labels(rows, by))
    labelled = [replace(row, class_=label) for row, label in zip(rows, labels, strict=True)]
    rated = [row for row in labelled if row.rating is not None and not math.isnan(row.rating)]
    if not rated:
        raise InputError("there are no ratings", rows[0].source if rows else None)
    if len(rated) < len(rows):
        log.warning("Left out %d row(s) with no rating.", len(rows) - len(rated))
    groups: dict[tuple[Any, ...], list[Rating]] = {}
    for row in rated:
        base, derived = pair_of[row.base, row.derived]
        context = tuple(v.casefold() for name, v in row.extra.items() if column_key(name) in told)
        groups.setdefault(((base, context), derived, row.class_), []).append(row)
    if isinstance(rows[0], Production):
        totals = Counter(key[0] for key, group in groups.items() for _ in group)
        log.info("Counted %d productions of %d forms.", len(rated), len(groups))
        return [replace(_mean(g), rating=len(g) / totals[key[0]]) for key, g in groups.items()]
    repeated = sum(len(group) for group in groups.values() if len(group) > 1)
    if not repeated:
        return rated
    # A list of means may hold a few homophones, which were rated as separate items.
    if 4 * repeated < len(rated) and not any(row.subject for row in rated):
        log.info("%d rows share their pair with another; each is an item of its own.", repeated)
        return rated
    log.info("Averaged %d judgments of %d forms.", len(rated), len(groups))
    return [_mean(group) for group in groups.values()]


def _completed(rows: Sequence[Rating], pairs: list[Any], labels: list[str | None]) -> list[Any]:
    """Each row's class. A form needs it on only one of its rows, and in any letter case."""
    spelled: dict[str, str] = {}
    labels = [None if not x or x == "NA" else spelled.setdefault(x.casefold(), x) for x in labels]
    known: dict[Any, dict[str, None]] = {pair: {} for pair in pairs}
    for pair, label in zip(pairs, labels, strict=True):
        known[pair] |= {label: None} if label else {}
    for row, pair, label in zip(rows, pairs, labels, strict=True):
        if not label and len(known[pair]) > 1:
            problem = f"this row has no class, and {row.derived!r} has several: "
            raise InputError(problem + ", ".join(known[pair]), row.source, row.line)
    if spelled and (classless := sum(not classes for classes in known.values())):
        log.warning(
            "%d of the %d forms have no class, and count only in `all`.", classless, len(known)
        )
    return [label or next(iter(known[p]), None) for p, label in zip(pairs, labels, strict=True)]


def _mean(group: list[Rating]) -> Rating:
    ratings = [row.rating for row in group if row.rating is not None]
    control = [row.phonotactic_rating for row in group if row.phonotactic_rating is not None]
    mean_control = fmean(control) if control else None
    return replace(group[0], rating=fmean(ratings), phonotactic_rating=mean_control, subject=None)


def _labels(rows: Sequence[Rating], by: str | None) -> list[str | None]:
    classes = [row.class_ for row in rows]
    if any(classes) and column_key(by or "class") == "class":
        return classes
    others = {column_key(name): name for row in rows for name in row.extra}
    if by is not None:
        require_choice(
            "the column to divide by", column_key(by), ["class"] * any(classes) + [*others]
        )
    name = others.get(column_key(by or "tag"), "")
    return [row.extra.get(name) or None for row in rows]


def _further_predictions(
    model: PairModel, name: str, table_of: Callable[[str], Table]
) -> Iterator[Prediction]:
    """Those of all statistics but the first."""
    for statistic in model.statistics[1:]:
        try:
            yield Prediction(name, statistic, table_of(statistic)["score"])
        except InputError as error:
            log.info("%s: left out a statistic: %s.", name, error)


def _distinct_names(models: list[PairModel]) -> list[str]:
    names = [model.name for model in models]
    return [
        f"{name} ({names[: index + 1].count(name)})" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]
