"""Tests scores against trial-by-trial ratings, after Oseki & Marantz (2020), sections 2.5-2.6.

We depart from the paper in one place. Its section 3.3 reads the difference in deviance between two
models as a chi-square, but such models are not nested. `comparisons` gives valid tests instead.
"""

from __future__ import annotations

import math
import platform
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from itertools import combinations, permutations
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

import morphgram
from corpora_tools.errors import InputError, OptionError
from morphgram.evaluation.effects import Effect, effect
from morphgram.evaluation.mixed import Fit, RandomIntercepts, independent
from morphgram.evaluation.predictors import Predictor, covariate_columns, gather_predictors
from morphgram.evaluation.study import Study
from morphgram.evaluation.trials import read_study

BASELINE = "baseline"
RATINGS, Z_SCORES = "ratings", "ratings (z)"
LIBRARIES = ("mixedlm", "numpy", "scipy", "pandas", "matplotlib")


def evaluate_ratings(
    trials: Any,
    items: Any = None,
    *,
    models: Any = (),
    predictors: str | Iterable[str] = (),
    covariates: str | Iterable[str] = (),
    structure: str | None = None,
    contrast: str | Sequence[str] | None = None,
    measure: str = "slor",
    viterbi: bool = False,
    statistic: str | None = None,
    preset: str | None = None,
    fillers: bool = False,
    encoding: str | None = None,
) -> RatingsEvaluation:
    """Regresses z-scored ratings on each model's scores and on each predictor, one at a time.

    `trials` and `items` are paths, DataFrames or records. `models` are models, files or built-in
    names, or a dict that gives them other names. `predictors` and `covariates` name columns of
    either table; covariates enter every fit. `contrast` is the two structures whose difference d
    measures, and `structure` the column that holds them if it has another name. With `fillers`,
    rated words that are not among the items count in the z-scores and stay out of the fits.
    """
    study = read_study(trials, items, structure, fillers, encoding)
    chosen = study.contrast(contrast)
    controls = covariate_columns(study, _names(covariates))
    found = gather_predictors(
        study,
        models,
        _names(predictors),
        measure=measure,
        viterbi=viterbi,
        statistic=statistic,
        preset=preset,
    )
    for name in {predictor.name for predictor in found} & {BASELINE, RATINGS, Z_SCORES}:
        raise OptionError(f"the results have a row called {name!r} already: rename that predictor")

    regression = RandomIntercepts(study.trials["z"].to_numpy(), study.factors, centred="subject")
    if not independent(controls.to_numpy()):
        raise InputError(
            f"the covariates ({', '.join(_names(covariates))}) cannot all be fitted: "
            "one is constant, or follows from the others"
        )
    fits = {BASELINE: regression.fit(controls.to_numpy())}
    for predictor in found:
        columns = np.column_stack([controls, predictor.values])
        if not independent(columns):
            cause = " or follows from the covariates," if controls.shape[1] else ""
            raise InputError(
                f"{predictor.name} is the same for every word,{cause} so it can explain nothing"
            )
        fits[predictor.name] = regression.fit(columns)

    terms = [*(_names(covariates) or ["1"]), *(f"(1|{factor})" for factor in study.factors)]
    settings = {
        "baseline": f"z ~ {' + '.join(terms)}",
        "estimation": "maximum likelihood",
        "structure column": structure or "structure or class",
        "contrast": " minus ".join(chosen) if chosen else None,
        "preset": preset,
        "fillers": fillers,
    }
    return RatingsEvaluation(study, found, controls, chosen, settings, regression, fits)


def _names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))


def _likelihood_ratio(smaller: Fit, larger: Fit) -> tuple[float, float]:
    """Chi-square and p for one added slope. Rounding alone can make the drop negative."""
    chi2 = max(smaller.deviance - larger.deviance, 0.0)
    return chi2, float(chdtrc(1, chi2))


@dataclass(repr=False, eq=False)
class RatingsEvaluation:
    """The results, each a DataFrame. `morphgram.save_report` puts them on one page."""

    study: Study
    predictors: list[Predictor]
    covariates: pd.DataFrame
    contrast: tuple[str, str] | None
    settings: dict[str, Any]
    _regression: RandomIntercepts
    fits: dict[str, Fit]

    def __repr__(self) -> str:
        return self.summary.to_string(index=False)

    def _repr_html_(self) -> str:
        return self.summary.to_html(index=False, na_rep="")

    @property
    def names(self) -> list[str]:
        return [predictor.name for predictor in self.predictors]

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The three accuracies. The baseline's `d` is that of the ratings themselves."""
        effects = self.effects.set_index("model")
        baseline = self.fits[BASELINE]
        rows = [{"model": BASELINE, "deviance": baseline.deviance, "d": effects["d"][RATINGS]}]
        columns = ["model", "deviance", "chi2", "p", "d", "delta_d", "residual_accuracy"]
        columns += ["slope", "slope_se"]
        for name in self.names:
            fit = self.fits[name]
            test, sizes = _likelihood_ratio(baseline, fit), effects.loc[name, ["d", "delta_d"]]
            slope = fit.estimates[-1], fit.standard_errors[-1]
            values = name, fit.deviance, *test, *sizes, self._gains[name].mean(), *slope
            rows.append(dict(zip(columns, values, strict=True)))
        return pd.DataFrame(rows, columns=columns)

    @cached_property
    def effects(self) -> pd.DataFrame:
        """The paper's Table 2: the contrast over word means, in the ratings and in each model."""
        words = self.words
        means = {RATINGS: words["rating"].to_numpy(), Z_SCORES: words["z"].to_numpy()}
        means |= {p.name: self.study.word_means(p.values) for p in self.predictors}
        sides = [(words["structure"] == side).to_numpy() for side in self.contrast or ()]
        table = pd.DataFrame(
            effect(values[sides[0]], values[sides[1]]) if sides else Effect()
            for values in means.values()
        )
        table.insert(0, "model", list(means))
        table["delta_d"] = (table["d"] - table["d"][0]).abs().where(table["model"].isin(self.names))
        return table

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Each model against each other one.

        `delta_deviance`, which is also the difference in AIC, is positive where `model` fits
        better, and has no test. `chi2` and `p` test whether `model` adds to a regression that has
        `other` already; they are missing where the two are the same up to scale.
        """
        joint = {}
        for first, second in combinations(self.predictors, 2):
            columns = np.column_stack([self.covariates, first.values, second.values])
            if independent(columns):
                joint[frozenset([first.name, second.name])] = self._regression.fit(columns)
        rows = []
        for model, other in permutations(self.names, 2):
            both = joint.get(frozenset([model, other]))
            test = _likelihood_ratio(self.fits[other], both) if both else (math.nan, math.nan)
            rows.append(
                (model, other, self.fits[other].deviance - self.fits[model].deviance, *test)
            )
        return pd.DataFrame(rows, columns=["model", "other", "delta_deviance", "chi2", "p"])

    @cached_property
    def _gains(self) -> dict[str, np.ndarray]:
        """By how much each trial's absolute residual is smaller than the baseline's."""
        before = np.abs(self.fits[BASELINE].residuals)
        return {name: before - np.abs(self.fits[name].residuals) for name in self.names}

    @property
    def words(self) -> pd.DataFrame:
        """Each word's structure, affix, number of trials, and mean rating and z-score."""
        return self.study.words

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Each word's score and residual accuracy under each model."""
        table = pd.concat(
            [
                self.words.assign(
                    model=predictor.name,
                    score=self.study.word_means(predictor.values),
                    residual_accuracy=self.study.word_means(self._gains[predictor.name]),
                )
                for predictor in self.predictors
            ],
            ignore_index=True,
        )
        return table[["model", *self.words, "score", "residual_accuracy"]]

    @cached_property
    def affixes(self) -> pd.DataFrame:
        """Residual accuracy by structure and affix: the mean over words."""
        groups = self.scores.groupby(["model", "structure", "affix"], sort=False)
        return groups["residual_accuracy"].agg(words="size", residual_accuracy="mean").reset_index()

    @cached_property
    def residuals(self) -> pd.DataFrame:
        """Residual accuracy by structure: over affixes, as in the paper, and over trials."""
        keys = ["model", "structure"]
        by_affix = self.affixes.groupby(keys, sort=False)["residual_accuracy"]
        table = by_affix.agg(affixes="size", over_affixes="mean", se="sem")
        scores = self.scores.assign(total=self.scores["residual_accuracy"] * self.scores["trials"])
        sums = scores.groupby(keys, sort=False)[["trials", "total"]].sum()
        table["trials"], table["over_trials"] = sums["trials"], sums["total"] / sums["trials"]
        return table.reset_index()

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """The fixed effects of every fit, in z-scores for each unit of the term."""
        rows = [
            (name, *row)
            for name, fit in self.fits.items()
            for row in zip(
                ["intercept", *self.covariates, *([] if name == BASELINE else [name])],
                fit.estimates,
                fit.standard_errors,
                strict=True,
            )
        ]
        return pd.DataFrame(rows, columns=["model", "term", "estimate", "se"])

    @cached_property
    def variances(self) -> pd.DataFrame:
        """The AIC and the variance components of every fit."""
        return pd.DataFrame(
            {"model": name, "aic": fit.aic, **fit.variances} for name, fit in self.fits.items()
        )

    @cached_property
    def provenance(self) -> dict[str, Any]:
        """What a published number came from and what was left out, ready for `json.dumps`."""
        return {
            "simulated": self.study.simulated,
            "counts": self.study.counts,
            "dropped_subjects": self.study.dropped_subjects,
            "notes": self.study.notes,
            "files": self.study.files,
            "predictors": {predictor.name: predictor.origin for predictor in self.predictors},
            "settings": self.settings,
            "versions": {
                "morphgram": morphgram.__version__,
                "python": platform.python_version(),
                **{library: version(library) for library in LIBRARIES},
            },
        }
