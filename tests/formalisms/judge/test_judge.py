"""A judge trained on an invented language, with vowel harmony and two classes of noun."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import morphgram as mg
from corpora_tools.records import Entry

BACK, FRONT = "aou", "ei"


def stems(seed, count):
    draw = Random(seed)
    found = {}
    while len(found) < count:
        vowels = draw.choice([BACK, FRONT])
        syllables = [draw.choice("ptksmlr") + draw.choice(vowels) for _ in range(3)]
        found["".join(syllables) + draw.choice("mlr")] = vowels == BACK
    return found


KNOWN = stems(0, 360)
NOUNS, VERBS, ANIMALS = (list(KNOWN)[start::3] for start in range(3))


def treebank():
    entries = []
    for category, words, flags, suffixes in [
        ("N", NOUNS, (), ["ben", "ban"]),
        ("V", VERBS, (), ["dik", "duk"]),
        ("N", ANIMALS, ["animate"], ["zef", "zof"]),
    ]:
        for place, stem in enumerate(words):
            suffix = suffixes[KNOWN[stem]]
            entries.append(Entry(stem, (category, stem), flags=frozenset(flags)))
            if place >= 20:
                entries.append(Entry(stem + suffix, ("X", (category, stem), suffix)))
    return [*entries, Entry("fuzi", ("X", ("V", VERBS[0]), "duk"))]


@pytest.fixture(scope="module")
def judge():
    return mg.train("judge", treebank(), reranker="none")


def wins(judge, pairs):
    better, worse = (judge.judge_table(side)["acceptability"] for side in zip(*pairs, strict=True))
    return np.mean(better > worse)


def test_it_learns_harmony_on_new_stems(judge):
    new = {stem: is_back for stem, is_back in stems(1, 60).items() if stem not in KNOWN}
    pairs = [
        (s + "ban", s + "ben") if is_back else (s + "ben", s + "ban") for s, is_back in new.items()
    ]
    assert wins(judge, pairs) > 0.95


def test_it_learns_categories_and_flags(judge):
    def forms(stems, *suffixes):
        return [tuple(stem + each[KNOWN[stem]] for each in suffixes) for stem in stems[1:20]]

    nominal, verbal = ["ben", "ban"], ["dik", "duk"]
    assert wins(judge, forms(VERBS, verbal, nominal) + forms(NOUNS, nominal, verbal)) > 0.9
    # Only a flag tells the two classes of noun apart.
    rows = judge.knowledge.affinities.weights.rows()
    flag = {affix: weight for cue, affix, weight in rows if cue == "is flagged animate"}
    assert max(flag["-ben"], flag["-ban"]) < 0 < min(flag["-zef"], flag["-zof"])


def test_an_irregular_form_in_the_treebank_blocks_the_regular_one(judge):
    frame = mg.judge([VERBS[0] + "duk", "fuzi"], judge)
    assert frame.reason.tolist() == ["blocked by fuzi", "attested"]
    assert frame.acceptability[0] < 0.5 < frame.acceptability[1]


def test_the_words_of_a_lexicon_are_attested():
    judge = mg.train("judge", treebank()[:20], lexicon=[Entry("zorp", ("N", "zorp"))])
    assert mg.judge("zorp", judge).reason[0] == "attested"


@given(st.lists(st.text(max_size=12) | st.sampled_from([*NOUNS[:3], "lem+ban"]), max_size=6))
def test_every_string_has_a_score_of_its_own(judge, words):
    table = judge.judge_table(words)
    assert ((table["acceptability"] >= 0) & (table["acceptability"] <= 1)).all()
    assert all(table["reason"])
    for word, score, reason in zip(words, table["acceptability"], table["reason"], strict=True):
        alone = judge.judge_table([word])
        assert (alone["acceptability"][0], alone["reason"][0]) == (pytest.approx(score), reason)


def test_only_a_word_past_the_limit_has_none(judge):
    frame = mg.judge(["pa" * 100, "pa" * 101], judge)
    assert frame.acceptability.isna().tolist() == [False, True]
    assert "limit" in frame.reason[1]


@pytest.mark.parametrize("trees", ["(N cat)", "(N a)", "(N 猫) (N (N 猫) 们)"])
def test_the_smallest_treebanks_will_do(trees, tmp_path):
    (tmp_path / "few.trees").write_text(trees, encoding="utf-8")
    mg.train("judge", tmp_path / "few.trees").save(tmp_path / "few.mgm")
    scores = mg.judge(["cat", "猫们们", "a+a"], tmp_path / "few.mgm").acceptability
    assert scores.between(0, 1, "neither").all()


def test_the_listed_weights_are_those_that_score(judge):
    table = judge.rule_table()
    weights = dict(
        zip(zip(table["affix"], table["feature"], strict=True), table["weight"], strict=True)
    )
    assert weights["-ban", "has last vowel(s) i"] < 0 < weights["-ban", "has last vowel(s) o"]
    word = NOUNS[3] + "ban"
    evidence = judge.evidence([word])[2]
    listed = sum(weights.get(("-ban", cue), 0) for cue in [*evidence.cues[0], "baseline"])
    assert evidence.affinity[0] == pytest.approx(listed, abs=1e-4)
    total = sum(weights["", name] * values[0] for name, values in evidence.predictors().items())
    assert mg.judge(word, judge).acceptability[0] == pytest.approx(1 / (1 + np.exp(-total)))
