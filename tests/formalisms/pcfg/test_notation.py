import contextlib
import gzip
import math

import nltk
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles.pcfg import entries, treebanks
from pandas.testing import assert_frame_equal

import morphgram as mg
from corpora_tools.records import Entry
from morphgram.api.grammar_text import read_grammar, write_grammar
from morphgram.formalisms.pcfg.reader import NOTATION
from morphgram.models.registry import from_bytes


def assert_same_scores(model, copy, words):
    for ours, theirs in [
        (mg.score(words, model).drop(columns="model"), mg.score(words, copy).drop(columns="model")),
        (mg.parse(words, model, k=3), mg.parse(words, copy, k=3)),
    ]:
        assert_frame_equal(ours, theirs, rtol=1e-12, atol=0)


@given(treebanks, st.sampled_from([0, 0.1]))
def test_random_grammars_score_the_same_when_read_back(treebank, alpha):
    model = mg.PCFG(alpha=alpha).fit(entries(treebank))
    copy = read_grammar(write_grammar(model))
    assert_same_scores(model, copy, ["x", "r+s", "pxs", "rtr", "x+q", "pqqs", "x+x+x"])


@given(st.lists(st.text(min_size=1, max_size=3), min_size=5, max_size=5, unique=True))
def test_any_labels_and_leaves_come_back(names):
    a, b, root, prefix, suffix = names
    model = mg.PCFG().fit([Entry("word", (a, prefix, (b, (a, root), suffix)))])
    copy = read_grammar(write_grammar(model))
    assert sorted(copy.rule_table()["rule"]) == sorted(model.rule_table()["rule"])
    assert copy.segmenter.edits == model.segmenter.edits


def test_awkward_labels_and_leaves_come_back_through_a_file(tmp_path):
    labels = ["N|A.", "START", "A->B", "%start", "`", "a b", "#", "<next>", "e\u0301"]
    forms = ["'s", "\"'", "\\", "a+b", "#", "[1]", "<unk>", "e\u0301", "\u2028\n", "$'", "’"]
    model = mg.PCFG().fit([Entry(f, (label, (label, f), f)) for label in labels for f in forms])
    (path := tmp_path / "odd.grammar").write_text(write_grammar(model), "utf-8")
    copy = mg.load(path)
    assert copy.rules.categories == labels
    assert copy.vocabulary.forms == model.vocabulary.forms


def test_spelling_weights_and_the_lexicon_come_back():
    rows = [
        Entry("happiness", ("N", ("A", "happy"), "ness"), 7),
        Entry("stopper", ("N", ("V", "stop"), "er"), 0),
        Entry("irregular", ("A", "in", ("A", "regular")), 2),
        Entry("stop", ("N", ("V", "stop")), 5),
    ]
    model = mg.train("pcfg", rows, weighting="log", lexicon=["(A silly)"])
    copy = read_grammar(write_grammar(model))
    assert copy.settings == model.settings | {"case": "ignored"}
    assert_same_scores(model, copy, ["silliness", "wugger", "illegal", "happy", "stopness"])


def test_the_english_default_comes_back_whole():
    model = mg.load().with_settings()  # which divides words by itself, as a file does
    copy = read_grammar(write_grammar(model))
    assert copy.segmenter_.keys() == model.segmenter_.keys()
    for name, value in model.segmenter_.items():
        assert name == "words" or np.array_equal(copy.segmenter_[name], value), name
    known = model.segmenter.known
    assert copy.segmenter.known.morphemes(known.spellings) == known.morphemes(known.spellings)
    words = [*model.segmenter.encode(model.sample(300, seed=0)).spellings, "unblickable", "wugged"]
    assert_same_scores(model, copy, words + [word[1:] for word in words])


def test_an_edited_rule_takes_effect():
    text = write_grammar(mg.train("pcfg", ["(N (A sad) ness)", "(N (A odd) ity)"], alpha=0))
    edited = read_grammar(text.replace("'ness' [1]\n", "'ness' [3]\n", 1) + "A -> 'wug' [2]")
    row = mg.score("wugness", edited).iloc[0]
    assert row.logprob == pytest.approx(math.log(3 / 4 * 2 / 4))
    assert row.unigram_logprob == pytest.approx(math.log(3 / 8 * 2 / 8))
    shorter = read_grammar(text.replace("N -> A 'ity' [1]\n", ""))
    assert mg.parse(["oddity", "oddness"], shorter).tree.tolist() == ["", "(N (A odd) ness)"]


NLTK_TEXT = r"""
    # a comment that ends in a backslash \
    %start S
    NP -> Det N [0.5] | NP PP [0.25] \
        | 'John' [0.25]
    S -> NP VP/NP [1.0]
    Det -> "the" [0.8] | "o'" [.2]
    N -> 'man' [0.5] | '\' [0.5]
    VP/NP -> 'saw' NP [0.6] | VP/NP PP [0.4]
    PP -> 'with' NP [1.0]
"""


def test_nltk_grammar_strings_load_with_nltk_s_probabilities():
    grammar, word = nltk.PCFG.fromstring(NLTK_TEXT), ["John", "saw", "o'", "man", "with", "John"]
    expected = math.log(sum(tree.prob() for tree in nltk.InsideChartParser(grammar).parse(word)))
    for text in (NLTK_TEXT, str(grammar), write_grammar(mg.PCFG.from_nltk(grammar))):
        assert mg.load(text).logprob(word) == pytest.approx(expected)
    assert "\\" in mg.load(NLTK_TEXT).vocabulary.forms
    printed = nltk.ProbabilisticProduction(nltk.Nonterminal("S"), ["a"], prob=1e-5)
    assert mg.load(f"{printed} | 'b' [0.99999]").logprob(["a"]) == pytest.approx(math.log(1e-5))
    plain = nltk.CFG.fromstring("S -> 'a' S | 'b' | 'c'")
    for model in (mg.load(str(plain)), mg.PCFG.from_nltk(plain)):
        assert model.logprob(["a", "b"]) == pytest.approx(math.log(1 / 9))


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("→", "->").encode("cp1252"),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_files_as_people_save_them(tmp_path, encode):
    text = "\nN→A ‘ness’ [3/4]  # nouns\n\t| “café” [1/4]\nA --> 'sad'\n"
    (path := tmp_path / "mine").write_bytes(encode(text))
    found = mg.score(["sadness", "café"], mg.load(path)).logprob
    assert np.exp(found).tolist() == pytest.approx([0.75, 0.25])


@pytest.mark.parametrize(
    ("line", "caret", "advice"),
    [
        ("N -> A ness", "ness", "write 'ness'"),
        ("N -> a 'ness'", "a '", "Did you mean A"),
        ("N -> A 'ness' 3", "3", "write [3]"),
        ("N -> A 'ness", "'", "never closed"),
        ("N -> A 'ness' [3", "[", "never closed"),
        ("N -> A 'ness' [-3]", "[", "0 or more"),
        ("N -> A 'ness' [0,5]", "[", "decimals or thousands"),
        ("N -> A -ness", "-n", "goes in quotes"),
        ("N = A 'ness'", "=", "expected ->"),
        ("N|A. -> 'x'", "|", "backquotes"),
        ("N -> A|A [1.0]", "A [", "some have none"),
        ("N -> [1.0]", "[", "conversion"),
        ("N -> A ''", "''", "conversion"),
        ("N -> N 's'", "N ->", "never ends"),
        ("N -> $'\\q'", "$", "backslash"),
        ("%alpha lots", "lots", "expected a number"),
        ("%alfa 1", "%", "no such setting"),
        ("%weighting often", "often", "type, token, log"),
        ("%start Q", "Q", "no rules"),
        ("%boundary 'sad' + : 'y' -> 'i'", "'y'", "end of the morpheme"),
    ],
)
def test_mistakes_get_a_line_a_caret_and_advice(line, caret, advice):
    with pytest.raises(mg.InputError) as caught:
        read_grammar(f"A -> 'sad'\n\n{line}\n", "my.grammar")
    heading, shown, pointer = str(caught.value).split("\n")
    assert heading.startswith("my.grammar, line 3: ")
    assert advice in heading
    assert shown[pointer.index("^") :].startswith(caret)


def test_idle_and_repeated_rules_are_reported(caplog):
    model = read_grammar("A -> 'sad' | 'odd' | 'sad'\nN -> A 'ness'")
    assert model.logprob(["sad"]) == pytest.approx(math.log(2 / 3))
    assert "line 1: A -> 'sad' repeats" in caplog.text
    assert "line 2: no word can have N" in caplog.text


def test_written_lines_follow_the_lark_grammar_under_its_own_lexer():
    model = mg.train("pcfg", [Entry("happiness", ("N|", ("A", ("V", "happy")), "ness"))])
    lines = [line for line in write_grammar(model).splitlines() if line and line[0] != "#"]
    kinds = [line.tree[0] for line in NOTATION.lines("\n".join(lines), None)]
    assert [NOTATION.parser.parse(line).data for line in lines] == kinds


PIECES = "N A -> -> | 'a' 'a' 'b' [0] [2] [1e99] [1e-300] + - : '' <next> %start %alpha 1 %roots %boundary %attested %unsmoothed \\ # ` ' [".split()  # noqa: E501, SIM905


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=5).map(" ".join) | st.text(), max_size=2)
)
def test_any_text_gives_a_working_model_or_a_clear_error(lines):
    with contextlib.suppress(mg.InputError):
        model = read_grammar("\n".join(["N -> A 'b' | N N", "A -> 'a' [1]", *lines]))
        assert not (mg.score(["ab", "a+b+a+b"], from_bytes(model.to_bytes())).logprob > 1e-9).any()
