"""Prints results as a readable table, TSV, CSV or JSON."""

from __future__ import annotations

import json
import logging
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from corpora_tools.io.delimited import delimited_text

if TYPE_CHECKING:
    import numpy as np

    from morphgram.arrays.table import Table
    from morphgram.models.base import Model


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
    for index, table in enumerate(tables):
        if output_format == "table":
            _emit(_aligned(table, index == 0))
        else:
            _emit(_delimited(table, index == 0, "," if output_format == "csv" else "\t"))


def _emit(text: str) -> None:
    click.echo(text.encode(errors="replace"), nl=False)


def _values(column: Any) -> list[Any]:
    return column.tolist() if hasattr(column, "tolist") else list(column)


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None or value != value else str(value)


def _delimited(table: Table, header: bool, delimiter: str) -> str:
    headings = delimited_text([[name] for name in table], delimiter) if header else ""
    return headings + delimited_text(list(map(_cells, table.values())), delimiter)


def _cells(column: Any) -> list[str]:
    if type(column).__name__ == "ndarray" and column.dtype.name in ("float64", "int64", "bool"):
        return _number_cells(column)
    values = _values(column)
    return values if set(map(type, values)) <= {str} else list(map(_cell, values))


def _number_cells(numbers: np.ndarray) -> list[str]:
    """Shortest exact decimals, as `repr` gives, which would take longer than scoring the words."""
    import numpy as np
    import orjson

    text = orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY)
    cells = text[1:-1].decode().split(",") if len(numbers) else []
    for index in np.flatnonzero(~np.isfinite(numbers)).tolist():
        cells[index] = _cell(numbers[index].item())
    return cells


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


def counting_failures(tables: Iterable[Table]) -> Iterator[Table]:
    """The same tables. At their end, a notice says how many rows have no analysis."""
    failures = 0
    for table in tables:
        failures += sum(
            note.startswith(("no analysis", "refused")) for note in filter(None, table["note"])
        )
        yield table
    if failures:
        logging.getLogger(__name__).info(
            "No analysis in %s row(s): `note` says why.", f"{failures:,}"
        )
