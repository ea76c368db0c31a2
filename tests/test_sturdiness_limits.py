"""Input past the limits of docs/limits.md is refused."""

import io
import zipfile

import pytest
from damaged_models import members_of, packed

import corpora_tools
import morphgram as mg
from corpora_tools.io import files, workbooks
from morphgram.chart import closure
from morphgram.models import modelfile
from morphgram.models.registry import from_bytes


def test_an_enormous_line_is_named(tmp_path):
    (path := tmp_path / "trees.txt").write_text("(N cat)\n" + "(N " * 4_000_000 + "\n(N dog)")
    with pytest.raises(mg.InputError, match="line 2: the line is longer than the limit"):
        corpora_tools.read_treebank(path)


def test_lines_are_read_up_to_their_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_LENGTH", 3)
    monkeypatch.setattr(files, "MAX_LINES", 3)
    (path := tmp_path / "words.txt").write_text("cat\na\ndog\n")
    assert files.read_text(path) == "cat\na\ndog\n"
    for text, problem in [("cat\ndogs", "line 2: the line is longer"), ("a\n" * 4, "3 lines")]:
        path.write_text(text)
        with pytest.raises(mg.InputError, match=problem):
            files.read_text(path)


def test_a_workbook_of_empty_tags_is_refused_before_it_is_parsed(tmp_path):
    members = members_of(workbooks.workbook_bytes({"word": ["cat"]}))
    members["xl/worksheets/sheet1.xml"] = b"<c/>" * workbooks.MAX_TAGS
    (path := tmp_path / "words.xlsx").write_bytes(packed(members, zipfile.ZIP_DEFLATED))
    with pytest.raises(mg.InputError, match="XML tags"):
        corpora_tools.read_words(path)


@pytest.mark.parametrize(
    ("piece", "times", "problem"),
    [("[],", modelfile.MAX_CONTAINERS, "containers"), ("0,", modelfile.MAX_VALUES + 1, "values")],
)
def test_json_that_would_fill_memory_is_refused(piece, times, problem):
    with pytest.raises(mg.ModelError, match=problem):
        from_bytes(packed({"model.json": f"[{piece * times}0]"}))


def test_deep_json_is_refused():
    with pytest.raises(mg.ModelError, match="damaged"):
        from_bytes(packed({"model.json": "[" * 100_000}))


def test_a_member_that_understates_its_size_is_refused():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members_of(mg.train("character", ["(N cat)"]).to_bytes()).items():
            archive.writestr(name, member + b" " * 10**6 * (name == "model.json"))
        archive.getinfo("model.json").file_size -= 10**6
    with pytest.raises(mg.ModelError, match="damaged"):
        from_bytes(buffer.getvalue())


def test_a_model_that_could_not_be_opened_is_not_saved(monkeypatch):
    monkeypatch.setattr(modelfile, "MAX_VALUES", 10)
    with pytest.raises(mg.ModelError, match="limit of 10 values"):
        mg.train("character", ["(N cat)"]).to_bytes()


def test_a_huge_sample_is_refused():
    with pytest.raises(mg.OptionError, match="at most 10,000,000 words"):
        mg.sample(10**11, mg.train("character", ["(N cat)"]))


def test_dense_conversions_are_refused_and_sparse_ones_are_not(monkeypatch):
    monkeypatch.setattr(closure, "MAX_LINKS", 1000)
    ring = [(n, (n + 1) % 200, 0.01) for n in range(200)]
    assert len(closure.closure_steps(ring, False)) >= len(ring)
    with pytest.raises(mg.ModelError, match="limit of 1,000 links"):
        closure.closure_steps([(a, b, 0.01) for a in range(20) for b in range(20)], False)
