"""The learner against the Java program's output, published predictions, and real lexicons."""

import pandas as pd
import pytest

import morphgram as mg

# Java closes an open side when it merges it with a shorter word, and so finds a narrower rule.
QUIRK = "ɹ ˈ oʊ f"


def table(path):
    return pd.read_csv(path, sep="\t", keep_default_na=False, quoting=3)


@pytest.fixture(scope="module")
def ah2003(shared):
    return mg.train(
        "mgl",
        shared("data/wug/ah2003.train.tsv"),
        features=shared("data/wug/ah2003.features.tsv"),
        illicit=shared("data/wug/ah2003.illicit.txt"),
        preset="ah2003",
    )


@pytest.mark.parametrize(
    ("name", "folder", "rules", "without_quirk"),
    [("top300", "reference/mgl", 866, [6, 3]), ("ah2003", "data/wug", 15_890, [39, 13])],
)
def test_plain_gives_javas_best_rules(shared, name, folder, rules, without_quirk):
    features = shared("data/wug/ah2003.features.tsv")
    model = mg.train("mgl", shared(f"{folder}/{name}.train.tsv"), features=features, preset="plain")
    assert model.summary()["rules"] == rules
    java = table(shared(f"reference/mgl/{name}.plain.best.tsv")).set_index(["base", "derived"])
    ours = model.wug(java.index.unique("base")).set_index(["base", "derived"])
    assert set(ours.index) == set(java.index)
    assert ours.loc[("ɹ ˈ aɪ f", QUIRK), ["scope", "hits"]].tolist() == without_quirk
    java = java.drop(QUIRK, level="derived")
    ours = ours.loc[java.index]
    assert ours[["scope", "hits"]].values.tolist() == java[["scope", "hits"]].values.tolist()
    assert ours.score.tolist() == pytest.approx(java.confidence.tolist(), abs=0.002)


def test_ah2003_follows_the_published_predictions(shared, ah2003):
    ratings = table(shared("data/wug/ah2003.ratings.tsv"))
    ratings["score"] = ah2003.score_pairs(ratings[["base", "derived"]]).score
    for kind in ("regular", "irregular"):
        rows = ratings[ratings["class"] == kind]
        assert rows.score.corr(rows.published_rule) >= 0.98


def test_ah2003_gives_javas_scores_and_phonology(shared, ah2003):
    java = table(shared("reference/mgl/ah2003.full.best.tsv"))
    java = java[java.derived != QUIRK]
    scores = ah2003.score_pairs(java[["base", "derived"]]).score
    assert scores.tolist() == pytest.approx(java.surface_confidence.tolist(), abs=0.003)
    assert ah2003.rewrites == {
        **{f"{s} d": f"{s} t" for s in ("p", "k", "f", "s", "ʃ", "θ", "tʃ")},
        **{f"{s} t": f"{s} d" for s in ("b", "g", "v", "z", "ʒ", "ð", "dʒ")},
        **{f"{a} {b}": f"{a} ə d" for a in "td" for b in "td"},
    }


def test_the_original_files_bring_their_own_features_and_illicit_sequences(shared, ah2003):
    assert mg.train("mgl", shared("data/mgl/CELEXFull.in"), preset="ah2003").summary() == (
        ah2003.summary() | {"segments": "solid", "case": "distinctive"}
    )


@pytest.mark.parametrize("base", ["rabˈado", "rabado"])
def test_rabado_gets_all_four_infinitives(shared, base):
    found = mg.train("mgl", shared("data/wug/italian.train.tsv")).wug(base)
    assert found.derived[0] == "rabadˈare"
    assert set(found.derived[found.score > 0]) >= {"rabˈadere", "rabadˈere", "rabadˈire"}


def test_german_participles_keep_their_ge(shared):
    pairs = table(shared("data/wug/sigmorphon-deu.train.tsv"))[["base", "derived"]]
    held_out = pairs[::5]
    model = mg.train("mgl", pairs.drop(held_out.index))
    circumfixed = held_out[held_out.derived.str.match("g ə .* t$")]
    assert (model.score_pairs(circumfixed).score > 0).mean() > 0.95
    assert model.wug(["ɛrlauən", "ʃtrɪŋən"], k=1).derived.tolist() == ["ɛrlaut", "gəʃtrɪŋt"]
    assert model.wug("ruːtən", k=1).derived[0] == "gəruːtət"
    assert (model.wug(held_out.base, k=1).derived.values == held_out.derived.values).mean() > 0.7
    assert model.score_pairs([("ʃtrɪŋən", "gəʃtrʊŋən")]).score[0] > 0
