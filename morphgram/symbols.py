"""Numbers the characters, syllables, morphemes or tags of a batch of words."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat

import numpy as np

from corpora_tools.records import Entry
from corpora_tools.trees import Node
from morphgram.compiled import lean_kernel
from morphgram.ragged import Ragged, offsets_of, pack_text

# Every code point that text can hold: all but the surrogates.
CHARACTERS = 0x110000 - 0x800


def row_offsets(rows: Sequence[Sequence[object]]) -> np.ndarray:
    return offsets_of(np.fromiter(map(len, rows), np.int64, len(rows)))


def index_of(symbols: Sequence[str]) -> dict[str, int]:
    return dict(zip(symbols, range(len(symbols)), strict=True))


def number(sequences: Sequence[Sequence[str]], index: Mapping[str, int]) -> Ragged:
    """A symbol that is not in `index` gets the number `len(index)`."""
    offsets = row_offsets(sequences)
    ids = map(index.get, chain.from_iterable(sequences), repeat(len(index)))
    return Ragged(np.fromiter(ids, np.int32, offsets[-1]), offsets)


def one_known_word(symbols: Sequence[str], index: Mapping[str, int]) -> Ragged | None:
    """`number` for one word, without the overheads of a batch. None unless all of it is known."""
    ids = [index.get(symbol, -1) for symbol in symbols]
    if not ids or -1 in ids or isinstance(symbols, str):
        return None
    return Ragged(np.array(ids, np.int32), np.array((0, len(ids))))


def leaves_and_tags(entries: Iterable[Entry]) -> tuple[list[str], list[str], np.ndarray]:
    """The `tagged_morphemes` of all entries in two flat lists, with offsets, twice as fast."""
    forms: list[str] = []
    tags: list[str] = []
    offsets = [0]

    def walk(node: Node) -> None:
        for child in node[1:]:
            if type(child) is tuple:
                walk(child)
            else:
                forms.append(child)
                tags.append(node[0])

    for entry in entries:
        walk(entry.node)
        offsets.append(len(forms))
    return forms, tags, np.array(offsets)


def code_points(text: str) -> np.ndarray:
    return pack_text([text]).values


def characters_in(words: Sequence[str]) -> str:
    return "".join(map(chr, np.flatnonzero(np.bincount(code_points("".join(words))))))


class Alphabet:
    """`number` for characters, by table look-up."""

    def __init__(self, characters: str) -> None:
        points = code_points(characters)
        self.characters, self.unknown = characters, len(characters)
        self._ids = np.full(int(points.max(initial=0)) + 2, self.unknown, np.int32)
        self._ids[points] = np.arange(len(points))

    def number(self, words: Sequence[str]) -> Ragged:
        points, offsets = pack_text(words)
        return Ragged(self._ids.take(points, mode="clip"), offsets)

    def unknown_logprobs(self, words: Ragged) -> np.ndarray | float:
        """What it costs each word to say which of all the other characters its unknown ones are."""
        (unknown,) = (words.values == self.unknown).nonzero()
        if not len(unknown):
            return 0.0
        return -np.diff(unknown.searchsorted(words.offsets)) * np.log(CHARACTERS - self.unknown)


@lean_kernel
def lower_bound(values: np.ndarray, low: int, high: int, wanted: int) -> int:
    """The first place from `low` to `high` whose value is at least `wanted`."""
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low
