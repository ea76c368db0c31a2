"""The PCFG as a word model and a parser."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from corpora_tools.trees import MAX_WORD_LENGTH, Node
from morphgram.arrays.table import Table
from morphgram.chart.derivations import best_trees
from morphgram.chart.grammar import Grammar, compile_grammar
from morphgram.chart.grammaticality import are_grammatical, attested
from morphgram.chart.inside import log_totals
from morphgram.chart.rules import Rules, count_rules
from morphgram.chart.smoothing import Smoothed, smooth
from morphgram.chart.trees import Labels
from morphgram.formalisms.drawing import sample_words
from morphgram.formalisms.pcfg import description, productions
from morphgram.formalisms.pcfg.known import fits_known_words, with_known_words
from morphgram.models.parser import ParsingModel
from morphgram.models.results import Parses, Step
from morphgram.models.word import TrainingData
from morphgram.segmentation import Words
from morphgram.segmentation.lattice import Lattices, linear_lattices

if TYPE_CHECKING:
    from random import Random

    import nltk

    from morphgram.chart.single import OneWord
    from morphgram.formalisms.pcfg.explanation import Explainer
    from morphgram.formalisms.pcfg.generation import Generator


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
        quick = None if isinstance(morphemes, str) else self._one_word.logprob(morphemes)
        return super().logprob(morphemes) if quick is None else quick

    def quick_tree(self, word: str | Sequence[str]) -> tuple[Node, float] | None:
        if not isinstance(word, str):
            return self._one_word.tree_of_morphemes(word)
        if len(word) > MAX_WORD_LENGTH or "\\" in word:
            return None
        if "+" in word:
            return self._one_word.tree_of_morphemes(word.split("+"))
        spellings, reasons = self.segmenter.screen([word])
        if reasons or "+" in spellings[0]:
            return None
        found = self._one_word.tree_of_lattice(self.lattices(spellings))
        return found if found and fits_known_words(self, spellings[0], found[0]) else None

    @cached_property
    def _one_word(self) -> OneWord:
        from morphgram.chart.single import OneWord

        return OneWord(self.summing, self.maximising, self.rules.categories, self.vocabulary)

    def segment(self, spellings: Sequence[str]) -> list[str]:
        return self.segmenter.segment(spellings, self._likeliest)

    def _likeliest(self, spellings: list[str]) -> list[str]:
        lattices = self.lattices(spellings)
        trees = best_trees(self.maximising, lattices, 1)
        found = np.full(len(spellings), "", object)
        found[trees.words] = trees.labelled(self._labels, lattices).morphemes()
        # A word with no tree may still have morphemes, and then its probability is 0.
        if len(treeless := np.flatnonzero(found == "")):
            found[treeless] = self.segmenter.segment([spellings[word] for word in treeless])
        return found.tolist()

    def parse_spellings(self, spellings: Sequence[str], k: int) -> Parses:
        spellings = self.segmenter.script.read(spellings)
        found = self.parse_lattices(self.lattices(spellings), k)
        return with_known_words(self, spellings, found, k)

    def parse_morphemes(self, words: Words, k: int) -> Parses:
        return self.parse_lattices(linear_lattices(words), k)

    def lattices(self, spellings: Sequence[str]) -> Lattices:
        # Unsmoothed, the readings that look best may have no tree, so none can be dropped.
        return self.segmenter.lattices(spellings, exhaustive=self.alpha == 0)

    def parse_lattices(self, lattices: Lattices, k: int) -> Parses:
        trees = best_trees(self.maximising, lattices, k)
        totals = log_totals(self.summing, lattices)[trees.words]
        labelled = trees.labelled(self._labels, lattices)
        return Parses(
            trees.words,
            labelled,
            labelled.morphemes(),
            trees.logprob,
            np.minimum(np.exp(trees.logprob + trees.spelling - totals), 1),
            are_grammatical(self._attested, labelled.events),
        )

    @cached_property
    def _attested(self) -> np.ndarray:
        return attested(self.rules, self.vocabulary.unknown_token)

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.rules.categories, self.vocabulary)

    def steps(self, tree: Node) -> list[Step]:
        return self._explainer.steps(tree)

    def to_text(self) -> str:
        from morphgram.formalisms.notation.literals import setting_lines
        from morphgram.formalisms.pcfg.writer import write_pcfg

        case = self.segmenter.script.case or "ignored"
        return write_pcfg(self, setting_lines(self.with_settings(case=case), PCFG))

    @cached_property
    def _explainer(self) -> Explainer:
        from morphgram.formalisms.pcfg.explanation import Explainer

        return Explainer(self)

    def prefix_logprobs(self, words: Words) -> np.ndarray:
        from morphgram.chart.prefixes import prefix_logprobs

        return prefix_logprobs(self._twinned, linear_lattices(words))

    @cached_property
    def _twinned(self) -> Grammar:
        from morphgram.chart.prefixes import with_twins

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
        from morphgram.formalisms.pcfg.generation import Generator

        return Generator(self)

    def to_nltk(self) -> nltk.PCFG:
        """The same distribution, with every smoothed rule listed and unknown roots as `<unk>`.

        It adds the start symbol `START`.
        """
        return productions.to_nltk(self)

    @classmethod
    def from_nltk(cls, grammar: nltk.CFG) -> PCFG:
        """A model with the grammar's probabilities, unsmoothed. A CFG's rules weigh the same."""
        return description.from_nltk(cls(alpha=0), grammar)

    def rule_table(self) -> Table:
        return productions.rule_table(self)

    def summary(self) -> dict[str, Any]:
        sizes = {"categories": len(self.rules.categories), "rules": len(self.rules.counts)}
        return super().summary() | sizes

    def check_state(self) -> None:
        super().check_state()
        self.rules.check(self.vocabulary)
