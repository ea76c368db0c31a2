import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

from morphgram.arrays.keys import text_keys
from morphgram.arrays.loglinear import Ranker, Weights, indicator, measure
from morphgram.arrays.ranking import Lessons, Parts, distinct_rows, fit_ranker, shares_of

WORDS, RIVALS = 3000, 3


@pytest.fixture(scope="module")
def choices():
    """Each candidate has two of six parts and a size, and is chosen as a known model has it."""
    random = np.random.default_rng(0)
    words = np.repeat(np.arange(WORDS), RIVALS)
    kinds = np.argsort(random.random((len(words), 6)))[:, :2]
    sizes = random.normal(size=len(words))
    scores = np.linspace(-1, 1, 6)[kinds].sum(axis=1) + 0.7 * sizes + random.gumbel(size=len(words))
    is_right = scores == scores.reshape(-1, RIVALS).max(axis=1)[words]
    owners, each = np.repeat(np.arange(len(words)), 2), np.arange(len(words))
    firsts, used = distinct_rows(kinds.ravel())
    shared = Parts(owners, used, [indicator("kind", np.arange(6), kinds.ravel()[firsts])])
    groups = [shared, Parts.whole(len(words), [measure("size", each, sizes)])]
    return words, is_right, groups, np.column_stack([np.eye(6)[kinds].sum(axis=1), sizes])


def test_shared_parts_score_as_their_features_would(choices):
    words, _, groups, design = choices
    keys = np.append(indicator("kind", np.arange(6), np.arange(6)).keys, text_keys(["size"]))
    values = np.arange(7, dtype=np.float32) / 4
    expected = softmax((design @ values).reshape(-1, RIVALS), axis=1).ravel()
    assert shares_of(Ranker(Weights(keys, values)), groups, words) == pytest.approx(expected)


@pytest.mark.parametrize("penalty", [1.0, 500.0])
def test_it_comes_close_to_the_exact_fit(choices, penalty):
    words, is_right, groups, design = choices
    centre = np.append(np.zeros(6), 0.2)

    def logprobs(weights):
        return log_softmax((design @ weights).reshape(-1, RIVALS), axis=1).ravel()

    def loss(weights):
        return penalty / 2 * np.square(weights - centre).sum() - logprobs(weights) @ is_right

    exact = np.exp(logprobs(minimize(loss, centre).x))
    prior = Weights.of_measures({"size": 0.2})
    ours = fit_ranker([Lessons.of(groups, words, is_right)], prior, penalty)
    assert np.abs(shares_of(Ranker(ours), groups, words) - exact).mean() < 0.01


def test_yes_or_no_is_logistic_regression_with_counts_and_head_starts():
    random = np.random.default_rng(0)
    values, head_starts = random.normal(size=(2, 5000))
    is_yes = random.random(5000) < expit(head_starts + values)
    counts = np.where(is_yes == (values > 0), 0.5, 1.5)  # so that the slope is far from the true 1

    def loss(weight):
        scores = weight * values + head_starts
        return counts @ (np.logaddexp(0, scores) - is_yes * scores) + weight @ weight / 2

    feature = measure("value", np.arange(5000), values)
    lessons = Lessons.yes_or_no(feature, is_yes, counts, head_starts)
    found = Ranker(fit_ranker([lessons], Weights.of_measures({}), 1.0))
    assert found.weights_of(text_keys(["value"])) == pytest.approx(minimize(loss, [0]).x, abs=0.05)
