"""The files of experiment platforms, as tables with a row for each event."""

import html
import json
import logging
import os
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from corpora_tools.errors import InputError
from corpora_tools.io.columns import Table, column_key
from corpora_tools.io.delimited import split_line
from corpora_tools.io.files import MAX_FILE_BYTES, Document, FilePath, suffix
from corpora_tools.io.tables import MAX_ABSENT_CELLS
from corpora_tools.readers.layouts import Layout, json_object
from corpora_tools.readers.questions import varying_words

log = logging.getLogger(__name__)

MAX_FILES = 20_000
# Logs and notes often lie beside the tables, so the second kind counts only without the first.
_SUFFIXES = (".csv", ".tsv", ".xlsx"), (".json", ".txt")
_IBEX_START = re.compile(
    r"^\W{0,2}# (Columns below this|The lines below this) comment", re.MULTILINE
)
_IBEX_COLUMN = re.compile(r"#\s+(?:Col\. )?(\d{1,3})[.:] (.*?)\.?")
_JSON_START = re.compile(r'\s*(\[\s*\{\s*"|\{\s*"[^"]*"\s*:)')
_CLOSING_TAG = re.compile(r"</[a-zA-Z]\w*\s*>")
_INLINE_TAG = re.compile(r"(?i)</?(b|i|u|em|strong|span|font)\b[^<>]*>")


def open_folder(folder: FilePath, encoding: str | None) -> list[Document]:
    """The tables in a folder, by name."""
    name = os.fspath(folder)
    paths = sorted(p for p in Path(name).expanduser().iterdir() if p.name[0] not in ".~")
    kinds = ([p for p in paths if suffix(p) in kind and p.is_file()] for kind in _SUFFIXES)
    tables = next(filter(None, kinds), [])
    if not tables:
        raise InputError(f"the folder has no file of {', '.join(chain(*_SUFFIXES))}", name)
    if len(tables) > MAX_FILES or sum(path.stat().st_size for path in tables) > MAX_FILE_BYTES:
        limits = f"{MAX_FILES:,} tables or {MAX_FILE_BYTES >> 20} MB"
        raise InputError(f"the folder holds more than the limit of {limits}", name)
    others = sorted({suffix(path) or path.name for path in set(paths) - set(tables)})
    note = f"; not read: {', '.join(others[:10])}" if others else ""
    log.info("%s: reading %d file(s)%s", name, len(tables), note)
    return [Document(path, encoding) for path in tables]


def headless_table(document: Document) -> Table | None:
    """The table in PCIbex's results or jsPsych's JSON, which have no header. Otherwise None."""
    if document.is_workbook:
        return None
    if _IBEX_START.search(document.text[:20_000]):
        return _table_of(document.name, list(_ibex_rows(document)))
    if _JSON_START.match(document.text):
        return _table_of(document.name, list(_json_rows(document)))
    return None


def _table_of(name: str, rows: list[tuple[int, dict[str, Any]]]) -> Table:
    headings = dict.fromkeys(chain.from_iterable(row for _, row in rows))
    if len(headings) * len(rows) > MAX_ABSENT_CELLS:
        raise InputError(f"has more than the limit of {MAX_ABSENT_CELLS:,} cells", name)
    table = Table.from_columns(name, ((h, [row.get(h) for _, row in rows]) for h in headings))
    table.lines = [line for line, _ in rows]
    return table


def _ibex_rows(document: Document) -> Iterator[tuple[int, dict[str, Any]]]:
    """Comments name the columns, anew whenever they change. Rows may take turns among formats."""
    formats: list[dict[int, str]] = []
    turn = 0
    for number, line in enumerate(document.text.split("\n"), 1):
        if line.lstrip('"').startswith("#"):
            if _IBEX_START.match(line):
                formats, turn = [], 0
            elif column := _IBEX_COLUMN.fullmatch(line[:500].strip('",;\t ')):
                if column[1] == "1" and turn:
                    formats, turn = [], 0
                if column[1] == "1" or not formats:
                    formats.append({})
                formats[-1][int(column[1])] = column[2]
        elif line.strip('",;\t '):
            names = list(formats[turn % len(formats)].values()) if formats else []
            cells = line.split(",")
            if len(cells) != len(names) or line[0] == '"':  # a spreadsheet has saved it
                cells = max((split_line(line, delimiter) for delimiter in ",;\t"), key=len)
            if len(cells) < max(2, len(names) - 1) or any(cells[len(names) :]):
                problem = f"has {len(cells)} cells, but the comments above name {len(names)}"
                raise InputError(problem, document.name, number)
            cells = [cell.replace("%2C", ",").replace("%0A", " ") for cell in cells]
            # A session is known by its time and address, since subjects may share either.
            row = dict(zip(names, cells, strict=False))
            yield number, {"subject": f"{cells[0]}-{cells[1]}"} | row
            turn += 1


def _json_rows(document: Document) -> Iterator[tuple[int, dict[str, Any]]]:
    """Lists of trials, one after another if the file has several sessions."""
    text, decoder, at, line, sessions = document.text.rstrip(), json.JSONDecoder(), 0, 1, []
    while at < len(text):
        start = next(place for place in range(at, len(text)) if not text[place].isspace())
        try:
            found, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", line)
            raise InputError("the JSON is damaged or cut short", document.name, line) from None
        trials = found.get("trials", found) if isinstance(found, dict) else found
        sessions.append((line + text.count("\n", at, start), trials))
        at, line = end, line + text.count("\n", at, end)
    for number, (line, trials) in enumerate(sessions, 1):
        is_session = isinstance(trials, list)
        name = f"{os.path.basename(document.name)} {number}"
        session = {"pid": name} if is_session and len(sessions) > 1 else {}
        for trial in trials if is_session else [trials]:
            if not isinstance(trial, dict):
                raise InputError("expected a list of trials in the JSON", document.name, line)
            row = {k: json.dumps(v) if isinstance(v, list | dict) else v for k, v in trial.items()}
            yield line, session | row


def with_named_columns(table: Table, layout: Layout) -> Table:
    """Makes the columns that the options name, where the file has them in another form."""
    if not layout.response or table.named(layout.response) is not None:
        return table
    # One answer among several: response.Q0 in jsPsych's {"Q0": 5, "Q1": 2}.
    outer, _, key = layout.response.partition(".")
    if key and (index := table.named(outer)) is not None:
        answers = [json_object(cell).get(key) for cell in table.columns[index]]
        if any(answer is not None for answer in answers):
            columns = [*table.columns, *Table.from_columns("", [("", answers)]).columns]
            header = [*table.header, layout.response]
            return Table(table.name, header, columns, table.lines, table.delimiter)
    return _stacked(table, layout.word, layout.response) if layout.word else table


def slot(key: str, heading: str) -> int | None:
    """The number of a column such as Input.word7, if `heading` is the rest of its name."""
    found = re.fullmatch(rf"{re.escape(column_key(heading))}_?(\d{{1,6}})", key)
    return int(found[1]) if found else None


def _stacked(table: Table, word: str, response: str) -> Table:
    """A row for each trial, from numbered pairs of columns, as in a batch from MTurk."""
    words, responses = (
        {n: index for index, key in enumerate(table.keys) if (n := slot(key, name)) is not None}
        for name in (word, response)
    )
    if not words or not responses:
        return table
    if unpaired := words.keys() ^ responses.keys():
        raise InputError(f"has only one of {word} and {response} for {min(unpaired)}", table.name)
    numbers, rows = sorted(words), range(len(table))
    rest = sorted(set(range(len(table.header))) - {*words.values(), *responses.values()})
    if len(rest) * len(numbers) * len(table) > MAX_ABSENT_CELLS:
        raise InputError(f"would have more than {MAX_ABSENT_CELLS:,} cells as trials", table.name)
    columns = [
        [table.columns[at[n]][r] for r in rows for n in numbers] for at in (words, responses)
    ]
    columns += [[cell for cell in table.columns[index] for _ in numbers] for index in rest]
    header = [word, response, *(table.header[index] for index in rest)]
    lines = [line for line in table.lines for _ in numbers]
    return Table(table.name, header, columns, lines, table.delimiter)


def shown_words(cells: set[str]) -> dict[str, str]:
    """The word in each cell that is HTML, or "" if it shows something else, like instructions."""
    texts = {cell: _visible(cell) for cell in cells if _CLOSING_TAG.search(cell)}
    prose = {text for text in texts.values() if re.search(r"\s|[.?!:]$", text)}
    if 2 * len(prose) <= len(set(texts.values())):
        return {cell: "" if text in prose else text for cell, text in texts.items()}
    # Each word stands in the same question, or else the stimuli are whole sentences.
    asked = varying_words(prose, least=3)
    screens = dict.fromkeys(prose if asked else (), "")
    return {cell: asked.get(text, screens.get(text, text)) for cell, text in texts.items()}


def _visible(markup: str) -> str:
    return " ".join(html.unescape(re.sub("<[^<>]*>", " ", _INLINE_TAG.sub("", markup))).split())
