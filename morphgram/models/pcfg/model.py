"""The PCFG as a word model and a parser."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from corpora_tools.trees import MAX_WORD_LENGTH, Node
from morphgram.models.drawing import sample_words
from morphgram.models.parser import Parses, ParsingModel
from morphgram.models.pcfg import productions
from morphgram.models.pcfg.brackets import Brackets
from morphgram.models.pcfg.chart import log_totals
from morphgram.models.pcfg.derivations import Trees, best_trees
from morphgram.models.pcfg.grammar import Grammar, compile_grammar
from morphgram.models.pcfg.grammaticality import attested, judge
from morphgram.models.pcfg.rules import Rules, count_rules
from morphgram.models.pcfg.smoothing import Smoothed, smooth
from morphgram.models.word import TrainingData
from morphgram.ragged import Ragged
from morphgram.segmentation import Words
from morphgram.segmentation.lattice import Lattices, linear_lattices
from morphgram.segmentation.words import screen
from morphgram.table import Table

if TYPE_CHECKING:
    from random import Random

    import nltk

    from morphgram.models.pcfg.explanation import Explainer
    from morphgram.models.pcfg.generation import Generator
    from morphgram.models.pcfg.single import OneWord


class PCFG(ParsingModel):
    """A probabilistic context-free grammar whose rules name their affixes, as in N -> A 'ness'."""

    kind = "pcfg"

    def learn(self, data: TrainingData) -> None:
        self.rules_ = count_rules(data.entries, data.weights, self.vocabulary).to_state()

    @cached_property
    def rules(self) -> Rules:
        return Rules.from_state(self.rules_)

    @cached_property
    def smoothed(self) -> Smoothed:
        return smooth(self.rules, self.vocabulary, self.alpha)

    @cached_property
    def _compiled(self) -> tuple[Grammar, Grammar, np.ndarray]:
        return compile_grammar(self.rules, self.smoothed, self.vocabulary)

    @property
    def summing(self) -> Grammar:
        return self._compiled[0]

    @property
    def maximising(self) -> Grammar:
        return self._compiled[1]

    @property
    def finite_mass(self) -> np.ndarray:
        """By category, what its finite trees sum to before renormalising."""
        return self._compiled[2]

    def logprobs(self, words: Words, viterbi: bool = False) -> np.ndarray:
        return log_totals(self.maximising if viterbi else self.summing, linear_lattices(words))

    def logprob(self, morphemes: Sequence[str]) -> float:
        quick = self._one_word.logprob(morphemes)
        return super().logprob(morphemes) if quick is None else quick

    def quick_tree(self, word: str | Sequence[str]) -> tuple[Node, float] | None:
        if not isinstance(word, str):
            return self._one_word.tree_of_morphemes(word)
        if len(word) > MAX_WORD_LENGTH or "\\" in word:
            return None
        if "+" in word:
            return self._one_word.tree_of_morphemes(word.split("+"))
        spellings, reasons = screen([word])
        return None if reasons else self._one_word.tree_of_lattice(self.lattices(spellings))

    @cached_property
    def _one_word(self) -> OneWord:
        from morphgram.models.pcfg.single import OneWord

        return OneWord(self.summing, self.maximising, self.rules.categories, self.vocabulary)

    def segment(self, spellings: Sequence[str]) -> list[str]:
        lattices = self.lattices(spellings)
        trees = best_trees(self.maximising, lattices, 1)
        found = np.full(len(spellings), "", object)
        found[trees.words] = self._morphemes(lattices, trees)
        return found.tolist()

    def parse_spellings(self, spellings: Sequence[str], k: int) -> Parses:
        return self._parse(self.lattices(spellings), k)

    def parse_morphemes(self, words: Words, k: int) -> Parses:
        return self._parse(linear_lattices(words), k)

    def lattices(self, spellings: Sequence[str]) -> Lattices:
        # Unsmoothed, the readings that look best may have no tree, so none can be dropped.
        return self.segmenter.lattices(spellings, exhaustive=self.alpha == 0)

    def _parse(self, lattices: Lattices, k: int) -> Parses:
        trees = best_trees(self.maximising, lattices, k)
        totals = log_totals(self.summing, lattices)[trees.words]
        return Parses(
            trees.words,
            self._bracketed(lattices, trees),
            self._morphemes(lattices, trees),
            trees.logprob,
            np.minimum(np.exp(trees.logprob + trees.spelling - totals), 1),
            judge(self._attested, lattices.arcs, trees.events),
        )

    @cached_property
    def _attested(self) -> np.ndarray:
        return attested(self.rules, self.vocabulary.unknown_token)

    def _morphemes(self, lattices: Lattices, trees: Trees) -> list[str]:
        is_leaf = trees.events.values >= 0
        lengths = np.diff(np.append(0, np.cumsum(is_leaf))[trees.events.offsets])
        leaves = lattices.arcs[trees.events.values[is_leaf]]
        return self.segmenter.join_paths(lattices, leaves, lengths)

    @cached_property
    def _brackets(self) -> Brackets:
        return Brackets(self.rules.categories, self.vocabulary)

    def _bracketed(self, lattices: Lattices, trees: Trees) -> list[str]:
        events, offsets = trees.events
        tokens, is_leaf = events.copy(), events >= 0
        tokens[is_leaf] = lattices.arcs["token"][events[is_leaf]]
        unknown = lattices.arcs[events[tokens == self.vocabulary.unknown_token]]
        return self._brackets.write(Ragged(tokens, offsets), lattices.unknown_forms(unknown))

    @cached_property
    def explainer(self) -> Explainer:
        from morphgram.models.pcfg.explanation import Explainer

        return Explainer(self)

    def prefix_logprobs(self, words: Words) -> np.ndarray:
        """For each word in turn: the log-probability that a word begins with its first morpheme,
        with its first two, and so on; and then that of the word itself.
        """
        from morphgram.models.pcfg.prefixes import prefix_logprobs

        return prefix_logprobs(self._twinned, linear_lattices(words))

    @cached_property
    def _twinned(self) -> Grammar:
        from morphgram.models.pcfg.prefixes import with_twins

        return with_twins(self.summing, self.finite_mass)

    def sample(self, n: int, *, seed: int | None = None, max_length: int = 20) -> list[str]:
        """Random words of known morphemes, at most `max_length` of them, joined with +."""
        return self.sample_trees(n, seed=seed, max_length=max_length)[0]

    def sample_trees(
        self, n: int, *, seed: int | None = None, max_length: int = 20
    ) -> tuple[list[str], list[str]]:
        """The words that `sample` gives, and their bracketed trees."""
        trees = []

        def draw(random: Random) -> str | None:
            if not (drawn := self._generator.draw(random, max_length)):
                return None
            trees.append(drawn[1])
            return self.vocabulary.join(drawn[0])

        return sample_words(draw, n, seed), trees

    @cached_property
    def _generator(self) -> Generator:
        from morphgram.models.pcfg.generation import Generator

        return Generator(self)

    def to_nltk(self) -> nltk.PCFG:
        """The same distribution, with every smoothed rule listed and unknown roots as `<unk>`."""
        return productions.to_nltk(self)

    @classmethod
    def from_nltk(cls, grammar: nltk.CFG) -> PCFG:
        """A model with the grammar's probabilities, unsmoothed. A CFG's rules weigh the same."""
        return productions.from_nltk(cls(alpha=0), grammar)

    def rule_table(self) -> Table:
        return productions.rule_table(self)

    def summary(self) -> dict[str, Any]:
        sizes = {"categories": len(self.rules.categories), "rules": len(self.rules.counts)}
        return super().summary() | sizes

    def check_state(self) -> None:
        super().check_state()
        self.rules.check(self.vocabulary)
