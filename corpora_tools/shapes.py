"""Trees as users write them, brought to the convention of `trees.py`."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from corpora_tools.errors import InputError
from corpora_tools.penn import parse_tree, unescape
from corpora_tools.trees import MAX_DEPTH, MAX_WORD_LENGTH, Node, from_nltk, is_root, leaves

AFFIX_LABELS = frozenset(
    "AF AFF AFFIX AFX PRE PREF PREFIX PFX SUF SUFF SUFFIX SFX INFIX INTERFIX CIRCUMFIX LINK".split()  # noqa: SIM905
)
WRAPPER_LABELS = frozenset(["", "ROOT", "TOP"])

_LABEL = re.compile(r"\(\s*((?:[^\s()\\]++|\\.)*+)")


class Shape:
    """Removes a tree's wrapper, and makes its labelled affixes bare leaves."""

    def __init__(self, affix_labels: Iterable[str]) -> None:
        if isinstance(affix_labels, str):
            affix_labels = affix_labels.replace(",", " ").split()
        self.own_labels = frozenset(affix_labels)

    def marks_affix(self, label: str) -> bool:
        return (
            label in self.own_labels
            or label.upper() in AFFIX_LABELS
            or "." in label.partition("|")[2]
        )

    def concerns(self, text: str) -> bool:
        """Whether any tree in `text` needs work; most treebanks can skip the walk."""
        labels = map(unescape, set(_LABEL.findall(text)))
        return any(self.marks_affix(label) or label.upper() in WRAPPER_LABELS for label in labels)

    def __call__(self, node: Node) -> Node:
        while len(node) == 2 and not is_root(node) and node[0].upper() in WRAPPER_LABELS:
            node = node[1]
        return self._bare(node)

    def _bare(self, node: Node) -> Node:
        if not node[0]:
            raise InputError("a node has no label; write it as in (N (V teach) er)")
        parts = [node[0]]
        for child in node[1:]:
            if isinstance(child, str):
                parts.append(child)
            elif is_root(child) and (
                self.marks_affix(child[0]) or (len(node) == 2 and child[0].upper() == "ROOT")
            ):
                parts.append(child[1])
            else:
                parts.append(self._bare(child))
        return tuple(parts)


def checked_word(word: str | None, node: Node) -> str:
    """The spelling, which is the leaves joined if none is given."""
    word = word or "".join(leaves(node))
    if len(word) > MAX_WORD_LENGTH:
        raise InputError(f"the word {word[:20]!r}... is longer than {MAX_WORD_LENGTH} characters")
    return word


def as_node(tree: Any) -> Node:
    """A bracketed string, an `nltk.Tree` or nested tuples, as a well-formed node."""
    if isinstance(tree, str):
        return parse_tree(unicodedata.normalize("NFC", tree))
    return _checked_node(from_nltk(tree) if hasattr(tree, "label") else tree, 1)


def _checked_node(node: Sequence[Any], depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise InputError(f"the tree is nested more than {MAX_DEPTH} deep")
    if not (
        isinstance(node, tuple) and len(node) > 1 and isinstance(node[0], str) and all(node[1:])
    ):
        raise InputError(f"expected a tree, found {node!r:.80}")
    return tuple(
        unicodedata.normalize("NFC", part)
        if isinstance(part, str)
        else _checked_node(part, depth + 1)
        for part in node
    )


def normalised_tree(text: str) -> Node:
    """One bracketed tree, without its wrapper or affix labels."""
    return Shape(())(parse_tree(text))
