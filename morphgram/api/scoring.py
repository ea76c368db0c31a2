"""Acceptability scores: log-probabilities, corrected for length and for morpheme frequency."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

import numpy as np

from corpora_tools.errors import require_choice
from corpora_tools.records import Entry, Item
from corpora_tools.trees import from_nltk, leaves
from morphgram.api import parallel
from morphgram.api.loading import ModelSource, resolve
from morphgram.arrays.table import Table, to_frame
from morphgram.models.word import WordModel
from morphgram.segmentation import Vocabulary, Words
from morphgram.segmentation.words import screen

if TYPE_CHECKING:
    import pandas as pd

Measure = Literal["slor", "mean-logprob", "normalized-logprob"]

NO_SEGMENTATION = "no analysis: the word cannot be divided into known morphemes"
NO_KNOWN_MORPHEME = "no SLOR: the word has no known morpheme"
IMPOSSIBLE = "no SLOR: the model gives the word probability 0"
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
    length in morphemes. All models get one analysis of a word: its tree if it is an `Item`, an
    `Entry` or an `nltk.Tree`, else what its `+` fixes, else the first model's best.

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
    shown, morphemes, typed, reasons = analyse(words, scorers[0])
    tables = []
    for model in scorers:
        table = {"word": shown, "model": [model.name] * len(shown)}
        table |= _scores(model, model.segmenter.encode(morphemes, typed), reasons, viterbi)
        tables.append(table | {name.replace("-", "_"): _measure(name, table) for name in measures})
    return (
        tables[0] if len(tables) == 1 else {name: _interleave(tables, name) for name in tables[0]}
    )


class Analysed(NamedTuple):
    shown: list[str]  # each word as it was given
    morphemes: list[str]
    typed: list[str]  # its spelling, if it was given one
    reasons: dict[int, str]  # why a word has no analysis


def analyse(words: Any, model: WordModel) -> Analysed:
    is_one = isinstance(words, str | Item | Entry) or hasattr(words, "label")
    shown: list[Any] = [words] if is_one else list(words)
    fixed = {} if set(map(type, shown)) <= {str} else _take_trees(shown)
    morphemes, reasons = screen(shown)
    typed = ["" if "+" in word else word for word in morphemes]
    if any(typed):
        raw = [index for index, word in enumerate(typed) if word and index not in fixed]
        found = model.segment([typed[index] for index in raw]) if raw else []
        for index, analysis in zip(raw, found, strict=True):
            morphemes[index] = analysis
            if not analysis:
                reasons[index] = NO_SEGMENTATION
    for index in fixed.keys() - reasons.keys():
        morphemes[index] = fixed[index]
    return Analysed(shown, morphemes, typed, reasons)


def _take_trees(words: list[Any]) -> dict[int, str]:
    """Replaces each record or tree by its word, and returns the morphemes that their trees fix."""
    fixed = {}
    for index, word in enumerate(words):
        if isinstance(word, Item | Entry):
            words[index] = word.word
            if word.node is not None:
                fixed[index] = Vocabulary.join(leaves(word.node))
        elif hasattr(word, "label"):
            words[index] = fixed[index] = Vocabulary.join(leaves(from_nltk(word)))
    return fixed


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
    notes[words.unknown_roots == words.lengths] = NO_KNOWN_MORPHEME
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
