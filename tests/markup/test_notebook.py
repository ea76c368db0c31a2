import copy
import json
import pickle
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import nltk
import pytest

import morphgram as mg

NOTEBOOK = Path(__file__).parents[2] / "examples" / "tour.ipynb"
TREES = ["(A un (A (V lock) able))", "(A (V un (V lock)) able)", "(N <b> (V &amp;$x$))"]

# Runs the cells as a kernel does, and prints the formats in which each result shows itself.
RUN_CELLS = """
import json, sys, nbformat
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

notebook, shell, shown = nbformat.read(sys.argv[1], 4), InteractiveShell.instance(), []
nbformat.validate(notebook)
for cell in notebook.cells:
    if cell.cell_type == "code":
        with capture_output() as captured:
            result = shell.run_cell(cell.source)
            formats = shell.display_formatter.format(result.result)[0]
        result.raise_error()
        assert "Traceback" not in captured.stdout + captured.stderr, captured.stdout
        shown.append(formats)
print(json.dumps(shown))
"""


@pytest.fixture(scope="module")
def model():
    return mg.train("pcfg", list(map(nltk.Tree.fromstring, TREES)))


def texts(markup):
    return [text for text in ElementTree.fromstring(markup).itertext() if text.strip()]


def test_a_parse_compares_and_prints_as_nltks_own(model):
    tree = model.parse("lockable")
    children = nltk.Tree.fromstring("(A (V lock) able)")
    plain = nltk.ProbabilisticTree("A", children, logprob=tree.logprob())
    likelier = nltk.ProbabilisticTree("A", children, prob=1.0)
    assert isinstance(tree, nltk.ProbabilisticTree)
    for one, other in [(tree, plain), (plain, tree), (tree[0], plain[0]), (plain[0], tree[0])]:
        assert (one == other, one != other, one < other, one <= other) == (True, False, False, True)
        assert (repr(one), str(one), one.freeze()) == (repr(other), str(other), other.freeze())
    assert (tree < likelier, likelier > tree, likelier < tree) == (True, True, False)
    assert tree not in (likelier, children, None, "lockable")
    assert nltk.Tree.convert(tree) == children
    assert tree.productions() == children.productions()


@pytest.mark.parametrize(
    "word", ["unlockable", "+".join(["zq"] * 66)], ids=["short", "underflowing"]
)
@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t))]
)
def test_a_copy_is_equal_and_still_draws(clone, word):
    tree = mg.train("pcfg", list(map(nltk.Tree.fromstring, TREES)), alpha=1e-3).parse(word)
    assert (tree.prob() == 0) == (word != "unlockable")
    twin = clone(tree)
    assert (twin, twin.logprob(), twin._repr_svg_()) == (tree, tree.logprob(), tree._repr_svg_())


def test_a_deep_copy_shares_nothing(model):
    tree = model.parse("lockable")
    copy.deepcopy(tree)[0].set_label("X")
    assert tree[0].label() == "V"


def test_trees_subtrees_and_lists_draw_themselves(model):
    trees, table = model.parses("unlockable", 2), model.parse_table(["unlockable"], 2)
    captions = [f"ln p = {logprob:.3f}" for logprob in table["logprob"]]
    assert [text for text in texts(trees._repr_svg_()) if "=" in text] == captions
    assert texts(trees[0]._repr_svg_())[-4:] == ["un", "lock", "able", captions[0]]
    assert texts(model.parse("lockable")[0]._repr_svg_()) == ["V", "lock"]
    assert texts(model.parses("unlockable", 30)._repr_svg_())[-1] == "and 6 more"


def test_a_model_shows_its_summary_and_rules_as_text(model):
    page = ElementTree.fromstring(model._repr_html_())
    rows = [["".join(cell.itertext()) for cell in row] for row in page.iter("tr")]
    table = model.rule_table()
    assert rows[0] == list(table)
    assert [row[0] for row in rows[1:]] == [r for r in table["rule"] if not r.startswith("START")]
    assert any("<b>" in row[0] for row in rows)
    assert "alpha 0.1 · weighting type · case ignored · rows 3" in "".join(page.itertext())
    assert not any(text.count("$") > 1 for text in page.itertext())


def test_a_rule_set_shows_only_its_top_rules():
    rules = mg.train("mgl", [(a + b, a + b + "s") for a in ("ba", "ko", "tri") for b in "pdgmnl"])
    shown, listed = texts(rules._repr_html_()), rules.rule_table()["rule"]
    assert [text for text in shown if " / " in text] == listed[:15]
    assert shown[-1] == f"15 of {len(listed)} rows."


def test_an_unfitted_model_shows_its_settings():
    assert "PCFG (not fitted)alpha 2 " in "".join(texts(mg.PCFG(alpha=2)._repr_html_()))


def test_the_example_notebook_runs_and_draws(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    command = [sys.executable, "-c", RUN_CELLS, NOTEBOOK]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    shown = json.loads(done.stdout)
    assert "N -&gt; V &#x27;er&#x27;" in shown[0]["text/html"]
    assert texts(shown[1]["image/svg+xml"])[-5:-1] == ["un", "friend", "ly", "ness"]
    assert sum("image/svg+xml" in formats for formats in shown) == 3
    assert ElementTree.parse(tmp_path / "unlockable.svg").getroot().tag.endswith("svg")
