import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from simulated_study import simulate

import morphgram as mg
from morphgram.evaluation.ratings import evaluate_ratings

COLUMNS = ["good", "fair", "noise"]


@pytest.fixture
def trials():
    return simulate()[0]


@pytest.fixture
def items():
    return simulate()[1]


@pytest.fixture(scope="module")
def clean():
    return evaluate_ratings(*simulate(), predictors=COLUMNS)


def assert_same(found, expected):
    pd.testing.assert_frame_equal(found.summary, expected.summary, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "extension"), [("simulated", "tsv.gz"), ("sigmorphon-eng", "tsv")]
)
def test_every_figure_equals_that_of_lme4(shared, name, extension):
    folder = shared("reference/lmm")
    expected = json.loads((folder / f"{name}.expected.json").read_text())
    sides = expected["contrast"].split(" minus ")
    found = evaluate_ratings(
        folder / f"{name}.trials.{extension}",
        folder / f"{name}.items.tsv",
        predictors=expected["predictors"],
        contrast=sides,
        random="paper",
    )
    assert found.settings["baseline"] == expected["baseline_formula"]
    assert found.provenance["counts"]["trials"] == expected["counts"]["trials"]
    summary, effects = found.summary.set_index("model"), found.effects.set_index("model")
    for model, fit in {"baseline": expected["baseline"], **expected["predictors"]}.items():
        assert summary["deviance"][model] == pytest.approx(fit["deviance"], abs=1e-6)
        variances = found.variances.set_index("model").loc[model].to_dict()
        assert variances == pytest.approx(
            {"aic": fit["aic"], **fit["variance_components"]}, abs=1e-5
        )
        terms = found.coefficients[found.coefficients["model"] == model].set_index("term")
        for term, values in fit["fixed_effects"].items():
            assert terms.loc[term, ["estimate", "se"]].to_dict() == pytest.approx(values, abs=1e-6)
    wanted = {
        "ratings": expected["ratings"]["effect"],
        "ratings (z)": expected["ratings"]["effect_z"],
    }
    for model, fit in expected["predictors"].items():
        wanted[model] = fit["effect"]
        row, accuracy = summary.loc[model], fit["residual_accuracy"]
        assert (row["chi2"], row["p"]) == pytest.approx(
            (fit["chi_square"], fit["p"]), rel=1e-5, abs=0
        )
        assert (row["d"], row["delta_d"]) == pytest.approx(
            (fit["effect"]["d"], fit["effect_accuracy"])
        )
        assert row["residual_accuracy"] == pytest.approx(accuracy["overall"], abs=1e-8)
        rows = found.residuals[found.residuals["model"] == model].set_index("structure")
        assert rows["over_trials"].to_dict() == pytest.approx(accuracy["by_structure"], abs=1e-8)
    for model, effect in wanted.items():
        values = [*map(effect["mean"].get, sides), *map(effect.get, ["t", "df", "p", "d"])]
        assert effects.loc[model].tolist()[:6] == pytest.approx(values, rel=1e-8, abs=0)
    if name == "simulated":
        tests = found.comparisons.set_index(["model", "other"])["chi2"]
        assert tests["score_c", "score_b"] == pytest.approx(19.72, abs=0.005)
        assert tests["score_b", "score_c"] == pytest.approx(5.81, abs=0.005)


def test_effects_equal_scipys_with_unequal_groups(trials, items):
    items.loc[:9, "structure"] = ["nested"] * 7 + ["control"] * 3
    found = evaluate_ratings(trials, items, predictors="good", contrast="Nested, linear")
    means = items["word"].map(trials.groupby("word")["rating"].mean())
    for row, values in [(0, means), (2, items["good"])]:
        test = stats.ttest_ind(*(values[items["structure"] == s] for s in ("nested", "linear")))
        assert found.effects.loc[row, ["t", "p"]].tolist() == pytest.approx([*test])


@pytest.mark.parametrize("slopes", [False, True])
def test_a_comparison_is_a_fit_with_the_other_as_covariate(trials, items, slopes):
    own = "(1|subject) + (1|word)" + "+ (0+score|subject)" * slopes
    clean = evaluate_ratings(trials, items, predictors=["good", "fair"], random=own)
    items["fair"] -= trials.merge(items)["fair"].mean()
    both = own + "+ (0+fair|subject)" * slopes
    given = evaluate_ratings(
        trials, items, predictors="good", covariates="fair", random=both
    ).summary
    row = clean.comparisons.set_index(["model", "other"]).loc["good", "fair"]
    deviances = clean.summary.set_index("model")["deviance"]
    assert given["deviance"][0] == pytest.approx(deviances["fair"])
    assert [row["chi2"], row["p"]] == pytest.approx([given["chi2"][1], given["p"][1]], rel=1e-5)
    assert row["delta_deviance"] == deviances["fair"] - deviances["good"] > 0


def test_models_that_differ_only_in_scale_have_no_test(trials, items):
    found = evaluate_ratings(
        trials, items.assign(twin=2 * items["good"]), predictors=["good", "twin"]
    )
    assert found.comparisons["delta_deviance"].tolist() == pytest.approx([0, 0], abs=1e-7)
    assert found.comparisons["p"].isna().all()


def test_residual_accuracy_is_averaged_over_words_and_then_affixes(clean, trials, items):
    gains = abs(clean.regressions.reduced["good"].residuals) - abs(clean.fits["good"].residuals)
    items["gain"] = items["word"].map(pd.Series(gains).groupby(trials["word"]).mean())
    affixes = items[items["structure"] == "nested"].groupby("affix")["gain"].mean()
    row = clean.residuals.set_index(["model", "structure"]).loc["good", "nested"]
    assert [row["over_affixes"], row["se"]] == pytest.approx([affixes.mean(), stats.sem(affixes)])


def test_dropped_subjects_and_missing_ratings_are_reported(clean, trials, items, caplog):
    rows = [("flat", f"w{n}", n + 1, 0.1) for n in range(7)]
    rows += [("once", "w1", 1, 3), ("once", "w2", 2, None), ("never", "w1", 1, None)]
    rows += [("s0", "w3", 21, None)]
    found = evaluate_ratings(
        pd.concat([pd.DataFrame(rows, columns=trials.columns), trials]), items, predictors=COLUMNS
    )
    assert_same(found, clean)
    assert found.provenance["dropped_subjects"] == {
        "flat": "gave all 7 ratings as 0.1",
        "once": "gave 1 rating(s)",
        "never": "gave 0 rating(s)",
    }
    assert list(found.provenance["counts"].values()) == [491, 3, 8, 0, 480, 24, 40]
    assert "flat, once, never" in caplog.text
    assert "3 missing" in caplog.text


def test_fillers_count_in_z_scores_only(trials, items):
    with pytest.raises(mg.InputError, match=r"not among the items: w[01], w[01]\. "):
        evaluate_ratings(trials, items[2:], predictors="good")
    found = evaluate_ratings(trials, items[2:], predictors="good", fillers=True)
    z = trials.groupby("subject")["rating"].transform(stats.zscore, ddof=1)
    assert found.study.trials["z"].tolist() == pytest.approx(
        z[~trials["word"].isin(["w0", "w1"])].tolist()
    )
    assert found.provenance["counts"]["filler trials"] == 24


def test_row_order_unrated_items_and_repeated_items_change_nothing(clean, trials, items):
    lists = [items.assign(list=n, order=range(n, n + 40)) for n in (1, 2)]
    listed = pd.concat([items[:1].assign(word="unseen", good=None), *lists]).sample(
        frac=1, random_state=0
    )
    found = evaluate_ratings(trials.sample(frac=1, random_state=0), listed, predictors=COLUMNS)
    assert_same(found, clean)
    assert found.provenance["notes"] == ["Left out 1 item(s) with no ratings: unseen."]


def test_the_trials_may_hold_the_items_columns(clean, trials, items, tmp_path):
    joined = trials.merge(items).rename(columns={"structure": "Condition"})
    joined.loc[100:110, "Condition"] = joined["Condition"].str.upper()
    joined.to_csv(tmp_path / "all.csv", sep=";", decimal=",", index=False)
    found = evaluate_ratings(tmp_path / "all.csv", predictors=COLUMNS, structure="condition")
    assert_same(found, clean)


def test_doubtful_thousands_in_the_trials_are_refused(trials, tmp_path):
    trials["frequency"] = np.where(trials["word"] == "w1", "1.234", "87")
    trials.to_csv(tmp_path / "all.csv", sep=";", index=False)
    with pytest.raises(mg.InputError, match=r"line \d+: in `frequency`, '1.234' could be"):
        evaluate_ratings(tmp_path / "all.csv", predictors="frequency")


def test_a_wide_file_equals_a_long_one_without_order(trials, items, tmp_path):
    trials.pivot(index="subject", columns="word", values="rating").to_csv(tmp_path / "wide.csv")
    wide = evaluate_ratings(tmp_path / "wide.csv", items, predictors="good")
    assert_same(wide, evaluate_ratings(trials.drop(columns="order"), items, predictors="good"))
    assert wide.settings["baseline"] == "z ~ 1 + (1|subject) + (1|word)"


def test_an_order_that_is_the_word_itself_is_left_out():
    trials, items = simulate(lists=1)
    forwards = trials[trials["subject"].str[1:].astype(int) % 2 == 0]
    found = evaluate_ratings(forwards, items, predictors="good")
    assert found.settings["baseline"] == "z ~ 1 + (1|subject) + (1|word)"


def test_a_text_covariate_equals_its_indicators(trials, items):
    items = items.assign(a=1.0 * (items["affix"] == "ity"), b=1.0 * (items["affix"] == "ness"))
    text = evaluate_ratings(trials, items, predictors="good", covariates=["affix", "order"])
    assert_same(
        text, evaluate_ratings(trials, items, predictors="good", covariates=["a", "b", "order"])
    )
    assert text.coefficients["term"][:4].tolist() == [
        "intercept",
        "affix[ity]",
        "affix[ness]",
        "order",
    ]


@pytest.mark.parametrize("name", ["z", "rating_", "1 + (x|y)", "x0", "model"])
def test_a_predictor_may_have_any_name(clean, trials, items, name):
    found = evaluate_ratings(trials, items.rename(columns={"good": name}), predictors=name)
    assert found.summary["chi2"][1] == pytest.approx(clean.summary["chi2"][1])


def test_without_a_contrast_there_is_no_d(trials, items):
    found = evaluate_ratings(trials, items.drop(columns="structure"), predictors="good")
    assert found.summary["d"].isna().all()
    assert found.summary["chi2"][1] > 10


def with_cell(table, row, column, value):
    table = table.astype({column: object})
    table.loc[row, column] = value
    return table


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda t, i: (t, with_cell(i, 3, "good", None)), {}, "`good` has no value for: w3"),
        (lambda t, i: (t, with_cell(i, 3, "good", "high")), {}, "line 4: in `good`, 'high'"),
        (lambda t, i: (t, with_cell(i, 3, "fair", "l.5")), {"covariates": "fair"}, "'l.5' is not"),
        (
            lambda t, i: (t, with_cell(i, 3, "affix", None)),
            {"covariates": "affix"},
            "empty for: w3",
        ),
        (lambda t, i: (t, i.assign(good=0.1)), {}, "good is the same for every word"),
        (lambda t, i: (t, i), {"covariates": "good"}, "follows from the covariates"),
        (lambda t, i: (t, i.assign(fair=1)), {"covariates": "fair"}, "cannot all be fitted"),
        (lambda t, i: (t, i), {"predictors": "god"}, "no column 'god'.*good, fair"),
        (lambda t, i: (t, i), {"structure": "kind"}, "no column 'kind'"),
        (lambda t, i: (t, i), {"contrast": "linear,flat"}, "the words have: linear, nested"),
        (lambda t, i: (t, i), {"contrast": "linear,linear"}, "two different"),
        (lambda t, i: (t, i), {"measure": "odds"}, "measure must be"),
        (lambda t, i: (t, i), {"models": "pcfg", "preset": "none"}, "preset"),
        (lambda t, i: (t, i.assign(baseline=i["good"])), {"predictors": "baseline"}, "rename"),
        (
            lambda t, i: (t, pd.concat([i, i.assign(good=1)])),
            {},
            "line 41: 'w0' has another `good`",
        ),
        (lambda t, i: (t.assign(good=t["order"]), i), {}, "disagree on `good`"),
        (lambda t, i: (with_cell(t, 5, "subject", None), i), {}, "line 6: .* no `subject`"),
        (lambda t, i: (with_cell(t, 5, "order", "NA"), i), {}, "line 6: .* no `order`"),
        (lambda t, i: (t.assign(rating=4), i), {}, "no subject gave two different"),
        (lambda t, i: (t[t["subject"] == "s0"], i), {}, "more than one rating"),
    ],
)
def test_bad_studies_are_refused_with_the_cause(trials, items, change, options, message):
    with pytest.raises(mg.MorphgramError, match=message):
        evaluate_ratings(*change(trials, items), **{"predictors": "good"} | options)


ROOTS = ["teach", "read", "walk", "lock", "paint", "print", "wash", "kick", "fold", "pack"]
SHAPES = {
    "{}er": "(N (V {}) er)",
    "{}able": "(A (V {}) able)",
    "un{}able": "(A un (A (V {}) able))",
    "re{}er": "(N (V re (V {})) er)",
}
TREES = pd.DataFrame(
    [(word.format(root), tree.format(root)) for word, tree in SHAPES.items() for root in ROOTS],
    columns=["word", "tree"],
)


@pytest.fixture(scope="module")
def models():
    return [mg.train(kind, TREES[::3]) for kind in ("morpheme", "hmm")]


@pytest.mark.parametrize("measure", ["slor", "logprob", "mean-logprob", "normalized-logprob"])
def test_word_models_equal_their_scores_as_columns(trials, items, models, measure):
    trials["word"] = trials["word"].map(dict(zip(items["word"], TREES["word"], strict=True)))
    items[["word", "tree"]] = TREES
    # Only its tree can give this word these morphemes.
    items.loc[0, "tree"] = "(N (V (V tea) (V ch)) er)"
    spelled = [tree.replace(")", "").split() for tree in items["tree"]]
    fixed = ["+".join(part for part in parts if part[0] != "(") for parts in spelled]
    for model in models:
        scores = mg.score(fixed, model, measure=["mean-logprob", "normalized-logprob"])
        items[model.name] = scores[measure.replace("-", "_")]
    found = evaluate_ratings(trials, items, models=models, measure=measure)
    assert_same(found, evaluate_ratings(trials, items, predictors=["morpheme", "hmm"]))
    origins = json.loads(json.dumps(found.provenance))["predictors"]
    assert origins["hmm"]["sha256"] == models[1].sha256
    assert origins["hmm"]["measure"] == measure


def test_a_missing_score_names_the_words(trials, items, models):
    words = ["zzgrk", *TREES["word"][1:]]
    trials["word"] = trials["word"].map(dict(zip(items["word"], words, strict=True)))
    with pytest.raises(mg.InputError, match=r"morpheme has no slor for: zzgrk \(.*known morpheme"):
        evaluate_ratings(trials, models=models)


def test_models_of_one_name_need_a_dict(trials, items, models):
    trials["word"] = trials["word"].map(dict(zip(items["word"], TREES["word"], strict=True)))
    with pytest.raises(mg.OptionError, match="two predictors are called 'hmm'"):
        evaluate_ratings(trials, TREES, models=[models[1]] * 2)
    assert evaluate_ratings(trials, TREES, models=dict.fromkeys("ab", models[1])).names == [
        "a",
        "b",
    ]


def test_pair_models_score_base_and_derived(trials, items):
    model = mg.train("mgl", [(root, root + "ed") for root in ROOTS] + [("stick", "stuck")] * 2)
    bases = [onset + rime for onset in "bfgsz" for rime in ("lick", "rint", "ash", "old")]
    items["base"] = np.repeat(bases, 2)
    items["derived"] = [form for base in bases for form in (base + "ed", base + "t")]
    items["mgl"] = model.score_pairs(items[["base", "derived"]])["score"]
    expected = evaluate_ratings(trials, items, predictors="mgl")
    assert_same(evaluate_ratings(trials, items, models=model), expected)
    paired = trials.merge(items.drop(columns="mgl")).rename(columns={"structure": "class"})
    assert_same(evaluate_ratings(paired.drop(columns="word"), models=model), expected)
    assert_same(evaluate_ratings(paired.assign(word=paired["base"]), models=model), expected)
    starred = paired.derived.where(paired.index % 2 == 0, "*" + paired.derived)
    retyped = paired.drop(columns="word").assign(derived=starred)
    assert_same(evaluate_ratings(retyped, models=model), expected)
    with pytest.raises(mg.ModelError, match="need `base` and `derived`"):
        evaluate_ratings(trials, models=model)


def test_words_shown_in_capitals_match_their_items(trials, items, clean):
    shouted = trials.assign(word=trials["word"].str.upper())
    assert set(shouted["word"]).isdisjoint(items["word"])
    for fillers in (False, True):
        assert_same(evaluate_ratings(shouted, items, predictors=COLUMNS, fillers=fillers), clean)


def test_capitals_tell_two_rated_words_apart(trials, items):
    first, second = items["word"][:2]
    renamed = trials.replace({"word": {second: first.upper()}})
    found = evaluate_ratings(renamed, items, predictors="good", fillers=True)
    assert found.provenance["counts"]["filler trials"] == (trials["word"] == second).sum()
