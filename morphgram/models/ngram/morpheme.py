from collections.abc import Sequence

import numpy as np

from morphgram.models.ngram.markov import NGram
from morphgram.models.word import TrainingData
from morphgram.ragged import Ragged
from morphgram.segmentation import Words
from morphgram.symbols import leaves_and_tags, number, one_known_word


class MorphemeNGram(NGram):
    """A Markov model of a word's morphemes."""

    kind = "morpheme"

    @property
    def symbols(self) -> Sequence[str]:
        return self.vocabulary.forms

    def join(self, symbols: list[str]) -> str:
        return self.vocabulary.join(symbols)

    def learn(self, data: TrainingData) -> None:
        forms, _, offsets = leaves_and_tags(data.entries)
        self.count(Ragged(number([forms], self.vocabulary.index).values, offsets), data.weights)

    def logprob(self, morphemes: Sequence[str]) -> float:
        word = one_known_word(morphemes, self.vocabulary.index)
        return self.chain.logprobs(word).item() if word else super().logprob(morphemes)

    def logprobs(self, words: Words, viterbi: bool = False) -> np.ndarray:
        return self.chain.logprobs(Ragged(words.ids, words.offsets)) + words.root_logprob
