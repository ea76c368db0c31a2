import math
from functools import cache

import numpy as np
import pytest
from simulated_pairs import accuracy, vowels_of, words

import morphgram as mg
from morphgram.formalisms.ensemble import format_1
from morphgram.formalisms.ensemble.blend import COSTS, TERMS, Evidence, blended

STEMS = words(300)
RECIPE = {
    "weights": dict(zip(TERMS, [1, 1, 2, 0], strict=True)),
    "powers": dict(zip([*COSTS, "rivals"], [1, 0, 2, 0.5], strict=True)),
}


def test_the_blend_by_hand():
    # Shares of 0, 0.5 and 1 are their own log odds, on that scale.
    values = [
        [1, 1, 0.5, 0, 0, 9, 0],
        [0.5, math.nan, math.nan, math.nan, math.log(2), 0, 0],
        [1, 1, 1, 1, 0, 0, math.log(2)],
        [0.5, 0.5, 0, 1, 0, 0, 0],
    ]
    evidence = Evidence(np.array(values), np.array([0, 0, 0, 1]), np.array([1, 1, 0, 1], bool))
    assert blended(evidence, RECIPE) == pytest.approx([0.75, 0.25, 0.25 / 1.25**0.5, 0.5])


def test_the_terms_of_format_1_by_hand():
    evidence = format_1.Evidence(0.6, 0.2, 0.25, 0.1, np.log(3), np.log(0.25), 0.64)
    terms = {"rules": 0.6, "bare-rules": 0.45, "rule-share": 0.75, "analogy": 0.5, "ndl": 0.1}
    assert evidence.predictors(0.5, 0.5) == pytest.approx({n: 0.4 * v for n, v in terms.items()})


@pytest.mark.parametrize(
    "change",
    [
        lambda w: w + ("nek" if vowels_of(w)[-1] in "ei" else "nak"),
        lambda w: w + ("ku" if len(vowels_of(w)) == 2 else "ta"),
    ],
)
def test_what_rules_alone_cannot_state(change):
    model = mg.train("ensemble", [(stem, change(stem)) for stem in STEMS[:200]])
    assert accuracy(model, STEMS[200:], change) >= 0.95


@cache
def plurals():
    stems = [onset + vowel for onset in "ptkbdgmnlfvszɹ" for vowel in "æɪʊɛɑʌiu"]
    pairs = [(s + c, s + c + "sz"[c not in "ptk"]) for s in stems for c in "ptkbdgmnlɹ"]
    pairs += [(s + "f", s + ("fs" if n % 4 else "vz")) for n, s in enumerate(stems[::2])]
    return mg.train("ensemble", pairs)


def test_a_sequence_that_the_language_lacks_stays_down():
    for stem in ("blæ", "stʊ", "kɹi"):
        asked = [(stem + "f", stem + ending) for ending in ("fs", "vz", "fz")]
        faithful, voiced, impossible = plurals().pair_table(asked)["score"]
        assert min(faithful, voiced) > 2 * impossible


def test_a_score_does_not_depend_on_the_rivals_that_are_asked_for():
    rivals = [("blæf", form) for form in ("blævz", "blæfs", "blæf", "blæfɪz", "bluf")]
    alone = [plurals().pair_table([pair])["score"][0] for pair in rivals]
    assert plurals().pair_table(rivals)["score"] == pytest.approx(alone)


def test_a_prefixing_language_is_read_from_its_end():
    pairs = [(stem, stem + "ui"[stem[-1] in "nlsk" and n % 5 > 0]) for n, stem in enumerate(STEMS)]
    scores = []
    for step in (1, -1):
        turned = [(base[::step], form[::step]) for base, form in pairs]
        model = mg.train("ensemble", turned[:200])
        rows = model.pair_table(turned[200:], "stem-first")["score"]
        bases, derived = (
            [tuple(form) for form in side] for side in zip(*turned[200:], strict=True)
        )
        own = model._maxent.judge_in(bases, derived, [model.context_of(None)] * 100, "probability")
        found = [each.source.found[step < 0].probability for each in own]
        scores.append(np.corrcoef(rows.argsort().argsort(), np.argsort(found).argsort())[0, 1])
    assert scores == pytest.approx([1, 1])


def test_only_a_language_with_unchanged_words_doubts_a_base_that_looks_derived():
    pairs = [(stem, stem + "ed") for stem in STEMS[:60]]

    def bareness(model):
        bases = [tuple("kaped"), tuple("kapa")]
        asked = [[(*base, "e", "d")] for base in bases]
        weighed = model.weigh(bases, [model.context_of(None)] * 2, asked)
        return [each.evidence.values[each.asked[0], len(TERMS)] for each in weighed]

    assert bareness(mg.train("ensemble", pairs)) == [0, 0]
    doubted, plain = bareness(mg.train("ensemble", [*pairs, ("put", "put")]))
    assert doubted > 0.9 > 0.1 > plain


def test_real_english_plurals_without_a_list_of_illicit_sequences(shared):
    model = mg.train("ensemble", shared("data/wug/eng-plural-variants.train.tsv"))
    bases = [f"{start} f" for start in ("b ˈ eɪ", "k ˈ ɛ l", "z ˈ u", "t ˈ ɑ ɹ", "p l ˈ i")]
    voiced = model.pair_table([(base, f"{base[:-1]}v z") for base in bases])["score"]
    assert (voiced > model.pair_table([(base, f"{base} z") for base in bases])["score"]).all()
