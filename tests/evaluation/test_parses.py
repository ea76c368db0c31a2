import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import morphgram as mg
from corpora_tools.penn import parse_tree
from corpora_tools.records import Entry
from morphgram.evaluation.parses import edit_distance, evaluate_parses


def entries(**trees):
    return [Entry(word, parse_tree(tree)) for word, tree in trees.items()]


TRAIN = entries(
    teacher="(N (V teach) er)",
    unlockable="(A un (A (V lock) able))",
    kindness="(N (A kind) ness)",
    unkind="(A un (A kind))",
)
# The model gives these the trees of TRAIN, and unkindness (N (A un (A kind)) ness).
GOLD = entries(
    teacher="(N (N (V teach)) er)",
    unlockable="(A (V un (V lock)) able)",
    kindness="(N kindness)",
    unkindness="(N (A un (A kind)) ness)",
)


def metrics(gold, model, **options):
    frame = evaluate_parses(gold, model, **options)
    return dict(zip(frame["metric"], frame["value"], strict=True))


@pytest.fixture(scope="module")
def model():
    return mg.train("fragment", TRAIN)


def test_each_metric_has_the_value_worked_out_on_paper(model):
    found = metrics(GOLD, model)
    expected = {
        "words": 4,
        "unanalysed": 0,
        "segmentation_accuracy": 3 / 4,
        "morpheme_precision": 8 / 10,
        "morpheme_recall": 8 / 9,
        "morpheme_f1": 16 / 19,
        "edit_distance": 1 / 4,
        "tree_accuracy": 2 / 4,
        "constituent_f1": 2 * 4 / (5 + 6),
        "labelled_tree_accuracy": 1 / 4,
        "labelled_constituent_f1": 2 * 4 / (5 + 6),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert list(found) == [*expected, *(f"unseen_{name}" for name in expected)]
    assert (found["unseen_words"], found["unseen_labelled_tree_accuracy"]) == (1, 1)


def test_a_wrong_label_counts_only_in_the_labelled_metrics(model):
    found = metrics(entries(teacher="(A (V teach) er)"), model)
    assert found["tree_accuracy"] == found["constituent_f1"] == 1
    assert found["labelled_tree_accuracy"] == found["labelled_constituent_f1"] == 0


def test_a_gold_with_one_label_has_no_labelled_metrics(model):
    found = metrics(entries(teacher="(S (S teach) er)"), model)
    assert found["tree_accuracy"] == 1
    assert not any("labelled" in name for name in found)
    assert found["unseen_words"] == 0
    assert math.isnan(found["unseen_segmentation_accuracy"])


def test_unseen_words_are_never_guessed(model):
    pcfg = mg.train("pcfg", TRAIN)
    assert not any("unseen" in name for name in metrics(GOLD, pcfg))
    assert metrics(GOLD, pcfg, train=TRAIN)["unseen_words"] == 1
    with pytest.raises(mg.OptionError, match="other words"):
        metrics(GOLD, model, train=TRAIN[1:])


def test_a_model_without_trees_gets_segmentation_metrics():
    found = metrics(GOLD, mg.train("hmm", TRAIN))
    assert found["segmentation_accuracy"] == 3 / 4
    assert list(found)[-1] == "edit_distance"


def test_a_segmentation_gold_gets_segmentation_metrics(model, tmp_path):
    path = tmp_path / "gold.tsv"
    path.write_text("teacher\tteach @@er\t010\nUnkind\tUn @@kind\t010\n")
    found = metrics(path, model)
    assert (found["segmentation_accuracy"], found["edit_distance"]) == (0.5, 0.5)
    assert not any("tree" in name for name in found)
    assert metrics(path, model, ignore_case=True)["segmentation_accuracy"] == 1


def test_a_word_with_no_analysis_counts_as_wrong():
    found = metrics(
        entries(teacher="(N (V teach) er)", zzz="(N zzz)"), mg.train("pcfg", TRAIN, alpha=0)
    )
    assert (found["unanalysed"], found["tree_accuracy"], found["edit_distance"]) == (1, 0.5, 1.5)
    assert (found["morpheme_precision"], found["morpheme_recall"]) == (1, 2 / 3)


def test_a_plus_in_a_gold_word_does_not_give_the_answer_away(model):
    gold = [Entry("happy+ness", parse_tree("(N (A happy) ness)"))]
    assert metrics(gold, model)["segmentation_accuracy"] == 0


def test_intervals_resample_words_and_not_rows(model):
    once, tenfold = (evaluate_parses(gold, model, bootstrap=200) for gold in (GOLD, GOLD * 10))
    assert once[2:11].equals(tenfold[2:11])
    assert once.set_index("metric").loc["tree_accuracy"].tolist() == [0.5, 0, 1]


@given(st.text("abc", max_size=7), st.text("abc", max_size=7), st.sampled_from([1, 2]))
def test_edit_distance_is_nltks(first, second, substitution):
    import nltk

    expected = nltk.edit_distance(first, second, substitution_cost=substitution)
    assert edit_distance(first, second, substitution) == expected
