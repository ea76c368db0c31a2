import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles.pcfg import SlowPCFG, entries, treebanks

import morphgram as mg
from morphgram.api.surprisal import surprisal


def prefix_probability(model, forms):
    """With an unknown root standing for all of them."""
    words = model.segmenter.encode(["+".join(forms)])
    return math.exp(model.prefix_logprobs(words)[-2] - words.root_logprob[0]) if forms else 1.0


@given(treebanks, st.sampled_from([0, 0.01, 1]), st.lists(st.sampled_from("xrtpsq"), max_size=3))
def test_a_prefix_is_the_word_or_goes_on(treebank, alpha, forms):
    model, oracle = mg.PCFG(alpha=alpha).fit(entries(treebank)), SlowPCFG(treebank, alpha)
    longer = sum(prefix_probability(model, [*forms, x]) for x in [*model.vocabulary.forms, "?"])
    word = oracle.probability(forms) if forms else 0
    assert prefix_probability(model, forms) == pytest.approx(word + longer, rel=1e-4)


def test_prefixes_equal_the_sum_over_every_word_of_a_finite_language():
    a, b = ("A", "r"), ("A", "p", ("B", "x"))
    treebank = [("N", a, "s"), ("N", b, a), ("N", "p", a, "x"), ("V", ("N", a, "x", b)), a, b]
    model, oracle = mg.PCFG(alpha=0).fit(entries(treebank)), SlowPCFG(treebank, 0)
    words = [w for size in range(1, 6) for w in itertools.product("rpxs", repeat=size)]
    probabilities = {word: oracle.probability(word) for word in words}
    assert sum(probabilities.values()) == pytest.approx(1)
    for prefix in words[:84]:
        expected = sum(p for word, p in probabilities.items() if word[: len(prefix)] == prefix)
        assert prefix_probability(model, prefix) == pytest.approx(expected, abs=1e-12)


def test_prefixes_equal_the_sum_over_words_with_recursion_and_smoothing():
    n, v = ("N", "r"), ("V", "r")
    treebank = [n, v] * 400 + [("N", v, "s"), ("V", "p", v), ("N", n, n), ("V", n), ("N", v)]
    model = mg.PCFG(alpha=0.1).fit(entries(treebank))
    words = [w for size in range(1, 8) for w in itertools.product("rps?", repeat=size)]
    encoded = model.segmenter.encode(["+".join(word) for word in words])
    probabilities = np.exp(model.logprobs(encoded) - encoded.root_logprob)
    assert probabilities.sum() == pytest.approx(1, abs=1e-12)
    for prefix in words[:20]:
        expected = probabilities[[word[: len(prefix)] == prefix for word in words]].sum()
        assert prefix_probability(model, prefix) == pytest.approx(expected, abs=1e-12)


def test_surprisals_by_hand():
    model = mg.load("A -> 'un' A [1] | A 'ish' [1] | 'red' [2]")
    table = surprisal(["un+red", "ish+red", "+"], model, bits=True)
    assert table.morpheme.tolist() == ["un", "red", "<end>", "ish", "red", "<end>", ""]
    # A word begins with un a third of the time, and 1/4 * 1/2 of words are un+red.
    assert table.surprisal[:3].tolist() == pytest.approx(-np.log2([1 / 3, 2 / 3, 9 / 16]))
    assert table.surprisal[3] == math.inf
    assert table.surprisal[4:].isna().all()
    assert [bool(note) for note in table.note] == [False] * 3 + [True, False, False, True]


def test_surprisals_add_up_to_the_score_of_raw_and_very_long_words():
    model = mg.train("pcfg", ["(N (A kind) ness)", "(A un (A kind))", "(A dark)"] * 9)
    words = ["undarkness", "un+blick+ness", "dark", "un+" * 60 + "kind"]
    totals = surprisal(words, model).groupby("word", sort=False).surprisal.sum()
    assert totals.tolist() == pytest.approx((-mg.score(words, model).logprob).tolist())
    assert surprisal([], model).empty
