import itertools
import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles.pcfg import entries, leaves, treebanks

import morphgram as mg
from morphgram.segmentation import Vocabulary
from morphgram.segmentation.roots import RootModel

TREEBANK = [
    ("happiness", "(N (A happy) ness)"),
    ("kindness", "(N (A kind) ness)"),
    ("stopper", "(N (V stop) er)"),
    ("teacher", "(N (V teach) er)"),
    ("baker", "(N (V bake) er)"),
    ("readability", "(N (A (V read) able) ity)"),
    ("irregular", "(A in (A regular))"),
    ("anti-missile", "(N anti (N missile))"),
    ("häuslich", "(A (N Haus) lich)"),
    ("pronunciabile", "(A (V (N pronuncia) are) abile)"),
    ("книжный", "(A (N книга) ный)"),
    *((word, f"({label} {word})") for label, word in map(str.split, [
        "A lazy", "V chop", "V wake", "A rational", "N Maus", "N denuncia", "N дорога", "N cat",
    ])),
]  # fmt: skip


@pytest.fixture(scope="module")
def model():
    return mg.train("pcfg", TREEBANK)


@pytest.mark.parametrize(
    ("spelling", "morphemes"),
    [
        ("laziness", "lazy+ness"),
        ("chopper", "chop+er"),
        ("waker", "wake+er"),
        ("teachability", "teach+able+ity"),
        ("irrational", "in+rational"),
        ("anticat", "anti+cat"),
        ("mäuslich", "Maus+lich"),
        ("denunciabile", "denuncia+are+abile"),
        ("дорожный", "дорога+ный"),
    ],
)
def test_a_spelling_change_seen_once_works_both_ways(model, spelling, morphemes):
    assert morphemes in mg.parse(spelling, model, k=5).morphemes.tolist()
    assert model.segmenter.spell(morphemes.split("+")) == spelling


def test_a_doubled_letter_belongs_to_the_morpheme_that_ends_in_it():
    model = mg.train("pcfg", [("muddiness", "(N (A (N mud) y) ness)"), "(N bud)"])
    assert model.segmenter.spell(["bud", "y", "ness"]) == "buddiness"


def test_the_segmenter_alone_finds_morphemes(model):
    found = model.segmenter.segment(["laziness", "chopper", "blickability", "ness"])
    assert found == ["lazy+ness", "chop+er", "blick+able+ity", ""]


def test_capitals_hyphens_and_decomposed_accents(model):
    typed = ["KINDNESS", "Kind-ness", "anti cat", "ma\u0308uslich", " teacher "]
    rows = mg.parse(typed, model)
    assert rows.word.tolist() == typed
    assert rows.morphemes.tolist() == [
        "kind+ness",
        "kind+ness",
        "anti+cat",
        "Maus+lich",
        "teach+er",
    ]


@given(treebanks, st.data())
def test_a_raw_word_gets_the_best_tree_of_all_its_segmentations(treebank, data):
    # Doubling a form makes some spellings divide in several ways.
    treebank = [*treebank, ("N", "xx"), ("V", ("N", "r"), "xs")]
    word = "".join(leaves(data.draw(st.sampled_from(treebank))))[:7]
    model = mg.PCFG(alpha=0).fit(entries(treebank))
    (attested,) = model.segmenter.known.morphemes([word])
    assert attested in ("", mg.parse(word, model).morphemes[0])
    # Every word is new to a grammar that lists none.
    model = mg.read_grammar(re.sub("%word.*", "", mg.write_grammar(model)))
    cuts = itertools.product(["", "+"], repeat=len(word) - 1)
    readings = ["".join(map("".join, zip(word, [*cut, ""], strict=True))) for cut in cuts]
    words = model.segmenter.encode(readings)
    row = mg.parse(word, model).iloc[0]
    best, total = model.logprobs(words, viterbi=True).max(), np.exp(model.logprobs(words)).sum()
    if best == -np.inf:
        assert row.note.startswith("no analysis")
    else:
        assert (row.logprob, row.posterior) == pytest.approx((best, math.exp(best) / total))


@given(st.lists(st.text(max_size=12), max_size=5))
def test_any_text_keeps_its_row_and_scores_as_its_morphemes_do(model, words):
    parsed, scored = mg.parse(words, model), mg.score(words, model, viterbi=True)
    assert parsed.word.tolist() == scored.word.tolist() == words
    has_tree = (parsed.tree != "").to_numpy(bool)
    has_stray = ["has the stray character" in note for note in parsed.note]
    assert has_tree.tolist() == ((parsed.note == "") | np.array(has_stray, bool)).tolist()
    assert not parsed.grammatical[parsed.note != ""].any()
    assert parsed.logprob[has_tree].tolist() == pytest.approx(scored.logprob[has_tree].tolist())


@pytest.mark.parametrize("word", ["er" * 100, "cat" * 66, "a" * 200, "anti-" * 39 + "cat"])
def test_the_longest_words_parse(model, word):
    assert math.isfinite(mg.parse(word, model, k=3).logprob.sum(skipna=False))


def test_the_letters_of_roots_are_a_distribution():
    roots = RootModel(["ab", "ba", "abb", "b", "aab"] * 200)
    strings = ["".join(s) for size in range(15) for s in itertools.product("ab", repeat=size)]
    assert 0.999 < np.exp(roots.logprobs(strings)).sum() <= 1


@given(st.lists(st.text("ab+\\ ", min_size=1), min_size=1))
def test_joining_morphemes_can_be_undone(morphemes):
    assert Vocabulary.split(Vocabulary.join(morphemes)) == morphemes
