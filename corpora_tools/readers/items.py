"""Stimuli, with their structure and any predictors."""

from corpora_tools.errors import InputError
from corpora_tools.io.columns import Table
from corpora_tools.io.files import Document
from corpora_tools.io.numerals import is_missing, is_number
from corpora_tools.readers.sources import Source, open_source, require_records, require_table
from corpora_tools.records import Item
from corpora_tools.shapes import check_trees, normalised_tree
from corpora_tools.trees import Node


def read_items(source: Source | Document, *, encoding: str | None = None) -> list[Item]:
    """The rows of a table with `word`, and optionally `tree`, `structure`, `affix` and others."""
    opened = open_source(source, encoding)
    if isinstance(opened, list):
        return require_records([Item(r) if isinstance(r, str) else r for r in opened], Item)
    table = require_table(opened, "items: a table with a `word` column", "word")
    extras = {
        name: _values(table, index)
        for name, index in table.others("word", "tree", "structure", "affix").items()
    }
    rows = zip(
        table.required("word"),
        table.optional("tree"),
        table.optional("structure"),
        table.optional("affix"),
        table.lines,
        strict=True,
    )
    items = [
        Item(
            word,
            _node(tree, table.name, line),
            structure,
            affix,
            {name: values[row] for name, values in extras.items()},
            table.name,
            line,
        )
        for row, (word, tree, structure, affix, line) in enumerate(rows)
    ]
    if "derived" not in table:  # beside a pair, `word` may be only a name for it
        check_trees(items, each=True)
    return items


def _node(text: str | None, source: str, line: int) -> Node | None:
    try:
        return None if text is None or is_missing(text) else normalised_tree(text)
    except InputError as error:
        raise error.at(source, line) from None


def _values(table: Table, index: int) -> list[float | None] | list[str | None]:
    cells = table.columns[index]
    if all(is_missing(cell) or is_number(cell) for cell in set(cells)):
        return table.numbers(index, "measure")
    return [cell or None for cell in cells]
