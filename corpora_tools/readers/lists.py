"""Lists of words."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from corpora_tools.errors import InputError
from corpora_tools.formats.java import read_learner_file
from corpora_tools.formats.known import recognise, wrong_kind
from corpora_tools.io.cells import unguard, unquote
from corpora_tools.io.columns import Table, having
from corpora_tools.io.files import Document, collector_paused
from corpora_tools.io.tables import find_table
from corpora_tools.readers.sources import Source, open_source

log = logging.getLogger(__name__)

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")


def read_words(source: Source | Document, *, encoding: str | None = None) -> Iterator[str]:
    """The words of a list, one a line, or of a table's `word` column, in order and with repeats.

    Of a Minimal Generalization Learner `.in` file, they are the test forms.
    """
    opened = open_source(source, encoding)
    if isinstance(opened, list):
        return iter(texts_of(opened))
    if isinstance(opened, Table):
        return iter(opened.required("word"))
    if recognise(opened) == "mgl":
        return iter(read_learner_file(opened).test_forms)

    def is_header(keys: list[str]) -> bool:
        # In a frequency list without a header, "word" is followed by its count.
        return len(keys) > 1 and having("word")(keys) and not keys[1].isdigit()

    with collector_paused():
        table = find_table(opened, is_header)
    if table is not None:
        return iter(table.required("word"))
    words = lines_of(opened, "words, one a line, or a table with a `word` column")
    # In plain text, a first line "word" is a word: an extra row is seen, a lost one is not.
    top = list(islice(words, 10))
    _refuse_annotated(top, opened.name)
    first = next((index for index, word in enumerate(top) if " " not in word), 0)
    is_table = opened.is_workbook or opened.suffix in _TABLE_SUFFIXES
    if is_table and top and top[first].lower() in ("word", "words"):
        if first:
            log.info("%s: passed over %d line(s) above the header", opened.name, first)
        del top[: first + 1]
    return chain(top, words)


def _refuse_annotated(lines: list[str], name: str) -> None:
    """Morfessor's lists put a count before each word, or its morphemes after it."""
    rows = [line.split() for line in lines]
    counted = sum(len(row) > 1 and (row[0].isdigit() or row[-1].isdigit()) for row in rows)
    divided = sum(len(row) > 2 and "".join(row[1:]).startswith(row[0]) for row in rows)
    for count, extra in ((counted, "a count"), (divided, "its morphemes")):
        if 2 * count > len(rows):
            problem = f"expected words, one a line, but each comes with {extra}, as in {lines[0]!r}"
            raise InputError(f"{problem}; keep only the words, or make a table with `word`", name)


def texts_of(records: list[Any]) -> list[str]:
    words = [getattr(record, "word", record) for record in records]
    for number, word in enumerate(words, 1):
        if not isinstance(word, str):
            raise InputError(f"expected text, but item {number} is {word!r:.80}")
    return [unicodedata.normalize("NFC", word) for word in words]


def lines_of(document: Document, expected: str, comments: bool = True) -> Iterator[str]:
    """The trimmed lines of a file with one column, without blank lines and `# ` comments."""
    if document.is_workbook:
        from corpora_tools.io.workbooks import read_sheets

        sheets = [rows for rows in read_sheets(document).values() if any(map(any, rows))]
        text = "\n".join("\t".join(row) for rows in sheets for row in rows)
        if len(sheets) > 1:
            raise wrong_kind(document, f"{expected}, on a single sheet")
    else:
        text = document.text
        divided = sum(
            bool(re.search(r"[^,;][,;]+[^,;]", line))
            for line in document.head
            if line[0] not in '"#'
        )
        if recognise(document) or 2 * divided > len(document.head):
            raise wrong_kind(document, expected)
    if "\t" in text and (match := re.search(r"\S *+\t[ \t]*+\S", text)):
        problem = f"expected {expected}, but this line has several columns"
        raise InputError(problem, document.name, text.count("\n", 0, match.start()) + 1)
    return chain.from_iterable(_batches(text, document.suffix == ".csv", comments))


def _batches(text: str, is_csv: bool, comments: bool) -> Iterator[Iterator[str]]:
    """Splits a stretch at a time, because a word takes far more room as an object than in text."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + 2**16) + 1 or len(text)
        stretch, start = text[start:end], end
        lines: Iterator[str] = map(str.strip, stretch.split("\n"))
        if comments and "#" in stretch:
            lines = (line for line in lines if not line.startswith("# "))
        if is_csv:
            lines = (unguard(unquote(line.rstrip(",;"))) for line in lines)
        elif '"' in stretch:
            lines = map(unquote, lines)
        yield filter(None, lines)
