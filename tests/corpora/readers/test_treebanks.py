import gzip

import nltk
import pandas as pd
import pytest

import corpora_tools as ct
from corpora_tools import Entry, InputError, Pair
from corpora_tools.trees import from_nltk

TEACHER = Entry("teacher", ("N", ("V", "teach"), "er"))


@pytest.mark.parametrize(
    "text",
    [
        "(N (V teach) er)",
        "# a comment\n\n(N\n  (V teach)\n  er\n)\n",
        "( (N (V teach) (SUF er)) )",
        "(ROOT (N (V (ROOT teach)) (N|V. er)))",
        "(N(V teach)er)",
        '"(N (V teach) er)",\n',
        "teacher\t(N (V teach) er)\n",
        "teacher,(N (V teach) er)\n",
        "Tree\n(N (V teach) er)\n",
        "tree,word,frequency\n(TOP (N (V teach) (suffix er))),,NA\n",
    ],
)
def test_notations(saved, text):
    assert ct.read_treebank(saved(text)) == [TEACHER]


def test_other_sources():
    text = "(N (V teach) er)"
    tree = nltk.Tree.fromstring(text)
    frame = pd.DataFrame({"word": ["teacher"], "tree": [tree], "label": [1]}).set_index("word")
    for source in (
        text,
        tree,
        [text],
        [tree],
        iter([TEACHER]),
        [TEACHER.node],
        frame,
        [{"tree": text}],
    ):
        assert ct.read_treebank(source) == [TEACHER]
    assert ct.read_treebank(["(N (V teach) (X er))"], affix_labels=["X"]) == [TEACHER]
    assert ct.read_treebank([("Teacher", text, 3)]) == [Entry("Teacher", TEACHER.node, 3)]
    with pytest.raises(InputError, match="tree 2: expected a tree"):
        ct.read_treebank([text, 5])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cat\t(N cat)\t5\ntree\t(N tree)\t2\n", ["cat", "tree"]),
        ("(N cat) (N dog)\n(N\n  tree\n)\n", ["cat", "dog", "tree"]),
        (
            "cat\tcatty\tN\tJ\ty\tsuffix\ntree\ttreey\tN\tJ\ty\tsuffix\n",
            ["catty", "treey", "cat", "tree"],
        ),
    ],
)
def test_the_word_tree_is_not_a_header(saved, text, words):
    assert [entry.word for entry in ct.read_treebank(saved(text))] == words


def test_broken_rows_are_all_named_and_skipped_only_on_request(saved, notices):
    path = saved(f"Nouns (second draft)\n(N a)\n(N (V b) er\n(N c)\n(N {'a' * 201})\n")
    with pytest.raises(InputError, match=r"(?s)line 1: .*line 3: .*line 5: .*longer than 200"):
        ct.read_treebank(path)
    assert [entry.word for entry in ct.read_treebank(path, skip_broken=True)] == ["a", "c"]
    assert "read 5 rows, kept 2, skipped 3 (3 broken)" in notices.text


def test_the_workload_agrees_with_nltk(shared):
    path = shared("data/workload/italian.treebank.tsv.gz")
    rows = gzip.decompress(path.read_bytes()).decode().splitlines()[1:]
    entries = ct.read_treebank(path)
    assert len(entries) == len(rows) == 69_512
    for entry, row in zip(entries[::20], rows[::20], strict=True):
        word, text = row.split("\t")
        assert (entry.word, entry.node) == (word, from_nltk(nltk.Tree.fromstring(text)))


def test_treeseg_keeps_roles(saved):
    (entry,) = ct.read_treebank(saved("unideal (S( un:prefix)(S (idea:stem ) (al:suffix)))\n"))
    assert entry == Entry("unideal", ("S", "un", ("S", ("S", "idea"), "al")))


@pytest.mark.parametrize(("name", "kept", "broken"), [("train0", 5435, 19), ("dev0", 997, 3)])
def test_the_real_treeseg_files(shared, name, kept, broken):
    path = shared(f"data/treebank/{name}")
    with pytest.raises(InputError, match=f"{broken} rows are broken") as caught:
        ct.read_treebank(path)
    assert str(caught.value).count("line ") == broken
    assert len(ct.read_treebank(path, skip_broken=True)) == kept


MORPHYNET = """\
locker lock N V a suffix
lockable unlockable J J un prefix
lock lockable V J able suffix
unlock unlockable V J able suffix
lock locker V N er suffix
same same N N e suffix
""".replace(" ", "\t")


def test_morphynet_chains_steps_and_breaks_cycles(saved, notices):
    trees = [ct.format_tree(entry.node) for entry in ct.read_treebank(saved(MORPHYNET))]
    assert trees == ["(J un (J (V lock) able))", "(J (V lock) able)", "(N (V lock) er)", "(V lock)"]
    assert "read 6 rows, kept 3, skipped 3 (2 circular, 1 further analyses" in notices.text
    nodes = [entry.node for entry in ct.read_morphynet(saved(MORPHYNET), all_parses=True)]
    assert ("J", ("V", "unlock"), "able") in nodes


def test_an_endless_morphynet_chain_is_refused(saved):
    rows = "".join(f"w{n:03}\tw{n + 1:03}\tN\tN\tx\tsuffix\n" for n in range(300))
    with pytest.raises(InputError, match="more than 200 deep"):
        ct.read_morphynet(saved(rows))


def test_affix_pairs_take_the_spelling_of_the_base():
    treebank = [
        ("happiness", "(N (A happy) ness)", 9),
        ("sanity", "(N (A sane) ity)", 4),
        ("funny", "(A (N fun) y)", 3),
        ("funniness", "(N (A (N fun) y) ness)", 2),
        ("unhappiness", "(N (A un (A happy)) ness)", 1),
        ("sunniness", "(N (A (N sun) y) ness)", 1),
        ("icyness", "(N (A (N ice) y) ness)", 1),
    ]
    assert ct.affix_pairs(treebank, ["-ness", "ity"]) == [
        Pair("happy", "happiness", 9, "ness"),
        Pair("sane", "sanity", 4, "ity"),
        Pair("funny", "funniness", 2, "ness"),
        Pair("unhappy", "unhappiness", 1, "ness"),
    ]
    with pytest.raises(InputError, match="nothing to keep"):
        ct.affix_pairs(treebank, "ness-")
