import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import morphgram as mg
from morphgram.formalisms import ndl
from morphgram.models.registry import from_bytes

stems = st.text("ptai", min_size=1, max_size=5)


def bigram_cues(stem):
    padded = f"#{stem}#"
    return set(padded) | set(map(str.__add__, padded, padded[1:]))


@given(st.lists(st.tuples(stems, st.sampled_from("xyz")), min_size=1, max_size=8), stems)
def test_scores_are_where_rescorla_wagner_learning_comes_to_rest(rows, base):
    cues = sorted(set().union(*(bigram_cues(stem) for stem, _ in rows)))
    present = np.array([[cue in bigram_cues(stem) for cue in cues] for stem, _ in rows], float)
    outcomes = np.array([[suffix == each for each in "xyz"] for _, suffix in rows], float)
    weights = np.zeros((len(cues), 3))
    for _ in range(1500):
        weights += 0.01 * (present.T @ (outcomes - present @ weights) - 2 * weights)
    activations = (np.array([cue in bigram_cues(base) for cue in cues]) @ weights).clip(0)
    model = mg.train(
        "ndl",
        [(stem, stem + suffix) for stem, suffix in rows],
        order=2,
        decay=2,
        variants="separate",
    )
    found = model.pair_table([(base, base + suffix) for suffix in "xyz"])["score"]
    assert found == pytest.approx(activations / (activations.sum() or 1), abs=1e-3)


@given(st.tuples(stems, stems))
def test_a_lone_change_fits_its_own_word(pair):
    assert mg.train("ndl", [pair]).wug_table(pair[0])["derived"] == [pair[1]]


def test_noise_gets_more_decay_than_a_clear_pattern():
    rng = np.random.default_rng(0)
    bases = ["".join(rng.choice(list("ptkaiu"), 6)) for _ in range(400)]
    clear = mg.train("ndl", [(base, base + "xy"[base[-1] in "aiu"]) for base in bases])
    noise = mg.train("ndl", [(base, base + rng.choice(["x", "y"])) for base in bases])
    assert (clear.summary()["decay"], noise.summary()["decay"]) == (1, 100)


def test_an_infix_goes_where_it_was_seen():
    pairs = [(stem, f"{stem[0]}um{stem[1:]}") for stem in ("basa", "takbo", "kain", "lakad")]
    assert mg.train("ndl", pairs).wug_table("pilit")["derived"] == ["pumilit"]


def test_a_change_that_does_not_fit_gets_no_share():
    model = mg.train("ndl", [("ring", "rang"), ("walk", "walked")])
    assert model.wug("rung")[["derived", "score", "rule"]].values.tolist() == [
        ["runged", 1, "∅ → ed / __ #"]
    ]


def test_the_limits_keep_the_commonest(monkeypatch, caplog):
    monkeypatch.setattr(ndl, "MAX_CHANGES", 1)
    model = mg.train("ndl", [("ring", "rang"), ("walk", "walked"), ("talk", "talked")], cues=4)
    assert model.rule_table()["rule"] == ["∅ → ed / __ #"]
    assert model.summary()["cues"] == 4
    assert "1 pairs have rarer ones" in caplog.text


@pytest.mark.parametrize("setting", ["order", "decay", "cues"])
def test_settings_cannot_be_negative(setting):
    with pytest.raises(mg.OptionError, match=setting):
        mg.train("ndl", [("a", "ab")], **{setting: -1})


def test_a_damaged_file_is_refused():
    model = mg.train("ndl", [("walk", "walked")])
    model.weights_ = model.weights_[1:]
    with pytest.raises(mg.ModelError, match="damaged"):
        from_bytes(model.to_bytes())
