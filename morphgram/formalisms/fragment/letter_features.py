"""Optional evidence for divisions: the letters at each cut, and a list of plain words."""

from collections.abc import Iterator

import numpy as np

from corpora_tools.trees import ROOT
from morphgram.arrays.keys import row_keys, span_keys
from morphgram.arrays.loglinear import Feature, indicator
from morphgram.arrays.ragged import Ragged, row_numbers
from morphgram.arrays.ranking import Parts, distinct_rows
from morphgram.formalisms.fragment.memory import Memory
from morphgram.formalisms.fragment.paths import Layout
from morphgram.segmentation.spelling_changes import NO_EDIT
from morphgram.segmentation.tokens import ROLES

# How many letters before a cut, and after it, make each feature. Chosen on held-out Czech words.
WINDOWS = ((1, 1), (2, 2), (3, 3), (3, 1), (1, 3), (4, 0), (0, 4))


def cuts(memory: Memory, layout: Layout) -> Parts:
    """The places where morphemes meet. Within a known word, their lengths show where that is."""
    paths, letters = layout.paths, layout.letters
    steps, lengths = row_numbers(paths.readings), memory.lengths[paths.readings.values // ROLES]
    passed = np.cumsum(lengths) - lengths
    inner = np.flatnonzero(layout.before != 0)
    arcs, within = (
        paths.steps.values[steps[inner]],
        passed[inner] - passed[paths.readings.offsets[steps[inner]]],
    )
    words = paths.arcs["word"][arcs]
    places = np.minimum(paths.arcs["start"][arcs] + within, paths.arcs["stem_end"][arcs])
    firsts, used = distinct_rows(words, places)
    features = _of_cuts(letters, words[firsts], places[firsts])
    return Parts(row_numbers(paths.morphemes)[inner], used, features)


def _of_cuts(letters: Ragged, words: np.ndarray, places: np.ndarray) -> Iterator[Feature]:
    each, start, end = np.arange(len(words)), letters.offsets[words], letters.offsets[words + 1]
    cut = start + places
    for left, right in WINDOWS:
        before = span_keys(letters.values, np.maximum(cut - left, start), cut)
        after = span_keys(letters.values, cut, np.minimum(cut + right, end))
        yield indicator(f"cut {left} {right}", each, before, after)


def of_listed_words(memory: Memory, layout: Layout, steps: np.ndarray) -> Iterator[Feature]:
    """Whether a step's root, and the word up to its end, are other words of the plain list."""
    paths, letters, symbols, _, after, _ = layout
    arcs, last = paths.arcs[paths.steps.values[steps]], paths.readings.offsets[steps + 1] - 1
    own, start = row_keys(letters)[arcs["word"]], letters.offsets[arcs["word"]]
    roles, is_edited = paths.readings.values[last] % ROLES, arcs["edit"] != NO_EDIT

    def is_listed(keys: np.ndarray) -> np.ndarray:
        return (memory.plain_words.first(keys) >= 0) & (keys != own)

    bases = memory.restored(
        span_keys(letters.values, start, start + arcs["stem_end"]), arcs["edit"]
    )
    inner = np.flatnonzero(after[last] != 0)
    is_word = is_listed(bases)[inner]
    yield indicator("plain base", inner, is_word, roles[inner], is_edited[inner])
    yield indicator("plain base, next", inner, is_word, after[last[inner]])
    yield indicator("plain base, last", inner, is_word, symbols[last[inner]])

    forms, roots = paths.morphemes.values[last], np.flatnonzero(roles == ROOT)
    is_new = memory.spellings["as root"][memory.spellings.rows(forms)] == 0
    status = (2 * is_listed(forms) + is_new)[roots]
    yield indicator("plain root", roots, status, is_edited[roots])
    yield indicator("plain root, next", roots, status, after[last[roots]])
