"""What the English default makes of words: the product's first impression."""

import random

import pytest
from english_checks import minimal_pairs_right, novel_words_right

import morphgram as mg


@pytest.fixture(scope="module", params=["pcfg", "fragment"])
def parser(request):
    return mg.load(request.param)


def best(word, parser):
    return mg.parse(word, parser).iloc[0]


def test_unlockable_has_both_readings(parser):
    assert set(mg.parse("unlockable", parser, k=2).tree) == {
        "(A un (A (V lock) able))",
        "(A (V un (V lock)) able)",
    }


@pytest.mark.parametrize(
    ("word", "tree"),
    [
        ("unpredictable", "(A un (A (V predict) able))"),
        ("unblickable", "(A un (A (V blick) able))"),
        ("Unhappiness", "(N (A un (A happy)) ness)"),
        ("readability", "(N (A (V read) able) ity)"),
        ("cats", "(NNS (N cat) s)"),
        ("walked", "(VBD (V walk) ed)"),
        (
            "undeundestabilizablizeable",
            "(A un (A (V de (V (A un (A (V de (V (A stable) ize)) able)) ize)) able))",
        ),
    ],
)
def test_trees(parser, word, tree):
    assert (best(word, parser).tree, best(word, parser).grammatical) == (tree, True)


@pytest.mark.parametrize(
    ("word", "morphemes"),
    [
        ("stopper", "stop+er"),
        ("anti-missile", "anti+missile"),
        ("rehumanizing", "re+human+ize+ing"),
        ("wugs", "wug+s"),
        ("zibbed", "zib+ed"),
        ("blicker", "blick+er"),
        ("UN+Happy+ness", "un+happy+ness"),
    ],
)
def test_morphemes(parser, word, morphemes):
    assert best(word, parser).morphemes == morphemes


def test_devourness_is_ungrammatical_and_timidness_is_not(parser):
    assert mg.parse(["devourness", "timidness"], parser).grammatical.tolist() == [False, True]


def test_teacher_outscores_readize_and_gibberish():
    draw = random.Random(1)
    gibberish = ["".join(draw.choices("bcdfghjkmpqstvwxz", k=6)) for _ in range(500)]
    gibberish += ["xqzzt", "xqzzts", "xqzztness", "unxqzzt", "asdfghjkl", "qqqq", "12345", "!!"]
    teacher, readize, *others = mg.score(["teacher", "readize", *gibberish]).slor
    assert teacher > readize
    assert not [word for word, slor in zip(gibberish, others, strict=True) if slor >= teacher]


def test_novel_words_are_segmented_right(parser):
    right = novel_words_right(parser)
    assert len(right) == 200
    assert right.mean() >= 0.9


def test_slor_prefers_the_base_that_an_affix_selects():
    assert minimal_pairs_right("pcfg").mean() >= 0.95


def test_parse_gives_an_attested_word_its_known_tree_and_score_stays_with_the_pcfg():
    assert mg.parse("irresponsibility").tree[0] == "(N (A in (A (N response) able)) ity)"
    assert mg.score("teacher").model[0] == "pcfg"


def test_the_paper_preset_parses_with_the_papers_pcfg():
    expected = mg.parse("unlockable", mg.load("pcfg", preset="paper"))
    assert mg.parse("unlockable", preset="paper").equals(expected)


def test_the_paper_preset_has_no_inflection():
    assert "NNS" in mg.load().rules.categories
    assert set(mg.load(preset="paper").rules.categories) <= set("NVABPQ")
