from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from simulated_study import simulate_frames

from corpora_tools.errors import InputError
from morphgram.evaluation import newton
from morphgram.evaluation.crossed import Elimination, Pattern
from morphgram.evaluation.laplace import Point, Term
from morphgram.evaluation.mixed import MixedModel, independent
from morphgram.evaluation.ratings import evaluate_ratings

DATA = Path(__file__).parents[1] / "data/mixed"
# From tests/oracles/mixed_models.R.
R_FITS = list(pd.read_csv(DATA / "r.tsv", sep="\t").itertuples(index=False))


@pytest.mark.parametrize("r", R_FITS, ids=lambda r: f"{r.family}-{r.transform}-{r.random}")
def test_fits_equal_those_of_lmer_glmer_and_clmm(r):
    options = {name: getattr(r, name) for name in ("response", "family", "transform", "random")}
    found = evaluate_ratings(DATA / "simulated.tsv.gz", predictors="mine", **options)
    row = found.summary.loc[1].to_dict() | {"aic": found.variances["aic"][1]}
    for name in ("deviance", "chi2", "aic", "slope", "slope_se"):
        assert row[name] == pytest.approx(getattr(r, name), abs=1e-4), name


def test_the_default_is_the_first_of_those():
    found = evaluate_ratings(DATA / "simulated.tsv.gz", predictors="mine")
    assert found.settings["model"] == f"z ~ score + {R_FITS[0].random}"
    assert found.summary["chi2"][1] == pytest.approx(R_FITS[0].chi2, abs=1e-4)


def intercepts(groups):
    return [Term(name, codes, {"1": np.ones(len(codes))}) for name, codes in groups.items()]


def dense_fit(y, columns, groups):
    """Maximum likelihood from the textbook formula, with the whole covariance matrix."""
    n, x = len(y), np.column_stack([np.ones(len(y)), columns])
    same = [codes[:, None] == codes for codes in groups.values()]

    def solve(ratios):
        v = np.eye(n) + sum(ratio * block for ratio, block in zip(ratios, same, strict=True))
        inverse = np.linalg.inv(v)
        beta = np.linalg.solve(x.T @ inverse @ x, x.T @ inverse @ y)
        residuals = inverse @ (y - x @ beta)
        s2 = (y - x @ beta) @ residuals / n
        deviance = np.linalg.slogdet(v)[1] + n * (1 + np.log(2 * np.pi * s2))
        return deviance, beta, np.sqrt(np.diag(s2 * np.linalg.inv(x.T @ inverse @ x))), residuals

    runs = [
        minimize(
            lambda r: solve(r)[0], [start] * len(same), bounds=[(0, 1e4)] * len(same), tol=1e-12
        )
        for start in (0.1, 3)
    ]
    return solve(min(runs, key=lambda run: run.fun).x)


def crossed(seed, subject_sd, n=80):
    random = np.random.default_rng(seed)
    sizes = {"subject": 8, "word": 12, "order": 5}
    groups = {name: random.permutation(np.arange(n) % size) for name, size in sizes.items()}
    columns = random.normal(3, 2, (12, 2))[groups["word"]]
    y = 0.3 * columns[:, 0] + random.normal(size=12)[groups["word"]] + random.normal(size=n)
    y += random.normal(0, 0.4, 5)[groups["order"]]
    y -= (np.bincount(groups["subject"], y) / np.bincount(groups["subject"]))[groups["subject"]]
    return y + random.normal(0, subject_sd, 8)[groups["subject"]], columns, groups


@settings(max_examples=12)
@given(st.integers(0, 10_000), st.sampled_from([0, 0.2, 1]))
def test_fits_equal_the_dense_formula_whether_or_not_subjects_vary(seed, subject_sd):
    y, columns, groups = crossed(seed, subject_sd)
    fit = MixedModel(y, "gaussian", intercepts(groups)).fit(columns)
    deviance, beta, errors, residuals = dense_fit(y, columns, groups)
    assert fit.deviance == pytest.approx(deviance, abs=1e-4)
    assert fit.estimates == pytest.approx(beta, abs=1e-3)
    assert fit.standard_errors == pytest.approx(errors, abs=1e-3)
    assert fit.residuals == pytest.approx(residuals, abs=1e-3)


@given(st.integers(0, 10_000), st.lists(st.integers(1, 2), max_size=4), st.integers(1, 4))
def test_the_elimination_equals_dense_algebra(seed, widths, lists):
    random, n = np.random.default_rng(seed), 200
    of_list = random.integers(0, lists, n)
    drawn = [of_list * 40 + random.integers(0, 40, n) for _ in range(2)]
    drawn += [random.integers(0, 5, n) for _ in range(2)]
    pattern = Pattern([pd.factorize(codes)[0] for codes in drawn[: len(widths)]], widths, n)
    values, weights = random.normal(size=(sum(widths), n)), random.random(n)
    a = pattern.matrix(values).toarray()
    h = np.eye(pattern.size) + a.T * weights @ a
    found, right = Elimination(pattern, values, weights), random.normal(size=(pattern.size, 2))
    assert found.logdet == pytest.approx(np.linalg.slogdet(h)[1])
    np.testing.assert_allclose(found.solve(right), np.linalg.solve(h, right), atol=1e-9)
    influences = np.linalg.solve(h, a.T)[pattern.index, np.arange(n)]
    np.testing.assert_allclose(found.influences(), influences, atol=1e-9)


@pytest.mark.parametrize(("family", "cuts"), [("gaussian", 9), ("binomial", 1), ("ordinal", 3)])
def test_the_gradient_equals_differences_of_the_deviance(family, cuts):
    y, columns, groups = crossed(2, 1)
    y = np.digitize(y, np.quantile(y, np.linspace(0, 1, cuts + 2)[1:-1])).astype(float)
    subject, *others = intercepts(groups)
    model = MixedModel(
        y, family, [subject._replace(columns={**subject.columns, "x": columns[:, 1]}), *others]
    )
    theta = np.linspace(0.2, 0.9, len(model.random.free[0]))
    x = np.vstack([np.ones(len(y)), columns[:, 0]])
    point = Point(model.family, model.random, x, np.r_[theta, model.family.start, 0.3, -0.1])
    steps = 1e-5 * np.eye(len(point.parameters))
    slopes = [(point.moved(step).deviance - point.moved(-step).deviance) / 2e-5 for step in steps]
    assert point.gradient == pytest.approx(slopes, abs=1e-3)


def test_ordinal_thresholds_without_random_effects_are_the_cumulative_log_odds():
    fit = MixedModel(np.repeat([1.0, 2, 5], [10, 30, 10]), "ordinal", []).fit(np.empty((50, 0)))
    assert fit.estimates == pytest.approx(np.log([10 / 40, 40 / 10]), abs=1e-5)
    assert fit.residuals[0] == pytest.approx(1 - 2.4, abs=1e-5)


@pytest.mark.parametrize(("subjects", "words"), [(20, 100), (30, 40)])
def test_the_fit_without_a_strong_slope_is_the_better_of_two_optima(subjects, words):
    random = np.random.default_rng(0)
    subject, word = np.divmod(np.arange(subjects * words), words)
    x = random.normal(size=words)[word]
    y = x + random.normal(0, 0.2, words)[word] + random.normal(size=len(x))
    terms = [*intercepts({"word": word}), Term("subject", subject, {"x": x})]
    model, none = MixedModel(y, "gaussian", terms), np.empty((len(x), 0))
    full = model.fit(x[:, None])
    starts = [{("word", "1"): a, ("subject", "x"): b} for a, b in [(0.7, 0), (0, 0.7)]]
    optima = [model.fit(none, full.end._replace(sds=sds)).deviance for sds in starts]
    assert abs(optima[0] - optima[1]) > 1
    assert model.fit_without(full, x[:, None], 0, "x").deviance == pytest.approx(min(optima))


@pytest.mark.parametrize(("scale", "shift"), [(1e-30, 0), (1e30, 0), (1, 1e7), (-1, 0)])
def test_the_units_of_a_column_do_not_matter(scale, shift):
    y, columns, groups = crossed(1, 0)
    regression = MixedModel(y, "gaussian", intercepts(groups))
    plain, moved = regression.fit(columns), regression.fit(columns * scale + shift)
    assert independent(columns * scale + shift)
    assert moved.deviance == pytest.approx(plain.deviance, abs=1e-6)
    assert moved.estimates[1:] * scale == pytest.approx(plain.estimates[1:], rel=1e-4)


def test_constant_and_collinear_columns_are_not_independent():
    column = np.arange(9.0)
    assert independent(np.column_stack([column, column**2]))
    assert not independent(np.column_stack([column, 0.1 - 3 * column]))
    assert not independent(np.full((9, 1), 0.1))
    assert not independent(np.zeros((9, 1)))


def test_ratings_without_noise_are_refused():
    groups = {"subject": np.repeat(np.arange(6), 8), "word": np.tile(np.arange(8), 6)}
    with pytest.raises(InputError, match="no noise is left"):
        MixedModel(groups["word"] - 3.5, "gaussian", intercepts(groups)).fit(np.empty((48, 0)))


@pytest.mark.parametrize("cause", ["separation", "too few steps"])
def test_a_fit_that_does_not_converge_says_so_and_has_no_p(cause, monkeypatch, caplog):
    from morphgram.display.report import to_html

    trials = simulate_frames(8, 24).assign(rival=lambda t: t["mine"] ** 2)
    if cause == "separation":
        trials["yes"] = (trials["mine"] > 0).astype(int)
    else:
        monkeypatch.setattr(newton, "MAX_STEPS", 2)
    found = evaluate_ratings(trials, predictors=["mine", "rival"], response="yes")
    assert found.summary.loc[1, ["chi2", "p", "slope_se"]].isna().all()
    assert found.comparisons["p"].isna().all()
    assert "The fit of mine did not converge" in caplog.text
    assert "The fit of mine did not converge" in to_html(found)
