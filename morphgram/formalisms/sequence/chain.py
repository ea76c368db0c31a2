"""A Markov chain of any order over numbered symbols, with Lidstone smoothing.

With `size` symbols, the number `size` itself is the word's edge: its start in a context, and its
end as an outcome.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from corpora_tools.errors import ModelError
from morphgram.arrays.checks import check_array
from morphgram.arrays.kernels import bound, lean_kernel
from morphgram.arrays.ragged import Ragged, offsets_of, ranges, row_numbers
from morphgram.arrays.symbols import lower_bound
from morphgram.arrays.table import Table
from morphgram.formalisms.drawing import sample_words

START, END = "<s>", "</s>"

_DENSE_CELLS = 1 << 21
_Arrays = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, float, bool]


def count_ngrams(
    sequences: Ragged, weights: np.ndarray, size: int, order: int, end: bool
) -> dict[str, np.ndarray]:
    """The distinct n-grams, one a row and sorted, with their weighted counts."""
    lengths = np.diff(sequences.offsets)
    gap = max(order - 1, 1)
    stream = np.full(len(sequences.values) + gap * (len(lengths) + 1), size, np.int32)
    shifts = gap * np.arange(1, len(lengths) + 1)
    stream[np.arange(len(sequences.values)) + np.repeat(shifts, lengths)] = sequences.values
    events = lengths + end
    first_event = np.cumsum(events) - events
    starts = np.arange(events.sum()) + np.repeat(
        sequences.offsets[:-1] + shifts - first_event - (order - 1), events
    )

    keys, cells = np.zeros(len(starts), np.int64), 1
    for column in range(order):
        if cells * (size + 1) >= 1 << 62:
            keys, cells = np.unique(keys, return_inverse=True)[1], len(keys)
        keys, cells = keys * (size + 1) + stream[column:][starts], cells * (size + 1)
    if cells > _DENSE_CELLS:
        keys = np.unique(keys, return_inverse=True)[1]
    counts = np.bincount(keys, np.repeat(weights, events))
    example = np.empty(len(counts), np.int64)
    example[keys] = starts
    seen = np.flatnonzero(counts)
    return {"ngrams": stream[example[seen, None] + np.arange(order)], "counts": counts[seen]}


def check_counts(rows: np.ndarray, counts: np.ndarray, limits: Sequence[int]) -> None:
    """Raises ValueError unless the rows are sorted, distinct, below `limits`, and counted."""
    check_array(counts, np.float64, (len(rows),))
    check_array(rows, np.int32, (len(rows), len(limits)))
    if not counts.min() > 0 or (rows >= limits).any():
        raise ValueError("a count or a symbol is out of range")
    steps = np.diff(rows, axis=0)
    if (steps[np.arange(len(steps)), (steps != 0).argmax(axis=1)] <= 0).any():
        raise ValueError("the rows are out of order")


def prefix_rows(sequences: Ragged) -> Ragged:
    """A row for each beginning of each sequence: its first symbol, its first two, and so on."""
    starts = sequences.offsets[row_numbers(sequences)]
    lengths = np.arange(len(starts)) - starts + 1
    return Ragged(sequences.values[ranges(starts, lengths)[1]], offsets_of(lengths))


def with_whole_words(
    prefixes: np.ndarray, wholes: np.ndarray, prices: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    """Puts each word's log-probability after those of its prefixes, and adds up its prices."""
    found = np.insert(prefixes, offsets[1:], wholes)
    for place in np.flatnonzero(prices).tolist():
        word = offsets.searchsorted(place, "right") - 1
        found[place + word : offsets[word + 1] + word + 1] += prices[place]
    return found


def lidstone(counts: Any, totals: Any, alpha: float, outcomes: int) -> np.ndarray:
    """(n + alpha) / (N + alpha B), and 0 where there is neither evidence nor smoothing."""
    above, below = np.broadcast_arrays(counts + alpha, totals + alpha * outcomes)
    return np.divide(above, below, out=np.zeros(above.shape), where=below > 0)


class Chain:
    """P(symbol | the order - 1 before it). With `end`, it sums to one over non-empty sequences."""

    def __init__(
        self, ngrams: np.ndarray, counts: np.ndarray, size: int, alpha: float, end: bool
    ) -> None:
        self.ngrams, self.counts, self.size, self.alpha, self.end = ngrams, counts, size, alpha, end
        self.order, self.outcomes = ngrams.shape[1], size + end
        opens_context = np.append(True, (ngrams[1:, :-1] != ngrams[:-1, :-1]).any(axis=1))
        self._context_starts = np.flatnonzero(opens_context)
        context = np.cumsum(opens_context) - 1
        totals = np.bincount(context, counts)[context]
        self.seen = lidstone(counts, totals, alpha, self.outcomes)
        self.unseen = lidstone(0.0, totals, alpha, self.outcomes)
        self.unseen_context = 1 / self.outcomes if alpha else 0.0

    @cached_property
    def _arrays(self) -> _Arrays:
        columns = np.ascontiguousarray(self.ngrams.T)
        first_rows = np.searchsorted(columns[0], np.arange(self.size + 2))
        with np.errstate(divide="ignore"):
            logs = np.log(self.seen), np.log(self.unseen), np.log(self.unseen_context)
        return columns, first_rows, *logs, self.end

    @cached_property
    def log_nonempty(self) -> float:
        """The log-probability that a sequence does not end at once, as no word does."""
        if not self.end:
            return 0.0
        return math.log1p(-math.exp(_walk(*self._arrays, 0.0, np.empty(0, np.int32))))

    @cached_property
    def logprob(self) -> Callable[[np.ndarray], float]:
        """That of one sequence, given as an int32 vector."""
        return bound(_walk, *self._arrays, -self.log_nonempty)

    def logprobs(self, sequences: Ragged) -> np.ndarray:
        found = np.empty(len(sequences.offsets) - 1)
        _walk_all(self._arrays, -self.log_nonempty, *sequences, found)
        return found

    def prefix_logprobs(self, sequences: Ragged, prices: np.ndarray) -> np.ndarray:
        """As `Incremental` has them. `prices` adds a log-probability to each symbol."""
        prefixes = prefix_rows(sequences)
        found = np.empty(len(prefixes.offsets) - 1)
        _walk_all((*self._arrays[:-1], False), -self.log_nonempty, *prefixes, found)
        return with_whole_words(found, self.logprobs(sequences), prices, sequences.offsets)

    def dense(self) -> np.ndarray:
        """Every probability. A row is a context, read as a number in base `size + 1`."""
        base = self.size + 1
        table = np.full((base ** (self.order - 1), base), self.unseen_context)
        contexts = self.ngrams[:, :-1] @ base ** np.arange(self.order - 2, -1, -1)
        table[contexts[self._context_starts]] = self.unseen[self._context_starts, None]
        table[contexts, self.ngrams[:, -1]] = self.seen
        return table

    def rule_table(self, symbols: Sequence[str]) -> Table:
        """The n-grams seen, the most frequent first."""
        ranked = np.argsort(-self.counts, kind="stable")
        rows = self.ngrams[ranked].tolist()
        names, edge = dict(enumerate(symbols)), self.size
        return {
            "context": [" ".join(START if i == edge else names[i] for i in r[:-1]) for r in rows],
            "outcome": [END if row[-1] == edge else names[row[-1]] for row in rows],
            "count": self.counts[ranked],
            "probability": self.seen[ranked],
        }

    @cached_property
    def _rows_of_context(self) -> dict[tuple[int, ...], slice]:
        starts = self._context_starts.tolist()
        contexts = map(tuple, self.ngrams[starts, :-1].tolist())
        return dict(zip(contexts, map(slice, starts, [*starts[1:], None]), strict=True))

    def sample(
        self,
        write: Callable[[list[int], Random], str | None],
        n: int,
        seed: int | None,
        max_length: int,
    ) -> list[str]:
        """`n` random sequences, each made a word by `write`, which gives None to reject it."""
        if not self.end:
            raise ModelError(
                "a model with no end symbol gives no distribution over words to sample"
            )
        return sample_words(lambda random: write(self._draw(random, max_length), random), n, seed)

    def _draw(self, random: Random, max_length: int) -> list[int]:
        """A random sequence, emptied if it came out too long."""
        drawn = [self.size] * (self.order - 1)
        for length in range(max_length + 1):
            rows = self._rows_of_context.get(tuple(drawn[length:]), slice(0))
            outcomes, counts = self.ngrams[rows, -1], self.counts[rows]
            symbol = draw_outcome(random, outcomes, counts, self.alpha, self.outcomes)
            if symbol == self.size:
                return drawn[self.order - 1 :]
            drawn.append(symbol)
        return []


def draw_outcome(
    random: Random, seen: np.ndarray, counts: np.ndarray, alpha: float, outcomes: int
) -> int:
    """One draw from a Lidstone distribution: by the counts, or else evenly from all outcomes."""
    cumulative = counts.cumsum()
    total = cumulative[-1] if len(counts) else 0.0
    point = random.random() * (total + alpha * outcomes)
    if point < total:
        return int(seen[cumulative.searchsorted(point, "right")])
    return random.randrange(outcomes)


@lean_kernel
def _walk(
    columns: np.ndarray,
    first_rows: np.ndarray,
    seen: np.ndarray,
    unseen: np.ndarray,
    unseen_context: float,
    end: bool,
    total: float,
    ids: np.ndarray,
) -> float:
    """Adds the log-probability of one sequence to `total`."""
    order, edge = len(columns), len(first_rows) - 2
    for position in range(len(ids) + end):
        # Each symbol of the n-gram narrows the range of rows that match.
        low, high, logprob = 0, len(seen), unseen_context
        for column in range(order):
            at = position - order + 1 + column
            symbol = ids[at] if 0 <= at < len(ids) else edge
            last = column == order - 1
            if last:
                logprob = unseen[low]
            if column == 0:
                low, high = first_rows[symbol], first_rows[symbol + 1]
            else:
                low = lower_bound(columns[column], low, high, symbol)
                if not last:
                    high = lower_bound(columns[column], low, high, symbol + 1)
            if low == high or columns[column, low] != symbol:
                break
            if last:
                logprob = seen[low]
        total += logprob
    return total


@lean_kernel
def _walk_all(
    arrays: _Arrays, initial: float, ids: np.ndarray, offsets: np.ndarray, found: np.ndarray
) -> None:
    for word in range(len(found)):
        found[word] = _walk(*arrays, initial, ids[offsets[word] : offsets[word + 1]])
