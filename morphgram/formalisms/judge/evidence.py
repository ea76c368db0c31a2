"""What speaks for and against each word of a batch, as a few predictors."""

import math
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corpora_tools.trees import Node
from morphgram.arrays.ragged import Ragged, row_numbers
from morphgram.formalisms.judge.affinity import Affinities, cues_of
from morphgram.formalisms.judge.letters import Letters
from morphgram.formalisms.judge.lexicon import Lexicon, letters_of
from morphgram.formalisms.judge.misspelling import spelling_logprobs
from morphgram.formalisms.judge.neighbours import NO_LETTER, Neighbourhood, Neighbours
from morphgram.formalisms.judge.steps import Reading, Step, read_tree
from morphgram.segmentation import Segmenter

PREDICTORS = (
    *("constant", "attested", "frequency", "new root", "built on new root", "new steps"),
    *("affixes", "blocked", "spelling", "letters", "clusters", "neighbours", "close neighbours"),
)
# Two spellings with this share of their letters in common are one form, and not rivals.
SAME_FORM = 0.7


class Knowledge(NamedTuple):
    """All that a judge has learned."""

    segmenter: Segmenter
    lexicon: Lexicon
    letters: Letters
    neighbourhood: Neighbourhood
    affinities: Affinities
    irregular: Mapping[str, str]  # the form that takes the place of some morphemes
    already_marked: set[tuple[str, str]]  # each such form, and the suffix that it does without
    other_words: Mapping[str, float]  # attested words without trees, and their frequencies


class Evidence:
    def __init__(self, knowledge: Knowledge, trees: list[Node], spellings: Sequence[str]) -> None:
        """A word with no spelling is spelled as usual."""
        self.knowledge, self.size, self.script = knowledge, len(trees), knowledge.segmenter.script
        self.trees, self.readings = trees, list(map(read_tree, trees))
        typed = letters_of(self.script, spellings)
        self.usual = self._usual_spellings(typed)
        self.spellings = [own or usual for own, usual in zip(typed, self.usual, strict=True)]
        self.frequencies = np.array(list(map(self._frequency, typed, self.readings)), float)
        self.is_attested = ~np.isnan(self.frequencies)
        self._unattested: list[int] = np.flatnonzero(~self.is_attested).tolist()

        # The roots and steps that the treebank lacks. For each step: the word that it is in,
        # whether it is built on a new root, and whether it is the word's last.
        self.new_roots: dict[int, list[str]] = {}
        self.steps: list[Step] = []
        facts, listed = [], knowledge.lexicon.numbers
        for index in self._unattested:
            word, roots, steps = self.readings[index]
            if new := [root for root in roots if root not in listed and self._is_new(root)]:
                self.new_roots[index] = new
            for step in steps:
                if step.result.morphemes not in listed:
                    self.steps.append(step)
                    is_on_new = any(f"+{root}+" in f"+{step.base.morphemes}+" for root in new)
                    facts.append((index, is_on_new, step.result is word))
        self.owners, on_new, last = np.array(facts, int).reshape(-1, 3).T
        self._is_on_new_root, self._is_last = on_new > 0, last > 0

    def predictors(self) -> dict[str, np.ndarray]:
        """A value of each for every word. A new word with nothing for or against it has 0."""
        letters, (_, _, places, own, theirs) = self.knowledge.letters, self.neighbours
        is_close = letters.are_vowels(own) & letters.are_vowels(theirs)
        is_close |= (own == NO_LETTER) | (theirs == NO_LETTER)
        clusters = {index: sum(map(letters.shortfall, e)) for index, e in self.edges.items()}
        return {
            "constant": np.ones(self.size),
            "attested": self.is_attested.astype(float),
            "frequency": np.log1p(np.nan_to_num(self.frequencies)),
            "new root": self._column(dict.fromkeys(self.new_roots, 1.0)),
            "built on new root": np.sign(self._sums(self.owners, self._is_on_new_root)),
            "new steps": self._sums(self.owners, ~self._is_on_new_root),
            "affixes": self._sums(self.owners, self.fits),
            "blocked": self._column(dict.fromkeys(self.blockers, 1.0)),
            "spelling": self.misspelling,
            "letters": letters.typicality(self.spellings),
            "clusters": self._column(clusters),
            "neighbours": self._resemblance(places > 0),
            "close neighbours": self._resemblance(is_close),
        }

    def _resemblance(self, is_counted: np.ndarray) -> np.ndarray:
        """The log count of familiar neighbours, times the letters that the word shares with one."""
        words, known = self.neighbours.words, self.neighbours.known
        familiarity = self.knowledge.lexicon.familiarity(known) * is_counted
        # A misspelling gains nothing from being like other words.
        counts = self._sums(words, familiarity) * np.exp(self.misspelling)
        return np.log1p(counts) * (np.array(list(map(len, self.spellings))) - 1)

    def _sums(self, words: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.bincount(words, values, self.size).astype(float)

    def _column(self, values: Mapping[int, float]) -> np.ndarray:
        column = np.zeros(self.size)
        column[list(values)] = list(values.values())
        return column

    def _usual_spellings(self, typed: list[str]) -> list[str]:
        """As the treebank spells each word's morphemes, or would."""
        lexicon, morphemes = self.knowledge.lexicon, [r.word.morphemes for r in self.readings]
        listed = map(lexicon.spelling, map(lexicon.numbers.get, morphemes))
        # A bare new root is spelled as it is typed.
        usual = [a or b * ("+" not in c) for a, b, c in zip(listed, typed, morphemes, strict=True)]
        unlisted = [index for index, spelling in enumerate(usual) if not spelling]
        words = self.knowledge.segmenter.encode([morphemes[index] for index in unlisted])
        for index, spelling in zip(unlisted, letters_of(self.script, words.spellings), strict=True):
            usual[index] = spelling
        return usual

    def _is_new(self, root: str) -> bool:
        key = root if root.isascii() and root.islower() else self.script.key(root)
        return not (key in self.knowledge.lexicon.word_numbers or key in self.knowledge.other_words)

    def _frequency(self, spelling: str, reading: Reading) -> float:
        """NaN unless the word is attested. With no spelling, it is its morphemes that must be."""
        lexicon = self.knowledge.lexicon
        spelling = spelling or lexicon.spelling(lexicon.numbers.get(reading.word.morphemes))
        if (number := lexicon.word_numbers.get(spelling)) is not None:
            return lexicon.frequencies[number]
        return self.knowledge.other_words.get(spelling, math.nan)

    @cached_property
    def cues(self) -> list[list[str]]:
        bases = [self.knowledge.lexicon.find(step.base.morphemes) for step in self.steps]
        return list(cues_of(self.steps, bases, self.knowledge.letters, self.script))

    @cached_property
    def cue_weights(self) -> Ragged:
        return self.knowledge.affinities.terms(self.cues, [step.affix for step in self.steps])

    @cached_property
    def affinity(self) -> np.ndarray:
        """For each step: above 0 if its base suits its affix better than others of its kind do."""
        terms, baseline = self.cue_weights, self.knowledge.affinities.baseline
        sums = np.bincount(row_numbers(terms), terms.values, len(self.steps))
        return sums + [baseline.get(step.affix, 0) for step in self.steps]

    @cached_property
    def fits(self) -> np.ndarray:
        """For each step: 0 for a productive affix on an average base, and at most ln 2."""
        fits = math.log(2) - np.logaddexp(0, -self.affinity - self.productivity)
        # Inside a word, the parser finds affixes on a new root just where they fit.
        return np.where(self._is_on_new_root & ~self._is_last, np.minimum(fits, 0), fits)

    @cached_property
    def productivity(self) -> np.ndarray:
        known = self.knowledge.affinities.productivity
        least = min(known.values(), default=0.0)
        return np.array([known.get(step.affix, least) for step in self.steps], float)

    @cached_property
    def blockers(self) -> dict[int, str]:
        """For some words, the attested form that already says what they would."""
        found, irregular, listed = {}, self.knowledge.irregular, self.knowledge.lexicon.numbers
        for index, step in zip(self.owners.tolist(), self.steps, strict=True):
            # A prefix or a modifier leaves its head irregular: outgo has outwent.
            tail = step.result.morphemes
            while tail and tail not in irregular:
                tail = tail.partition("+")[2]
            if tail and tail not in listed:
                front = step.result.morphemes.removesuffix(tail).replace("+", "")
                found[index] = front + irregular[tail]
            elif self._is_already_marked(step):
                found[index] = step.base.morphemes
        for index in self.unusual:
            usual, typed = self.usual[index], self.spellings[index]
            is_listed = self.readings[index].word.morphemes in listed
            if is_listed and SequenceMatcher(a=usual, b=typed).ratio() < SAME_FORM:
                found[index] = usual
        return found

    def _is_already_marked(self, step: Step) -> bool:
        """As children is for -s. Saw is not for -ed, since it is also a plain verb."""
        if (step.base.morphemes, step.affix) not in self.knowledge.already_marked:
            return False
        base = self.knowledge.lexicon.find(step.base.morphemes)
        usual = self.knowledge.affinities.categories.get(step.affix, [])
        return base is None or not set(base.categories) & set(usual)

    @cached_property
    def unusual(self) -> list[int]:
        """The new words that are not spelled as their morphemes usually are."""
        return [index for index in self._unattested if self.spellings[index] != self.usual[index]]

    @cached_property
    def misspelling(self) -> np.ndarray:
        """ln P(the spelling) - ln P(the usual spelling), where that is below 0."""
        column, some = np.zeros(self.size), self.unusual
        if some:
            trees = [self.trees[index] for index in some]
            spellings = [each[index] for each in (self.spellings, self.usual) for index in some]
            logprobs = spelling_logprobs(self.knowledge.segmenter, 2 * trees, spellings)
            column[some] = np.minimum(logprobs[: len(some)] - logprobs[len(some) :], 0)
        return column

    @cached_property
    def edges(self) -> dict[int, list[str]]:
        """The consonants that begin a word and those that end it, where a new root is there."""
        found = {}
        for index, roots in self.new_roots.items():
            morphemes = self.readings[index].word.morphemes
            clusters = self.knowledge.letters.clusters(self.spellings[index])
            first = clusters[:1] if morphemes.startswith(roots[0]) else []
            found[index] = first + (clusters[1:][-1:] if morphemes.endswith(roots[-1]) else [])
        return found

    @cached_property
    def neighbours(self) -> Neighbours:
        return self.knowledge.neighbourhood.of(self.spellings)
