"""The ways to divide each raw word into morphemes, and how likely each is."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from morphgram.arrays.keys import Index, joint_keys, text_keys
from morphgram.arrays.loglinear import Ranker
from morphgram.arrays.ranking import distinct_rows, shares_of
from morphgram.formalisms.fragment.memory import Memory
from morphgram.formalisms.fragment.path_features import path_features
from morphgram.formalisms.fragment.paths import find_paths
from morphgram.formalisms.pcfg import PCFG

# The PCFG offers the divisions of this many trees.
CHART_TREES = 8


class Divisions(NamedTuple):
    words: np.ndarray
    shares: np.ndarray
    # Gives the `+` words of some rows. Few are ever needed, so they are not written in advance.
    morphemes: Callable[[np.ndarray], list[str]]


def ranked_divisions(memory: Memory, ranker: Ranker, spellings: Sequence[str]) -> Divisions:
    paths = find_paths(memory, spellings)
    keys, shares = joint_keys(paths.words, paths.keys), np.ones(len(paths.words))
    # Many words have but one division, and need no evidence.
    counts = np.bincount(paths.words[Index(keys).distinct()])
    rows = np.flatnonzero(counts[paths.words] > 1)
    shares /= np.bincount(paths.words)[paths.words]
    rivals = paths.take(rows)
    shares[rows] = shares_of(ranker, path_features(memory, rivals), rivals.words)
    chosen, shares = _pooled(keys, shares)

    def morphemes(rows: np.ndarray) -> list[str]:
        joined = paths.joined(chosen[rows], memory)
        if memory.setup.keeps_capitals:
            typed = [spellings[word] for word in paths.words[chosen[rows]].tolist()]
            return [_with_capitals(memory, *pair) for pair in zip(joined, typed, strict=True)]
        return joined

    return Divisions(paths.words[chosen], shares, morphemes)


def _with_capitals(memory: Memory, morphemes: str, typed: str) -> str:
    """An unknown root that opens a word has the capitals with which it was typed."""
    root = morphemes.partition("+")[0]
    if typed.islower() or typed.isupper() or root in memory.morphemes.vocabulary.index:
        return morphemes
    shared = sum(takewhile(bool, map(str.__eq__, root, memory.script.lower(typed))))
    return typed[:shared] + morphemes[shared:]


def chart_divisions(grammar: PCFG, spellings: Sequence[str]) -> Divisions:
    trees = grammar.parse_lattices(grammar.lattices(spellings), CHART_TREES)
    posterior = np.maximum(trees.posterior, 1e-300)
    shares = posterior / np.bincount(trees.words, posterior)[trees.words]
    chosen, shares = _pooled(joint_keys(trees.words, text_keys(trees.morphemes)), shares)
    return Divisions(
        trees.words[chosen], shares, lambda rows: [trees.morphemes[i] for i in chosen[rows]]
    )


def _pooled(keys: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row with each key, and the sum of the shares of all the rows with that key."""
    firsts, same = distinct_rows(keys)
    return firsts, np.bincount(same, shares)
