"""From training words to the counts that a `Segmenter` is built from."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from corpora_tools.records import Entry
from corpora_tools.spacing import mostly_spaced
from corpora_tools.text import Case, case_of
from corpora_tools.trees import ROOT
from morphgram.arrays.ragged import Ragged, take_rows
from morphgram.arrays.symbols import index_of, number_all
from morphgram.segmentation.known_words import KnownWords
from morphgram.segmentation.script import Script
from morphgram.segmentation.spelling_changes import NO_EDIT, align
from morphgram.segmentation.tokens import EDGE, ROLES, Leaves


class Aligned(NamedTuple):
    """Words with their tokens, and the edit that each token undergoes."""

    spellings: list[str]
    tokens: Ragged
    undergone: np.ndarray
    forms: list[str]
    edits: list[tuple[str, str]]
    extra_roots: np.ndarray  # the forms that are roots in a lexicon
    case: Case

    @classmethod
    def of(
        cls, spellings: list[str], leaves: Leaves, lexicon: Sequence[Entry], case: Case | None
    ) -> "Aligned":
        known_leaves, known_roles, _, _ = Leaves.of(lexicon)
        known_roots = [f for f, role in zip(known_leaves, known_roles, strict=True) if role == ROOT]
        forms = sorted({*leaves.forms, *known_roots})
        index = index_of(forms)
        ids = number_all(leaves.forms, index)
        tokens = Ragged(ROLES * ids + np.array(leaves.roles, np.int32), leaves.offsets)
        if case is None:
            # In a transcription such as `t I n`, a capital that stands alone is within the word.
            is_spaced = mostly_spaced(spellings[:1000])
            case = case_of(
                [word.replace(" ", "") for word in spellings] if is_spaced else spellings
            )
        script = Script(case, ())
        edits, undergone = align(script.keys(spellings), script.keys(forms), tokens)
        return cls(spellings, tokens, undergone, forms, edits, number_all(known_roots, index), case)

    def take(self, rows: np.ndarray) -> "Aligned":
        undergone = take_rows(Ragged(self.undergone, self.tokens.offsets), rows).values
        spellings = list(map(self.spellings.__getitem__, rows.tolist()))
        tokens = take_rows(self.tokens, rows)
        return self._replace(spellings=spellings, tokens=tokens, undergone=undergone)

    def without_unused_forms(self) -> tuple["Aligned", np.ndarray]:
        """Also gives each form's new number, which for an unused one is that of unknown forms."""
        ids, roles = np.divmod(self.tokens.values, ROLES)
        is_used = np.bincount(np.append(ids, self.extra_roots), None, len(self.forms)) > 0
        numbers = np.where(is_used, np.cumsum(is_used) - 1, is_used.sum()).astype(np.int32)
        return self._replace(
            tokens=self.tokens._replace(values=ROLES * numbers[ids] + roles),
            forms=list(compress(self.forms, is_used.tolist())),
            extra_roots=numbers[self.extra_roots],
        ), numbers

    def counts(self, weights: np.ndarray, preferences: np.ndarray | None = None) -> dict[str, Any]:
        """Of two analyses of a spelling, that with the greater preference or weight is its own."""
        (tokens, offsets), size = self.tokens, len(self.forms)
        rows = np.bincount(tokens, minlength=ROLES * size).reshape(-1, ROLES)
        rows[rows == 0] = -1
        rows[self.extra_roots, ROOT] = np.maximum(rows[self.extra_roots, ROOT], 0)
        ids, preferences = tokens // ROLES, weights if preferences is None else preferences
        return {
            "forms": self.forms,
            "weights": np.bincount(ids, np.repeat(weights, np.diff(offsets)), size),
            "rows": rows.astype(np.int32),
            "edits": self.edits,
            "boundaries": _count_boundaries(self.tokens, self.undergone),
            "words": KnownWords.state(self.spellings, Ragged(ids, offsets), preferences),
            "case": self.case,
        }


def _count_boundaries(tokens: Ragged, edits: np.ndarray) -> np.ndarray:
    starts = tokens.offsets[:-1]
    following = np.append(tokens.values[1:], EDGE)
    following[tokens.offsets[1:] - 1] = EDGE
    columns = np.stack(
        [
            np.append(tokens.values, np.full(len(starts), EDGE)),
            np.append(following, tokens.values[starts]),
            np.append(edits, np.full(len(starts), NO_EDIT)),
        ]
    )
    sizes = columns.max(axis=1) + 2
    cells, counts = np.unique(np.ravel_multi_index(tuple(columns + 1), sizes), return_counts=True)
    return np.column_stack([*(np.array(np.unravel_index(cells, sizes)) - 1), counts]).astype(
        np.int32
    )
