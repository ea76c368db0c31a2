"""What the judge remembers: the attested words, and of each base, the affixes that it takes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from corpora_tools.records import Entry
from morphgram.arrays.checks import check_array, check_rows, check_type
from morphgram.arrays.ragged import Ragged, pack_rows
from morphgram.arrays.symbols import index_of, number
from morphgram.formalisms.judge.steps import Step, read_tree
from morphgram.segmentation.script import Script
from morphgram.segmentation.tokens import SEPARATORS

NO_WORD = -1
_WITHOUT_SEPARATORS = str.maketrans("", "", SEPARATORS)


def letters_of(script: Script, spellings: Iterable[str]) -> list[str]:
    """Spellings as the judge compares them: with capitals overlooked, and no hyphens or spaces."""
    keys = script.keys(spellings)
    return [key if key.isalpha() else key.translate(_WITHOUT_SEPARATORS) or key for key in keys]


class Lexeme(NamedTuple):
    """What is known of a sequence of morphemes that the treebank has, as a word or within one."""

    categories: list[str]  # the commonest first
    flags: list[str]
    affixes: list[str]
    derived: list[int]  # the number of the lexeme that each affix makes


class Lexicon:
    """Built from the state that a model file holds:

    - `words`, the shortest first, and their `frequencies`, which are 0 where there are none;
    - the `morphemes` of each lexeme, the `spellings` that number its word, and its rows of
      `categories`, `flags` and `affixes`, which number the `names`, and of `derived` lexemes.
    """

    def __init__(self, state: dict[str, Any]) -> None:
        self.words: list[str] = state["words"]
        self.frequencies: np.ndarray = state["frequencies"]
        self._morphemes, self._names = state["morphemes"], state["names"]
        self._spellings = state["spellings"]
        self._named = [Ragged(*state[name]) for name in ("categories", "flags", "affixes")]
        self._derived = Ragged(*state["derived"])
        self._read: dict[int, Lexeme] = {}

    def check(self) -> None:
        check_type([self.words, self._morphemes, self._names], list[list[str]])
        check_array(np.diff([1, *map(len, self.words)]), np.int64, (len(self.words),))
        check_array(self.frequencies, np.float64, (len(self.words),))
        size = len(self._morphemes)
        check_array(self._spellings, np.int32, (size,), NO_WORD, len(self.words))
        for rows, shortest in zip(self._named, (1, 0, 0), strict=True):
            check_rows(rows, shortest, 0, len(self._names))
            check_array(rows.offsets, np.int64, (size + 1,))
        check_rows(self._derived, 0, 0, size)
        if not np.array_equal(self._named[-1].offsets, self._derived.offsets):
            raise ValueError("an affix makes no lexeme")

    @cached_property
    def word_numbers(self) -> dict[str, int]:
        return index_of(self.words)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """That of each lexeme, by its morphemes."""
        return index_of(self._morphemes)

    def find(self, morphemes: str) -> Lexeme | None:
        number = self.numbers.get(morphemes)
        return None if number is None else self.lexeme(number)

    def lexeme(self, number: int) -> Lexeme:
        if number not in self._read:
            *named, derived = [
                values[offsets[number] : offsets[number + 1]].tolist()
                for values, offsets in (*self._named, self._derived)
            ]
            categories, flags, affixes = ([self._names[n] for n in row] for row in named)
            self._read[number] = Lexeme(categories, flags, affixes, derived)
        return self._read[number]

    def spelling(self, number: int | None) -> str:
        """That of a lexeme. It is empty if the lexeme is found only within words."""
        word = NO_WORD if number is None else self._spellings[number]
        return "" if word == NO_WORD else self.words[word]

    def familiarity(self, words: np.ndarray) -> np.ndarray:
        """From 0 to 1: one half for a word that a quarter are rarer than, and 1 with no counts."""
        frequencies = self.frequencies[words] + 1e-9
        return frequencies / (frequencies + self._low_frequency)

    @cached_property
    def _low_frequency(self) -> float:
        return float(np.partition(self.frequencies, quarter := len(self.words) // 4)[quarter])

    def frequency(self, morphemes: str) -> float:
        word = self._spellings[self.numbers[morphemes]]
        return 0.0 if word == NO_WORD else float(self.frequencies[word])


def gather(
    entries: Sequence[Entry], other_words: Sequence[Entry], script: Script
) -> tuple[dict[str, Any], list[Step]]:
    """The state of a lexicon, and a step for each base with each affix that it takes."""
    frequencies: dict[str, float] = defaultdict(float)
    spellings: dict[str, str] = {}
    uses: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    flags: dict[str, set[str]] = defaultdict(set)
    taken: dict[str, dict[str, Step]] = defaultdict(dict)
    inner_uses: dict[str, Counter[str]] = defaultdict(Counter)
    entries = sorted(entries, key=lambda entry: -(entry.frequency or 0))
    for entry, word in zip(entries, letters_of(script, (e.word for e in entries)), strict=True):
        frequencies[word] += entry.frequency or 0
        if not entry.node:
            continue
        part, _, steps = read_tree(entry.node)
        spellings.setdefault(part.morphemes, word)
        flags[part.morphemes] |= entry.flags
        uses[part.morphemes][entry.node[0]] += 1 if entry.frequency is None else entry.frequency
        for step in steps:
            taken[step.base.morphemes].setdefault(step.affix, step)
            inner_uses[step.base.morphemes][step.base.category] += 1
    others = letters_of(script, (entry.word for entry in other_words))
    for entry, word in zip(other_words, others, strict=True):
        frequencies.setdefault(word, entry.frequency or 0)

    counted: dict[str, Any] = inner_uses | uses
    categories = [sorted(each, key=each.get, reverse=True) for each in counted.values()]
    steps_by_base = [list(taken.get(morphemes, {}).values()) for morphemes in counted]
    steps = [step for each in steps_by_base for step in each]
    named = {
        "categories": categories,
        "flags": [sorted(flags[morphemes]) for morphemes in counted],
        "affixes": [[step.affix for step in each] for each in steps_by_base],
    }
    names = sorted({name for rows in named.values() for row in rows for name in row})
    words = sorted(frequencies, key=lambda word: (len(word), word))
    name_of, word_of, lexeme_of = index_of(names), index_of(words), index_of(list(counted))
    spelled = [word_of.get(spellings.get(morphemes, ""), NO_WORD) for morphemes in counted]
    state = {
        "words": words,
        "frequencies": np.array([frequencies[word] for word in words], float),
        "morphemes": list(counted),
        "spellings": np.array(spelled, np.int32),
        "names": names,
        **{column: number(rows, name_of) for column, rows in named.items()},
        "derived": pack_rows(
            [[lexeme_of[s.result.morphemes] for s in each] for each in steps_by_base]
        ),
    }
    return state, steps
