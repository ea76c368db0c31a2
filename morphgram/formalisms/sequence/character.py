from collections.abc import Sequence
from functools import cached_property

import numpy as np

from morphgram.arrays.symbols import CharacterSet, characters_in
from morphgram.formalisms.sequence.markov import SurfaceNGram
from morphgram.models.word import TrainingData
from morphgram.segmentation import Words


class CharacterNGram(SurfaceNGram):
    """A Markov model of a word's letters, in lower case."""

    kind = "character"

    @property
    def symbols(self) -> Sequence[str]:
        return self.characters_

    @cached_property
    def alphabet(self) -> CharacterSet:
        return CharacterSet(self.characters_)

    def learn(self, data: TrainingData) -> None:
        words = self.segmenter.script.lower_all(entry.word for entry in data.entries)
        self.characters_ = characters_in(words)
        self.count(self.alphabet.number(words), data.weights)

    def spelling_logprob(self, spelling: str, morphemes: Sequence[str]) -> float | None:
        return self.known_logprob(list(spelling))

    def logprobs(self, words: Words, viterbi: bool = False) -> np.ndarray:
        letters = self.alphabet.number(words.spellings)
        found = self.chain.logprobs(letters)
        return found + self.alphabet.unknown_logprobs(letters) if self.spell_unknown else found

    def units(self, words: Words) -> list[list[str]]:
        return list(map(list, words.spellings))

    def prefix_logprobs(self, words: Words) -> np.ndarray:
        letters = self.alphabet.number(words.spellings)
        prices = self.alphabet.prices(letters) * self.spell_unknown
        return self.chain.prefix_logprobs(letters, prices)
