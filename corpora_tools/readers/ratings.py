"""Ratings, with a row for each judgment or, as survey tools export them, for each subject."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from corpora_tools.errors import InputError, OptionError
from corpora_tools.formats.known import wrong_kind
from corpora_tools.io.cells import as_text
from corpora_tools.io.columns import HeaderTest, Table, column_key, having, position
from corpora_tools.io.conditions import parse_condition
from corpora_tools.io.files import Document, collector_paused
from corpora_tools.io.numerals import is_number
from corpora_tools.io.tables import find_table
from corpora_tools.readers import experiments, surveys
from corpora_tools.readers.layouts import Layout, NoRows, response_values
from corpora_tools.readers.sources import Source, open_source, require_records
from corpora_tools.readers.writers import columns_of
from corpora_tools.records import Item, Rating

log = logging.getLogger(__name__)

Texts = str | float | Iterable[str | float]

_EXPECTED = (
    "ratings: a table with `rating` and either `word` or `base` and `derived` (--response and "
    "--word name other columns), or with `subject` and a column for each word"
)
_COLUMNS = ("rating", "word", "base", "derived", "subject", "order", "class", "phonotactic_rating")
# A session that was given up during the instructions leaves no more lines than this.
_ABORTED = 6


def read_ratings(
    source: Source | Document,
    *,
    encoding: str | None = None,
    response: str | None = None,
    word: str | None = None,
    subject: str | None = None,
    order: str | None = None,
    where: Texts = (),
    missing: Texts = (),
    labels: Texts = (),
    ignore: Texts = (),
    items: Sequence[Item] = (),
) -> list[Rating]:
    """The judgments in a table, a folder of them or a data set. A missing rating is kept, as None.

    `response`, `word`, `subject` and `order` name columns. Only rows that meet the conditions in
    `where` are read. `missing` has codes for no answer, and `labels` the answers from the lowest
    up. `items` tell a wide table's words from its other columns, and `ignore` names other ones.
    """
    conditions = list(map(parse_condition, _texts(where)))
    layout = Layout(
        response,
        word,
        subject,
        order,
        conditions,
        _texts(missing),
        _texts(labels),
        _texts(ignore),
        items,
    )
    with collector_paused():
        if isinstance(source, str | os.PathLike) and os.path.isdir(os.path.expanduser(source)):
            source = experiments.open_folder(source, encoding)
        opened = open_source(source, encoding)
        if isinstance(opened, list) and opened and isinstance(opened[0], Document):
            return _folder_ratings(opened, layout)
        if isinstance(opened, list):
            records = require_records(opened, Rating)
            if not records or not any([response, word, subject, order, conditions, layout.missing]):
                return records
            opened = Table.from_columns("the records", columns_of(records).items())
        table = _find(opened, layout) if isinstance(opened, Document) else opened
        return _ratings(table, layout)


def _texts(values: Any) -> list[str]:
    return list(map(as_text, [values] if isinstance(values, str | int | float) else values))


def _folder_ratings(documents: list[Document], layout: Layout) -> list[Rating]:
    """A file that names no subject is a subject of its own."""
    ratings, empty = [], []
    first_file: dict[tuple[str | None, ...], Document] = {}
    for document in documents:
        name = os.path.basename(document.name)
        try:
            found = _ratings(_find(document, layout), replace(layout, prefix=f"{name} "))
        except InputError as error:
            is_short = not document.is_workbook and len(document.head) <= _ABORTED
            is_items = bool(layout.items) and _same_file(document.name, layout.items[0].source)
            if not (isinstance(error, NoRows) or is_items or (is_short and error.line is None)):
                raise
            empty.append((name, error))
            continue
        for rating in found:
            rating.subject = rating.subject or name
            trial = rating.subject, rating.word, rating.base, rating.derived
            if (other := first_file.setdefault(trial, document)) is not document:
                problem = (
                    f"the subject {rating.subject!r} rates the same words in {other.name}. Remove "
                    "one file, or name a column that tells the two apart with --subject"
                )
                raise InputError(problem, document.name, rating.line)
        ratings += found
    if not ratings:
        raise empty[0][1]
    files = Counter(subject for subject, _ in {(r.subject, r.source) for r in ratings})
    if split := sorted(str(subject) for subject, count in files.items() if count > 1):
        log.warning("Each of these subjects has several files: %s", ", ".join(split[:20]))
    if empty:
        names = ", ".join(name for name, _ in empty)
        log.warning("Passed over %d file(s) with no trials: %s", len(empty), names)
    return ratings


def _same_file(path: str, other: str | None) -> bool:
    return other is not None and os.path.realpath(path) == os.path.realpath(other)


def _find(document: Document, layout: Layout) -> Table:
    if (table := experiments.headless_table(document)) is not None:
        return table
    is_long = partial(_is_long_header, layout=layout)
    named = {column_key(name) for name in (layout.response, layout.word) if name}
    # Once a column is named, any likely header will do: the error then lists what it has.
    other: HeaderTest = partial(surveys.is_wide_header, layout=layout)
    if named:
        other = partial(_has_any, named=named)
    for test, spaced in (is_long, False), (other, False), (is_long, True):
        if (table := find_table(document, test, spaced)) is not None:
            return table
    if (table := surveys.timestamped_table(document)) is None:
        raise wrong_kind(document, _EXPECTED)
    return table


def _has_any(keys: list[str], named: set[str]) -> bool:
    known = any(having(name)(keys) for name in _COLUMNS)
    return len(keys) > 1 and (known or not named.isdisjoint(keys))


def _is_long_header(keys: list[str], layout: Layout) -> bool:
    def has(role: str, heading: str | None) -> bool:
        return column_key(heading) in keys if heading else having(role)(keys)

    rated = has("word", layout.word) or having("base", "derived")(keys)
    return rated and has("rating", layout.response)


def _ratings(table: Table, layout: Layout) -> list[Rating]:
    if not len(table):
        raise NoRows("has a header but no rows", table.name)
    table = experiments.with_named_columns(table, layout)
    layout, wanted = _split_conditions(table, layout)
    is_long = layout.response or layout.word or _is_long_header(table.keys, layout)
    if not is_long and (
        surveys.is_wide_header(table.keys, layout) or surveys.is_timestamped(table)
    ):
        ratings = surveys.wide_ratings(table, layout)
    else:
        ratings = _long_ratings(layout.selected(table), layout)
    if ignored := set(map(str.casefold, layout.ignore)):
        ratings = [rating for rating in ratings if str(rating.word).casefold() not in ignored]
    return ratings if wanted is None else [r for r in ratings if str(r.word).casefold() in wanted]


def _split_conditions(table: Table, layout: Layout) -> tuple[Layout, set[str] | None]:
    """The conditions on the table's own columns, and the items that meet the other ones."""
    others = [condition for condition in layout.where if table.named(condition.column) is None]
    if not (others and layout.items):
        return layout, None
    items = Table.from_columns("the items", columns_of(layout.items).items())
    others = [condition for condition in others if items.named(condition.column) is not None]
    wanted = replace(layout, where=others).selected(items).required("word")
    own = [condition for condition in layout.where if condition not in others]
    return replace(layout, where=own), set(map(str.casefold, wanted))


def _with_roles(table: Table, layout: Layout) -> Table:
    """The same table, in which the named columns answer to the standard names."""
    table = Table(table.name, table.header, list(table.columns), table.lines, table.delimiter)
    roles = {"rating": layout.response, "word": layout.word}
    roles |= {"subject": layout.subject, "order": layout.order}
    chosen = {table.require_named(heading): role for role, heading in roles.items() if heading}
    if len(chosen) < sum(map(bool, roles.values())):
        raise OptionError("two of --response, --word, --subject and --order name the same column")
    table.keys = [
        chosen.get(index, f"other {key}" if roles.get(key) else key)
        for index, key in enumerate(table.keys)
    ]
    return table


def _long_ratings(table: Table, layout: Layout) -> list[Rating]:
    paired = "base" in table and "derived" in table
    if not paired:
        table = _trials_only(table, layout)
    table = _with_roles(table, layout)
    # Beside a pair, a column called `item` numbers it and is no word.
    names = [n for n in _COLUMNS if n != "word" or not paired or "word" in table.keys]
    absent = [None] * len(table)
    extras = {name: table.columns[index] for name, index in table.others(*names).items()}
    index = table.index("rating")
    meanings = layout.responses(table.columns[index])
    return list(
        map(
            Rating,
            response_values(table, index, meanings, "if such rows are no trials, use --where"),
            absent
            if "word" not in names
            else table.optional("word")
            if paired
            else table.required("word"),
            table.required("base") if paired else table.optional("base"),
            table.required("derived") if paired else table.optional("derived"),
            _labels(table, "subject"),
            _labels(table, "order"),
            table.optional("class"),
            table.numbers("phonotactic_rating", "rating"),
            [{name: cells[row] for name, cells in extras.items()} for row in range(len(table))],
            [table.name] * len(table),
            table.lines,
        )
    )


def _trials_only(table: Table, layout: Layout) -> Table:
    """Takes the words out of their HTML, and leaves out instructions, fixations and the like."""
    table = _with_roles(table, layout)
    at, response = (position(table.keys, name) for name in ("word", "rating"))
    if at is None or response is None:
        return table
    cells = table.columns[at]
    shown = experiments.shown_words({c for c in set(cells) if c.casefold() not in layout.words})
    if not shown and all(cells):
        return table
    words = table.columns[at] = [shown.get(cell, cell) for cell in cells]
    meanings = layout.responses(table.columns[response])
    numerals = {cell for cell, text in meanings.items() if is_number(text, "rating")}
    answered = [cell in numerals for cell in table.columns[response]]
    rated = {word for word, is_answered in zip(words, answered, strict=True) if is_answered}
    unrated = {"+", *shown.values()} - rated if rated else set()
    screens = {row for row, word in enumerate(words) if not word or word in unrated}

    # A number with no word is a fault, unless the file logs other screens or everyone has it.
    stray = sorted(row for row in screens if answered[row] and not cells[row])
    if stray and len(stray) == len(screens):
        subject = position(table.keys, "subject")
        subjects = [""] if subject is None else table.columns[subject]
        counts = Counter(subjects[row] for row in stray if subject is not None)
        if len(counts) < max(2, len(set(subjects))) or 2 * len(stray) > len(table):
            raise table.error("the `word` cell is empty", stray[0])
    if len(screens) == len(table):
        raise NoRows("no row has a word", table.name)
    if screens:
        log.info("%s: passed over %d row(s) that show no word", table.name, len(screens))
    return table.select([row for row in range(len(table)) if row not in screens])


def _labels(table: Table, name: str) -> list[str | None]:
    """Without the .0 that pandas gives to whole numbers in a column with a gap."""
    cells = table.optional(name)
    tidy = {cell: cell and re.sub(r"^(\d+)[.,]0$", r"\1", cell) for cell in set(cells)}
    return [tidy[cell] for cell in cells]
