import csv
import io
import json
import os
import subprocess
import sys

import pytest

import morphgram as mg

COMMAND = [sys.executable, "-m", "morphgram"]
TREES = "(N (V teach) er)\n(A un\n  (A (V lock) able))\n(A (V un (V lock)) able)\n"


@pytest.fixture
def model(run, tmp_path):
    (tmp_path / "my.trees").write_text(TREES)
    result = run("train", "pcfg", tmp_path / "my.trees", "-o", tmp_path / "my.mgm")
    assert "roots 2, prefixes 1, suffixes 2" in result.stderr
    return tmp_path / "my.mgm"


def rows(result, delimiter="\t"):
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout), delimiter=delimiter))


def test_parse_equals_the_api_to_the_last_digit(run, model):
    printed = rows(run("parse", "-m", model, "unlockable", "able+un", "-k", 2))
    frame = mg.parse(["unlockable", "able+un"], model, k=2)
    assert list(printed[0])[:7] == "word rank tree morphemes logprob posterior grammatical".split()  # noqa: SIM905
    assert [row["tree"] for row in printed] == frame.tree.tolist()
    assert [float(row["logprob"]) for row in printed[:2]] == frame.logprob[:2].tolist()
    assert [row["grammatical"] for row in printed] == ["true", "true", "false"]
    assert printed[2]["note"].startswith("no analysis")


def test_score_keeps_order_duplicates_and_spelling_across_batches(run, model, monkeypatch):
    monkeypatch.setattr("morphgram.api.parallel.BATCH_SIZE", 2)
    words = ["Teacher", "null", "Teacher", '"x', "able+un"]
    printed = rows(run("score", "-m", model, "locker", "-i", "-", stdin="\n".join(words)))
    assert [row["word"] for row in printed] == ["locker", *words]
    assert float(printed[1]["slor"]) == mg.score("teacher", model).slor[0]
    assert (printed[-1]["logprob"], printed[-1]["slor"]) == ("-inf", "")


def test_json_carries_the_hash_of_the_model(run, model):
    printed = json.loads(run("score", "-m", model, "teacher", "xq", "--format", "json").stdout)
    assert printed[0]["model_sha256"] == mg.load(model).sha256
    assert (printed[0]["length"], printed[1]["slor"]) == (2, None)


def test_csv_cells_stay_text(run, model):
    printed = rows(run("score", "-m", model, "=1+2", "teacher", "--format", "csv"), ",")
    assert printed[0]["word"] == "'=1+2"
    assert float(printed[1]["logprob"]) < 0


def test_options_override_a_preset(run, tmp_path):
    (tmp_path / "t.tsv").write_text("word\ttree\tfrequency\ncat\t(N cat)\t3\n")
    run(
        "train", "pcfg", tmp_path / "t.tsv", "-o", tmp_path / "m", "--preset", "paper", "--alpha", 1
    )
    assert mg.load(tmp_path / "m").settings == {"alpha": 1, "weighting": "token", "case": "auto"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(N cat)\n(N (V teach) er))\n", "bad.trees, line 2"),
        ("(N cat)\n" + "(N " * 201 + "x" + ")" * 201, "200"),
        ("", "empty"),
    ],
)
def test_a_bad_treebank_writes_no_model(run, tmp_path, text, message):
    (tmp_path / "bad.trees").write_text(text)
    result = run("train", "pcfg", tmp_path / "bad.trees", "-o", tmp_path / "m.mgm")
    assert result.exit_code == 1
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bad.trees"]


def test_broken_rows_are_skipped_only_on_request(run, tmp_path):
    (tmp_path / "t.tsv").write_text("word\ttree\ncat\t(N cat)\ndog\t(N dog\n")
    result = run("train", "pcfg", tmp_path / "t.tsv", "-o", tmp_path / "m", "--skip-broken")
    assert "line 3" in result.stderr
    assert mg.load(tmp_path / "m").vocabulary.forms == ["cat"]


def test_a_damaged_or_missing_model_gets_a_plain_message(run, model):
    model.write_bytes(model.read_bytes()[:200])
    assert "damaged" in run("parse", "-m", model, "cat").stderr
    assert "no such model file" in run("parse", "-m", "absent.mgm", "cat").stderr


def test_a_closed_pipe_ends_quietly(model, tmp_path):
    (tmp_path / "words").write_text("teach+er\n" * 100_000)
    arguments = [*COMMAND, "score", "-m", model, "-i", tmp_path / "words"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"word\t")
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_gets_a_message(run, model):
    trained = run("train", "pcfg", model.with_name("my.trees"), "-o", "/dev/full")
    assert (trained.exit_code, "No space left" in trained.stderr) == (1, True)
    with open("/dev/full", "w") as full:
        scored = subprocess.run(
            [*COMMAND, "score", "-m", model, "teacher"], stdout=full, stderr=subprocess.PIPE
        )
    assert (scored.returncode, scored.stderr.splitlines()[-1][:6]) == (1, b"Error:")
    assert b"Traceback" not in scored.stderr


def loaded_modules(*arguments):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in report.splitlines()}


def test_slow_libraries_load_only_where_needed(model):
    assert not loaded_modules("--help") & {"nltk", "pandas", "scipy", "numba", "matplotlib"}
    assert not loaded_modules("parse", "-m", model, "teacher") & {"nltk", "pandas", "lark"}


def test_help_and_notices_print_on_a_windows_console(tmp_path):
    def run_in_cp1252(*arguments):
        command = [sys.executable, "-m", "morphgram", *arguments]
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run(command, env=environment, capture_output=True)

    assert rb"spl\u026a" in run_in_cp1252("wug", "--help").stdout
    assert rb"\u014b.txt: cannot be read" in run_in_cp1252("score", "-i", tmp_path / "ŋ.txt").stderr
