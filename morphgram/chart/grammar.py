"""The grammar in the form that the chart reads: binary, sparse, and closed under conversion.

Unseen rules are never listed. Two further symbols stand for all of them: ANY rewrites as any
category, and UNSEEN as any root, any affix beside ANY, ANY ANY, or ANY. A category rewrites as
UNSEEN with its floor probability. No tree shows either, nor those that binarise flat rules.
"""

from typing import NamedTuple

import numpy as np

from corpora_tools.errors import ModelError
from corpora_tools.trees import BUILT_CLASS, PREFIX, ROOT, SUFFIX
from morphgram.arrays.ragged import offsets_of
from morphgram.chart.closure import closure_steps
from morphgram.chart.rules import Rules
from morphgram.chart.smoothing import Smoothed
from morphgram.segmentation import Vocabulary
from morphgram.segmentation.tokens import ROLES

# The shapes of a rule's right-hand side. The first three equal the role of their token.
TOKEN_FIRST, TOKEN_ALONE, TOKEN_LAST = PREFIX, ROOT, SUFFIX
TWO_SYMBOLS, ONE_SYMBOL = 3, 4

# `key` is the token, or else the first symbol; `other` is the symbol beside it.
RULE = np.dtype(
    [("parent", "i4"), ("shape", "i4"), ("key", "i4"), ("other", "i4"), ("weight", "f8")]
)


class Grammar(NamedTuple):
    """A grammar over a semiring, which adds by + or, if `is_max`, by taking the greater."""

    is_max: bool
    categories: int  # the symbols below this; ANY and UNSEEN come next
    symbols: int
    tokens: int
    # Grouped by token, then TWO_SYMBOLS rules by first symbol, then ONE_SYMBOL rules by parent.
    rules: np.ndarray
    groups: np.ndarray
    largest_group: int
    closure: np.ndarray
    top: np.ndarray


def compile_grammar(
    rules: Rules, smoothed: Smoothed, vocabulary: Vocabulary, further_forms: int = 0
) -> tuple[Grammar, Grammar, np.ndarray]:
    """The grammars for sums and for best trees, and the mass of each category's finite trees.

    Rules may name `further_forms` after the vocabulary's. No unseen rule has those.
    """
    has_role = np.vstack([vocabulary.has_role, np.zeros((further_forms, ROLES), bool)])
    size, tokens = len(rules.categories), has_role.size
    plain = _plain_rules(rules, smoothed)
    flat, symbols = _binarise_flat_rules(rules, smoothed, size + 2)
    maximised = np.concatenate([plain, flat, _unseen_rules(smoothed.floor, has_role)])
    # A sum reaches a seen rule both by itself and through UNSEEN, so it takes the count alone.
    summed = maximised.copy()
    summed["weight"][: len(plain)] -= smoothed.floor[plain["parent"]]
    if len(hosts := _hosts_of_new_roots(rules, vocabulary)) and smoothed.floor.any():
        # The best trees leave out those with a new root elsewhere. The sums are as ever.
        new_root = vocabulary.unknown_token
        is_new_root = (maximised["shape"] == TOKEN_ALONE) & (maximised["key"] == new_root)
        maximised["weight"][is_new_root] = 0
        hosted = _table(hosts, TOKEN_ALONE, new_root, 0, smoothed.floor[hosts])
        maximised = np.append(maximised, hosted)
        summed = np.append(summed, _table(hosts, TOKEN_ALONE, new_root, 0, 0))
    mass = _finite_mass(summed, symbols)[:size]
    if smoothed.top @ mass < 1e-300:
        raise ModelError("the grammar derives no word")
    group = np.select(
        [summed["shape"] == ONE_SYMBOL, summed["shape"] == TWO_SYMBOLS],
        [tokens + symbols + summed["parent"], tokens + summed["key"]],
        summed["key"],
    )
    order = np.argsort(group, kind="stable")
    group_sizes = np.bincount(group, minlength=tokens + 2 * symbols)

    def over_semiring(table: np.ndarray, is_max: bool) -> Grammar:
        unary = table[(table["shape"] == ONE_SYMBOL) & (table["weight"] > 0)]
        return Grammar(
            is_max,
            size,
            symbols,
            tokens,
            table[order],
            offsets_of(group_sizes),
            max(size, int(group_sizes.max())),
            closure_steps(unary[["parent", "key", "weight"]].tolist(), is_max),
            smoothed.top / (smoothed.top @ mass),
        )

    return over_semiring(summed, False), over_semiring(maximised, True), mass


def _hosts_of_new_roots(rules: Rules, vocabulary: Vocabulary) -> np.ndarray:
    """The categories that have roots, if some of the others are inferred classes of built words.

    Smoothing favours small categories, so a new root would most often get one of those labels.
    """
    values, offsets = rules.rows
    child = values[offsets[:-1] + 1]
    is_root = (np.diff(offsets) == 2) & (child >= 0) & (child < vocabulary.unknown_token)
    hosts = np.unique(values[offsets[:-1]][is_root])
    others = np.delete(np.array(rules.categories, object), hosts)
    is_inferred = vocabulary.script.case is not None and any(map(BUILT_CLASS.fullmatch, others))
    return hosts if is_inferred else hosts[:0]


def _table(*columns: np.ndarray | float) -> np.ndarray:
    broadcast = np.broadcast_arrays(*map(np.atleast_1d, columns))
    table = np.empty(len(broadcast[0]), RULE)
    for name, column in zip(RULE.names or (), broadcast, strict=True):
        table[name] = column
    return table


def _plain_rules(rules: Rules, smoothed: Smoothed) -> np.ndarray:
    values, offsets = rules.rows
    plain = ~smoothed.is_flat
    heads, ends = offsets[:-1][plain], offsets[1:][plain]
    parent, first, last = values[heads], values[heads + 1], values[ends - 1]
    is_single = ends - heads == 2
    shape = np.select(
        [is_single & (first >= 0), is_single, first >= 0, last >= 0],
        [TOKEN_ALONE, ONE_SYMBOL, TOKEN_FIRST, TOKEN_LAST],
        TWO_SYMBOLS,
    )
    key = np.select([first >= 0, last >= 0], [first, last], ~first)
    other = np.where(is_single, 0, np.where(shape == TOKEN_LAST, ~first, ~last))
    return _table(parent, shape, key, other, smoothed.seen[plain])


def _binarise_flat_rules(rules: Rules, smoothed: Smoothed, symbols: int) -> tuple[np.ndarray, int]:
    """Gives each distinct start of a flat rule a new symbol, counting up from `symbols`."""
    values, offsets = rules.rows
    starts: dict[tuple[int, int, int], int] = {}
    table = []

    def symbol_for(*right_side: int) -> int:
        if right_side not in starts:
            starts[right_side] = symbols + len(starts)  # type: ignore[index]
            table.append((starts[right_side], *right_side, 1.0))  # type: ignore[index]
        return starts[right_side]  # type: ignore[index]

    def followed_by(symbol: int, child: int) -> tuple[int, int, int]:
        return (TOKEN_LAST, child, symbol) if child >= 0 else (TWO_SYMBOLS, symbol, ~child)

    for rule in np.flatnonzero(smoothed.is_flat).tolist():
        parent, first, *middle, last = values[offsets[rule] : offsets[rule + 1]].tolist()
        symbol = symbol_for(TOKEN_ALONE, first, 0) if first >= 0 else ~first
        for child in middle:
            symbol = symbol_for(*followed_by(symbol, child))
        table.append((parent, *followed_by(symbol, last), smoothed.seen[rule]))
    return np.array(table, RULE), symbols + len(starts)


def _unseen_rules(floor: np.ndarray, has_role: np.ndarray) -> np.ndarray:
    if not floor.any():
        return np.empty(0, RULE)
    categories, any_, unseen = np.arange(len(floor)), len(floor), len(floor) + 1
    tokens = np.flatnonzero(has_role)
    return np.concatenate(
        [
            _table(unseen, tokens % ROLES, tokens, any_, 1),
            _table(unseen, TWO_SYMBOLS, any_, any_, 1),
            _table(unseen, ONE_SYMBOL, any_, 0, 1),
            _table(any_, ONE_SYMBOL, categories, 0, 1),
            _table(categories, ONE_SYMBOL, unseen, 0, floor),
        ]
    )


def _finite_mass(table: np.ndarray, symbols: int) -> np.ndarray:
    """The least solution of mass(A) = sum of weight * mass(children): 1 unless trees can run on."""
    # The extra symbol has mass 1, and stands in for tokens and absent children.
    first = np.where(table["shape"] >= TWO_SYMBOLS, table["key"], symbols)
    second = np.where(np.isin(table["shape"], (TOKEN_ALONE, ONE_SYMBOL)), symbols, table["other"])
    shape = (symbols + 1,) * 3
    cells = np.ravel_multi_index((table["parent"], first, second), shape)
    cells, inverse = np.unique(cells, return_inverse=True)
    weight = np.bincount(inverse, table["weight"])
    parent, first, second = np.unravel_index(cells, shape)
    mass = np.append(np.zeros(symbols), 1)
    precision = 1e-12
    for iteration in range(2100):
        gain = np.bincount(parent, weight * mass[first] * mass[second], symbols + 1) - mass
        gain[symbols] = 0
        if (gain <= 2e-15 * mass).all():
            break
        if iteration >= 2000:
            # Close to a critical grammar plain iteration crawls, and Newton's method does not.
            # The root is nearly double there, so only half of its digits can be found.
            precision = 2e-7
            slope = np.eye(symbols + 1)
            np.subtract.at(slope, (parent, first), weight * mass[second])
            np.subtract.at(slope, (parent, second), weight * mass[first])
            gain = np.linalg.lstsq(slope, gain, rcond=None)[0]
        mass += gain
    return np.where(np.abs(mass - 1) < precision, 1, mass)
