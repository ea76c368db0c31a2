import math
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from morphgram.phonology import Alphabet
from morphgram.phonology.phonotactics import EDGE, Gaps, Phonotactics, count_grams

forms = st.text("abc", min_size=1, max_size=5).map(tuple)


def test_a_bigram_model_by_hand():
    model = Phonotactics(count_grams([("a",), ("a", "b"), ("a",)], 2), segments=2)
    a = end = (2 + 3 / 4) / (5 + 3)
    assert model.logprob(("a",)) == pytest.approx(math.log((2 + a) / 3 * (1 + 2 * end) / 4))


@given(st.lists(forms, min_size=1), st.lists(st.sampled_from("abcx"), max_size=3))
def test_what_can_follow_sums_to_one(training, context):
    model = Phonotactics(count_grams(training, len(context) + 1), segments=3)
    assert sum(model.probability((*context, s)) for s in [*"abcx", EDGE]) == pytest.approx(1)


def test_only_a_gap_that_a_change_creates_has_a_cost():
    onsets = "ptkbdmnsl"
    harmonic = [(a, v, b, v) for a, b, v in product(onsets, onsets, "ae")]
    harmonic += [(*form, c, form[1]) for form in harmonic for c in "lk"]
    alphabet = Alphabet.of(list(map("".join, harmonic)), None, "auto")
    gaps = Gaps(Gaps.counted(harmonic, alphabet), alphabet)
    assert gaps.cost(tuple("pata"), tuple("patala")) == 0
    assert gaps.cost(tuple("pata"), tuple("patale")) > 1
    assert gaps.cost(tuple("pate"), tuple("patele")) == 0
