"""The words that a model was trained on, each with its morphemes."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from morphgram.arrays.checks import check_rows, check_type
from morphgram.arrays.ragged import Ragged, take_rows
from morphgram.segmentation.vocabulary import Vocabulary


class KnownWords:
    """`forms` has a row of form numbers for each spelling. Of homographs, the first counts."""

    def __init__(self, vocabulary: Vocabulary, spellings: list[str], forms: Ragged) -> None:
        self.vocabulary, self.spellings, self.forms = vocabulary, spellings, Ragged(*forms)

    @staticmethod
    def state(spellings: Sequence[str], forms: Ragged, weights: np.ndarray) -> dict[str, Any]:
        """Homographs go by weight, and then the one with the fewest morphemes comes first."""
        order = np.lexsort((np.diff(forms.offsets), -weights))
        return {
            "spellings": np.array(spellings, object)[order].tolist(),
            "forms": take_rows(forms, order),
        }

    def check(self) -> None:
        check_type(self.spellings, list[str])
        check_rows(self.forms, 1, 0, self.vocabulary.unknown)
        if len(self.forms.offsets) != len(self.spellings) + 1:
            raise ValueError("not a row for each word")

    @cached_property
    def _rows(self) -> dict[str, int]:
        """By spelling, with capitals overlooked where no word is spelled just so."""
        spellings, numbers = self.spellings[::-1], range(len(self.spellings) - 1, -1, -1)
        lowered = self.vocabulary.script.lower_all(spellings)
        rows = dict(zip(lowered, numbers, strict=True))
        return rows if lowered == spellings else rows | dict(zip(spellings, numbers, strict=True))

    def morphemes(self, words: Sequence[str]) -> list[str]:
        """Each word's morphemes as a `+` word; "" if it is not known."""
        get, lowered = self._rows.get, self.vocabulary.script.lower_all(words)
        rows = np.array([get(w, get(low, -1)) for w, low in zip(words, lowered, strict=True)], int)
        found = np.full(len(words), "", object)
        if (rows >= 0).any():
            ids, offsets = take_rows(self.forms, rows[rows >= 0])
            forms = list(map(self.vocabulary.forms.__getitem__, ids.tolist()))
            found[rows >= 0] = Vocabulary.join_rows(forms, offsets)
        return found.tolist()

    def __contains__(self, word: str) -> bool:
        return word in self._rows or self.vocabulary.script.lower(word) in self._rows
