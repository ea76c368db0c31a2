"""Trees as SVG, which needs no system program and no particular font."""

import math
from collections.abc import Iterable
from html import escape
from typing import Any, NamedTuple

from rich.cells import cell_len

from morphgram.markup.layout import Panel, as_node, lay_out, shelves, visible

# In pixels.
_FONT, _CAPTION_FONT = 16, 12
_LEVEL, _CAPTION_LINE = 44, 16
_BETWEEN_LEAVES, _BETWEEN_TREES = 12, 28
_MARGIN, _PAGE = 10, 900


class _Drawing(NamedTuple):
    markup: str
    width: int
    height: int
    caption_height: int


def tree_svg(tree: Any) -> str:
    """A whole SVG document."""
    return panels_svg([Panel(as_node(tree))])


def panels_svg(panels: Iterable[Panel]) -> str:
    """One SVG document, with the captioned trees in rows."""
    groups, width, top = [], 2 * _MARGIN, _MARGIN
    for shelf in shelves(map(_draw, panels), lambda each: each.width, _BETWEEN_TREES, _PAGE):
        left, baseline = _MARGIN, top + max(drawing.height for drawing in shelf)
        for drawing in shelf:
            move = f"translate({left} {baseline - drawing.height})"
            groups.append(f'<g transform="{move}">\n{drawing.markup}\n</g>\n')
            width = max(width, left + drawing.width + _MARGIN)
            left += drawing.width + _BETWEEN_TREES
        top = baseline + max(drawing.caption_height for drawing in shelf) + _BETWEEN_TREES
    height = max(top - _BETWEEN_TREES, _MARGIN) + _MARGIN
    # The white ground keeps the picture legible in a dark notebook.
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" '
        f'font-size="{_FONT}" text-anchor="middle">\n'
        f'<rect width="{width}" height="{height}" fill="white"/>\n{"".join(groups)}</svg>\n'
    )


def _draw(panel: Panel) -> _Drawing:
    caption = list(map(visible, panel.caption))
    levels, span = lay_out(panel.tree, _measure, _BETWEEN_LEAVES) if panel.tree else ([], 0)
    width = max([span, *(_measure(line, _CAPTION_FONT) for line in caption)])
    shift, last = (width - span) // 2, len(levels) - 1
    branches, labels = [], []
    for depth, level in enumerate(levels):
        for node in level:
            x, y = node.centre + shift, depth * _LEVEL + _FONT
            labels.append(_text(node.text, x, y, "" if node.children else ' font-style="italic"'))
            for child in node.children:
                # A branch to a leaf turns straight down, so that it cannot cross a subtree.
                drop = "" if child.children else f"V{last * _LEVEL}"
                branches.append(f"M{x} {y + 5}L{child.centre + shift} {(depth + 1) * _LEVEL}{drop}")
    height = last * _LEVEL + _FONT + 6 if levels else 0
    small = f' font-size="{_CAPTION_FONT}" fill="#555"'
    for number, line in enumerate(caption, 1):
        labels.append(_text(line, width // 2, height + number * _CAPTION_LINE, small))
    path = [f'<path d="{"".join(branches)}" fill="none" stroke="black"/>'] if branches else []
    return _Drawing("\n".join(path + labels), width, height, len(caption) * _CAPTION_LINE)


def _text(text: str, x: int, y: int, style: str) -> str:
    return f'<text x="{x}" y="{y}"{style}>{escape(text)}</text>'


def _measure(text: str, font: int = _FONT) -> int:
    """A generous guess at the width, since the reader's font is unknown."""
    broad = sum(letter.isupper() + (letter in "mwMWæœжмфшщы%&@") for letter in text)
    return math.ceil(font * (0.58 * cell_len(text) + 0.25 * broad))
