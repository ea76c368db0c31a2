"""Tests scores against trial-by-trial ratings, after Oseki & Marantz (2020), sections 2.5-2.6.

We depart from the paper in two places. Its random effects leave out frames and subjects' slopes, so
its test rejects far too often where those matter. And its section 3.3 reads the difference in
deviance between two models as a chi-square, but such models are not nested. `comparisons` gives
valid tests instead.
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

import morphgram
from corpora_tools.errors import InputError, OptionError
from morphgram.evaluation.correlation import correlation
from morphgram.evaluation.effects import Effect, effect
from morphgram.evaluation.labels import require_clear_structures
from morphgram.evaluation.mixed import Fit, independent, likelihood_ratio
from morphgram.evaluation.predictors import Predictor, covariate_columns, gather_predictors
from morphgram.evaluation.random_effects import SCORE, Formula
from morphgram.evaluation.regressions import Regressions
from morphgram.evaluation.study import Study
from morphgram.evaluation.trials import read_study
from morphgram.evaluation.word_means import cross_validated_r2, split_half_ceiling

BASELINE = "baseline"
# The rows of `effects` for the responses, by their column in `words`.
RESPONSES = {"rating": "ratings", "z": "ratings (z)", "log": "ratings (log)"}
LIBRARIES = ("numpy", "scipy", "pandas", "matplotlib")


def evaluate_ratings(
    trials: Any,
    items: Any = None,
    *,
    models: Any = (),
    predictors: str | Iterable[str] = (),
    covariates: str | Iterable[str] = (),
    random: str | None = None,
    family: str | None = None,
    transform: str | None = None,
    structure: str | None = None,
    contrast: str | Sequence[str] | None = None,
    measure: str = "slor",
    viterbi: bool = False,
    statistic: str | None = None,
    preset: str | None = None,
    fillers: bool = False,
    response: str | None = None,
    word: str | None = None,
    subject: str | None = None,
    order: str | None = None,
    where: str | Iterable[str] = (),
    missing: str | float | Iterable[str | float] = (),
    ignore: str | Iterable[str] = (),
    scale: str | Sequence[Any] | None = None,
    encoding: str | None = None,
) -> RatingsEvaluation:
    """Regresses the responses on each model's scores and on each predictor, one at a time.

    `trials` and `items` are paths, DataFrames or records. `models` are models, files or built-in
    names, or a dict that gives them other names. `predictors` and `covariates` name columns of
    either table; covariates enter every fit. `random` has the random effects as lme4 writes them,
    or is "paper". `family` is gaussian, binomial or ordinal, and a gaussian response's `transform`
    is z, log or none. `contrast` is the two structures whose difference d measures, and `structure`
    the column that holds them if it has another name. With `fillers`, rated words that are not
    among the items count in the z-scores and stay out of the fits. `scale` is a range, "1..7", or
    the answers' labels from the lowest. The options from `response` to `ignore` are those of
    `corpora_tools.read_ratings`.
    """
    layout: dict[str, Any] = {"response": response, "word": word, "subject": subject}
    layout |= {"order": order, "where": _names(where), "missing": _names(missing)}
    layout |= {"ignore": _names(ignore), "scale": scale}
    study = read_study(
        trials,
        items,
        structure=structure,
        fillers=fillers,
        encoding=encoding,
        family=family,
        transform=transform,
        **layout,
    )
    formula = Formula(study, random)
    if chosen := study.contrast(contrast):
        require_clear_structures(study, chosen)
    covariates = _names(covariates)
    controls = covariate_columns(study, covariates)
    found = gather_predictors(
        study,
        models,
        _names(predictors),
        measure=measure,
        viterbi=viterbi,
        statistic=statistic,
        preset=preset,
    )
    _require_distinct(found, controls)

    name, fixed = study.response.name, covariates or ["1"]
    settings = {
        "baseline": f"{name} ~ {' + '.join([*fixed, *formula.text([])])}",
        "model": f"{name} ~ {' + '.join([*covariates, SCORE, *formula.text([SCORE])])}",
        "family": study.response.family,
        "estimation": "maximum likelihood"
        + ", by Laplace's approximation" * (study.response.family != "gaussian"),
        "structure column": structure or "structure or class",
        "contrast": " minus ".join(chosen) if chosen else None,
        "preset": preset,
        "fillers": fillers,
        **{option: value for option, value in layout.items() if value},
    }
    regressions = Regressions(study, formula, controls.to_numpy(), found)
    return RatingsEvaluation(study, found, controls, chosen, settings, regressions)


def _names(names: Any) -> list[str]:
    is_one = not isinstance(names, Iterable) or isinstance(names, str)
    return list(dict.fromkeys(map(str, [names] if is_one else names)))


def _require_distinct(predictors: list[Predictor], covariates: pd.DataFrame) -> None:
    for name in {predictor.name for predictor in predictors} & {BASELINE, *RESPONSES.values()}:
        raise OptionError(f"the results have a row called {name!r} already: rename that predictor")
    if not independent(covariates.to_numpy()):
        raise InputError(
            f"the covariates ({', '.join(covariates)}) cannot all be fitted: "
            "one is constant, or follows from the others"
        )
    for predictor in predictors:
        if not independent(np.column_stack([covariates, predictor.values])):
            cause = " or follows from the covariates," if covariates.shape[1] else ""
            raise InputError(
                f"{predictor.name} is the same for every word,{cause} so it can explain nothing"
            )


@dataclass(repr=False, eq=False)
class RatingsEvaluation:
    """The results, each a DataFrame. `morphgram.save_report` puts them on one page."""

    study: Study
    predictors: list[Predictor]
    covariates: pd.DataFrame
    contrast: tuple[str, str] | None
    settings: dict[str, Any]
    regressions: Regressions

    def __repr__(self) -> str:
        return self.summary.to_string(index=False)

    def _repr_html_(self) -> str:
        return self.summary.to_html(index=False, na_rep="")

    @property
    def names(self) -> list[str]:
        return [predictor.name for predictor in self.predictors]

    @property
    def fits(self) -> dict[str, Fit]:
        return {BASELINE: self.regressions.baseline, **self.regressions.full}

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each model. The baseline's `d` is that of the ratings themselves."""
        effects = self.effects.set_index("model")
        deviance, d = self.fits[BASELINE].deviance, effects["d"][RESPONSES["rating"]]
        rows = [{"model": BASELINE, "deviance": deviance, "d": d}]
        columns = ["model", "deviance", "chi2", "p", "d", "delta_d", "residual_accuracy"]
        columns += ["slope", "slope_se"]
        for name, fit in self.regressions.full.items():
            test = likelihood_ratio(self.regressions.reduced[name], fit)
            sizes, gain = effects.loc[name, ["d", "delta_d"]], self._gains[name].mean()
            slope = fit.estimates[-1], fit.standard_errors[-1]
            values = name, fit.deviance, *test, *sizes, gain, *slope
            rows.append(dict(zip(columns, values, strict=True)))
        means = self.correlations[["model", "r", "cv_r2", "ceiling"]]
        return pd.DataFrame(rows, columns=columns).merge(means, on="model")

    @cached_property
    def correlations(self) -> pd.DataFrame:
        """Each model against the words' means. `cv_r2` is that of its score and the covariates."""
        study, rows = self.study, []
        means = self.words[study.fitted_column].to_numpy()
        controls = [study.word_means(column.to_numpy()) for _, column in self.covariates.items()]
        scores = {p.name: study.word_means(p.values) for p in self.predictors}
        for name, x in ({BASELINE: np.zeros(len(means))} | scores).items():
            # Means of equal values differ by rounding, which must not break their tie.
            ranks = (pd.Series(v / (abs(v).max() or 1)).round(12).rank() for v in (x, means))
            rho = correlation(*(each.to_numpy() for each in ranks)).r
            r2 = cross_validated_r2(np.column_stack([*controls, x]), means)
            rows.append((name, *correlation(x, means)[:4], rho, r2))
        ceiling = math.nan
        if study.has_subjects:
            subjects = pd.factorize(study.trials["subject"])[0]
            ceiling = split_half_ceiling(self.regressions.response, subjects, study.word_codes)
        columns = ["model", "n", "r", "r_low", "r_high", "rho", "cv_r2"]
        return pd.DataFrame(rows, columns=columns).assign(ceiling=ceiling)

    @cached_property
    def effects(self) -> pd.DataFrame:
        """The paper's Table 2: the contrast over word means, in the ratings and in each model."""
        words = self.words
        means = {row: words[name].to_numpy() for name, row in RESPONSES.items() if name in words}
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
        pairs = list(combinations(self.predictors, 2))
        tests, fits = self.regressions.additions(pairs), self.fits
        rows = [
            (model, other, fits[other].deviance - fits[model].deviance, *tests[model, other])
            for model, other in permutations(self.names, 2)
        ]
        return pd.DataFrame(rows, columns=["model", "other", "delta_deviance", "chi2", "p"])

    @cached_property
    def _gains(self) -> dict[str, np.ndarray]:
        """By how much the score's fixed slope shrinks each trial's absolute residual."""
        full, reduced = self.regressions.full, self.regressions.reduced
        return {name: abs(reduced[name].residuals) - abs(full[name].residuals) for name in full}

    @property
    def words(self) -> pd.DataFrame:
        """Each word's structure, affix, number of trials, and mean response."""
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
        """The fixed effects of every fit, for each unit of the term."""
        constants = self.regressions.constants
        rows = [
            (name, *row)
            for name, fit in self.fits.items()
            for row in zip(
                [*constants, *self.covariates, *([] if name == BASELINE else [name])],
                fit.estimates,
                fit.standard_errors,
                strict=True,
            )
        ]
        return pd.DataFrame(rows, columns=["model", "term", "estimate", "se"])

    @cached_property
    def variances(self) -> pd.DataFrame:
        """The AIC and the variance components of every fit."""
        rows = [{"model": name, "aic": fit.aic, **fit.variances} for name, fit in self.fits.items()]
        return pd.DataFrame(rows, columns=list(rows[-1]))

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
