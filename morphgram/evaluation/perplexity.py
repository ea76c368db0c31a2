"""Perplexity on held-out words, and cross-validation to choose a model's settings."""

from __future__ import annotations

import dataclasses
import itertools
import logging
import math
import os
from collections.abc import Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

import corpora_tools
from corpora_tools.errors import InputError, ModelError, OptionError
from corpora_tools.records import Entry
from corpora_tools.trees import leaves
from morphgram.api import parallel
from morphgram.api.loading import ModelSource, fit_inputs
from morphgram.api.scoring import score_table, word_models
from morphgram.arrays.table import Table, from_rows, to_frame
from morphgram.models.registry import formalism
from morphgram.models.word import WordModel
from morphgram.segmentation import Vocabulary

if TYPE_CHECKING:
    import pandas as pd

ALPHAS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
COLUMNS = [
    *("words", "morphemes", "unknown_roots", "impossible"),
    *("logprob", "perplexity", "morpheme_perplexity"),
]
# These learn the same counts whatever alpha is, so one fit serves every alpha.
_COUNTING_KINDS = ("pcfg", "hmm", "character", "syllable", "morpheme")
# Settings that, when off, make a model sum to more than one over all words.
_PROPER = ("end", "spell_unknown")
_NEW_FORMS = ["ǂ", "ǂʘǁǂǃʘǁǂ"]

log = logging.getLogger(__name__)


def perplexity(
    words: Any,
    models: ModelSource | Sequence[ModelSource] = None,
    *,
    preset: str | None = None,
    jobs: int | None = None,
) -> pd.DataFrame:
    """A row for each model, on words that it was not trained on: a treebank's file, or a list.

    `perplexity` is exp(-logprob / words), and `morpheme_perplexity` divides by morphemes. Words
    are analysed as in `score`. No word is left out: if any is `impossible`,
    the perplexity is infinite. A model that does not pay in full for unknown forms is refused.
    """
    return to_frame(perplexity_table(words, word_models(models, preset), jobs))


def perplexity_table(words: Any, models: Sequence[WordModel], jobs: int | None = None) -> Table:
    if isinstance(words, str | os.PathLike):
        words = corpora_tools.read_treebank(words)
    for model in models:
        _require_proper(model)
    scores = parallel.table(score_table, words, list(models), jobs)
    if not len(scores["word"]):
        raise InputError("there are no words to test on")
    per_word = np.column_stack([scores[name] for name in ("logprob", "length", "unknown_roots")])
    rows = []
    for index, model in enumerate(models):
        own = per_word[index :: len(models)]
        rows.append((model.name, *_measures(own)))
        tested = scores["word"][index :: len(models)]
        _warn(f"{model.name} gives probability 0 to", tested, ~np.isfinite(own[:, 0]))
    return from_rows(["model", *COLUMNS], rows)


def cross_validate(
    kind: str,
    data: Any,
    *,
    folds: int = 5,
    seed: int = 0,
    preset: str | None = None,
    jobs: int | None = None,
    **options: Any,
) -> pd.DataFrame:
    """The held-out perplexity of a formalism on a treebank, with a row for each choice of settings.

    `options` are as for `train`, and a list of values is tried in turn: `alpha=[0.01, 0.1]`. By
    default alpha runs from 0.001 to 1. `best` marks the row with the least perplexity. Each row of
    the treebank is tested once, and all the trees of a word are in one fold. Words that no
    amount of smoothing makes possible say nothing about the settings, and are `left_out`.
    """
    return to_frame(cross_validation_table(kind, data, folds, seed, preset, jobs, options))


def cross_validation_table(
    kind: str,
    data: Any,
    folds: int,
    seed: int,
    preset: str | None,
    jobs: int | None,
    options: Mapping[str, Any],
) -> Table:
    cls = formalism(kind)
    if not issubclass(cls, WordModel):
        raise ModelError(f"{kind} is not a word model, so it has no perplexity")
    options = {"alpha": ALPHAS, **options}
    inputs = {name: options.pop(name) for name in fit_inputs(cls) if name in options}
    reading = {n: inputs.pop(n) for n in ("affix_labels", "encoding", "skip_broken") if n in inputs}
    grid = {n: list(v) if np.ndim(v) else [v] for n, v in options.items()}
    trials = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    settings = [cls.configured(preset, **trial).settings for trial in trials]
    if not settings:
        raise OptionError("each setting needs at least one value")
    # Each group of trials shares one fit in each fold.
    groups: dict[Any, list[int]] = {}
    for index, each in enumerate(settings):
        _require_proper_settings(kind, each)
        shared = tuple((each | {"alpha": 0}).values()) if kind in _COUNTING_KINDS else index
        groups.setdefault(shared, []).append(index)
    entries = corpora_tools.read_treebank(data, **reading)
    fold_of = assign_folds(entries, folds, seed)
    work = list(itertools.product(groups.values(), range(folds)))
    tasks = (
        (kind, [settings[index] for index in group], inputs, entries, fold_of == fold)
        for group, fold in work
    )
    tested = np.empty((len(trials), len(entries), 3))
    results = parallel.with_progress(parallel.run(_test_fold, tasks, jobs), "fits", len(work))
    for (group, fold), found in zip(work, results, strict=True):
        tested[np.ix_(group, fold_of == fold)] = found
    is_left_out = np.isfinite(tested[:, :, 0]).sum(axis=0) == 0
    if is_left_out.all() or not any(each["alpha"] for each in settings):
        is_left_out[:] = False
    _warn("Left out, as impossible under all settings:", [e.word for e in entries], is_left_out)
    rows = [
        (
            kind,
            *(each[name] for name in grid),
            *_measures(own[~is_left_out]),
            int(is_left_out.sum()),
        )
        for each, own in zip(settings, tested, strict=True)
    ]
    table = from_rows(["model", *grid, *COLUMNS, "left_out"], rows)
    best = max(range(len(rows)), key=table["logprob"].__getitem__)
    return table | {"best": [n == best and not table["impossible"][n] for n in range(len(rows))]}


def assign_folds(entries: Sequence[Entry], folds: int, seed: int) -> np.ndarray:
    """The fold of each entry. It depends on the set of words, and not on their order."""
    words = sorted({entry.word.lower() for entry in entries})
    if not 2 <= folds <= len(words):
        raise OptionError(f"folds must be from 2 to the {len(words):,} distinct words; got {folds}")
    Random(seed).shuffle(words)
    fold_of = {word: index % folds for index, word in enumerate(words)}
    return np.array([fold_of[entry.word.lower()] for entry in entries])


def _test_fold(
    kind: str,
    settings: list[dict[str, Any]],
    inputs: dict[str, Any],
    entries: list[Entry],
    is_held_out: np.ndarray,
) -> list[np.ndarray]:
    cls: Any = formalism(kind)
    fitted = cls(**settings[0]).fit(list(itertools.compress(entries, ~is_held_out)), **inputs)
    held_out = list(itertools.compress(entries, is_held_out))
    morphemes = [Vocabulary.join(leaves(entry.node)) for entry in held_out]
    respell = fitted.segmenter.script.respell
    words = fitted.encode(respell(morphemes), respell([entry.word for entry in held_out]))
    found = []
    for each in settings:
        model = fitted.with_settings(**each)
        _require_proper(model)
        logprobs = model.logprobs(dataclasses.replace(words, segmenter=model.segmenter))
        found.append(np.column_stack([logprobs, words.lengths, words.unknown_roots]))
    return found


def _measures(per_word: np.ndarray) -> tuple[float, ...]:
    """The values of COLUMNS, from rows of a word's logprob, length and unknown roots."""
    logprobs, lengths, unknown = per_word.T
    impossible = int(np.count_nonzero(~np.isfinite(logprobs)))
    total = -math.inf if impossible else math.fsum(logprobs.tolist())
    sizes = len(logprobs), int(lengths.sum())
    with np.errstate(over="ignore", divide="ignore"):
        perplexities = np.exp(-total / np.array(sizes, float)).tolist()
    return (*sizes, int(unknown.sum()), impossible, total, *perplexities)


def _warn(lead: str, words: Sequence[str], is_meant: np.ndarray) -> None:
    if meant := [repr(word[:40]) for word in itertools.compress(words, is_meant)]:
        counts = f"{len(meant):,} of {len(words):,} words"
        log.warning("%s %s (%s).", lead, counts, ", ".join(meant[:5] + ["..."] * (len(meant) > 5)))


def _require_proper_settings(name: str, settings: Mapping[str, Any]) -> None:
    for setting in _PROPER:
        if settings.get(setting) is False:
            raise OptionError(
                f"{name} has no perplexity with {setting} off, since its probabilities then sum to "
                "more than one. Turn that setting on; the paper preset turns it off"
            )


def _require_proper(model: WordModel) -> None:
    _require_proper_settings(model.name, model.settings)
    if type(model).__module__.startswith("morphgram."):
        return
    short, long = model.logprobs(model.segmenter.encode(_NEW_FORMS))
    if short == long > -math.inf:
        raise ModelError(
            f"{model.name} has no perplexity, since it gives every unknown form the same "
            "probability. Its logprobs must add words.root_logprob"
        )
