"""The log-linear learner. A word's candidates may be many, and made of parts that they share.

A part's features are worked out once, however many candidates have it. The weights are fitted a
word at a time, by AdaGrad (Duchi, Hazan and Singer 2011), in a few passes over the words.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from morphgram.arrays.kernels import inlined_kernel, lean_kernel
from morphgram.arrays.keys import Index, joint_keys
from morphgram.arrays.loglinear import Feature, Ranker, Weights
from morphgram.arrays.ragged import Ragged, grouped, offsets_of

# The step size of each pass. More passes gave no better parses of Italian or Czech words.
RATES = (0.15, 0.15, 0.1, 0.05)
# A word whose wrong candidates have a smaller share than this is passed over, as most soon are.
LEAST_ERROR = 0.02
# A feature that fewer words have is left out, and so is one whose weight ends up smaller.
LEAST_WORDS, LEAST_WEIGHT = 2, 0.005
_RUN = 8

_CELL = np.dtype([("column", "i4"), ("amount", "f4")])
_WEIGHT = np.dtype(
    [
        ("value", "f4"),
        ("prior", "f4"),
        ("slope", "f4"),
        ("squares", "f4"),
        ("pull", "f4"),
        ("seen", "i4"),
    ]
)
_PART = np.dtype([("score", "f4"), ("slope", "f4"), ("seen", "i4")])


class Parts(NamedTuple):
    """Candidate `owners[n]` has the part `used[n]`. The features' `candidates` are parts."""

    owners: np.ndarray
    used: np.ndarray
    features: Iterable[Feature]

    @classmethod
    def whole(cls, count: int, features: Iterable[Feature]) -> "Parts":
        """Each candidate as its own one part."""
        return cls(np.arange(count), np.arange(count), features)


def distinct_rows(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row with each combination of values; and for each row, the number of its own."""
    firsts = Index(joint_keys(*columns)).firsts
    is_first = firsts == np.arange(len(firsts))
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[firsts]


def shares_of(ranker: Ranker, groups: Iterable[Parts], words: np.ndarray) -> np.ndarray:
    """Each candidate's share of its word."""
    scores = np.zeros(len(words))
    for owners, used, features in groups:
        own = np.zeros(used.max(initial=-1) + 1)
        for parts, keys, amounts in features:
            weights = ranker.weights_of(keys)
            np.add.at(own, parts, weights if amounts is None else weights * amounts)
        scores += np.bincount(owners, own[used], len(words))
    return np.exp(scores - _log_sums(scores, words)[words])


def _log_sums(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each group, the logarithm of the sum of the exponentials of its scores."""
    greatest = np.full(groups.max(initial=-1) + 1, -np.inf)
    np.maximum.at(greatest, groups, scores)
    with np.errstate(divide="ignore"):
        return greatest + np.log(np.bincount(groups, np.exp(scores - greatest[groups])))


def teaches(words: np.ndarray, is_right: np.ndarray) -> np.ndarray:
    """Whether each candidate's word has both right and wrong ones."""
    rights = np.bincount(words, is_right)
    return ((rights > 0) & (rights < np.bincount(words)))[words]


class Lessons(NamedTuple):
    """A batch of words to learn from."""

    words: np.ndarray  # offsets into the candidates
    is_right: np.ndarray
    parts: Ragged  # of each candidate
    cells: Ragged  # of each part; a cell's column is a place in `keys`
    keys: np.ndarray
    counts: np.ndarray  # how much each word counts
    head_starts: np.ndarray  # a fixed part of each candidate's score

    @classmethod
    def yes_or_no(
        cls, feature: Feature, is_yes: np.ndarray, counts: np.ndarray, head_starts: np.ndarray
    ) -> "Lessons":
        """Logistic regression: each candidate has one rival, which has no features."""
        each = np.arange(len(is_yes))
        is_right = np.column_stack([is_yes, ~is_yes]).ravel()
        lessons = cls.of([Parts(2 * each, each, [feature])], each.repeat(2), is_right)
        lessons.counts[:], lessons.head_starts[::2] = counts, head_starts
        return lessons

    @classmethod
    def of(cls, groups: Iterable[Parts], words: np.ndarray, is_right: np.ndarray) -> "Lessons":
        """The words are sorted, and each `teaches`."""
        owners, used, cells, keys, columns = [], [], [], [], 0
        sizes: list[np.ndarray] = []
        rivals = np.bincount(words)[words]
        for group in groups:
            # A part that all of a word's candidates have tells nothing.
            _, same = distinct_rows(words[group.owners], group.used)
            tells = np.bincount(same)[same] != rivals[group.owners]
            is_needed = np.bincount(group.used, tells) > 0
            numbers = np.cumsum(is_needed) - 1
            owners.append(group.owners[tells])
            used.append((numbers[group.used[tells]] + sum(map(len, sizes))).astype(np.int32))
            features = [_kept(feature, is_needed, numbers) for feature in group.features]
            sizes.append(np.zeros(is_needed.sum(), np.int64))
            for parts, _, _ in features:
                np.add.at(sizes[-1], parts, 1)
            free = offsets_of(sizes[-1])
            cells.append(np.empty(free[-1], _CELL))
            for parts, own, amounts in features:
                firsts, places = distinct_rows(own)
                _place(cells[-1], free, parts, places + columns, amounts)
                keys.append(own[firsts])
                columns += len(firsts)
        order, offsets = grouped(np.concatenate(owners), len(words))
        _, choices = np.unique(words, return_counts=True)
        return cls(
            offsets_of(choices),
            np.ascontiguousarray(is_right),
            Ragged(np.concatenate(used)[order], offsets),
            Ragged(np.concatenate(cells), offsets_of(np.concatenate(sizes)).astype(np.int32)),
            np.concatenate(keys),
            np.ones(len(choices)),
            np.zeros(len(words)),
        )


def _kept(
    feature: Feature, is_needed: np.ndarray, numbers: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    parts, keys, amounts = feature
    if amounts is None:
        rows = np.flatnonzero(is_needed[parts])
        return numbers[parts[rows]], keys[rows], np.ones(len(rows))
    rows = np.flatnonzero(is_needed[parts] & (amounts != 0))
    return numbers[parts[rows]], keys[rows], amounts[rows].astype(float)


@lean_kernel
def _place(
    cells: np.ndarray, free: np.ndarray, parts: np.ndarray, columns: np.ndarray, amounts: np.ndarray
) -> None:
    for row in range(len(parts)):
        cell = cells[free[parts[row]]]
        cell.column, cell.amount = columns[row], amounts[row]
        free[parts[row]] += 1


class _Scratch(NamedTuple):
    parts: np.ndarray
    # The parts and the columns that the word in hand has, and its candidates' scores.
    own_parts: np.ndarray
    own_columns: np.ndarray
    scores: np.ndarray


def fit_ranker(batches: Sequence[Lessons], prior: Weights, penalty: float) -> Weights:
    """Maximises the probability of the right candidates, less an L2 pull towards `prior`.

    It renumbers the columns of the batches, which are of no further use.
    """
    keys = np.concatenate([prior.keys, *(batch.keys for batch in batches)])
    keys = keys[np.sort(np.unique(keys, return_index=True)[1])]
    columns_of = Index(keys).first
    for batch in batches:
        batch.cells.values["column"] = columns_of(batch.keys)[batch.cells.values["column"]]
    weights = np.zeros(len(keys), _WEIGHT)
    weights["value"][columns_of(prior.keys)] = weights["prior"][columns_of(prior.keys)] = (
        prior.values
    )
    random, turn = np.random.default_rng(0), 0
    for rate in (0.0, *RATES):
        for batch in batches:
            # Neighbours in memory are quick to read, so the words are shuffled in short runs.
            parts, words = len(batch.cells.offsets), len(batch.words) - 1
            order = np.argsort(random.random(words // _RUN + 1).repeat(_RUN)[:words], kind="stable")
            scratch = _Scratch(
                np.zeros(parts, _PART),
                np.empty(parts, np.int32),
                np.empty(len(weights), np.int32),
                np.empty(len(batch.is_right)),
            )
            _learn(batch, order, weights, scratch, turn, rate)
            turn += len(order)
        if not rate:
            # The first pass only counts each feature's words, among which its pull is shared.
            support = weights["squares"]
            weights["pull"] = (support >= LEAST_WORDS) * penalty / np.maximum(support, 1)
            weights["squares"] = 1
    values = weights["value"].round(3)
    matters = np.flatnonzero(np.abs(values) >= LEAST_WEIGHT)
    return Weights(keys[matters], values[matters])


@inlined_kernel
def _score(
    batch: Lessons, first: int, last: int, weights: np.ndarray, scratch: _Scratch, turn: int
) -> int:
    """Scores some candidates, and lists their parts. Returns how many parts there are."""
    count = 0
    for candidate in range(first, last):
        total = batch.head_starts[candidate]
        for use in range(batch.parts.offsets[candidate], batch.parts.offsets[candidate + 1]):
            number = batch.parts.values[use]
            part = scratch.parts[number]
            if part.seen != turn:
                score = 0.0
                for index in range(batch.cells.offsets[number], batch.cells.offsets[number + 1]):
                    cell = batch.cells.values[index]
                    score += float(weights[cell.column].value * cell.amount)
                part.seen, part.score, part.slope = turn, score, 0.0
                scratch.own_parts[count] = number
                count += 1
            total += float(part.score)
        scratch.scores[candidate] = total
    return count


@inlined_kernel
def _blame_parts(batch: Lessons, first: int, last: int, scratch: _Scratch) -> float:
    """Gives each part the slope of the loss: its share of the word, less that of the right ones.

    Returns the share of the wrong candidates.
    """
    best, best_right, total, total_right = -np.inf, -np.inf, 0.0, 0.0
    for candidate in range(first, last):
        best = max(best, scratch.scores[candidate])
        if batch.is_right[candidate]:
            best_right = max(best_right, scratch.scores[candidate])
    for candidate in range(first, last):
        total += np.exp(scratch.scores[candidate] - best)
        if batch.is_right[candidate]:
            total_right += np.exp(scratch.scores[candidate] - best_right)
    for candidate in range(first, last):
        slope = np.exp(scratch.scores[candidate] - best) / total
        if batch.is_right[candidate]:
            slope -= np.exp(scratch.scores[candidate] - best_right) / total_right
        for use in range(batch.parts.offsets[candidate], batch.parts.offsets[candidate + 1]):
            scratch.parts[batch.parts.values[use]].slope += slope
    return 1 - np.exp(best_right - best) * total_right / total


@lean_kernel
def _learn(
    batch: Lessons,
    order: np.ndarray,
    weights: np.ndarray,
    scratch: _Scratch,
    turn: int,
    rate: float,
) -> None:
    """One step for each word. `turn` numbers the steps, and so marks what this one has met."""
    for word in order:
        first, last, turn, count = batch.words[word], batch.words[word + 1], turn + 1, 0
        parts = _score(batch, first, last, weights, scratch, turn)
        if _blame_parts(batch, first, last, scratch) < LEAST_ERROR and rate > 0:
            continue
        for number in scratch.own_parts[:parts]:
            slope = scratch.parts[number].slope * np.float32(batch.counts[word])
            for index in range(batch.cells.offsets[number], batch.cells.offsets[number + 1]):
                cell = batch.cells.values[index]
                weight = weights[cell.column]
                if weight.seen != turn:
                    weight.seen, weight.slope = turn, weight.pull * (weight.value - weight.prior)
                    scratch.own_columns[count] = cell.column
                    count += 1
                weight.slope += slope * cell.amount
        for column in scratch.own_columns[:count]:
            weight = weights[column]
            if rate == 0:
                weight.squares += 1
            elif weight.pull > 0:
                weight.squares += weight.slope * weight.slope
                weight.value -= np.float32(rate) * weight.slope / np.sqrt(weight.squares)
