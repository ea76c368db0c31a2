"""What is known at a step of rewriting a base: of the word, the place in it, and the work so far.

Each fact is a row of numbers, with a column for each step. A base is read in one direction, so
"ahead" is to the right or to the left; its "start" and "end" are always the true ones.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import numpy as np

from morphgram.arrays.ragged import row_offsets
from morphgram.formalisms.maxent.labels import LABELS, labels_of
from morphgram.formalisms.maxent.symbols import (
    DROP,
    EDGE,
    GAP,
    KEEP,
    Symbols,
    mask,
    padded,
    pushed,
)
from morphgram.models.contexts import Context

# The rows of a state. An edit is all that was dropped and added since a segment was last kept.
STATE = (
    *("row", "place", "kept", "added", "edits", "spaces"),
    *("written", "written-pattern", "written-vowels"),
    *("edit", "edit-start", "edit-consonants", "last-edit", "changes"),
)
ROW, PLACE = 0, 1
_SITE = ("zone", "site", "here", "neighbour")
_PLACE = (
    *("ahead", "ahead-pattern", "ahead-shape", "behind", "behind-pattern", "behind-shape"),
    *("vowels-ahead", "vowels-behind", "segments-ahead", "segments-behind"),
)
_WORD = (
    *("start", "end", "end-pattern", "end-shape", "end-vowels"),
    *("onset", "rime", "coda", "syllables", "stress"),
)
SINGLE = (*STATE, *_SITE, *_PLACE, *_WORD)
# A word has any number of each of these, and 0 fills the rest of their rows.
MULTIPLE = ("vowel", *LABELS)
COUNTS = (*_PLACE[-4:], *_WORD[-2:], "added", "edits")
_LAST_SYLLABLE = re.compile(b"([^V]*)(V+)([^V]*)$")


class Bases:
    """Some bases in their contexts, to be read rightwards if `step` is 1 and leftwards if -1.

    `labels` numbers the labels that training has, from 1.
    """

    def __init__(
        self,
        bases: Sequence[bytes],
        contexts: Sequence[Context],
        step: int,
        symbols: Symbols,
        labels: Mapping[str, int],
    ) -> None:
        self.symbols = symbols
        distinct = {base: number for number, base in enumerate(dict.fromkeys(bases))}
        self.owners = np.array([distinct[base] for base in bases])
        sounds = list(map(symbols.with_glides, distinct))
        self.codes, sounded = (
            np.frombuffer(b"".join(b[::step] + bytes([EDGE]) for b in each), np.uint8).astype(int)
            for each in (distinct, sounds)
        )
        offsets = row_offsets(sounds) + np.arange(len(sounds) + 1)
        self.starts = offsets[self.owners]
        self._places = _place_facts(sounded, offsets, symbols)
        words, vowels = _word_facts(sounds, symbols)
        numbers = {context: number for number, context in enumerate(dict.fromkeys(contexts))}
        of_context = [numbers[context] for context in contexts]
        multiple = [vowels[self.owners]] + [
            padded([[labels.get(x, -1) for x in labels_of(c)[kind]] for c in numbers])[of_context]
            for kind in LABELS
        ]
        self.widths = tuple(each.shape[1] for each in multiple)
        self._words = np.hstack([words[self.owners], *multiple]).T.copy()

    def begin(self) -> np.ndarray:
        """A state for each base."""
        states = np.zeros((len(STATE), len(self.starts)), np.int64)
        states[ROW], states[PLACE] = np.arange(len(self.starts)), self.starts
        states[STATE.index("written") : STATE.index("edit")] = EDGE
        return states

    def after(self, states: np.ndarray, actions: np.ndarray) -> np.ndarray:
        """The states that some actions lead to."""
        row, place, kept, added, edits, spaces, written, pattern, vowels = states[:9]
        edit, start, consonants, last, changes = states[9:]
        symbols, keeps, writes = self.symbols, actions == KEEP, actions != DROP
        code = np.where(keeps, self.codes[place], np.where(writes, actions, GAP))
        # Segments that are dropped in a row leave one gap.
        alters = ~keeps & (writes | (edit & 255 != GAP))
        is_pushed = [writes, writes, symbols.is_vowel[code], alters, alters, alters, alters]
        codes = [
            code,
            symbols.pattern[code],
            code,
            code,
            edit >> 48,
            symbols.consonants[code],
            code,
        ]
        old = np.array([written, pattern, vowels, edit, start, consonants, changes])
        new = np.where(is_pushed, pushed(old, np.array(codes)), old)
        new[3:6] *= ~keeps
        counts = [place + (actions <= DROP), kept + keeps, added + (actions > DROP)]
        counts.append(edits + (ends_edit := keeps & (edit > 0)))
        last = np.where(ends_edit, edit, last)
        return np.array([row, *counts, spaces + symbols.is_space[code], *new[:6], last, new[6]])

    def facts(self, states: np.ndarray) -> np.ndarray:
        """The rows of SINGLE, and then so many of each of MULTIPLE as `widths` says."""
        row, place, kept, _, _, spaces, _, _, _, edit, *_ = states
        places, code = self._places[:, place], self.codes[place]
        is_first, is_last = places[-1] == 0, code == EDGE
        zone = (kept == 0) + 2 * is_last
        site = zone + 4 * (edit & 255 == GAP) + 8 * (edit > 0) + 16 * np.minimum(spaces, 3)
        # At an edge, `here` is only that edge, and `neighbour` is also the segment there.
        edge = (is_first + 2 * is_last) << 8
        here = np.where(edge > 0, edge, code)
        neighbour = edge + np.where(is_last, places[3] & 255, code)
        return np.concatenate([states, [zone, site, here, neighbour], places, self._words[:, row]])

    def along(self, actions: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """The state before each action, where each base has a row of them."""
        found = np.empty((len(STATE), len(actions)), np.int64)
        states, at = self.begin(), offsets[:-1]
        while len(at):
            found[:, at] = states
            goes_on = at + 1 < offsets[states[ROW] + 1]
            states, at = self.after(states[:, goes_on], actions[at[goes_on]]), at[goes_on] + 1
        return found


def _place_facts(codes: np.ndarray, offsets: np.ndarray, symbols: Symbols) -> np.ndarray:
    """Those of _PLACE, for each place before a segment or before the edge that follows a base."""
    sizes, at = np.diff(offsets), np.arange(len(codes))
    first, last = np.repeat(offsets[:-1], sizes), np.repeat(offsets[1:] - 1, sizes)
    tiers = np.array([codes, symbols.pattern[codes], symbols.shape[codes]])
    ahead, behind = np.zeros((2, *tiers.shape), np.int64)
    for far in range(7):
        ahead |= (tiers.take(at + far, 1, mode="clip") * (at + far <= last)) << 8 * far
        # The edge of the base before serves as this one's too.
        behind |= (tiers.take(at - far - 1, 1, mode="wrap") * (at - far >= first)) << 8 * far
    vowels = np.cumsum(symbols.is_vowel[codes]) - symbols.is_vowel[codes]
    counts = [vowels[last] - vowels, vowels - vowels[first], last - at, at - first]
    return np.concatenate([ahead, behind, counts])


def _word_facts(bases: list[bytes], symbols: Symbols) -> tuple[np.ndarray, np.ndarray]:
    """A row of _WORD for each base, and one of its distinct vowels."""
    pattern, shape, marks = (
        table.astype(np.uint8).tobytes().ljust(256, b"\0")
        for table in (
            symbols.pattern,
            symbols.shape,
            np.where(symbols.is_vowel, ord("V"), np.where(symbols.is_stress, ord("S"), 0)),
        )
    )
    not_vowels, edge = bytes(np.flatnonzero(~symbols.is_vowel).tolist()), bytes([EDGE])
    rows, vowel_rows = [], []
    for base in bases:
        vowels, kinds, end = base.translate(None, not_vowels), base.translate(marks), edge + base
        found = _LAST_SYLLABLE.search(kinds)
        onset, rime, coda = (found.start(n) if found else 0 for n in (1, 2, 3))
        stretches = [edge + base[::-1], end, end.translate(pattern), end.translate(shape)]
        stretches += [edge + vowels, base[onset:rime], base[rime:], base[coda:]]
        stress = kinds.count(b"V", kinds.rfind(b"S")) if b"S" in kinds else 0
        rows.append([*(int.from_bytes(each) & mask(7) for each in stretches), len(vowels), stress])
        vowel_rows.append(sorted(set(vowels[-5:])))
    return np.array(rows, np.int64), padded(vowel_rows)
