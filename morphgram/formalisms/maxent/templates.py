"""A template names some facts, and each set of values that they have together is a cue."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np

from morphgram.arrays.checks import check_array
from morphgram.formalisms.maxent.facts import COUNTS, MULTIPLE, SINGLE
from morphgram.formalisms.maxent.symbols import Symbols, mask, unpacked

_FACT = re.compile(r"([a-z-]+)(?::([1-7]))?(:class)?")
_WORDING = {
    **dict.fromkeys(("ahead", "ahead-pattern", "ahead-shape"), "next {}"),
    **dict.fromkeys(("behind", "behind-pattern", "behind-shape"), "past {}"),
    **dict.fromkeys(("written", "written-pattern"), "wrote {}"),
    **dict.fromkeys(("edit", "edit-consonants"), "edit has {}"),
    **dict.fromkeys(("end", "end-pattern", "end-shape"), "base ends {}"),
    **dict.fromkeys(("cell", "feature", "bundle", "bundles", "category", "core", "cue"), "{}"),
    "start": "base starts {}",
    "end-vowels": "last vowels {}",
    "written-vowels": "wrote vowels {}",
    "edit-start": "edit began {}",
    "changes": "edits so far {}",
    "vowel": "base has {}",
    "stress": "stress {} from the end",
    **{name: "{} " + name.replace("-", " ") for name in COUNTS if name != "stress"},
    "edits": "{} earlier edits",
}
_ORDINALS = ("", "", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh ")


class Fact(NamedTuple):
    """`ahead:2` is the next two segments, and `ahead:2:class` each class of the second of them.

    For a count, the number is the most that is told apart.
    """

    name: str
    size: int
    is_class: bool


@cache
def facts_of(template: str) -> list[Fact]:
    """Raises ValueError if it is no template."""
    facts = []
    for text in template.split():
        found = _FACT.fullmatch(text)
        if not found or found[1] not in (*SINGLE, *MULTIPLE):
            raise ValueError(f"{text} is no fact")
        facts.append(Fact(found[1], int(found[2] or 7), bool(found[3])))
    if not facts or sum(f.is_class or f.name in MULTIPLE for f in facts) > 2:
        raise ValueError("not a template")
    return facts


class Layout:
    """Finds the cues of some templates, in facts with so many rows of each of MULTIPLE.

    A slot is a row that can hold a cue. Each template has one for each choice among those rows.
    """

    def __init__(self, templates: Sequence[str], widths: tuple[int, ...], classes: int) -> None:
        starts = dict(zip(MULTIPLE, accumulate(widths, initial=len(SINGLE)), strict=False))
        # Each value has its fact, its row among the facts, and which class it is or else -1.
        values: dict[tuple[Fact, int, int], int] = {}
        self.slots: list[np.ndarray] = []
        for template in templates:
            choices = []
            for fact in facts_of(template):
                if fact.name in MULTIPLE:
                    rows = range(widths[MULTIPLE.index(fact.name)])
                    own = [(fact, starts[fact.name] + row, -1) for row in rows]
                else:
                    which = range(classes) if fact.is_class else [-1]
                    own = [(fact, SINGLE.index(fact.name), each) for each in which]
                choices.append([values.setdefault(each, len(values)) for each in own])
            self.slots.append(np.array(list(product(*choices)), int).reshape(-1, len(choices)))
        facts = [fact for fact, _, _ in values]
        self._rows, self._which = np.array([each[1:] for each in values]).T
        self._classes = np.flatnonzero(self._which >= 0)
        self._shifts, self._masks, self._caps = np.array(list(map(_cut, facts))).T[:, :, None]
        self._salts = np.array(list(map(_salt, facts)))[:, None]
        self.is_optional = np.array([f.is_class or f.name in MULTIPLE for f in facts])
        # The last row of the hashed values is 0, to pad the slots with.
        longest = max(slots.shape[1] for slots in self.slots)
        self._padded = np.concatenate(
            [np.pad(s, [(0, 0), (0, longest - s.shape[1])], constant_values=-1) for s in self.slots]
        ).T

    def values(self, facts: np.ndarray, symbols: Symbols) -> np.ndarray:
        values = np.minimum(facts[self._rows] >> self._shifts & self._masks, self._caps)
        rows = self._classes
        values[rows] = symbols.classes[values[rows], self._which[rows, None]]
        return values

    def hashed(self, values: np.ndarray) -> np.ndarray:
        """A cue's key is the sum of these for its values."""
        return _hashed(values + self._salts)

    def keys(self, facts: np.ndarray, symbols: Symbols) -> np.ndarray:
        """That of the cue in each slot, for each step."""
        hashed = self.hashed(self.values(facts, symbols))
        hashed = np.concatenate([hashed, np.zeros_like(hashed[:1])])
        return sum(hashed[rows] for rows in self._padded)  # type: ignore[return-value]


layout = lru_cache(maxsize=64)(Layout)


def cue_keys(template: str, values: np.ndarray) -> np.ndarray:
    """`values` has a row for each of the template's facts, and a column for each cue."""
    return _hashed(values + np.array(list(map(_salt, facts_of(template))))[:, None]).sum(0)


def check_values(template: str, values: np.ndarray, symbols: Symbols, labels: int) -> None:
    """Raises ValueError unless each value is one that its fact can have."""
    facts = facts_of(template)
    check_array(values, np.int64, (len(facts), values.shape[1]))
    for fact, row in zip(facts, values, strict=True):
        if fact.is_class:
            numbers, limit = row, len(symbols.class_names)
        elif fact.name in MULTIPLE[1:]:
            numbers, limit = row, labels + 1
        elif fact.name in ("zone", "site", *COUNTS):
            numbers, limit = row, 256
        else:
            numbers, limit = np.ascontiguousarray(row).view(np.uint8), len(symbols.segments)
        if numbers.max(initial=0) >= limit:
            raise ValueError(f"not a value of {fact.name}")


def _cut(fact: Fact) -> tuple[int, int, int]:
    """The shift, mask and cap that take a fact's value from its row."""
    if fact.is_class:
        return 8 * (fact.size - 1), 255, 255
    if fact.name in COUNTS:
        return 0, -1, fact.size
    return 0, -1 if fact.name in MULTIPLE else mask(fact.size), mask(7)


def _salt(fact: Fact) -> int:
    return zlib.crc32(repr(tuple(fact)).encode()) << 30


def _hashed(values: np.ndarray) -> np.ndarray:
    """In NumPy alone, so that using a model never waits for Numba. No key is saved."""
    bits = values.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(32)) * np.uint64(0xBF58476D1CE4E5B9)
    return (bits ^ bits >> np.uint64(29)).view(np.int64)


def describe(
    template: str, values: Sequence[int], step: int, symbols: Symbols, labels: Sequence[str]
) -> str:
    """A cue in words, such as `at the end, base ends ɪ ŋ`."""
    phrases = []
    for (name, size, is_class), value in zip(facts_of(template), values, strict=True):
        if name in ("zone", "site", "here", "neighbour"):
            phrases += _describe_site(name, value, step, symbols)
            continue
        if is_class:
            text = _ORDINALS[size] + symbols.class_names[value]
        elif name in COUNTS:
            text = f"{value}{'+' * (value == size)}"
        elif name in MULTIPLE[1:]:
            text = labels[value - 1]
        else:
            is_word_fact = SINGLE.index(name) >= SINGLE.index("start") if name != "vowel" else True
            order = -1 if name.startswith(("ahead", "start")) else 1
            text = symbols.written(unpacked(value)[:: order * (1 if is_word_fact else step)])
        if text == "∅" and name in ("edit", "edit-consonants"):
            phrases.append("after a drop")
        elif text or name in ("onset", "coda"):
            wording = _WORDING.get(name, name.replace("-", " ") + " {}")
            phrases.append(wording.format(text or "∅"))
    return ", ".join(dict.fromkeys(phrases)) or "anywhere"


def _describe_site(name: str, value: int, step: int, symbols: Symbols) -> list[str]:
    near, far = ("at the start", "at the end")[::step]
    if name in ("here", "neighbour"):
        edge, code = divmod(value, 256)
        segment = f"{'past' if edge > 1 else 'next'} {symbols.written([code])}"
        return [[near, far][edge > 1]] * bool(edge) + [segment] * bool(code)
    phrases = [("inside", near, far, "all dropped")[value & 3]]
    phrases += ["after a drop"] if value & 4 else ["after an addition"] * bool(value & 8)
    return phrases + [f"in word {(value >> 4) + 1}"] * (value >= 16)
