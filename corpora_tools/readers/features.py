"""Feature tables: a row for each segment and a column for each feature."""

import logging
import re
from collections import Counter

from corpora_tools.errors import InputError
from corpora_tools.formats.known import wrong_kind
from corpora_tools.io.columns import Table, having
from corpora_tools.io.files import Document
from corpora_tools.io.numerals import is_missing, is_number
from corpora_tools.io.tables import find_table
from corpora_tools.readers.sources import Source, open_source, require_records, require_table
from corpora_tools.records import FeatureTable

log = logging.getLogger(__name__)

_EXPECTED = "a feature table: a `segment` column, then a column for each feature"
_SIGNS = {"+": 1, "-": 0, "−": 0, "–": 0}
# Nearly every segment has a value for these, so their commonest value besides 1 is minus.
_BINARY = re.compile(r"syl(labic)?|cons(onantal)?|son(orant)?|cont(inuant)?|voi(ced?|cing)?")
# In PHOIBLE's own file, the features follow the columns about the inventory, of which this is last.
_PHOIBLE_LAST, _PHOIBLE_KEY = "source", "glyphid"


def read_features(
    source: Source | Document | FeatureTable, *, encoding: str | None = None
) -> FeatureTable:
    """A table or `.fea` file of +, - and 0, of 1, -1 and 0, or of integers with -1 unspecified."""
    if isinstance(source, FeatureTable):
        return source
    opened = open_source(source, encoding)
    if isinstance(opened, list):
        if len(require_records(opened, FeatureTable)) != 1:
            raise InputError(f"expected {_EXPECTED}")
        return opened[0]
    table = _find(opened) if isinstance(opened, Document) else opened
    return features_of(require_table(table, _EXPECTED))


def _find(document: Document) -> Table:
    table = find_table(document, lambda keys: len(keys) > 1 and having("segment")(keys), True)
    if table is None:  # Hayes's tables, among others, leave the corner blank
        table = find_table(document, lambda keys: len(keys) > 2 and not keys[0] and all(keys[1:3]))
        if table is None:
            raise wrong_kind(document, _EXPECTED)
        table.keys[0] = "segment"
    if table.keys[0] == "ascii" and len(table) and not table.columns[0][0].isdigit():
        table = table.select(range(1, len(table)))  # the short names of a `.fea` file
    table.keys = ["segment" if key == "seg" else key for key in table.keys]
    return table


def features_of(table: Table) -> FeatureTable:
    segments = table.required("segment")
    if len(segments) > 1 and segments[-1].lower() == "total":
        log.info("%s, line %d: passed over a row of totals", table.name, table.lines[-1])
        table, segments = table.select(range(len(table) - 1)), segments[:-1]
    features = table.others("segment", "ascii")
    if _PHOIBLE_KEY in table.keys and _PHOIBLE_LAST in table.keys:
        features = {name: n for name, n in features.items() if n > table.index(_PHOIBLE_LAST)}
    if notes := [name for name, index in features.items() if _is_prose(table.columns[index])]:
        log.info("%s: passed over the text in %s", table.name, ", ".join(notes))
        features = {name: index for name, index in features.items() if name not in notes}
    if not features:
        raise InputError("has no feature columns", table.name)
    columns = [table.columns[index] for index in features.values()]
    if "ascii" not in table.keys and _is_minus_one_minus(table, list(features), columns):
        columns = list(map(_as_signs, columns))
    # A lone "-" in a table of numbers could as well mean "does not apply".
    signed = any("+" in column for column in columns)
    values: dict[str, tuple[int | None, ...]] = {}
    decoded = [
        _column(table, name, cells, signed) for name, cells in zip(features, columns, strict=True)
    ]
    for row, (segment, vector) in enumerate(zip(segments, zip(*decoded, strict=True), strict=True)):
        if values.setdefault(segment, vector) != vector:
            raise table.error(f"the segment {segment!r} has another row, with other values", row)
    return FeatureTable(tuple(features), values)


def _is_minus_one_minus(table: Table, names: list[str], columns: list[list[str]]) -> bool:
    """Whether -1 is minus and 0 unspecified, as in PanPhon, or the reverse, as in a `.fea` file."""
    counts = [_numbers_in(column) for column in columns]
    if not any(-1 in count for count in counts):
        return False
    ternary = [count for count in counts if count.keys() <= {-1, 0, 1}]
    binary = [c for n, c in zip(names, counts, strict=True) if _BINARY.fullmatch(n.lower())]
    minuses, zeros = (sum(c[value] for c in binary if c in ternary) for value in (-1, 0))
    if max(minuses, zeros) <= 2 * min(minuses, zeros):
        if len(ternary) < len(counts):
            return False
        # Failing those, a feature with only two values is binary.
        minuses, zeros = (sum(c.keys() == {value, 1} for c in ternary) for value in (-1, 0))
        if bool(minuses) == bool(zeros):
            problem = "-1 could be minus, or unspecified. Write + and -, and 0 for unspecified"
            raise InputError(problem, table.name)
    meanings = ("minus", "unspecified") if minuses > zeros else ("unspecified", "minus")
    log.info("%s: -1 is read as %s, and 0 as %s", table.name, *meanings)
    return minuses > zeros


def _numbers_in(cells: list[str]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for cell, count in Counter(cells).items():
        if (value := _integer(cell)) is not None:
            counts[value] += count
    return counts


def _as_signs(cells: list[str]) -> list[str]:
    """A scale, such as sonority, stays as it is."""
    if not _numbers_in(cells).keys() <= {-1, 0, 1}:
        return cells
    signs = {cell: {1: "+", -1: "-", 0: ""}.get(_integer(cell), cell) for cell in set(cells)}  # type: ignore[arg-type]
    return list(map(signs.__getitem__, cells))


def _is_prose(cells: list[str]) -> bool:
    """Whether a column holds examples or remarks, and not a few words that could be values."""
    words = [cell for cell in cells if not is_missing(cell) or cell in _SIGNS]
    return (
        bool(words)
        and all(re.search(r"[^\W\d]", w) and not is_number(w) for w in words)
        and (len(set(words)) == 1 or 2 * len(set(words)) > len(words))
    )


def _integer(cell: str) -> int | None:
    try:
        value = float(cell.replace("−", "-").replace(",", "."))
    except ValueError:
        return None
    return int(value) if value.is_integer() and abs(value) < 1e6 else None


def _column(table: Table, name: str, cells: list[str], signed: bool) -> list[int | None]:
    """Beside + and -, 0 is unspecified; in a column with other numbers it is a value."""
    integers = {cell: value for cell in set(cells) if (value := _integer(cell)) is not None}
    scalar = any(integers.values()) or not (signed or _SIGNS.keys() & set(cells))
    values: list[int | None] = []
    for row, cell in enumerate(cells):
        if cell in integers and integers[cell] >= -1:
            values.append(integers[cell] if scalar and integers[cell] >= 0 else None)
        elif cell in _SIGNS:
            if scalar:
                raise table.error(f"`{name}` mixes + and - with numbers; use one notation", row)
            values.append(_SIGNS[cell])
        elif is_missing(cell) or cell in ("±", "+/-"):
            values.append(None)
        elif re.fullmatch(r"[-+−0](?:[,|] ?[-+−0])+", cell):
            # A contour, as in a prenasalised stop, has a value only if its parts agree.
            signs = {_SIGNS[sign] for sign in cell if sign in _SIGNS}
            values.append(signs.pop() if len(signs) == 1 else None)
        else:
            problem = f"in `{name}`, expected +, -, 0 or a whole number from -1 up, found {cell!r}"
            raise table.error(problem, row)
    return values
