"""Word trees as nested tuples, which are hashable and need no import of NLTK.

A node is `(label, child, ...)` and a leaf is a string. A root is the only child of its node, and
any other leaf is an affix: `("N", ("V", "teach"), "er")`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

from corpora_tools.errors import InputError

if TYPE_CHECKING:
    import nltk

Node: TypeAlias = tuple[Any, ...]

MAX_DEPTH = 200
MAX_WORD_LENGTH = 200


def is_root(node: Node) -> bool:
    return len(node) == 2 and isinstance(node[1], str)


def leaves(node: Node) -> list[str]:
    found = []
    for child in node[1:]:
        if isinstance(child, str):
            found.append(child)
        else:
            found += leaves(child)
    return found


def to_nltk(node: Node) -> nltk.Tree:
    from nltk import Tree

    return Tree(node[0], [c if isinstance(c, str) else to_nltk(c) for c in node[1:]])


def from_nltk(tree: nltk.Tree, depth: int = 1) -> Node:
    if depth > MAX_DEPTH:
        raise InputError(f"the tree is nested more than {MAX_DEPTH} deep")
    if not len(tree):
        raise InputError(f"the node {tree.label()!r} has no children")
    return (
        str(tree.label()),
        *(c if isinstance(c, str) else from_nltk(c, depth + 1) for c in tree),
    )
