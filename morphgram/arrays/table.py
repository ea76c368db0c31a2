"""Results as named columns, so that the command line can print them without loading pandas."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import pandas as pd

# Each column is a list or a NumPy array. A missing value is None or NaN.
Table: TypeAlias = dict[str, Any]


def to_frame(table: Table) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(table)


def from_rows(columns: list[str], rows: list[tuple[Any, ...]]) -> Table:
    return {name: [row[index] for row in rows] for index, name in enumerate(columns)}
