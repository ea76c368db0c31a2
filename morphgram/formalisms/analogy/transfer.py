"""Aligns a new base with every known one, and carries each known word's edits over to it."""

import numpy as np

from morphgram.arrays.kernels import kernel, lean_kernel
from morphgram.arrays.ragged import Ragged
from morphgram.phonology import UNSPECIFIED
from morphgram.phonology.alphabet import MAX_SEGMENTS

# Costs are whole numbers of this unit, so that ties between alignments are exact.
UNIT = 2.0**-20


def segment_distances(features: np.ndarray, known: np.ndarray) -> np.ndarray:
    """How much a segment differs from another with each row of `known`, from 0 to 1.

    It is the mean difference over the features that either segment specifies. A scalar feature
    counts in proportion to its range in `known`. Being another segment is one more difference.
    """
    own, other = features != UNSPECIFIED, known != UNSPECIFIED
    highest = known.max(0)
    ranges = (highest - np.where(other, known, highest).min(0)).clip(1)
    gaps = np.where(own & other, np.minimum(abs(features - known) / ranges, 1), own != other)
    return (gaps.sum(1) + 1) / ((own | other).sum(1) + 1)


def mean_distance(kinds: np.ndarray, counts: np.ndarray) -> float:
    """That between two different segments, where so many have each row of features."""
    total = 0.0
    for kind, count in enumerate(counts.tolist()):
        distances = segment_distances(kinds[kind], kinds)
        total += count * (distances @ counts - distances[kind])
    size = int(counts.sum())
    return total / (size * (size - 1)) if size > 1 else 1


@kernel
def analogize(
    base: np.ndarray,
    swaps: np.ndarray,
    gaps: np.ndarray,
    bases: Ragged,
    derived: Ragged,
    edits: Ragged,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each known word's distance from `base`, and the output that it suggests, or -1 for none.

    The distinct outputs follow, as the arrays of a `Ragged`. `swaps[s, j]` is the cost of aligning
    the segment `s` with `base[j]`. `gaps[2 * j + 1]` is that of leaving `base[j]` unaligned, and
    `gaps[2 * j]` that of an unaligned segment of the known word just before it.
    """
    count, m = len(bases.offsets) - 1, len(base)
    distances = np.empty(count, np.int64)
    suggested = np.full(count, -1, np.int64)
    costs = np.zeros((MAX_SEGMENTS + 1, m + 1), np.int64)
    for j in range(m):
        costs[0, j + 1] = costs[0, j] + gaps[2 * j + 1]
    reach = np.empty((MAX_SEGMENTS + 1, 2), np.int64)
    outputs = np.empty(len(derived.values) + count * m, np.int32)
    starts = np.zeros(count + 1, np.int64)
    slots = np.full(2 * count + 1, -1, np.int64)
    found = 0
    previous = bases.values[:0]
    for word in range(count):
        known = bases.values[bases.offsets[word] : bases.offsets[word + 1]]
        # The words are sorted, so the rows for the start shared with the last one still hold.
        shared = 0
        while shared < min(len(known), len(previous)) and known[shared] == previous[shared]:
            shared += 1
        for i in range(shared, len(known)):
            cost = costs[i + 1, 0] = costs[i, 0] + gaps[0]
            for j in range(m):
                above = min(costs[i, j] + swaps[known[i], j], costs[i, j + 1] + gaps[2 * j + 2])
                cost = costs[i + 1, j + 1] = min(above, cost + gaps[2 * j + 1])
        distances[word], previous = costs[len(known), m], known
        spans = edits.values[edits.offsets[word] : edits.offsets[word + 1]]
        model = derived.values[derived.offsets[word] : derived.offsets[word + 1]]
        if len(spans) > 1 or (len(spans) and spans[0, 1] > 0 and spans[0, 0] < len(known)):
            _trace(known, m, costs, swaps, gaps, reach)
        size = _carry_over(base, known, model, spans, reach, outputs[starts[found] :])
        if size:
            starts[found + 1] = starts[found] + size
            suggested[word] = _intern(outputs, starts, found, slots)
            found += suggested[word] == found
    return distances, suggested, outputs[: starts[found]], starts[: found + 1]


@lean_kernel
def _trace(
    known: np.ndarray,
    j: int,
    costs: np.ndarray,
    swaps: np.ndarray,
    gaps: np.ndarray,
    reach: np.ndarray,
) -> None:
    """`reach[i]` gets the first and last places in the base aligned with place `i` of `known`."""
    i = len(known)
    reach[i, 0] = reach[i, 1] = j
    while i:
        if j and costs[i, j] == costs[i - 1, j - 1] + swaps[known[i - 1], j - 1]:
            i, j = i - 1, j - 1
            reach[i, 1] = j
        elif costs[i, j] == costs[i - 1, j] + gaps[2 * j]:
            i -= 1
            reach[i, 1] = j
        else:
            j -= 1
        reach[i, 0] = j


@lean_kernel
def _carry_over(
    base: np.ndarray,
    known: np.ndarray,
    model: np.ndarray,
    spans: np.ndarray,
    reach: np.ndarray,
    output: np.ndarray,
) -> int:
    """Solves known : model = base : output. Returns the output's length, or 0 if there is none."""
    m, n = len(base), len(known)
    size = done = kept = 0
    for edit in range(len(spans)):
        start, end = spans[edit, 0], spans[edit, 1]
        # An edit at an edge stays there if it can. Any other goes where the alignment puts it.
        if start == 0 and end == n:
            if not _same(base, known):
                return 0
            left, right, kept = 0, m, 1
        elif end == n and end - start < m and _same(base[m - end + start :], known[start:]):
            left, right = m - end + start, m
        elif start == 0 and _same(base[:end], known[:end]):
            left, right = 0, end
        else:
            left = reach[start, 1]
            right = reach[end, 0] if end > start else left
            if right == left and end > start:
                return 0
        if left < done:
            return 0
        size = _append(output, size, base[done:left])
        size = _append(output, size, model[spans[edit, 2] : spans[edit, 3]])
        kept, done = kept + left - done, right
    return _append(output, size, base[done:]) if kept or done < m else 0


@lean_kernel
def _intern(outputs: np.ndarray, starts: np.ndarray, new: int, slots: np.ndarray) -> int:
    """The number of the first output that equals the output `new`, by a hash table."""
    form = outputs[starts[new] : starts[new + 1]]
    code = 0
    for segment in form:
        code = (code * 1_000_003 + segment) & 0xFFFFFFFF
    slot = code % len(slots)
    while slots[slot] >= 0:
        if _same(form, outputs[starts[slots[slot]] : starts[slots[slot] + 1]]):
            return slots[slot]
        slot = (slot + 1) % len(slots)
    slots[slot] = new
    return new


@lean_kernel
def _same(first: np.ndarray, second: np.ndarray) -> bool:
    shared = 0
    while shared < min(len(first), len(second)) and first[shared] == second[shared]:
        shared += 1
    return shared == len(first) == len(second)


@lean_kernel
def _append(output: np.ndarray, size: int, segments: np.ndarray) -> int:
    for index in range(len(segments)):
        output[size + index] = segments[index]
    return size + len(segments)
