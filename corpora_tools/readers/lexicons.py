"""Extra known words, with or without their trees."""

import os
from typing import Any

from corpora_tools.formats.known import recognise
from corpora_tools.io.columns import having
from corpora_tools.io.files import Document
from corpora_tools.io.tables import find_table
from corpora_tools.readers.lists import read_words
from corpora_tools.readers.treebanks import read_treebank
from corpora_tools.records import Entry
from corpora_tools.shapes import checked_word

NO_CATEGORY = "X"


def read_lexicon(source: Any) -> list[Entry]:
    """The entries of a treebank, or each word of a plain list as a root."""
    is_list = isinstance(source, list | tuple) and all(
        isinstance(word, str) and "(" not in word for word in source
    )
    if isinstance(source, str | os.PathLike) and os.path.isfile(source):
        source = Document(source)
        has_trees = any("(" in line for line in source.head[:3]) or recognise(source)
        is_list = not has_trees and find_table(source, having("tree")) is None
    if not is_list:
        return read_treebank(source)
    roots = [(NO_CATEGORY, word) for word in read_words(source)]
    return [Entry(checked_word(None, root), root) for root in roots]
