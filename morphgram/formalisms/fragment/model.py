"""The fragment grammar as a word model and a parser."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from corpora_tools.records import Entry
from morphgram.arrays.keys import Index, joint_keys, row_keys, text_keys
from morphgram.arrays.loglinear import Ranker, Weights
from morphgram.arrays.ragged import Ragged, offsets_of, ranks_within, take_rows
from morphgram.arrays.table import Table
from morphgram.chart.grammaticality import are_grammatical, attested
from morphgram.chart.rules import Rules, count_rules
from morphgram.chart.trees import Labels, TreeRows
from morphgram.formalisms.fragment import fitting, unsegmented
from morphgram.formalisms.fragment.divisions import Divisions, chart_divisions, ranked_divisions
from morphgram.formalisms.fragment.forest import grow, ranked_trees
from morphgram.formalisms.fragment.grammar import Fragments
from morphgram.formalisms.fragment.lexicon import Lexicon, recast
from morphgram.formalisms.fragment.memory import Memory, Setup
from morphgram.formalisms.fragment.results import (
    ATTESTED_SHARE,
    best_rows,
    completed,
)
from morphgram.formalisms.fragment.storage import Stored, nodes_of, store
from morphgram.formalisms.pcfg import PCFG
from morphgram.models.base import option
from morphgram.models.parser import ParsingModel
from morphgram.models.results import Parses
from morphgram.models.word import GUESSED, TrainingData
from morphgram.segmentation import Words

# The ranker misjudges words far longer than any that it has met. So the PCFG divides a word of more
# characters than this, unless some training word is as long.
ALWAYS_RANKED = 32


class FragmentGrammar(ParsingModel):
    """The most accurate parser: known words and subtrees compete with composition."""

    kind = "fragment"

    reranker: Literal["learned", "wugs", "english", "none"] = option(
        "learned",
        "Its weights: learned on folds of the data; the same, expecting invented roots (wugs); "
        "the English default's; or none.",
    )

    def learn(self, data: TrainingData) -> None:
        self.lexicon_ = recast(data.lexicon, data.entries)._asdict()
        rules = count_rules(data.entries, data.weights, self.vocabulary)
        stored, entries = store(data, self.vocabulary, rules.categories)
        self.rules_, self.stored_ = rules.to_state(), stored._asdict()
        plan = fitting.PLANS.get(self.reranker)
        self.setup_ = fitting.setup_for(self.reranker, data, self.segmenter.script)._asdict()
        if plan and data.words and any(GUESSED in entry.flags for entry in data.entries):
            weights = unsegmented.learn_weights(data, self.segmenter.script, self._of_kind)
        elif plan:
            weights = fitting.learn_weights(self.memory, data.aligned.take(entries), plan)
        elif self.reranker == "english":
            weights = fitting.english_weights()
        else:
            weights = fitting.prior_weights()
        self.path_weights_, self.tree_weights_ = weights

    def _of_kind(self, data: TrainingData, ranked_as: FragmentGrammar | None) -> FragmentGrammar:
        """A grammar of other data, which learns its own weights or takes those of another."""
        model = FragmentGrammar(alpha=self.alpha, reranker="none" if ranked_as else self.reranker)
        model.fit_records(data)
        if ranked_as:
            for name in ("path_weights_", "tree_weights_", "setup_"):
                setattr(model, name, getattr(ranked_as, name))
        return model

    def guess_trees(self, words: Sequence[Entry]) -> list[Entry]:
        """Plain words with their best trees, to learn from. One that has none stays as it is."""
        found, flags = (
            self.parse_spellings([entry.word for entry in words], 1),
            frozenset([GUESSED]),
        )
        trees = dict(zip(found.words.tolist(), found.nodes(), strict=True))
        return [replace(e, node=trees.get(n, e.node), flags=flags) for n, e in enumerate(words)]

    @property
    def setup(self) -> Setup:
        """A model of format 1 saved none."""
        return Setup(**getattr(self, "setup_", {}))

    @cached_property
    def fragments(self) -> Fragments:
        stored, rules = Stored.from_state(self.stored_), Rules.from_state(self.rules_)
        return Fragments(stored, rules, self.vocabulary, self.alpha)

    @cached_property
    def memory(self) -> Memory:
        return Memory(self.fragments, Lexicon.from_state(self.lexicon_), self.segmenter, self.setup)

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.fragments.rules.categories, self.vocabulary)

    @cached_property
    def _attested(self) -> np.ndarray:
        return attested(self.fragments.rules, self.vocabulary.unknown_token)

    @cached_property
    def _path_ranker(self) -> Ranker:
        return Ranker(Weights(*self.path_weights_))

    @cached_property
    def _tree_ranker(self) -> Ranker:
        return Ranker(Weights(*self.tree_weights_))

    @property
    def training_words(self) -> list[str]:
        """The spellings in the treebank. Those of the lexicon are not among them."""
        return self.stored_["spellings"]

    def logprobs(self, words: Words, viterbi: bool = False) -> np.ndarray:
        lattices = self.fragments.lattices(words)
        if not viterbi:
            return self.fragments.log_totals(lattices)
        forest, best = grow(self.fragments, lattices, 1), np.full(len(words), -np.inf)
        np.maximum.at(best, forest.words, forest.logprob)
        return best + words.root_logprob

    def segment(self, spellings: Sequence[str]) -> list[str]:
        found, morphemes = self.parse_spellings(spellings, 1), np.full(len(spellings), "", object)
        morphemes[found.words] = found.morphemes
        return morphemes.tolist()

    def parse_spellings(self, spellings: Sequence[str], k: int) -> Parses:
        spellings = self.segmenter.script.read(spellings)
        given = np.array(spellings, object)
        words, rows = self._by_spelling.all(text_keys(self.segmenter.script.lower_all(spellings)))
        stored = self.training_words
        is_exact = given[words] == np.array([stored[row] for row in rows.tolist()], object)
        # Capitals are overlooked, unless the word is known just as it was typed.
        counted = is_exact | (np.bincount(words, is_exact)[words] == 0)
        known = self._recall(words[counted], rows[counted])
        return completed(known, spellings, k, lambda some: self._divide(given[some].tolist(), k))

    def parse_morphemes(self, words: Words, k: int) -> Parses:
        def compose(some: np.ndarray) -> Parses:
            return self._compose(self.segmenter.encode([words.morphemes[i] for i in some]), k)

        known = self._recall(*self._by_morphemes.all(row_keys(Ragged(words.ids, words.offsets))))
        return completed(known, words.morphemes, k, compose)

    @cached_property
    def _by_spelling(self) -> Index:
        return Index(text_keys(self.segmenter.script.lower_all(self.training_words)))

    @cached_property
    def _longest_word(self) -> int:
        return max(map(len, self.training_words))

    @cached_property
    def _by_morphemes(self) -> Index:
        return Index(self.fragments.yield_keys[self.fragments.stored.word_trees])

    def _recall(self, words: np.ndarray, rows: np.ndarray) -> Parses:
        """The trees of attested words, given rows of the stored words, commonest first."""
        stored = self.fragments.stored
        same = Index(joint_keys(words, stored.word_trees[rows]))
        distinct = same.distinct()
        counts = np.bincount(same.firsts, stored.word_counts[rows] + 1e-9)[distinct]
        words, trees = words[distinct], take_rows(stored.trees, stored.word_trees[rows[distinct]])
        logprob = self.fragments.logprobs(nodes_of(trees))
        posterior = ATTESTED_SHARE * counts / np.bincount(words, counts)[words]
        found = self._parses(words, self.labels.trees(trees), logprob, posterior)
        return found.take(np.lexsort((-logprob, -posterior, words)))

    def _compose(self, words: Words, k: int) -> Parses:
        """The best trees of some sequences of morphemes, whether attested or not."""
        owners, events, logprob, posterior = ranked_trees(self.memory, self._tree_ranker, words, k)
        forms = Ragged(np.array(words.unknown_forms, object), offsets_of(words.unknown_roots))
        trees = self.labels.trees(events, take_rows(forms, owners).values)
        return self._parses(owners, trees, logprob, posterior)

    def _parses(
        self, words: np.ndarray, trees: TreeRows, logprob: np.ndarray, posterior: np.ndarray
    ) -> Parses:
        grammatical = are_grammatical(self._attested, trees.events)
        return Parses(words, trees, trees.morphemes(), logprob, posterior, grammatical)

    def _divide(self, spellings: list[str], k: int) -> Parses:
        """The best trees of some spellings, whether attested or not."""
        given, lengths = np.array(spellings, object), np.array(list(map(len, spellings)))
        is_long = lengths > ALWAYS_RANKED
        if is_long.any():
            is_long &= lengths > self._longest_word
        parts: list[Parses] = []
        for some in map(np.flatnonzero, (is_long, ~is_long)):
            if len(some):
                words = given[some].tolist()
                if is_long[some[0]]:
                    divisions = chart_divisions(self._plain, words)
                else:
                    divisions = ranked_divisions(self.memory, self._path_ranker, words)
                parts += self._bracket(divisions._replace(words=some[divisions.words]), k)
        found = Parses.joined(parts)
        return found.take(best_rows(found.words, found.posterior, k))

    def _bracket(self, divisions: Divisions, k: int) -> Iterator[Parses]:
        """Trees of the divisions, among which are the k best of each word."""
        words, shares, morphemes = divisions
        ceiling = np.ones(words.max(initial=0) + 1)

        def parsed(rows: np.ndarray) -> Parses:
            found = self._compose(self.segmenter.encode(morphemes(rows)), k)
            rows = rows[found.words]
            posterior = np.minimum(found.posterior * shares[rows], ceiling[words[rows]])
            return found._replace(words=words[rows], posterior=posterior)

        likeliest = best_rows(words, shares, 1)
        yield (found := parsed(likeliest))
        # No tree is likelier than its division, so most other divisions need no parsing.
        to_beat, is_last = np.zeros(words.max(initial=0) + 1), ranks_within(found.words) == k - 1
        to_beat[found.words[is_last]] = found.posterior[is_last]
        if self.segmenter.script.case is not None:  # a model of format 1 keeps its analyses
            # The likeliest division gives the first tree, though it may share its probability
            # among many. So no tree of another may pass that one.
            firsts = np.flatnonzero(ranks_within(found.words) == 0)
            ceiling[found.words[firsts]] = found.posterior[firsts]
        may_win = np.minimum(shares, ceiling[words]) > to_beat[words]
        may_win[likeliest] = False
        if may_win.any():
            yield parsed(np.flatnonzero(may_win))

    @cached_property
    def _plain(self) -> PCFG:
        """The same rules, with nothing stored."""
        state = {"segmenter_": self.segmenter_, "rules_": self.rules_}
        return PCFG.restore({"alpha": self.alpha}, state)

    def rule_table(self) -> Table:
        """The stored subtrees, with the probability that its category recalls each."""
        fragments = self.fragments
        order = np.argsort(-fragments.recalled, kind="stable")[
            : np.count_nonzero(fragments.recalled)
        ]
        return {
            "fragment": list(self.labels.trees(take_rows(fragments.stored.trees, order))),
            "count": fragments.stored.counts[order],
            "probability": fragments.recalled[order],
        }

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "categories": len(self.rules_["categories"]),
            "rules": len(self.rules_["counts"]),
            "subtrees": len(self.stored_["counts"]),
            "lexicon_words": len(self.lexicon_["frequencies"]),
        }

    def check_state(self) -> None:
        super().check_state()
        rules = Rules.from_state(self.rules_)
        rules.check(self.vocabulary)
        Stored.from_state(self.stored_).check(self.vocabulary, len(rules.categories))
        Lexicon.from_state(self.lexicon_).check()
        Weights(*self.path_weights_).check()
        Weights(*self.tree_weights_).check()
        self.setup.check()
        # This fails if a stored subtree lacks its rule or its parts.
        _ = self.fragments
