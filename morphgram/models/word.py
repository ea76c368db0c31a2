"""Word models: fitted on entries, they give log-probabilities of words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

import numpy as np

from corpora_tools.errors import InputError, OptionError
from corpora_tools.io.files import collector_paused
from corpora_tools.records import Entry
from corpora_tools.training_data import word_inputs
from morphgram.models.base import Model, option
from morphgram.segmentation import Segmenter, Vocabulary, Words
from morphgram.segmentation.tokens import Leaves

Weighting = Literal["type", "token", "log"]


@dataclass
class TrainingData:
    entries: list[Entry]
    weights: np.ndarray
    # Extra known words. Their roots are in the vocabulary, with no weight.
    lexicon: list[Entry]

    @cached_property
    def leaves(self) -> Leaves:
        """Those of the entries."""
        return Leaves.of(self.entries)

    def segmenter_counts(self) -> dict[str, Any]:
        return Segmenter.count(self.entries, self.weights, self.lexicon, self.leaves)


class WordModel(Model):
    """A subclass writes `learn`, and either `logprob` or, for speed, `logprobs`."""

    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": {"alpha": 0.1, "weighting": "token"}}

    alpha: float = option(0.1, "Lidstone smoothing; 0 is maximum likelihood.")
    weighting: Weighting = option("type", "A row counts once, its frequency, or ln(1 + frequency).")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.alpha < 0:
            raise OptionError(f"alpha cannot be negative; got {self.alpha}")

    def learn(self, data: TrainingData) -> None:
        """Sets the learned attributes. `self.vocabulary` is ready by now."""
        raise NotImplementedError

    def logprob(self, morphemes: Sequence[str]) -> float:
        """The natural log of the probability of a sequence of underlying forms."""
        if type(self).logprobs is WordModel.logprobs:
            raise NotImplementedError
        return float(self.logprobs(self.segmenter.encode([self.vocabulary.join(morphemes)]))[0])

    def logprobs(self, words: Words, viterbi: bool = False) -> np.ndarray:
        """`logprob` of each word; with `viterbi`, that of its best tree or path alone.

        A model of morphemes adds `words.root_logprob`, the price of spelling out unknown roots.
        """
        return np.array([self.logprob(sequence) for sequence in words.sequences], float)

    def units(self, words: Words) -> list[list[str]]:
        """What the model reads each word as, from left to right: by default, its morphemes."""
        return words.sequences

    def segment(self, spellings: Sequence[str]) -> list[str]:
        """The best morphemes of each raw word, joined with `+`; "" where there are none."""
        return self.segmenter.segment(spellings)

    def fit(
        self,
        data: Any,
        lexicon: Any = None,
        affix_labels: str | Sequence[str] = (),
        encoding: str | None = None,
        skip_broken: bool = False,
    ) -> Self:
        """Learns from anything that `corpora_tools.read_treebank` takes, with its options."""
        entries, known = word_inputs(
            data, lexicon, affix_labels=affix_labels, encoding=encoding, skip_broken=skip_broken
        )
        training = TrainingData(entries, entry_weights(entries, self.weighting), known)
        self.start_fitting(data, len(entries))
        with collector_paused():
            self.segmenter_ = training.segmenter_counts()
            self.learn(training)
        return self

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter(self.segmenter_, self.alpha)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.segmenter.vocabulary

    def summary(self) -> dict[str, Any]:
        return super().summary() | self.vocabulary.role_sizes()

    def check_state(self) -> None:
        self.segmenter.check()


def entry_weights(entries: Sequence[Entry], weighting: Weighting) -> np.ndarray:
    """How much each row counts.

    Different trees with the same word, category and frequency are that word's alternatives, and
    share its frequency.
    """
    if weighting == "type":
        return np.ones(len(entries))
    for entry in entries:
        if entry.frequency is None:
            problem = f"{weighting} weighting needs frequencies, and {entry.word!r} has none"
            raise InputError(problem, entry.source, entry.line)
    frequencies = np.array([entry.frequency for entry in entries], float)
    if not frequencies.any():
        raise InputError(f"{weighting} weighting needs frequencies, and all of them are 0")
    words = [(entry.word, entry.node[0], entry.frequency) for entry in entries]
    distinct = {(word, entry.node) for word, entry in zip(words, entries, strict=True)}
    alternatives = Counter(word for word, _ in distinct)
    weights = np.log1p(frequencies) if weighting == "log" else frequencies
    return weights / [alternatives[word] for word in words]
