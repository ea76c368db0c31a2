"""A column of numbers, with either decimal mark and with or without thousands separators."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, TypeAlias

from corpora_tools.errors import InputError

# What 1,234 can mean: in a "rating" it is a decimal; in a "count" or a "measure" it may be either.
Kind: TypeAlias = Literal["count", "rating", "measure"]

MISSING = frozenset(["", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "–", "—", "."])

_SPACED_THOUSANDS = re.compile(r"[+-]?\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?")
_ACCOUNTING_NEGATIVE = re.compile(r"\((\d++[.,]\d++)\)|(\d++[.,]\d++)-")
_SCALE_POINT = re.compile(r"([+-]?\d+)\s*[-–=:(]\s*[^\W\d]\D*|[^\W\d][^\d(]*\(([+-]?\d+)\)")
_NOTATIONS = {
    decimal: re.compile(
        rf"[+-]?(?:[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+(?:[{decimal}]\d*)?"
        rf"|(?:\d++(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?)"
    )
    for decimal, group in (".,", ",.")
}


def _tidy(cell: str, kind: Kind) -> str:
    if cell.isascii() and cell.isdecimal():
        return cell
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    if kind == "measure" and (negative := _ACCOUNTING_NEGATIVE.fullmatch(cell)):
        return f"-{negative[1] or negative[2]}"
    if _SPACED_THOUSANDS.fullmatch(cell):
        return re.sub(r"[^\d.,+-]", "", cell)
    if kind == "rating" and (point := _SCALE_POINT.fullmatch(cell)):  # "7 - very natural"
        return point[1] or point[2]
    return cell


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_number(cell: str, kind: Kind = "measure") -> bool:
    return any(notation.fullmatch(_tidy(cell, kind)) for notation in _NOTATIONS.values())


def parse_numbers(cells: Sequence[str], kind: Kind, delimiter: str | None) -> list[float | None]:
    """The values, with None for missing ones. An error's `line` is the index of the cell."""
    written = {cell: _tidy(cell, kind) for cell in dict.fromkeys(cells) if not is_missing(cell)}

    def refuse(cell: str, problem: str) -> InputError:
        return InputError(f"{cell[:40]!r} {problem}", line=cells.index(cell))

    marks = list(_NOTATIONS)
    for cell, text in written.items():
        if not text.isdecimal():
            marks = [mark for mark in marks if _NOTATIONS[mark].fullmatch(text)]
            if not marks and is_number(text):
                raise refuse(cell, "has another decimal mark than the rows above")
            if not marks:
                raise refuse(cell, "is not a number")
    unclear = [cell for cell, text in written.items() if "." in text or "," in text]
    if len(marks) == 2 and unclear:
        marks = list(_settle(unclear, len(unclear) < len(written), kind, delimiter))
        if not marks:
            advice = "write it without a thousands separator, or with one more decimal place"
            raise refuse(unclear[0], f"could be a decimal or a number of thousands; {advice}")
    translation = str.maketrans({",": None} if marks[0] == "." else {".": None, ",": "."})
    values = {cell: float(text.translate(translation)) for cell, text in written.items()}
    for cell, value in values.items():
        if not math.isfinite(value):
            raise refuse(cell, "is too large")
        if kind == "count" and value < 0:
            raise refuse(cell, "is negative, which a frequency cannot be")
    return list(map(values.get, cells))


def _settle(unclear: list[str], has_integers: bool, kind: Kind, delimiter: str | None) -> str:
    """The decimal mark of a column whose marks all precede three digits, or "" if it is open."""
    marks = {mark for cell in unclear for mark in ".," if mark in cell}
    if len(marks) == 2:
        return ""
    (mark,) = marks
    if kind == "rating":
        return mark
    if (
        mark == ","
        and kind == "count"
        and (delimiter == "," or (has_integers and delimiter != ";"))
    ):
        return "."
    if kind == "count":  # 4.321 may well be a logarithm, but 80.717 is as likely a count
        is_logarithmic = not has_integers and all(len(cell) == 5 for cell in unclear)
        return mark if is_logarithmic or (mark == "." and delimiter is None) else ""
    if mark == ",":
        return "," if delimiter == ";" and not has_integers else ""
    return "" if delimiter == ";" and has_integers else "."
