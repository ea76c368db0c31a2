import math
import random

import numpy as np
import pytest

import morphgram as mg
from corpora_tools import read_treebank
from morphgram.evaluation.perplexity import assign_folds, cross_validate, perplexity


@pytest.fixture(scope="module")
def treebank():
    draw = random.Random(0)
    roots = ["".join(draw.choices("bdklmaeiou", k=4)) for _ in range(40)]
    shapes = ["(A {})", "(N (A {}) ness)", "(A un (A {}))", "(N (A un (A {})) ness)"]
    found = read_treebank([draw.choice(shapes).format(draw.choice(roots)) for _ in range(120)])
    for entry in found:
        entry.pronunciation = " ".join(entry.word)
    return found


def test_perplexity_by_hand(caplog):
    model = mg.load("A -> 'un' A [1] | 'red' [3]")
    row = perplexity(["red", "un+red"], model).iloc[0]
    assert (row.words, row.morphemes) == (2, 3)
    assert row.perplexity == pytest.approx((3 / 4 * 3 / 16) ** (-1 / 2))
    assert row.morpheme_perplexity == pytest.approx((3 / 4 * 3 / 16) ** (-1 / 3))
    row = perplexity(["red", "blue"], model).iloc[0]
    assert (row.impossible, row.perplexity) == (1, math.inf)
    assert "1 of 2 words ('blue')" in caplog.text


@pytest.mark.parametrize("kind", ["pcfg", "hmm", "morpheme", "character", "syllable"])
def test_cross_validation_equals_training_afresh_on_each_fold(treebank, kind):
    alphas, folds = [0.01, 0.5], assign_folds(treebank, 3, seed=5)
    table = cross_validate(kind, treebank, alpha=alphas, folds=3, seed=5)
    expected = np.zeros(2)
    for fold in range(3):
        train = [entry for entry, own in zip(treebank, folds, strict=True) if own != fold]
        test = [entry for entry, own in zip(treebank, folds, strict=True) if own == fold]
        assert not {entry.word for entry in train} & {entry.word for entry in test}
        expected += [mg.score(test, mg.train(kind, train, alpha=a)).logprob.sum() for a in alphas]
    assert table.logprob.tolist() == pytest.approx(expected)
    assert table.best.tolist() == (expected == expected.max()).tolist()


def test_no_smoothing_never_wins_by_dropping_unknown_words(treebank):
    table = cross_validate("pcfg", treebank, alpha=[0, 0.1])
    assert table.impossible[0] > 0
    assert table.perplexity[0] == math.inf
    assert table.best.tolist() == [False, True]
    assert not cross_validate("pcfg", treebank, alpha=0).best.any()


def test_a_word_that_no_alpha_allows_is_left_out_of_every_row(treebank):
    table = cross_validate("pcfg", [*treebank, *read_treebank(["(N ness)"])], alpha=[0.1, 1])
    assert table.left_out.tolist() == [1, 1]
    assert table.words.tolist() == [120, 120]


def test_any_setting_can_be_swept(treebank):
    table = cross_validate("character", treebank, alpha=0.1, order=[1, 2])
    assert table[["order", "best"]].values.tolist() == [[1, False], [2, True]]


def test_models_that_do_not_sum_to_one_are_refused(treebank):
    class Careless(mg.WordModel):
        kind = "careless"

        def learn(self, data):
            pass

        def logprob(self, morphemes):
            return -3.0 * len(morphemes)

    with pytest.raises(mg.ModelError, match="every unknown form the same"):
        perplexity(treebank, Careless().fit(treebank))
    with pytest.raises(mg.OptionError, match="end off"):
        cross_validate("morpheme", treebank, preset="paper", weighting="type")
    with pytest.raises(mg.OptionError, match="spell_unknown off"):
        perplexity(treebank, mg.train("character", treebank, spell_unknown=False))
