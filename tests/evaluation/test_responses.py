"""Kinds of response, random effects, words' means, and slips in the data."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from simulated_study import simulate, simulate_frames

import morphgram as mg
from morphgram.display.report import to_html
from morphgram.evaluation.random_effects import parse_terms
from morphgram.evaluation.word_means import cross_validated_r2, split_half_ceiling

TRIALS = simulate_frames(12, 36)


def evaluate(trials=TRIALS, items=None, **options):
    return mg.evaluate_ratings(trials, items, **{"predictors": "mine"} | options)


def assert_same(found, expected):
    pd.testing.assert_frame_equal(found.summary, expected.summary, atol=1e-5)


@pytest.fixture(scope="module")
def clean():
    return evaluate()


@pytest.mark.parametrize(
    ("no", "yes", "options"),
    [
        (0, 1, {}),
        ("No", "YES", {}),
        (False, True, {}),
        ("['n']", "['y']", {}),
        ("f", "j", {"scale": "f,j"}),
        (2, 1, {"scale": "2,1"}),
        (1, 2, {"family": "binomial"}),
    ],
)
def test_two_answers_are_binomial(no, yes, options):
    found = evaluate(TRIALS.assign(rating=TRIALS["yes"].map({0: no, 1: yes})), **options)
    expected = evaluate(response="yes", family="binomial")
    assert found.settings["family"] == "binomial"
    assert found.summary["slope"][1] == pytest.approx(expected.summary["slope"][1], abs=1e-5)


def test_a_subject_who_always_says_yes_is_kept():
    trials = TRIALS.assign(rating=TRIALS["yes"].where(TRIALS["subject"] != "s0", 1))
    assert evaluate(trials).provenance["counts"]["subjects"] == 12


def test_labels_are_the_points_of_a_scale():
    labels = ["awful", "bad", "poor", "None", "fair", "good", "great"]
    worded = TRIALS.assign(rating=[labels[n - 1].upper() for n in TRIALS["rating"]])
    found = evaluate(worded, scale=labels, family="ordinal")
    assert_same(found, evaluate(family="ordinal"))
    assert found.coefficients["term"][:2].tolist() == ["1|2", "2|3"]
    with pytest.raises(mg.InputError, match="--scale bad,fair,good"):
        evaluate(worded)


def test_times_are_trimmed_and_logged_but_not_z_scored():
    found = evaluate(response="rt", transform="log", where=["rt>=500", "rt < 900"])
    kept = TRIALS.query("500 <= rt < 900")
    by_hand = evaluate(kept.assign(rating=np.log(kept["rt"])), transform="none")
    assert found.summary["deviance"][1] == pytest.approx(by_hand.summary["deviance"][1])
    assert "higher scores go with lower responses" in to_html(found)


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ("(score|subject)", "(1+score|subject)"),
        ("( Score - 1 | Subject )+(1|list)", "(0+score|subject) (1|list)"),
        ("(1 + score || subject)", "(1|subject) (0+score|subject)"),
        ("(1|affix/word)", "(1|affix) (1|affix:word)"),
    ],
)
def test_terms_are_read_as_lme4_reads_them(terms, expected):
    assert " ".join(map(str, parse_terms(terms))) == expected


def test_trees_give_the_templates(clean):
    items = TRIALS[["word", "template"]].drop_duplicates()
    roots = [f"(V {w})" if n % 2 else f"(V (N {w}))" for n, w in enumerate(items["word"])]
    trees = [f"(N {root} {t})" for root, t in zip(roots, items["template"], strict=True)]
    trials = TRIALS.assign(word=TRIALS["word"] + TRIALS["template"]).drop(columns="template")
    items = pd.DataFrame({"word": items["word"] + items["template"], "tree": trees})
    assert_same(evaluate(trials, items), clean)
    assert "template" not in evaluate(trials).settings["model"]


def test_a_category_has_a_slope_for_each_level_but_the_first():
    trials = TRIALS.assign(kind=np.where(TRIALS["mine"] > 0, "b", "a"), b=1 * (TRIALS["mine"] > 0))
    found = evaluate(trials, random="(1+kind|subject) + (1|word)")
    assert_same(found, evaluate(trials, random="(1+b|subject) + (1|word)"))
    assert "1,kind[b]|subject" in found.variances


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"random": "1|word"}, "cannot read the random effects"),
        ({"random": "mine + (1|word)"}, "fixed effects go to --covariate"),
        ({"random": "(1|word) + (score|word)"}, r"\(1\|word\) twice"),
        ({"random": "(1|itme)"}, "no column 'itme'"),
        ({"random": "(score*rt|subject)"}, "name each effect"),
        ({"random": "(1|simulated)"}, "only one level"),
        ({"random": "(1|subject:word)"}, "a level of its own"),
        ({"random": "(0+template|subject)"}, "holds categories"),
        ({"family": "binomial"}, "at most 2 different"),
        ({"family": "ordinal", "response": "rt"}, "at most 30 different"),
        ({"family": "ordinal", "transform": "z"}, "no transform"),
        ({"family": "poisson"}, "family must be"),
        ({"response": "yes", "transform": "log"}, "0 has no logarithm"),
        ({"response": "RT_ms"}, "no `RT_ms` column, only subject, word"),
        ({"response": "word", "word": "word"}, "the same column"),
        ({"scale": "1..5"}, "off the scale of 1 to 5"),
        ({"scale": "good"}, "a scale is a range"),
        ({"where": "template=t99"}, "no row has template=t99; the column holds: t0"),
        ({"where": "rt>fast"}, "write a number"),
    ],
)
def test_bad_options_are_refused_with_the_cause(options, message):
    with pytest.raises(mg.MorphgramError, match=message):
        evaluate(**options)


SCALES = {
    "likert": TRIALS["rating"],
    "yes/no": TRIALS["yes"],
    "bipolar": TRIALS["rating"] - 4,
    "slider": (stats.rankdata(TRIALS["rt"]) * 100 / len(TRIALS)).round(),
    "times": TRIALS["rt"],
}


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        *(("likert", codes) for codes in ([-99], [99, 99, -98], [-1], [9] * 30, [77], [999] * 120)),
        *[("yes/no", [-99]), ("yes/no", [9, 9]), ("bipolar", [-9, -9]), ("slider", [-99])],
        *[("slider", [-1]), ("slider", [999]), ("times", [9999]), ("times", [-1])],
    ],
)
def test_codes_are_refused_until_they_are_named(scale, codes):
    coded, blank = (TRIALS.assign(rating=SCALES[scale] * 1.0) for _ in range(2))
    rows = np.random.default_rng(0).permutation(len(TRIALS))[: len(codes)]
    coded.loc[rows, "rating"], blank.loc[rows, "rating"] = codes, None
    with pytest.raises(mg.InputError, match=rf"line {min(rows) + 1}: .* --missing {min(codes)}"):
        evaluate(coded)
    assert_same(evaluate(coded, missing=codes), evaluate(blank))


def test_honest_scales_and_one_slow_trial_pass():
    slow = TRIALS["rt"].where(TRIALS.index > 0, 14_213)
    divided = (SCALES["slider"] // 5).clip(0, 20) + 80 * TRIALS["yes"]
    magnitudes = TRIALS["rating"].map(dict(enumerate([1, 10, 20, 50, 100, 200, 500], 1)))
    for values in [
        *SCALES.values(),
        slow,
        divided,
        magnitudes,
        TRIALS["rating"] * 10,
        TRIALS["rating"] / 2,
    ]:
        assert evaluate(TRIALS.assign(rating=values)).study.counts["trials"] == len(TRIALS)
    gap = TRIALS["rating"].replace({6: 5})
    assert evaluate(TRIALS.assign(rating=gap), scale="1..7").study.counts["trials"] == len(TRIALS)


def test_labels_that_differ_only_in_capitals_are_one(clean):
    late, odd = TRIALS["order"] > 9, TRIALS["subject"].isin(["s1", "s2", "s4"])
    for column, rows in [("subject", late), ("word", odd), ("template", late)]:
        recased = TRIALS[column].where(~rows, TRIALS[column].str.upper())
        assert_same(evaluate(TRIALS.assign(**{column: recased})), clean)


def test_capitals_that_matter_or_may_are_not_merged():
    first, second = TRIALS["word"][:2]
    assert len(evaluate(TRIALS.replace({"word": {second: first.upper()}})).words) == 36
    assert evaluate(TRIALS.replace({"subject": {"s2": "S0"}})).study.counts["subjects"] == 12
    with pytest.raises(mg.InputError, match=r"line 1: .* differ only in capitals"):
        evaluate(TRIALS.assign(word=[first.upper(), *TRIALS["word"][1:]]))


@pytest.mark.parametrize(
    ("label", "message"),
    [(None, "no structure: w3"), ("nseted", "slip for 'nested'"), ("linea", "slip for 'linear'")],
)
def test_a_blank_or_misspelled_structure_is_refused(label, message):
    trials, items = simulate()
    items.loc[3, "structure"] = label
    with pytest.raises(mg.InputError, match=f"line 4: .*{message}"):
        evaluate(trials, items, predictors="good")
    items.loc[3, "structure"] = "nonlinear"
    assert evaluate(trials, items, predictors="good").effects["df"][0] == 37


def test_trees_one_row_off_are_refused():
    words = ["unkindness", "rewriter", "cheerfulness", "misprinting"]
    trees = ["(N (V re (V write)) er)", "(N (A (N cheer) ful) ness)", "(N (V mis (V print)) ing)"]
    with pytest.raises(mg.InputError, match="Has a column slipped"):
        evaluate(items={"word": words, "tree": [*trees, None]})


def test_roles_make_fillers_and_drop_practice():
    items = pd.DataFrame({"word": [f"w{n}" for n in range(36)]})
    roles = items.assign(role=["practice"] * 2 + ["Filler"] * 4 + ["test"] * 30)
    real = TRIALS[~TRIALS["word"].isin(["w0", "w1"])]
    assert_same(evaluate(items=roles), evaluate(real, items[6:], fillers=True))
    assert_same(
        evaluate(items=roles, where="role=test"),
        evaluate(real[real["word"].isin(items["word"][6:])]),
    )


def test_means_without_subjects_get_an_ordinary_regression():
    means = TRIALS.groupby("word", as_index=False)[["mine", "rating"]].mean()
    found, line = evaluate(means), stats.linregress(means["mine"], means["rating"])
    row = found.summary.loc[1]
    assert [row["slope"], row["r"]] == pytest.approx([line.slope, line.rvalue], abs=1e-6)
    assert row["chi2"] == pytest.approx(-36 * np.log(1 - line.rvalue**2))
    assert found.correlations["rho"][1] == pytest.approx(
        stats.spearmanr(means[["mine", "rating"]])[0]
    )
    assert np.isnan(row["ceiling"])
    assert "Mean ratings of 36 words" in to_html(found)
    with pytest.raises(
        mg.InputError, match=r"rated more than once. Name its column with --subject: who"
    ):
        evaluate(TRIALS.rename(columns={"subject": "who"}))


def test_cross_validation_equals_refitting_without_each_word():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(20, 2)), random.normal(size=20)
    design, errors = np.column_stack([np.ones(20), x]), []
    for row in range(20):
        beta = np.linalg.lstsq(np.delete(design, row, 0), np.delete(y, row))[0]
        errors.append(y[row] - design[row] @ beta)
    assert cross_validated_r2(x, y) == pytest.approx(1 - np.mean(np.square(errors)) / y.var())


@pytest.mark.parametrize("noise", [1, 3])
def test_the_ceiling_is_what_the_true_appeal_explains(noise):
    random = np.random.default_rng(0)
    words, seats = np.divmod(np.arange(20_000), 10)
    appeal = random.normal(size=2000)
    values = appeal[words] + random.normal(0, noise, len(words))
    truth = np.corrcoef(appeal, np.bincount(words, values))[0, 1] ** 2
    assert split_half_ceiling(values, seats + 10 * (words % 4), words) == pytest.approx(
        truth, abs=0.03
    )


def test_the_report_ranks_by_prediction_and_not_by_d():
    trials, items = simulate()
    sides = np.where(items["structure"] == "linear", 1, 0)
    spread = items["noise"] - items.groupby("structure")["noise"].transform("mean")
    d = evaluate(trials, items, predictors="good").summary["d"][0]
    items["lucky"] = spread / spread.std() + d * sides
    found = evaluate(trials, items, predictors=["lucky", "good"])
    assert found.summary["delta_d"].idxmin() == 1
    assert '<p id="headline"><strong>good</strong>' in to_html(found)
