"""Impugnment: a rule is worth no more than its record outside any narrower rule for its change."""

from collections.abc import Iterator, Sequence

import numpy as np

from morphgram.formalisms.mgl.contexts import EDGE, MORE, Tails
from morphgram.formalisms.mgl.index import Cell
from morphgram.formalisms.mgl.learning import Rules
from morphgram.formalisms.mgl.matching import Matcher
from morphgram.formalisms.mgl.statistics import limit, quantiles


def ceilings(
    rules: Rules, counts: np.ndarray, cells: Sequence[Cell], tails: Tails, confidence: float
) -> np.ndarray:
    """For each rule, the least upper confidence limit of what a narrower rule leaves of it."""
    scope, hits = counts[0].astype(np.int64), counts[1]
    changes = int(rules.change.max(initial=0)) + 1
    numbers = {cell: number for number, cell in enumerate(cells)}
    wider = [list(_wider_cells(cell, numbers, tails)) for cell in cells]
    # A narrower rule is tried on a wider cell as a word would be. Many look the same from there.
    narrower: set[tuple[int, int, int, float]] = set()
    columns = (
        rules.cell.tolist(),
        rules.change.tolist(),
        rules.tails,
        scope.tolist(),
        hits.tolist(),
    )
    for cell, change, both, *record in zip(*columns, strict=True):
        left, right = tails.apart(both)
        more = tails.both(MORE * (left != EDGE), MORE * (right != EDGE))
        for other, literal, own, next_to_tail in wider[cell]:
            bits = literal | both & own | more & next_to_tail
            narrower.add((other * changes + change, bits, *record))

    ceiling = np.ones(len(scope))
    if not narrower:
        return ceiling
    keys, bit_sets, *records = zip(*narrower, strict=True)
    inner_scope, inner_hits = map(np.array, records)
    matcher = Matcher(rules.tails, bit_sets, np.full(len(keys), -1), 2 * tails.width)
    t = quantiles(np.arange(scope.max() + 1), confidence)
    rule_keys = rules.cell * changes + rules.change
    for inner, outer in matcher.fits(rule_keys, np.array(keys), np.arange(len(keys))):
        rest = scope[outer] - inner_scope[inner]
        # The two may apply at different sites of a word, so hits need not nest as scopes do.
        rest_hits = np.clip(hits[outer] - inner_hits[inner], 0, rest)
        np.minimum.at(ceiling, outer, limit(rest_hits, rest, t[rest]))
    return ceiling


def _wider_cells(cell: Cell, numbers: dict[Cell, int], tails: Tails) -> Iterator[tuple[int, ...]]:
    """The cells whose literals begin this one's, itself included.

    With each come the bits of the next literals, and masks of the sides on which a rule's own tail
    comes next, or comes after one literal.
    """
    frame, left, right = cell
    for i in range(len(left) + 1):
        for j in range(len(right) + 1):
            if (frame, left[:i], right[:j]) in numbers:
                rests = left[i : i + 2], right[j : j + 2]
                yield (
                    numbers[frame, left[:i], right[:j]],
                    tails.both(*(tails[rest] if rest else 0 for rest in rests)),
                    tails.both(*(tails.anything * (not rest) for rest in rests)),
                    tails.both(*(MORE * (len(rest) == 1) for rest in rests)),
                )
