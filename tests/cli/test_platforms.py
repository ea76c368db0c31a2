"""Imitations of the platforms' exports, each of which must give the result of the plain table."""

import io
import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulated_study import simulate

import corpora_tools as ct
import morphgram as mg

DOCS = (Path(__file__).parents[2] / "docs/ratings.md").read_text("utf-8")
LINES = dict(
    re.findall(
        r"^\| (\w+) \| `(.*)` \|$", DOCS.split("### Platforms")[1].split("##")[0], re.MULTILINE
    )
)
NAMES = {f"w{n}": f"{'bdfgklmnpt'[n]}ulvish" for n in range(10)}
TRIALS, ITEMS = (table.replace(NAMES) for table in simulate(8, 10, 1))
TRIALS["rating"] = TRIALS["rating"].astype(int)
SESSIONS = [(name, list(rows.itertuples())) for name, rows in TRIALS.groupby("subject")]
WIDE = TRIALS.pivot(index="subject", columns="word", values="rating").reset_index()


def save(path, rows):
    pd.DataFrame(rows, dtype=object).to_csv(path, index=False)
    return path


def psychopy(folder):
    for name, trials in SESSIONS:
        rows = [{"key_resp.keys": "space"}, {"slider.response": 3, "example": "cat"}]
        rows += [
            {"word": t.word, "order": 1, "trials.thisN": t.order - 1, "slider.response": t.rating}
            for t in trials
        ]
        save(folder / f"{name}_2026.csv", [row | {"participant": None} for row in rows])
        (folder / f"{name}_2026.psydat").write_bytes(b"\x80\x04")
    save(folder / "gave_up.csv", [{"key_resp.keys": "space", "participant": "s9"}])
    return folder


def jspsych_rows(trials):
    rows = [{"stimulus": "<h1>Welcome</h1>", "response": "enter"}]
    rows += [{"stimulus": f"<p>Take {trials[0].word}.</p>\n<p>Do you agree?</p>", "response": 0}]
    for t in trials:
        rows += [{"stimulus": '<div style="font-size:60px;">+</div>', "response": None}]
        rows += [{"stimulus": f"<p class='big'><b>{t.word}</b></p>", "response": t.rating}]
    rows += [{"response": {"age": 31, "remarks": "fun, thanks"}}]
    return [row | {"trial_index": index} for index, row in enumerate(rows)]


def jspsych(folder):
    rows = [row | {"subject": name} for name, trials in SESSIONS for row in jspsych_rows(trials)]
    return save(folder / "data.csv", rows)


def jspsych_json(folder):
    (folder / "results.txt").write_text("\n".join(json.dumps(jspsych_rows(t)) for _, t in SESSIONS))
    return folder / "results.txt"


def jspsych_question(folder):
    rows = [
        {
            "subject": t.subject,
            "stimulus": f"Is <em>{t.word}</em> a good word?",
            "response": json.dumps({"Q0": t.rating}),
        }
        for t in TRIALS.itertuples()
    ]
    return save(folder / "data.csv", rows)


def pcibex(folder):
    start = [
        "Results reception time",
        "MD5 hash of participant's IP address",
        "Order number of item",
    ]
    lines = []
    for number, (_, trials) in enumerate(SESSIONS):
        consent = [[0, "Click", "Click", "NULL"]]
        rated = [
            [t.order, *cells, t.word, "a%2Cb"]
            for t in trials
            for cells in (["_Trial_", "Start"], ["Choice", t.rating])
        ]
        for names, rows in ((["Comments"], consent), (["word", "Comments"], rated)):
            lines += ["#", "# Columns below this comment are as follows:"]
            lines += [
                f"# {n}. {name}."
                for n, name in enumerate([*start, "Parameter", "Value", *names], 1)
            ]
            lines += [",".join(map(str, [1700 + number, "one-lab", *row])) for row in rows]
    (folder / "results_prod.csv").write_text("\n".join(lines))
    return folder / "results_prod.csv"


def gorilla(folder):
    rows = []
    for name, trials in SESSIONS:
        events = [("BEGIN TASK", None, None, None), (1, "continue_button", None, None)]
        for t in trials:
            events += [
                (t.order, "fixation", None, t.word),
                (t.order, "response_button_text", t.rating, t.word),
            ]
            events += [(t.order, "response_slider_endValue", 3, t.word)]
        names = "Trial Number", "Zone Type", "Response", "word"
        rows += [
            {"Event Index": 1, "Participant Private ID": name, **dict(zip(names, e, strict=True))}
            for e in events
        ]
    return save(folder / "data_exp_1.csv", [*rows, {"Event Index": "END OF FILE"}])


def mturk(folder):
    rows = []
    for name, trials in [*SESSIONS, ("cheat", SESSIONS[0][1])]:
        row = {"WorkerId": name, "AssignmentStatus": "Rejected" if name == "cheat" else "Approved"}
        row |= {f"Input.word{t.order}": t.word for t in trials}
        rows.append(row | {f"Answer.rating{t.order}": t.rating for t in trials[::-1]})
    return save(folder / "Batch_1_results.csv", rows)


def qualtrics(folder):
    questions = {
        f"Q{n + 2}": f"How good is {word} as a word?" for n, word in enumerate(NAMES.values())
    }
    consent = (
        'Hello!\n\nGive each word a rating, a subject, word, rating\nand say "yes". Do you agree?'
    )
    texts = {
        "Status": "Response Type",
        "ResponseId": "Response ID",
        "Q1": consent,
        **questions,
        "arm": "arm",
    }
    rows = [texts, {name: json.dumps({"ImportId": name}) for name in texts}]
    rows += [
        dict(zip(texts, [0, name, 1, *rest, n % 2 + 1], strict=True))
        for n, (name, *rest) in enumerate(WIDE.values)
    ]
    rows += [rows[-1] | {"Status": status, "ResponseId": f"R_{status}"} for status in (2, 8)]
    return save(
        folder / "survey.csv",
        [*rows, dict.fromkeys(texts, -99) | {"Status": 0, "ResponseId": "R_0"}],
    )


def summary(run, path, *options):
    items = save(path.parent / "items.csv", ITEMS)
    result = run("evaluate", "ratings", path, "--items", items, "--predictor", "good", *options)
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout), sep="\t")


@pytest.mark.parametrize(
    ("platform", "export", "has_order"),
    [
        ("PsychoPy", psychopy, True),
        ("jsPsych", jspsych, True),
        ("jsPsych", jspsych_json, True),
        ("jsPsych", jspsych_question, False),
        ("PCIbex", pcibex, False),
        ("Gorilla", gorilla, True),
        ("MTurk", mturk, False),
        ("Qualtrics", qualtrics, False),
    ],
)
def test_the_documented_line_reads_the_export(run, tmp_path, platform, export, has_order):
    (folder := tmp_path / "data").mkdir()
    plain = mg.evaluate_ratings(
        TRIALS if has_order else TRIALS.drop(columns="order"), ITEMS, predictors="good"
    )
    found = summary(run, export(folder), *shlex.split(LINES[platform]))
    pd.testing.assert_frame_equal(found, plain.summary, atol=1e-5)


@pytest.mark.parametrize(
    ("export", "options", "message"),
    [
        (
            gorilla,
            {"subject": "participant private id"},
            "on line 5 already; .*--where, by Zone Type",
        ),
        (pcibex, {"response": "Value"}, "'Start' is not a number.*--where"),
        (qualtrics, {}, "--missing -99"),
        (mturk, {"word": "Input.word", "response": "Answer.score"}, "no `Answer.score` column"),
    ],
)
def test_an_export_with_too_few_options_is_refused(tmp_path, export, options, message):
    with pytest.raises(mg.InputError, match=message):
        mg.evaluate_ratings(export(tmp_path), ITEMS, predictors="good", **options)


def test_one_of_several_answers_is_picked():
    trials = {"word": ["a", "b"], "response": ['{"Q0": 1, "Q1": 5}', '{"Q0": 2, "Q1": ""}']}
    assert [r.rating for r in ct.read_ratings(trials, response="response.Q1")] == [5, None]


def test_a_folder_with_one_session_twice_or_a_stray_table_is_refused(tmp_path):
    for name in ("a.csv", "b.csv"):
        save(tmp_path / name, TRIALS[:10])
    with pytest.raises(
        ct.InputError, match=r"b.csv, line 2: .*'s0' rates the same words in .*a.csv"
    ):
        ct.read_ratings(tmp_path)
    save(tmp_path / "b.csv", TRIALS[10:20].rename(columns={"rating": "ratign"}))
    with pytest.raises(ct.InputError, match=r"b.csv: expected ratings"):
        ct.read_ratings(tmp_path)


def test_the_nameless_subjects_of_two_forms_are_different_people(tmp_path):
    for name, words in ("a.csv", WIDE.columns[1:6]), ("b.csv", WIDE.columns[6:]):
        save(tmp_path / name, WIDE[words].assign(Timestamp="today"))
    assert len({rating.subject for rating in ct.read_ratings(tmp_path)}) == 16


def test_a_numeral_beside_labels_is_no_point_of_the_scale():
    with pytest.raises(ct.InputError, match=r"line 2: .*unlabelled 2"):
        ct.read_ratings({"word": ["a", "b"], "rating": ["bad", 2]}, labels=["bad", "so-so", "good"])


def test_a_stray_rating_without_a_word_is_refused():
    with pytest.raises(ct.InputError, match="line 4: the `word` cell is empty"):
        ct.read_ratings(TRIALS.assign(word=TRIALS["word"].where(TRIALS.index != 3)))


@pytest.mark.parametrize(
    "background",
    [
        {"lextale": [60, 85, 99, 72, 64, 91, 77, 80]},
        {"height": [1.6, 1.7, 1.8, 1.65, 1.9, 1.72, 1.55, 1.81], "born": [1990] * 8},
        {"nativ": ["yes", "no"] * 4},
    ],
)
def test_a_column_off_the_scale_is_no_word(background):
    for items in ((), ct.read_items(ITEMS)):
        assert {r.word for r in ct.read_ratings(WIDE.assign(**background), items=items)} == {
            *NAMES.values()
        }


@pytest.mark.parametrize(
    ("background", "message"),
    [
        ({"jahre": [3, 12, 5, 15, 6, 2, 11, 7]}, "`jahre` runs from 2 to 15"),
        ({"fluency": [3, 7, 5, 5, 6, 2, 1, 7]}, "whether these columns are rated words: fluency"),
        ({"self_rated": [3, 7, 5, 5, 6, 2, 1, 7]}, "rated words: self_rated"),
    ],
)
def test_a_doubtful_column_is_refused_until_it_is_ignored(background, message):
    wide = WIDE.assign(**background)
    with pytest.raises(mg.InputError, match=message):
        mg.evaluate_ratings(wide, models="character")
    with pytest.raises(mg.InputError, match=r"not among the items.*--ignore"):
        mg.evaluate_ratings(wide, ITEMS, predictors="good")
    assert len(mg.evaluate_ratings(wide, ITEMS, predictors="good", ignore=background).words) == 10


def test_an_item_may_have_the_name_of_a_background_column():
    wide = WIDE.rename(columns={"bulvish": "group"})
    assert "group" in {r.word for r in ct.read_ratings(wide, items=[ct.Item("group")])}


def test_a_form_in_any_language_is_known_by_its_times(tmp_path):
    wide = WIDE.assign(subject="01.02.2026 10:15:00").rename(columns={"subject": "Zeitstempel"})
    assert len(ct.read_ratings(save(tmp_path / "form.csv", wide))) == 80


@pytest.mark.parametrize("export", [jspsych, jspsych_json, pcibex, mturk, qualtrics])
def test_a_damaged_export_is_read_or_refused(tmp_path, export):
    path = export(tmp_path)
    text = path.read_text()[:3000]
    options = {"response": "Value"} if export is pcibex else {}
    options |= {"word": "Input.word", "response": "Answer.rating"} if export is mturk else {}

    @given(st.integers(0, len(text)), st.integers(0, 60), st.text('",\n#{}[]<>/:1. ', max_size=6))
    def check(at, cut, inserted):
        path.write_text(text[:at] + inserted + text[at + cut :])
        try:
            assert all(rating.word for rating in ct.read_ratings(path, **options))
        except ct.InputError as error:
            assert error.source == str(path)  # noqa: PT017

    check()


@pytest.mark.parametrize(
    ("name", "twin", "options"),
    [
        ("q_consent", "q_consent_control", []),
        ("q_minus99", "q_minus99_blank", ["--missing", "-99"]),
        ("q_test_spam", "q_test_spam_removed", []),
    ],
)
def test_shared_surveys_equal_their_clean_twins(run, shared, name, twin, options):
    folder = shared("cases/exports")
    line = ["--items", folder / "items.csv", "--predictor", "score", *options]
    found, expected = (run("evaluate", "ratings", folder / f"{n}.csv", *line) for n in (name, twin))
    assert found.stdout == expected.stdout != ""
