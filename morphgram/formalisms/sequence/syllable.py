import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, compress
from typing import Any

import numpy as np

from corpora_tools.errors import InputError
from corpora_tools.records import Entry
from morphgram.arrays.checks import check_type
from morphgram.arrays.ragged import Ragged, row_numbers
from morphgram.arrays.symbols import CharacterSet, characters_in, number
from morphgram.formalisms.sequence.chain import Chain, count_ngrams
from morphgram.formalisms.sequence.markov import SurfaceNGram
from morphgram.models.word import TrainingData
from morphgram.phonology.pronunciation import Pronouncer, is_pronounced
from morphgram.phonology.pronunciation.spelled import SpelledSyllables
from morphgram.segmentation import Words

log = logging.getLogger(__name__)


class SyllableNGram(SurfaceNGram):
    """A Markov model of a word's syllables, as it is pronounced or else as it is spelled.

    Pronunciations come from a column in the data or in the lexicon, and other words get predicted
    ones. Stress is not part of a syllable.
    """

    kind = "syllable"

    @property
    def symbols(self) -> Sequence[str]:
        return self.syllables_

    @cached_property
    def pronouncer(self) -> Pronouncer | SpelledSyllables:
        return (Pronouncer if "phones" in self.pronouncer_ else SpelledSyllables)(self.pronouncer_)

    @cached_property
    def _new_syllables(self) -> "_NewSyllables":
        return _NewSyllables(self.syllables_)

    def join(self, symbols: list[str]) -> str:
        return ".".join(symbols)

    def learn(self, data: TrainingData) -> None:
        if any(map(is_pronounced, chain(data.entries, data.lexicon))):
            pronouncer, words = Pronouncer.learn(*map(self._lowered, (data.entries, data.lexicon)))
            self.pronouncer_ = pronouncer.state
        else:
            spellings = [entry.word.lower() for entry in self._lowered(data.entries)]
            self.pronouncer_ = SpelledSyllables.learn(spellings).state
            words = self.pronouncer.syllables(spellings, ())
            log.warning(
                "There are no pronunciations, so syllables are read from the spelling, as in %s. "
                "Where that misleads, add a `pronunciation` column, or --lexicon english.",
                ".".join(sorted(words[:20], key=len)[-1]),
            )
        self.training_["predicted"] = len(words) - sum(map(is_pronounced, data.entries))
        self.learn_syllables(words, data.weights)

    def _lowered(self, entries: list[Entry]) -> list[Entry]:
        """The pronouncer overlooks capitals too, but knows nothing of Turkish ones."""
        if self.segmenter.script.case != "turkic":
            return entries
        return [replace(e, word=self.segmenter.script.lower(e.word)) for e in entries]

    def learn_syllables(self, words: Sequence[Sequence[str]], weights: np.ndarray) -> None:
        self.syllables_ = sorted(set(chain.from_iterable(words)))
        self.count(number(words, self.index), weights)

    def pronounce(self, words: Sequence[str]) -> list[str]:
        """The pronunciation that each word is scored by: "ˈ t i . tʃ ɚ"."""
        tidy, reasons = self.segmenter.screen(words)
        for index, reason in reasons.items():
            raise InputError(f"{words[index][:80]!r}: {reason}")
        typed = ["" if "+" in word else word for word in tidy]
        found = iter(self.analyst.segment(list(filter(None, typed))) if any(typed) else ())
        analysed = self.encode([w if "+" in w else next(found) for w in tidy], typed)
        return self.pronouncer.pronounce(analysed.spellings, analysed.sequences)

    def spelling_logprob(self, spelling: str, morphemes: Sequence[str]) -> float | None:
        known = self.pronouncer.look_up(spelling := spelling.lower())
        return self.known_logprob(known or self.pronouncer.syllables([spelling], [morphemes])[0])

    def logprobs(self, words: Words, viterbi: bool = False) -> np.ndarray:
        return self.syllable_logprobs(self.units(words))

    def units(self, words: Words) -> list[list[str]]:
        return list(
            map(
                list,
                self.pronouncer.syllables(list(map(str.lower, words.spellings)), words.sequences),
            )
        )

    def prefix_logprobs(self, words: Words) -> np.ndarray:
        return self.chain.prefix_logprobs(*self._numbered(self.units(words)))

    def syllable_logprobs(self, words: Sequence[Sequence[str]]) -> np.ndarray:
        """The log-probability of each word, given as its syllables: ["ti", "tʃɚ"]."""
        numbered, prices = self._numbered(words)
        return self.chain.logprobs(numbered) + np.bincount(
            row_numbers(numbered), prices, len(words)
        )

    def _numbered(self, words: Sequence[Sequence[str]]) -> tuple[Ragged, np.ndarray]:
        """The syllables as numbers, and the price of spelling out each unknown one."""
        numbered = number(words, self.index)
        is_new, prices = numbered.values == len(self.syllables_), np.zeros(len(numbered.values))
        if self.spell_unknown and is_new.any():
            new = list(compress(chain.from_iterable(words), is_new.tolist()))
            prices[is_new] = self._new_syllables.logprobs(new)
        return numbered, prices

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "syllables": len(self.syllables_),
            "predicted pronunciations": self.training_["predicted"],
        }

    def check_state(self) -> None:
        super().check_state()
        check_type((self.syllables_, self.training_["predicted"]), tuple[list[str], int])
        self.pronouncer.check()
        if len(self.index) != len(self.syllables_):
            raise ValueError("a syllable is listed twice")


class _NewSyllables:
    """A distribution over all unknown syllables, by bigrams of the known ones' IPA signs."""

    def __init__(self, known: Sequence[str]) -> None:
        self.alphabet = CharacterSet(characters_in(known))
        size, numbered = self.alphabet.unknown + 1, self.alphabet.number(known)
        counts = count_ngrams(numbered, np.ones(len(known)), size, order=2, end=True)
        self.chain = Chain(**counts, size=size, alpha=0.1, end=True)
        self.log_new = np.log1p(-np.exp(self.chain.logprobs(numbered)).sum())

    def logprobs(self, syllables: Sequence[str]) -> np.ndarray:
        signs = self.alphabet.number(syllables)
        return self.chain.logprobs(signs) + self.alphabet.unknown_logprobs(signs) - self.log_new
