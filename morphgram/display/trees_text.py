"""Trees drawn in a terminal's cells."""

import sys
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from rich.cells import cell_len

from corpora_tools.trees import Node, is_root
from morphgram.markup.layout import Panel, Placed, as_node, lay_out, shelves, visible

_BETWEEN_LEAVES = 2
_BETWEEN_TREES = 5


def tree_text(tree: Any, width: int | None = None) -> str:
    """A drawing with the morphemes in a row; or, if that is wider than `width`, an outline."""
    return "\n".join(_lines(as_node(tree), width or sys.maxsize))


def panels_text(panels: Iterable[Panel], width: int) -> str:
    """Captioned trees, side by side as far as they fit."""
    blocks = (
        (_lines(panel.tree, width) if panel.tree else [], list(map(visible, panel.caption)))
        for panel in panels
    )
    rows = []
    for shelf in shelves(blocks, _width, _BETWEEN_TREES, width):
        height = max(len(drawing) for drawing, _ in shelf)
        columns = [[""] * (height - len(drawing)) + drawing + caption for drawing, caption in shelf]
        widths = [_width(block) + _BETWEEN_TREES for block in shelf]
        for cells in zip_longest(*columns, fillvalue=""):
            padded = (c + " " * (w - cell_len(c)) for c, w in zip(cells, widths, strict=True))
            rows.append("".join(padded).rstrip())
        rows.append("")
    return "\n".join(rows)


def _width(block: tuple[list[str], list[str]]) -> int:
    return max(map(cell_len, block[0] + block[1]), default=0)


def _lines(tree: Node, limit: int) -> list[str]:
    levels, width = lay_out(tree, cell_len, _BETWEEN_LEAVES)
    if width > limit:
        return list(_outline(tree, "", ""))
    lines = []
    # The lines that run down to the leaves of the levels above.
    stems: list[tuple[int, str]] = []
    for level in levels[:-1]:
        lines.append(_row(stems + [(node.left, node.text) for node in level]))
        lines.append(_row(stems + [(node.children[0].centre, _fork(node)) for node in level]))
        stems += [(c.centre, "│") for node in level for c in node.children if not c.children]
    return [*lines, _row([(leaf.left, leaf.text) for leaf in levels[-1]])]


def _fork(node: Placed) -> str:
    first, *others = (child.centre for child in node.children)
    if not others:
        return "│"
    line = ["┌", *"─" * (others[-1] - first - 1), "┐"]
    for centre in others[:-1]:
        line[centre - first] = "┬"
    line[node.centre - first] = "┼" if node.centre in others else "┴"
    return "".join(line)


def _row(pieces: list[tuple[int, str]]) -> str:
    parts, edge = [], 0
    for left, text in sorted(pieces):
        parts.append(" " * (left - edge) + text)
        edge = left + cell_len(text)
    return "".join(parts)


def _outline(node: Node | str, lead: str, margin: str) -> Iterator[str]:
    if isinstance(node, str):
        yield lead + visible(node)
    elif is_root(node):
        yield f"{lead}{visible(node[0])} ─ {visible(node[1])}"
    else:
        yield lead + visible(node[0])
        for child in node[1:-1]:
            yield from _outline(child, margin + "├ ", margin + "│ ")
        yield from _outline(node[-1], margin + "└ ", margin + "  ")
