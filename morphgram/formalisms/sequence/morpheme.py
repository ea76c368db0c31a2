from collections.abc import Sequence

import numpy as np

from morphgram.arrays.ragged import Ragged
from morphgram.arrays.symbols import number_all
from morphgram.formalisms.sequence.markov import NGram
from morphgram.models.word import TrainingData
from morphgram.segmentation import Words


class MorphemeNGram(NGram):
    """A Markov model of a word's morphemes."""

    kind = "morpheme"

    @property
    def symbols(self) -> Sequence[str]:
        return self.vocabulary.forms

    def join(self, symbols: list[str]) -> str:
        return self.vocabulary.join(symbols)

    def learn(self, data: TrainingData) -> None:
        forms, _, _, offsets = data.leaves
        self.count(Ragged(number_all(forms, self.vocabulary.index), offsets), data.weights)

    def logprob(self, morphemes: Sequence[str]) -> float:
        found = self.known_logprob(morphemes)
        return super().logprob(morphemes) if found is None else found

    def logprobs(self, words: Words, viterbi: bool = False) -> np.ndarray:
        return self.chain.logprobs(Ragged(words.ids, words.offsets)) + words.root_logprob

    def prefix_logprobs(self, words: Words) -> np.ndarray:
        return self.chain.prefix_logprobs(Ragged(words.ids, words.offsets), words.prices)
