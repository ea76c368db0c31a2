"""Joins trials to items, drops what cannot be z-scored, and keeps count of it."""

from __future__ import annotations

import hashlib
import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

import corpora_tools
from corpora_tools.catalogue import is_dataset
from corpora_tools.cells import as_text
from corpora_tools.errors import InputError, OptionError
from corpora_tools.files import Document
from corpora_tools.numerals import is_missing
from corpora_tools.records import Item, Rating
from corpora_tools.tables import column_key

log = logging.getLogger(__name__)

DEFAULT_CONTRAST = ("linear", "nested")


def some(names: Iterable[str], limit: int = 20) -> str:
    """Names for a message, each once."""
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - limit:,} more" * (len(distinct) > limit)
    return ", ".join(distinct[:limit]) + more


@dataclass
class Study:
    """The trials that every fit uses. `records`, `trials` and `factors` are row for row."""

    records: list[Rating]
    trials: pd.DataFrame  # subject, word, order, rating, z, structure, affix
    # Each word's rows in the items: there are several if it is in several lists.
    items: dict[str, list[Item]]
    counts: dict[str, int]
    dropped_subjects: dict[str, str]
    files: dict[str, dict[str, str]]
    notes: list[str] = field(default_factory=list)
    factors: dict[str, np.ndarray] = field(default_factory=dict)

    def note(self, text: str) -> None:
        self.notes.append(text)
        log.warning("%s", text)

    def word_means(self, values: np.ndarray) -> np.ndarray:
        """The mean of each word's trials, in the order of `words`."""
        codes = self.factors["word"]
        return np.bincount(codes, values) / np.bincount(codes)

    @cached_property
    def words(self) -> pd.DataFrame:
        _, first, sizes = np.unique(self.factors["word"], return_index=True, return_counts=True)
        table = self.trials[["word", "structure", "affix"]].iloc[first].reset_index(drop=True)
        means = {name: self.word_means(self.trials[name].to_numpy()) for name in ("rating", "z")}
        return table.assign(trials=sizes, **means)

    @cached_property
    def simulated(self) -> bool:
        """Whether the trials say so of themselves, in a column `simulated`."""
        cells = self.trial_column("simulated") or ()
        return any(str(cell).lower() in ("true", "yes", "1") for cell in set(cells))

    def trial_column(self, name: str) -> list[Any] | None:
        own = {"order": "order", "class": "class_"}.get(column_key(name), column_key(name))
        if own in ("order", "class_", "phonotactic_rating", "base", "derived"):
            cells = [getattr(record, own) for record in self.records]
            return cells if any(cell is not None for cell in cells) else None
        heading = _heading(name, self.records[0].extra)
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
            known = some([*item.extra, *self.records[0].extra], 50) or "none"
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


def read_study(
    trials: Any, items: Any, structure: str | None, fillers: bool, encoding: str | None
) -> Study:
    files: dict[str, dict[str, str]] = {}
    records = corpora_tools.read_ratings(_traced(trials, "trials", files, encoding))
    listed: dict[str, list[Item]] = {}
    if items is not None:
        for item in corpora_tools.read_items(_traced(items, "items", files, encoding)):
            listed.setdefault(item.word, []).append(item)
    elif fillers:
        raise OptionError("fillers are the words that are not among the items, so give the items")

    table = _table(records)
    answered = table["rating"].notna()
    dropped = _unscorable_subjects(table)
    scored = answered & ~table["subject"].isin(dropped)
    ratings = table[scored].groupby("subject", sort=False)["rating"]
    table["z"] = (table["rating"] - ratings.transform("mean")) / ratings.transform("std")
    used = scored if items is None else scored & table["word"].isin(listed)
    unlisted = table["word"][scored & ~used]
    if len(unlisted) and not fillers:
        first = records[unlisted.index[0]]
        problem = f"these rated words are not among the items: {some(unlisted)}"
        raise InputError(f"{problem}. Add them, or give --fillers", first.source, first.line)
    if not used.any():
        cause = "none is of an item" if scored.any() else "no subject gave two different ratings"
        raise InputError(f"no ratings are left to fit: {cause}", records[0].source)

    kept = table[used].reset_index(drop=True)
    rated = set(kept["word"].unique())
    counts = {
        "rows read": len(table),
        "missing ratings": int((~answered).sum()),
        "trials of dropped subjects": int((answered & ~scored).sum()),
        "filler trials": len(unlisted),
        "trials": len(kept),
        "subjects": kept["subject"].nunique(),
        "words": len(rated),
    }
    rated_items = {word: rows for word, rows in listed.items() if word in rated}
    study = Study(
        [records[i] for i in np.flatnonzero(used)], kept, rated_items, counts, dropped, files
    )
    if missing := counts["missing ratings"]:
        study.note(f"Left out {missing:,} missing rating(s).")
    if dropped:
        study.note(f"Dropped {len(dropped):,} subject(s) with no z-scores: {some(dropped)}.")
    if len(unlisted):
        study.note(f"{len(unlisted):,} filler trial(s) count in z-scores only: {some(unlisted)}.")
    if unrated := [word for word in listed if word not in rated]:
        study.note(f"Left out {len(unrated):,} item(s) with no ratings: {some(unrated)}.")
    if repeats := int(kept.duplicated(["subject", "word"]).sum()):
        study.note(f"In {repeats:,} trial(s) a subject rates a word again. All are kept.")
    _add_factors(study)
    if structure is not None:
        study.require_column(structure)
    _add_labels(study, "structure", [structure] if structure else ["structure", "class"])
    _add_labels(study, "affix", ["affix"])
    return study


def _traced(source: Any, role: str, files: dict[str, Any], encoding: str | None) -> Any:
    """Opens a file once, so that its hash is that of the very bytes that were read."""
    if isinstance(source, str) and is_dataset(source):
        files[role] = {"data set": source}
    elif isinstance(source, str | os.PathLike):
        source = Document(source, encoding)
        digest = hashlib.sha256(source.data).hexdigest()
        files[role] = {"name": os.path.basename(source.name), "sha256": digest}
    return source


def _table(records: list[Rating]) -> pd.DataFrame:
    if not records:
        raise InputError("there are no ratings")
    for record in records:
        if record.rating is not None and not record.subject:
            raise InputError(
                "this rating has no `subject`. Mixed models need each subject's own ratings; "
                "mean ratings of pairs go to `evaluate wugs`",
                record.source,
                record.line,
            )
    # A `word` that several pairs share, such as a lemma, does not name what was rated.
    forms = {(record.word, record.base, record.derived) for record in records}
    paired = all(base and derived for _, base, derived in forms)
    by_pair = paired and len({word for word, _, _ in forms if word}) < len(forms)
    return pd.DataFrame(
        {
            "subject": [record.subject for record in records],
            "word": [f"{r.base}>{r.derived}" if by_pair else r.word for r in records],
            "order": [record.order for record in records],
            "rating": np.array([record.rating for record in records], float),
        }
    )


def _unscorable_subjects(table: pd.DataFrame) -> dict[str, str]:
    """Those whose standard deviation is 0 or undefined, with the reason."""
    facts = table.groupby("subject", sort=False)["rating"].agg(["count", "min", "max"])
    return {
        str(subject): f"gave all {n} ratings as {low:g}" if n > 1 else f"gave {n} rating(s)"
        for subject, n, low, _ in facts[~(facts["min"] < facts["max"])].itertuples()
    }


def _add_factors(study: Study) -> None:
    """Codes the grouping factors, leaving out those whose variance cannot be estimated."""
    trials = study.trials
    codes = {name: pd.factorize(trials[name])[0] for name in ("subject", "word", "order")}
    if study.items:
        codes["word"] = pd.Index(list(study.items)).get_indexer(trials["word"])
    sizes = {name: values.max() + 1 for name, values in codes.items()}
    if not 2 < sizes["word"] < len(trials):
        problem = "a mixed model needs three words or more, and more than one rating of some"
        raise InputError(problem, study.records[0].source)
    unordered = (codes["order"] < 0) | trials["order"].isin(
        [label for label in trials["order"].dropna().unique() if is_missing(str(label))]
    )
    if unordered.all():
        study.note("The trials have no `order`, so the fits have no intercepts for it.")
        del codes["order"]
    elif unordered.any():
        record = study.records[unordered.argmax()]
        raise InputError("this trial has no `order`, though others do", record.source, record.line)
    elif sizes["order"] == sizes["word"] == len(trials[["word", "order"]].drop_duplicates()):
        study.note("Each position has its own word, so the fits have no intercepts for `order`.")
        del codes["order"]
    for name, values in codes.items():
        if 1 < sizes[name] < len(trials):
            study.factors[name] = values
        else:
            study.note(f"With {sizes[name]:,} level(s), `{name}` gets no intercepts.")


def _add_labels(study: Study, role: str, columns: Sequence[str]) -> None:
    """Labels each word from the first of these columns that the items, or else the trials, have."""
    words = study.trials["word"].tolist()
    labels: dict[str, Any] = {}
    for name in columns:
        labels = study.item_column(name) or {}
        cells = () if labels else study.trial_column(name) or ()
        for word, cell, record in zip(words, cells, study.records, strict=False):
            if str(labels.setdefault(word, cell)).casefold() != str(cell).casefold():
                problem = f"{word!r} has another `{name}` here than in an earlier row"
                raise InputError(problem, record.source, record.line)
        if labels:
            break
    spellings: dict[str, str] = {}
    for word, label in labels.items():
        text = as_text(label) or "(none)"
        labels[word] = spellings.setdefault(text.casefold(), text)
    study.trials[role] = [labels.get(word, "all") for word in words]
