"""A batch of words whose morphemes are settled, as word models score them."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, repeat
from typing import TYPE_CHECKING

import numpy as np

from corpora_tools.errors import InputError
from corpora_tools.trees import MAX_WORD_LENGTH
from morphgram.arrays.ragged import offsets_of
from morphgram.segmentation.script import Script
from morphgram.segmentation.vocabulary import Vocabulary

if TYPE_CHECKING:
    from morphgram.segmentation.segmenter import Segmenter

TOO_LONG = f"refused: longer than the limit of {MAX_WORD_LENGTH} characters"


@dataclass
class Words:
    """Word i has the forms `ids[offsets[i]:offsets[i + 1]]`: none if it has no analysis."""

    segmenter: Segmenter
    morphemes: list[str]  # joined with "+"
    typed: list[str]  # the spelling, where the user gave one
    ids: np.ndarray
    offsets: np.ndarray
    # The unknown forms in the order of `ids`, and the price of spelling out each.
    unknown_forms: list[str]
    unknown_logprobs: np.ndarray

    def __len__(self) -> int:
        return len(self.morphemes)

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def is_unknown(self) -> np.ndarray:
        return self.ids == self.segmenter.vocabulary.unknown

    @cached_property
    def owners(self) -> np.ndarray:
        """The word to which each of `ids` belongs."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def unknown_roots(self) -> np.ndarray:
        return np.bincount(self.owners[self.is_unknown], minlength=len(self))

    @cached_property
    def prices(self) -> np.ndarray:
        """Beside `ids`, the price of spelling out each form, which is 0 for a known one."""
        prices = np.zeros(len(self.ids))
        prices[self.is_unknown] = self.unknown_logprobs
        return prices

    @cached_property
    def root_logprob(self) -> np.ndarray:
        owners = self.owners[self.is_unknown]
        return np.bincount(owners, self.unknown_logprobs, len(self)).astype(float)

    @cached_property
    def unigram_logprob(self) -> np.ndarray:
        by_form = self.segmenter.vocabulary.unigram_logprobs
        return np.bincount(self.owners, by_form[self.ids], len(self)) + self.root_logprob

    @cached_property
    def sequences(self) -> list[list[str]]:
        return [Vocabulary.split(word) if word else [] for word in self.morphemes]

    @cached_property
    def spellings(self) -> list[str]:
        """In lower case: as typed, or else respelled from the morphemes."""
        spellings = self.segmenter.script.lower_all(self.typed)
        untyped = np.array([not word for word in spellings], bool)
        if untyped.any():
            respelled = self.segmenter.respell(self.select(untyped))
            for index, spelling in zip(np.flatnonzero(untyped).tolist(), respelled, strict=True):
                spellings[index] = spelling
        return spellings

    def select(self, keep: np.ndarray) -> Words:
        if keep.all():
            return self
        keep_ids = keep[self.owners]
        keep_unknown = keep_ids[self.is_unknown]
        return Words(
            self.segmenter,
            list(compress(self.morphemes, keep.tolist())),
            list(compress(self.typed, keep.tolist())),
            self.ids[keep_ids],
            offsets_of(self.lengths[keep]),
            list(compress(self.unknown_forms, keep_unknown.tolist())),
            self.unknown_logprobs[keep_unknown],
        )


def encode(segmenter: Segmenter, morphemes: Sequence[str], typed: Sequence[str]) -> Words:
    """Numbers the forms of `+` words. An empty string is a word with no analysis.

    A training word that is no morpheme itself stands for its morphemes.
    """
    vocabulary = segmenter.vocabulary
    morphemes = list(morphemes)
    joined = "+".join(filter(None, morphemes))
    if "\\" in joined:
        sequences = [vocabulary.split(word) if word else [] for word in morphemes]
        forms = [form for sequence in sequences for form in sequence]
        lengths = np.array(list(map(len, sequences)))
    else:
        forms = joined.split("+") if joined else []
        lengths = np.fromiter(map(str.count, morphemes, repeat("+")), np.int64, len(morphemes))
        lengths += np.fromiter(map(bool, morphemes), bool, len(morphemes))
    offsets = offsets_of(lengths)
    unknown = vocabulary.unknown
    ids = np.fromiter(map(vocabulary.index.get, forms, repeat(unknown)), np.int32, len(forms))
    places = np.flatnonzero(ids == unknown)
    if len(places):
        ids[places] = vocabulary.find_all(list(map(forms.__getitem__, places.tolist())))
    unknown_forms = list(map(forms.__getitem__, np.flatnonzero(ids == unknown).tolist()))
    divided = segmenter.known.morphemes(unknown_forms) if unknown_forms else []
    # What is written in place of a form that was found in other capitals, or is a known word.
    written = {
        n: vocabulary.join([vocabulary.forms[ids[n]]])
        for n in places[ids[places] != unknown].tolist()
    }
    written |= compress(zip(np.flatnonzero(ids == unknown).tolist(), divided, strict=True), divided)
    for word in set((offsets.searchsorted(list(written), "right") - 1).tolist()):
        own = range(offsets[word], offsets[word + 1])
        morphemes[word] = "+".join(written.get(n) or vocabulary.join([forms[n]]) for n in own)
    if any(divided):
        return encode(segmenter, morphemes, typed)

    prices = np.zeros(0)
    if unknown_forms:
        prices = vocabulary.root_model.logprobs(segmenter.script.keys(unknown_forms))
    typed = list(typed) or [""] * len(morphemes)
    return Words(segmenter, morphemes, typed, ids, offsets, unknown_forms, prices)


def screen(script: Script, words: Sequence[str]) -> tuple[list[str], dict[int, str]]:
    """Tidies words for analysis. One that cannot be analysed is emptied, and gets a reason."""
    try:
        tidy = list(map(str.strip, words))
    except TypeError:
        wrong = next(word for word in words if not isinstance(word, str))
        raise InputError(f"a word must be a string; got {wrong!r}") from None
    tidy = script.read(tidy)
    # One look at the whole batch usually shows that no word needs a closer one.
    batch = "+" + "+".join(tidy) + "+"
    if (
        "++" not in batch
        and " " not in batch
        and batch.isprintable()
        and max(map(len, tidy), default=0) <= MAX_WORD_LENGTH
    ):
        return tidy, {}
    reasons = {}
    for index, word in enumerate(tidy):
        if word.isalpha() and len(word) <= MAX_WORD_LENGTH:
            continue
        word = word.strip()
        if len(word) > MAX_WORD_LENGTH:
            reasons[index] = TOO_LONG
        elif not word:
            reasons[index] = "no analysis: the word is empty"
        elif any(unicodedata.category(letter) in ("Cc", "Cs") for letter in word):
            reasons[index] = "no analysis: the word has a tab, a control character or a stray byte"
        elif "+" in word:
            morphemes = [morpheme.strip() for morpheme in Vocabulary.split(word)]
            word = Vocabulary.join(morphemes)
            if not all(morphemes):
                reasons[index] = "no analysis: a + has no morpheme on one side"
        tidy[index] = "" if index in reasons else word
    return tidy, reasons
