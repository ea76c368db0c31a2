"""The table of file formats, and how a file's format is recognised."""

import logging
import pkgutil
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from corpora_tools.errors import InputError
from corpora_tools.formats.cells import CELL_PATTERN
from corpora_tools.io.columns import having
from corpora_tools.io.delimited import is_comment, split_rows
from corpora_tools.io.files import Document, FilePath
from corpora_tools.io.tables import find_table, has_header
from corpora_tools.records import Entry

log = logging.getLogger(__name__)


class Format(NamedTuple):
    description: str
    # What `convert` makes of it unless told otherwise.
    holds: str
    # It is known by a heading among its first lines, the look of most of them, or its columns.
    heading: str = ""
    line: str = ""
    columns: tuple[str, ...] = ()
    # The function that reads its trees, and the options of `convert` that this takes. It is named
    # as an entry point is, so that only the reader in use is imported.
    reader: str = ""
    options: str = ""
    # Added to the description where the file was given in place of another kind.
    advice: str = ""

    @property
    def read(self) -> Callable[..., list[Entry]]:
        return pkgutil.resolve_name(f"corpora_tools.formats.{self.reader}")


# In the order in which they are tried.
FORMATS = {
    "mgl": Format(
        "a Minimal Generalization Learner `.in` file of paired forms",
        "pairs",
        heading=r"(?i)phonological learner file|input forms:",
    ),
    "fea": Format("a `.fea` feature table", "features", heading=r'(?i)"?ascii"?[\s,;]+"?seg'),
    "celex": Format(
        "a CELEX file",
        "treebank",
        line=r"\d+\\[^\\]*\\[^\\]*\\",
        reader="celex.lemmas:read_celex",
        options="language all_parses filtered keep_unanalysed",
        advice=" (see `morphgram convert --from celex`)",
    ),
    "morphynet": Format(
        "MorphyNet derivations",
        "treebank",
        line=r"(?:[^\t]*\t){5}(?i:prefix|suffix)\b",
        reader="morphynet:read_morphynet",
        options="all_parses",
        advice=" (see `morphgram convert --from morphynet`)",
    ),
    "treeseg": Format(
        "treeseg trees",
        "treebank",
        line=r"[^\t(]*\s\(\s*S\b.*:\s*(?:stem|prefix|suffix)",
        reader="treeseg:read_treeseg",
        advice=" (see `morphgram convert --from treeseg`)",
    ),
    "unimorph": Format(
        "a UniMorph file",
        "pairs",
        line=rf"[^\t]+\t(?:[^\t]+\t{CELL_PATTERN}|{CELL_PATTERN}\t[^\t])",
        advice=" (see `morphgram convert --from unimorph`)",
    ),
    "segmentation": Format(
        "SIGMORPHON segmentations",
        "sequences",
        heading=r".* @@",
        line=r"[^\t]+\t(?:[^\t]+ @@|[^\t]+\t[01]{3}\s*$)",
    ),
    "glossed": Format("interlinear glossed text", "treebank", heading=r"\\(?:m|mb)\s"),
    "penn": Format("bracketed trees", "treebank", line=r"\s*\(", columns=("tree",)),
    "segmented": Format("segmented words", "treebank", columns=("segmentation",)),
    "cldf": Format("glossed examples", "treebank", columns=("analyzed_word",)),
    "ratings": Format("ratings", "ratings", columns=("rating",)),
    "pairs": Format("paired forms", "pairs", columns=("base", "derived")),
    "features": Format("features", "features", columns=("segment",)),
    "words": Format("words", "", columns=("word",)),
}
_PAIR_HEADER = re.compile(r"(?i)base\tderived\t(?:tag|frequency|cell)")
_HEADINGS = frozenset(["lemma", "form", "features", "tags", "tag", "base", "derived", "affix"])


def recognise(document: Document) -> str | None:
    """The name of the format, unless the file is a table or a plain list."""
    for name, known in FORMATS.items():
        fitting = _fitting_lines(document, known)
        has_lines = not known.line or 2 * sum(fitting) > len(fitting)
        has_heading = not known.heading or any(re.match(known.heading, x) for x in document.head)
        if (known.line or known.heading) and has_lines and has_heading:
            return name
    return None


def recognise_table(document: Document) -> str | None:
    """The name of the first format whose columns the file has."""
    for name, known in FORMATS.items():
        if known.columns and has_header(document, having(*known.columns)):
            return name
    return None


def _fitting_lines(document: Document, known: Format) -> list[bool]:
    """Which of the first lines fit a format. None does under the header of a table of pairs."""
    head = [x[:1000].replace('"', "") for x in document.head if not x.startswith(("#", ";"))]
    if not known.line or any(_PAIR_HEADER.match(line) for line in head[:5]):
        return []
    return [bool(re.match(known.line, line)) for line in head]


def wrong_kind(document: Document, expected: str) -> InputError:
    """An error that says what was expected and what the file looks like."""
    return InputError(f"expected {expected}, but {_appearance(document)}", document.name)


def _appearance(document: Document) -> str:
    if not document.is_workbook and not document.head:
        return "it is empty"
    if name := recognise(document):
        return f"it looks like {FORMATS[name].description}{FORMATS[name].advice}"
    if name := recognise_table(document):
        table = find_table(document, having(*FORMATS[name].columns))
        header = ", ".join(table.header[:12]) if table is not None else ""
        return f"it looks like a table of {FORMATS[name].description}, with {header}"
    if document.is_workbook:
        return "no sheet has such a header"
    first = document.head[0]
    if first.lstrip().startswith(("{", "[", "<")):
        return "it looks like JSON, XML or a web page"
    if not any(re.search(r"[\t,;]", line) for line in document.head):
        return f"it looks like a plain list, starting with {first[:80]!r}"
    return f"its first line is {first[:80]!r}"


def open_document(source: FilePath | Document, encoding: str | None, expected: str) -> Document:
    """A file for the converter called `expected`, unless it is plainly something else."""
    document = source if isinstance(source, Document) else Document(source, encoding)
    found = recognise(document)
    if found != expected and (found or not any(_fitting_lines(document, FORMATS[expected]))):
        raise wrong_kind(document, FORMATS[expected].description)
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
