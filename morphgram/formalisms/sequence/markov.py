"""What the n-gram models and the HMM share: a smoothed chain over some kind of symbol."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any, ClassVar

import numpy as np

from corpora_tools.errors import OptionError
from morphgram.arrays.ragged import Ragged
from morphgram.arrays.symbols import index_of, known_ids
from morphgram.arrays.table import Table
from morphgram.formalisms.sequence.chain import Chain, check_counts, count_ngrams
from morphgram.formalisms.sequence.surface import SurfaceModel
from morphgram.models.base import option
from morphgram.models.word import WordModel

MAX_ORDER = 50


class MarkovModel(WordModel):
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": WordModel.presets["paper"] | {"order": 2, "end": False}
    }

    order: int = option(2, "The n of the n-grams: 2 is bigrams.")
    end: bool = option(True, "Predict the end of the word, so that all words sum to one.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= self.order <= MAX_ORDER:
            raise OptionError(f"order must be from 1 to {MAX_ORDER}; got {self.order}")

    @property
    def size(self) -> int:
        """How many symbols the chain has."""
        raise NotImplementedError

    def count(self, sequences: Ragged, weights: np.ndarray) -> None:
        self.ngrams_ = count_ngrams(sequences, weights, self.size, self.order, self.end)

    @cached_property
    def chain(self) -> Chain:
        return Chain(**self.ngrams_, size=self.size, alpha=self.alpha, end=self.end)

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"n-grams": len(self.ngrams_["counts"])}

    def check_state(self) -> None:
        super().check_state()
        check_counts(self.ngrams_["ngrams"], self.ngrams_["counts"], [self.size + 1] * self.order)


class NGram(MarkovModel):
    """A chain over the word's own symbols: the known ones, and one for all others."""

    @property
    def symbols(self) -> Sequence[str]:
        raise NotImplementedError

    @property
    def size(self) -> int:
        return len(self.symbols) + 1

    @cached_property
    def index(self) -> dict[str, int]:
        return index_of(self.symbols)

    def known_logprob(self, symbols: Sequence[str]) -> float | None:
        """That of one word, without the overheads of a batch. None unless all of it is known."""
        ids = known_ids(symbols, self.index)
        return None if ids is None else self.chain.logprob(ids)

    def join(self, symbols: list[str]) -> str:
        """Writes a sampled word."""
        return "".join(symbols)

    def rule_table(self) -> Table:
        return self.chain.rule_table([*self.symbols, "<unknown>"])

    def sample(self, n: int, *, seed: int | None = None, max_length: int = 20) -> list[str]:
        """Random words of known symbols, at most `max_length` of them."""
        symbols = self.symbols

        def write(ids: list[int], random: Random) -> str | None:
            return None if len(symbols) in ids else self.join([symbols[i] for i in ids])

        return self.chain.sample(write, n, seed, max_length)


class SurfaceNGram(NGram, SurfaceModel):
    """A chain over letters or syllables."""

    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": MarkovModel.presets["paper"] | {"spell_unknown": False}
    }

    spell_unknown: bool = option(
        True,
        "Share the unknown symbol's probability among all unseen symbols, not give it to each.",
    )
