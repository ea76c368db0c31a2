"""How often a pair model's best form is the true one."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

import corpora_tools
from corpora_tools.errors import InputError, ModelError, OptionError
from corpora_tools.pair_checks import require_one_cell
from corpora_tools.records import Pair
from morphgram.api import parallel
from morphgram.api.loading import ModelSource, resolve, train
from morphgram.api.wugs import default_kind
from morphgram.arrays.table import Table, from_rows, to_frame
from morphgram.evaluation.parses import edit_distance
from morphgram.models.pair import PairModel
from morphgram.models.pair_data import lemmas_of
from morphgram.models.registry import formalism, kinds

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


class Answer(NamedTuple):
    base: str
    cell: str | None
    # The true form that is nearest to the predicted one, where a word has several.
    derived: str
    predicted: str | None
    edit_distance: int
    note: str | None


@dataclass
class FormEvaluation:
    """An answer for each word in each cell."""

    answers: list[Answer]
    models: list[PairModel]

    @property
    def metrics(self) -> dict[str, float]:
        distances = [answer.edit_distance for answer in self.answers]
        accuracy = distances.count(0) / len(distances)
        return {"forms": len(distances), "accuracy": accuracy, "edit_distance": fmean(distances)}

    @property
    def table(self) -> Table:
        return {"metric": list(self.metrics), "value": list(self.metrics.values())}

    @property
    def predictions(self) -> pd.DataFrame:
        return to_frame(from_rows(list(Answer._fields), list(self.answers)))

    def __repr__(self) -> str:
        return "\n".join(f"{name:14}{value:.4g}" for name, value in self.metrics.items())


def evaluate_forms(
    gold: Any,
    model: ModelSource = None,
    *,
    folds: int | None = None,
    seed: int = 0,
    statistic: str | None = None,
    preset: str | None = None,
    encoding: str | None = None,
    **options: Any,
) -> FormEvaluation:
    """Compares each base's best form with the true one. Any of a word's variants is right.

    With `folds`, `model` is a kind, which is trained anew for each fold on the other folds' lemmas.
    `options` are then those of `train`. The edit distance is in segments.
    """
    pairs = corpora_tools.read_pairs(gold, encoding=encoding)
    if not pairs:
        raise InputError("there are no pairs to test")
    if folds is None:
        if options:
            raise OptionError(f"{next(iter(options))} is for training, and so needs folds")
        found = resolve(model, PairModel, default_kind(statistic, preset), preset)
        if model is None or (isinstance(model, str) and model in kinds()):
            log.info("This tests the English default. To train on these pairs, give folds.")
        answers, models = _answers(found, pairs, statistic), [found]
    else:
        kind = model or default_kind(statistic, preset)
        if not isinstance(kind, str) or kind not in kinds():
            raise OptionError("with folds, the model is trained anew: give a kind, such as maxent")
        if not issubclass(formalism(kind), PairModel):
            raise ModelError(f"{kind} scores words, but this needs a PairModel such as maxent")
        fold_of = _folds(pairs, folds, seed)
        answers, models = [], []
        for fold in parallel.with_progress(range(folds), "folds", folds):
            rest, held = (
                [p for p, n in zip(pairs, fold_of, strict=True) if (n == fold) == side]
                for side in (False, True)
            )
            answers += _answers(train(kind, rest, preset=preset, **options), held, statistic)
    if unread := [answer for answer in answers if answer.note]:
        message = "%d form(s) could not be asked for, and count as wrong. The first, of %s: %s"
        log.warning(message, len(unread), unread[0].base, unread[0].note)
    return FormEvaluation(answers, models)


def _folds(pairs: Sequence[Pair], folds: int, seed: int) -> list[int]:
    """Each pair's fold, which depends on the set of lemmas and not on their order."""
    lemmas = [
        (lemma or p.base).casefold() for p, lemma in zip(pairs, lemmas_of(pairs), strict=True)
    ]
    distinct = sorted(set(lemmas))
    if not 2 <= folds <= len(distinct):
        raise OptionError(f"folds must be from 2 to the {len(distinct):,} lemmas; got {folds}")
    if seed < 0:
        raise OptionError(f"the seed must be 0 or more; got {seed}")
    order = np.random.default_rng(seed).permutation(len(distinct)).tolist()
    fold_of = dict(zip(distinct, order, strict=True))
    return [fold_of[lemma] % folds for lemma in lemmas]


def _answers(model: PairModel, pairs: list[Pair], statistic: str | None) -> list[Answer]:
    if not model.cells_and_cues.cells:
        require_one_cell(pairs)
    readings = model.read_pairs(pairs, strict=False)
    if not any(reading.base for reading in readings):
        model.read_pairs(pairs[:1])  # raises the reason
    if recalled := sum(r.model.recalls(r.base.segments, r.context) for r in readings if r.base):
        message = "The model recalls %d of these %d rows from training, so they are no test of it."
        log.warning(message, recalled, len(pairs))
    best = model.outputs_of(readings, 1, model.chosen_statistic(statistic))
    answers: dict[Any, Answer] = {}
    for pair, lemma, reading, outputs in zip(pairs, lemmas_of(pairs), readings, best, strict=True):
        own, base, forms, note, _, context = reading
        predicted = outputs[0].derived if outputs else ()
        distances = (
            0 if "".join(form) == "".join(predicted) else edit_distance(form, predicted)
            for form in forms
        )
        distance = min(distances, default=len(pair.derived.replace(" ", "")))
        text = own.breaks.writer(base, own.alphabet)(predicted) if predicted else None
        answer = Answer(pair.base, context.cell or pair.cell, pair.derived, text, distance, note)
        word = (pair.base, lemma, context if base else pair.cell)
        if word not in answers or distance < answers[word].edit_distance:
            answers[word] = answer
    return list(answers.values())
