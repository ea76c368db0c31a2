"""Finds the attested words that are one letter away from a word."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from morphgram.arrays.keys import Index, row_keys, span_keys
from morphgram.arrays.ragged import Ragged
from morphgram.arrays.symbols import CharacterSet

NO_LETTER = -1


class Neighbours(NamedTuple):
    """A row for each word with each neighbour."""

    words: np.ndarray
    known: np.ndarray
    places: np.ndarray  # where they differ
    # The number of the letter that each has there. The shorter has NO_LETTER.
    own: np.ndarray
    theirs: np.ndarray


class _SameLength:
    """Some words of one length, each keyed whole and with every letter left out in turn."""

    def __init__(self, letters: Ragged, length: int) -> None:
        self.letters, self.length, self.whole = letters.values, length, row_keys(letters)
        places = np.arange(len(self.letters))
        starts = places - places % length
        before = span_keys(self.letters, starts, places)
        self.shortened = span_keys(self.letters, places + 1, starts + length, before)


class Neighbourhood:
    def __init__(self, words: Sequence[str], alphabet: CharacterSet) -> None:
        """The words are in order of length. Each length is indexed when it is first needed."""
        self._words, self._alphabet = words, alphabet
        self._by_length: dict[int, tuple[int, _SameLength, Index, Index]] = {}

    def of(self, words: Sequence[str]) -> Neighbours:
        lengths = np.array(list(map(len, words)), int)
        parts = [np.zeros((5, 0), int)]
        for length in np.unique(lengths[lengths > 0]).tolist():
            chosen = np.flatnonzero(lengths == length)
            letters = self._alphabet.number([words[index] for index in chosen.tolist()])
            for owners, *columns in self._matches(_SameLength(letters, length)):
                parts.append(np.array([chosen[owners], *np.broadcast_arrays(*columns)]))
        found = np.concatenate(parts, axis=1)
        # A doubled letter can be added or dropped at two places. The later one is kept.
        found = found[:, ::-1]
        return Neighbours(*found[:, np.unique(found[0] << 32 | found[1], return_index=True)[1]])

    def _matches(self, given: _SameLength) -> Iterator[tuple[np.ndarray, ...]]:
        length, absent = given.length, np.array(NO_LETTER)
        first, known, _, shortened = self._known(length)
        ours, rows = shortened.all(given.shortened)
        is_change = (ours % length == rows % length) & (given.letters[ours] != known.letters[rows])
        ours, rows = ours[is_change], rows[is_change]
        letters = given.letters[ours], known.letters[rows]
        yield ours // length, first + rows // length, ours % length, *letters

        first, known, _, shortened = self._known(length + 1)
        ours, rows = shortened.all(given.whole)
        yield ours, first + rows // known.length, rows % known.length, absent, known.letters[rows]

        if length > 1:
            first, _, whole, _ = self._known(length - 1)
            ours, rows = whole.all(given.shortened)
            yield ours // length, first + rows, ours % length, given.letters[ours], absent

    def _known(self, length: int) -> tuple[int, _SameLength, Index, Index]:
        if length not in self._by_length:
            first, end = (bisect_left(self._words, n, key=len) for n in (length, length + 1))
            known = _SameLength(self._alphabet.number(self._words[first:end]), length)
            self._by_length[length] = first, known, Index(known.whole), Index(known.shortened)
        return self._by_length[length]
