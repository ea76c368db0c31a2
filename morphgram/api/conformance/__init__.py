"""Checks that a formalism keeps the promises on which the rest of morphgram relies."""

from __future__ import annotations

from typing import Any

from corpora_tools.errors import ModelError, MorphgramError
from morphgram.api.conformance.pairs import PairTrial
from morphgram.api.conformance.words import WordTrial
from morphgram.errors import ConformanceError
from morphgram.models.base import Model
from morphgram.models.pair import PairModel
from morphgram.models.registry import declaration_fault, formalism
from morphgram.models.word import WordModel

__all__ = ["ConformanceError", "check_model"]


def check_model(model: Model | type[Model] | str, data: Any = None, **inputs: Any) -> list[str]:
    """Returns the names of the checks passed, or raises ConformanceError with all that failed.

    `model` is a model, whose settings are used and which is left as it is; a class; or a kind.
    The checks fit it on a few English words, or on alternate rows of `data`. `inputs` go to `fit`.

    - Fitting is repeatable, changes neither settings nor data, and forgets any earlier fit.
    - Saving keeps scores, scoring changes nothing, and a batch equals its words one by one.
    - Training words are possible, the best path is within the sum, and words sum to at most one.
    - A parser's trees have the right leaves, are distinct and ranked, and fit within their word.
    - A sampler gives the same words for the same seed, within the length limit.
    - A pair model derives some training pair, and its `judge` agrees with its `outputs`.

    All runs in one process, so a dependence on the hash seed goes unnoticed.
    """
    given = formalism(model) if isinstance(model, str) else model
    cls, settings = (type(given), given.settings) if isinstance(given, Model) else (given, {})
    if not (isinstance(cls, type) and issubclass(cls, WordModel | PairModel)):
        raise ModelError(f"{model!r} is not a WordModel or PairModel")
    if fault := declaration_fault(cls):
        raise ConformanceError(cls.__name__, {"declaration": f"it {fault}"})
    trial = (WordTrial if issubclass(cls, WordModel) else PairTrial)(cls, settings, data, inputs)
    passed, failures = ["declaration"], {}
    for check in trial.checks():
        name = check.__name__.replace("_", " ")
        try:
            check()
            passed.append(name)
        except Exception as error:
            failures[name] = str(error) if isinstance(error, MorphgramError) else repr(error)
            # If it cannot be fitted or cannot score, every other check would only say so again.
            if check in (trial.fits, trial.scores):
                break
    if failures:
        raise ConformanceError(cls.__name__, failures)
    return passed
