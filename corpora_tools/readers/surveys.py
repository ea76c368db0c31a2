"""Wide tables of ratings, as Qualtrics, Google Forms, MTurk and people make them."""

import logging
import re
from collections import Counter

from corpora_tools.errors import InputError
from corpora_tools.io.columns import Table, column_key, having, position
from corpora_tools.io.files import Document
from corpora_tools.io.tables import find_table
from corpora_tools.readers.layouts import Layout, NoRows, response_values
from corpora_tools.readers.word_columns import repeats, word_columns
from corpora_tools.records import Rating

log = logging.getLogger(__name__)

_SUMMARY = re.compile(r"(?i)(total|sum|mean|average|median|stdev):?")
_SUBJECT_ID = re.compile(r"(s|p|pp|subj|subject|participant|rater)_?\d+")
_MOMENT = re.compile(r"\d{1,4}([-/.]) ?\d{1,2}\1 ?\d{1,4}\b.{1,9}\d:\d\d")
# Qualtrics' kinds of response that no subject gave, in words and in its codes.
_NOT_A_SUBJECT = re.compile(r"(?i)(survey |offline )*(preview|test)|.*\bspam")
_NOT_A_SUBJECT_CODES = {"1", "2", "8", "9", "12", "17"}
_PLAIN = Layout()


def is_wide_header(keys: list[str], layout: Layout = _PLAIN) -> bool:
    if having("word")(keys):
        return sum(bool(_SUBJECT_ID.fullmatch(key)) for key in keys) > 1
    if any(having(name)(keys) for name in ("base", "derived", "tree", "segment")):
        return False
    marks = {"id", "timestamp", "startdate", column_key(layout.subject or "id")}
    marked = having("subject")(keys) or not marks.isdisjoint(keys)
    marked = marked or len(layout.words.intersection(keys)) > 2
    return marked and "rating" not in keys and sum(map(bool, keys)) > 2


def timestamped_table(document: Document) -> Table | None:
    """A form's responses, whatever the language of their headings."""
    try:
        table = find_table(document, lambda keys: sum(map(bool, keys)) > 2)
    except InputError:  # it is no table at all
        return None
    return table if table is not None and is_timestamped(table) else None


def is_timestamped(table: Table) -> bool:
    is_other = any(name in table for name in ("word", "base", "rating"))
    return bool(len(table)) and not is_other and all(map(_MOMENT.match, table.columns[0]))


def wide_ratings(table: Table, layout: Layout) -> list[Rating]:
    if "word" in table:
        return _by_word(layout.selected(table), layout)
    table, questions = _without_survey_rows(table)
    if not len(table):
        raise NoRows("has no responses", table.name)
    table = layout.selected(table)
    named = table.require_named(layout.subject) if layout.subject else None
    subjects = _subjects(table, named, layout.prefix)
    named = position(table.keys, "subject") if named is None else named
    words, values = word_columns(table, questions, named, layout)
    others = {
        i: name for i, name in enumerate(table.header) if name and i not in words and i != named
    }
    note = f"; not as words: {', '.join(others.values())}" if others else ""
    log.info("%s: read as %d subjects by %d words%s", table.name, len(table), len(words), note)
    ratings = []
    for row, (subject, line) in enumerate(zip(subjects, table.lines, strict=True)):
        extra = {name: table.columns[index][row] for index, name in others.items()}
        ratings += [
            Rating(
                values[i][row],
                word,
                subject=subject,
                extra=dict(extra),
                source=table.name,
                line=line,
            )
            for i, word in words.items()
        ]
    return ratings


def _by_word(table: Table, layout: Layout) -> list[Rating]:
    """A row for each word, and columns such as s1, s2 for the subjects."""
    words, advice = table.required("word"), "if the column is no subject's, rename it"
    return [
        Rating(value, word, subject=table.header[index], source=table.name, line=line)
        for index, key in enumerate(table.keys)
        if _SUBJECT_ID.fullmatch(key)
        for value, word, line in zip(
            response_values(table, index, layout.responses(table.columns[index]), advice),
            words,
            table.lines,
            strict=True,
        )
    ]


def _without_survey_rows(table: Table) -> tuple[Table, list[str]]:
    """Takes out Qualtrics' rows of question texts and import ids, and responses by no subject."""
    questions = [""] * len(table.header)
    first = [column[0] for column in table.columns]
    repeats_header = any(map(repeats, table.keys, first))
    imports = [
        r for r in range(min(2, len(table))) if any("ImportId" in c[r] for c in table.columns)
    ]
    start = imports[0] + 1 if imports else int(repeats_header)
    if start and imports != [0]:
        questions = first
    rows = range(start, len(table))
    is_qualtrics = start or {"responseid", "startdate"} <= set(table.keys)
    codes = _NOT_A_SUBJECT_CODES if is_qualtrics else set()
    kinds = zip(table.optional("status"), table.optional("distributionchannel"), strict=True)
    tests = {
        row
        for row, (status, channel) in enumerate(kinds)
        if status in codes or any(_NOT_A_SUBJECT.fullmatch(c or "") for c in (status, channel))
    }
    if tests:
        log.warning("%s: left out %d preview, test or spam response(s)", table.name, len(tests))
    labels = zip(*table.columns[:2], strict=True)
    summaries = {r for r, cells in enumerate(labels) if _SUMMARY.fullmatch(cells[0] or cells[1])}
    if summaries:
        log.info("%s: passed over %d row(s) of means or totals", table.name, len(summaries))
    return table.select([r for r in rows if r not in tests and r not in summaries]), questions


def _subjects(table: Table, named: int | None, prefix: str = "") -> list[str]:
    name = next((name for name in ("subject", "id") if name in table), None)
    if named is not None:
        subjects = Table(table.name, ["subject"], [table.columns[named]], table.lines)
        return _subjects(subjects, None)
    if name is None:
        return [f"{prefix}{row + 1}" for row in range(len(table))]
    cells = table.required(name)
    for subject, count in Counter(cells).items():
        if count > 1:
            problem = (
                f"the subject {subject!r} has {count} rows. Give each subject one row; or, if each "
                "row is a judgment, name its columns with --word and --response"
            )
            raise table.error(problem, cells.index(subject, cells.index(subject) + 1))
    return cells
