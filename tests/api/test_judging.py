"""The English judge, through each of its doors."""

import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from simulated_study import simulate

import morphgram as mg

DATA = Path(__file__).parents[1] / "data/judge"
CONTRASTS = list(csv.DictReader((DATA / "contrasts.tsv").read_text().splitlines(), delimiter="\t"))


def scores(words):
    return mg.judge(words).acceptability.to_numpy()


@pytest.mark.parametrize(
    ("word", "reason"),
    [
        ("meekness", "attested"),
        ("the", "attested"),
        ("meekth", "-th makes no new words"),
        ("goed", "blocked by went"),
        ("outswimmed", "blocked by outswam"),
        ("sheeps", "blocked by sheep"),
        ("childrens", "blocked by children"),
        ("devourness", "-ness attaches to A"),
        ("happyness", "spelled happiness"),
        ("bnick", "no word begins with bn"),
        ("blitn", "no word ends with tn"),
        ("blick", "the root blick is new; a letter away from black"),
        ("walrusish", "a regular use of -ish"),
        ("", "no analysis: the word is empty"),
    ],
)
def test_reasons(word, reason):
    assert mg.judge([word]).reason[0] == reason


def test_an_irregular_form_does_not_block_the_past_of_its_homonym():
    assert scores(["sawed"]) > 0.5 > scores(["wented"])


def test_contrasts():
    better, worse = (scores([row[side] for row in CONTRASTS]) for side in ("better", "worse"))
    assert len(better) == 200
    assert np.mean(better > worse) >= 0.95


def test_free_affixes_on_rare_bases_are_not_punished():
    free = scores((DATA / "free-affixes.txt").read_text().split())
    assert np.mean(free > max(0.5, *scores(["meekth", "devourness"]))) >= 0.9


def test_the_analysis_is_the_one_that_parse_prints():
    words = [row[side] for row in CONTRASTS for side in ("better", "worse")]
    assert mg.judge(words).morphemes.tolist() == mg.parse(words).morphemes.tolist()


def test_the_way_that_a_word_is_typed_changes_nothing():
    typed = ["unfunkiness", "UNFUNKINESS", "*unfunkiness", " un\u200bfunkiness", "un-funkiness"]
    found = scores([*typed, "un+funky+ness"])
    assert found == pytest.approx(np.full(6, found[0]))
    assert scores(pd.DataFrame({"word": typed, "list": 1})) == pytest.approx(found[:5])


def test_morphemes_that_are_fixed_are_judged_as_such():
    frame = mg.judge(["carpet", "car+pet", "go+ed"])
    assert frame.reason.tolist() == ["attested", "a new compound", "blocked by went"]


def test_the_command(run):
    result = run("judge", "goed", "-i", "-", "--format", "json", stdin="blick\n")
    rows = json.loads(result.stdout)
    assert list(rows[0]) == ["word", "acceptability", "morphemes", "reason", "model_sha256"]
    assert [row["acceptability"] for row in rows] == scores(["goed", "blick"]).tolist()
    assert "needs a Judge" in run("judge", "goed", "-m", "pcfg").stderr
    assert "takes -ism" in run("show", "judge", "--where", "affix=-ist", "-n", 1).stdout


def test_the_shell(run):
    assert "blocked by went" in run("shell", stdin=":judge goed\n").stdout
    assert "blocked by went" in run("shell", "-m", "judge", stdin="goed\n").stdout


def test_evaluate_ratings_takes_the_acceptability():
    trials, items = simulate()
    words = dict(zip(items.word, (row["worse"] for row in CONTRASTS[::5]), strict=True))
    trials["word"] = trials.word.map(words)
    trials["given"] = scores(trials.word)
    fits = mg.evaluate_ratings(trials, models="judge", predictors="given").summary.set_index(
        "model"
    )
    assert fits.chi2["judge"] == pytest.approx(fits.chi2["given"])
