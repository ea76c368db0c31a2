"""Finds which phones each letter of a word stands for, by expectation maximisation."""

from typing import NamedTuple

import numpy as np

from morphgram.arrays.kernels import inner_kernel, lean_kernel
from morphgram.arrays.ragged import Ragged

# A letter stands for at most this many phones, unless the script as a whole needs more.
USUAL_WIDTH, MAX_WIDTH = 2, 6
MAX_LETTERS = 60

_ROUNDS = 4
_SAMPLE = 8_000
# Counts of (letter, phones) are kept by hash. A rare collision only nudges an alignment.
_SLOTS = 1 << 20


class _Room(NamedTuple):
    """Memory for one word, by letter and phone and, for the last two, by width."""

    reach: np.ndarray
    rest: np.ndarray
    edges: np.ndarray
    slots: np.ndarray


def align(letters: Ragged, phones: Ragged) -> np.ndarray:
    """The number of phones for each letter. All of a word's are 0 if it cannot be aligned.

    That is the fate of abbreviations (mph), which teach nothing about other words.
    """
    ratios = np.diff(phones.offsets) / np.maximum(np.diff(letters.offsets), 1)
    width = int(np.clip(np.ceil(np.quantile(ratios, 0.95)), USUAL_WIDTH, MAX_WIDTH))
    stride, letter_counts = max(1, len(ratios) // _SAMPLE), np.bincount(letters.values)
    shape = (MAX_LETTERS + 1, MAX_LETTERS * width + 1)
    edges, slots = np.empty((*shape, width + 1)), np.empty((*shape, width + 2), np.int64)
    room = _Room(np.empty(shape), np.empty(shape), edges, slots)
    weights, widths = np.ones(_SLOTS), np.zeros(len(letters.values), np.uint8)
    for last in [False] * _ROUNDS + [True]:
        expected, step = np.full(_SLOTS, 1e-7), 1 if last else stride
        _round(letters, phones, letter_counts, step, weights, last, room, expected, widths)
        weights = expected
    return widths


@inner_kernel
def _slot(letter: int, phones: np.ndarray, start: int, width: int) -> int:
    key = letter + 0
    for at in range(start, start + width):
        key = (key * 1_000_003 + phones[at] + 104_729) % 2_147_483_647
    return (key * 2_654_435_761 >> 11) % _SLOTS


@inner_kernel
def _sweep(
    word: np.ndarray,
    sound: np.ndarray,
    widest: int,
    weights: np.ndarray,
    best: bool,
    edges: np.ndarray,
    slots: np.ndarray,
    reach: np.ndarray,
) -> float:
    """Fills `reach[i, j]`: the weight of aligning the first i letters with the first j phones."""
    for i in range(len(word) + 1):
        for j in range(len(sound) + 1):
            reach[i, j] = i + j == 0
    for i in range(len(word)):
        for j in range(len(sound) + 1):
            if reach[i, j] == 0.0 or len(sound) - j > widest * (len(word) - i):
                reach[i, j] = 0.0
                continue
            for width in range(min(widest, len(sound) - j) + 1):
                slots[i, j, width] = _slot(word[i], sound, j, width)
                # Without a bias to one phone a letter, silent and double letters pair up.
                edge = weights[slots[i, j, width]] * (1.0 if width == 1 else 0.2)
                edges[i, j, width] = edge
                mass, other = reach[i, j] * edge, reach[i + 1, j + width]
                # The margin settles ties (which l of ll is silent?) the same way in every word.
                if not best:
                    reach[i + 1, j + width] = other + mass
                elif mass > other * (1 - 1e-9):
                    reach[i + 1, j + width] = mass
                    slots[i + 1, j + width, widest + 1] = width
    return reach[len(word), len(sound)]


@lean_kernel
def _round(
    spellings: Ragged,
    sounds: Ragged,
    letter_counts: np.ndarray,
    stride: int,
    weights: np.ndarray,
    last: bool,
    room: _Room,
    expected: np.ndarray,
    widths: np.ndarray,
) -> None:
    """Adds to the `expected` counts or, in the `last` round, writes the best `widths`."""
    (letters, letter_offsets), (phones, phone_offsets) = spellings, sounds
    reach, rest, edges, slots = room
    widest = edges.shape[2] - 1
    for index in range(0, len(letter_offsets) - 1, stride):
        word = letters[letter_offsets[index] : letter_offsets[index + 1]]
        sound = phones[phone_offsets[index] : phone_offsets[index + 1]]
        if len(word) > MAX_LETTERS or len(sound) > widest * len(word):
            continue
        total = _sweep(word, sound, widest, weights, last, edges, slots, reach)
        if total == 0.0:
            continue
        j = len(sound)
        for i in range(len(word) - 1, -1, -1):
            if last:
                widths[letter_offsets[index] + i] = slots[i + 1, j, widest + 1]
                j -= slots[i + 1, j, widest + 1]
                continue
            for at in range(len(sound) + 1):
                rest[i, at] = 0.0
                if reach[i, at] == 0.0:
                    continue
                for width in range(min(widest, len(sound) - at) + 1):
                    after = rest[i + 1, at + width]
                    if i == len(word) - 1:
                        after = 1.0 if at + width == len(sound) else 0.0
                    onward = edges[i, at, width] * after
                    rest[i, at] += onward
                    share = reach[i, at] * onward / total
                    expected[slots[i, at, width]] += share * stride / letter_counts[word[i]]
