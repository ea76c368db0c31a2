"""Acceptability scores: log-probabilities, corrected for length and for morpheme frequency."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from corpora_tools.errors import require_choice
from corpora_tools.readers.given import given_words
from morphgram.api import parallel
from morphgram.api.loading import ModelSource, resolve
from morphgram.arrays.table import Table, to_frame
from morphgram.models.analysis import Analyser, faulty_roots
from morphgram.models.word import WordModel
from morphgram.segmentation import Words

if TYPE_CHECKING:
    import pandas as pd

Measure = Literal["slor", "mean-logprob", "normalized-logprob"]

NO_KNOWN_MORPHEME = "no SLOR: the word has no known morpheme"
IMPOSSIBLE = "no SLOR: the model gives the word probability 0"
DIFFERENT = "the models divide this word differently: a + fixes its morphemes"
NO_UNIGRAM = "no SLOR: a morpheme has probability 0"


def score(
    words: Any,
    models: ModelSource | Sequence[ModelSource] = None,
    *,
    measure: Measure | Sequence[Measure] = "slor",
    viterbi: bool = False,
    preset: str | None = None,
    jobs: int | None = None,
) -> pd.DataFrame:
    """Scores words under one or more models, with a row for each word and model.

    SLOR (Pauls and Klein 2012) is (logprob - unigram_logprob) / length, in natural logarithms, with
    length in morphemes. A word's morphemes are those of its tree, if it is an `Item`, an `Entry`,
    an `nltk.Tree` or a row with a `tree` column; or else what its `+` fixes; or else the model's
    own best. The built-in English models all take those that `parse` gives.

    `measure` adds `mean_logprob` (logprob / length) or `normalized_logprob`
    (-logprob / unigram_logprob). `viterbi` scores the best tree or path instead of their sum.
    `preset` sets up the models that are named rather than given as files. `jobs` is the number of
    worker processes.
    """
    scorers, settings = word_models(models, preset), {"measure": measure, "viterbi": viterbi}
    return to_frame(parallel.table(score_table, words, scorers, jobs, **settings))


def word_models(
    models: ModelSource | Sequence[ModelSource], preset: str | None = None
) -> list[WordModel]:
    given: Any = models if isinstance(models, list | tuple) else [models]
    return [resolve(model, WordModel, "pcfg", preset) for model in given or [None]]


def score_table(
    words: Any,
    models: ModelSource | Sequence[ModelSource] = None,
    *,
    measure: Measure | Sequence[Measure] = "slor",
    viterbi: bool = False,
    preset: str | None = None,
) -> Table:
    """`score`, as plain columns."""
    measures = [measure] if isinstance(measure, str) else measure
    for name in measures:
        require_choice("measure", name, get_args(Measure))
    scorers = word_models(models, preset)
    analyser = Analyser(given_words(words))
    shown = analyser.given.shown
    tables = []
    for model in scorers:
        table = {"word": shown, "model": [model.name] * len(shown)}
        table |= _scores(model, *analyser.words(model), viterbi)
        tables.append(table | {name.replace("-", "_"): _measure(name, table) for name in measures})
    if len(tables) == 1:
        return tables[0]
    _note_differences(tables)
    return {name: _interleave(tables, name) for name in tables[0]}


def _note_differences(tables: list[Table]) -> None:
    for row, analyses in enumerate(zip(*(table["morphemes"] for table in tables), strict=True)):
        if len(set(filter(None, analyses))) > 1:
            for table in tables:
                table["note"][row] = "; ".join(filter(None, [table["note"][row], DIFFERENT]))


def _scores(model: WordModel, words: Words, reasons: dict[int, str], viterbi: bool) -> Table:
    analysed = words.lengths > 0
    logprob = np.full(len(words), np.nan)
    if analysed.any():
        logprob[analysed] = model.logprobs(words.select(analysed), viterbi)
    unigram = np.where(analysed, words.unigram_logprob, np.nan)
    notes = np.full(len(words), "", object)
    notes[np.isneginf(unigram)] = NO_UNIGRAM
    notes[~np.isfinite(logprob)] = IMPOSSIBLE
    # The price of an unknown root cancels, so gibberish would otherwise look acceptable.
    if model.knows_morphemes:
        notes[words.unknown_roots == words.lengths] = NO_KNOWN_MORPHEME
    for word, fault in faulty_roots(words).items():
        notes[word] = notes[word] or f"no SLOR: {fault}"
    notes[list(reasons)] = list(reasons.values())
    with np.errstate(divide="ignore", invalid="ignore"):
        slor = np.where(notes == "", (logprob - unigram) / words.lengths, np.nan)
    return {
        "logprob": logprob,
        "length": words.lengths,
        "unigram_logprob": unigram,
        "slor": slor,
        "morphemes": words.morphemes,
        "unknown_roots": words.unknown_roots,
        "root_logprob": np.where(analysed, words.root_logprob, np.nan),
        "note": notes.tolist(),
    }


def _measure(name: Measure, table: Table) -> np.ndarray:
    with np.errstate(divide="ignore", invalid="ignore"):
        if name == "mean-logprob":
            return table["logprob"] / table["length"]
        if name == "normalized-logprob":
            ratio = -table["logprob"] / table["unigram_logprob"]
            return np.where(np.isnan(table["slor"]), np.nan, ratio)
    return table["slor"]


def _interleave(tables: Iterable[Table], name: str) -> Any:
    columns = [table[name] for table in tables]
    if isinstance(columns[0], np.ndarray):
        return np.column_stack(columns).ravel()
    return list(chain.from_iterable(zip(*columns, strict=True)))
