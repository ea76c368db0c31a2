"""Models of a word as it is written or said, rather than of its morphemes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from corpora_tools.spacing import mostly_spaced
from morphgram.arrays.kernels import bound, kernel
from morphgram.arrays.ragged import Ragged, pack_text
from morphgram.arrays.symbols import CharacterSet, SegmentSet, characters_in, known_ids
from morphgram.models.word import TrainingData, WordModel
from morphgram.segmentation import Segmenter, Words
from morphgram.segmentation.order import Order, likeliest_tokens
from morphgram.segmentation.spelling import Spelling, spell_all


class SurfaceModel(WordModel):
    """It pays for the letters or sounds of every root, known or not, so `root_logprob` is 0.

    SLOR's unigram then takes an unknown root for a known one that was never used. If it charged for
    the letters too, it would refund them, and any nonsense root would beat a real one.
    """

    needs_morphemes: ClassVar[bool] = False

    @cached_property
    def segmenter(self) -> SurfaceSegmenter:
        return SurfaceSegmenter(self.segmenter_, self.alpha)

    def spelling_logprob(self, spelling: str, morphemes: Sequence[str]) -> float | None:
        """A shortcut for one lower-case word, or None where it takes a batch."""
        return None

    def logprob(self, morphemes: Sequence[str]) -> float:
        spelling = self.segmenter.spell_known(morphemes)
        found = self.spelling_logprob(spelling, morphemes) if spelling else None
        return super().logprob(morphemes) if found is None else found

    def segment(self, spellings: Sequence[str]) -> list[str]:
        if self.knows_morphemes:
            return super().segment(spellings)
        script = self.segmenter.script
        return [self.vocabulary.join([word]) for word in script.lower_all(script.read(spellings))]

    def encode(self, morphemes: Sequence[str], typed: Sequence[str] = ()) -> Words:
        """A word with no division still has its letters, so it is taken as one morpheme."""
        if typed and not all(morphemes):
            whole = [
                self.vocabulary.join([word]) for word in self.segmenter.script.lower_all(typed)
            ]
            morphemes = [own or word for own, word in zip(morphemes, whole, strict=True)]
        words = super().encode(morphemes, typed)
        if not self.knows_morphemes:  # SLOR then orders words as logprob does, listed or not
            words.unigram_logprob = -np.log(self.vocabulary.unknown + 1) * words.lengths
        return words


class LetterModel(SurfaceModel):
    """Its symbols are letters or, if the training words have spaces between them, segments."""

    def learn_letters(self, data: TrainingData) -> Ragged:
        """Learns the alphabet, and gives the training words in its numbers."""
        words = self.segmenter.script.lower_all(entry.word for entry in data.entries)
        is_spaced = mostly_spaced(words[:1000])
        self.characters_ = (
            sorted(set(" ".join(words).split())) if is_spaced else characters_in(words)
        )
        return self.alphabet.number(words)

    @cached_property
    def alphabet(self) -> CharacterSet:
        symbols = self.characters_
        return CharacterSet(symbols) if isinstance(symbols, str) else SegmentSet(symbols)


class SurfaceSegmenter(Segmenter):
    def encode(self, morphemes: Sequence[str], typed: Sequence[str] = ()) -> Words:
        words = super().encode(morphemes, typed)
        words.unknown_logprobs = np.zeros(len(words.unknown_forms))
        return words

    def spell_known(self, morphemes: Sequence[str]) -> str | None:
        """`spell` without the overheads of a batch. None unless every morpheme is known."""
        ids = known_ids(morphemes, self.vocabulary.index)
        return None if ids is None else self.script.lower(str(self._spell_ids(ids), "utf-32-le"))

    @cached_property
    def _spell_ids(self) -> Callable[[np.ndarray], bytes]:
        longest = int(np.diff(self.spelling.inserted.offsets).max())
        keys = pack_text(self.vocabulary.keys)
        return bound(_spell_one, self.order, self.spelling, keys, longest)


@kernel
def _spell_one(
    order: Order, spelling: Spelling, keys: Ragged, longest_insertion: int, ids: np.ndarray
) -> np.ndarray:
    word = Ragged(ids, np.array((0, len(ids))))
    return spell_all(spelling, keys, word, likeliest_tokens(order, word), longest_insertion).values
