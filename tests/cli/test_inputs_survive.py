"""No command writes over what it read, drops an option, or takes a list for what it is not."""

import os
import signal
import subprocess
import sys

import openpyxl
import pytest

import corpora_tools as ct

TREEBANK = "word\ttree\nsinger\t(N (V sing) er)\nuncalm\t(A un (A calm))\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.tsv").write_text(TREEBANK)
    (tmp_path / "w.txt").write_text("singer\n")
    (tmp_path / "g.grammar").write_text("N -> V 'er'\nV -> 'sing'")
    os.symlink("t.tsv", "link.tsv")
    os.link("t.tsv", "twin.tsv")
    return tmp_path


@pytest.mark.parametrize(
    "line",
    [
        "train pcfg t.tsv -o t.tsv",
        "train pcfg t.tsv -o ./link.tsv",
        "train hmm link.tsv -o twin.tsv",
        "train pcfg t.tsv --lexicon w.txt -o w.txt",
        "reestimate w.txt -m g.grammar -o g.grammar",
        "reestimate w.txt -m g.grammar -o w.txt",
        "reestimate w.txt -m m.mgm -o m.mgm",
    ],
)
def test_an_input_is_never_overwritten(run, folder, line):
    assert run("train", "pcfg", "t.tsv", "-o", "m.mgm").exit_code == 0
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert "would overwrite the input" in run(*line.split()).stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert run("train", "hmm", "t.tsv", "-o", "m.mgm").exit_code == 0


def test_nor_is_a_file_on_standard_input(folder):
    with open("t.tsv") as file:
        command = [sys.executable, "-m", "morphgram", "train", "morpheme", "-", "-o", "t.tsv"]
        assert subprocess.run(command, stdin=file, capture_output=True).returncode == 1
    assert (folder / "t.tsv").read_text() == TREEBANK


def test_sigterm_during_a_write_leaves_nothing(tmp_path):
    code = (
        "import os, signal; from corpora_tools import write_table;"
        "os.fsync = lambda file: signal.raise_signal(signal.SIGTERM);"
        "write_table('out.tsv', {'word': ['a']})"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (128 + signal.SIGTERM, [])


@pytest.mark.parametrize(
    "line",
    [
        "score -i w.txt -i t.tsv",
        "parse -m pcfg --model fragment singer",
        "train pcfg t.tsv -o m.mgm --alpha 1 --alpha=2",
        "evaluate parses t.tsv -m pcfg -m hmm",
    ],
)
def test_a_repeated_option_is_refused(run, folder, line):
    result = run(*line.split())
    assert result.exit_code == 2
    assert "is given twice" in result.stderr


@pytest.mark.parametrize("text", ["3 singer\n12 calm\n", "singer 3\n", "singer sing er\n"])
def test_a_list_with_counts_or_morphemes_is_refused(run, folder, text):
    (folder / "w.txt").write_text(text)
    assert "each comes with" in run("score", "-i", "w.txt").stderr


def test_trees_of_other_rows_are_refused():
    words = ["unkindness", "undarkness", "unfairness"]
    trees = [f"(N (A un (A {root})) ness)" for root in ("dark", "fair", "calm")]
    with pytest.raises(ct.InputError, match=r"line 1: .* Has a column slipped"):
        ct.read_treebank({"word": words, "tree": trees})
    with pytest.raises(ct.InputError, match="unlike that word"):
        ct.read_treebank({"word": ["gardener", "happily"], "tree": trees[:2]})


def test_irregular_words_keep_their_trees(caplog):
    words, trees = ["went", "goed", "mice"], ["(V (V go) ed)", "(V (V go) ed)", "(N (N mouse) s)"]
    assert len(ct.read_treebank({"word": words, "tree": trees})) == 3
    assert not caplog.text


def test_segmentations_read_as_the_task_scores_them(tmp_path):
    (tmp_path / "s.tsv").write_text("rudos\t@@rud @@os\t010\nbus driver\tbus drive @@er\t011\n")
    assert ct.read_segmentations(tmp_path / "s.tsv") == [
        ("rudos", ["rud", "os"]),
        ("bus driver", ["bus", "drive", "er"]),
    ]


def test_a_formula_with_no_value_is_refused(tmp_path):
    book = openpyxl.Workbook()
    for row in (["base", "derived", "frequency"], ["a", "as", 1], ["b", "bs", "=C2*2"]):
        book.active.append(row)
    book.save(tmp_path / "p.xlsx")
    with pytest.raises(ct.InputError, match="cell C3 has no stored value"):
        ct.read_pairs(tmp_path / "p.xlsx")
