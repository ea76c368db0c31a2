import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st
from invented_celex import FILES, english_lemma, write_database

import corpora_tools as ct
from corpora_tools import Entry, InputError, Pair
from corpora_tools.errors import OptionError
from corpora_tools.trees import leaves


@pytest.fixture(scope="module")
def celex(tmp_path_factory):
    return write_database(tmp_path_factory.mktemp("database"))


@pytest.mark.parametrize(
    ("struclab", "penn"),
    [
        ("(blick)[V]", "(V blick)"),
        ("((teach)[V], (er)[N|V.])[N]", "(N (V teach) er)"),
        ("((re)[V|.V],(blick)[V])[V]", "(V re (V blick))"),
        ("((blick)[V])[N]", "(N (V blick))"),
        ("((wug)[N],(s)[N|N.N],(dax)[N])[N]", "(N (N wug) s (N dax))"),
        ("((wug)[N],(blick)[V],(er)[N|NV.])[N]", "(N (N wug) (V blick) er)"),
        ("((fep)[A],(ig)[N|A.x],(keit)[N|Ax.])[N]", "(N (A fep) ig keit)"),
        ("((bio)[N|.x],(logy)[N|x.])[N]", "(N bio logy)"),
        ("((wug dax)[],(e)[N|.])[R]", r"(R (? wug\sdax) e)"),
    ],
)
def test_struclab(struclab, penn):
    assert ct.format_tree(ct.parse_struclab(struclab)) == penn


@given(st.lists(st.sampled_from([*"()[]|,. ", "(a)[N]", "(b)[N|.]", ")[V]"]), max_size=12))
def test_any_struclab_gives_its_morphemes_or_our_error(pieces):
    try:
        node = ct.parse_struclab("".join(pieces))
    except InputError:
        return
    assert [x for x in leaves(node) if x in "ab"] == [p[1] for p in pieces if len(p) > 4]


def test_struclab_errors():
    with pytest.raises(InputError) as caught:
        ct.parse_struclab("((blick)[V](er)[N|V.])[N]")
    assert caught.value.column == 11
    with pytest.raises(InputError, match="more than 200 deep"):
        ct.parse_struclab("(" * 201 + "a" + ")[N]" * 201)


def test_disc():
    assert ct.disc_to_ipa("\"Vn-'_5-z@R") == "ˌ ʌ n . ˈ dʒ əʊ . z ə"
    assert ct.disc_to_ipa("'f#R-@-'w1") == "ˈ f ɑː r . ə . ˈ w eɪ"
    with pytest.raises(InputError, match="'%' is not DISC"):
        ct.disc_to_ipa("a%")


def test_english_lemmas(celex, notices):
    entries = ct.read_treebank(celex)
    assert entries[1] == Entry("blicker", ("N", ("V", "blick"), "er"), 9, "ˈ b l ɪ . k ə")
    assert entries[3].node == ("A", "un", ("A", ("V", "blick"), "able"))
    assert [set(e.flags) for e in entries[5:8]] == [{"allomorphic"}, {"substituted"}, {"opaque"}]
    assert "read 10 rows, kept 9, skipped 1 (1 without an analysis)" in notices.text
    assert ct.read_treebank(celex / "english/eml/eml.cd") == entries


def test_options(celex):
    def words(**options):
        return [entry.word for entry in ct.read_celex(celex, **options)]

    assert words(all_parses=True).count("unblickable") == 2
    assert set(words()) - set(words(filtered=True)) == {"fepth", "daxee", "wugdax"}
    assert ct.read_celex(celex, keep_unanalysed=True)[2] == Entry("zorp", ("A", "zorp"), 0)


def test_counts(celex):
    assert list(ct.celex_counts(celex).values()) == [10, 7, 1, 1, 1, 1, 1, 2]
    assert ct.structure_of(ct.parse_tree("(A (V un (V lock)) able)")) == "other"


def test_german_has_its_umlauts_back(celex):
    compound, root, derived, plain = ct.read_celex(celex, language="german")
    node = ("N", ("N", "Wüg"), "s", ("N", "Dax"))
    assert compound == Entry("Wügsdax", node, 4, None, frozenset({"opaque"}))
    assert root.pronunciation == "ˈ v yː k"
    assert (derived.word, leaves(derived.node), plain.word) == ("Fepität", ["fep", "ität"], "Bluel")


def test_a_renamed_file_is_known_by_its_rows(saved):
    (entry,) = ct.read_treebank(saved("\r\n".join(FILES["DUTCH/DML/DML.CD"]), "sample.txt"))
    assert (leaves(entry.node), entry.flags) == (["wug", "en", "daks"], {"substituted"})
    with pytest.raises(InputError, match=r"looks like CELEX's emw\.cd"):
        ct.read_treebank(saved("\n".join(FILES["english/emw/emw.cd"])))
    with pytest.raises(OptionError, match="--language"):
        ct.celex_pairs(saved("\n".join(FILES["german/gmw/gmw.cd"])))


def test_broken_rows_are_named(saved):
    good, bad = (english_lemma(1, "a", 1, "M", text) for text in ("(a)[N]", "(a[N]"))
    path = saved("\n".join([good, good[:-4], bad, good]), "eml.cd")
    with pytest.raises(InputError, match=r"(?s)line 2: expected 6 fields.*line 3: expected an"):
        ct.read_celex(path)
    assert len(ct.read_celex(path, skip_broken=True)) == 2


def test_pairs(celex):
    assert ct.celex_pairs(celex) == [
        Pair("blick", "blicked", 60, "regular"),
        Pair("gleed", "gleed", 3, "irregular"),
        Pair("blick up", "blicked up", 1, "regular"),
    ]
    assert [p.frequency for p in ct.celex_pairs(celex, frequency="lemma", single_words=True)] == [
        120,
        12,
    ]
    assert ct.celex_pairs(celex, sound=True)[1] == Pair("ɡ l iː d", "ɡ l ɛ d", 3, "irregular")
    assert ct.celex_pairs(celex, stress=True)[0].derived == "b l ˈ ɪ k t"
    assert ct.celex_pairs(celex, "S", "plural") == [Pair("wug", "wugs", 2, "regular")]
    assert [p.derived for p in ct.celex_pairs(celex, language="german")] == ["feppte", "feppte an"]
    assert ct.celex_pairs(celex, language="dutch", sound=True) == [Pair("w ʉ ɣ ə", "w ʉ ɣ d ə", 2)]
    with pytest.raises(OptionError, match="no form is in the cell 'future'"):
        ct.celex_pairs(celex, derived="future")
    with pytest.raises(InputError, match=r"need gpw\.cd"):
        ct.celex_pairs(celex, language="german", sound=True)


def test_the_corpus_reader(celex, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str(celex)])
    reader = ct.CelexCorpusReader(celex, "english", all_parses=True)
    assert "english/eml/eml.cd" in reader.fileids()
    assert reader.parsed_words()[1] == nltk.Tree.fromstring("(N (V blick) er)")
    assert reader.tagged_sents()[1] == [("blick", "V"), ("er", "N")]
    assert reader.syllables()[1] == ["blɪ", "kə"]
    assert (reader.frequencies()["blick"], reader.frequencies()["unblickable"]) == (127, 3)
    assert reader.pairs()[0].derived == "blicked"
