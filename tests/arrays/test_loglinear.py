import numpy as np
import pytest
from scipy import optimize

from morphgram.arrays.cues import CueScorer, CueWeights, Pairings
from morphgram.arrays.keys import text_keys
from morphgram.arrays.loglinear import Examples, Ranker, Weights, fit_weights, measure
from morphgram.arrays.ragged import pack_rows

NO_PRIOR = Weights.of_measures({})


def test_yes_or_no_is_logistic_regression_with_counts_and_offsets():
    random, names = np.random.default_rng(0), ["one", "two"]
    values, offsets, counts = random.normal(size=(2, 80)), random.normal(size=80), random.random(80)
    is_yes = [1, -2] @ values + random.logistic(size=80) > 0

    def loss(weights):
        scores = weights @ values + offsets
        return counts @ (np.logaddexp(0, scores) - is_yes * scores) + weights @ weights / 4

    features = [measure(name, np.arange(80), row) for name, row in zip(names, values, strict=True)]
    found = fit_weights([Examples.yes_or_no(features, is_yes, counts, offsets)], NO_PRIOR, 0.5)
    expected = optimize.minimize(loss, np.zeros(2)).x
    assert Ranker(found).weights_of(text_keys(names)) == pytest.approx(expected, abs=2e-3)


def test_named_weights_score_as_they_were_fitted():
    cues, outcomes = ["unused", "short", "long"], ["-er", "more"]
    pairings = Pairings.of(pack_rows(4 * [[1], [1], [2], [2]]), np.tile([0, 1], 8))
    examples = Examples([pairings.feature()], np.arange(16) // 2, np.tile([1, 0, 0, 1], 4) > 0)
    weights = fit_weights([examples], NO_PRIOR, 1.0)
    named = CueWeights.named(weights, [pairings], cues, outcomes)
    named.check()
    signs = {(cue, outcome): value > 0 for cue, outcome, value in named.rows()}
    assert {pair for pair in signs if signs[pair]} == {("short", "-er"), ("long", "more")}
    terms = CueScorer(named).terms([["short", "new"], ["long"], ["long"]], ["-er", "-er", "-est"])
    fitted = Ranker(weights).weights_of(pairings.feature().keys)
    assert terms.values.tolist() == [fitted[0], 0, fitted[2], 0]
