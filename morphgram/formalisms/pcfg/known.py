"""Holds the PCFG's analyses of raw words to what its treebank says of them.

Left to itself, the grammar may divide a training word otherwise, give it a tree that only smoothing
allows, or take it for an unknown root inside a longer word.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from corpora_tools.trees import Node, leaves
from morphgram.arrays.ragged import ranks_within, row_numbers
from morphgram.models.results import Parses

if TYPE_CHECKING:
    from morphgram.formalisms.pcfg.model import PCFG

# How many of a training word's trees are searched, in turn, for a grammatical one.
_SEARCHED = (8, 64, 1024)


def fits_known_words(model: PCFG, spelling: str, tree: Node) -> bool:
    """Whether `with_known_words` would leave this best tree as it is."""
    known, forms = model.segmenter.known, leaves(tree)
    if spelling not in known:
        return not any(form not in model.vocabulary.index and form in known for form in forms)
    is_own = known.morphemes([spelling]) == [model.vocabulary.join(forms)]
    return is_own and not any(step.problem for step in model.steps(tree))


def with_known_words(model: PCFG, spellings: Sequence[str], found: Parses, k: int) -> Parses:
    """The trees `found`; but where a word's best goes against the treebank, others."""
    settled = np.array(model.segmenter.known.morphemes(spellings), object)
    is_attested = settled != ""
    best = found.take(np.flatnonzero(ranks_within(found.words) == 0))
    morphemes = np.asarray(best.morphemes)
    settled[best.words[(morphemes == settled[best.words]) & best.grammatical]] = ""
    # Encoding such morphemes puts those of the known word in its place.
    is_hiding = _hides_a_word(model, best.tree) & ~is_attested[best.words]
    settled[best.words[is_hiding]] = morphemes[is_hiding]

    again = np.flatnonzero(settled != "")
    if not len(again):
        return found
    parts = [found.take(np.flatnonzero(settled[found.words] == ""))]
    for searched in _SEARCHED:
        trees = model.parse_morphemes(model.encode(settled[again].tolist()), max(k, searched))
        ranks = ranks_within(trees.words)
        good = np.flatnonzero(
            (trees.grammatical | ~is_attested[again[trees.words]]) & (ranks < searched)
        )
        done, firsts = np.unique(trees.words[good], return_index=True)
        if searched == _SEARCHED[-1]:
            done = np.arange(len(again))
        order = np.lexsort((~np.isin(np.arange(len(ranks)), good[firsts]), trees.words))
        order = order[(ranks < k) & np.isin(trees.words, done)]
        parts.append(trees._replace(words=again[trees.words]).take(order))
        if not len(again := np.delete(again, done)):
            break
    found = Parses.joined(parts)
    return found.take(np.argsort(found.words, kind="stable"))


def _hides_a_word(model: PCFG, trees: Any) -> np.ndarray:
    """Whether each tree takes a training word for an unknown root."""
    places = np.flatnonzero(trees.events.values == model.vocabulary.unknown_token)
    is_word = list(map(bool, model.segmenter.known.morphemes(trees.unknown_forms[places])))
    return np.bincount(row_numbers(trees.events)[places], is_word, len(trees)) > 0
