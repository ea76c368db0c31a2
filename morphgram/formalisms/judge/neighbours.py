"""Finds the attested words that are one letter away from a word: changed, added or dropped."""

import hashlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from morphgram.arrays.ragged import pack_text, ranges

NO_LETTER = -1


class Neighbours(NamedTuple):
    """A row for each word with each neighbour."""

    words: np.ndarray
    known: np.ndarray
    places: np.ndarray  # where they differ
    # The code of the letter that each has there. The shorter has NO_LETTER.
    own: np.ndarray
    theirs: np.ndarray


class _Keys:
    """Hash keys that can be searched. Sorting needs no kernel, so a first word is quick."""

    def __init__(self, keys: np.ndarray) -> None:
        self.keys = keys

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, np.ndarray]:
        order = self.keys.argsort()
        return order, self.keys[order]

    def matches(self, other: "_Keys") -> tuple[np.ndarray, np.ndarray]:
        """Every two rows, one of each, that have the same key."""
        (our_order, ours), (their_order, theirs) = self._sorted, other._sorted
        starts = theirs.searchsorted(ours)
        rows, found = ranges(starts, theirs.searchsorted(ours, "right") - starts)
        return our_order[rows], their_order[found]


class _SameLength:
    """Some words of one length, each keyed whole, and with every letter left out in turn."""

    def __init__(self, words: Sequence[str], length: int) -> None:
        self.letters = pack_text(words).values
        # A key is the sum of the letters, each times a random number for its place.
        factors = np.frombuffer(hashlib.shake_128().digest(8 * length), np.uint64)
        grid = self.letters.reshape(len(words), length).astype(np.uint64)
        in_place, moved_up = grid * factors, grid * np.roll(factors, 1)
        before = in_place.cumsum(axis=1) - in_place
        after = moved_up.sum(axis=1, keepdims=True) - moved_up.cumsum(axis=1)
        self.whole, self.shortened = _Keys(in_place.sum(axis=1)), _Keys((before + after).ravel())


class Neighbourhood:
    def __init__(self, words: Sequence[str]) -> None:
        """The words are in order of length. Each length is indexed when it is first needed."""
        self._words = words
        self._by_length: dict[int, tuple[int, _SameLength]] = {}

    def of(self, words: Sequence[str]) -> Neighbours:
        lengths = np.array(list(map(len, words)), int)
        parts = [np.zeros((5, 0), int)]
        for length in set(lengths.tolist()):
            chosen = np.flatnonzero(lengths == length)
            given = _SameLength([words[index] for index in chosen.tolist()], length)
            for owners, *columns in self._matches(given, length):
                parts.append(np.array([chosen[owners], *np.broadcast_arrays(*columns)]))
        found = np.concatenate(parts, axis=1)
        # A doubled letter can be added or dropped at two places. The later one is kept.
        found = found[:, np.argsort(-found[2])]
        return Neighbours(*found[:, np.unique(found[0] << 32 | found[1], return_index=True)[1]])

    def _matches(self, given: _SameLength, length: int) -> Iterator[tuple[np.ndarray, ...]]:
        absent = np.array(NO_LETTER)
        first, known = self._known(length)
        ours, rows = given.shortened.matches(known.shortened)
        is_change = (ours % length == rows % length) & (given.letters[ours] != known.letters[rows])
        ours, rows = ours[is_change], rows[is_change]
        letters = given.letters[ours], known.letters[rows]
        yield ours // length, first + rows // length, ours % length, *letters

        first, known = self._known(length + 1)
        ours, rows = given.whole.matches(known.shortened)
        yield ours, first + rows // (length + 1), rows % (length + 1), absent, known.letters[rows]

        if length > 1:
            first, known = self._known(length - 1)
            ours, rows = given.shortened.matches(known.whole)
            yield ours // length, first + rows, ours % length, given.letters[ours], absent

    def _known(self, length: int) -> tuple[int, _SameLength]:
        if length not in self._by_length:
            first, end = (bisect_left(self._words, n, key=len) for n in (length, length + 1))
            self._by_length[length] = first, _SameLength(self._words[first:end], length)
        return self._by_length[length]
