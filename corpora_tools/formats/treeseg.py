"""The gold trees of Cotterell, Kumar and Schütze: `ideal (S (idea:stem) (al:suffix))`."""

import re

from corpora_tools.errors import InputError
from corpora_tools.formats.known import open_document
from corpora_tools.io.files import Document, FilePath, collector_paused
from corpora_tools.io.tally import Tally
from corpora_tools.penn import escape, parse_tree
from corpora_tools.records import Entry
from corpora_tools.shapes import checked_word
from corpora_tools.trees import Node, is_root

LABEL = "S"
_LEAF = re.compile(r"\(([^():]*+):([^():]*+)\)")
_ROLES = ("stem", "prefix", "suffix")


def read_treeseg(
    source: FilePath | Document, *, encoding: str | None = None, skip_broken: bool = False
) -> list[Entry]:
    """Every node is labelled S; a stem is a root and an affix a bare leaf: `(S (S idea) al)`."""
    document = open_document(source, encoding, "treeseg")
    tally = Tally(document.name, skip_broken)
    entries = []
    with collector_paused():
        for line, text in enumerate(document.text.split("\n"), 1):
            if text.strip():
                try:
                    word, node = _parse_row(text)
                    entries.append(Entry(word, node, source=document.name, line=line))
                except InputError as error:
                    tally.broken(InputError(error.problem), line)
    tally.finish(len(entries))
    return entries


def _parse_row(text: str) -> tuple[str, Node]:
    word, bracket, rest = text.partition("(")
    if not word.strip():
        raise InputError("the row has no word")
    if re.search(r"\d", word) and not re.search(r"\d", rest):
        raise InputError(f"the word {word.strip()[:40]!r} has a digit that its tree lacks")
    node = _node(parse_tree(_LEAF.sub(_leaf, "".join((bracket + rest).split()))))
    return checked_word(word.strip(), node), node


def _leaf(match: re.Match[str]) -> str:
    if match[2] not in _ROLES or not match[1]:
        raise InputError(f"expected a morpheme with :stem, :prefix or :suffix, found {match[0]}")
    return f"({match[2]} {escape(match[1])})"


def _node(tree: Node) -> Node:
    if is_root(tree) and tree[0] in _ROLES:
        return (LABEL, tree[1])
    if tree[0] != LABEL:
        raise InputError(f"expected the label {LABEL}, found {tree[0] or 'none'}")
    children = []
    for child in tree[1:]:
        if isinstance(child, str):
            raise InputError(f"unexpected text {child!r} in the tree")
        is_affix = is_root(child) and child[0] in ("prefix", "suffix")
        children.append(child[1] if is_affix else _node(child))
    return (LABEL, *children)
