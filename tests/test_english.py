"""What the English default makes of words: the product's first impression."""

import csv
import random
from collections import defaultdict
from pathlib import Path

import pytest

import morphgram as mg
from corpora_tools import english
from corpora_tools.trees import is_root


@pytest.fixture(scope="module", params=["pcfg"])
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
    with open(Path(__file__).parent / "data/novel_words.tsv", encoding="utf-8") as file:
        gold = {row["word"]: row["morphemes"] for row in csv.DictReader(file, delimiter="\t")}
    right = mg.parse(list(gold), parser).morphemes == list(gold.values())
    print(f"{parser.kind}: {right.sum()} of {len(gold)} novel words")
    assert len(gold) == 200
    assert right.mean() >= 0.9


def test_slor_prefers_the_base_that_an_affix_selects():
    entries = english.entries(inflection=False)
    categories = defaultdict(set)
    for entry in entries:
        categories[entry.word].add(entry.node[0])
    roots = defaultdict(list)
    for entry in entries:
        if is_root(entry.node) and len(categories[entry.word]) == 1:
            roots[entry.node[0]].append(entry.word)
    frames = (
        "{}+ness A V, {}+ness A N, {}+ity A V, {}+ly A V, {}+able V A, {}+able V N, {}+ment V A, "
        "{}+er V N, {}+less N V, {}+ful N A, {}+ous N V, {}+ize A V, re+{} V A, un+{} A N"
    )
    draw, good, bad = random.Random(0), [], []
    for frame, selected, other in map(str.split, frames.split(", ")):
        good += map(frame.format, draw.sample(roots[selected], 100))
        bad += map(frame.format, draw.sample(roots[other], 100))
    preferred = mg.score(good).slor > mg.score(bad).slor
    print(f"{preferred.sum()} of {len(good)} minimal pairs")
    assert preferred.mean() >= 0.95


def test_the_paper_preset_has_no_inflection():
    assert "NNS" in mg.load().rules.categories
    assert set(mg.load(preset="paper").rules.categories) <= set("NVABPQ")
