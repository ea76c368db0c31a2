import json

import pytest

TREES = "kindness (S (kind:stem) (ness:suffix))\nunkind (S (un:prefix) (kind:stem))\n"


@pytest.fixture
def model(run, tmp_path):
    (tmp_path / "train").write_text(TREES)
    assert run("train", "fragment", tmp_path / "train", "-o", tmp_path / "m").exit_code == 0
    return tmp_path / "m"


def test_prints_metrics_and_values(run, model, tmp_path):
    lines = run("evaluate", "parses", tmp_path / "train", "-m", model).stdout.splitlines()
    assert lines[:4] == ["metric\tvalue", "words\t2", "unanalysed\t0", "segmentation_accuracy\t1.0"]
    assert "unseen_tree_accuracy\t" in lines


def test_json_has_intervals_and_the_hash_of_the_model(run, model):
    options = ["-m", model, "--bootstrap", 10, "--format", "json"]
    rows = json.loads(run("evaluate", "parses", "-", *options, stdin=TREES).stdout)
    assert list(rows[2]) == ["metric", "value", "low", "high", "model_sha256"]


def test_broken_rows_are_skipped_only_on_request(run, model, tmp_path):
    (gold := tmp_path / "gold").write_text(TREES + "kindly (S (kind:stme) (ly:suffix))\n")
    refused = run("evaluate", "parses", gold, "-m", model)
    assert refused.exit_code != 0
    assert "line 3" in refused.stderr
    assert refused.stdout == ""
    skipping = run("evaluate", "parses", gold, "-m", model, "--skip-broken")
    assert "words\t2" in skipping.stdout
    assert "skipped 1" in skipping.stderr
