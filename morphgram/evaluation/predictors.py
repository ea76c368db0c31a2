"""A number for each trial, from a model or from a column."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from corpora_tools.errors import InputError, ModelError, OptionError, require_choice
from corpora_tools.io.files import collector_paused
from corpora_tools.io.numerals import is_missing, is_number, parse_numbers
from corpora_tools.records import Item, Pair
from morphgram.evaluation.study import Study, some

if TYPE_CHECKING:
    from morphgram.models.pair import PairModel
    from morphgram.models.word import WordModel

MEASURES = ("slor", "logprob", "mean-logprob", "normalized-logprob")
MAX_LEVELS = 200


class Predictor(NamedTuple):
    name: str
    values: np.ndarray
    origin: dict[str, Any]


def gather_predictors(
    study: Study,
    models: Any,
    columns: Sequence[str],
    *,
    measure: str,
    viterbi: bool,
    statistic: str | None,
    preset: str | None,
) -> list[Predictor]:
    """The models and then the columns. With neither, the English default."""
    require_choice("measure", measure, MEASURES)
    read = [Predictor(c, _numbers(study, c), {"column": c}) for c in columns]
    if not models and not columns:
        models = "pcfg" if study.column("base") is None else "mgl"
    found = [*(_score(study, models, measure, viterbi, statistic, preset) if models else ()), *read]
    names = [predictor.name for predictor in found]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise OptionError(
            f"two predictors are called {repeated[0]!r}. Give each once; in Python, a dict gives "
            "models names of their own"
        )
    return found


def covariate_columns(study: Study, names: Sequence[str]) -> pd.DataFrame:
    """Numbers enter as they are, and text as an indicator for each level but the first."""
    columns = {}
    for name in names:
        cells = study.require_column(name)
        levels = set(cells)
        if any(not isinstance(level, str) or is_number(level) for level in levels - {None}):
            columns[name] = _numbers(study, name)
            continue
        _require_all(study, f"`{name}` is empty", [not cell or cell == "NA" for cell in cells])
        if not 1 < len(levels) <= MAX_LEVELS:
            problem = f"the covariate `{name}` has {len(levels):,} level(s)"
            raise InputError(f"{problem}; it needs from 2 to {MAX_LEVELS}")
        for level in sorted(levels)[1:]:
            columns[f"{name}[{level}]"] = np.array([cell == level for cell in cells], float)
    return pd.DataFrame(columns, index=study.trials.index, dtype=float)


def _numbers(study: Study, name: str) -> np.ndarray:
    from_trials = study.trial_column(name) is not None
    values = _parsed(study, name, study.require_column(name), from_trials)
    _require_all(study, f"`{name}` has no value", ~np.isfinite(values))
    # The items' lists and positions are only a plan; the trials say what happened.
    if from_trials and name.lower() not in ("list", "order"):
        by_word = study.item_column(name)
        if by_word is not None:
            listed = _parsed(study, name, [by_word[w] for w in study.trials["word"]], False)
            differ = ~np.isclose(values, listed, rtol=1e-9, atol=0)
            _require_all(study, f"the trials and the items disagree on `{name}`", differ)
    return values


def _parsed(study: Study, name: str, cells: list[Any], from_trials: bool) -> np.ndarray:
    if not any(isinstance(cell, str) for cell in cells):
        return np.array(cells, float)
    texts = ["" if cell is None or is_missing(str(cell)) else str(cell) for cell in cells]
    try:
        # The file's separator is not known here. With ";", a doubtful 1.234 is refused.
        return np.array(parse_numbers(texts, "measure", ";"), float)
    except InputError as error:
        row = error.line or 0
        record = study.records[row] if from_trials else study.items[study.trials["word"][row]][0]
        raise InputError(f"in `{name}`, {error.problem}", record.source, record.line) from None


def _require_all(study: Study, problem: str, lacking: Any) -> None:
    if np.any(lacking):
        words = some(study.trials["word"][np.asarray(lacking)])
        raise InputError(f"{problem} for: {words}. All fits must use the same trials")


def _score(
    study: Study, sources: Any, measure: str, viterbi: bool, statistic: str | None, preset: Any
) -> Iterator[Predictor]:
    from morphgram.api.loading import load
    from morphgram.models.base import Model
    from morphgram.models.pair import PairModel
    from morphgram.models.word import WordModel

    if isinstance(sources, Model | str | os.PathLike):
        sources = [sources]
    given = sources.values() if isinstance(sources, Mapping) else sources
    with collector_paused():  # a first run builds the English models
        models = [each if isinstance(each, Model) else load(each, preset=preset) for each in given]
    names = list(map(str, sources)) if isinstance(sources, Mapping) else [m.name for m in models]
    word_models = [model for model in models if isinstance(model, WordModel)]
    word_scores = _word_scores(study, word_models, measure, viterbi)
    for name, model in zip(names, models, strict=True):
        if isinstance(model, WordModel):
            values = next(word_scores)
            how: dict[str, Any] = {"measure": measure, "viterbi": viterbi}
            if hasattr(model, "judge_table"):
                how = {"measure": "acceptability"}
        elif isinstance(model, PairModel):
            values = _pair_scores(study, model, statistic)
            how = {"statistic": model.chosen_statistic(statistic)}
        else:
            raise ModelError(f"{name} scores neither words nor pairs")
        origin = {"kind": model.kind, "sha256": model.sha256, **how}
        yield Predictor(
            name, values, origin | {"settings": model.settings, "training": model.training_}
        )


def _word_scores(
    study: Study, models: list[WordModel], measure: str, viterbi: bool
) -> Iterator[np.ndarray]:
    """All the models score in one call, so that they share each word's analysis."""
    from morphgram.api.scoring import score_table

    words = study.words["word"].tolist()
    derived = dict(zip(study.trials["word"], study.column("derived") or (), strict=False))
    trees = study.item_column("tree") or {}
    items = [Item(derived.get(word) or word, trees.get(word)) for word in words]
    added: Any = "slor" if measure == "logprob" else measure
    table = score_table(items, models, measure=added, viterbi=viterbi)
    for index, model in enumerate(models):
        scores = np.asarray(table[measure.replace("-", "_")], float)[index :: len(models)]
        notes = table["note"][index :: len(models)]
        if hasattr(model, "judge_table"):
            judged = model.judge_table(items)
            scores, notes = judged["acceptability"], judged["reason"]
        lacking = np.flatnonzero(~np.isfinite(scores))
        if len(lacking):
            raise InputError(
                f"{model.name} has no {measure} for: {some(words[i] for i in lacking)} "
                f"({some(notes[i] for i in lacking)}). All fits must use the same trials, so give "
                "these words a `tree` in the items, take them out and give --fillers, or choose "
                "another --measure"
            )
        yield scores[study.word_codes]


def _pair_scores(study: Study, model: PairModel, statistic: str | None) -> np.ndarray:
    bases, derived = study.column("base"), study.column("derived")
    if bases is None or derived is None:
        raise ModelError(f"{model.name} scores pairs, so the ratings need `base` and `derived`")
    forms = list(zip(bases, derived, strict=True))
    _require_all(study, "`base` or `derived` is empty", [not all(pair) for pair in forms])
    pairs: dict[tuple[str, str], Pair] = {}
    for form, record in zip(forms, study.records, strict=True):
        if form not in pairs:
            pairs[form] = Pair(*form, source=record.source, line=record.line)
    scores = dict(
        zip(pairs, model.pair_table(list(pairs.values()), statistic)["score"], strict=True)
    )
    if zeros := sum(score == 0 for score in scores.values()):
        study.note(f"{model.name} scores {zeros:,} of the {len(pairs):,} pairs as 0.")
    return np.array([scores[form] for form in forms])
