"""How well word models and judges predict people's responses to new words, on public data."""

from __future__ import annotations

import logging
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from corpora_tools import english
from corpora_tools.datasets.catalogue import dataset, dataset_names
from corpora_tools.errors import InputError, require_choice
from corpora_tools.records import Rating
from morphgram.api import parallel
from morphgram.api.judging import judge_table
from morphgram.api.loading import ModelSource, resolve, train
from morphgram.api.scoring import score_table
from morphgram.evaluation.correlation import correlation
from morphgram.evaluation.wugs import read_responses
from morphgram.formalisms.judge import Judge
from morphgram.models.registry import kinds
from morphgram.models.word import WordModel

log = logging.getLogger(__name__)

MEASURES = ("logprob", "slor", "mean-logprob", "normalized-logprob")
# The part of a public data set that has a row for each word.
PART = "responses"
# The r of the log-probability under `hf:openai-community/gpt2`.
REFERENCES = {"daland": 0.463, "elp-nonwords": 0.120, "ity-ness": 0.741}
# These have no public treebank in the catalogue, so they need one from a folder.
NOT_ENGLISH = {"derosa"}
# A few of these nonwords are rare English words, which are left out.
NONWORDS = {"elp-nonwords"}


class WordSet(NamedTuple):
    """If a rating has a `rival` column, it says how far its word is preferred to that one."""

    name: str
    ratings: list[Rating]
    treebank: Path | None  # None stands for the English default


class Row(NamedTuple):
    set: str
    model: str
    n: int  # the items that the model scores
    r: float
    within_r: float  # after centring in each class; NaN if there are no classes
    reference: float


def word_set_rows(
    models: Sequence[ModelSource],
    folder: str | os.PathLike[str] | None = None,
    *,
    names: Sequence[str] | None = None,
    measure: str = "logprob",
) -> Iterator[Row]:
    """A row for each set and model: a judge by its acceptability, and any other by `measure`.

    A kind is trained on the set's treebank, and any other model is used as it is. `folder` adds
    sets, as `NAME.ratings.tsv` with a `word` column, and treebanks, as `NAME.train.tsv`. `names`
    chooses among the sets.
    """
    require_choice("measure", measure, MEASURES)
    for name, ratings, treebank in word_sets(folder, names):
        for source in models:
            is_trained = treebank is not None and isinstance(source, str) and source in kinds()
            model = (
                train(str(source), treebank) if is_trained else resolve(source, WordModel, "judge")
            )
            scores = word_scores(model, [rating.word for rating in ratings], measure)
            if "rival" in ratings[0].extra:
                scores -= word_scores(model, [r.extra["rival"] for r in ratings], measure)
            yield Row(
                name, model.name, *correlations(scores, ratings), REFERENCES.get(name, math.nan)
            )


def public_names() -> list[str]:
    return [name for name in dataset_names() if dataset(name).parts.get(PART) == "ratings"]


def word_sets(
    folder: str | os.PathLike[str] | None = None, names: Sequence[str] | None = None
) -> Iterator[WordSet]:
    sources: dict[str, Any] = {name: f"{name}:{PART}" for name in public_names()}
    treebanks = {}
    if folder is not None:
        if not Path(folder).is_dir():
            raise InputError("is not a folder", os.fspath(folder))
        sources |= files_named(Path(folder), ".ratings.tsv")
        treebanks = files_named(Path(folder), ".train.tsv")
    for name in sorted(sources) if names is None else names:
        require_choice("the set", name, sorted(sources))
        if name in NOT_ENGLISH and name not in treebanks:
            problem = f"{name} needs a treebank of its language, as {name}.train.tsv in a folder"
            if names is not None:
                raise InputError(problem)
            log.info("%s, so it is left out.", problem)
            continue
        ratings = read_responses(sources[name])
        if any(rating.base for rating in ratings):
            continue  # it is for pair models
        left_out = _english_words() if name in NONWORDS else frozenset()
        yield WordSet(
            name, _means([r for r in ratings if r.word not in left_out]), treebanks.get(name)
        )


def word_scores(model: WordModel, words: Sequence[Any], measure: str = "logprob") -> np.ndarray:
    if isinstance(model, Judge):
        return parallel.table(judge_table, words, model)["acceptability"]
    added: Any = "slor" if measure == "logprob" else measure
    return parallel.table(score_table, words, model, measure=added)[measure.replace("-", "_")]


def files_named(folder: Path, suffix: str) -> dict[str, Path]:
    return {path.name.removesuffix(suffix): path for path in folder.glob(f"*{suffix}")}


@cache
def _english_words() -> frozenset[str]:
    return frozenset(entry.word for entry in english.entries())


def _means(ratings: list[Rating]) -> list[Rating]:
    """One for each item, where a file has a row for each response."""
    items: dict[tuple[str | None, str | None], list[Any]] = {}
    for rating in ratings:
        if rating.rating is not None:
            items.setdefault((rating.word, rating.extra.get("rival")), []).append(rating)
    if not items:
        raise InputError("there are no ratings", ratings[0].source if ratings else None)
    return [replace(rows[0], rating=fmean(r.rating for r in rows)) for rows in items.values()]


def correlations(scores: np.ndarray, ratings: list[Rating]) -> tuple[int, float, float]:
    """How many items have a score, their r, and their r within classes."""
    is_scored = np.isfinite(scores)
    x, y = np.array([scores, [rating.rating for rating in ratings]], float)[:, is_scored]
    labels = np.array([rating.class_ or "" for rating in ratings])[is_scored]
    within = correlation(x, y, classes=labels).r if len(set(labels)) > 1 else math.nan
    return len(labels), correlation(x, y).r, within
