"""Lists with no header: of words, with or without counts, or of words and their morphemes."""

import logging
import re
from collections.abc import Sequence

from corpora_tools.errors import InputError
from corpora_tools.io.cells import unguard
from corpora_tools.io.columns import HeaderTest, Table, having
from corpora_tools.io.delimited import is_comment, split_rows
from corpora_tools.io.files import Document
from corpora_tools.io.numerals import is_number
from corpora_tools.io.tables import find_table, table_of_rows
from corpora_tools.io.tally import Tally
from corpora_tools.records import Entry
from corpora_tools.shapes import listed_entry
from corpora_tools.spacing import mostly_spaced

log = logging.getLogger(__name__)

HEADER = ["word", "second", "frequency", "third"]
_SAMPLED_ROWS = 200
_MARKUP = re.compile(r'[{<]|\[\s*(?:[{"]|$)')
_COUNT_FIRST, _COUNT_LAST = re.compile(r"(\d[\d.,]*) +(\S.*)"), re.compile(r"(.*\S) +(\d[\d.,]*)")


def headless_table(document: Document) -> Table | None:
    """Four columns, some empty: a first text, a second, a count, and a third text.

    None if the file has no rows, or other columns than these.
    """
    rows, lines, delimiter = _rows(document)
    if not rows:
        return None
    filled = [sum(map(bool, row)) for row in rows[:_SAMPLED_ROWS]]
    titles = next((n for n, count in enumerate(filled) if count > 1), 0)
    if titles and min(filled[titles:]) > 1 and all(" " in "".join(row) for row in rows[:titles]):
        log.info("%s: passed over %d line(s) above the rows", document.name, titles)
        rows, lines = rows[titles:], lines[titles:]
    width = max(map(len, rows))
    if width > 8:
        return None
    columns = [[row[n] if n < len(row) else "" for row in rows] for n in range(width)]
    columns = [column for column in columns if any(column)]
    if len(columns) == 1:
        columns = _counts_apart(columns[0])
    counts = [column for column in columns if _are_numbers(column)]
    texts = [column for column in columns if not any(column is each for each in counts)]
    if not 1 <= len(texts) <= 3 or len(counts) > 1:
        return None
    nothing = [""] * len(rows)
    first, second, third = [*texts, nothing, nothing][:3]
    rows = list(map(list, zip(first, second, counts[0] if counts else nothing, third, strict=True)))
    return table_of_rows(document.name, [HEADER, *rows], [0, *lines], delimiter) or None


def _rows(document: Document) -> tuple[list[list[str]], list[int], str | None]:
    """The rows that hold data, their lines, and the delimiter."""
    lines: Sequence[int]
    if document.is_workbook:
        from corpora_tools.io.workbooks import read_sheets

        sheets = [rows for rows in read_sheets(document).values() if any(map(any, rows))]
        if len(sheets) != 1:
            return [], [], None
        rows, lines, delimiter = sheets[0], range(1, len(sheets[0]) + 1), None
    else:
        head = [line for line in document.head if not is_comment(line)]
        # Morfessor's annotations have a comma and a space between alternatives.
        signs = {"\t": "\t", ";": ";", ",": r",(?! \D)", "|": r"\|"}
        usual = (
            d
            for d, sign in signs.items()
            if 2 * sum(bool(re.search(sign, x)) for x in head) > len(head)
        )
        delimiter = next(usual, "\t")
        rows, lines = split_rows(document.name, document.text, 1, delimiter)
        if document.suffix == ".csv" or delimiter != "\t":
            rows = [list(map(unguard, row)) for row in rows]
    cells = ([cell.strip() for cell in row] for row in rows)
    kept = [(r, n) for r, n in zip(cells, lines, strict=True) if any(r) and not is_comment(r[0])]
    return [row for row, _ in kept], [line for _, line in kept], delimiter


def _counts_apart(cells: list[str]) -> list[list[str]]:
    """Morfessor and `uniq -c` put a count before each word, and others put it after."""
    for pattern in (_COUNT_FIRST, _COUNT_LAST):
        sample = cells[:_SAMPLED_ROWS]
        if 2 * sum(bool(pattern.fullmatch(cell)) for cell in sample) > len(sample):
            bare = ("{}", "") if pattern is _COUNT_LAST else ("", "{}")
            rows = [
                match.groups()
                if (match := pattern.fullmatch(cell))
                else [b.format(cell) for b in bare]
                for cell in cells
            ]
            return [list(column) for column in zip(*rows, strict=True)]
    return [cells]


def _are_numbers(column: list[str]) -> bool:
    sample = list(filter(None, column))[:_SAMPLED_ROWS]
    return 2 * sum(map(is_number, sample)) > len(sample)


def heading(*names: str) -> HeaderTest:
    """Finds a header with one of these names, but not the row of a list that has one as a word.

    Such a row goes on with a count, or with the word's own morphemes, or not at all.
    """

    def is_header(keys: list[str]) -> bool:
        is_row = len({key[:4] for key in keys if key}) < 2 or any(map(str.isdigit, keys))
        return not is_row and any(having(name)(keys) for name in names)

    return is_header


def find_word_list(document: Document) -> Table | None:
    """The table of a file that holds words, and perhaps their counts and pronunciations."""
    if (table := find_table(document, heading("word"))) is not None:
        return table
    rows = headless_table(document)
    if rows is None or any(rows.columns[1]) or _MARKUP.match(rows.columns[0][0]):
        return None
    is_table = document.is_workbook or document.suffix in (".csv", ".tsv")
    if is_table and rows.columns[0][0].lower() in ("word", "words") and not rows.columns[2][0]:
        return rows.select(range(1, len(rows)))
    return rows


def listed_entries(table: Table, tally: Tally) -> list[Entry]:
    """An entry for each row, with the word itself for a tree."""
    words = table.optional("word")
    sample = list(filter(None, words[:_SAMPLED_ROWS]))
    if 2 * sum(word.count(" ") > 1 for word in sample) > len(sample) and not mostly_spaced(sample):
        raise table.error("expected one word a line, but this looks like running text", 0)
    entries = []
    for word, frequency, sound, line in zip(
        words,
        table.numbers("frequency", "count"),
        table.optional("pronunciation"),
        table.lines,
        strict=True,
    ):
        try:
            if not word:
                raise InputError("the row has no word")
            entries.append(listed_entry(word, frequency, table.name, line))
            entries[-1].pronunciation = None if sound == "NA" else sound
        except InputError as error:
            tally.broken(error, line)
    return entries
