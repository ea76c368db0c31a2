"""The data sets of segmented words and of glossed text, whose own files the readers take."""

from corpora_tools.datasets.upstream import Fetch
from corpora_tools.readers.treebanks import read_treebank
from corpora_tools.records import Entry


def convert_part(name: str, part: str, fetch: Fetch) -> list[Entry]:
    """With no trees, so that inferred ones are never taken for gold."""
    return read_treebank(fetch(part), encoding="utf-8", infer=False)
