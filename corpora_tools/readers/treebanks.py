"""Treebanks: tables of words and trees, and files of bare trees."""

import os
import re
from collections.abc import Iterable
from itertools import repeat
from typing import Any

from corpora_tools.errors import InputError
from corpora_tools.formats.known import FORMATS, recognise, wrong_kind
from corpora_tools.io.cells import as_text, unquote
from corpora_tools.io.columns import Table, having
from corpora_tools.io.files import Document, clean_text, collector_paused
from corpora_tools.io.numerals import is_missing, is_number, parse_numbers
from corpora_tools.io.tables import find_table
from corpora_tools.io.tally import Tally
from corpora_tools.penn import parse_tree, parse_trees, split_trees
from corpora_tools.readers.sources import Source, open_source, require_table
from corpora_tools.records import Entry
from corpora_tools.shapes import Shape, as_node, check_trees, checked_word
from corpora_tools.trees import MAX_WORD_LENGTH

_EXPECTED = "a treebank: bracketed trees, or a table with `word` and `tree` columns"
_WORD_AND_TREE = re.compile(r"(?:([^\s()][^\t()]{0,999}?)[\s,;]++)?(\(.*\))(?:[\s,;]++([^\s()]+))?")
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

    `source` may also be a DataFrame, or hold entries, `nltk.Tree`s, bracketed strings or
    (word, tree[, frequency]) tuples.
    A leaf under one of `affix_labels`, or under a label such as SUF or `N|V.`, is an affix.
    With `skip_broken`, a row with a broken tree is reported and left out, and is not an error.
    With `report`, the count of rows is logged even if all are kept.
    """
    if isinstance(source, str | os.PathLike) and os.path.isdir(source):
        from corpora_tools.formats.celex.database import is_database

        if is_database(source):
            return FORMATS["celex"].read(source, encoding=encoding, skip_broken=skip_broken)
    if (isinstance(source, list) and hasattr(source, "label")) or (
        isinstance(source, str) and source.startswith("(") and not os.path.exists(source)
    ):
        source = [source]
    shape = Shape(affix_labels)
    with collector_paused():
        opened = open_source(source, encoding)
        if isinstance(opened, list):
            entries = [_from_record(record, n, shape) for n, record in enumerate(opened, 1)]
            check_trees([e for e, record in zip(entries, opened, strict=True) if e is not record])
            return entries
        tally = Tally(opened.name, skip_broken)
        if isinstance(opened, Table):
            entries = _from_table(opened, shape, tally)
        elif (name := recognise(opened)) and FORMATS[name].reader:
            return FORMATS[name].read(opened, skip_broken=skip_broken)
        elif (
            not _opens_with_tree(opened)
            and (table := find_table(opened, having("tree"))) is not None
        ):
            entries = _from_table(table, shape, tally)
        else:
            entries = _from_text(opened, shape, tally)
        tally.finish(len(entries), quiet=not report)
        check_trees(entries)
        return entries


def _opens_with_tree(document: Document) -> bool:
    first = next((line for line in document.head if line[0] not in "#;"), "")
    return first.lstrip().startswith("(")


def _from_table(table: Table, shape: Shape, tally: Tally) -> list[Entry]:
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


def _from_text(document: Document, shape: Shape, tally: Tally) -> list[Entry]:
    """Bare trees. A tree may follow its word, and then a frequency may follow the tree."""
    if not any(
        line.lstrip(' \t"').startswith("(") or _WORD_AND_TREE.fullmatch(line.strip())
        for line in [line for line in document.head if line[0] not in "#;"][:3]
    ):
        raise wrong_kind(document, _EXPECTED)
    reshape = shape.concerns(document.text)
    entries = []
    counts = []
    trees = split_trees(document.text)
    # Among bare trees, a line such as "Nouns (second draft)" is a title, not a word and its tree.
    has_words = 2 * sum(text.lstrip('"')[:1] != "(" for _, text in trees) > len(trees)
    for line, text in trees:
        word, count = None, ""
        if text[0] != "(" or text[-1] != ")":
            text = unquote(text.rstrip(",;"))
            match = _WORD_AND_TREE.fullmatch(text)
            if (
                match
                and (match[1] or (match[3] and is_number(match[3])))
                and (has_words or not match[1])
            ):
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


def _from_record(record: Any, number: int, shape: Shape) -> Entry:
    try:
        if isinstance(record, Entry):
            checked_word(record.word, record.node)
            return record
        word, tree, *counts = record if _is_word_and_tree(record) else (None, record)
        node = shape(as_node(tree))
        frequency = parse_numbers([as_text(counts[0])], "count", None)[0] if counts else None
        return Entry(checked_word(word and clean_text(word), node), node, frequency)
    except InputError as error:
        raise error.at(f"tree {number}", None) from None


def _is_word_and_tree(record: Any) -> bool:
    """Whether it is (word, tree[, frequency]), which must not pass for a node."""
    if (
        type(record) not in (tuple, list)
        or len(record) not in (2, 3)
        or not isinstance(record[0], str)
    ):
        return False
    tree = record[1]
    return hasattr(tree, "label") or (isinstance(tree, str) and tree[:1] == "(" and " " in tree)
