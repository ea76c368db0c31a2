"""Joins trials to items, drops what cannot be z-scored, and keeps count of it."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection, Sequence
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

import corpora_tools
from corpora_tools.datasets.catalogue import is_dataset
from corpora_tools.errors import InputError, OptionError
from corpora_tools.io.cells import as_text
from corpora_tools.io.files import Document
from corpora_tools.io.numerals import is_missing
from corpora_tools.records import Item, Rating
from morphgram.evaluation.study import Study, some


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
    recased = _recased(set(table["word"].unique()), listed)
    if recased:
        table["word"] = [recased.get(word, word) for word in table["word"].tolist()]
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
    if recased:
        study.note(f"Matched {len(recased):,} word(s) to items despite capitals: {some(recased)}.")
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


def _recased(rated: set[str], listed: Collection[str]) -> dict[str, str]:
    """The item that each unlisted word means, where only capitals set it apart from just one.

    If the item is rated under its own spelling too, the capitals may matter: German Arm and arm.
    """
    alike: dict[str, list[str]] = {}
    for word in sorted(rated.union(listed)) if not rated.issubset(listed) else ():
        alike.setdefault(word.lower(), []).append(word)
    return {
        word: item
        for spellings in alike.values()
        if len(spellings) == 2
        for word, item in permutations(spellings)
        if word not in listed and item not in rated
    }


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
