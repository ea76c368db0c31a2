"""Closes a chart cell under unary rules exactly, cycles included."""

import heapq
import operator
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from corpora_tools.errors import ModelError

STEP = np.dtype([("target", "i4"), ("source", "i4"), ("weight", "f8")])
# Categories that all convert to one another take a third of the cube of their number: 240 fit.
MAX_LINKS = 5_000_000


def closure_steps(unary: Iterable[tuple[int, int, float]], is_max: bool) -> np.ndarray:
    """Steps `cell[target] += weight * cell[source]` that turn b into the x of x = b + Ux.

    This is Gaussian elimination in the semiring, on rules given as (parent, child, weight). Taking
    the least connected symbol first keeps the steps about as few as the rules.
    """
    plus = max if is_max else operator.add
    children: dict[int, dict[int, float]] = defaultdict(dict)
    parents: dict[int, set[int]] = defaultdict(set)

    def link(parent: int, child: int, weight: float) -> None:
        children[parent][child] = plus(children[parent].get(child, 0.0), weight)
        parents[child].add(parent)

    def degree(symbol: int) -> int:
        return len(children[symbol]) * len(parents[symbol])

    for rule in unary:
        link(*rule)
    queue = sorted((degree(symbol), symbol) for symbol in {*children, *parents})
    forward, backward, links = [], [], 0
    while queue:
        queued_degree, pivot = heapq.heappop(queue)
        if degree(pivot) > queued_degree:
            heapq.heappush(queue, (degree(pivot), pivot))
            continue
        if (links := links + degree(pivot)) > MAX_LINKS:
            raise ModelError(
                f"so many categories convert to one another that they pass the limit of "
                f"{MAX_LINKS:,} links: merge some categories, or drop some conversions"
            )
        row = children.pop(pivot)
        loop = row.pop(pivot, 0.0)
        if loop >= 1:
            raise ModelError("some categories only ever convert to one another, and give no word")
        if loop and not is_max:
            forward.append((pivot, pivot, loop / (1 - loop)))
            row = {child: weight / (1 - loop) for child, weight in row.items()}
        for child, weight in row.items():
            backward.append((pivot, child, weight))
            parents[child].discard(pivot)
        for parent in sorted(parents.pop(pivot) - {pivot}):
            through = children[parent].pop(pivot)
            forward.append((parent, pivot, through))
            for child, weight in row.items():
                link(parent, child, through * weight)
    return np.array(forward + backward[::-1], STEP)
