import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth, wcwidth

import morphgram as mg
from corpora_tools.penn import format_tree
from corpora_tools.trees import MAX_DEPTH, leaves
from morphgram.display.trees import parses_text, tree_forest, tree_svg, tree_text

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = ("N<b>", ("A&B_1", "50%"), "[a,b=c]", ("V", "$x$#{~^\\}"), "</svg>")

texts = st.lists(
    st.sampled_from(["a", "W", "東", "e\u0301\u0323", "ŋ", "<&"]), min_size=1, max_size=5
)
texts = texts.map("".join)
trees = st.recursive(
    st.tuples(texts, texts),
    lambda inner: st.builds(
        lambda a, b: (a, *b), texts, st.lists(inner | texts, min_size=1, max_size=4)
    ),
    max_leaves=8,
)


def labels(node):
    return [node] if isinstance(node, str) else [text for part in node for text in labels(part)]


def read_drawing(drawing):
    """Recovers the tree by following the lines from cell to cell, as a reader does."""
    grid = []
    for line in drawing.split("\n"):
        cells = []
        for letter in line:
            if wcwidth(letter):
                cells += [letter, *[""] * (wcwidth(letter) - 1)]
            else:
                cells[-1] += letter
        grid.append([*cells, " "])

    def read(y, x):
        while grid[y][x] == "│":
            y += 1
        assert grid[y][x] != " "
        start = max((i + 1 for i in range(x) if grid[y][i] == " "), default=0)
        text = "".join(grid[y][start : grid[y].index(" ", x)])
        if y == len(grid) - 1:
            return text
        fork = grid[y + 1]
        if fork[x] == "│":
            return (text, read(y + 2, x))
        assert fork[x] in "┴┼"
        span = range(max(i for i in range(x) if fork[i] == "┌"), fork.index("┐", x) + 1)
        return (text, *(read(y + 2, i) for i in span if fork[i] in "┌┬┼┐"))

    top = drawing.split("\n")[0]
    return read(0, top.count(" ") + (wcswidth(top.strip()) - 1) // 2)


def test_a_drawing():
    expected = "     N\n  ┌──┴──┐\n  V     │\n  │     │\nteach  er"
    assert read_drawing(expected) == ("N", ("V", "teach"), "er")
    for tree in ("(N (V teach) er)", nltk.Tree.fromstring("(N (V teach) er)")):
        assert tree_text(tree) == "    N\n  ┌─┴──┐\n  V    │\n  │    │\nteach  er"


@given(trees)
def test_a_drawing_can_be_read_back(tree):
    assert read_drawing(tree_text(tree)) == tree


def test_a_tree_too_wide_becomes_an_outline():
    tree = "(N (A un (A happy)) ness)"
    assert tree_text(tree, 15) == tree_text(tree)
    assert tree_text(tree, 14) == "N\n├ A\n│ ├ un\n│ └ A ─ happy\n└ ness"


def test_controls_and_bare_marks_are_made_visible():
    tree = ("N", ("V", "a\x1b[2J\n\udc80"), "\u0301")
    assert tree_text(tree).endswith("a\\x1b[2J\\n\\udc80  ◌\u0301")
    assert ElementTree.fromstring(tree_svg(tree)).findall(f".//{SVG}text")[-1].text == "◌\u0301"


def test_the_deepest_tree_is_drawn_and_what_is_no_tree_is_refused():
    deep = "(N " * MAX_DEPTH + "a" + ")" * MAX_DEPTH
    for draw in (tree_text, tree_svg, tree_forest):
        assert draw(deep).count("N") == MAX_DEPTH
        for wrong in (f"(N {deep})", "teacher", 3):
            with pytest.raises(mg.InputError):
                draw(wrong)


@given(trees | st.just(AWKWARD))
def test_svg_holds_every_label_as_text_within_the_picture(tree):
    root = ElementTree.fromstring(tree_svg(tree))
    found = root.findall(f".//{SVG}text")
    assert {each.tag.removeprefix(SVG) for each in root.iter()} == {
        "svg",
        "rect",
        "g",
        "path",
        "text",
    }
    assert sorted(each.text for each in found) == sorted(labels(tree))
    assert all(0 < int(each.get("x")) < int(root.get("width")) for each in found)
    bottom = max(int(each.get("y")) for each in found)
    row = sorted((int(each.get("x")), each.text) for each in found if int(each.get("y")) == bottom)
    assert [text for _, text in row] == leaves(tree)
    assert bottom < int(root.get("height"))


def test_forest():
    assert "\n  [{N} [{V} [{teach}]] [{er}]]\n" in tree_forest("(N (V teach) er)")
    assert r"[{A\&B\_1} [{50\%}]] [{{[}a,b=c{]}}]" in tree_forest(AWKWARD)


def test_latex_prints_awkward_labels_as_they_stand(tmp_path):
    has_programs = all(map(shutil.which, ["pdflatex", "kpsewhich", "pdftotext"]))
    if (
        not has_programs
        or subprocess.run(["kpsewhich", "forest.sty"], capture_output=True).returncode
    ):
        pytest.skip("needs pdflatex with the forest package, and pdftotext")
    preamble = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage[linguistics]{forest}"
    document = rf"{preamble}\begin{{document}}{tree_forest(AWKWARD)}\end{{document}}"
    (tmp_path / "tree.tex").write_text(document)
    for command in ("pdflatex -halt-on-error -interaction=batchmode tree", "pdftotext tree.pdf"):
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    assert set(labels(AWKWARD)) <= set((tmp_path / "tree.txt").read_text().split())


@pytest.fixture
def model_file(tmp_path):
    trees = ["(A un (A (V lock) able))"] * 2 + ["(A (V un (V lock)) able)", format_tree(AWKWARD)]
    (tmp_path / "my.trees").write_text("\n".join(trees))
    mg.train("pcfg", tmp_path / "my.trees").save(tmp_path / "my.mgm")
    return tmp_path / "my.mgm"


def test_trees_stand_side_by_side_as_far_as_they_fit(model_file):
    table = mg.load(model_file).parse_table(["unlockable"], 3)
    for width, counts in [(80, [3]), (40, [2, 1]), (20, [1, 1, 1])]:
        lines = parses_text(table, width).splitlines()
        assert [line.count("logprob") for line in lines if "logprob" in line] == counts
        assert max(map(wcswidth, lines)) <= width


@pytest.mark.parametrize("picture", ["tree", "svg", "forest"])
def test_the_command_draws_every_row_of_its_table(run, model_file, picture):
    words = ["unlockable", "a++<b>%\n", "lock+able"]
    table = mg.parse(words, model_file, k=2)
    printed = run("parse", *words, "-m", model_file, "-k", 2, "--format", picture).stdout
    if picture == "svg":
        printed = "\n".join(ElementTree.fromstring(printed).itertext())
    assert re.findall(r"logprob (-[\d.]+)", printed) == [f"{x:.3f}" for x in table.logprob.dropna()]
    assert printed.count("* ungrammatical") == (~table.grammatical).sum() - 1
    assert "a++<b>%\\n" in printed
    assert table.note[2] in printed


def test_drawing_does_not_import_nltk(model_file):
    code = (
        "import sys; from morphgram.cli import main\n"
        "for form in ('tree', 'svg', 'forest'):\n"
        "    main(['parse', 'lock', '-m', sys.argv[1], '--format', form], standalone_mode=False)\n"
        "assert not {'nltk', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, model_file], check=True, capture_output=True)
