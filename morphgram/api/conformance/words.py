"""The checks for word models, parsers and samplers."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, product
from typing import Any

import numpy as np

import corpora_tools
from corpora_tools.errors import ModelError
from corpora_tools.penn import parse_tree
from corpora_tools.records import Entry
from corpora_tools.trees import leaves
from morphgram.api.conformance.trial import TOLERANCE, Trial, alike, require, require_same
from morphgram.api.scoring import score_table
from morphgram.arrays.table import Table
from morphgram.models.parser import ParsingModel
from morphgram.models.protocols import Sampler

# Rows alternate between the two halves of the data, which differ in size. The first has so few
# morphemes that the words which can be listed hold nearly all of a proper model's probability.
_ENTRIES: list[tuple[Any, ...]] = [
    ("lock", "(V lock)", 30, "ˈ l ɑ k"),
    ("kind", "(A kind)", 20, "ˈ k aɪ n d"),
    ("unlock", "(V un (V lock))", 9, "ʌ n . ˈ l ɑ k"),
    ("kindness", "(N (A kind) ness)", 7, "ˈ k aɪ n d . n ə s"),
    ("lockable", "(A (V lock) able)", 2, "ˈ l ɑ . k ə . b ə l"),
    ("unkind", "(A un (A kind))", 4, "ʌ n . ˈ k aɪ n d"),
    ("read", "(V read)", 50, "ˈ ɹ i d"),
    ("teacher", "(N (V teach) er)", 12, "ˈ t i . tʃ ɚ"),
    ("unreadable", "(A un (A (V read) able))", 3, "ʌ n . ˈ ɹ i . d ə . b ə l"),
    ("locker", "(N (V lock) er)", 5, "ˈ l ɑ . k ɚ"),
    ("reader", "(N (V read) er)", 11, "ˈ ɹ i . d ɚ"),
    ("headlock", "(N (N head) (N (V lock)))", 1, "ˈ h ɛ d . l ɑ k"),
    ("readable", "(A (V read) able)", 6, "ˈ ɹ i . d ə . b ə l"),
]


class WordTrial(Trial):
    def read(self, data: Any) -> list[Entry]:
        if data is None:
            return [Entry(word, parse_tree(tree), *rest) for word, tree, *rest in _ENTRIES]
        return corpora_tools.read_treebank(data)

    @cached_property
    def sequences(self) -> list[list[str]]:
        known = [leaves(entry.node) for entry in self.data[:6]]
        novel = [[*known[-1], *known[0]], known[-1][::-1], [*known[-1][:-1], "zq"], ["zq"]]
        return [*known, *(leaves(entry.node) for entry in self.other_data[:6]), *novel]

    @property
    def probes(self) -> list[str]:
        spelled = [entry.word for entry in self.records[:12]]
        return [*spelled, *map(self.model.vocabulary.join, self.sequences), "zq" + spelled[0]]

    def tables(self, model: Any, probes: list[str]) -> list[Table]:
        tables = [score_table(probes, model, viterbi=viterbi) for viterbi in (False, True)]
        tables += [model.judge_table(probes)] if hasattr(model, "judge_table") else []
        return tables + ([model.parse_table(probes, 5)] if isinstance(model, ParsingModel) else [])

    def logprobs(self, sequences: Sequence[Sequence[str]], viterbi: bool = False) -> np.ndarray:
        words = self.model.segmenter.encode(list(map(self.model.vocabulary.join, sequences)))
        return self.model.logprobs(words, viterbi)

    def checks(self) -> Iterator[Callable[[], None]]:
        yield from super().checks()
        yield from (self.training_words_are_possible, self.logprob_equals_logprobs)
        yield from (self.best_path_is_within_the_sum, self.probabilities_sum_to_at_most_one)
        if issubclass(self.cls, ParsingModel):
            yield from (
                self.trees_fit_their_words,
                self.trees_are_ranked,
                self.trees_are_within_the_sum,
            )
        if issubclass(self.cls, Sampler):
            yield self.sampling_is_seeded

    def training_words_are_possible(self) -> None:
        counted = [entry for entry in self.data[:100] if entry.frequency != 0]
        scores = score_table(counted, self.model)
        for entry, logprob in zip(counted, scores["logprob"], strict=True):
            require(logprob > -math.inf, f"{entry.word!r} has probability 0")

    def logprob_equals_logprobs(self) -> None:
        words = self.model.segmenter.encode(list(map(self.model.vocabulary.join, self.sequences)))
        singly = [(each, self.model.logprob(each)) for each in words.sequences]
        require_same(singly, list(zip(words.sequences, self.model.logprobs(words), strict=True)))

    def best_path_is_within_the_sum(self) -> None:
        best, total = self.logprobs(self.sequences, True), self.logprobs(self.sequences)
        for index in np.flatnonzero(best > total + TOLERANCE):
            raise ModelError(f"{self.sequences[index]}: {best[index]} exceeds {total[index]}")

    def probabilities_sum_to_at_most_one(self) -> None:
        """A lower bound on the sum, from short words of common morphemes and from unknown roots."""
        counts = Counter(form for entry in self.data for form in leaves(entry.node))
        common = [form for form, _ in counts.most_common(5)]
        letters = sorted(set("".join(counts).lower()) - set("+\\- "))
        roots = chain(*(product(letters, repeat=size) for size in (1, 2, 3)))
        listed = [
            *chain(*(product(common, repeat=size) for size in range(1, 6))),
            *(["".join(root)] for root in islice(roots, 1000)),
            *(leaves(entry.node) for entry in self.data[:1000]),
        ]
        words = self.model.segmenter.encode(list(map(self.model.vocabulary.join, listed)))
        # To a model of letters or sounds, words that are spelled or said alike are one word.
        pronounce = getattr(self.model, "pronounce", None)
        surfaces = pronounce(words.morphemes) if pronounce else words.spellings
        distinct = dict(zip(surfaces, self.model.logprobs(words), strict=True))
        total = np.exp(list(distinct.values())).sum()
        require(
            total <= 1 + TOLERANCE,
            f"those of just {len(distinct):,} words sum to {total:.6g}. Does the model predict the "
            "end of a word, and add the price of spelling out unknown roots?",
        )

    def parses(self, k: int) -> Iterator[tuple[str, Table]]:
        for word in self.probes:
            table = self.model.parse_table([word], k)
            if table["tree"][0]:
                yield word, table

    def trees_fit_their_words(self) -> None:
        found, vocabulary = dict(self.parses(5)), self.model.vocabulary
        require(found, "no word has a tree")
        for word, table in found.items():
            for tree, morphemes in zip(table["tree"], table["morphemes"], strict=True):
                read = vocabulary.join(leaves(parse_tree(tree)))
                require(read == morphemes, f"the leaves of {tree} are not {morphemes}")
                is_kept = (
                    "+" not in word or morphemes == self.model.segmenter.encode([word]).morphemes[0]
                )
                require(is_kept, f"{word} was parsed as {morphemes}")

    def trees_are_ranked(self) -> None:
        best = dict(self.parses(1))
        for word, table in self.parses(5):
            trees, posterior = list(table["tree"]), table["posterior"]
            require(len(trees) <= 5 and len(best[word]["tree"]) == 1, f"{word}: more than k trees")
            require(len(set(trees)) == len(trees), f"{word}: a tree is listed twice")
            require((np.diff(posterior) <= TOLERANCE).all(), f"{word}: the best is not first")
            is_stable = alike(best[word]["posterior"][0], posterior[0])
            require(is_stable, f"{word}: the best tree's posterior depends on k")

    def trees_are_within_the_sum(self) -> None:
        for word, table in self.parses(20):
            total = table["posterior"].sum()
            require(total <= 1 + TOLERANCE, f"{word}: the posteriors sum to {total:.6g}")
            for morphemes in dict.fromkeys(table["morphemes"]):
                trees = np.logaddexp.reduce(table["logprob"][table["morphemes"] == morphemes])
                whole = self.model.logprob(self.model.vocabulary.split(morphemes))
                problem = f"{morphemes}: its trees have logprob {trees:.6g}, and it has {whole:.6g}"
                require(trees <= whole + TOLERANCE, problem)

    def sampling_is_seeded(self) -> None:
        first, second = (self.model.sample(20, seed=1, max_length=12) for _ in range(2))
        require(len(first) == 20, f"20 words were asked for, and {len(first)} given")
        require(first == second, "the same seed gave other words")
        require(max(word.count("+") for word in first) < 12, "a word is over the length limit")
