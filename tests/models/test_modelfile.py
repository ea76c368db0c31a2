import json
from collections import Counter
from random import Random

import numpy as np
import pytest
from damaged_models import KINDS, damaged, members_of, packed, trained, use
from hypothesis import given
from hypothesis import strategies as st

import morphgram as mg
from morphgram.arrays.checks import check_type
from morphgram.models import modelfile
from morphgram.models.registry import from_bytes

TREES = [("happiness", "(N (A happy) ness)"), "(A un (A kind))", "(V (N cat))", "(N (N a) s (N b))"]
WORDS = ["unhappiness", "blick+ness", "a+s+b"]


@pytest.fixture(scope="module")
def saved():
    return mg.train("pcfg", TREES).to_bytes()


def with_document(content, **changes):
    members = members_of(content)
    return packed(members | {"model.json": json.dumps(json.loads(members["model.json"]) | changes)})


def test_a_saved_model_scores_the_same_and_keeps_its_hash(tmp_path):
    model = mg.train("pcfg", TREES, alpha=0.3)
    model.save(tmp_path / "m.mgm")
    loaded = mg.load(tmp_path / "m.mgm")
    assert mg.parse(WORDS, loaded, k=3).equals(mg.parse(WORDS, model, k=3))
    assert (loaded.sha256, loaded.alpha) == (model.sha256, 0.3)
    assert loaded.to_bytes() == model.to_bytes()


def test_every_kind_of_state_comes_back():
    state = {"training_": {}, "a_": {("x", 1): [None, {2.5}], "c": Counter("aab")}, "b_": -np.inf}
    assert modelfile.loads(modelfile.dumps("k", {}, state)).state == state


def test_objects_are_not_saved():
    with pytest.raises(mg.ModelError, match="cannot be saved"):
        modelfile.dumps("k", {}, {"a_": np.array([print], object)})


def test_a_newer_file_says_so(saved):
    with pytest.raises(mg.ModelError, match="newer morphgram"):
        from_bytes(with_document(saved, version=modelfile.VERSION + 1))


def test_a_missing_plug_in_is_named(saved):
    with pytest.raises(mg.ModelError, match=r"no formalism is called 'os\.system'"):
        from_bytes(with_document(saved, kind="os.system"))


def test_a_file_that_unpacks_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(modelfile, "MAX_BYTES", 10_000)
    with pytest.raises(mg.ModelError, match="limit"):
        from_bytes(packed(members_of(saved) | {"padding": bytes(20_000)}))


def test_a_false_array_size_is_refused(saved):
    state = {"training_": 1, "a_": {"array": [0, "<f8", [1 << 40]]}}
    with pytest.raises(mg.ModelError, match="damaged"):
        from_bytes(with_document(saved, state=state))


@given(st.data())
def test_a_cut_or_flipped_file_is_refused_or_unharmed(saved, data):
    position = data.draw(st.integers(0, len(saved) - 1))
    with pytest.raises(mg.ModelError):
        from_bytes(saved[:position])
    flipped = saved[:position] + bytes([saved[position] ^ 0x10]) + saved[position + 1 :]
    try:
        assert from_bytes(flipped).to_bytes() == saved
    except mg.ModelError as error:
        assert "damaged" in str(error) or "limit" in str(error)  # noqa: PT017


@pytest.mark.parametrize("kind", KINDS)
def test_altered_contents_give_results_or_our_error(kind, tmp_path):
    content = trained(kind, tmp_path).to_bytes()
    assert use(content)
    opened = [use(damaged(content, Random(seed).choice)[0]) for seed in range(100)]
    assert set(opened) == {True, False}


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (list[str], ["a"], ["a", 1]),
        (tuple[str, int], ("a", 1), ("a", 1, 1)),
        (tuple[str, ...], ("a", "b", "c"), ["a"]),
        (dict[str, list[int]], {"a": [1]}, {"a": [0.5]}),
        (dict[str, int], Counter("a"), {1: 1}),
        (list[str | None], ["a", None], [0]),
    ],
)
def test_check_type(expected, right, wrong):
    check_type(right, expected)
    with pytest.raises(ValueError, match="not a"):
        check_type(wrong, expected)


def test_an_unfitted_model_says_so():
    with pytest.raises(mg.ModelError, match="not been fitted"):
        mg.PCFG().parse("cat")


@pytest.mark.parametrize(
    "settings",
    [{"alpha": -1}, {"alpha": float("nan")}, {"alpha": "x"}, {"weighting": "x"}, {"x": 1}],
)
def test_bad_settings_fail_at_once(settings):
    with pytest.raises(mg.OptionError):
        mg.train("pcfg", TREES, **settings)
