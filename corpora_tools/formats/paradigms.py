"""What the formats that hold whole paradigms share."""

import logging
from collections.abc import Collection, Sequence
from os.path import commonprefix

from corpora_tools.records import Pair

log = logging.getLogger(__name__)


def closest_base(bases: Collection[str], derived: str) -> str:
    """Of variants such as analyse and analyze, the one that starts most like `derived`."""
    if len(bases) == 1:
        return next(iter(bases))
    return max(bases, key=lambda base: len(commonprefix([base, derived])))  # noqa: RUF071


def listed(cells: str | Sequence[str] | None) -> list[str]:
    """The distinct cells of an option that names none, one or several."""
    return list(dict.fromkeys([cells] if isinstance(cells, str) else cells or ()))


def name_cells(pairs: list[Pair], cells: Sequence[str]) -> list[Pair]:
    """Gives each pair its cell if there are several, so that they are never taken for rivals."""
    if len(distinct := set(cells)) > 1:
        log.info("The pairs are of %d cells, which the column `cell` tells apart.", len(distinct))
        for pair, cell in zip(pairs, cells, strict=True):
            pair.cell = cell
    return pairs
