"""The English default of `wug`."""

import pytest

import morphgram as mg
from corpora_tools import english
from morphgram.api.wugs import default_kind


def best(bases):
    return mg.wug(bases, k=1).derived.tolist()


def test_every_attested_verb_gets_an_attested_past_first():
    pasts = {}
    for pair in english.verb_pairs(sound=False, frequencies=True):
        pasts.setdefault(pair.base, set()).add(pair.derived)
    verbs = [verb for n, verb in enumerate(pasts) if n % 20 == 0 or verb + "ed" not in pasts[verb]]
    verbs = verbs[::4]
    assert [v for v, past in zip(verbs, best(verbs), strict=True) if past not in pasts[v]] == []
    assert best(["put", "panic", "shy", "go", "/ɡoʊ/"]) == [
        *("put", "panicked", "shied", "went", "/wɛnt/")
    ]


def test_new_verbs_follow_the_spelling_rules():
    pasts = {"wug": "wugged", "chool": "chooled", "cho": "choed", "blarry": "blarried"}
    pasts |= {"frolnic": "frolnicked", "snobe": "snobed", "ploy": "ployed", "drix": "drixed"}
    pasts |= {"gorbit": "gorbited", "squab": "squabbed", "Zorp": "Zorped", "/wʌɡ/": "/wʌɡd/"}
    assert best(list(pasts)) == list(pasts.values())


@pytest.mark.parametrize(
    "pair",
    [
        *("put puted", "panic paniced", "chool choold", "cho chod", "shy shyd", "go god"),
        *("blarry blarryd", "snobe snobeed", "wug wuged", "drix drixxed", "blick blickd"),
        *("/blɪk/ /blɪkd/", "/wʌɡ/ /wʌɡt/", "/flɪt/ /flɪtt/"),
    ],
)
def test_an_impossible_form_scores_low(pair):
    assert mg.load("maxent").score_pairs([pair.split()]).score[0] < 0.15


def test_an_island_of_irregulars_attracts_a_new_verb():
    assert mg.wug("spling", k=3).derived.tolist() == ["splinged", "splung", "splang"]


def test_a_preset_or_a_statistic_of_rules_asks_for_the_rule_learner():
    assert mg.wug("spling", statistic="raw-type").equals(
        mg.wug("spling", "mgl", statistic="raw-type")
    )
    assert default_kind(preset="plain") == "mgl"
