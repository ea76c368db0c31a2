"""The model of one direction: what it has learned, and the search for a base's forms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from morphgram.arrays.checks import check_array, check_type
from morphgram.arrays.outcomes import OutcomeWeights
from morphgram.arrays.ragged import ranks_within, row_offsets
from morphgram.formalisms.maxent.facts import PLACE, ROW, STATE, Bases
from morphgram.formalisms.maxent.symbols import DROP, EDGE, KEEP, OTHER, Symbols, padded
from morphgram.formalisms.maxent.templates import check_values, cue_keys, layout

# So many partial forms of a base are kept, of those within the margin of its best in ln P.
_BEAM, _MARGIN = 6, 5.0
# The same, where the form is given and only the way to it is sought.
_BEAM_FOR_TARGETS, _MARGIN_FOR_TARGETS = 3, 10.0
_KEPT, _ADDED = STATE.index("kept"), STATE.index("added")


class Cues:
    """`values` has an array for each template: a row for each fact, and a column for each cue."""

    def __init__(self, templates: list[str], values: list[np.ndarray]) -> None:
        self.templates, self.values = tuple(templates), values
        self.offsets = row_offsets([each.T for each in values])

    def __len__(self) -> int:
        return int(self.offsets[-1])

    def __getitem__(self, number: int) -> tuple[str, list[int]]:
        which = int(self.offsets.searchsorted(number, "right")) - 1
        return self.templates[which], self.values[which][:, number - self.offsets[which]].tolist()

    def check(self, symbols: Symbols, labels: int) -> None:
        for template, values in zip(self.templates, self.values, strict=True):
            check_values(template, values, symbols, labels)
        if not self.templates:
            raise ValueError("there are no templates")

    def found(self, bases: Bases, facts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each known cue of each step: the step, and the cue's number."""
        slots = layout(self.templates, bases.widths, bases.symbols.classes.shape[1])
        wanted = slots.keys(facts, bases.symbols).ravel()
        keys, numbers, shift, directory = self._index
        at = directory[wanted.view(np.uint64) >> shift]
        behind = np.flatnonzero(keys[at] < wanted)
        while len(behind):
            at[behind] += 1
            behind = behind[keys[at[behind]] < wanted[behind]]
        hits = np.flatnonzero(keys[at] == wanted)
        return hits % facts.shape[1], numbers[at[hits]]

    @cached_property
    def _index(self) -> tuple[np.ndarray, np.ndarray, Any, np.ndarray]:
        """The sorted keys and their cues; and where those with each run of leading bits start."""
        keys = np.concatenate(list(map(cue_keys, self.templates, self.values)))
        numbers = np.argsort(keys)
        keys = np.append(keys[numbers], np.iinfo(np.int64).max)
        bits = len(keys).bit_length() + 1
        shift = np.uint64(64 - bits)
        leads = (np.arange(1 << bits, dtype=np.uint64) << shift).view(np.int64)
        return keys, numbers, shift, keys.searchsorted(leads)


class Transducer:
    """At each step it keeps the next segment of the base, drops it, or adds one.

    A step that has one of the cues in `certain` takes that cue's action. Any other is a log-linear
    choice among `actions`. Keeping the edge of the base ends the form.
    """

    def __init__(self, state: dict[str, Any]) -> None:
        self.cues, self.certain = Cues(*state["cues"]), Cues(*state["certain"])
        self.weights = OutcomeWeights(*state["weights"])
        self.actions, self.certain_actions = state["actions"], state["certain_actions"]
        # The most segments that a training pair adds.
        self.longest = state["longest"]

    def check(self, symbols: Symbols, labels: int) -> None:
        self.cues.check(symbols, labels)
        self.certain.check(symbols, labels)
        self.weights.check(len(self.cues), len(self.actions))
        size = len(symbols.segments)
        check_array(self.actions, np.int64, (len(self.actions),), 0, size)
        check_array(self.certain_actions, np.int64, (len(self.certain),), 0, len(self.actions))
        check_type(self.longest, int)
        if self.actions[:2].tolist() != [KEEP, DROP] or not 0 <= self.longest <= 1000:
            raise ValueError("not the actions of a transducer")

    def logprobs(self, bases: Bases, states: np.ndarray) -> np.ndarray:
        """A row for each state, and a column for each of `actions`."""
        facts = bases.facts(states)
        found = np.full((states.shape[1], len(self.actions)), -np.inf)
        steps, cues = self.certain.found(bases, facts)
        found[steps, self.certain_actions[cues]] = 0
        if len(doubtful := np.flatnonzero(found.max(1) < 0)):
            steps, cues = self.cues.found(bases, facts[:, doubtful])
            found[doubtful] = self.weights.scores(steps, cues, (len(doubtful), len(self.actions)))
        is_last = bases.codes[states[PLACE]] == EDGE
        found[is_last, DROP] = -np.inf
        found[:, self.actions == OTHER] = -np.inf
        found -= found.max(1, keepdims=True).clip(-1e300)
        return found - np.log(np.exp(found).sum(1, keepdims=True).clip(1))

    def search(
        self, bases: Bases, targets: Sequence[bytes] = (), any_vowels: bool = False
    ) -> Iterator[tuple[int, float, bytes]]:
        """The likeliest ways to rewrite each base, or to rewrite it as its target.

        Each is the base's row, a log-probability, and the actions but for the last. With
        `any_vowels`, any vowel may be added for one of a target's.
        """
        states = bases.begin()
        sums, best = np.zeros(states.shape[1]), np.full(states.shape[1], -np.inf)
        paths = np.zeros((states.shape[1], 0), np.uint8)
        wanted = padded([(*each, EDGE) for each in targets])
        beam, margin = (_BEAM_FOR_TARGETS, _MARGIN_FOR_TARGETS) if targets else (_BEAM, _MARGIN)
        alike = bases.symbols.consonants if any_vowels else np.arange(len(bases.symbols.segments))
        while len(sums):
            rows, ahead = states[ROW], bases.codes[states[PLACE]]
            totals = self.logprobs(bases, states) + sums[:, None]
            # This ends every search, and lets a new cell be longer than any known one.
            totals[states[_ADDED] >= 2 * self.longest, DROP + 1 :] = -np.inf
            if targets:
                code = wanted[rows, states[_KEPT] + states[_ADDED]]
                fits = alike[self.actions] == alike[code, None]
                fits[:, KEEP], fits[:, DROP] = ahead == code, True
                totals[~fits] = -np.inf
            ended = np.flatnonzero((ahead == EDGE) & (totals[:, KEEP] > -np.inf))
            np.maximum.at(best, rows[ended], totals[ended, KEEP])
            found = rows[ended].tolist(), totals[ended, KEEP].tolist(), map(bytes, paths[ended])
            yield from zip(*found, strict=True)
            totals[ended, KEEP] = -np.inf

            leading = best.copy()
            np.maximum.at(leading, rows, totals.max(1))
            parents, choices = np.nonzero(totals > leading[rows, None] - margin)
            sums = totals[parents, choices]
            order = np.lexsort([-sums, rows[parents]])
            order = order[ranks_within(rows[parents[order]]) < beam]
            parents, actions, sums = parents[order], self.actions[choices[order]], sums[order]
            states = bases.after(states[:, parents], actions)
            paths = np.column_stack([paths[parents], actions.astype(np.uint8)])
