"""A supervised hidden Markov model of morphemes, whose states are their categories."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from corpora_tools.errors import OptionError
from morphgram.arrays.checks import check_type
from morphgram.arrays.kernels import kernel, lean_kernel
from morphgram.arrays.ragged import Ragged
from morphgram.arrays.symbols import index_of, known_ids, number_all
from morphgram.arrays.table import Table
from morphgram.formalisms.sequence.chain import (
    check_counts,
    draw_outcome,
    lidstone,
    prefix_rows,
    with_whole_words,
)
from morphgram.formalisms.sequence.markov import MarkovModel
from morphgram.models.word import TrainingData
from morphgram.segmentation import Words

MAX_TRANSITIONS = 1 << 22


class HMM(MarkovModel):
    """A hidden Markov model: categories follow one another, and each emits a morpheme.

    A morpheme's tag is the category of the node that it heads: un/A predict/V able/A.
    """

    kind = "hmm"

    def learn(self, data: TrainingData) -> None:
        forms, _, tags, offsets = data.leaves
        self.tags_ = sorted(set(tags))
        size = len(self.tags_)
        if (size + 1) ** self.order > MAX_TRANSITIONS:
            raise OptionError(
                f"{size} categories at order {self.order} make more than the limit of "
                f"{MAX_TRANSITIONS:,} transitions: lower the order"
            )
        states = number_all(tags, index_of(self.tags_))
        self.count(Ragged(states, offsets), data.weights)
        ids = number_all(forms, self.vocabulary.index)
        counts = np.bincount(
            ids.astype(np.int64) * size + states, data.weights.repeat(np.diff(offsets))
        )
        seen = np.flatnonzero(counts)
        self.emissions_ = np.column_stack(np.divmod(seen, size)).astype(np.int32)
        self.emission_counts_ = counts[seen]

    @property
    def size(self) -> int:
        return len(self.tags_)

    @cached_property
    def _emission_probabilities(self) -> tuple[np.ndarray, np.ndarray]:
        """P(form | tag) for each pair seen, and for any other form under each tag."""
        tags, outcomes = self.emissions_[:, 1], self.vocabulary.unknown + 1
        totals = np.bincount(tags, self.emission_counts_, self.size)
        return (
            lidstone(self.emission_counts_, totals[tags], self.alpha, outcomes),
            lidstone(0.0, totals, self.alpha, outcomes),
        )

    @cached_property
    def _arrays(self) -> tuple[Any, ...]:
        transitions = self.chain.dense()
        if not self.end:
            transitions[:, -1] = 1.0
        if self.order == 1:  # the trellis remembers the last tag even if nothing depends on it
            transitions = transitions.repeat(self.size + 1, axis=0)
        forms, tags = np.ascontiguousarray(self.emissions_.T)
        first_rows = np.searchsorted(forms, np.arange(self.vocabulary.unknown + 2))
        return transitions, first_rows, tags, *self._emission_probabilities

    def logprob(self, morphemes: Sequence[str]) -> float:
        ids = known_ids(morphemes, self.vocabulary.index)
        if ids is None:
            return super().logprob(morphemes)
        found = _forward(ids, np.array((0, len(ids))), self._arrays, False)
        return found.item() - self.chain.log_nonempty

    def logprobs(self, words: Words, viterbi: bool = False) -> np.ndarray:
        found = _forward(words.ids, words.offsets, self._arrays, viterbi)
        return found + words.root_logprob - self.chain.log_nonempty

    def prefix_logprobs(self, words: Words) -> np.ndarray:
        transitions, *emissions = self._arrays
        going_on = transitions.copy()
        going_on[:, -1] = 1.0  # anything may follow a prefix
        rows = prefix_rows(Ragged(words.ids, words.offsets))
        prefixes = _forward(*rows, (going_on, *emissions), False)
        wholes = _forward(words.ids, words.offsets, self._arrays, False)
        found = with_whole_words(prefixes, wholes, words.prices, words.offsets)
        return found - self.chain.log_nonempty

    def tag(self, morphemes: Sequence[str]) -> list[tuple[str, str]]:
        """Each morpheme with its tag on the best path; nothing if every path is impossible."""
        words = self.encode(self.segmenter.screen([self.vocabulary.join(morphemes)])[0])
        transitions, base = self._arrays[0], self.size + 1
        trellis = np.empty((len(words.ids) + 1, len(transitions)))
        if _fill(words.ids, self._arrays, True, trellis, np.empty(self.size)) == -np.inf:
            return []
        state, tags = int((trellis[-1] * transitions[:, -1]).argmax()), []
        for column in trellis[-2::-1]:
            history, tag = divmod(state, base)
            tags.append(self.tags_[tag])
            before = np.arange(history, len(transitions), len(transitions) // base)
            state = before[(column[before] * transitions[before, tag]).argmax()]
        return list(zip(words.sequences[0], tags[::-1], strict=True))

    def sample(self, n: int, *, seed: int | None = None, max_length: int = 20) -> list[str]:
        """Random words of known morphemes, at most `max_length` of them, joined with +."""
        forms, tags = self.emissions_.T
        known = self.vocabulary.forms
        emitted = [(forms[tags == t], self.emission_counts_[tags == t]) for t in range(self.size)]

        def write(path: list[int], random: Random) -> str | None:
            ids = [draw_outcome(random, *emitted[tag], self.alpha, len(known) + 1) for tag in path]
            return None if len(known) in ids else self.vocabulary.join(known[i] for i in ids)

        return self.chain.sample(write, n, seed, max_length)

    def rule_table(self) -> Table:
        transitions = self.chain.rule_table(self.tags_)
        ranked = np.argsort(-self.emission_counts_, kind="stable")
        forms, tags = self.emissions_[ranked].T.tolist()
        emissions: Table = {
            "context": [self.tags_[tag] for tag in tags],
            "outcome": [self.vocabulary.forms[form] for form in forms],
            "count": self.emission_counts_[ranked].tolist(),
            "probability": self._emission_probabilities[0][ranked].tolist(),
        }
        kinds = ["transition"] * len(transitions["count"]) + ["emission"] * len(ranked)
        return {"kind": kinds} | {
            name: np.asarray(transitions[name], object).tolist() + column
            for name, column in emissions.items()
        }

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"tags": self.size}

    def check_state(self) -> None:
        super().check_state()
        check_type(self.tags_, list[str])
        check_counts(self.emissions_, self.emission_counts_, [self.vocabulary.unknown, self.size])
        if (self.size + 1) ** self.order > MAX_TRANSITIONS:
            raise ValueError("too many transitions")


@lean_kernel
def _fill(
    ids: np.ndarray, arrays: tuple[Any, ...], best: bool, trellis: np.ndarray, emitting: np.ndarray
) -> float:
    """The forward algorithm on one word, or with `best` Viterbi's.

    A state is the last order - 1 tags, read as a number in base `tags + 1`. Columns are rescaled,
    so a long word does not underflow. A trellis with too few columns is reused in rotation.
    """
    transitions, first_rows, emission_tags, seen, unseen = arrays
    states, tags = len(transitions), len(unseen)
    histories = states // (tags + 1)
    now = trellis[0]
    for state in range(states):
        now[state] = state == states - 1
    logprob = 0.0
    for position in range(len(ids)):
        for tag in range(tags):
            emitting[tag] = unseen[tag]
        for row in range(first_rows[ids[position]], first_rows[ids[position] + 1]):
            emitting[emission_tags[row]] = seen[row]
        before, now = now, trellis[(position + 1) % len(trellis)]
        for state in range(states):
            now[state] = 0.0
        for state in range(states):
            if before[state] > 0.0:
                first = state % histories * (tags + 1)
                for tag in range(tags):
                    mass = before[state] * transitions[state, tag] * emitting[tag]
                    now[first + tag] = (
                        max(now[first + tag], mass) if best else now[first + tag] + mass
                    )
        scale = 0.0
        for state in range(states):
            scale += now[state]
        if scale == 0.0:
            return -np.inf
        for state in range(states):
            now[state] /= scale
        logprob += np.log(scale)
    total = 0.0
    for state in range(states):
        mass = now[state] * transitions[state, tags]
        total = max(total, mass) if best else total + mass
    return logprob + np.log(total)


@kernel
def _forward(
    ids: np.ndarray, offsets: np.ndarray, arrays: tuple[Any, ...], best: bool
) -> np.ndarray:
    trellis, emitting = np.empty((2, len(arrays[0]))), np.empty(len(arrays[4]))
    found = np.empty(len(offsets) - 1)
    for word in range(len(found)):
        found[word] = _fill(ids[offsets[word] : offsets[word + 1]], arrays, best, trellis, emitting)
    return found
