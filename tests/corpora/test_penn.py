import unicodedata

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_tools.errors import InputError
from corpora_tools.penn import escape, format_tree, parse_tree, split_trees, unescape
from corpora_tools.sequences import characters, syllables, tagged_morphemes
from corpora_tools.trees import from_nltk

texts = st.text(
    st.sampled_from("()\\ \t\nsu0aé\"'\u00a0\u0301") | st.characters(codec="utf-8"), min_size=1
)
nodes = st.recursive(
    st.tuples(texts, texts),
    lambda inner: st.builds(
        lambda x, c: (x, *c), texts, st.lists(inner | texts, min_size=1, max_size=3)
    ),
    max_leaves=6,
)


def unescaped(node):
    return tuple(unescape(part) if isinstance(part, str) else unescaped(part) for part in node)


@given(nodes)
def test_a_written_tree_reads_back_here_and_in_nltk(node):
    text = format_tree(node)
    assert parse_tree(text) == node
    assert unescaped(from_nltk(nltk.Tree.fromstring(text))) == node


def test_normalising_a_file_cannot_change_an_escape():
    assert unescape(unicodedata.normalize("NFC", escape("a \u0301"))) == "a \u0301"


@given(st.text("() \\aN\n", max_size=30))
def test_any_text_gives_nltks_tree_or_our_error(text):
    try:
        node = parse_tree(text)
    except InputError:
        return
    assert parse_tree(format_tree(node)) == node
    if "\\" not in text:
        assert from_nltk(nltk.Tree.fromstring(text)) == node


@pytest.mark.parametrize(
    ("text", "problem", "column"),
    [
        ("(N (V teach) er", "never closed", 0),
        ("(N (V teach) er))", "closes nothing", 16),
        ("(N (teach) er)", "needs a label and a child", 9),
        ("(N a) (N b)", "after the tree", 6),
        ("teacher", "expected a tree", 0),
        ("(N " * 201 + "a" + ")" * 201, "more than 200 deep", 600),
    ],
)
def test_an_error_points_at_the_fault(text, problem, column):
    with pytest.raises(InputError, match=problem) as caught:
        parse_tree(text)
    assert caught.value.column == column


def test_a_tree_at_the_depth_limit_is_read():
    text = "(N " * 200 + "a" + ")" * 200
    assert format_tree(parse_tree(text)) == text


def test_a_missing_bracket_does_not_swallow_the_next_trees():
    assert [line for line, _ in split_trees("(N (V a) er\n(N b)\n(N c))\n")] == [1, 2, 3]


def test_trees_on_several_lines_need_no_indentation():
    assert split_trees("(N\n(V a)\ner)\n(N b)") == [(1, "(N (V a) er)"), (4, "(N b)")]


def test_sequences():
    node = parse_tree("(A un (A (V predict) able))")
    assert tagged_morphemes(node) == [("un", "A"), ("predict", "V"), ("able", "A")]
    assert syllables("ˈ t i . tʃ ɚ") == ["ti", "tʃɚ"]
    assert syllables("/əˈbaʊt/") == ["ə", "baʊt"]
    assert characters("t͡ʃɔ̃e\u0301") == ["t͡ʃ", "ɔ̃", "é"]
