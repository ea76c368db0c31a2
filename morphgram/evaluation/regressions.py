"""The fits of a study: each score with and without its fixed slope, alone and beside another."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from morphgram.api.parallel import with_progress
from morphgram.evaluation.mixed import Fit, MixedModel, independent, likelihood_ratio
from morphgram.evaluation.predictors import Predictor
from morphgram.evaluation.random_effects import SCORE, Formula
from morphgram.evaluation.study import Study

_OTHER = "other score"


class Regressions:
    """The `baseline` has no score. A `reduced` fit is a `full` one less the score's fixed slope."""

    def __init__(
        self,
        study: Study,
        formula: Formula,
        covariates: np.ndarray,
        predictors: Sequence[Predictor],
    ) -> None:
        self.study, self.formula, self.covariates = study, formula, covariates
        self.response = study.trials[study.fitted_column].to_numpy()
        self.has_slopes = formula.text([]) != formula.text([SCORE])
        self.baseline = self._model({}).fit(covariates)
        self.full: dict[str, Fit] = {}
        self.reduced: dict[str, Fit] = {}
        for name, values, _ in with_progress(predictors, "models", len(predictors)):
            model, columns = self._model({SCORE: values}), np.column_stack([covariates, values])
            start = self.baseline.end if self.baseline.converged else None
            self.full[name] = full = model.fit(columns, start)
            self.reduced[name] = (
                model.fit_without(full, columns, -1, SCORE) if self.has_slopes else self.baseline
            )
            self._note_failure(name, full, self.reduced[name])

    @property
    def constants(self) -> list[str]:
        """The names of the estimates that come before the slopes."""
        if self.study.response.family != "ordinal":
            return ["intercept"]
        levels = np.unique(self.response)
        return [f"{low:g}|{high:g}" for low, high in pairwise(levels)]

    def additions(
        self, pairs: Sequence[tuple[Predictor, Predictor]]
    ) -> dict[tuple[str, str], tuple[float, float]]:
        """For both orders of each pair, whether the first adds to a fit that has the second."""
        tests: dict[tuple[str, str], tuple[float, float]] = {}
        for first, second in with_progress(pairs, "comparisons", len(pairs)):
            keys = (first.name, second.name), (second.name, first.name)
            tests |= dict.fromkeys(keys, (math.nan, math.nan))
            columns = np.column_stack([self.covariates, first.values, second.values])
            if not independent(columns):
                continue
            model, alone = self._model({SCORE: first.values, _OTHER: second.values}), self.full
            sds = alone[second.name].end.sds
            others = {(factor, _OTHER): sd for (factor, name), sd in sds.items() if name == SCORE}
            start = alone[first.name].end._replace(sds=alone[first.name].end.sds | others)
            both = model.fit(columns, start if alone[first.name].converged else None, quick=True)
            for key, index, name in zip(keys, (-2, -1), (SCORE, _OTHER), strict=True):
                without = (
                    model.fit_without(both, columns, index, name)
                    if self.has_slopes
                    else alone[key[1]]
                )
                tests[key] = likelihood_ratio(without, both)
                self._note_failure(" beside ".join(key), both, without)
        return tests

    def _model(self, scores: dict[str, np.ndarray]) -> MixedModel:
        return MixedModel(self.response, self.study.response.family, self.formula.terms(scores))

    def _note_failure(self, name: str, *fits: Fit) -> None:
        if not all(fit.converged for fit in fits):
            self.study.note(
                f"The fit of {name} did not converge, so it has no chi2 or p. Either some effect "
                "separates the answers completely, or the data need fewer --random terms."
            )
