import itertools
import math
import sys
from collections import Counter

import numpy as np
import pytest

import morphgram as mg
from corpora_tools import Entry
from morphgram.arrays.symbols import CHARACTERS
from morphgram.formalisms.sequence.rnn import CharacterRNN
from morphgram.models.registry import from_bytes

ENTRIES = [Entry(word, ("N", word), n) for word, n in {"ab": 6, "abba": 3, "b": 1}.items()]


def need_torch():
    return pytest.importorskip("torch", reason="PyTorch, an optional extra, is not installed")


@pytest.fixture
def untrained(monkeypatch):
    """Random weights, with a taste for ending, in place of learned ones."""

    def learn(self, data):
        shapes = {"embedding": (4, 3), "input": (20, 3), "recurrent": (20, 5), "bias": (20,)}
        shapes |= {"output": (4, 5), "output_bias": (4,)}
        random = np.random.default_rng(0)
        self.characters_ = "ab"
        self.weights_ = {name: random.normal(size=s).astype("f4") for name, s in shapes.items()}
        self.weights_["output_bias"][:] = [0, 0, -2, 4]

    monkeypatch.setattr(CharacterRNN, "learn", learn)
    return CharacterRNN(hidden=5).fit(ENTRIES)


def test_training_without_pytorch_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(mg.ModelError, match="needs PyTorch: pip install"):
        mg.train("rnn", ENTRIES)


def test_it_sums_to_one_over_all_text(untrained):
    words = ["".join(w) for n in range(1, 8) for w in itertools.product("ab☃", repeat=n)]
    alike = [float(CHARACTERS - 2) ** word.count("☃") for word in words]
    assert np.exp(untrained.spelling_logprobs(words)) @ alike == pytest.approx(1, abs=1e-5)


def test_a_saved_model_scores_and_samples_without_pytorch(untrained, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    loaded = from_bytes(untrained.to_bytes())
    alone = [untrained.spelling_logprobs([word])[0] for word in ("abba", "b")]
    assert list(mg.score(["ab+ba", "B"], loaded).logprob) == pytest.approx(alone, rel=1e-12)
    drawn = Counter(loaded.sample(1500, seed=0, max_length=1))
    odds = math.exp(np.subtract(*loaded.spelling_logprobs(["a", "b"])))
    assert set(drawn) == {"a", "b"}
    assert drawn["a"] / 1500 == pytest.approx(odds / (1 + odds), abs=0.04)


def test_damaged_weights_are_refused(untrained):
    untrained.weights_["output"] = untrained.weights_["output"][1:]
    with pytest.raises(mg.ModelError, match="damaged"):
        from_bytes(untrained.to_bytes())


def test_scores_equal_pytorchs(untrained):
    torch = need_torch()
    w = {name: torch.from_numpy(array) for name, array in untrained.weights_.items()}
    lstm = torch.nn.LSTM(3, 5)
    lstm.load_state_dict(
        {"weight_ih_l0": w["input"], "weight_hh_l0": w["recurrent"]}
        | {"bias_ih_l0": w["bias"], "bias_hh_l0": torch.zeros(20)}
    )
    logits = lstm(w["embedding"][[3, 0, 1, 1]])[0].detach() @ w["output"].T + w["output_bias"]
    logits[0, 3] = -math.inf
    expected = logits.log_softmax(1)[range(4), [0, 1, 1, 3]].sum().item()
    assert untrained.spelling_logprobs(["abb"])[0] == pytest.approx(expected, rel=1e-5)


def test_it_learns_the_weighted_words_and_a_seed_fixes_the_bytes():
    need_torch()
    model, again = (mg.train("rnn", ENTRIES, hidden=16, weighting="token") for _ in range(2))
    found = np.exp(model.spelling_logprobs(["ab", "abba", "b"]))
    assert found == pytest.approx([0.6, 0.3, 0.1], abs=0.06)
    assert model.to_bytes() == again.to_bytes()
