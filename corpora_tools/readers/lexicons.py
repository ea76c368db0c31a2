"""Extra known words, with or without their trees."""

from typing import Any

from corpora_tools.readers.treebanks import read_treebank
from corpora_tools.records import Entry


def read_lexicon(source: Any, *, infer: bool = True) -> list[Entry]:
    """The entries of a treebank, or each word of a plain list as a root."""
    return read_treebank(source, infer=infer, word_lists=True)
