"""A treebank with some of its words left out, made from the arrays of the whole."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from morphgram.arrays.ragged import Ragged, by_ending, pack_rows, pack_text, take_rows
from morphgram.formalisms.fragment.grammar import Fragments
from morphgram.formalisms.fragment.memory import Memory, Setup
from morphgram.formalisms.fragment.storage import Stored, nodes_of
from morphgram.segmentation import Segmenter
from morphgram.segmentation.counting import Aligned
from morphgram.segmentation.tokens import ROLES

FOLDS = 5
# No more words of a fold than this are tested.
MOST_TESTED = 30_000


class Plan(NamedTuple):
    """Which words are held out, and so what sort of new word the rankers come to expect."""

    paths: int  # folds are taken in turn until their words have given this many to compare
    # One in so many roots, and complex bases, leaves its fold with every word built on it.
    roots: int
    bases: int
    # Of the words that leave with their root, one in so many is tested if it has under two affixes.
    shallow: int
    setup: Setup


class Fold(NamedTuple):
    memory: Memory
    # The words that it lacks: their spellings, their leaves in the whole treebank's tokens, and
    # their trees in its own.
    spellings: list[str]
    leaves: Ragged
    trees: Ragged


def folds_of(whole: Memory, aligned: Aligned, plan: Plan) -> Iterator[Fold]:
    """`aligned` has a row for each stored word."""
    fragments, stored = whole.fragments, whole.fragments.stored
    nodes = nodes_of(stored.trees)
    subtrees = fragments.by_tree.first(nodes["key"])
    own, of_roots, of_bases = (
        bits[stored.word_trees] for bits in _lots(whole, nodes, subtrees, plan)
    )
    is_sampled = (np.diff(aligned.tokens.offsets) > 2) | (np.arange(len(own)) % plan.shallow == 0)
    leaving, tested = own | of_roots | of_bases, own | of_roots * is_sampled
    owners = nodes["tree"].copy()
    del nodes
    for fold_bit in 1 << np.arange(FOLDS):
        is_kept, held_out = leaving & fold_bit == 0, np.flatnonzero(tested & fold_bit)
        if len(held_out) and stored.word_counts[is_kept].any():
            held_out = held_out[:: -(-len(held_out) // MOST_TESTED)]
            held_out = held_out[by_ending(pack_text([stored.spellings[word] for word in held_out]))]
            rest, numbers = aligned.take(np.flatnonzero(is_kept)).without_unused_forms()
            segmenter = Segmenter(
                rest.counts(stored.word_counts[is_kept]), fragments.vocabulary.alpha
            )
            kept = _kept(fragments, owners, subtrees, is_kept, numbers, segmenter)
            yield Fold(
                Memory(kept, whole.lexicon, segmenter, whole.setup),
                [stored.spellings[word] for word in held_out.tolist()],
                take_rows(aligned.tokens, held_out),
                _renumbered(take_rows(stored.trees, stored.word_trees[held_out]), numbers),
            )
            del rest, segmenter, kept


def _lots(whole: Memory, nodes: np.ndarray, subtrees: np.ndarray, plan: Plan) -> list[np.ndarray]:
    """As bits, the folds that each tree leaves alone, with its roots, and with complex bases."""
    leaves = whole.fragments.leaves
    turn, number = np.divmod(np.abs(whole.yield_keys(leaves)), FOLDS)
    is_root = np.diff(leaves.offsets) == 1
    lots = [1 << (number + is_root) % FOLDS]
    for is_leaving in (is_root & (turn % plan.roots == 0), ~is_root & (turn % plan.bases == 0)):
        lots.append(np.zeros(len(number), np.int64))
        np.bitwise_or.at(lots[-1], nodes["tree"], (is_leaving << number)[subtrees])
    return lots


def _kept(
    whole: Fragments,
    owners: np.ndarray,
    subtrees: np.ndarray,
    is_kept: np.ndarray,
    numbers: np.ndarray,
    segmenter: Segmenter,
) -> Fragments:
    """The grammar of the words that are kept. Tree `owners[n]` has `subtrees[n]` within it."""
    stored, rules, size = whole.stored, whole.rules, len(whole.tops)
    word_trees, word_counts = stored.word_trees[is_kept], stored.word_counts[is_kept]
    is_used = np.bincount(subtrees, np.bincount(word_trees, None, size)[owners], size) > 0
    counts = np.bincount(subtrees, np.bincount(word_trees, word_counts, size)[owners], size)[
        is_used
    ]
    stored = Stored(
        _renumbered(take_rows(stored.trees, np.flatnonzero(is_used)), numbers),
        counts,
        list(compress(stored.spellings, is_kept.tolist())),
        (np.cumsum(is_used) - 1)[word_trees],
        word_counts,
    )
    used_rules, rule_of = np.unique(whole.top_rules[is_used], return_inverse=True)
    rows = take_rows(rules.rows, used_rules)
    renumbered = _renumbered(rows, numbers)
    renumbered.values[rows.offsets[:-1]] = rows.values[rows.offsets[:-1]]
    tops, top_of = np.unique(whole.tops["category"][word_trees], return_inverse=True)
    rules = rules._replace(
        rows=renumbered,
        counts=np.bincount(rule_of, counts),
        tops=tops,
        top_counts=np.bincount(top_of, word_counts),
        bases=pack_rows([]),
    )
    return Fragments(stored, rules, segmenter.vocabulary, segmenter.vocabulary.alpha)


def _renumbered(rows: Ragged, numbers: np.ndarray) -> Ragged:
    """With each token's form given its new number."""
    forms, roles = np.divmod(rows.values, ROLES)
    tokens = ROLES * numbers.take(forms, mode="clip") + roles
    return Ragged(np.where(rows.values < 0, rows.values, tokens).astype(np.int32), rows.offsets)
