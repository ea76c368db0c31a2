import csv
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpora_tools as ct
from corpora_tools import Entry, InputError, Item, Pair, Rating
from corpora_tools.io.files import clean_text
from corpora_tools.io.numerals import parse_numbers
from corpora_tools.trees import leaves

PAIRS = [Pair("null", "nulled", 1200.0), Pair("café", "caféd", 2.5)]


@pytest.mark.parametrize(
    "text",
    [
        "base\tderived\tfrequency\nnull\tnulled\t1200\ncafé\tcaféd\t2.5\n",
        "\ufeffBase;Derived;Frequency\r\nnull;nulled;1.200\r\n;;\r\ncafé;caféd;2,5\r\n",
        'sep=,\nMy verbs, 2026\n\nfreq, derived, base\n"1,200", nulled, null\n2.5, caféd, café',
        '"base"\t"derived"\t"frequency"\n"1"\t"null"\t"nulled"\t1200\n"2"\t"café"\t"caféd"\t2.5\n',
        "base  derived  frequency\nnull  nulled   1200\ncafé  caféd    2.5\n",
        "| base | derived | count |\n|---|---|--:|\n| null | nulled | 1 200 |\n|café|caféd|2.5|\n",
        "base,derived,count,,\nnull,nulled,1.2e3\n# a note\nbase,derived,count\ncafé,caféd,2.5",
        "base,derived,frequency\nnull,nulled,1200\ncafé,caféd,2.5\nTotal,,1202.5\n",
        "null\tnulled\t1200\ncafé\tcaféd\t2.5\n",
    ],
)
def test_tables_as_people_save_them(saved, text):
    assert ct.read_pairs(saved(text)) == PAIRS


def test_a_workbook_with_a_title_and_another_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("verbs")
    for row in [
        ["Verbs"],
        [],
        [None, "Base", "Derived", "Frequency"],
        [None, True, "trued", 1.234],
    ]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    (pair,) = ct.read_pairs(tmp_path / "a.xlsx")
    assert (pair, pair.line) == (Pair("true", "trued", 1.234), 4)
    book.copy_worksheet(sheet)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="several sheets"):
        ct.read_pairs(tmp_path / "a.xlsx")


def test_in_tsv_a_quotation_mark_can_be_data(saved):
    pairs = ct.read_pairs(saved('base\tderived\n"a\tx\nb\ty\nc"\tz\n"blIk\t"blIkt\n'))
    assert [pair.base for pair in pairs] == ['"a', "b", 'c"', '"blIk']
    pairs = ct.read_pairs(saved('base\tderived\n"a\tx\nb\ty\nc"\tz\n'))
    assert [pair.base for pair in pairs] == ['"a', "b", 'c"']


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("base,derived\na,b\nc,d,e\n", "line 3: has 3 cells"),
        ("base,derived\na,b\nc,\n", "line 3: the `derived` cell is empty"),
        ('base,derived\n"a,b\nc,d\n', "line 2: a quoted cell"),
        ("base,derived\n#NAME?,b\n", "line 2: .* spreadsheet error"),
        ("base,derived,Base\na,b,c\n", "two different columns"),
        ("a,b\nab,c\nbase,derived\nc,d\n", "line 1: rows stand above the header"),
        ("base,derived,frequency\n\na,b,-1\n", "line 3: .* is negative"),
        ("base,derived,frequency\na,b,inf\n", "not a number"),
        ("base,derived\n" + "a" * 201 + ",b", "longer than 200"),
        ("base,derived\n", "no rows"),
        ("", "it is empty"),
        pytest.param("base,derived" + ",a" * 9000 + "\nb" * 9000, "far shorter", id="sparse"),
        ("word,rating\na,1\n", "looks like a table of ratings"),
        ("(N cat)\n", "looks like bracketed trees"),
        ("PK\x03\x04junk", "no readable xlsx"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(saved, text, problem):
    with pytest.raises(InputError, match=problem):
        ct.read_pairs(saved(text))


@pytest.mark.parametrize(
    ("cells", "kind", "delimiter", "values"),
    [
        ("12,345 3", "count", "\t", [12345, 3]),
        ("4.321 1.500", "count", "\t", [4.321, 1.5]),
        ("1.234.567 1.234", "count", ";", [1234567, 1234]),
        ("4,435 7 NA", "rating", "\t", [4.435, 7, None]),
        ("−1,5 2,125", "measure", ";", [-1.5, 2.125]),
        ("(1.5) 2.25-", "measure", "\t", [-1.5, -2.25]),
        ("1.234 5", "count", "\t", None),
        ("80.717 1.234", "count", "\t", None),
        ("1,234 5", "measure", "\t", None),
        ("1,5 2.5", "rating", "\t", None),
        ("1e999", "measure", "\t", None),
    ],
)
def test_numbers_are_right_or_refused(cells, kind, delimiter, values):
    if values:
        assert parse_numbers(cells.split(), kind, delimiter) == values
    else:
        with pytest.raises(InputError):
            parse_numbers(cells.split(), kind, delimiter)


def test_no_cell_runs_as_a_formula_and_workbooks_repeat(tmp_path):
    columns = {"word": ["=1+1", "-ness", "@a", "+a", "'=b", "'tis"], "n": [-1.5] * 6}
    for name in ("a.csv", "a.xlsx", "b.xlsx"):
        ct.write_table(tmp_path / name, columns)
        assert list(ct.read_words(tmp_path / name)) == columns["word"]
    rows = list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))[1:]
    assert {(word[0], n) for word, n in rows} == {("'", "-1.5")}
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [{cell.data_type for cell in sheet[c][1:]} for c in "AB"] == [{"s"}, {"n"}]
    assert (tmp_path / "a.xlsx").read_bytes() == (tmp_path / "b.xlsx").read_bytes()


words = st.sampled_from(
    ["null", "nan", "NA", "true", "word", "tree", "Total", "# a", "1.0"]
) | st.text("()\\ \"',;|=-+@#aé1ʃ", min_size=1, max_size=6).map(
    lambda text: clean_text(text).strip() or "a"
)
counts = st.none() | st.sampled_from([1.234, 80.717, 5.0]) | st.floats(0, 1e18)
nodes = st.recursive(
    st.tuples(st.just("N"), words),
    lambda inner: st.tuples(st.just("V"), inner, words),
    max_leaves=3,
)
flags = st.frozensets(st.sampled_from(["opaque", "inflected"]))


def with_its_own_word(record):
    """A tree of some other word would be refused."""
    return replace(record, word="".join(leaves(record.node))) if record.node else record


RECORDS = [
    (
        ct.read_treebank,
        st.builds(Entry, words, nodes, counts, st.none() | st.just("ˈ a . b"), flags).map(
            with_its_own_word
        ),
    ),
    (ct.read_pairs, st.builds(Pair, words, words, counts, st.none() | words)),
    (ct.read_ratings, st.builds(Rating, counts, words, class_=words, extra=st.just({"list": "1"}))),
    (
        ct.read_items,
        st.builds(
            Item, words, st.none() | nodes, affix=words, extra=st.fixed_dictionaries({"x": counts})
        ).map(with_its_own_word),
    ),
]


@pytest.mark.parametrize(("read", "records"), RECORDS)
@pytest.mark.parametrize("name", ["a.tsv", "a.csv.gz", "a.xlsx", "frame"])
@settings(max_examples=25)
@given(data=st.data())
def test_writing_then_reading_gives_the_same_records(tmp_path_factory, read, records, name, data):
    written = data.draw(st.lists(records, min_size=1, max_size=4))
    if name == "frame":
        assert read(ct.to_frame(written)) == written
    else:
        path = tmp_path_factory.getbasetemp() / name
        ct.write_records(path, written)
        assert read(path) == written
