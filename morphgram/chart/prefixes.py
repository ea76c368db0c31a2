"""Exact prefix probabilities: the mass of all the words that begin with some morphemes.

Each symbol gets a twin, which derives every beginning of what the symbol derives. The twins are
ordinary symbols, so one pass of the chart gives every prefix.
"""

import numpy as np

from morphgram.arrays.kernels import lean_kernel
from morphgram.arrays.ragged import offsets_of
from morphgram.chart.closure import closure_steps
from morphgram.chart.grammar import (
    ONE_SYMBOL,
    RULE,
    TOKEN_ALONE,
    TOKEN_FIRST,
    TOKEN_LAST,
    TWO_SYMBOLS,
    Grammar,
)
from morphgram.chart.inside import Chart, cell_of, fill, new_chart
from morphgram.segmentation.lattice import Lattices


def right_masses(grammar: Grammar, finite_mass: np.ndarray) -> np.ndarray:
    """By symbol, the mass of its finite trees, if it is a category or ANY; otherwise 1.

    No other symbol is ever the second child of a rule.
    """
    masses = np.ones(grammar.symbols)
    masses[: grammar.categories + 1] = [*finite_mass, finite_mass.sum()]
    return masses


def with_twins(grammar: Grammar, finite_mass: np.ndarray) -> Grammar:
    """The summing grammar, in which symbol s has the twin `grammar.symbols + s`."""
    size, mass = grammar.symbols, right_masses(grammar, finite_mass)
    rules = grammar.rules[(grammar.rules["weight"] > 0) & (mass[grammar.rules["parent"]] > 0)]
    shape = rules["shape"]
    # A prefix ends in a rule's last child...
    late = rules.copy()
    late["other"][np.isin(shape, (TOKEN_FIRST, TWO_SYMBOLS))] += size
    late["key"][shape == ONE_SYMBOL] += size
    # ...or in the first of two, and then the second may be anything.
    early = rules[np.isin(shape, (TOKEN_FIRST, TOKEN_LAST, TWO_SYMBOLS))]
    shape = early["shape"].copy()
    early["weight"] *= np.where(shape == TOKEN_LAST, 1, mass[early["other"]])
    first_symbol = np.where(shape == TOKEN_LAST, early["other"], early["key"])
    early["key"] = np.where(shape == TOKEN_FIRST, early["key"], size + first_symbol)
    early["shape"], early["other"] = np.where(shape == TOKEN_FIRST, TOKEN_ALONE, ONE_SYMBOL), 0
    twins = np.concatenate([late, early[early["weight"] > 0]])
    twins["parent"] += size
    return _regrouped(grammar, np.concatenate([rules, twins], dtype=RULE), 2 * size)


def _regrouped(grammar: Grammar, rules: np.ndarray, symbols: int) -> Grammar:
    is_unary = rules["shape"] == ONE_SYMBOL
    # The chart meets unary rules only in the closure.
    unary, rules = rules[is_unary], rules[~is_unary]
    group = rules["key"] + grammar.tokens * (rules["shape"] == TWO_SYMBOLS)
    sizes = np.bincount(group, minlength=grammar.tokens + 2 * symbols)
    return grammar._replace(
        symbols=symbols,
        rules=rules[np.argsort(group, kind="stable")],
        groups=offsets_of(sizes),
        largest_group=int(sizes.max()),
        closure=closure_steps(unary[["parent", "key", "weight"]].tolist(), False),
    )


def prefix_logprobs(twinned: Grammar, lattices: Lattices) -> np.ndarray:
    """For each linear lattice in turn: its prefixes of 1, 2, ... morphemes, and the whole word."""
    arcs, offsets, sizes, _ = lattices
    found = np.empty(sizes.sum())
    _fill_each(twinned, new_chart(twinned, offsets, sizes), arcs, offsets, sizes, found)
    return found


@lean_kernel
def _fill_each(
    grammar: Grammar,
    chart: Chart,
    arcs: np.ndarray,
    offsets: np.ndarray,
    sizes: np.ndarray,
    found: np.ndarray,
) -> None:
    done = 0
    for word in range(len(sizes)):
        whole = fill(grammar, chart, arcs[offsets[word] : offsets[word + 1]], sizes[word])
        for end in range(1, sizes[word]):
            cell, total = cell_of(0, end), 0.0
            if chart.scales[cell] > -np.inf:
                for category in range(grammar.categories):
                    twin = grammar.symbols // 2 + category
                    total += grammar.top[category] * chart.values[cell, twin]
            found[done + end - 1] = chart.scales[cell] + np.log(total)
        done += sizes[word]
        found[done - 1] = whole
