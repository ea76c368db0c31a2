import math

import nltk
import numpy as np
import pytest

import morphgram as mg
from corpora_tools import Entry, Item, parse_tree

TREES = ["(N (V teach) er)", "(N (V read) er)", "(A un (A kind))", "(N (A kind) ness)"]


@pytest.fixture(scope="module")
def model():
    return mg.train("pcfg", TREES)


def test_slor_by_hand():
    row = mg.score("teach+er", mg.train("pcfg", TREES, alpha=0)).iloc[0]
    logprob, unigram = math.log(3 / 4 * 2 / 3 * 1 / 2), math.log(1 / 8 * 2 / 8)
    assert (row.logprob, row.unigram_logprob, row.length) == pytest.approx((logprob, unigram, 2))
    assert row.slor == pytest.approx((logprob - unigram) / 2)


def test_the_unigram_is_smoothed_like_the_model(model):
    expected = math.log(1.1 / 8.7 * 2.1 / 8.7)
    assert mg.score("teach+er", model).unigram_logprob[0] == pytest.approx(expected)
    assert np.exp(model.vocabulary.unigram_logprobs).sum() == pytest.approx(1)


def test_the_price_of_an_unknown_root_cancels(model):
    rows = mg.score(["blick+er", "xqzzt+er", "teach+er"], model)
    assert rows.slor[0] == pytest.approx(rows.slor[1])
    assert rows.logprob[0] - rows.root_logprob[0] == pytest.approx(
        rows.logprob[1] - rows.root_logprob[1]
    )
    assert rows.unknown_roots.tolist() == [1, 1, 0]
    assert rows.root_logprob[1] < rows.root_logprob[0] < rows.root_logprob[2] == 0


@pytest.mark.parametrize(
    ("word", "reason"),
    [
        ("xqzzt", "no known morpheme"),
        ("blick+wug", "no known morpheme"),
        ("ness+un", "probability 0"),
        ("ness", "cannot be divided"),
        ("", "empty"),
        ("teach++er", "no morpheme on one side"),
        ("+er", "no morpheme on one side"),
        ("te\tach", "control character"),
        ("a" * 201, "limit of 200"),
    ],
)
def test_a_word_without_a_score_keeps_its_row_and_the_reason(model, word, reason):
    rows = mg.score(["teacher", word, "teacher"], model)
    assert rows.word.tolist() == ["teacher", word, "teacher"]
    assert reason in rows.note[1]
    assert math.isnan(rows.slor[1])
    assert rows.slor[0] == rows.slor[2] == mg.score("teach+er", model).slor[0]


def test_a_model_of_ones_own_keeps_its_analysis_and_a_difference_is_noted(model):
    whole = mg.train("pcfg", ["(N teacher)"])
    rows = mg.score(["teacher", "kind"], [model, whole])
    assert rows.morphemes.tolist() == ["teach+er", "teacher", "kind", "kind"]
    assert rows.note.str.contains("divide this word differently").tolist() == [1, 1, 0, 0]
    assert mg.score("teacher", [whole, model]).logprob.tolist() == rows.logprob[1::-1].tolist()


def test_a_tree_fixes_the_analysis(model):
    node = parse_tree("(N (V tea) cher)")
    given = [
        Item("teacher", node),
        Entry("teacher", node),
        Item("teacher"),
        nltk.Tree("N", ["reader"]),
    ]
    assert mg.score(given, model).morphemes.tolist() == [
        "tea+cher",
        "tea+cher",
        "teach+er",
        "read+er",
    ]


def test_viterbi_scores_the_best_tree(model):
    summed, best = (mg.score("un+kind+ness", model, viterbi=v).logprob[0] for v in (False, True))
    assert best == pytest.approx(mg.parse("un+kind+ness", model).logprob[0])
    assert best < summed


def test_other_measures(model):
    row = mg.score("teacher", model, measure=["mean-logprob", "normalized-logprob"]).iloc[0]
    assert row.mean_logprob == pytest.approx(row.logprob / 2)
    assert row.normalized_logprob == pytest.approx(-row.logprob / row.unigram_logprob)


def test_no_words_give_no_rows(model):
    assert len(mg.score([], model)) == len(mg.parse([], model)) == 0


def test_extra_known_words(tmp_path):
    (tmp_path / "words.txt").write_text("blick\nwug\n")
    model = mg.train("pcfg", TREES, lexicon=tmp_path / "words.txt")
    row = mg.score("wuger", model).iloc[0]
    assert (row.morphemes, row.unknown_roots) == ("wug+er", 0)
