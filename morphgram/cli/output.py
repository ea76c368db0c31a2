"""Prints results as a readable table, TSV, CSV or JSON."""

from __future__ import annotations

import csv
import io
import json
import math
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

from corpora_tools.cells import quote_tsv, spreadsheet_safe

if TYPE_CHECKING:
    import numpy as np

    from morphgram.models.base import Model
    from morphgram.table import Table


def chosen_format(output_format: str | None) -> str:
    return output_format or ("table" if sys.stdout.isatty() else "tsv")


def write(tables: Iterable[Table], output_format: str | None, models: Sequence[Model] = ()) -> None:
    """Prints batches of rows as they come. `frame.to_dict("list")` makes a DataFrame a batch.

    JSON is a list of rows, each with the hash of the model, among `models`, that gave it.
    """
    output_format = chosen_format(output_format)
    if output_format == "json":
        _write_json(tables, models)
        return
    render = {"table": _aligned, "tsv": _tsv, "csv": _csv}[output_format]
    for index, table in enumerate(tables):
        _emit(render(table, index == 0))


def _emit(text: str) -> None:
    click.echo(text.encode(errors="replace"), nl=False)


def _values(column: Any) -> list[Any]:
    return column.tolist() if hasattr(column, "tolist") else list(column)


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None or value != value else str(value)


def _tsv_cells(column: Any) -> list[str]:
    if type(column).__name__ == "ndarray" and column.dtype.name in ("float64", "int64", "bool"):
        return _number_cells(column)
    values = _values(column)
    try:
        text = "".join(values)
    except TypeError:
        values = list(map(_cell, values))
        text = "".join(values)
    return list(map(quote_tsv, values)) if any(mark in text for mark in '"\t\n\r') else values


def _number_cells(numbers: np.ndarray) -> list[str]:
    """Shortest exact decimals, as `repr` gives, which would take longer than scoring the words."""
    import numpy as np
    import orjson

    text = orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY)
    cells = text[1:-1].decode().split(",") if len(numbers) else []
    for index in np.flatnonzero(~np.isfinite(numbers)).tolist():
        cells[index] = _cell(numbers[index].item())
    return cells


def _tsv(table: Table, header: bool) -> str:
    rows = map("\t".join, zip(*map(_tsv_cells, table.values()), strict=True))
    return "\n".join([*["\t".join(map(quote_tsv, table))] * header, *rows, ""])


def _csv(table: Table, header: bool) -> str:
    text = io.StringIO()
    rows = zip(*map(_values, table.values()), strict=True)
    csv.writer(text, lineterminator="\n").writerows(
        [spreadsheet_safe(v) if isinstance(v, str) else _cell(v) for v in row]
        for row in [*([table] if header else []), *rows]
    )
    return text.getvalue()


def _aligned(table: Table, header: bool) -> str:
    from rich.cells import cell_len

    columns = []
    for name, column in table.items():
        values = _values(column)
        numeric = any(type(value) in (int, float) for value in values)
        cells = [name] * header + [_rounded(value) for value in values]
        width = max(map(cell_len, cells), default=0)
        pads = [" " * (width - cell_len(cell)) for cell in cells]
        columns.append([p + c if numeric else c + p for c, p in zip(cells, pads, strict=True)])
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def _rounded(value: Any) -> str:
    if isinstance(value, float) and value == value:
        return f"{value:.2e}" if 0 < abs(value) < 0.001 else f"{value:.3f}"
    return _cell(value)


def _write_json(tables: Iterable[Table], models: Sequence[Model]) -> None:
    hashes = {model.name: model.sha256 for model in models}
    separator = "["
    for table in tables:
        for values in zip(*map(_values, table.values()), strict=True):
            row = {
                name: None if isinstance(value, float) and not math.isfinite(value) else value
                for name, value in zip(table, values, strict=True)
            }
            if hashes:
                row["model_sha256"] = hashes.get(row.get("model", models[0].name))  # type: ignore[arg-type]
            sys.stdout.write(f"{separator}\n{json.dumps(row)}")
            separator = ","
    sys.stdout.write("[]\n" if separator == "[" else "\n]\n")
