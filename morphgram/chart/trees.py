"""Batches of trees as rows of numbers, from which text and nested tuples are made on demand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from corpora_tools.penn import escape
from corpora_tools.trees import Node
from morphgram.arrays.ragged import Ragged, join_rows, take_rows
from morphgram.segmentation import Vocabulary
from morphgram.segmentation.tokens import ROLES

# A tree is a row of events: a leaf, which is 0 or more; CLOSE; or OPEN - category.
CLOSE, OPEN = -1, -2


class Labels:
    """What the numbers in a grammar's trees stand for."""

    def __init__(self, categories: Sequence[str], vocabulary: Vocabulary) -> None:
        self.categories, self.vocabulary = categories, vocabulary

    @cached_property
    def forms(self) -> np.ndarray:
        return np.array([*self.vocabulary.forms, ""], object)

    @cached_property
    def pieces(self) -> np.ndarray:
        """The text of each form, of the unknown root, and from the end, of each bracket event."""
        openings = [" (" + escape(label) for label in reversed(self.categories)]
        return np.array([*(" " + escape(form) for form in self.forms), *openings, ")"], object)

    def trees(self, events: Ragged, unknown_forms: Sequence[str] | np.ndarray = ()) -> TreeRows:
        """The leaves are tokens, and `unknown_forms` has the form of each unknown one in turn."""
        forms = np.array([""], object).repeat(len(events.values))
        forms[events.values == self.vocabulary.unknown_token] = unknown_forms
        return TreeRows(self, events, forms)


@dataclass(frozen=True)
class TreeRows:
    """Iterating gives the trees as bracketed text."""

    labels: Labels
    events: Ragged
    unknown_forms: np.ndarray  # beside the events, and empty except at an unknown root

    @staticmethod
    def joined(parts: Sequence[TreeRows]) -> TreeRows:
        forms = np.concatenate([part.unknown_forms for part in parts])
        return TreeRows(parts[0].labels, join_rows(*(part.events for part in parts)), forms)

    def take(self, rows: np.ndarray) -> TreeRows:
        forms = take_rows(Ragged(self.unknown_forms, self.events.offsets), rows).values
        return TreeRows(self.labels, take_rows(self.events, rows), forms)

    def __len__(self) -> int:
        return len(self.events.offsets) - 1

    def __iter__(self) -> Iterator[str]:
        events, offsets = self.events
        pieces = self.labels.pieces[np.where(events < 0, events, events // ROLES)]
        is_unknown = events == self.labels.vocabulary.unknown_token
        pieces[is_unknown] = [" " + escape(form) for form in self.unknown_forms[is_unknown]]
        pieces[offsets[1:] - 1] = ")\n"
        return iter(("\n" + "".join(pieces.tolist()))[:-1].split("\n ")[1:])

    def nodes(self) -> list[Node]:
        events = self.events.values
        return nodes_of_events(events.tolist(), self._leaf_forms(), self.labels.categories)

    def morphemes(self) -> list[str]:
        """The leaves of each tree, as a `+` word."""
        offsets = np.append(0, np.cumsum(self.events.values >= 0))[self.events.offsets]
        return Vocabulary.join_rows(self._leaf_forms(), offsets)

    def _leaf_forms(self) -> list[str]:
        is_leaf = self.events.values >= 0
        tokens = self.events.values[is_leaf]
        is_unknown = tokens == self.labels.vocabulary.unknown_token
        known = self.labels.forms[tokens // ROLES]
        return np.where(is_unknown, self.unknown_forms[is_leaf], known).tolist()


def nodes_of_events(events: list[int], forms: list[str], categories: Sequence[str]) -> list[Node]:
    """The trees that some events make, given the form of each leaf in turn."""
    leaves = iter(forms)
    stack: list[list[Any]] = [[]]
    for event in events:
        if event >= 0:
            stack[-1].append(next(leaves))
        elif event == CLOSE:
            node = tuple(stack.pop())
            stack[-1].append(node)
        else:
            stack.append([categories[OPEN - event]])
    return stack[0]
