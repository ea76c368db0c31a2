"""Learns the rankers' weights from words that the rest of the model has not seen."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from corpora_tools.penn import format_tree
from corpora_tools.records import Entry
from corpora_tools.trees import leaves
from morphgram.models.fragment import forest, path_features
from morphgram.models.fragment.keys import row_keys, text_keys
from morphgram.models.fragment.paths import find_paths
from morphgram.models.fragment.ranker import Examples, Weights, fit_weights
from morphgram.models.word import TrainingData
from morphgram.ragged import Ragged, offsets_of
from morphgram.segmentation import Vocabulary
from morphgram.segmentation.tokens import fold

if TYPE_CHECKING:
    from morphgram.models.fragment.model import FragmentGrammar

FOLDS = 10
# Folds are held out in turn until they have given this many words.
ENOUGH_WORDS = 20_000
# Fewer words than this would teach the rankers only accidents.
FEWEST_WORDS = 50
# One root in this many is held out with all its words, or unknown roots would be too rare to learn.
ROOTS_PER_FAMILY = 8
PATH_PENALTY, TREE_PENALTY = 3.0, 3.0


def prior_weights() -> tuple[Weights, Weights]:
    return Weights.of_measures(path_features.PRIOR), Weights.of_measures(forest.PRIOR)


def learn_weights(
    data: TrainingData, memorise: Callable[[TrainingData], FragmentGrammar], enough: int = 0
) -> tuple[Weights, Weights]:
    """The weights for divisions and for trees. `memorise` builds a model without any."""
    divisions, trees = [], []
    for kept, held_out in _folds(data, enough or ENOUGH_WORDS):
        model = memorise(kept)
        divisions.append(_division_examples(model, held_out))
        trees.append(_tree_examples(model, held_out))
    path_prior, tree_prior = prior_weights()
    return (
        fit_weights(divisions, path_prior, PATH_PENALTY),
        fit_weights(trees, tree_prior, TREE_PENALTY),
    )


def _folds(data: TrainingData, enough: int) -> Iterator[tuple[TrainingData, list[Entry]]]:
    if len(data.entries) < FEWEST_WORDS:
        return
    folds, used = np.array(list(map(_fold_of, data.entries))), 0
    for number in range(FOLDS):
        held_out, kept = np.flatnonzero(folds == number), np.flatnonzero(folds != number)
        if len(held_out) and data.weights[kept].any() and used < enough:
            rest = [data.entries[row] for row in kept.tolist()]
            yield (
                TrainingData(rest, data.weights[kept], data.lexicon),
                [data.entries[row] for row in held_out[:enough].tolist()],
            )
            used += len(held_out)


def _fold_of(entry: Entry) -> int:
    def lot(text: str) -> int:
        return zlib.crc32(text.lower().encode(errors="replace"))

    node = entry.node
    while bases := [child for child in node[1:] if not isinstance(child, str)]:
        node = bases[-1]
    number, place = divmod(lot(node[1]), ROOTS_PER_FAMILY)
    return (lot(entry.word) // ROOTS_PER_FAMILY if place else number) % FOLDS


def _division_examples(model: FragmentGrammar, entries: list[Entry]) -> Examples:
    spellings = [entry.word for entry in entries]
    paths = find_paths(model.memory, spellings)
    morphemes = [leaves(entry.node) for entry in entries]
    forms = text_keys([fold(form) for each in morphemes for form in each])
    right = row_keys(Ragged(forms, offsets_of(np.array(list(map(len, morphemes))))))
    features = list(path_features.path_features(model.memory, paths, spellings))
    return Examples(features, paths.words, paths.keys == right[paths.words])


def _tree_examples(model: FragmentGrammar, entries: list[Entry]) -> Examples:
    words = model.segmenter.encode([Vocabulary.join(leaves(entry.node)) for entry in entries])
    found = forest.grow(model.fragments, model.fragments.lattices(words), 1)
    right = np.array([format_tree(entry.node) for entry in entries], object)
    texts = model.bracketed(found.trees, found.words, words)
    features = list(forest.tree_features(model.memory, found, words))
    return Examples(features, found.words, texts == right[found.words])
