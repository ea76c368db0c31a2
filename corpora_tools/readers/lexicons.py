"""Extra known words, with or without their trees."""

from dataclasses import replace
from typing import Any

from corpora_tools.readers.treebanks import read_treebank
from corpora_tools.records import Entry
from corpora_tools.trees import UNSEGMENTED

NO_CATEGORY = "X"


def read_lexicon(source: Any, *, infer: bool = True) -> list[Entry]:
    """The entries of a treebank, or each word of a plain list as a root."""
    return [
        replace(entry, node=(NO_CATEGORY, entry.word)) if entry.node[0] == UNSEGMENTED else entry
        for entry in read_treebank(source, infer=infer, word_lists=True)
    ]
