"""Learns the rankers' weights from words that the rest of the model has not seen."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from corpora_tools import english
from corpora_tools.trees import leaves
from morphgram.arrays.keys import row_keys, text_keys
from morphgram.arrays.loglinear import Weights
from morphgram.arrays.ragged import take_rows
from morphgram.arrays.ranking import Lessons, fit_ranker, teaches
from morphgram.formalisms.fragment import forest, path_features
from morphgram.formalisms.fragment.folds import Fold, Plan, folds_of
from morphgram.formalisms.fragment.memory import Memory, Setup
from morphgram.formalisms.fragment.paths import find_paths
from morphgram.models.word import TrainingData
from morphgram.segmentation import Vocabulary
from morphgram.segmentation.counting import Aligned
from morphgram.segmentation.script import Script
from morphgram.segmentation.tokens import ROLES

# Fewer words than this would teach the rankers only accidents.
FEWEST_WORDS = 50
# The L2 penalties of the two rankers.
PATH_PENALTY, TREE_PENALTY = 6.0, 5.0

# A fold of so many words teaches as much with a narrower beam, as held-out Italian words showed.
MANY_WORDS, QUICK_BEAM = 10_000, 8.0
# Words are searched so many at a time, which bounds the memory.
BATCH_WORDS = 2000

# `wugs` serves the English default, which must be quick. Its narrower beam cost 0.1% of held-out
# English words, and the letters at the cuts gained it nothing.
PLANS = {
    "learned": Plan(paths=210_000, roots=16, bases=8, shallow=1, setup=Setup(has_cuts=True)),
    "wugs": Plan(paths=400_000, roots=1, bases=2, shallow=8, setup=Setup(beam=7.0)),
}


def setup_for(reranker: str, data: TrainingData, script: Script) -> Setup:
    if reranker not in PLANS:
        return PLANS["wugs"].setup if reranker == "english" else Setup()
    setup = PLANS[reranker].setup._replace(
        plain_words=np.unique(text_keys(script.keys(data.words)))
    )
    # New roots keep their capitals where over four in five of the training words' roots do.
    are_lowered = [leaves(e.node)[0].islower() for e in data.entries if e.word[0].isupper()]
    keeps_capitals = reranker == "learned" and 5 * (sum(are_lowered) + 1) < len(are_lowered)
    return setup._replace(keeps_capitals=keeps_capitals)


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
    divisions, trees = _lessons(whole, aligned, plan)
    path_prior, tree_prior = prior_weights()
    return (
        fit_ranker(divisions, path_prior, PATH_PENALTY),
        fit_ranker(trees, tree_prior, TREE_PENALTY),
    )


def _lessons(whole: Memory, aligned: Aligned, plan: Plan) -> tuple[list[Lessons], list[Lessons]]:
    divisions: list[Lessons] = []
    trees: list[Lessons] = []
    for fold in folds_of(whole, aligned, plan):
        trees += _tree_lessons(whole, fold)
        for batch in division_lessons(fold.memory, fold.spellings, whole.yield_keys(fold.leaves)):
            divisions.append(batch)
            if sum(len(each.is_right) for each in divisions) >= plan.paths:
                return divisions, trees
        del fold  # before the next is made
    return divisions, trees


def division_lessons(memory: Memory, spellings: list[str], right: np.ndarray) -> Iterator[Lessons]:
    """`right` has the key of each word's own morphemes."""
    beam = min(memory.setup.beam, QUICK_BEAM if len(spellings) > MANY_WORDS else np.inf)
    for batch in _batches(len(spellings)):
        paths = find_paths(memory, [spellings[word] for word in batch.tolist()], beam)
        is_right = paths.keys == right[batch][paths.words]
        rows = np.flatnonzero(teaches(paths.words, is_right))
        paths = paths.take(rows)
        yield Lessons.of(path_features.path_features(memory, paths), paths.words, is_right[rows])


def _tree_lessons(whole: Memory, fold: Fold) -> Iterator[Lessons]:
    memory, right = fold.memory, row_keys(fold.trees)
    for batch in _batches(len(right)):
        tokens, offsets = take_rows(fold.leaves, batch)
        forms = whole.form_array[tokens // ROLES].tolist()
        words = memory.morphemes.encode(Vocabulary.join_rows(forms, offsets))
        found = forest.grow(memory.fragments, memory.fragments.lattices(words), 1)
        is_right = row_keys(found.trees) == right[batch][found.words]
        rows = np.flatnonzero(teaches(found.words, is_right))
        found = found.take(rows)
        yield Lessons.of(forest.tree_features(memory, found, words), found.words, is_right[rows])


def _batches(words: int) -> list[np.ndarray]:
    """Each is a fair sample, since the weights are fitted on one after another."""
    count = -(-words // BATCH_WORDS)
    return [np.arange(start, words, count) for start in range(count)]
