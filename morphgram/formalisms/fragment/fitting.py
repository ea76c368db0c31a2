"""Learns the rankers' weights from words that the rest of the model has not seen."""

from __future__ import annotations

import numpy as np

from corpora_tools import english
from morphgram.arrays.keys import row_keys
from morphgram.arrays.loglinear import Weights
from morphgram.arrays.ranking import Lessons, fit_ranker, teaches
from morphgram.formalisms.fragment import forest, path_features
from morphgram.formalisms.fragment.folds import Fold, Plan, folds_of
from morphgram.formalisms.fragment.memory import Evidence, Memory
from morphgram.formalisms.fragment.paths import find_paths
from morphgram.segmentation import Vocabulary
from morphgram.segmentation.counting import Aligned
from morphgram.segmentation.tokens import ROLES

# Fewer words than this would teach the rankers only accidents.
FEWEST_WORDS = 50
# The L2 penalties of the two rankers.
PATH_PENALTY, TREE_PENALTY = 4.0, 3.0

# `wugs` serves the English default, which must be quick. Its narrower beam cost 0.1% of held-out
# English words, and the letters at the cuts gained it nothing.
PLANS = {
    "learned": Plan(words=40_000, roots=12, bases=8, shallow=1, evidence=Evidence(has_cuts=True)),
    "wugs": Plan(words=60_000, roots=1, bases=2, shallow=8, evidence=Evidence(beam=6.5)),
}


def prior_weights() -> tuple[Weights, Weights]:
    return Weights.of_measures(path_features.PRIOR), Weights.of_measures(forest.PRIOR)


def english_weights() -> tuple[Weights, Weights]:
    saved = english.fragment_weights()
    paths, trees = (Weights(saved[f"{n}_keys"], saved[f"{n}_values"]) for n in ("path", "tree"))
    return paths, trees


def learn_weights(whole: Memory, aligned: Aligned, plan: Plan) -> tuple[Weights, Weights]:
    """The weights for divisions and for trees. `aligned` has a row for each stored word."""
    if len(aligned.spellings) < FEWEST_WORDS:
        return prior_weights()
    divisions, trees = [], []
    for fold in folds_of(whole, aligned, plan):
        divisions.append(
            division_lessons(fold.memory, fold.spellings, whole.yield_keys(fold.leaves))
        )
        trees.append(_tree_lessons(whole, fold))
    path_prior, tree_prior = prior_weights()
    return (
        fit_ranker(divisions, path_prior, PATH_PENALTY),
        fit_ranker(trees, tree_prior, TREE_PENALTY),
    )


def division_lessons(memory: Memory, spellings: list[str], right: np.ndarray) -> Lessons:
    """`right` has the key of each word's own morphemes."""
    paths = find_paths(memory, spellings)
    is_right = paths.keys == right[paths.words]
    rows = np.flatnonzero(teaches(paths.words, is_right))
    paths = paths.take(rows)
    return Lessons.of(path_features.path_features(memory, paths), paths.words, is_right[rows])


def _tree_lessons(whole: Memory, fold: Fold) -> Lessons:
    forms = list(map(whole.forms.__getitem__, (fold.leaves.values // ROLES).tolist()))
    words = fold.memory.morphemes.encode(Vocabulary.join_rows(forms, fold.leaves.offsets))
    found = forest.grow(fold.memory.fragments, fold.memory.fragments.lattices(words), 1)
    is_right = row_keys(found.trees) == row_keys(fold.trees)[found.words]
    rows = np.flatnonzero(teaches(found.words, is_right))
    found = found.take(rows)
    return Lessons.of(forest.tree_features(fold.memory, found, words), found.words, is_right[rows])
