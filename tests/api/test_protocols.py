"""The optional protocols serve built-in kinds and plug-ins alike."""

import itertools
import math

import numpy as np
import pytest

import morphgram as mg
from corpora_tools import Entry, parse_tree
from morphgram.models.results import Step

TREES = ["(A a)", "(N (A a) b)", "(A c (A a))", "(N (N b) b)"]


def entries():
    sounds = ["a", "a . b i", "k u . a", "b i . b i"]
    words = ["a", "ab", "ca", "bb"]
    return [Entry(w, parse_tree(t), 1, s) for w, t, s in zip(words, TREES, sounds, strict=True)]


@pytest.mark.parametrize("preset", [None, "paper"])
@pytest.mark.parametrize("kind", ["pcfg", "hmm", "morpheme", "character", "syllable"])
def test_surprisals_add_up_to_minus_the_logprob(kind, preset):
    model, words = mg.train(kind, entries(), preset=preset), ["c+a+b", "zq+b", "", "a", "c+zq"]
    rows = mg.surprisal(words, model)
    totals = rows.groupby("word", sort=False).surprisal.sum(min_count=1)
    np.testing.assert_allclose(totals, -mg.score(words, model).logprob)


@pytest.mark.parametrize("kind", ["hmm", "morpheme"])
def test_a_prefix_has_the_mass_of_all_the_words_that_begin_so(kind):
    model = mg.train(kind, TREES, alpha=0)
    endings = (e for length in range(10) for e in itertools.product("abc", repeat=length))
    words = ["+".join(["c", "a", *ending]) for ending in endings]
    mass = np.exp(mg.score(words, model).logprob).sum()
    assert math.exp(mg.surprisal("c+a", model).prefix_logprob[1]) == pytest.approx(mass, rel=2e-3)


def test_a_letter_model_has_a_row_for_each_letter():
    rows = mg.surprisal("cab", mg.train("character", TREES, alpha=0))
    assert rows.morpheme.tolist() == ["c", "a", "b", "<end>"]
    assert np.exp(-rows.surprisal).tolist() == pytest.approx([1 / 4, 1, 1 / 3, 2 / 3])


class Coin(mg.WordModel):
    kind = "coin"

    def learn(self, data):
        pass

    def logprob(self, morphemes):
        return -len(morphemes) - 0.5

    def prefix_logprobs(self, words):
        return [
            logprob
            for each in words.sequences
            for logprob in [*range(-1, -len(each) - 1, -1), self.logprob(each)]
        ]


def test_a_plug_in_gives_surprisals():
    assert mg.surprisal("a+b", Coin().fit(TREES)).surprisal.tolist() == [1, 1, 0.5]


def test_a_plug_in_with_too_few_prefixes_is_refused():
    class Short(Coin):
        def prefix_logprobs(self, words):
            return [-1.0]

    with pytest.raises(mg.ModelError, match="for each unit"):
        mg.surprisal("a+b", Short().fit(TREES))


def test_a_parser_explains_once_it_has_steps():
    class Explained(mg.FragmentGrammar):
        def steps(self, tree):
            return [Step(tree[0], "start", "", 1, -1.0, 0.0)]

    assert mg.explain("a+b", Explained().fit(TREES)).rule.tolist() == ["N"]
    with pytest.raises(mg.ModelError, match="cannot explain"):
        mg.explain("a+b", mg.FragmentGrammar().fit(TREES))


def test_a_subclass_of_the_pcfg_is_written_as_text():
    class Mine(mg.PCFG):
        kind = "mine"

    model = Mine().fit(TREES)
    reread = mg.read_grammar(mg.write_grammar(model))
    assert reread.logprob(["c", "a", "b"]) == pytest.approx(model.logprob(["c", "a", "b"]))


def test_a_restored_model_has_the_same_file_and_takes_other_settings():
    model = mg.train("hmm", TREES)
    assert mg.HMM.restore(model.settings, model.learned_state()).sha256 == model.sha256
    assert model.with_settings(alpha=1).sha256 == mg.train("hmm", TREES, alpha=1).sha256


def test_evidence_comes_from_worker_processes_too(run, monkeypatch):
    monkeypatch.setattr("morphgram.api.parallel.BATCH_SIZE", 1)
    command = "wug", "-m", "mgl", "spling", "dize", "--explain"
    alone = run(*command).stdout
    assert "cling → clung" in alone
    assert run(*command, "-j", 2).stdout == alone
