import nltk
import pandas as pd
import pytest
from simulated_pairs import paradigms, words

import morphgram as mg
from corpora_tools import Pair, read_pairs
from morphgram.evaluation import forms

PLURALS = [(stem, stem + "s") for stem in ("cat", "dog", "hen", "pig")]
GOLD = [("cow", "cows"), ("ox", "oxen"), ("mouse", "mice"), ("fish", "fish"), ("fish", "fishs")]


@pytest.fixture(scope="module")
def model():
    return mg.train("analogy", PLURALS)


def test_the_metrics_agree_with_nltk_and_any_variant_is_right(model):
    distance = nltk.edit_distance("oxs", "oxen") + nltk.edit_distance("mouses", "mice")
    found = mg.evaluate_forms(GOLD, model)
    assert found.metrics == {"forms": 4, "accuracy": 0.5, "edit_distance": distance / 4}
    assert found.predictions.predicted.tolist() == ["cows", "oxs", "mouses", "fishs"]


def test_the_command(model, run, tmp_path):
    model.save(saved := tmp_path / "plurals.mgm")
    pd.DataFrame(GOLD, columns=["base", "derived"]).to_csv(gold := tmp_path / "g.csv", index=False)
    result = run("evaluate", "forms", gold, "-m", saved, "--predictions", tmp_path / "p.csv")
    assert result.stdout.splitlines()[:3] == ["metric\tvalue", "forms\t4", "accuracy\t0.5"]
    assert pd.read_csv(tmp_path / "p.csv").edit_distance.tolist() == [0, 2, 4, 0]
    assert "accuracy\t" in run("evaluate", "forms", gold, "-m", "mgl", "--folds", 2).stdout
    assert "tests the English default" in run("evaluate", "forms", gold, "-m", "mgl").stderr


def test_a_form_that_cannot_be_asked_for_counts_as_wrong(caplog):
    model = mg.train("analogy", paradigms(words(10), ["N;NOM;SG", "N;GEN;SG"]))
    gold = [Pair("wug", "wugn", cell="N;GEN;SG"), Pair("wug", "wugka", cell="N;DAT;SG")]
    assert mg.evaluate_forms(gold, model).metrics["accuracy"] == 0.5
    assert "1 form(s) could not be asked for" in caplog.text


def test_recalled_words_are_pointed_out(caplog):
    mg.evaluate_forms([*PLURALS, *GOLD], mg.train("maxent", PLURALS))
    assert "recalls 4 of these 9 rows" in caplog.text


def test_no_fold_is_trained_on_a_lemma_that_it_tests(monkeypatch):
    lemmas, seen = words(12), []
    train = forms.train

    def watched(kind, pairs, **options):
        seen.append({pair.base for pair in pairs})
        return train(kind, pairs, **options)

    monkeypatch.setattr(forms, "train", watched)
    pairs = paradigms(lemmas, ["N;GEN;SG", "N;DAT;SG"])
    found = mg.evaluate_forms(pairs, "analogy", folds=3)
    tested = [set(found.predictions.base[start : start + 8]) for start in (0, 8, 16)]
    assert [set(lemmas) - known for known in seen] == tested
    assert set().union(*tested) == set(lemmas)
    assert mg.evaluate_forms(pairs[::-1], "analogy", folds=3).metrics == found.metrics


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"model": "mgl", "folds": 1}, "from 2 to the 4 lemmas"),
        ({"model": "mgl", "folds": 5}, "from 2 to the 4 lemmas"),
        ({"model": "mgl", "folds": 2, "seed": -1}, "0 or more"),
        ({"model": "plurals.mgm", "folds": 2}, "give a kind"),
        ({"model": "pcfg", "folds": 2}, "needs a PairModel"),
        ({"model": "mgl", "features": "ipa"}, "needs folds"),
    ],
)
def test_wrong_options(options, problem):
    with pytest.raises(mg.MorphgramError, match=problem):
        mg.evaluate_forms(GOLD, **options)


def test_several_cells_are_not_put_to_a_model_of_one(model):
    with pytest.raises(mg.InputError, match="10 cells"):
        mg.evaluate_forms(paradigms(["wug"]), model)


def test_real_italian_paradigms(shared):
    folder = next(shared("data/upstream/sigmorphon/2023InflectionST").glob("*/part1/data"))
    model = mg.train("maxent", read_pairs(folder / "ita.trn")[:3000])
    assert mg.evaluate_forms(folder / "ita.dev", model).metrics["accuracy"] > 0.85
