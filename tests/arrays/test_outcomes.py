import numpy as np
import pytest
from scipy import optimize

from morphgram.arrays.outcomes import fit_outcomes
from morphgram.arrays.ragged import pack_rows


def test_a_choice_among_outcomes_is_multinomial_regression():
    random = np.random.default_rng(0)
    has_cue = np.column_stack([np.ones(200, bool), random.random((200, 3)) < 0.5])
    chosen = (has_cue @ random.normal(size=(4, 3)) + random.gumbel(size=(200, 3))).argmax(1)
    counts, penalties = random.random(200) + 0.5, np.array([0.5, 1, 2, 8])

    def loss(flat):
        scores = has_cue @ flat.reshape(4, 3)
        surprises = np.logaddexp.reduce(scores, 1) - scores[range(200), chosen]
        return counts @ surprises + penalties @ np.square(flat.reshape(4, 3)).sum(1) / 2

    cues = pack_rows([np.flatnonzero(row).tolist() for row in has_cue])
    found = fit_outcomes(cues, chosen, counts, penalties, 60, 0.2, complete=4)
    assert loss(found.values) == pytest.approx(optimize.minimize(loss, np.zeros(12)).fun, rel=0.002)
    assert found.scores(*np.nonzero(has_cue), (200, 3)) == pytest.approx(
        has_cue @ found.values.reshape(4, 3), abs=1e-5
    )
