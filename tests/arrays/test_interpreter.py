"""A kernel gives the same results whether it is interpreted or compiled."""

import logging
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import morphgram as mg
from morphgram.api.english import english_default
from morphgram.arrays import hashing, interpreter, kernels
from morphgram.models import snapshot

TREES = ["(A calm)", "(N (A calm) ness)", ("runner", "(N (V run) er)"), "(A un (A (V read) able))"]
PAIRS = [("sing", "sang"), ("walk", "walked"), ("ring", "rang"), ("bake", "baked")]
RECORD = np.dtype([("total", "i8")])
INTEGERS = st.integers(-(2**63), 2**63 - 1)


def both_ways(monkeypatch, job):
    monkeypatch.setattr(kernels, "STEPS_IF_CACHED", 10**12)
    monkeypatch.setattr(kernels._Process, "is_compiling", False)
    interpreted = job()
    assert not kernels._Process.is_compiling
    kernels.compile_from_now_on()
    return interpreted, job()


@given(INTEGERS, INTEGERS)
def test_hashes_wrap_round_alike(key, value):
    assert hashing.mix.interpreted(key, value) == hashing.mix.compiled(key, value)


@pytest.mark.parametrize("kind", ["pcfg", "fragment", "hmm", "morpheme", "character"])
def test_word_models_train_and_score_to_the_last_bit(monkeypatch, kind):
    def job():
        model, words = mg.train(kind, TREES), ["unrunnable", "calm+er", "blickness", "é"]
        trees = mg.parse(words, model, k=3).to_csv() if hasattr(model, "parse") else ""
        return model.to_bytes(), mg.score(words, model).to_csv(), trees

    interpreted, compiled = both_ways(monkeypatch, job)
    assert interpreted == compiled


@pytest.mark.parametrize("kind", ["analogy", "ndl"])
def test_so_do_pair_models(monkeypatch, kind):
    interpreted, compiled = both_ways(
        monkeypatch, lambda: mg.train(kind, PAIRS).wug("spling").to_csv()
    )
    assert interpreted == compiled


def test_so_does_english(monkeypatch):
    words = ["unblickable", "retweetishness", "teacher", "co-flurping", "un+wug+able"]
    mg.score(words)
    interpreted, compiled = both_ways(
        monkeypatch, lambda: [job(words).to_csv() for job in (mg.parse, mg.score, mg.surprisal)]
    )
    assert interpreted == compiled


def test_a_run_that_is_too_long_is_undone():
    def count(values, records):
        for _ in range(1000):
            values[0] += 1
            values[1:] = 7
            records[0].total += 1

    values, records = np.zeros(3, np.int32), np.zeros(1, RECORD)
    with pytest.raises(interpreter.GivenUpError):
        interpreter.run(count, (values, records), 50, lambda: 100)
    assert (values.tolist(), records.tolist()) == ([0, 0, 0], [(0,)])
    interpreter.run(count, (values, records), 50, lambda: 10_000)
    assert (values.tolist(), records.tolist()) == ([1000, 7, 7], [(1000,)])


@pytest.mark.parametrize("command", ["parse", "score", "wug"])
def test_one_word_needs_no_compiler(command):
    code = (
        f"import sys; from morphgram.cli import main; main([{command!r}, 'unblickable'], "
        "standalone_mode=False); print('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    assert subprocess.check_output([sys.executable, "-c", code]).split()[-1] == b"False"


@pytest.mark.parametrize("kind", ["fragment", "judge", "hmm", "morpheme", "character", "syllable"])
def test_a_word_model_can_be_cached_after_use(tmp_path, kind):
    model, words = mg.train(kind, TREES), ["unrunnable", "blickness"]
    expected = mg.score(words, model)
    snapshot.save(model, tmp_path / "a")
    assert mg.score(words, snapshot.load(tmp_path / "a", type(model))).equals(expected)


def test_the_english_syllable_model_is_cached(caplog):
    english_default("syllable", None)
    with caplog.at_level(logging.INFO):
        caplog.clear()
        english_default("syllable", None)
    assert not caplog.text


def test_a_snapshot_makes_nothing_but_a_model(tmp_path):
    model = mg.train("pcfg", TREES)
    snapshot.save(model, tmp_path / "a")
    assert snapshot.load(tmp_path / "a", mg.PCFG).to_bytes() == model.to_bytes()
    model.extra = os.getcwd
    snapshot.save(model, tmp_path / "b")
    with pytest.raises(mg.ModelError, match="cannot hold"):
        snapshot.load(tmp_path / "b", mg.PCFG)
