import numpy as np

from morphgram.arrays.cues import CueScorer, CueWeights, Pairings
from morphgram.arrays.loglinear import Ranker, Weights
from morphgram.arrays.ragged import pack_rows
from morphgram.arrays.ranking import Lessons, Parts, fit_ranker

NO_PRIOR = Weights.of_measures({})


def test_named_weights_score_as_they_were_fitted():
    cues, outcomes = ["unused", "short", "long"], ["-er", "more"]
    pairings = Pairings.of(pack_rows(4 * [[1], [1], [2], [2]]), np.tile([0, 1], 8))
    parts = Parts.whole(16, [pairings.feature()])
    lessons = Lessons.of([parts], np.arange(16) // 2, np.tile([1, 0, 0, 1], 4) > 0)
    weights = fit_ranker([lessons], NO_PRIOR, 1.0)
    named = CueWeights.named(weights, [pairings], cues, outcomes)
    named.check()
    signs = {(cue, outcome): value > 0 for cue, outcome, value in named.rows()}
    assert {pair for pair in signs if signs[pair]} == {("short", "-er"), ("long", "more")}
    terms = CueScorer(named).terms([["short", "new"], ["long"], ["long"]], ["-er", "-er", "-est"])
    fitted = Ranker(weights).weights_of(pairings.feature().keys)
    assert terms.values.tolist() == [fitted[0], 0, fitted[2], 0]
