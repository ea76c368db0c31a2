"""Learns the rankers' weights where some training words have only the trees that a parser guessed.

Guessed roots are less to be trusted than given ones. To learn by how much, the ranker must meet
words that played no part in the guessing. So the guesses are made anew without each fold.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from corpora_tools.records import Entry
from morphgram.arrays.keys import row_keys, text_keys
from morphgram.arrays.loglinear import Weights
from morphgram.arrays.ragged import Ragged
from morphgram.arrays.ranking import Lessons, fit_ranker
from morphgram.formalisms.fragment.fitting import FEWEST_WORDS, PATH_PENALTY, division_lessons
from morphgram.formalisms.fragment.folds import FOLDS
from morphgram.models.word import GUESSED, TrainingData
from morphgram.segmentation.script import Script
from morphgram.segmentation.tokens import Leaves

if TYPE_CHECKING:
    from morphgram.formalisms.fragment.model import FragmentGrammar

log = logging.getLogger(__name__)

# Folds are taken in turn until they have given this many words.
ENOUGH_WORDS = 4000


def learn_weights(
    data: TrainingData,
    script: Script,
    grammar: Callable[[TrainingData, FragmentGrammar | None], FragmentGrammar],
) -> tuple[Weights, Weights]:
    """`grammar` fits one on some data, and gives it the weights of another if there is one."""

    def of(entries: list[Entry]) -> TrainingData:
        return replace(data, entries=entries, weights=np.ones(len(entries)), case=script.case)

    given = [entry for entry in data.entries if GUESSED not in entry.flags]
    plain = [entry for entry in data.entries if GUESSED in entry.flags]
    first = grammar(of(given), None)
    if len(given) < FEWEST_WORDS:
        return first.path_weights_, first.tree_weights_
    lessons: list[Lessons] = []
    lots = text_keys(script.keys(entry.word for entry in given)) % FOLDS
    folds = min(FOLDS, -(-ENOUGH_WORDS * FOLDS // len(given)))
    for fold in range(folds):
        log.info(
            "Learning from %s plain words: round %d of %d.", f"{len(plain):,}", fold + 1, folds
        )
        kept, held_out = (
            [given[n] for n in np.flatnonzero((lots == fold) == side)] for side in (0, 1)
        )
        if kept and held_out:
            guessed = grammar(of(kept), first).guess_trees(plain)
            memory, leaves = grammar(of(kept + guessed), first).memory, Leaves.of(held_out)
            right = row_keys(Ragged(text_keys(script.keys(leaves.forms)), leaves.offsets))
            lessons.extend(division_lessons(memory, [entry.word for entry in held_out], right))
    return fit_ranker(lessons, first.path_weights_, PATH_PENALTY), first.tree_weights_
