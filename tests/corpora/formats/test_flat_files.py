"""Segmentations, glossed text and word lists, as people write them."""

import contextlib
import logging

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpora_tools as ct
from corpora_tools.trees import leaves

WORDS = [("unkindness", "un+kind+ness"), ("happier", "happy+er"), ("cat", "cat"), ("dogs", "dog+s")]


@pytest.fixture
def read(tmp_path):
    def entries(text, name="data.txt", **options):
        (tmp_path / name).write_text(text, "utf-8")
        return ct.read_treebank(tmp_path / name, infer=False, **options)

    return entries


def divided(entries):
    return [(entry.word, "+".join(leaves(entry.node))) for entry in entries]


def glossed(entries):
    return [(*row, e.gloss, e.frequency) for row, e in zip(divided(entries), entries, strict=True)]


@pytest.mark.parametrize("boundary", [" @@", "+", "-", " + ", "="])
@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("", "{0}\t{1}"),
        ("", "{1}\t{0}"),
        ("", "{0};{1}"),
        ("My field notes\n\n", "{0}\t{1}"),
        ("Wort\tAnalyse\n", "{0}\t{1}"),
        ("Segmentation,note,Word\n", "{1},x,{0}"),
    ],
)
def test_every_layout_and_boundary_gives_the_same_words(read, top, row, boundary):
    rows = (row.format(word, forms.replace("+", boundary)) for word, forms in WORDS)
    assert divided(read(top + "\n".join(rows))) == WORDS


def test_a_word_is_no_heading(read):
    rows = [("morphemes", "morpheme+s"), ("trees", "tree+s"), ("words", "word+s")]
    assert divided(read("\n".join(map("\t".join, rows)))) == rows
    assert divided(read("segmentation\ndog-s\ncat\nelk\nox\n"))[0] == ("dogs", "dog+s")


def test_morphemes_alone_are_joined_for_the_spelling(read):
    assert divided(read("un-kind\ncat-Ø\ndog\n")) == [
        ("unkind", "un+kind"),
        ("cat", "cat+Ø"),
        ("dog", "dog"),
    ]


def test_morfessors_annotations_and_output(read):
    annotated = read("unlocked un lock ed, unlock ed\nkindness kind ness\ncat cat\n")
    assert [forms for _, forms in divided(annotated)] == [
        "un+lock+ed",
        "unlock+ed",
        "kind+ness",
        "cat",
    ]
    assert glossed(read("12 kind + ness\n3 cat\n")) == [
        ("kindness", "kind+ness", None, 12),
        ("cat", "cat", None, 3),
    ]


def test_sigmorphons_classes_are_no_counts(read):
    assert [e.frequency for e in read("dogs\tdog @@s\t100\nkindly\tkind @@ly\t010\n")] == [
        None,
        None,
    ]


def test_a_hyphen_that_the_word_has_is_a_letter_beside_plus(read):
    assert divided(read("x-rays\tx-ray+s\ndogs\tdog+s\n"))[0] == ("x-rays", "x-ray+s")
    with pytest.raises(ct.InputError, match="whether a hyphen is a boundary"):
        read("dog+house-s\ncat+nap-s\n")


@pytest.mark.parametrize(
    "text",
    [
        "Haus\tthe house\nHund\tthe dog\n",
        "tap\tt a p\npat\tp a t\n",
        "walk\twalked\nsing\tsang\n",
        '{"a": 1}\n',
    ],
)
def test_other_things_are_not_taken_for_morphemes_or_words(read, text):
    with pytest.raises(ct.InputError, match="expected a treebank"):
        read(text, word_lists=True)


def test_a_gloss_column_is_used_only_if_it_glosses_morphemes(read):
    table = "word\tsegmentation\tgloss\ndogs\tdog-s\t{}\ncats\tcat-s\t{}\nelks\telk-s\t{}\n"
    assert read(table.format("dog-PL", "cat+PL", "elk = PL"))[1].gloss == "cat-PL"
    assert [e.gloss for e in read(table.format("some dogs", "some cats", "deer"))] == [None] * 3
    with pytest.raises(ct.InputError, match=r"line 4: 'elk-s' has 2 morpheme"):
        read(table.format("dog-PL", "cat-PL", "elk"))


def test_records_and_frames():
    frame = pd.DataFrame(WORDS, columns=["word", "segmentation"])
    for source in (frame, [(word, forms.split("+")) for word, forms in WORDS]):
        assert divided(ct.read_treebank(source)) == WORDS
    assert divided(ct.read_treebank(["un+kind", "cat"])) == [("unkind", "un+kind"), ("cat", "cat")]


TEXT = """\\t “Mikas rune, ka:te mikas - Petuk!”
\\m mika-s run=e ka:-te mika-s - Petu-k
\\p N V V N - N
\\g dog-PL run=Q go-PST dog-PL - Peter-ERG
\\l Whatever it means.
"""
ANALYSES = [
    ("mikas", "mika+s", "dog-PL", 2),
    ("rune", "run+e", "run=Q", 1),
    ("ka:te", "ka:+te", "go-PST", 1),
    ("Petuk", "Petu+k", "Peter-ERG", 1),
]


def test_tiers_lose_punctuation_and_the_sentences_capital(read):
    assert glossed(read(TEXT)) == ANALYSES


def test_toolbox_pads_and_wraps_its_tiers(read):
    text = (
        "\\_sh v3.0  400  Text\n\n\\ref 1\n"
        "\\tx Mikas      rune\n\\mb mika -s    run =e\n\\ge dog  -PL   run =Q\n\n"
        "\\tx ka:te     mikas    Petuk\n"
        "\\mb ka: te    mika -s  Petu  -k\n\\ge go  PST   dog  -PL Peter -ERG\n"
        "\\ft Whatever it\nmeans.\n\n\\ref 2\n\\tx Not done yet\n"
    )
    assert glossed(read(text)) == ANALYSES


def test_a_cldf_table(read):
    text = (
        "ID,Language_ID,Primary_Text,Analyzed_Word,Gloss\n"
        '1,a,"Mikas rune, ka:te",mika-s\trun=e\tka:-te,dog-PL\trun=Q\tgo-PST\n'
        "2,{},mikas Petuk,mika-s\\tPetu-k,dog-PL\\tPeter-ERG\n"
    )
    assert glossed(read(text.format("a"), "examples.csv")) == ANALYSES
    with pytest.raises(ct.InputError, match="2 languages"):
        read(text.format("b"), "examples.csv")


@pytest.mark.parametrize(
    ("tiers", "problem"),
    [
        ("\\t a bs\n\\m a b-s\n\\g A", "2 words in morphemes, but 1 in glosses"),
        ("\\t a bs c\n\\m a b-s\n\\g A B-PL", "3 words of text, but 2 in morphemes"),
        ("\\t a bs\n\\m a b-s\n\\g A B", "'b-s' has 2 morpheme.s., but its gloss 'B' has 1"),
    ],
)
def test_a_line_that_does_not_align_is_named_and_skipped_on_request(read, caplog, tiers, problem):
    with pytest.raises(ct.InputError, match=f"line 7: .*{problem}"):
        read(f"{TEXT}\n{tiers}\n")
    with caplog.at_level(logging.WARNING):
        assert glossed(read(f"{TEXT}\n{tiers}\n", skip_broken=True)) == ANALYSES
    assert "line 7: skipped" in caplog.text


def test_glossed_text_needs_its_morphemes(read):
    with pytest.raises(ct.InputError, match="needs a tier of morphemes"):
        read("\\t dogs bark\n\\g dog-PL bark\n")


@pytest.mark.parametrize(
    "text",
    [
        "word\tfrequency\ntree\t3\nwell-being\t5\nword\t1\ncat\t2\n",
        "tree,3\nwell-being,5\nword,1\ncat,2\n",
        "      3 tree\n      5 well-being\n      1 word\n      2 cat\n",
        "From the corpus\ntree\t3\nwell-being\t5\nword\t1\ncat\t2\nTotal\t11\n",
    ],
)
def test_a_list_with_counts(read, text):
    found = [(entry.word, entry.frequency) for entry in read(text, word_lists=True)]
    assert found == [("tree", 3), ("well-being", 5), ("word", 1), ("cat", 2)]
    with pytest.raises(ct.InputError, match=r"plain list of words.*--words"):
        read(text)


def test_limits(read):
    with pytest.raises(ct.InputError, match="line 2: a word must have from 1 to 50 morphemes"):
        read("a+b\n" + "+".join("a" * 51))
    with pytest.raises(ct.InputError, match=r"line 2: .*longer than 200"):
        read("a+b\n" + "a" * 201 + "+b")


PIECES = [
    *'ab-=+ \t\n\n,;."?1',
    " @@",
    "\n\\t ",
    "\n\\m ",
    "\n\\g ",
    "word\t",
    "segmentation",
    "\tgloss",
]
STARTS = [
    "",
    "ab\ta+b\n",
    "\\t ab\n\\m a-b\n\\g A-B\n",
    "Analyzed_Word,Gloss\n",
    "segmentation\tgloss\n",
]


@settings(max_examples=400)
@given(st.sampled_from(STARTS), st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_file_is_read_or_refused(tmp_path_factory, start, pieces):
    (path := tmp_path_factory.getbasetemp() / "fuzzed.txt").write_text(start + "".join(pieces))
    with contextlib.suppress(ct.InputError):
        for entry in ct.read_treebank(path, word_lists=True):
            assert entry.word
            assert all(leaves(entry.node))


@pytest.mark.parametrize(
    ("heading", "cells"),
    [("segmentation", ["Kind-er", "Haus-er"]), ("tree", ["(N (N Kind) er)", "(N (N Haus) er)"])],
)
def test_the_words_are_found_under_any_heading(read, heading, cells):
    rows = f"Lemma;Wort;{heading}\nKind;Kinder;{cells[0]}\nHaus;Häuser;{cells[1]}\n"
    assert divided(read(rows)) == [("Kinder", "Kind+er"), ("Häuser", "Haus+er")]
    with pytest.raises(ct.InputError, match="`Lemma` and `Wort` both look like the words"):
        read(rows.replace("Kind;", "Kinder;"))
