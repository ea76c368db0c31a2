"""Numbers the characters, syllables, morphemes or tags of a batch of words."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, repeat

import numpy as np

from morphgram.arrays.kernels import inner_kernel
from morphgram.arrays.ragged import Ragged, pack_text, row_offsets

# Every code point that text can hold: all but the surrogates.
CHARACTERS = 0x110000 - 0x800


def index_of(symbols: Sequence[str]) -> dict[str, int]:
    return dict(zip(symbols, range(len(symbols)), strict=True))


def number(sequences: Sequence[Sequence[str]], index: Mapping[str, int]) -> Ragged:
    """A symbol that is not in `index` gets the number `len(index)`."""
    offsets = row_offsets(sequences)
    ids = map(index.get, chain.from_iterable(sequences), repeat(len(index)))
    return Ragged(np.fromiter(ids, np.int32, offsets[-1]), offsets)


def number_all(symbols: Sequence[str], index: Mapping[str, int]) -> np.ndarray:
    """The numbers of symbols that are all in `index`."""
    return np.fromiter(map(index.__getitem__, symbols), np.int32, len(symbols))


def known_ids(symbols: Sequence[str], index: Mapping[str, int]) -> np.ndarray | None:
    """`number` for one word, without the overheads of a batch. None unless all of it is known."""
    ids = list(map(index.get, symbols))
    return None if not ids or None in ids or isinstance(symbols, str) else np.array(ids, np.int32)


def code_points(text: str) -> np.ndarray:
    return pack_text([text]).values


def characters_in(words: Sequence[str]) -> str:
    return "".join(map(chr, np.flatnonzero(np.bincount(code_points("".join(words))))))


class CharacterSet:
    """`number` for characters, by table look-up."""

    def __init__(self, characters: str) -> None:
        points = code_points(characters)
        self.characters, self.unknown = characters, len(characters)
        self._ids = np.full(int(points.max(initial=0)) + 2, self.unknown, np.int32)
        self._ids[points] = np.arange(len(points))

    def number(self, words: Sequence[str]) -> Ragged:
        points, offsets = pack_text(words)
        return Ragged(self._ids.take(points, mode="clip"), offsets)

    def split(self, word: str) -> list[str]:
        return list(word)

    def join(self, symbols: Sequence[str]) -> str:
        return "".join(symbols)

    def unknown_logprobs(self, words: Ragged) -> np.ndarray | float:
        """What it costs each word to say which of all the other characters its unknown ones are."""
        (unknown,) = (words.values == self.unknown).nonzero()
        if not len(unknown):
            return 0.0
        return -np.diff(unknown.searchsorted(words.offsets)) * np.log(CHARACTERS - self.unknown)

    def prices(self, words: Ragged) -> np.ndarray:
        """The same cost, for each character."""
        return (words.values == self.unknown) * -np.log(CHARACTERS - self.unknown)


class SegmentSet(CharacterSet):
    """The same for words written as segments between spaces: `TH R IY`."""

    def __init__(self, segments: Sequence[str]) -> None:
        self.unknown, self._index = len(segments), index_of(segments)
        longest_first = sorted(segments, key=len, reverse=True)
        self._segment = re.compile("|".join([*map(re.escape, longest_first), "."]))

    def number(self, words: Sequence[str]) -> Ragged:
        return number(list(map(self.split, words)), self._index)

    def split(self, word: str) -> list[str]:
        """A word typed solid is read by the longest segment that fits."""
        return word.split() if " " in word else self._segment.findall(word)

    def join(self, symbols: Sequence[str]) -> str:
        return " ".join(symbols)


@inner_kernel
def lower_bound(values: np.ndarray, low: int, high: int, wanted: int) -> int:
    """The first place from `low` to `high` whose value is at least `wanted`."""
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low
