"""Word trees as nested tuples, which are hashable and need no import of NLTK.

A node is `(label, child, ...)` and a leaf is a string. A root is the only child of its node, and
any other leaf is an affix: `("N", ("V", "teach"), "er")`.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, TypeAlias

from corpora_tools.errors import InputError

if TYPE_CHECKING:
    import nltk

Node: TypeAlias = tuple[Any, ...]

MAX_DEPTH = 200
MAX_WORD_LENGTH = 200

# The roles of leaves.
PREFIX, ROOT, SUFFIX = range(3)


# The label of a word that is divided but has no tree yet: ("", "un", "kind", "ness").
SEGMENTED = ""
# The labels that inferred trees give to words with affixes, and never to roots.
BUILT_CLASS = re.compile(r"W\d+")
# The label of a word from a plain list, and the flag of its entry.
NO_CATEGORY, UNSEGMENTED = "X", "unsegmented"


def is_segmented(node: Node) -> bool:
    return node[0] == SEGMENTED and all(isinstance(child, str) for child in node[1:])


def is_root(node: Node) -> bool:
    return len(node) == 2 and isinstance(node[1], str)


def leaf_role(node: Node, position: int) -> int:
    """The role of the leaf `node[position]`.

    An affix is a prefix if it comes before every base. Where there is no base, the first affix is.
    """
    if position == 1:
        return ROOT if len(node) == 2 else PREFIX
    if position == len(node) - 1:
        return SUFFIX
    bases = [index for index in range(1, len(node)) if not isinstance(node[index], str)]
    return PREFIX if bases and position < bases[0] else SUFFIX


def collect_leaves(
    node: Node, forms: list[str], roles: list[int], tags: list[str] | None = None
) -> None:
    """Appends each leaf's form, its role, and its tag: the label of the node that it heads."""
    # This walk is much of all training, so roots and suffixed bases do without the loop.
    size, first = len(node), node[1]
    if size == 2 and isinstance(first, str):
        forms.append(first)
        roles.append(ROOT)
    elif size == 3 and type(first) is tuple and type(node[2]) is str:
        collect_leaves(first, forms, roles, tags)
        forms.append(node[2])
        roles.append(SUFFIX)
    else:
        for position in range(1, size):
            if not isinstance(child := node[position], str):
                collect_leaves(child, forms, roles, tags)
                continue
            forms.append(child)
            roles.append(leaf_role(node, position))
            if tags is not None:
                tags.append(node[0])
        return
    if tags is not None:
        tags.append(node[0])


def leaves(node: Node) -> list[str]:
    forms: list[str] = []
    collect_leaves(node, forms, [])
    return forms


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
