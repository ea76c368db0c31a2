"""Treebanks: tables of words and trees, and files of bare trees."""

import logging
import os
import re
from collections.abc import Iterable
from itertools import repeat
from typing import Any

from corpora_tools.errors import InputError
from corpora_tools.formats import glossed
from corpora_tools.formats.known import FORMATS, recognise, recognise_table, wrong_kind
from corpora_tools.formats.segmentations import (
    find_segmentations,
    has_segmentations,
    segmented_entries,
    with_aligned_glosses,
    with_headings,
)
from corpora_tools.formats.word_lists import HEADER, find_word_list, heading, listed_entries
from corpora_tools.io.cells import as_text, unquote
from corpora_tools.io.columns import Table, having
from corpora_tools.io.files import Document, clean_text, collector_paused
from corpora_tools.io.numerals import is_missing, is_number, parse_numbers
from corpora_tools.io.tables import find_table
from corpora_tools.io.tally import Tally
from corpora_tools.penn import parse_tree, parse_trees, split_trees
from corpora_tools.readers.sources import Source, open_source, require_table
from corpora_tools.records import Entry
from corpora_tools.shapes import Shape, as_node, check_trees, checked_word, segmented_entry
from corpora_tools.trees import MAX_WORD_LENGTH, UNSEGMENTED, is_segmented

log = logging.getLogger(__name__)

_EXPECTED = (
    "a treebank (bracketed trees, or a table with `word` and `tree` columns), "
    "segmented words or glossed text"
)
_NEEDS_MORPHEMES = (
    "this is a plain list of words, but morphemes can be learned only from divided ones. Write a "
    "few hundred as in un+kind+ness, or gloss them, train on those, and add the list with --words. "
    "The kinds character, syllable and rnn do train on a list alone"
)
_WORD_AND_TREE = re.compile(r"(?:([^\s()][^\t()]{0,999}?)[\s,;]++)?(\(.*\))(?:[\s,;]++([^\s()]+))?")
_NO_FLAGS: frozenset[str] = frozenset()
# What stands between the morphemes of a tree or a segmentation.
_BETWEEN_MORPHEMES = re.compile(r"(?:\([^\s()]*|[-+=@\s)])+")
_SAMPLED_ROWS = 500


def read_treebank(
    source: Source | Document,
    *,
    affix_labels: Iterable[str] = (),
    encoding: str | None = None,
    skip_broken: bool = False,
    report: bool = False,
    infer: bool = True,
    word_lists: bool = False,
) -> list[Entry]:
    """The entries of a treebank, a CELEX, MorphyNet or treeseg file, or a data set.

    Segmented words and glossed text get inferred trees. Without `infer` they keep their rows of
    morphemes, under an empty label. With `word_lists` a plain list is read too: each word is a
    root, flagged as unsegmented.

    `source` may also be a DataFrame, or hold entries, `nltk.Tree`s, bracketed strings,
    (word, tree[, frequency]) tuples, `+` words or (word, list of morphemes) tuples.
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
    with collector_paused():
        entries = _entries(open_source(source, encoding), Shape(affix_labels), skip_broken, report)
        if entries and UNSEGMENTED in entries[0].flags and not word_lists:
            raise InputError(_NEEDS_MORPHEMES, entries[0].source)
        if infer and (flat := [entry for entry in entries if is_segmented(entry.node)]):
            from corpora_tools.induction import infer_trees

            inferred = iter(infer_trees(flat))
            return [next(inferred) if is_segmented(entry.node) else entry for entry in entries]
        return entries


def _entries(
    opened: Document | Table | list[Any], shape: Shape, skip_broken: bool, report: bool
) -> list[Entry]:
    if isinstance(opened, list):
        if not opened or not all(isinstance(each, str) and "(" not in each[:2] for each in opened):
            entries = [_from_record(record, n, shape) for n, record in enumerate(opened, 1)]
            check_trees([e for e, record in zip(entries, opened, strict=True) if e is not record])
            return entries
        opened = _table_of_strings(opened)
    tally = Tally(opened.name, skip_broken)
    if isinstance(opened, Document):
        name = recognise(opened)
        if name and FORMATS[name].reader:
            return FORMATS[name].read(opened, skip_broken=skip_broken)
        if name not in (None, "penn", "segmentation", "glossed"):
            raise wrong_kind(opened, _EXPECTED)
        if glossed.has_tiers(opened):
            return glossed.tier_entries(opened, tally)
        opened = _table_in(opened) or opened
    if isinstance(opened, Document):
        entries = _from_text(opened, shape, tally)
    elif "tree" in require_table(opened, _EXPECTED):
        entries = _from_table(_with_words(opened, "tree"), shape, tally)
    elif glossed.is_example_table(opened.keys):
        return glossed.example_entries(opened, tally)
    elif has_segmentations(opened.keys):
        analyses = "segmentation" if "segmentation" in opened else "morphemes"
        entries = segmented_entries(_with_words(opened, analyses), tally)
    else:
        opened.index("word" if "word" in opened else "tree")
        entries = listed_entries(opened, tally)
    tally.finish(len(entries), quiet=not report)
    check_trees(entries)
    return entries


def _with_words(table: Table, analyses: str) -> Table:
    """Finds the words under any heading, such as `Wort`. Without them no spelling change is seen.

    They are the column in which a quarter of the complex words are just their morphemes joined.
    """
    if "word" in table or len(table.columns) == 1:
        return table
    cells, joined = table.columns[table.index(analyses)], {}
    for row in range(0, len(table), len(table) // _SAMPLED_ROWS + 1):
        forms = list(filter(None, _BETWEEN_MORPHEMES.split(cells[row].casefold())))
        if len(forms) > 1:
            joined[row] = "".join(forms)
    found = [
        index
        for index, column in enumerate(table.columns)
        if 4 * sum(column[row].casefold() == word for row, word in joined.items()) > len(joined)
    ]
    if not found:
        return table
    header = list(table.header)
    if any(table.columns[index] != table.columns[found[0]] for index in found):
        names = " and ".join(f"`{header[index]}`" for index in found)
        raise InputError(f"{names} both look like the words; call one of them `word`", table.name)
    log.info("%s: taking `%s` as the `word` column", table.name, header[found[0]])
    header[found[0]] = "word"
    return Table(table.name, header, table.columns, table.lines, table.delimiter)


def _table_of_strings(words: list[str]) -> Table:
    rows = Table.from_columns(
        "the words", zip(HEADER, [words, *[[""] * len(words)] * 3], strict=True)
    )
    return with_headings(rows) or rows


def _table_in(document: Document) -> Table | None:
    """The table of a file, or None if it has bare trees."""
    if _opens_with_tree(document):
        return None
    has_brackets = document.is_workbook or any("(" in line for line in document.head)
    table = find_table(document, having("tree") if has_brackets else heading("tree"))
    if table is not None:
        return require_table(table, _EXPECTED)
    if _has_bare_trees(document):
        return None
    table = find_table(document, glossed.is_example_table)
    if table is None:
        table = find_segmentations(document)
    if table is None and recognise_table(document) in (None, "words", "penn", "segmented"):
        table = find_word_list(document)
    if table is None:
        raise wrong_kind(document, _EXPECTED)
    return require_table(table, _EXPECTED)


def _has_bare_trees(document: Document) -> bool:
    return any(
        line.lstrip(' \t"').startswith("(") or _WORD_AND_TREE.fullmatch(line.strip())
        for line in [line for line in document.head if line[0] not in "#;"][:3]
    )


def _opens_with_tree(document: Document) -> bool:
    first = next((line for line in document.head if line[0] not in "#;"), "")
    return first.lstrip().startswith("(")


def _from_table(table: Table, shape: Shape, tally: Tally) -> list[Entry]:
    trees = table.columns[table.index("tree")]
    reshape = shape.concerns(" ".join(trees))
    flags: Iterable[frozenset[str]] = repeat(_NO_FLAGS)
    if "flags" in table:
        flags = [frozenset(re.findall(r"\w+", cell or "")) for cell in table.optional("flags")]
    entries = []
    name = table.name
    for text, word, frequency, sound, marks, gloss, line in zip(
        trees,
        table.optional("word"),
        table.numbers("frequency", "count"),
        table.optional("pronunciation"),
        flags,
        table.optional("gloss"),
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
        sound = None if sound == "NA" else sound
        entries.append(Entry(word, node, frequency, sound, marks, name, line, gloss=gloss))
    return with_aligned_glosses(entries, tally) if "gloss" in table else entries


def _from_text(document: Document, shape: Shape, tally: Tally) -> list[Entry]:
    """Bare trees. A tree may follow its word, and then a frequency may follow the tree."""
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
        if _is_word_and_morphemes(record):
            return segmented_entry(clean_text(record[0]), list(map(clean_text, record[1])))
        word, tree, *counts = record if _is_word_and_tree(record) else (None, record)
        node = shape(as_node(tree))
        frequency = parse_numbers([as_text(counts[0])], "count", None)[0] if counts else None
        return Entry(checked_word(word and clean_text(word), node), node, frequency)
    except InputError as error:
        raise error.at(f"tree {number}", None) from None


def _is_word_and_morphemes(record: Any) -> bool:
    """Whether it is a row of `read_segmentations`."""
    return (
        type(record) is tuple
        and tuple(map(type, record)) == (str, list)
        and all(isinstance(form, str) and form for form in record[1])
    )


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
