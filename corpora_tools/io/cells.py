"""One value as the text of a cell, and back."""

import re
from collections.abc import Sequence
from typing import Any

from corpora_tools.penn import format_tree
from corpora_tools.trees import from_nltk

# A number or a lone sign runs nothing. Leading apostrophes are matched so that `unguard` is exact.
_FORMULA = re.compile(r"(?![+-](?:(?:\d*+\.)?\d++(?:[eE][+-]?\d+)?)?\Z)'*+\s*+[=+\-@]|[\t\r]")
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_NEEDS_QUOTES = re.compile(r'\A"|[\t\n\r]')


def as_text(value: Any) -> str:
    """Missing values are empty, whole numbers have no `.0`, and trees are bracketed."""
    if isinstance(value, str):
        return value
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, tuple) and value:
        return format_tree(value)
    if hasattr(value, "label"):
        return format_tree(from_nltk(value))
    if isinstance(value, float):
        return "" if value != value else repr(float(value)).removesuffix(".0")
    return str(value).lower() if type(value).__name__ == "bool" else str(value)


def column_text(values: Sequence[Any]) -> list[str]:
    """A column's cells. If all decimals are like 1.234, which could be thousands, they get a 0."""
    cells = list(map(as_text, values))
    decimals = [i for i, value in enumerate(values) if isinstance(value, float) and "." in cells[i]]
    if all(re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", cells[i]) for i in decimals):
        for index in decimals:
            cells[index] += "0"
    return cells


def spreadsheet_safe(text: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    """Undoes `spreadsheet_safe`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text[1:]) else text


def quote_tsv(text: str) -> str:
    """Quotes a cell only if it starts with a quotation mark or holds a tab or a line break."""
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def unquote(text: str) -> str:
    return text[1:-1].replace('""', '"') if _QUOTED.fullmatch(text) else text
