"""Chooses among the rows of a parse: attested trees first, and then the best of the others."""

from collections.abc import Callable, Sequence

import numpy as np

from morphgram.arrays.ragged import by_ending, pack_text, ranks_within
from morphgram.models.results import Parses

# The trees that the treebank gives a word share this much of its posterior.
ATTESTED_SHARE = 0.95
# A search takes words of about this many characters in all, which bounds its memory.
BATCH_CHARACTERS = 50_000


def best_rows(words: np.ndarray, scores: np.ndarray, k: int) -> np.ndarray:
    if k == 1:  # the same, without sorting
        best, rows = (
            np.full(words.max(initial=-1) + 1, -np.inf),
            np.full(words.max(initial=-1) + 1, len(words)),
        )
        scores = np.nan_to_num(scores, nan=-np.inf)
        np.maximum.at(best, words, scores)
        tied = np.flatnonzero(scores == best[words])
        np.minimum.at(rows, words[tied], tied)
        return rows[rows < len(words)]
    order = np.lexsort((-scores, words))
    return order[ranks_within(words[order]) < k]


def completed(
    known: Parses, given: Sequence[str], k: int, search: Callable[[np.ndarray], Parses]
) -> Parses:
    """Each word's attested trees, and then as many of those that `search` finds as make k."""
    counts, parts = np.bincount(known.words, minlength=len(given)), [known]
    letters = pack_text(given)
    order = by_ending(letters)
    short, lengths = order[counts[order] < k], np.diff(letters.offsets)
    recalled = set(zip(known.words.tolist(), known.tree, strict=True)) if k > 1 else set()
    batches = np.cumsum(k * lengths[short]) // BATCH_CHARACTERS
    for batch in np.split(short, np.flatnonzero(np.diff(batches)) + 1) if len(short) else ():
        found = search(batch)
        words = batch[found.words]
        share = np.where(counts[words] > 0, 1 - ATTESTED_SHARE, 1)
        found = found._replace(words=words, posterior=share * found.posterior)
        if recalled:
            is_new = [tree not in recalled for tree in zip(words.tolist(), found.tree, strict=True)]
            found = found.take(np.flatnonzero(is_new))
        parts.append(found)
    found = Parses.joined(parts)
    return found.take(best_rows(found.words, np.zeros(len(found.words)), k))
