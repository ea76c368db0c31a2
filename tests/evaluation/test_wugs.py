import math
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import morphgram as mg
from corpora_tools import Rating
from morphgram.display.scatter import scatter_plot
from morphgram.evaluation.correlation import correlation
from morphgram.evaluation.wugs import evaluate_wugs, rated_forms

PAIRS = [
    *((f"{start}ing", f"{start}ung") for start in ("cl", "fl", "st", "sw")),
    *((stem, f"{stem}ed") for stem in ("wing", "walk", "talk", "link", "bang", "pick", "fill")),
]
RATINGS = pd.DataFrame(
    [
        ("spling", "splinged", 4.4, "regular", 5.0),
        ("spling", "splung", 5.5, "irregular", 5.0),
        ("balk", "balked", 6.5, "regular", 6.1),
        ("balk", "bulk", 1.5, "irregular", 6.1),
        ("ning", "ninged", 5.0, "regular", 3.0),
        ("ning", "nung", 4.1, "irregular", 3.0),
        ("tick", "ticked", 6.9, "regular", 4.2),
        ("tick", "tuck", 3.0, "irregular", None),
        ("pling", "plinged", 4.0, "regular", 4.0),
        ("pling", "plung", 5.9, "irregular", 4.0),
    ],
    columns=["base", "derived", "rating", "class", "phonotactic_rating"],
)


@pytest.fixture(scope="module")
def model():
    return mg.train("analogy", PAIRS)


@pytest.fixture
def files(model, tmp_path):
    model.save(tmp_path / "verbs.mgm")
    RATINGS.to_csv(tmp_path / "ratings.csv", index=False)
    return tmp_path / "ratings.csv", "-m", tmp_path / "verbs.mgm"


@given(st.integers(0, 1000), st.integers(5, 40), st.sampled_from([0.8, 0.95]))
def test_correlations_agree_with_scipy_and_the_textbook(seed, n, level):
    rng = np.random.default_rng(seed)
    x, y, z = rng.normal(size=(3, 3)) @ rng.normal(size=(3, n))
    plain = stats.pearsonr(x, y)
    expected = (n, plain.statistic, *plain.confidence_interval(level), plain.pvalue)
    assert correlation(x, y, level=level) == pytest.approx(expected)
    (_, xy, xz), (_, _, yz), _ = np.corrcoef([x, y, z])
    r = (xy - xz * yz) / math.sqrt((1 - xz**2) * (1 - yz**2))
    margin = stats.norm.ppf((1 + level) / 2) / math.sqrt(n - 4)
    p = 2 * stats.t.sf(abs(r) * math.sqrt((n - 3) / (1 - r * r)), n - 3)
    low, high = np.tanh(math.atanh(r) + np.array([-margin, margin]))
    assert correlation(x, y, z, level) == pytest.approx((n, r, low, high, p))


def test_what_is_undefined_is_missing():
    x, y = np.array([1.0, 2, 4, 3, 7]), np.array([2.0, 1, 5, 5, 6])
    assert math.isnan(correlation(np.array([0.3, 0.1 + 0.2, 0.3, 0.3, 0.3]), y).r)
    assert math.isnan(correlation(np.zeros(5), y).r)
    assert math.isnan(correlation(x, y, 3 * x + 1).r)
    assert math.isnan(correlation(x[:2], y[:2]).r)
    assert math.isnan(correlation(x[:3], y[:3], np.array([1.0, 0, 0])).r)
    assert math.isnan(correlation(x[:3], y[:3]).low)
    assert correlation(x, y, np.ones(5)) == correlation(x, y)
    assert correlation(x * 1e300, -x)[1:] == pytest.approx((-1, -1, -1, 0))


def test_rows_for_all_forms_and_each_class(model):
    table = evaluate_wugs(RATINGS, model).correlations.set_index("class")
    frame = RATINGS.assign(score=model.score_pairs(RATINGS)["score"])
    assert list(table.index) == ["all", "regular", "irregular", "within"]
    for label, rows in [("all", frame), *frame.groupby("class")]:
        known = rows.dropna()
        rests = [
            known[name]
            - np.polyval(
                np.polyfit(known.phonotactic_rating, known[name], 1), known.phonotactic_rating
            )
            for name in ("score", "rating")
        ]
        expected = [len(rows), rows.score.corr(rows.rating), len(known), rests[0].corr(rests[1])]
        assert [*table.loc[label, ["n", "r", "partial_n", "partial_r"]]] == pytest.approx(expected)


@pytest.mark.parametrize("subjects", [True, False])
def test_single_judgments_are_averaged(model, subjects):
    trials = pd.concat(
        RATINGS.assign(rating=RATINGS.rating + shift, subject=subject)
        for subject, shift in [("a", np.arange(10)), ("b", -np.arange(10)), ("c", np.nan)]
    )
    found = evaluate_wugs(trials if subjects else trials.drop(columns="subject"), model)
    pd.testing.assert_frame_equal(found.correlations, evaluate_wugs(RATINGS, model).correlations)


def test_classes_can_come_from_another_column(model):
    tagged = RATINGS.rename(columns={"class": "tag"}).assign(List=["all", "b"] * 5)
    assert list(evaluate_wugs(tagged, model).classes) == ["all", "regular", "irregular"]
    assert list(evaluate_wugs(tagged, model, by="list").classes) == ["all", "all (class)", "b"]
    with pytest.raises(mg.OptionError, match="tag, list; got 'class'"):
        evaluate_wugs(tagged, model, by="class")


def test_token_statistics_are_left_out_unless_asked_for(model):
    rules = mg.train("mgl", PAIRS)
    listed = {each.statistic for each in evaluate_wugs(RATINGS, rules).predictions}
    assert listed == {name for name in rules.statistics if "token" not in name}
    with pytest.raises(mg.InputError, match="needs frequencies"):
        evaluate_wugs(RATINGS, rules, "raw-token")
    mixed = evaluate_wugs(RATINGS, [rules, model, model], "raw-type").predictions
    expected = [("mgl", "raw-type"), ("analogy (1)", "score"), ("analogy (2)", "score")]
    assert [each[:2] for each in mixed] == expected


@pytest.mark.parametrize(
    ("ratings", "options", "message"),
    [
        (pd.DataFrame({"word": ["a"], "rating": [1]}), {}, "`base` and `derived`"),
        (RATINGS.assign(rating=None), {}, "no ratings"),
        (RATINGS, {"statistics": "raw"}, "must be one of score"),
        (RATINGS, {"level": 95}, "between 0 and 1"),
    ],
)
def test_bad_input(model, ratings, options, message):
    with pytest.raises(mg.MorphgramError, match=message):
        evaluate_wugs(ratings, model, **options)


def test_the_plot_shows_each_form_under_its_class(model, tmp_path):
    evaluation = evaluate_wugs(RATINGS.replace("regular", "_$<b>$"), model)
    (axes,) = scatter_plot(evaluation, tmp_path / "plot.svg").axes
    points = np.vstack([each.get_offsets() for each in axes.collections])
    expected = evaluation.scores.sort_values("class", kind="stable")[["score", "rating"]]
    assert points.tolist() == expected.values.tolist()
    first = expected[:5]
    x, y = axes.lines[0].get_data()
    assert y == pytest.approx(np.polyval(np.polyfit(first.score, first.rating, 1), x))
    assert "_$<b>$" in "".join(ET.parse(tmp_path / "plot.svg").getroot().itertext())


def test_the_command_prints_the_table_and_draws(run, files, model, tmp_path):
    result = run("evaluate", "wugs", *files, "--plot", tmp_path / "plot.pdf")
    header, first = (line.split("\t") for line in result.stdout.splitlines()[:2])
    assert header[:6] == ["model", "statistic", "class", "n", "r", "partial_r"]
    assert float(first[4]) == evaluate_wugs(RATINGS, model).table["r"][0]
    assert (tmp_path / "plot.pdf").read_bytes().startswith(b"%PDF")


def test_the_command_names_a_bad_form_or_figure(run, files):
    assert "pdf, svg, png" in run("evaluate", "wugs", *files, "--plot", "plot.doc").stderr
    files[0].write_text("base,derived,rating\nning,nung,3\nni7g,nung,4\n")
    assert "line 3: unknown segment '7'" in run("evaluate", "wugs", *files).stderr


def test_the_java_learners_correlations(shared):
    features = shared("data/wug/ah2003.features.tsv")
    rules = mg.train("mgl", shared("data/wug/ah2003.train.tsv"), preset="plain", features=features)
    table = evaluate_wugs(shared("data/wug/ah2003.ratings.tsv"), rules, "adjusted-type").table
    assert (table["n"], table["partial_n"][0]) == ([131, 58, 73, 131], 93)
    assert table["r"][:3] == pytest.approx([0.789, 0.486, 0.591], abs=0.002)


def test_a_form_is_one_item_however_its_rows_are_typed():
    rows = [
        Rating(None, None, "ɡlɪŋ", "ɡlʌŋ", "a", class_="Strong"),
        Rating(2, None, "glɪŋ", "*glʌŋ", "b"),
        Rating(4, None, "/glɪŋ/", "g l ʌ ŋ", "c", class_="strong"),
        Rating(6, None, "glɪŋ", "glɪŋd", "a", class_="NA"),
        Rating(7, None, "glɪŋ", "glɪŋd", "b", class_="weak"),
    ]
    assert [(r.rating, r.class_) for r in rated_forms(rows)] == [(3, "Strong"), (6.5, "weak")]
    with pytest.raises(mg.InputError, match="has several: weak, Strong"):
        rated_forms([*rows, Rating(1, None, "glɪŋ", "glɪŋd", "c", class_="strong")])


def test_within_classes_is_the_slope_of_a_regression_with_a_mean_for_each(model):
    row = evaluate_wugs(RATINGS, model).correlations.set_index("class").loc["within"]
    design = np.column_stack([model.score_pairs(RATINGS).score, pd.get_dummies(RATINGS["class"])])
    full, reduced = (np.linalg.lstsq(x, RATINGS.rating)[1][0] for x in (design, design[:, 1:]))
    freedom = len(RATINGS) - 3
    assert row.r**2 == pytest.approx(1 - full / reduced)
    assert row.p == pytest.approx(stats.f.sf((reduced - full) / full * freedom, 1, freedom))
    one_class = evaluate_wugs(RATINGS.assign(**{"class": "any"}), model)
    assert "within" not in one_class.table["class"]


def test_productions_count_as_their_shares(model):
    counts = [3, 1, 4, 4, 1, 1, 5, 3, 2, 6]
    answers = RATINGS.loc[RATINGS.index.repeat(counts)].drop(columns="rating")
    answers["subject"] = answers.groupby("base").cumcount()
    shares = RATINGS.assign(rating=counts)
    shares["rating"] /= shares.groupby("base").rating.transform("sum")
    found, expected = (evaluate_wugs(each, model).correlations for each in (answers, shares))
    pd.testing.assert_frame_equal(found, expected)
