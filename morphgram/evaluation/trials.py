"""Joins trials to items, drops what cannot be fitted, and keeps count of it."""

from __future__ import annotations

import hashlib
import os
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

import corpora_tools
from corpora_tools.datasets.catalogue import is_dataset
from corpora_tools.errors import InputError, OptionError
from corpora_tools.io.files import Document
from corpora_tools.readers.experiments import open_folder
from corpora_tools.records import FILLER, PRACTICE, Item, Rating
from morphgram.evaluation import labels
from morphgram.evaluation.labels import pair_labels
from morphgram.evaluation.responses import (
    Response,
    choose_response,
    looks_like_times,
    read_scale,
    require_on_scale,
)
from morphgram.evaluation.study import Study, some


def read_study(
    trials: Any,
    items: Any,
    *,
    structure: str | None,
    fillers: bool,
    encoding: str | None,
    family: str | None,
    transform: str | None,
    scale: Any,
    **layout: Any,
) -> Study:
    """`layout` has the options of `read_ratings`."""
    files: dict[str, dict[str, str]] = {}
    source, given = _traced(trials, "trials", files, encoding), read_scale(scale)
    if items is None and fillers:
        raise OptionError("fillers are the words that are not among the items, so give the items")
    rows = (
        [] if items is None else corpora_tools.read_items(_traced(items, "items", files, encoding))
    )
    records = corpora_tools.read_ratings(source, labels=given.labels, items=rows, **layout)
    listed: dict[str, list[Item]] = {}
    for item in rows:
        listed.setdefault(item.word, []).append(item)
    table, notes = _table(records, listed, fillers)
    roles = {word: str(each[0].extra.get("role")).lower() for word, each in listed.items()}
    tested = {word: each for word, each in listed.items() if roles[word] not in (FILLER, PRACTICE)}

    is_practice = table["word"].map(roles) == PRACTICE
    answered = table["rating"].notna() & ~is_practice
    if not answered.any():
        raise InputError("no ratings are left to fit: all are missing", records[0].source)
    unlisted = table["word"][answered & ~table["word"].isin(listed) & bool(listed)]
    if len(unlisted) and not fillers:
        first = records[unlisted.index[0]]
        raise InputError(
            f"these rated words are not among the items: {some(unlisted)}. Add them; or give "
            "--fillers if they were rated like the others, and --ignore or --where if not",
            first.source,
            first.line,
        )
    has_subjects, values = (
        bool(table["subject"].notna().any()),
        table["rating"][answered].to_numpy(),
    )
    answers = [records[row] for row in np.flatnonzero(answered)]
    require_on_scale(values, answers, given, transform == "log")
    if not listed:
        labels.require_no_background(records)
    response = choose_response(values, family, transform, has_subjects)
    notes += _about(response, values, transform)

    dropped = _unscorable_subjects(table[~is_practice]) if response.transform == "z" else {}
    scored = answered & ~table["subject"].isin(dropped)
    if response.transform == "z":
        ratings = table[scored].groupby("subject", sort=False)["rating"]
        table["z"] = (table["rating"] - ratings.transform("mean")) / ratings.transform("std")
    elif response.transform == "log":
        table["log"] = np.log(table["rating"].where(answered))
    used = scored & table["word"].isin(tested) if listed else scored
    if table["rating"][used].nunique() < 2:
        cause = "no subject gave two different ratings"
        if scored.any():
            cause = "all are the same" if used.any() else "none is of an item"
        raise InputError(f"no ratings are left to fit: {cause}", records[0].source)

    kept, filled = table[used].reset_index(drop=True), table["word"][scored & ~used]
    rated = set(kept["word"].unique())
    counts = {
        "rows read": len(table),
        **({"practice trials": int(is_practice.sum())} if is_practice.any() else {}),
        "missing ratings": int((~answered & ~is_practice).sum()),
        "trials of dropped subjects": int((answered & ~scored).sum()),
        "filler trials": len(filled),
        "trials": len(kept),
        "subjects": kept["subject"].nunique(),
        "words": len(rated),
    }
    rated_items = {word: each for word, each in tested.items() if word in rated}
    records = [records[row] for row in np.flatnonzero(used)]
    study = Study(records, kept, rated_items, response, counts, dropped, files)
    _require_single_responses(study)

    if is_practice.any():
        notes.append(f"Left out {is_practice.sum():,} practice trial(s).")
    if missing := counts["missing ratings"]:
        notes.append(f"Left out {missing:,} missing rating(s).")
    if dropped:
        notes.append(f"Dropped {len(dropped):,} subject(s) with no z-scores: {some(dropped)}.")
    if len(filled):
        fate = "count in z-scores only" if response.transform == "z" else "are left out"
        notes.append(f"{len(filled):,} filler trial(s) {fate}: {some(filled)}.")
    if unrated := [word for word in tested if word not in rated]:
        notes.append(f"Left out {len(unrated):,} item(s) with no ratings: {some(unrated)}.")
    if repeats := int(kept.duplicated(["subject", "word"]).sum()):
        what = "a subject rates a word again" if has_subjects else "a word has another mean"
        notes.append(f"In {repeats:,} row(s) {what}. All are kept.")
    for note in notes:
        study.note(note)

    if structure is not None:
        study.require_column(structure)
    columns = {
        "structure": [structure] if structure else ["structure", "class"],
        "affix": ["affix"],
    }
    for role, names in columns.items():
        found = labels.word_labels(study, names)
        kept[role] = [found.get(word, "all") for word in kept["word"].tolist()]
    return study


def _traced(source: Any, role: str, files: dict[str, Any], encoding: str | None) -> Any:
    """Opens a file once, so that its hash is that of the very bytes that were read."""
    if isinstance(source, str) and is_dataset(source):
        files[role] = {"data set": source}
    elif isinstance(source, str | os.PathLike):
        is_folder = role == "trials" and os.path.isdir(os.path.expanduser(source))
        documents = open_folder(source, encoding) if is_folder else [Document(source, encoding)]
        digest = hashlib.sha256(b"".join(document.data for document in documents)).hexdigest()
        name = os.path.abspath(source) if is_folder else documents[0].name
        files[role] = {"name": os.path.basename(name), "sha256": digest}
        return documents if is_folder else documents[0]
    return source


def _table(
    records: list[Rating], listed: dict[str, list[Item]], fillers: bool
) -> tuple[pd.DataFrame, list[str]]:
    """The trials, with one spelling for each subject and word, and notes on that."""
    if not records:
        raise InputError("there are no ratings")
    # A `word` that several pairs share, such as a lemma, does not name what was rated.
    forms = {(record.word, record.base, record.derived) for record in records}
    paired = all(base and derived for _, base, derived in forms)
    by_pair = paired and len({word for word, _, _ in forms if word}) < len(forms)
    table = pd.DataFrame(
        {
            "subject": [record.subject or None for record in records],
            "word": pair_labels(records) if by_pair else [record.word for record in records],
            "order": [record.order for record in records],
            "rating": np.array([record.rating for record in records], float),
        }
    )
    answers = table[table["rating"].notna()]
    nameless = answers["subject"].isna()
    # A list of means may hold a few homophones, which were rated as separate items.
    is_means = nameless.all() and 8 * answers["word"].duplicated().sum() <= len(answers)
    if nameless.any() and not is_means:
        record, problem = records[nameless.idxmax()], "this rating has no `subject`"
        if nameless.all():
            others = f": {some(record.extra, 50)}" if record.extra else ""
            problem += (
                f", and words are rated more than once. Name its column with --subject{others}"
            )
        raise InputError(problem, record.source, record.line)

    notes = []
    for column in ("subject", "word"):
        if column == "subject":
            recased = labels.recased_subjects(table)
        else:  # in transcriptions, capitals are other sounds
            recased = {} if by_pair else labels.recased_words(table, listed, records, fillers)
        if recased:
            table[column] = [recased.get(label, label) for label in table[column].tolist()]
            notes.append(f"Matched {len(recased):,} {column}(s) despite capitals: {some(recased)}.")
    return table, notes


def _about(response: Response, values: np.ndarray, transform: str | None) -> list[str]:
    if response.family == "binomial":
        low, high = values.min(), values.max()
        return [f"The family is binomial: the fits are of the odds of {high:g} against {low:g}."]
    if transform is None and response.transform == "z" and looks_like_times(values):
        return ["The responses are z-scored. If they are times, --transform log is usual."]
    return []


def _unscorable_subjects(table: pd.DataFrame) -> dict[str, str]:
    """Those whose standard deviation is 0 or undefined, with the reason."""
    facts = table.groupby("subject", sort=False)["rating"].agg(["count", "min", "max"])
    return {
        str(subject): f"gave all {n} ratings as {low:g}" if n > 1 else f"gave {n} rating(s)"
        for subject, n, low, _ in facts[~(facts["min"] < facts["max"])].itertuples()
    }


def _require_single_responses(study: Study) -> None:
    """A platform may log several answers for one trial, such as a rating and a confidence."""
    trials = study.trials[["subject", "word", "order"]]
    if trials["order"].isna().all():
        trials = trials.assign(order=study.trial_column("Order number of item"))  # PCIbex's
    again = np.flatnonzero((trials == trials.shift()).all(axis=1) & trials["order"].notna())
    if len(again):
        record, before = study.records[again[0]], study.records[again[0] - 1]
        differing = Counter(
            name
            for row in again[:100]
            for name, cell in study.records[row].extra.items()
            if cell != study.records[row - 1].extra.get(name)
        )
        advice = f"choose one with --where, by {some(differing)}" if differing else "delete one"
        problem = f"this trial has a response on line {before.line} already; {advice}"
        raise InputError(problem, record.source, record.line)
