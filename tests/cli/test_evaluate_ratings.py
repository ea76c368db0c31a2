import hashlib
import io
import json

import pandas as pd
import pytest
from simulated_study import simulate

import morphgram as mg
from morphgram.cli.evaluate_ratings import TABLES
from morphgram.evaluation.ratings import evaluate_ratings

COMMAND = "evaluate ratings trials.tsv --items items.tsv --predictor good --predictor fair"


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, table in zip(["trials.tsv", "items.tsv"], simulate(), strict=True):
        table.to_csv(name, sep="\t", index=False)


@pytest.mark.parametrize("table", TABLES.split())
def test_each_table_equals_the_apis(run, table):
    result = run(*COMMAND.split(), "--covariate", "noise", "--table", table)
    expected = evaluate_ratings(
        "trials.tsv", "items.tsv", predictors=["good", "fair"], covariates="noise"
    )
    printed = pd.read_csv(io.StringIO(result.stdout), sep="\t")
    pd.testing.assert_frame_equal(printed, getattr(expected, table), check_dtype=False)


def test_the_summary_starts_with_the_promised_columns(run, tmp_path):
    arguments = COMMAND.replace("trials.tsv", "-").split()
    header, first, *_ = run(
        *arguments, stdin=(tmp_path / "trials.tsv").read_text()
    ).stdout.splitlines()
    assert header.startswith("model\tdeviance\tchi2\tp\td\tdelta_d\tresidual_accuracy")
    assert first.startswith("baseline\t")


def test_exports_are_written_and_carry_the_hashes(run, tmp_path):
    trees = [{"tree": f"(N (V w) {number})"} for number in range(40) for _ in range(number % 5 + 1)]
    mg.train("character", trees).save("my.mgm")
    items = pd.read_csv("items.tsv", sep="\t")
    items.assign(tree="(N (V w) " + items["word"].str[1:] + ")").to_csv(
        "items.tsv", sep="\t", index=False
    )
    exports = "--report r.html --latex t.tex --figures out --figure-format png --figure-format svg"
    result = run(*COMMAND.split(), *exports.split(), "-m", "my.mgm", "--format", "json")
    digests = [
        hashlib.sha256((tmp_path / n).read_bytes()).hexdigest() for n in ("my.mgm", "trials.tsv")
    ]
    assert [row["model_sha256"] for row in json.loads(result.stdout)] == [
        None,
        digests[0],
        None,
        None,
    ]
    assert all(digest in (tmp_path / "r.html").read_text() for digest in digests)
    assert r"\label{tab:effects}" in (tmp_path / "t.tex").read_text()
    assert len([*tmp_path.glob("out/*.png"), *tmp_path.glob("out/*.svg")]) == 8


@pytest.mark.parametrize("option", ["--report", "--latex", "--figures"])
def test_an_export_never_replaces_the_data(run, tmp_path, option):
    before = (tmp_path / "trials.tsv").read_bytes()
    assert run(*COMMAND.split(), option, "trials.tsv").exit_code == 2
    assert (tmp_path / "trials.tsv").read_bytes() == before


def test_a_failure_writes_nothing(run, tmp_path):
    result = run(*COMMAND.split(), "--predictor", "absent", "--report", "r.html")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "no column 'absent'" in result.stderr
    assert not (tmp_path / "r.html").exists()
