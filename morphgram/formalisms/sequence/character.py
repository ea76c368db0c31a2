from collections.abc import Sequence

import numpy as np

from morphgram.formalisms.sequence.markov import SurfaceNGram
from morphgram.formalisms.sequence.surface import LetterModel
from morphgram.models.word import TrainingData
from morphgram.segmentation import Words


class CharacterNGram(SurfaceNGram, LetterModel):
    """A Markov model of a word's letters, in lower case."""

    kind = "character"

    @property
    def symbols(self) -> Sequence[str]:
        return self.characters_

    def join(self, symbols: list[str]) -> str:
        return self.alphabet.join(symbols)

    def learn(self, data: TrainingData) -> None:
        self.count(self.learn_letters(data), data.weights)

    def spelling_logprob(self, spelling: str, morphemes: Sequence[str]) -> float | None:
        return self.known_logprob(self.alphabet.split(spelling))

    def logprobs(self, words: Words, viterbi: bool = False) -> np.ndarray:
        letters = self.alphabet.number(words.spellings)
        found = self.chain.logprobs(letters)
        return found + self.alphabet.unknown_logprobs(letters) if self.spell_unknown else found

    def units(self, words: Words) -> list[list[str]]:
        return list(map(self.alphabet.split, words.spellings))

    def prefix_logprobs(self, words: Words) -> np.ndarray:
        letters = self.alphabet.number(words.spellings)
        prices = self.alphabet.prices(letters) * self.spell_unknown
        return self.chain.prefix_logprobs(letters, prices)
