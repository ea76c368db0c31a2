import math
import tracemalloc
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import morphgram as mg
from corpora_tools.records import FeatureTable
from morphgram.formalisms.analogy.transfer import segment_distances
from morphgram.models.registry import from_bytes

forms = st.text("ptai", min_size=1, max_size=6)
FEATURES = FeatureTable(
    ("syllabic", "place", "height"),
    {"p": (0, 0, None), "t": (0, 1, None), "a": (1, None, 0), "i": (1, None, 2), "e": (1, None, 1)},
)


def scores(model, base):
    table = model.wug_table(base)
    return dict(zip(table["derived"], table["score"], strict=True))


def test_segment_distances_by_hand():
    known = np.array([[0, 0, -1], [0, 1, -1], [1, -1, 0], [1, -1, 2], [1, -1, 1]])
    assert segment_distances(known[0], known)[1:] == pytest.approx([2 / 3, 1, 1, 1])
    assert segment_distances(known[2], known)[[0, 1, 3, 4]] == pytest.approx([1, 1, 2 / 3, 1.5 / 3])


def test_thousands_of_characters_need_no_table_of_all_their_distances():
    characters = [chr(0x4E00 + n) for n in range(6000)]
    model = mg.train("analogy", [(c, c + "们") for c in characters])
    mg.train("analogy", [("a", "ab")]).wug("a")  # the kernels are loaded
    tracemalloc.start()
    try:
        assert model.wug_table("一丁", 1)["derived"] == ["一丁们"]
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


@given(
    st.lists(st.tuples(forms, st.booleans(), st.integers(1, 9)), min_size=1, max_size=12),
    forms,
    st.sampled_from([0.5, 2.0]),
    st.sampled_from([0.4, 1.0]),
    st.sampled_from(["type", "token", "log"]),
)
def test_scores_equal_a_plain_context_model(rows, base, sensitivity, indel, weighting):
    def swap(a, b):
        return 0 if a == b else 2 / 3 if {a, b} in ({"p", "t"}, {"a", "i"}) else 1

    # e is the affix, and in no base: it is 1 from the stops and 1/2 from the other vowels.
    used = {segment for stem, _, _ in rows for segment in stem}
    total = sum(swap(a, b) for a in used for b in used) + sum(2 - (s in "ai") for s in used)
    mean = total / (len(used) * (len(used) + 1))

    @cache
    def distance(a, b):
        if not a or not b:
            return indel * len(a + b)
        aligned = swap(a[0], b[0]) / mean + distance(a[1:], b[1:])
        return min(aligned, indel + distance(a[1:], b), indel + distance(a, b[1:]))

    def affixed(stem, prefix):
        return "e" + stem if prefix else stem + "e"

    expected = {}
    for stem, prefix, frequency in rows:
        weight = {"type": 1, "token": frequency, "log": math.log1p(frequency)}[weighting]
        form = affixed(base, prefix)
        similarity = weight * math.exp(-sensitivity * distance(stem, base))
        expected[form] = expected.get(form, 0) + similarity
    pairs = [(stem, affixed(stem, prefix), frequency) for stem, prefix, frequency in rows]
    settings = {"sensitivity": sensitivity, "indel": indel, "weighting": weighting}
    model = mg.train(
        "analogy", pairs, features=FEATURES, attention=0, variants="separate", **settings
    )
    found = model.pair_table([(base, form) for form in expected])["score"]
    assert found == pytest.approx(np.array([*expected.values()]) / sum(expected.values()), abs=1e-4)


@given(st.lists(st.tuples(forms, forms), min_size=1, max_size=10), forms)
def test_known_words_suggest_their_own_forms_and_shares_sum_to_one(pairs, base):
    model = mg.train("analogy", pairs)
    assert model.pair_table(pairs)["score"].min() > 0
    shares = model.votes(tuple(base)).shares
    assert shares.sum() == pytest.approx(1 if len(shares) else 0)


def test_a_vowel_change_goes_where_the_alignment_puts_it():
    model = mg.train("analogy", [("ring", "rang")])
    assert scores(model, "misling") == {"mislang": 1}
    assert scores(model, "spleng") == {"splang": 1}
    assert model.wug("spling").loc[0, ["rule", "scope", "hits"]].tolist() == [
        "like ring → rang",
        1,
        1,
    ]


def test_suppletion_does_not_spread():
    assert scores(mg.train("analogy", [("go", "went"), ("walk", "walked")]), "glo") == {"gloed": 1}


@pytest.mark.parametrize("turn", [1, -1])
def test_attention_goes_to_the_edge_that_changes(turn):
    pairs = [("blunak"[::turn], "blunakt"[::turn]), ("simag"[::turn], "simagd"[::turn])]
    base, by_edge, by_whole = "blunag"[::turn], "blunagd"[::turn], "blunagt"[::turn]
    plain = scores(mg.train("analogy", pairs, features="none", attention=0, sensitivity=0.1), base)
    attentive = scores(
        mg.train("analogy", pairs, features="none", attention=200, sensitivity=0.1), base
    )
    assert plain[by_whole] > plain[by_edge]
    assert attentive[by_edge] > attentive.get(by_whole, 0)


def test_a_long_base_does_not_underflow():
    model = mg.train("analogy", [("walk", "walked")], sensitivity=100)
    assert scores(model, "z" * 198) == {"z" * 198 + "ed": 1}


@pytest.mark.parametrize("pairs", [[("a", "ab")], [("a", "ab", 0)], [("a", "ab", 1), ("c", "cb")]])
def test_token_weighting_needs_frequencies(pairs):
    with pytest.raises(mg.InputError, match="needs frequencies"):
        mg.train("analogy", pairs, weighting="token")


@pytest.mark.parametrize("setting", ["sensitivity", "indel", "attention"])
def test_settings_cannot_be_negative(setting):
    with pytest.raises(mg.OptionError, match=setting):
        mg.train("analogy", [("a", "ab")], **{setting: -1})


@pytest.mark.parametrize(("array", "value"), [(0, 99), (0, -1), (1, 3)])
def test_a_damaged_file_never_reaches_the_kernel(array, value):
    model = mg.train("analogy", [("walk", "walked"), ("ring", "rang")])
    model.lexicon_["bases"][array][-1] = value
    with pytest.raises(mg.ModelError, match="damaged"):
        from_bytes(model.to_bytes())
