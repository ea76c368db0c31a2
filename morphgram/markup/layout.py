"""Where the labels of a tree go, whatever the picture is made of."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from corpora_tools.errors import InputError
from corpora_tools.penn import parse_tree
from corpora_tools.trees import Node, from_nltk

Block = TypeVar("Block")

# Controls, surrogates and line breaks, and what reorders the text after it or is illegal in XML.
_UNPRINTABLE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_UNPRINTABLE = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufffe\uffff")


class Panel(NamedTuple):
    """A tree and the lines under it. A word with no tree has only those."""

    tree: Node | None
    caption: Sequence[str] = ()


class Placed(NamedTuple):
    """A label or a leaf. `left` and `centre` are measured from the left edge of the whole tree."""

    text: str
    left: int
    centre: int
    children: list[Placed]


def as_node(tree: Any) -> Node:
    """An `nltk.Tree`, a bracketed string or nested tuples, as nested tuples."""
    if isinstance(tree, str):
        return parse_tree(tree)
    if hasattr(tree, "label"):
        return from_nltk(tree)
    if isinstance(tree, tuple) and len(tree) > 1:
        return tree
    raise InputError(f"expected a tree such as (N (V teach) er); got {str(tree)[:60]}")


def visible(text: str) -> str:
    """The text, safe to print. A combining mark with no letter, as in a tonal affix, gets ◌."""
    if text.isalnum():
        return text
    if text and unicodedata.category(text[0]).startswith("M"):
        text = "◌" + text
    return "".join(
        ascii(letter)[1:-1]
        if letter in _UNPRINTABLE or unicodedata.category(letter) in _UNPRINTABLE_CATEGORIES
        else letter
        for letter in text
    )


def lay_out(tree: Node, measure: Callable[[str], int], gap: int) -> tuple[list[list[Placed]], int]:
    """The tree's levels from the top down, with all the leaves in the last; and its width."""

    def place(node: Node | str) -> tuple[Placed, int]:
        text = visible(node if isinstance(node, str) else node[0])
        size = max(1, measure(text))
        half = (size - 1) // 2
        if isinstance(node, str):
            return Placed(text, 0, half, []), size
        children, edge = [], 0
        for child in node[1:]:
            placed, width = place(child)
            children.append(_moved(placed, edge))
            edge += width + gap
        centre = (children[0].centre + children[-1].centre) // 2
        overhang = max(0, half - centre)
        placed = _moved(Placed(text, centre - half, centre, children), overhang)
        return placed, max(edge - gap + overhang, placed.left + size)

    top, width = place(tree)
    levels, leaves, level = [], [], [top]
    while level:
        levels.append(level)
        below = [child for node in level for child in node.children]
        leaves += [node for node in below if not node.children]
        level = [node for node in below if node.children]
    return [*levels, sorted(leaves, key=lambda leaf: leaf.left)], width


def _moved(node: Placed, by: int) -> Placed:
    if not by:
        return node
    children = [_moved(child, by) for child in node.children]
    return Placed(node.text, node.left + by, node.centre + by, children)


def shelves(
    blocks: Iterable[Block], width_of: Callable[[Block], int], gap: int, limit: int
) -> Iterator[list[Block]]:
    """The blocks in order, as many side by side as fit within the limit."""
    shelf: list[Block] = []
    used = 0
    for block in blocks:
        if shelf and used + width_of(block) > limit:
            yield shelf
            shelf, used = [], 0
        shelf.append(block)
        used += width_of(block) + gap
    if shelf:
        yield shelf
