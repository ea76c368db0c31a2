"""The `.in` and `.ill` files of Albright and Hayes's Minimal Generalization Learner."""

import os
import re
from dataclasses import dataclass, field

from corpora_tools.errors import InputError
from corpora_tools.formats.known import open_document
from corpora_tools.io.columns import Table
from corpora_tools.io.files import Document, FilePath, suffix
from corpora_tools.io.numerals import is_number
from corpora_tools.records import Pair

_SECTIONS = ("morphological categories", "input forms", "test forms", "illicit sequences")


@dataclass(slots=True)
class LearnerFile:
    """The sections of a `.in` file. Forms are solid: one character is one segment."""

    pairs: list[Pair]
    test_forms: list[str] = field(default_factory=list)
    illicit: list[str] = field(default_factory=list)
    categories: tuple[str, ...] = ("Base", "Derived")


def read_learner_file(source: FilePath | Document, *, encoding: str | None = None) -> LearnerFile:
    """The sections of one of the Minimal Generalization Learner's `.in` files."""
    document = open_document(source, encoding, "mgl")
    categories, forms, tests, illicit = _sections(document)
    if not forms:
        raise InputError("has no pairs under `Input forms:`", document.name)
    for line, cells in forms:
        if len(cells) < 2:
            raise InputError("expected a base and a derived form", document.name, line)
    # A third field is a frequency if it starts as a number; otherwise the comments have begun.
    counts = [
        cells[2] if len(cells) > 2 and (cells[2][0].isdigit() or is_number(cells[2])) else ""
        for _, cells in forms
    ]
    table = Table(document.name, ["frequency"], [counts], [line for line, _ in forms], "\t")
    lines = document.text.split("\n")
    pairs = [
        Pair(cells[0], cells[1], frequency, _tag(lines[line - 1], frequency), document.name, line)
        for (line, cells), frequency in zip(forms, table.numbers(0, "count"), strict=True)
    ]
    return LearnerFile(
        pairs,
        [cells[0] for _, cells in tests],
        [cells[0] for _, cells in illicit],
        tuple(name for _, cells in categories for name in cells),
    )


def is_learner_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and suffix(source) == ".in"


def sibling(path: FilePath, extension: str) -> str:
    """The learner looks for its other files under the name of the `.in` file."""
    return os.path.splitext(os.fspath(path).removesuffix(".gz"))[0] + extension


def existing_sibling(path: FilePath, extension: str) -> str | None:
    names = sibling(path, extension), sibling(path, extension.upper())
    return next(filter(os.path.isfile, names), None)


def _tag(text: str, frequency: float | None) -> str | None:
    """The authors' files follow a pair with its two spellings and its class, between tabs."""
    comments = text.strip().split("\t")[2 if frequency is None else 3 :]
    return (comments[2].strip() or None) if len(comments) > 2 else None


def _sections(document: Document) -> list[list[tuple[int, list[str]]]]:
    sections: dict[str, list[tuple[int, list[str]]]] = {name: [] for name in _SECTIONS}
    # A spreadsheet pads the headings with its separator.
    padding = re.search(r'(?im)^"?input forms:"?([,;])', document.text)
    rows: list[tuple[int, list[str]]] = []  # the free lines at the top go nowhere
    for line, text in enumerate(document.text.split("\n"), 1):
        cells = (text.replace(padding[1], " ") if padding else text).split()
        heading = " ".join(cells).strip('"').lower()
        if heading.endswith(":") and heading[:-1].strip() in sections:
            rows = sections[heading[:-1].strip()]
        elif cells:
            rows.append((line, cells))
    # Only the last `end` closes the file: an earlier one is the verb.
    if rows and [cell.lower() for cell in rows[-1][1]] == ["end"]:
        rows.pop()
    return list(sections.values())
