from collections.abc import Sequence

import numpy as np

from morphgram.models.ngram.markov import NGram
from morphgram.models.word import TrainingData
from morphgram.ragged import Ragged
from morphgram.segmentation import Words
from morphgram.symbols import leaves_and_tags, number_all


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
        self.count(Ragged(number_all(forms, self.vocabulary.index), offsets), data.weights)

    def logprob(self, morphemes: Sequence[str]) -> float:
        found = self.known_logprob(morphemes)
        return super().logprob(morphemes) if found is None else found

    def logprobs(self, words: Words, viterbi: bool = False) -> np.ndarray:
        return self.chain.logprobs(Ragged(words.ids, words.offsets)) + words.root_logprob
