"""The fragment grammar as a word model and a parser."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from corpora_tools.files import collector_paused
from corpora_tools.penn import escape
from morphgram.models.fragment import fitting
from morphgram.models.fragment.forest import grow, tree_features
from morphgram.models.fragment.grammar import Fragments
from morphgram.models.fragment.keys import (
    Index,
    joint_keys,
    ranges,
    ranks_within,
    row_keys,
    take_rows,
    text_keys,
)
from morphgram.models.fragment.lexicon import Lexicon, recast
from morphgram.models.fragment.memory import Memory
from morphgram.models.fragment.path_features import path_features
from morphgram.models.fragment.paths import find_paths
from morphgram.models.fragment.ranker import Ranker, Weights
from morphgram.models.fragment.storage import Stored, leaves_of, nodes_of, store
from morphgram.models.parser import Parses, ParsingModel
from morphgram.models.pcfg.derivations import CLOSE, OPEN
from morphgram.models.pcfg.grammaticality import attested, judge
from morphgram.models.pcfg.rules import Rules, count_rules
from morphgram.models.word import TrainingData
from morphgram.ragged import Ragged
from morphgram.segmentation import Segmenter, Vocabulary, Words
from morphgram.segmentation.lattice import ARC
from morphgram.segmentation.tokens import ROLES

# The trees that the treebank gives a word share this much of its posterior.
ATTESTED_SHARE = 0.95
# Words are searched this many at a time, which keeps their candidates in the processor's cache.
BATCH_SIZE = 1000


class FragmentGrammar(ParsingModel):
    """The most accurate parser: known words and subtrees compete with composition."""

    kind = "fragment"

    def learn(self, data: TrainingData) -> None:
        with collector_paused():
            self.lexicon_ = recast(data.lexicon, data.entries)._asdict()
            self._memorise(data)
            self.path_weights_, self.tree_weights_ = fitting.learn_weights(
                data, self._without_weights
            )

    def _memorise(self, data: TrainingData) -> None:
        rules = count_rules(data.entries, data.weights, self.vocabulary)
        self.rules_ = rules.to_state()
        self.stored_ = store(
            data.entries, data.weights, self.vocabulary, rules.categories
        )._asdict()

    def _without_weights(self, data: TrainingData) -> FragmentGrammar:
        model = type(self)(**self.settings)
        model.segmenter_, model.lexicon_ = Segmenter.count(*data), self.lexicon_
        model._memorise(data)
        return model

    @cached_property
    def fragments(self) -> Fragments:
        stored, rules = Stored.from_state(self.stored_), Rules.from_state(self.rules_)
        return Fragments(stored, rules, self.vocabulary, self.alpha)

    @cached_property
    def memory(self) -> Memory:
        return Memory(self.fragments, Lexicon.from_state(self.lexicon_), self.segmenter)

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
        given = np.array(spellings, object)
        exact, lowered = self._by_spelling
        words, rows = exact.all(text_keys(spellings))
        others = np.flatnonzero(np.bincount(words, minlength=len(given)) == 0)
        more, more_rows = lowered.all(text_keys([word.lower() for word in given[others]]))
        known = self._recall(np.append(words, others[more]), np.append(rows, more_rows))
        return _completed(known, len(given), k, lambda some: self._divide(given[some].tolist(), k))

    def parse_morphemes(self, words: Words, k: int) -> Parses:
        def compose(some: np.ndarray) -> Parses:
            return self._compose(self.segmenter.encode([words.morphemes[i] for i in some]), k)

        known = self._recall(*self._by_morphemes.all(row_keys(Ragged(words.ids, words.offsets))))
        return _completed(known, len(words), k, compose)

    @cached_property
    def _by_spelling(self) -> tuple[Index, Index]:
        words = self.training_words
        return Index(text_keys(words)), Index(text_keys([word.lower() for word in words]))

    @cached_property
    def _by_morphemes(self) -> Index:
        return Index(self.fragments.yield_keys[self.fragments.stored.word_trees])

    def _recall(self, words: np.ndarray, rows: np.ndarray) -> Parses:
        """The trees of attested words, given rows of the stored words. The commonest comes first."""
        stored = self.fragments.stored
        same = Index(joint_keys(words, stored.word_trees[rows]))
        distinct = same.distinct()
        counts = np.bincount(same.firsts, stored.word_counts[rows] + 1e-9)[distinct]
        words, trees = words[distinct], take_rows(stored.trees, stored.word_trees[rows[distinct]])
        logprob = self.fragments.logprobs(nodes_of(trees))
        posterior = ATTESTED_SHARE * counts / np.bincount(words, counts)[words]
        tokens, offsets = leaves_of(trees)
        forms, ends = self._written_forms[tokens // ROLES].tolist(), offsets.tolist()
        morphemes = np.array(
            ["+".join(forms[a:b]) for a, b in zip(ends, ends[1:], strict=False)], object
        )
        found = Parses(
            words, self.bracketed(trees), morphemes, logprob, posterior, self._judge(trees)
        )
        return _take(found, np.lexsort((-logprob, -posterior, words)))

    def _compose(self, words: Words, k: int) -> Parses:
        """The best trees of some sequences of morphemes, whether attested or not."""
        lattices = self.fragments.lattices(words)
        forest = grow(self.fragments, lattices, k)
        owners, logprob = forest.words, forest.logprob + words.root_logprob[forest.words]
        posterior = np.exp(logprob - self.fragments.log_totals(lattices)[owners])
        # The ranker only moves probability among the trees that it was trained to compare.
        groups = np.where(forest.is_reranked, owners, len(words))
        shares = self._tree_ranker.probabilities(tree_features(self.memory, forest, words), groups)
        reranked = shares * np.bincount(groups, posterior)[groups]
        posterior = np.minimum(np.where(forest.is_reranked, reranked, posterior), 1)
        best = _best_rows(owners, posterior, k)
        trees, owners = take_rows(forest.trees, best), owners[best]
        morphemes = np.array(words.morphemes, object)[owners]
        texts = self.bracketed(trees, owners, words)
        return Parses(owners, texts, morphemes, logprob[best], posterior[best], self._judge(trees))

    def _divide(self, spellings: list[str], k: int) -> Parses:
        """The best trees of some spellings, whether attested or not."""
        paths = find_paths(self.memory, spellings)
        features = path_features(self.memory, paths, spellings)
        shares = self._path_ranker.probabilities(features, paths.words)
        # Paths that give the same morphemes pool their probability, and the likeliest stands in.
        order = np.argsort(-shares, kind="stable")
        same = Index(joint_keys(paths.words, paths.keys)[order])
        chosen, shares = (
            order[same.distinct()],
            np.bincount(same.firsts, shares[order])[same.distinct()],
        )
        words = paths.words[chosen]

        def parsed(rows: np.ndarray) -> Parses:
            found = self._compose(
                self.segmenter.encode(paths.joined(chosen[rows], self.memory.forms)), k
            )
            rows = rows[found.words]
            return found._replace(
                words=words[rows], posterior=np.minimum(found.posterior * shares[rows], 1)
            )

        likeliest = _best_rows(words, shares, 1)
        found = parsed(likeliest)
        # No tree is likelier than its division, so most other divisions need no parsing.
        to_beat, is_last = np.zeros(len(spellings)), ranks_within(found.words) == k - 1
        to_beat[found.words[is_last]] = found.posterior[is_last]
        may_win = shares > to_beat[words]
        may_win[likeliest] = False
        if may_win.any():
            found = _joined([found, parsed(np.flatnonzero(may_win))])
        return _take(found, _best_rows(found.words, found.posterior, k))

    @cached_property
    def _grammar_facts(self) -> tuple[np.ndarray, np.ndarray]:
        # `judge` reads tokens off arcs, so each token gets an arc of the same number.
        arcs = np.zeros(self.vocabulary.has_role.size, ARC)
        arcs["token"] = np.arange(len(arcs))
        return attested(self.fragments.rules, self.vocabulary.unknown_token), arcs

    def _judge(self, trees: Ragged) -> np.ndarray:
        return judge(*self._grammar_facts, trees)

    @cached_property
    def _written_forms(self) -> np.ndarray:
        return np.array([Vocabulary.join([form]) for form in self.vocabulary.forms], object)

    @cached_property
    def _pieces(self) -> np.ndarray:
        """The text of each form and, counting from the end, of each bracket event."""
        labels = self.fragments.rules.categories
        pieces = [" " + escape(form) for form in self.vocabulary.forms] + [""] * (len(labels) + 2)
        pieces[CLOSE] = ")"
        for category, label in enumerate(labels):
            pieces[OPEN - category] = " (" + escape(label)
        return np.array(pieces, object)

    def bracketed(
        self, trees: Ragged, owners: np.ndarray | None = None, words: Words | None = None
    ) -> np.ndarray:
        """The text of each tree. Unknown roots are those of `words[owner]`."""
        events, offsets = trees
        pieces = self._pieces[np.where(events < 0, events, events // ROLES)]
        if words is not None and words.unknown_forms:
            counts = words.unknown_roots
            _, numbers = ranges((np.cumsum(counts) - counts)[owners], counts[owners])
            forms = np.array([" " + escape(form) for form in words.unknown_forms], object)
            pieces[events == self.vocabulary.unknown_token] = forms[numbers]
        pieces[offsets[1:] - 1] = ")\n"
        return np.array(("\n" + "".join(pieces.tolist()))[:-1].split("\n ")[1:], object)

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


def _take(parses: Parses, rows: np.ndarray) -> Parses:
    return Parses(*(np.asarray(column)[rows] for column in parses))  # type: ignore[arg-type]


def _joined(parts: list[Parses]) -> Parses:
    return Parses(*map(np.concatenate, zip(*parts, strict=True)))  # type: ignore[arg-type]


def _best_rows(words: np.ndarray, scores: np.ndarray, k: int) -> np.ndarray:
    order = np.lexsort((-scores, words))
    return order[ranks_within(words[order]) < k]


def _completed(known: Parses, size: int, k: int, search: Callable[[np.ndarray], Parses]) -> Parses:
    """Each word's attested trees, and then as many of those that `search` finds as make k."""
    counts, parts = np.bincount(known.words, minlength=size), [known]
    short = np.flatnonzero(counts < k)
    recalled = set(zip(known.words.tolist(), known.tree, strict=True)) if k > 1 else set()
    for start in range(0, len(short), BATCH_SIZE):
        found = search(short[start : start + BATCH_SIZE])
        words = short[start + found.words]
        share = np.where(counts[words] > 0, 1 - ATTESTED_SHARE, 1)
        found = found._replace(words=words, posterior=share * found.posterior)
        if recalled:
            is_new = [tree not in recalled for tree in zip(words.tolist(), found.tree, strict=True)]
            found = _take(found, np.flatnonzero(is_new))
        parts.append(found)
    found = _joined(parts)
    return _take(found, _best_rows(found.words, np.zeros(len(found.words)), k))
