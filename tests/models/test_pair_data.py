"""What counts as a type, and what may be learned from together."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import morphgram as mg
from morphgram.models.pair_data import type_weights

HOOVES = [
    row
    for stem in ("hoo", "roo", "proo", "woo")
    for row in ((stem + "f", stem + "ves", 90), (stem + "f", stem + "fs", 10))
]


@given(st.lists(st.tuples(*[st.sampled_from("abc")] * 2, st.sampled_from([0, 1, 7, np.nan]))))
def test_a_base_has_as_many_types_as_its_commonest_pair_has_rows(rows):
    bases, derived, frequencies = ([row[n] for row in rows] for n in range(3))
    weights = type_weights(bases, derived, np.array(frequencies, float))
    for base in set(bases):
        own = [n for n, each in enumerate(bases) if each == base]
        forms = [derived[n] for n in own]
        assert weights[own].sum() == pytest.approx(max(map(forms.count, forms)))


@pytest.mark.parametrize(
    ("kind", "statistic"),
    [("mgl", "raw-type"), ("analogy", None), ("ndl", None), ("ensemble", "analogy")],
)
def test_variants_share_a_type_by_their_frequencies(kind, statistic):
    asked = [("zoof", "zooves"), ("zoof", "zoofs")]
    common, rare = mg.train(kind, HOOVES).score_pairs(asked, statistic).score
    assert common > 2 * rare > 0
    if kind != "ensemble":
        assert (common, rare) == pytest.approx((0.9, 0.1))
        tied = mg.train(kind, HOOVES, variants="separate").score_pairs(asked, statistic).score
        assert tied.tolist() == pytest.approx([0.5, 0.5])


def test_shared_types_survive_impugnment_and_being_written_as_text():
    model = mg.train("mgl", [*HOOVES, ("cat", "cats", 1), ("hat", "hats", 1)], impugnment=True)
    found = model.wug(["zoof", "hoof"])
    assert found.loc[0, ["derived", "scope", "hits"]].tolist() == ["zooves", 4, 3.6]
    assert mg.load(model.to_text()).wug(["zoof", "hoof"]).score.tolist() == pytest.approx(
        found.score.tolist()
    )


@pytest.mark.parametrize("column", ["cell", "tag"])
def test_cells_are_never_pooled(column):
    frame = pd.DataFrame({"base": ["hop"] * 2, "derived": ["hops", "hopped"]})
    model = mg.train("mgl", frame.assign(**{column: ["V;3SG", "V;PST"]}))
    assert model.wug_table("hop", cell="V;PST")["derived"] == ["hopped"]
    assert mg.train("mgl", frame.assign(**{column: ["V;PST", "PST;V"]})).summary()["rows"] == 2


def test_labels_and_repeats_are_pointed_out(caplog):
    real = [(stem, stem + "s") for stem in ("dog", "cup", "hen")]
    mg.train("mgl", real)
    assert not caplog.text
    mg.train("mgl", [*real, *real, *((stem, "no plural") for stem in ("mud", "sky", "fog"))])
    assert "3 of the 6 bases share the form `no plural`" in caplog.text
    assert "3 of the 9 rows repeat" in caplog.text


@pytest.mark.parametrize(
    ("rows", "illicit", "base", "derived", "rewrites"),
    [
        ("radə>rat bɪdə>bɪt malə>mal lɛsə>lɛs", "d #", "lodə", "lot", {"d#": "t#"}),
        ("aŋa>na aŋɪ>nɪ apa>pa amɪ>mɪ agɪ>gɪ", "*# ŋ", "aŋo", "no", {"#ŋ": "#n"}),
    ],
)
def test_an_illicit_sequence_may_be_at_an_edge(rows, illicit, base, derived, rewrites):
    model = mg.train("mgl", [row.split(">") for row in rows.split()], illicit=[illicit])
    assert model.rewrites == rewrites
    for each in (model, mg.load(model.to_text())):
        assert each.wug(base, k=1).derived[0] == derived
