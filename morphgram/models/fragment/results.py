"""Turns trees into the rows of a parse, and chooses among those rows."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from morphgram.models.fragment.keys import ranges, ranks_within
from morphgram.models.fragment.storage import leaves_of
from morphgram.models.parser import Parses
from morphgram.models.pcfg.brackets import Brackets
from morphgram.models.pcfg.grammaticality import attested, judge
from morphgram.models.pcfg.rules import Rules
from morphgram.ragged import Ragged
from morphgram.segmentation import Vocabulary, Words
from morphgram.segmentation.lattice import ARC
from morphgram.segmentation.tokens import ROLES

# The trees that the treebank gives a word share this much of its posterior.
ATTESTED_SHARE = 0.95
# A search takes words of about this many characters in all, which bounds its memory.
BATCH_CHARACTERS = 50_000


def plus_words(forms: list[str], offsets: np.ndarray) -> list[str]:
    """Joins each row of forms into a `+` word."""
    text = "".join(forms)
    if "+" in text or "\\" in text:
        forms = [Vocabulary.join([form]) for form in forms]
    return ["+".join(forms[start:end]) for start, end in pairwise(offsets.tolist())]


class Writer:
    """Writes out trees, which are rows of events as in `Stored`."""

    def __init__(self, rules: Rules, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._forms = vocabulary, np.array(vocabulary.forms, object)
        self._attested = attested(rules, vocabulary.unknown_token)
        self._brackets = Brackets(rules.categories, vocabulary)

    def bracketed(
        self, trees: Ragged, owners: np.ndarray | None = None, words: Words | None = None
    ) -> Any:
        """An array of strings. The unknown roots of a tree are those of its owner among `words`."""
        forms = []
        if words is not None and words.unknown_forms:
            counts = words.unknown_roots
            _, numbers = ranges((np.cumsum(counts) - counts)[owners], counts[owners])
            forms = [words.unknown_forms[number] for number in numbers.tolist()]
        return np.array(self._brackets.write(trees, forms), object)

    def morphemes(self, trees: Ragged) -> Any:
        """For trees with no unknown root."""
        tokens, offsets = leaves_of(trees)
        return np.array(plus_words(self._forms[tokens // ROLES].tolist(), offsets), object)

    def verdicts(self, trees: Ragged) -> np.ndarray:
        """Whether each tree is grammatical."""
        return judge(self._attested, self._arcs, trees)

    @cached_property
    def _arcs(self) -> np.ndarray:
        # `judge` reads tokens off arcs, so each token gets an arc of the same number.
        arcs = np.zeros(self._vocabulary.has_role.size, ARC)
        arcs["token"] = np.arange(len(arcs))
        return arcs


def take(parses: Parses, rows: np.ndarray) -> Parses:
    return Parses(*(np.asarray(column)[rows] for column in parses))


def joined(parts: list[Parses]) -> Parses:
    return Parses(*map(np.concatenate, zip(*parts, strict=True)))  # type: ignore[arg-type]


def best_rows(words: np.ndarray, scores: np.ndarray, k: int) -> np.ndarray:
    order = np.lexsort((-scores, words))
    return order[ranks_within(words[order]) < k]


def completed(
    known: Parses, given: Sequence[str], k: int, search: Callable[[np.ndarray], Parses]
) -> Parses:
    """Each word's attested trees, and then as many of those that `search` finds as make k."""
    counts, parts = np.bincount(known.words, minlength=len(given)), [known]
    short = np.flatnonzero(counts < k)
    recalled = set(zip(known.words.tolist(), known.tree, strict=True)) if k > 1 else set()
    lengths = np.fromiter(map(len, given), np.int64, len(given))
    batches = np.cumsum(k * lengths[short]) // BATCH_CHARACTERS
    for batch in np.split(short, np.flatnonzero(np.diff(batches)) + 1) if len(short) else ():
        found = search(batch)
        words = batch[found.words]
        share = np.where(counts[words] > 0, 1 - ATTESTED_SHARE, 1)
        found = found._replace(words=words, posterior=share * found.posterior)
        if recalled:
            is_new = [tree not in recalled for tree in zip(words.tolist(), found.tree, strict=True)]
            found = take(found, np.flatnonzero(is_new))
        parts.append(found)
    found = joined(parts)
    return take(found, best_rows(found.words, np.zeros(len(found.words)), k))
