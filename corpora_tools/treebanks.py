"""Treebanks: tables of words and trees, and files of bare trees."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any

import corpora_tools
from corpora_tools.cells import unquote
from corpora_tools.errors import InputError
from corpora_tools.files import Document, collector_paused
from corpora_tools.numerals import is_missing
from corpora_tools.penn import parse_tree, parse_trees, split_trees, unescape
from corpora_tools.records import Entry
from corpora_tools.sources import Source, open_source, recognise, require_table, wrong_kind
from corpora_tools.tables import Table, find_table, having
from corpora_tools.tally import Tally
from corpora_tools.trees import MAX_DEPTH, MAX_WORD_LENGTH, Node, from_nltk, is_root, leaves

AFFIX_LABELS = frozenset(
    "AF AFF AFFIX AFX PRE PREF PREFIX PFX SUF SUFF SUFFIX SFX INFIX INTERFIX CIRCUMFIX LINK".split()  # noqa: SIM905
)
WRAPPER_LABELS = frozenset(["", "ROOT", "TOP"])

_EXPECTED = "a treebank: bracketed trees, or a table with `word` and `tree` columns"
_LABEL = re.compile(r"\(\s*((?:[^\s()\\]++|\\.)*+)")
_WORD_AND_TREE = re.compile(r"([^\s()][^\t()]*?)\s+(\(.*\))(?:\s+([^\s()]+))?")
_NO_FLAGS: frozenset[str] = frozenset()


def read_treebank(
    source: Source | Document,
    *,
    affix_labels: Iterable[str] = (),
    encoding: str | None = None,
    skip_broken: bool = False,
    report: bool = False,
) -> list[Entry]:
    """The entries of a treebank, a CELEX, MorphyNet or treeseg file, or a data set.

    `source` may also be a DataFrame, or hold entries, `nltk.Tree`s or bracketed strings.
    A leaf under one of `affix_labels`, or under a label such as SUF or `N|V.`, is an affix.
    With `skip_broken`, a row with a broken tree is reported and left out, and is not an error.
    With `report`, the count of rows is logged even if all are kept.
    """
    if isinstance(source, str | os.PathLike) and os.path.isdir(source):
        from corpora_tools.celex_files import is_database

        if is_database(source):
            return corpora_tools.read_celex(source, encoding=encoding, skip_broken=skip_broken)
    if isinstance(source, str) and source == "english" and not os.path.isfile(source):
        from corpora_tools import english

        return list(english.entries(frequencies=True))
    if hasattr(source, "label") or (
        isinstance(source, str) and source.startswith("(") and not os.path.exists(source)
    ):
        source = [source]
    shape = _Shape(affix_labels)
    with collector_paused():
        opened = open_source(source, "treebank", encoding)
        if isinstance(opened, list):
            return [_from_record(record, number, shape) for number, record in enumerate(opened, 1)]
        tally = Tally(opened.name, skip_broken)
        if isinstance(opened, Table):
            entries = _from_table(opened, shape, tally)
        elif (table := find_table(opened, having("tree"))) is not None:
            entries = _from_table(table, shape, tally)
        elif reader := _converter(recognise(opened)):
            return reader(opened, skip_broken=skip_broken)
        else:
            entries = _from_text(opened, shape, tally)
        tally.finish(len(entries), quiet=not report)
        return entries


def _converter(name: str | None) -> Callable[..., list[Entry]] | None:
    known = name in ("celex", "morphynet", "treeseg")
    return getattr(corpora_tools, f"read_{name}") if known else None


class _Shape:
    """Brings trees to the convention of `trees.py`: no wrapper, and affixes as bare leaves."""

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


def _from_table(table: Table, shape: _Shape, tally: Tally) -> list[Entry]:
    table = require_table(table, _EXPECTED)
    trees = table.columns[table.index("tree")]
    reshape = shape.concerns(" ".join(trees))
    flags: Iterable[frozenset[str]] = repeat(_NO_FLAGS)
    if "flags" in table:
        flags = [frozenset(re.findall(r"\w+", cell or "")) for cell in table.optional("flags")]
    entries = []
    name = table.name
    for text, word, frequency, sound, marks, line in zip(
        trees,
        table.optional("word"),
        table.numbers("frequency", "count"),
        table.optional("pronunciation"),
        flags,
        table.lines,
        strict=False,
    ):
        try:
            node = shape(parse_tree(text)) if reshape else parse_tree(text)
            if not word or len(text) > MAX_WORD_LENGTH or len(word) > MAX_WORD_LENGTH:
                checked_word(None, node)
                word = checked_word(word, node)
        except InputError as error:
            tally.broken(error, line)
            continue
        entries.append(
            Entry(word, node, frequency, None if sound == "NA" else sound, marks, name, line)
        )
    return entries


def _from_text(document: Document, shape: _Shape, tally: Tally) -> list[Entry]:
    """Bare trees. A tree may follow its word, and then a frequency may follow the tree."""
    if not any(
        line.lstrip(' \t"').startswith("(") or _WORD_AND_TREE.fullmatch(line.strip())
        for line in [line for line in document.head if line[0] not in "#;"][:3]
    ):
        raise wrong_kind(document, _EXPECTED)
    reshape = shape.concerns(document.text)
    entries = []
    counts = []
    pending = list(split_trees(document.text))[::-1]
    while pending:
        line, text = pending.pop()
        word, count = None, ""
        if text[0] != "(" or text[-1] != ")":
            text = unquote(text.rstrip(",;"))
            if match := _WORD_AND_TREE.fullmatch(text):
                word, text, count = match[1], match[2], match[3] or ""
        try:
            for node in [parse_tree(text)] if word else parse_trees(text):
                node = shape(node) if reshape else node
                entries.append(
                    Entry(
                        checked_word(word, node), node, None, None, _NO_FLAGS, document.name, line
                    )
                )
                counts.append(count)
        except InputError as error:
            tally.broken(error, line)
    if not all(map(is_missing, counts)):
        lines = [entry.line or 0 for entry in entries]
        table = Table(document.name, ["frequency"], [counts], lines, "\t")
        for entry, frequency in zip(entries, table.numbers(0, "count"), strict=True):
            entry.frequency = frequency
    return entries


def _from_record(record: Any, number: int, shape: _Shape) -> Entry:
    try:
        if isinstance(record, Entry):
            checked_word(record.word, record.node)
            return record
        node = shape(as_node(record))
        return Entry(checked_word(None, node), node)
    except InputError as error:
        raise error.at(f"tree {number}", None) from None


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
    return _Shape(())(parse_tree(text))
