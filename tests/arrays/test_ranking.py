import numpy as np
import pytest

from morphgram.arrays.loglinear import Examples, Ranker, Weights, fit_weights, indicator, measure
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
    flat = [indicator("kind", owners, kinds.ravel()), measure("size", each, sizes)]
    return words, is_right, [shared, Parts.whole(len(words), flat[1:])], flat


def test_shared_parts_score_as_their_features_would(choices):
    words, is_right, groups, flat = choices
    ranker = Ranker(fit_weights([Examples(flat, words, is_right)], Weights.of_measures({}), 1.0))
    assert shares_of(ranker, groups, words) == pytest.approx(ranker.probabilities(flat, words))


@pytest.mark.parametrize("penalty", [1.0, 500.0])
def test_it_comes_close_to_the_exact_fit(choices, penalty):
    words, is_right, groups, flat = choices
    prior = Weights.of_measures({"size": 0.2})
    exact = fit_weights([Examples(flat, words, is_right)], prior, penalty)
    ours = fit_ranker([Lessons.of(groups, words, is_right)], prior, penalty)
    theirs, found = (Ranker(weights).probabilities(flat, words) for weights in (exact, ours))
    assert np.abs(found - theirs).mean() < 0.01
