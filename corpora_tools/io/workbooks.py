"""Excel workbooks."""

import datetime
import io
import math
import numbers
import re
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.writer.excel import ExcelWriter

from corpora_tools.errors import InputError
from corpora_tools.io.cells import as_text
from corpora_tools.io.files import Document, check_size, clean_text

MAX_ROWS = 1_048_576
MAX_CELLS = 20_000_000
MAX_TAGS = 20_000_000
MAX_CELL_LENGTH = 32_767
# openpyxl reads such a cell as empty. A formula that gives empty text has the type "str".
_UNCOMPUTED = re.compile(
    rb'<c (?![^<>]*t="str")[^<>]*?r="(\w+)"[^<>]*>'
    rb"<f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>"
)

# A reader may look for several kinds of header in one workbook.
_PARSED: WeakKeyDictionary[Document, dict[str, list[list[str]]]] = WeakKeyDictionary()


def _check_archive(document: Document) -> None:
    """openpyxl builds a whole row, or all the shared strings, before we could count them."""
    with zipfile.ZipFile(io.BytesIO(document.data)) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), document.name)
        tags = 0
        for member in archive.infolist():
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("a compression that cannot be read a bounded piece at a time")
            with archive.open(member) as file:
                content = file.read(member.file_size + 1)
            tags += content.count(b"<")
            if member.filename.startswith("xl/worksheets/") and (
                cell := _UNCOMPUTED.search(content)
            ):
                problem = f"the formula in cell {cell[1].decode()} has no stored value"
                raise InputError(
                    f"{problem}: open and save the file in a spreadsheet", document.name
                )
    if tags > MAX_TAGS:
        raise InputError(f"holds more than the limit of {MAX_TAGS:,} XML tags", document.name)


def _sheets(document: Document) -> dict[str, list[list[str]]]:
    _check_archive(document)
    book = openpyxl.load_workbook(io.BytesIO(document.data), read_only=True, data_only=True)
    sheets: dict[str, list[list[str]]] = {}
    size = 0
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
        rows = sheets[sheet.title] = []
        for row in sheet.iter_rows(values_only=True):
            size += len(row) + 1
            if size > MAX_CELLS or len(rows) == MAX_ROWS:
                limit = f"{MAX_CELLS:,} cells" if size > MAX_CELLS else f"{MAX_ROWS:,} rows"
                raise InputError(f"holds more than the limit of {limit}", document.name)
            rows.append(["" if value is None else clean_text(as_text(value)) for value in row])
    return sheets


def read_sheets(document: Document) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet, as text."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            if document not in _PARSED:
                _PARSED[document] = _sheets(document)
        return _PARSED[document]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever the zip and XML layers raise
        problem = "is a zip archive, such as a model or .ods file, but no readable xlsx workbook"
        raise InputError(problem, document.name) from error


def workbook_bytes(columns: Mapping[str, Sequence[Any]]) -> bytes:
    """A workbook in which text stays text. The same table gives the same bytes."""
    rows = [tuple(columns), *zip(*columns.values(), strict=True)]
    if len(rows) > MAX_ROWS:
        raise InputError(f"xlsx holds at most {MAX_ROWS:,} rows; write .tsv instead")
    for text in (value for row in rows for value in row if isinstance(value, str)):
        if len(text) > MAX_CELL_LENGTH or ILLEGAL_CHARACTERS_RE.search(text):
            raise InputError(f"xlsx cannot hold the text {text[:40]!r}; write .tsv instead")
    book = openpyxl.Workbook(write_only=True)
    book.properties.created = book.properties.modified = datetime.datetime(2000, 1, 1)
    sheet = book.create_sheet("data")
    for row in rows:
        sheet.append([_cell(sheet, value) for value in row])
    dated, undated = io.BytesIO(), io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(dated, "w")).save()
    with zipfile.ZipFile(dated) as source, zipfile.ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return undated.getvalue()


def _cell(sheet: Any, value: Any) -> Any:
    if not (text := as_text(value)):
        return None
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    cell = WriteOnlyCell(sheet, text)  # as text: openpyxl would round a float to 16 digits
    cell.data_type = "n" if is_number and math.isfinite(value) else "s"
    return cell
