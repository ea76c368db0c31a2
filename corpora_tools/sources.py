"""What readers accept: a path, the name of a data set, a DataFrame, or records."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, TypeAlias

from corpora_tools.catalogue import is_dataset
from corpora_tools.delimited import is_comment, split_rows
from corpora_tools.errors import InputError
from corpora_tools.files import Document, FilePath
from corpora_tools.tables import Table, find_table, having

log = logging.getLogger(__name__)

Source: TypeAlias = FilePath | Iterable[Any]

# Formats without a header, each known by the look of most of its first lines.
_LINE_PATTERNS = {
    "celex": r"\d+\\[^\\]*\\[^\\]*\\",
    "morphynet": r"(?:[^\t]*\t){5}(?i:prefix|suffix)\b",
    "treeseg": r"[^\t(]*\s\(\s*S\b.*:\s*(?:stem|prefix|suffix)",
    "unimorph": r"[^\t]+\t[^\t]+\t[A-Z\d][\w.]*[;|]\S+(?:\t|\s*$)",
    "segmentation": r"[^\t]+\t(?:[^\t]+ @@|[^\t]+\t[01]{3}\s*$)",
    "penn": r"\s*\(",
}
_PAIR_HEADER = re.compile(r"(?i)base\tderived\t(?:tag|frequency)")
_HEADINGS = frozenset(["lemma", "form", "features", "tags", "tag", "base", "derived", "affix"])
_DESCRIPTIONS = {
    "celex": "a CELEX file (see `morphgram convert --from celex`)",
    "morphynet": "MorphyNet derivations (see `morphgram convert --from morphynet`)",
    "treeseg": "treeseg trees (see `morphgram convert --from treeseg`)",
    "unimorph": "a UniMorph file (see `morphgram convert --from unimorph`)",
    "segmentation": "SIGMORPHON segmentations, which have no trees",
    "penn": "bracketed trees",
    "mgl": "a Minimal Generalization Learner `.in` file of paired forms",
    "fea": "a `.fea` feature table",
}
_TABLE_KINDS = {
    "ratings": having("rating"),
    "paired forms": having("base", "derived"),
    "words and trees": having("tree"),
    "features": having("segment"),
    "words": having("word"),
}


def open_source(
    source: Source | Document, kind: str, encoding: str | None
) -> Document | Table | list[Any]:
    """A file to parse, a table, or a list of records. `kind` picks the part of a data set."""
    if isinstance(source, Document):
        return source
    if isinstance(source, str) and is_dataset(source):
        from corpora_tools.datasets import load_dataset

        records = load_dataset(source, kind)
        return records if isinstance(records, list) else [records]
    if isinstance(source, str | os.PathLike):
        return Document(source, encoding)
    if hasattr(source, "columns") and hasattr(source, "reset_index"):
        return _frame_table(source)
    if isinstance(source, Mapping):
        if any(isinstance(c, str) or not isinstance(c, Iterable) for c in source.values()):
            raise InputError("a mapping must give a list of values for each column's name")
        return Table.from_columns("the columns", source.items())
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise InputError(f"expected a path, a DataFrame or records; got {type(source).__name__}")
    records = list(source)
    if records and all(isinstance(record, dict) for record in records):
        names = dict.fromkeys(chain.from_iterable(records))
        return Table.from_columns("the records", ((n, [r.get(n) for r in records]) for n in names))
    return records


def _frame_table(frame: Any) -> Table:
    if named := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(named)
    return Table.from_columns("the DataFrame", ((n, cells.tolist()) for n, cells in frame.items()))


def recognise(document: Document) -> str | None:
    """The name of the format, unless the file is a table or a plain list."""
    head = document.head
    if head and head[0].lower().startswith("phonological learner file"):
        return "mgl"
    if any(line.lower().startswith("input forms:") for line in head):
        return "mgl"
    if any(re.match(r'"?ascii"?[\s,;]+"?seg', line, re.IGNORECASE) for line in head):
        return "fea"
    for name in _LINE_PATTERNS:
        matches = _matches(document, name)
        if 2 * sum(matches) > len(matches) and (name != "segmentation" or " @@" in "".join(head)):
            return name
    return None


def _matches(document: Document, name: str) -> list[bool]:
    """Which of the first lines fit a format. None does under the header of a table of pairs."""
    head = [x[:1000].replace('"', "") for x in document.head if not x.startswith(("#", ";"))]
    if name not in _LINE_PATTERNS or any(_PAIR_HEADER.match(line) for line in head[:5]):
        return []
    return [bool(re.match(_LINE_PATTERNS[name], line)) for line in head]


def wrong_kind(document: Document, expected: str) -> InputError:
    """An error that says what was expected and what the file looks like."""
    return InputError(f"expected {expected}, but {_appearance(document)}", document.name)


def _appearance(document: Document) -> str:
    if not document.is_workbook and not document.head:
        return "it is empty"
    if name := recognise(document):
        return f"it looks like {_DESCRIPTIONS[name]}"
    for kind, is_header in _TABLE_KINDS.items():
        if (table := find_table(document, is_header)) is not None:
            return f"it looks like a table of {kind}, with {', '.join(table.header[:12])}"
    if document.is_workbook:
        return "no sheet has such a header"
    first = document.head[0]
    if first.lstrip().startswith(("{", "[", "<")):
        return "it looks like JSON, XML or a web page"
    if not any(re.search(r"[\t,;]", line) for line in document.head):
        return f"it looks like a plain list, starting with {first[:80]!r}"
    return f"its first line is {first[:80]!r}"


def require_table(opened: Document | Table, expected: str, *columns: str) -> Table:
    """The table that has these columns and at least one row."""
    if isinstance(opened, Document):
        table = find_table(opened, having(*columns), spaced=len(columns) > 1)
        if table is None:
            raise wrong_kind(opened, expected)
        opened = table
    if not len(opened):
        raise InputError("has a header but no rows", opened.name)
    return opened


def require_records(records: list[Any], record_type: type) -> list[Any]:
    for number, record in enumerate(records, 1):
        if not isinstance(record, record_type):
            found = f"record {number} is {record!r:.80}"
            raise InputError(f"expected {record_type.__name__} records, but {found}")
    return records


def open_document(source: FilePath | Document, encoding: str | None, expected: str) -> Document:
    """A file for the converter called `expected`, unless it is plainly something else."""
    document = source if isinstance(source, Document) else Document(source, encoding)
    found = recognise(document)
    if found != expected and (found or not any(_matches(document, expected))):
        raise wrong_kind(
            document, _DESCRIPTIONS[expected].partition(" (see")[0].partition(", which")[0]
        )
    return document


def tab_separated_rows(document: Document) -> Iterator[tuple[int, list[str]]]:
    """The numbered rows of a format without a header. One that a user has added is passed over."""
    rows, lines = split_rows(document.name, document.text, 1, "\t")
    for line, cells in zip(lines, rows, strict=True):
        cells = list(map(str.strip, cells))
        if line == 1 and len(_HEADINGS.intersection(map(str.lower, cells))) > 1:
            log.info("%s: passed over the header", document.name)
        elif any(cells) and not is_comment(cells[0]):
            yield line, cells
