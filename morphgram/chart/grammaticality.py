"""Whether a tree uses only combinations that the treebank has."""

import numpy as np

from corpora_tools.trees import ROOT
from morphgram.arrays.hashing import SEED, add, lookup, mix, new_table
from morphgram.arrays.kernels import kernel
from morphgram.arrays.ragged import Ragged, pack_rows
from morphgram.chart.rules import Rules
from morphgram.chart.trees import CLOSE, OPEN
from morphgram.segmentation.tokens import ROLES

_RULE, _BASE, _FREE = SEED, SEED + 1, SEED + 2
# Any root may undergo a conversion that makes this share of a category, and at least so many words.
# In the English treebank, nouns make about a tenth of the verbs, and no other conversion 1%.
FREE_SHARE, FREE_WORDS = 0.03, 100


def free_conversions(rules: Rules) -> list[tuple[int, int]]:
    """Each as the category that it makes, and the category of its base."""
    values, offsets = rules.rows
    parents, children = values[offsets[:-1]], values[offsets[:-1] + 1]
    enough = np.maximum(FREE_SHARE * np.bincount(parents, rules.counts)[parents], FREE_WORDS)
    is_free = (np.diff(offsets) == 2) & (children < 0) & (rules.counts >= enough)
    return list(zip(parents[is_free].tolist(), (~children[is_free]).tolist(), strict=True))


def attested(rules: Rules, unknown_token: int) -> np.ndarray:
    """A table of the seen rules and bases. An unknown root fits any category that has roots."""
    values, offsets = rules.rows
    first = values[offsets[:-1] + 1]
    with_roots = np.unique(values[offsets[:-1]][(first >= 0) & (first % ROLES == ROOT)]).tolist()
    table = new_table(2 * len(offsets) + len(rules.bases.offsets) + len(with_roots))
    _add_rows(table, _RULE, rules.rows)
    _add_rows(table, _RULE, pack_rows([(category, unknown_token) for category in with_roots]))
    _add_rows(table, _BASE, rules.bases)
    _add_rows(table, _FREE, pack_rows(free_conversions(rules)))
    return table


@kernel
def _add_rows(table: np.ndarray, seed: int, rows: Ragged) -> None:
    for row in range(len(rows.offsets) - 1):
        key = seed
        for position in range(rows.offsets[row], rows.offsets[row + 1]):
            key = mix(key, rows.values[position])
        add(table, key, 1)


@kernel
def are_grammatical(table: np.ndarray, trees: Ragged) -> np.ndarray:
    """False for a tree with an unseen rule, or with a conversion that its known base lacks."""
    events = trees.values
    verdicts = np.empty(len(trees.offsets) - 1, np.bool_)
    openings, keys = np.empty(len(events), np.int64), np.empty(len(events) + 1, np.int64)
    for tree in range(len(verdicts)):
        verdicts[tree], depth, last_opening = True, 0, -1
        for position in range(trees.offsets[tree], trees.offsets[tree + 1]):
            event = events[position]
            if event >= 0:
                keys[depth] = mix(keys[depth], event)
            elif event != CLOSE:
                keys[depth] = mix(keys[depth], ~(OPEN - event))
                openings[depth], keys[depth + 1] = position, mix(_RULE, OPEN - event)
                depth += 1
            else:
                verdicts[tree] &= lookup(table, keys[depth]) > 0
                depth -= 1
                opening = openings[depth]
                if last_opening == opening + 1 and events[position - 1] == CLOSE:
                    converted = mix(_BASE, OPEN - events[opening])
                    base = mix(_BASE, OPEN - events[last_opening])
                    for inner in events[opening:position]:
                        if inner >= 0:
                            converted = mix(converted, inner)
                            base = mix(base, inner)
                    free = mix(mix(_FREE, OPEN - events[opening]), OPEN - events[last_opening])
                    is_of_root = position - last_opening == 3
                    if not (is_of_root and lookup(table, free) > 0):
                        verdicts[tree] &= lookup(table, converted) > 0 or lookup(table, base) == 0
                last_opening = opening
    return verdicts
