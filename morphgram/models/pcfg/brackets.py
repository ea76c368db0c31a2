"""Writes a batch of trees as bracketed text."""

from collections.abc import Sequence

import numpy as np

from corpora_tools.penn import escape
from morphgram.ragged import Ragged
from morphgram.segmentation import Vocabulary
from morphgram.segmentation.tokens import ROLES


class Brackets:
    """A tree is a row of events as in `derivations`, with tokens in place of arcs."""

    def __init__(self, categories: Sequence[str], vocabulary: Vocabulary) -> None:
        self._unknown_token = vocabulary.unknown_token
        # By form; then the unknown root; then by bracket event, which counts from the end.
        openings = [" (" + escape(label) for label in reversed(categories)]
        leaves = [" " + escape(form) for form in vocabulary.forms]
        self._pieces = np.array([*leaves, "", *openings, ")"], object)

    def write(self, trees: Ragged, unknown_forms: Sequence[str] = ()) -> list[str]:
        """`unknown_forms` has a form for each unknown root, in the order of the events."""
        events, offsets = trees
        pieces = self._pieces[np.where(events < 0, events, events // ROLES)]
        if unknown_forms:
            pieces[events == self._unknown_token] = [" " + escape(form) for form in unknown_forms]
        pieces[offsets[1:] - 1] = ")\n"
        return ("\n" + "".join(pieces.tolist()))[:-1].split("\n ")[1:]
