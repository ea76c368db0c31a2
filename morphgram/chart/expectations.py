"""Expected rule counts, by running the chart backwards.

A rule's expected count is its weight times the derivative of the log-likelihood by that weight.
So the outside pass is the chart's own terms and closure steps in reverse order.
"""

from collections.abc import Iterator

import numpy as np

from morphgram.arrays.kernels import inner_kernel, lean_kernel
from morphgram.arrays.ragged import unpack_rows
from morphgram.chart.grammar import (
    ONE_SYMBOL,
    TOKEN_ALONE,
    TOKEN_FIRST,
    TOKEN_LAST,
    TWO_SYMBOLS,
    Grammar,
)
from morphgram.chart.inside import Chart, cell_of, fill, list_terms, list_ways, new_chart
from morphgram.chart.rules import Rules


def chart_counts(
    grammar: Grammar, arcs: np.ndarray, offsets: np.ndarray, sizes: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each lattice's log-probability; and the expected counts, over all of them, of each of the
    summing grammar's rules and then of each category at the top.
    """
    chart = new_chart(grammar, offsets, sizes)
    totals, counts = np.empty(len(sizes)), np.zeros(len(grammar.rules) + grammar.categories)
    _count_each(
        grammar, chart, np.empty_like(chart.values), arcs, offsets, sizes, weights, totals, counts
    )
    return totals, counts


def chart_numbers(grammar: Grammar, rules: Rules) -> np.ndarray:
    """Where each rule stands in the chart's form of an unsmoothed grammar, binarised or not."""
    table = grammar.rules[["parent", "shape", "key", "other"]].tolist()
    parts = {rule[0]: rule for rule in table if rule[0] >= grammar.categories}

    def below(symbol: int) -> Iterator[int]:
        return children(*parts[symbol]) if symbol in parts else iter([~symbol])

    def children(_parent: int, shape: int, key: int, other: int) -> Iterator[int]:
        if shape == TOKEN_LAST:
            yield from below(other)
        yield from below(key) if shape in (TWO_SYMBOLS, ONE_SYMBOL) else [key]
        if shape in (TOKEN_FIRST, TWO_SYMBOLS):
            yield from below(other)

    numbers = {(rule[0], *children(*rule)): number for number, rule in enumerate(table)}
    return np.array([numbers[tuple(row)] for row in unpack_rows(rules.rows)])


@lean_kernel
def _count_each(
    grammar: Grammar,
    chart: Chart,
    outside: np.ndarray,
    arcs: np.ndarray,
    offsets: np.ndarray,
    sizes: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    counts: np.ndarray,
) -> None:
    """`outside` is scaled so that its product with a chart value is an expected count."""
    for word in range(len(sizes)):
        own, nodes = arcs[offsets[word] : offsets[word + 1]], sizes[word]
        totals[word] = fill(grammar, chart, own, nodes)
        if totals[word] == -np.inf:
            continue
        whole = cell_of(0, nodes - 1)
        outside[: cell_of(0, nodes)] = 0
        share = weights[word] * np.exp(chart.scales[whole] - totals[word])
        for category in range(grammar.categories):
            outside[whole, category] = share * grammar.top[category]
            gained = outside[whole, category] * chart.values[whole, category]
            counts[len(grammar.rules) + category] += gained
        for end in range(nodes - 1, 0, -1):
            for start in range(end):
                if chart.scales[cell_of(start, end)] > -np.inf:
                    _pass_down(grammar, chart, outside, own, start, end, counts)


@inner_kernel
def _pass_down(
    grammar: Grammar,
    chart: Chart,
    outside: np.ndarray,
    arcs: np.ndarray,
    start: int,
    end: int,
    counts: np.ndarray,
) -> None:
    """Counts the rules that cover a span, and passes their counts on to their children."""
    cell = cell_of(start, end)
    here = outside[cell]
    for index in range(len(grammar.closure) - 1, -1, -1):
        step = grammar.closure[index]
        here[step.source] += step.weight * here[step.target]
    for index in range(grammar.groups[grammar.tokens + grammar.symbols], len(grammar.rules)):
        rule = grammar.rules[index]
        counts[index] += here[rule.parent] * rule.weight * chart.values[cell, rule.key]
    ways, _ = list_ways(chart, arcs, start, end)
    terms = list_terms(grammar, chart, arcs, start, end, ways, chart.scales[cell])
    for term in chart.terms[:terms]:
        rule = grammar.rules[term.rule]
        count = here[rule.parent] * term.value
        counts[term.rule] += count
        if rule.shape == TOKEN_ALONE:
            continue
        if rule.shape == TWO_SYMBOLS:
            left, beside = cell_of(start, term.via), cell_of(term.via, end)
            outside[left, rule.key] += count / chart.values[left, rule.key]
        elif rule.shape == TOKEN_FIRST:
            beside = cell_of(arcs[term.via].target, end)
        else:
            beside = cell_of(start, arcs[term.via].source)
        outside[beside, rule.other] += count / chart.values[beside, rule.other]
