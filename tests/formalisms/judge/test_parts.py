"""The judge's parts, each against a slow and plain version."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import edit_distance

from corpora_tools import english
from corpora_tools.penn import parse_tree
from morphgram.formalisms.judge import letters
from morphgram.formalisms.judge.letters import EDGE, Letters, learn_letters
from morphgram.formalisms.judge.neighbours import NO_LETTER, Neighbourhood
from morphgram.formalisms.judge.steps import HEAD, MODIFIER, read_tree

WORDS = st.lists(st.text("abŋ", min_size=1, max_size=5), min_size=1, max_size=25, unique=True)


@given(WORDS, WORDS)
def test_neighbours_are_the_words_one_edit_away(known, words):
    known = sorted(known, key=len)
    found = Neighbourhood(known).of(words)
    assert list(zip(found.words, found.known, strict=True)) == [
        (i, j)
        for i, word in enumerate(words)
        for j, other in enumerate(known)
        if edit_distance(word, other) == 1
    ]
    for word, other, place, own, theirs in zip(*found, strict=True):
        added = "" if theirs == NO_LETTER else chr(theirs)
        assert words[word][:place] + added + words[word][place + (own >= 0) :] == known[other]


def plain_surprise(training, word):
    """Interpolated Kneser-Ney, reading from the end, written from the definition."""

    def grams(text):
        marked = f"#{text[::-1]}#"
        return [marked[max(0, end - letters.ORDER) : end] for end in range(2, len(marked) + 1)]

    seen = Counter(g[n:] for text in training for g in grams(text) for n in range(len(g)))
    extensions = Counter(gram[1:] for gram in seen if len(gram) > 1)
    counts = {gram: extensions[gram] or count for gram, count in seen.items()}
    discount = [0, 0.85, 1.3, 1.7]

    def probability(gram):
        if not gram:
            return 1 / (len(set("".join(training))) + 2)
        rivals = [n for other, n in counts.items() if other[:-1] == gram[:-1]]
        if not rivals:
            return probability(gram[1:])
        own, spare = counts.get(gram, 0), sum(discount[min(n, 3)] for n in rivals)
        return (own - discount[min(own, 3)] + spare * probability(gram[1:])) / sum(rivals)

    return np.mean([(-math.log(probability(gram))) ** letters.POWER for gram in grams(word)])


@given(WORDS, st.lists(st.text("abŋz", min_size=1, max_size=8), min_size=1, max_size=4))
def test_typicality_is_that_of_a_kneser_ney_model(training, words):
    state = learn_letters(training)
    expected = [
        (state["typical"] - plain_surprise(training, word))
        * (len(word) + 1)
        / (len(word) + 1 + letters.PRIOR_LETTERS)
        for word in words
    ]
    assert Letters(state, len(training)).typicality(words) == pytest.approx(expected, abs=1e-4)


def test_vowels_are_found_in_any_script():
    words = sorted({pair.base for pair in english.verb_pairs(sound=False) if pair.base.isalpha()})
    assert learn_letters(words)["vowels"] in ("aeiou", "aeiouy")
    runes = {code: 0x16A0 + code - ord("a") for code in range(ord("a"), ord("z") + 1)}
    found = learn_letters([word.translate(runes) for word in words])["vowels"]
    assert set("aeiou".translate(runes)) <= set(found)
    assert set("bdlmnprst".translate(runes)).isdisjoint(found)


def test_clusters_are_counted_once_a_word():
    model = Letters(learn_letters(["patata", "pita", "atapit", "sotopa", "spat"]), 5)
    assert model.clusters("spapt") == [EDGE + "sp", "pt" + EDGE]
    assert [model.count(c) for c in ("t", EDGE + "p", "t" + EDGE, EDGE + "t")] == [4, 2, 2, 0]


@pytest.mark.parametrize(
    ("tree", "steps"),
    [
        ("(V (N table))", []),
        ("(N (A un (A (N hat) ed)) ness)", ["hat -ed", "hat+ed un-", "un+hat+ed -ness"]),
        ("(P ge (V sag) t)", ["sag ge-…-t"]),
        ("(N (N Amt) s (N Zeit))", [f"Amt {MODIFIER}", f"Zeit {HEAD}"]),
        ("(N (V (N hat)) -er)", ["hat -er"]),
    ],
)
def test_a_tree_is_read_as_steps(tree, steps):
    found = read_tree(parse_tree(tree)).steps
    assert [f"{step.base.morphemes} {step.affix}" for step in found] == steps
