from collections.abc import Sequence

import numpy as np

from corpora_tools.trees import leaves
from morphgram.models.ngram.markov import NGram
from morphgram.models.ngram.symbols import number
from morphgram.models.word import TrainingData
from morphgram.ragged import Ragged
from morphgram.segmentation import Words


class MorphemeNGram(NGram):
    """A Markov model of a word's morphemes."""

    kind = "morpheme"
    separator = "+"

    @property
    def symbols(self) -> Sequence[str]:
        return self.vocabulary.forms

    def learn(self, data: TrainingData) -> None:
        words = [leaves(entry.node) for entry in data.entries]
        self.count(number(words, self.vocabulary.index), data.weights)

    def logprobs(self, words: Words, viterbi: bool = False) -> np.ndarray:
        return self.chain.logprobs(Ragged(words.ids, words.offsets)) + words.root_logprob
