import pandas as pd
import pytest

import corpora_tools as ct

WORDS = ["null", "ice cream", "null", "a" * 300]


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("a.txt", "\ufeff# my words\n\n", " {} \r\n"),
        ("a.csv", "Words for the pilot\nWord\n", '"{}",\n'),
        ("a.txt", "n\tword\n", "1\t{}\n"),
    ],
)
def test_words_keep_their_order_and_repeats(saved, name, header, row):
    assert list(ct.read_words(saved(header + "".join(map(row.format, WORDS)), name))) == WORDS


def test_in_plain_text_word_is_a_word(saved):
    assert list(ct.read_words(saved("word\ncat\n", "a.txt"))) == ["word", "cat"]


def test_other_sources(tmp_path):
    ct.write_table(tmp_path / "a.xlsx", {"word": WORDS})
    for source in (WORDS, pd.DataFrame({"word": WORDS}), tmp_path / "a.xlsx"):
        assert list(ct.read_words(source)) == WORDS


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("the\t90\nword\t5\nof\t3\n", "line 1: .* several columns"),
        ("base,derived\na,b\n", "table of paired forms"),
        ("(N cat)\n", "bracketed trees"),
    ],
)
def test_other_kinds_of_file_are_refused(saved, text, problem):
    with pytest.raises(ct.InputError, match=problem):
        ct.read_words(saved(text))


def test_illicit(saved):
    assert ct.read_illicit(saved("p d\nend\n", "a.txt")) == ["p d", "end"]
    assert ct.read_illicit(saved("pd\t\nend\n", "a.ill")) == ["pd"]


def test_a_long_list_loses_no_word(saved):
    words = [f"w{number}" for number in range(50_000)]
    assert list(ct.read_words(saved("\n".join(words), "a.txt"))) == words
