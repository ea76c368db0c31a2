import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from corpora_tools.errors import InputError
from morphgram.evaluation.mixed import RandomIntercepts, independent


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


@settings(max_examples=15)
@given(st.integers(0, 10_000), st.sampled_from([0, 0.2, 1]))
def test_fits_equal_the_dense_formula_whether_or_not_subjects_vary(seed, subject_sd):
    y, columns, groups = crossed(seed, subject_sd)
    fit = RandomIntercepts(y, groups, centred="subject").fit(columns)
    deviance, beta, errors, residuals = dense_fit(y, columns, groups)
    assert fit.deviance == pytest.approx(deviance, abs=1e-4)
    assert fit.estimates == pytest.approx(beta, abs=1e-3)
    assert fit.standard_errors == pytest.approx(errors, abs=1e-3)
    assert fit.residuals == pytest.approx(residuals, abs=1e-3)


def test_a_centred_factor_is_fitted_when_its_variance_is_not_zero():
    y, columns, groups = crossed(0, subject_sd=1)
    assert RandomIntercepts(y, groups, centred="subject").fit(columns).variances["subject"] > 0.1


@pytest.mark.parametrize(("scale", "shift"), [(1e-30, 0), (1e30, 0), (1, 1e7), (-1, 0)])
def test_the_units_of_a_column_do_not_matter(scale, shift):
    y, columns, groups = crossed(1, 0)
    regression = RandomIntercepts(y, groups)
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
        RandomIntercepts(groups["word"] - 3.5, groups, "subject").fit(np.empty((48, 0)))
