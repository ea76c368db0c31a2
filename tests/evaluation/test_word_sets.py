import shutil

import numpy as np
import pandas as pd
import pytest

import corpora_tools as ct
import morphgram as mg
from corpora_tools.datasets.catalogue import dataset
from corpora_tools.datasets.download import _local
from morphgram.evaluation.word_sets import word_set_rows, word_sets

WORDS = ["blick", "bnick", "meekth", "walrusish", "goed", "unfunky", "lbim", "spoonless"]


@pytest.fixture
def public(shared, tmp_path, monkeypatch):
    """The public files, in a cache of their own."""
    monkeypatch.setattr("corpora_tools.datasets.download.cache_dir", lambda: tmp_path)
    for name in ("daland", "derosa", "elp-nonwords"):
        remote = dataset(name).files["responses"]
        _local(name, remote).parent.mkdir(parents=True)
        shutil.copy(shared(f"data/upstream/{remote.path}"), _local(name, remote))


@pytest.mark.parametrize("file", ["daland.tsv", "derosa.tsv", "elp-nonwords.tsv.gz"])
def test_a_set_is_what_was_tidied_independently(public, shared, file):
    tidied = pd.read_csv(shared(f"data/judgments/{file}"), sep="\t", keep_default_na=False)
    found = {rating.word: rating.rating for rating in ct.read_ratings(file.partition(".")[0])}
    assert found == pytest.approx(dict(tidied.iloc[:, :2].to_numpy()), abs=1e-3)


def test_the_english_judge_predicts_ratings_that_it_was_not_fitted_on(public):
    (row,) = word_set_rows(["judge"], names=["daland"])
    assert (row.set, row.model, row.n) == ("daland", "judge", 96)
    assert row.r > 0.82 > row.reference


def test_a_set_of_another_language_never_meets_the_english_default(public):
    with pytest.raises(mg.InputError, match="needs a treebank"):
        list(word_sets(names=["derosa"]))


def test_rows_are_the_correlations_of_mean_ratings(tmp_path):
    ratings = np.random.default_rng(0).integers(1, 8, 16)
    trials = pd.DataFrame({"word": 2 * WORDS, "rating": ratings, "class": 2 * list("aaabbbbb")})
    trials.to_csv(tmp_path / "own.ratings.tsv", sep="\t", index=False)
    items = trials.groupby(["word", "class"], sort=False).rating.mean().reset_index()
    judged, scored = word_set_rows(["judge", "pcfg"], tmp_path, names=["own"])
    for row, scores in (judged, mg.judge(WORDS).acceptability), (scored, mg.score(WORDS).logprob):
        both = items[["rating"]].assign(score=scores)
        centred = both - both.groupby(items["class"]).transform("mean")
        assert row[2:5] == pytest.approx((8, both.corr().iloc[0, 1], centred.corr().iloc[0, 1]))
    (slor,) = word_set_rows(["pcfg"], tmp_path, names=["own"], measure="slor")
    assert slor.n == mg.score(WORDS).slor.count() < 8


def test_a_choice_is_compared_with_a_difference_under_the_sets_own_treebank(tmp_path):
    choices = pd.DataFrame({"word": WORDS[:4], "rival": WORDS[4:], "rating": [0.1, 0.9, 0.4, 0.5]})
    choices.to_csv(tmp_path / "own.ratings.tsv", sep="\t", index=False)
    (tmp_path / "own.train.tsv").write_text("word\ttree\nbnick\t(N bnick)\ngoed\t(V (V go) ed)\n")
    (row,) = word_set_rows(["character"], tmp_path, names=["own"])
    scores = mg.score(WORDS, mg.train("character", tmp_path / "own.train.tsv")).logprob.to_numpy()
    assert row.r == pytest.approx(np.corrcoef(scores[:4] - scores[4:], choices.rating)[0, 1])
    assert np.isnan(row.within_r)
