"""Learns the rankers' weights from words that the rest of the model has not seen."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from corpora_tools import english
from corpora_tools.records import Entry
from corpora_tools.trees import Node, is_root, leaves
from morphgram.arrays.keys import row_keys, text_keys
from morphgram.arrays.loglinear import Examples, Weights, fit_weights
from morphgram.arrays.ragged import Ragged, offsets_of
from morphgram.formalisms.fragment import forest, path_features
from morphgram.formalisms.fragment.paths import find_paths
from morphgram.models.word import TrainingData
from morphgram.segmentation import Vocabulary

if TYPE_CHECKING:
    from morphgram.formalisms.fragment.model import FragmentGrammar

FOLDS = 10
# Fewer words than this would teach the rankers only accidents.
FEWEST_WORDS = 50
# The L2 penalties of the two rankers.
PATH_PENALTY, TREE_PENALTY = 6.0, 3.0


class Plan(NamedTuple):
    """Which words are held out, and so what sort of new word the rankers come to expect."""

    words: int  # folds are taken in turn until they have given this many
    # One in so many roots, and complex bases, leaves its fold with every word built on it.
    roots: int
    bases: int
    # Of the words that leave with their root, one in so many is tested if it has under two affixes.
    shallow: int


PLANS = {
    "learned": Plan(words=40_000, roots=8, bases=2, shallow=1),
    "wugs": Plan(words=60_000, roots=1, bases=2, shallow=8),
}


def prior_weights() -> tuple[Weights, Weights]:
    return Weights.of_measures(path_features.PRIOR), Weights.of_measures(forest.PRIOR)


def english_weights() -> tuple[Weights, Weights]:
    saved = english.fragment_weights()
    paths, trees = (Weights(saved[f"{n}_keys"], saved[f"{n}_values"]) for n in ("path", "tree"))
    return paths, trees


def learn_weights(
    data: TrainingData, memorise: Callable[[TrainingData], FragmentGrammar], plan: Plan
) -> tuple[Weights, Weights]:
    """The weights for divisions and for trees. `memorise` builds a model without any."""
    divisions, trees = [], []
    for kept, held_out in _folds(data, plan):
        model = memorise(kept)
        divisions.append(_division_examples(model, held_out))
        trees.append(_tree_examples(model, held_out))
    path_prior, tree_prior = prior_weights()
    return (
        fit_weights(divisions, path_prior, PATH_PENALTY),
        fit_weights(trees, tree_prior, TREE_PENALTY),
    )


def _folds(data: TrainingData, plan: Plan) -> Iterator[tuple[TrainingData, list[Entry]]]:
    if len(data.entries) < FEWEST_WORDS:
        return
    lots = [(*_lots(entry.node, plan), len(leaves(entry.node))) for entry in data.entries]
    own, of_roots, of_bases, lengths = np.array(lots).T
    is_sampled = (lengths > 2) | (np.arange(len(own)) % plan.shallow == 0)
    leaving, tested, used = own | of_roots | of_bases, own | of_roots * is_sampled, 0
    for fold_bit in 1 << np.arange(FOLDS):
        is_kept, is_tested = leaving & fold_bit == 0, tested & fold_bit > 0
        if is_tested.any() and data.weights[is_kept].any() and used < plan.words:
            rest = list(compress(data.entries, is_kept))
            held_out = list(compress(data.entries, is_tested))[: plan.words]
            yield TrainingData(rest, data.weights[is_kept], data.lexicon, data.case), held_out
            used += len(held_out)


def _lots(node: Node, plan: Plan) -> tuple[int, int, int]:
    """As bits, the folds that a tree leaves alone, with its roots, and with its complex bases."""
    if len(node) == 2 and not is_root(node):
        return _lots(node[1], plan)
    turn, number = divmod(zlib.crc32("+".join(leaves(node)).encode(errors="replace")), FOLDS)
    if is_root(node):
        return 1 << (number + 1) % FOLDS, (turn % plan.roots == 0) << number, 0
    of_roots, of_bases = 0, (turn % plan.bases == 0) << number
    for child in node[1:]:
        if not isinstance(child, str):
            _, roots, bases = _lots(child, plan)
            of_roots, of_bases = of_roots | roots, of_bases | bases
    return 1 << number, of_roots, of_bases


def _division_examples(model: FragmentGrammar, entries: list[Entry]) -> Examples:
    spellings = [entry.word for entry in entries]
    paths = find_paths(model.memory, spellings)
    morphemes = [leaves(entry.node) for entry in entries]
    forms = text_keys(model.memory.script.keys(form for each in morphemes for form in each))
    right = row_keys(Ragged(forms, offsets_of(np.array(list(map(len, morphemes))))))
    features = path_features.path_features(model.memory, paths, spellings)
    return Examples(features, paths.words, paths.keys == right[paths.words])


def _tree_examples(model: FragmentGrammar, entries: list[Entry]) -> Examples:
    words = model.segmenter.encode([Vocabulary.join(leaves(entry.node)) for entry in entries])
    found = forest.grow(model.fragments, model.fragments.lattices(words), 1)
    nodes = found.labelled(model.labels, words).nodes()
    is_right = [node == entries[word].node for node, word in zip(nodes, found.words, strict=True)]
    features = forest.tree_features(model.memory, found, words)
    return Examples(features, found.words, np.array(is_right, bool))
