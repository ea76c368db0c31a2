"""What a fitted learner saves, and a RuleSet is made from."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from morphgram.formalisms.mgl.changes import factor
from morphgram.formalisms.mgl.learning import Learner, Rules
from morphgram.formalisms.mgl.statistics import Counts, lower_limit
from morphgram.models.pair_data import TYPE_DECIMALS


def rule_state(learner: Learner, rules: Rules, frequencies: np.ndarray) -> dict[str, Any]:
    """The training pairs and the generalized rules. A class is saved as its members."""
    tails = learner.tails
    numbers: dict[int, int] = {}
    sides = [numbers.setdefault(t, len(numbers)) for both in rules.tails for t in tails.apart(both)]
    frame_numbers = {frame: number for number, frame in enumerate(learner.frames)}
    return {
        "bases": [base for base, _ in learner.pairs],
        "derived": [derived for _, derived in learner.pairs],
        "frequencies": frequencies,
        "rewrites": learner.repairs.rewrites,
        "frames": learner.frames,
        "changes": [(frame_numbers[frame], new) for frame, new in learner.changes],
        "cells": [[cell[column] for cell in learner.cells] for column in range(3)],
        "classes": [tails.members(tail) for tail in numbers],
        "open": [tails.is_open(tail) for tail in numbers],
        # Each rule's cell, change, left tail and right tail.
        "rules": np.array([rules.cell, rules.change, sides[::2], sides[1::2]], np.int32),
    }


def all_counts(
    learner: Learner, rules: Rules, counts: np.ndarray, weights: np.ndarray, confidence: float
) -> Counts:
    """The counts of the generalized rules, and then those of each distinct pair's own rule."""
    pairs = list(dict.fromkeys(learner.pairs))
    counts = np.hstack([counts, _word_specific_counts(learner.pairs, weights)])
    # A word's variants are in a rule's scope all together, so only hits can be fractions.
    scope, hits = counts[0].round().astype(np.int32), counts[1].round(TYPE_DECIMALS)
    hits = hits if (hits % 1).any() else hits.astype(np.int32)
    in_cell = np.array([len(left + right) for _, left, right in learner.cells], int)
    in_word = [sum(map(len, factor(*pair)[1].kept)) for pair in pairs]
    literals = np.concatenate([in_cell[rules.cell], in_word]).astype(np.int16)
    return Counts(scope, hits, counts[2], counts[3], literals, lower_limit(hits, scope, confidence))


def _word_specific_counts(rows: Sequence[tuple[str, str]], weights: np.ndarray) -> np.ndarray:
    counts = []
    for column in weights.tolist():
        totals: dict[Any, float] = defaultdict(float)
        for row, weight in zip(rows, column, strict=True):
            totals[row] += weight
            totals[row[0]] += weight
        pairs = dict.fromkeys(rows)
        counts += [[totals[base] for base, _ in pairs], [totals[pair] for pair in pairs]]
    return np.array(counts, float)
