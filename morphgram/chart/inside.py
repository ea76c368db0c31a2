"""The chart: CKY over a lattice of tokens, in the grammar's semiring.

A cell holds its values divided by the greatest, whose logarithm is the cell's scale. So sums need
no logarithms, and long words do not underflow.
"""

from typing import NamedTuple

import numpy as np

from morphgram.arrays.kernels import inlined_kernel, inner_kernel, lean_kernel
from morphgram.chart.grammar import TOKEN_ALONE, TOKEN_FIRST, TOKEN_LAST, TWO_SYMBOLS, Grammar
from morphgram.segmentation.lattice import Lattices

# A way to cover a span: an arc with or without a cell beside it, or two cells. `via` is the arc, or
# the node between the two cells, and `cell` is the cell beside the arc.
WAY = np.dtype([("shape", "i8"), ("via", "i8"), ("cell", "i8"), ("scale", "f8")])
# A rule used in one of those ways, and what that gives its parent.
TERM = np.dtype([("rule", "i4"), ("via", "i4"), ("value", "f8")])


class Chart(NamedTuple):
    values: np.ndarray  # by cell and symbol
    scales: np.ndarray
    ways: np.ndarray
    terms: np.ndarray


def new_chart(grammar: Grammar, offsets: np.ndarray, sizes: np.ndarray) -> Chart:
    """Room for any of a batch's lattices. Memory that no word reaches is never touched."""
    nodes, arcs = int(sizes.max(initial=1)), int(np.diff(offsets).max(initial=1))
    binary = grammar.groups[grammar.tokens + grammar.symbols] - grammar.groups[grammar.tokens]
    terms = nodes * binary + (arcs + 1) * grammar.largest_group
    cells = nodes * (nodes + 1) // 2
    return Chart(
        np.empty((cells, grammar.symbols)),
        np.empty(cells),
        np.empty(nodes + arcs, WAY),
        np.empty(terms, TERM),
    )


@inner_kernel
def cell_of(start: int, end: int) -> int:
    return (end * (end - 1) >> 1) + start


@inner_kernel
def plus(is_max: bool, left: float, right: float) -> float:
    return max(left, right) if is_max else left + right


@inlined_kernel
def list_ways(chart: Chart, arcs: np.ndarray, start: int, end: int) -> tuple[int, float]:
    """Fills `chart.ways` for a span. Returns their count and their greatest scale."""
    count, greatest = 0, -np.inf
    for via in range(len(arcs)):
        arc = arcs[via]
        if arc.source >= end:
            break
        if arc.source == start and arc.target == end:
            shape, cell, scale = TOKEN_ALONE, 0, 0.0
        elif arc.source == start and arc.target < end:
            shape, cell = TOKEN_FIRST, cell_of(arc.target, end)
            scale = chart.scales[cell]
        elif arc.source > start and arc.target == end:
            shape, cell = TOKEN_LAST, cell_of(start, arc.source)
            scale = chart.scales[cell]
        else:
            continue
        scale += arc.spelling + arc.root
        if scale > -np.inf:
            way = chart.ways[count]
            way.shape, way.via, way.cell, way.scale = shape, via, cell, scale
            count, greatest = count + 1, max(greatest, scale)
    for via in range(start + 1, end):
        scale = chart.scales[cell_of(start, via)] + chart.scales[cell_of(via, end)]
        if scale > -np.inf:
            way = chart.ways[count]
            way.shape, way.via, way.scale = TWO_SYMBOLS, via, scale
            count, greatest = count + 1, max(greatest, scale)
    return count, greatest


@inlined_kernel
def list_terms(
    grammar: Grammar, chart: Chart, arcs: np.ndarray, start: int, end: int, ways: int, scale: float
) -> int:
    """Fills `chart.terms` from the ways just listed, in units of `scale`. Returns their count."""
    count = 0
    for way in chart.ways[:ways]:
        factor = np.exp(way.scale - scale)
        if way.shape == TWO_SYMBOLS:
            left, right = cell_of(start, way.via), cell_of(way.via, end)
            first, last = grammar.tokens, grammar.tokens + grammar.symbols
        else:
            left = right = way.cell
            first, last = arcs[way.via].token, arcs[way.via].token + 1
        for index in range(grammar.groups[first], grammar.groups[last]):
            rule = grammar.rules[index]
            if rule.shape != way.shape:
                continue
            value = factor * rule.weight
            if way.shape != TOKEN_ALONE:
                value *= chart.values[right, rule.other]
            if way.shape == TWO_SYMBOLS:
                value *= chart.values[left, rule.key]
            term = chart.terms[count]
            term.rule, term.via, term.value = index, way.via, value
            count += value > 0
    return count


@inner_kernel
def fill(grammar: Grammar, chart: Chart, arcs: np.ndarray, nodes: int) -> float:
    """Fills the chart for one lattice, and returns the logarithm of the whole word's value."""
    for end in range(1, nodes):
        for start in range(end - 1, -1, -1):
            cell = cell_of(start, end)
            chart.scales[cell] = -np.inf
            ways, scale = list_ways(chart, arcs, start, end)
            terms = list_terms(grammar, chart, arcs, start, end, ways, scale)
            if terms == 0:
                continue
            values = chart.values[cell]
            values[:] = 0
            for term in chart.terms[:terms]:
                parent = grammar.rules[term.rule].parent
                values[parent] = plus(grammar.is_max, values[parent], term.value)
            for step in grammar.closure:
                gained = step.weight * values[step.source]
                values[step.target] = plus(grammar.is_max, values[step.target], gained)
            greatest = 0.0
            for value in values:
                greatest = max(greatest, value)
            for symbol in range(len(values)):
                values[symbol] /= greatest
            chart.scales[cell] = scale + np.log(greatest)
    if nodes < 2 or chart.scales[cell_of(0, nodes - 1)] == -np.inf:
        return -np.inf
    whole, total = cell_of(0, nodes - 1), 0.0
    for category in range(grammar.categories):
        total = plus(grammar.is_max, total, grammar.top[category] * chart.values[whole, category])
    return chart.scales[whole] + np.log(total)


@lean_kernel
def _fill_each(
    grammar: Grammar,
    chart: Chart,
    arcs: np.ndarray,
    offsets: np.ndarray,
    sizes: np.ndarray,
    totals: np.ndarray,
) -> None:
    for word in range(len(sizes)):
        totals[word] = fill(grammar, chart, arcs[offsets[word] : offsets[word + 1]], sizes[word])


def log_totals(grammar: Grammar, lattices: Lattices) -> np.ndarray:
    """For each lattice, the logarithm of the sum, or the greatest, of its trees' probabilities."""
    arcs, offsets, sizes, _ = lattices
    totals = np.empty(len(sizes))
    _fill_each(grammar, new_chart(grammar, offsets, sizes), arcs, offsets, sizes, totals)
    return totals
