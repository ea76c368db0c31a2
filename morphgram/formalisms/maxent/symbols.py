"""Gives each segment a byte, so that a stretch of up to seven is one number."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from morphgram.phonology import UNSPECIFIED, Alphabet, Form, ipa
from morphgram.phonology.classes import simple_classes

# An action keeps the next segment of the base, drops it, or is the code of a segment to add.
KEEP, DROP = 0, 1
# Codes that are no segment of their own. OTHER is any segment that has no code.
EDGE, GAP, CONSONANT, VOWEL, OTHER = range(1, 6)
FIRST = 6
MOST_SEGMENTS = 256 - FIRST
# A class with more than this share of the segments says no more than its complement does.
_WIDEST_CLASS = 0.6
# Whether a segment is syllabic, and its classes.
_NO_TRAITS: tuple[int, list[int]] = (-1, [])


class Symbols:
    """Each table has a row for each code."""

    def __init__(self, segments: list[str], alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self.segments = ["", "#", "∅", "C", "V", "?", *segments]
        self.codes = {segment: code for code, segment in enumerate(segments, FIRST)}
        self._members = {
            name: members
            for name, members in simple_classes(alphabet, segments).items()
            if len(members) <= _WIDEST_CLASS * len(segments)
        }
        # The classes are numbered from 1.
        self.class_names = ["", *self._members]
        self._traits = [_NO_TRAITS] * FIRST + [
            (self._syllabic(s), [n for n, m in enumerate(self._members.values(), 1) if s in m])
            for s in segments
        ]
        self._trained = len(self.segments)
        self._tabulate()

    def _tabulate(self) -> None:
        codes = np.arange(len(self.segments))
        syllabic = np.array([each for each, _ in self._traits])
        self.classes = padded([classes for _, classes in self._traits])
        self.is_vowel = syllabic == 1
        self.vowels = bytes(np.flatnonzero(self.is_vowel).tolist())
        self.is_space = np.array([segment == " " for segment in self.segments])
        self.is_stress = np.array([ipa.canonical(segment) == "ˈ" for segment in self.segments])
        # What stands for a segment in a pattern (CaCaC), in a shape (CVCVC), or if only its being
        # a vowel matters (kVtVb).
        self.pattern = np.where(syllabic == 0, CONSONANT, codes)
        self.shape = np.where(self.is_vowel, VOWEL, self.pattern)
        self.consonants = np.where(self.is_vowel, VOWEL, codes)
        self._glide = self._glide_pattern()

    def encode(self, form: Form) -> bytes:
        return bytes([self.codes.get(segment) or self._new_code(segment) for segment in form])

    def _new_code(self, segment: str) -> int:
        """A segment that training lacks is known by its classes, as the x of Bach is voiceless.

        It is in a class if it has every value that the members share.
        """
        (own,) = self.alphabet.matrix([segment])
        classes = []
        for number, members in enumerate(self._members.values(), 1):
            values = self.alphabet.matrix(members)
            is_shared = (values == values[0]).all(0) & (values[0] != UNSPECIFIED)
            classes += [number] * bool((own == values[0])[is_shared].all())
        traits, code = (self._syllabic(segment), classes), OTHER
        if traits in self._traits[self._trained :]:
            code = self._traits.index(traits, self._trained)
        elif traits != _NO_TRAITS and len(self.segments) < FIRST + MOST_SEGMENTS:
            code = len(self.segments)
            self.segments.append("?")
            self._traits.append(traits)
            self._tabulate()
        self.codes[segment] = code
        return code

    def with_glides(self, codes: bytes) -> bytes:
        """The letters that start yap and end qu are consonants there, though vowels elsewhere."""
        return codes if self._glide is None else self._glide.sub(bytes([CONSONANT]), codes)

    def _glide_pattern(self) -> re.Pattern[bytes] | None:
        if self.alphabet.source != "letters" or not self.vowels:
            return None
        y, q, u = (re.escape(bytes([self.codes.get(letter, EDGE)])) for letter in "yqu")
        return re.compile(b"(?:^%b|(?<=%b)%b)(?=[%b])" % (y, q, u, re.escape(self.vowels)))

    def shown(self, segments: Iterable[str]) -> str:
        """As the user writes them, but with any space visible."""
        pieces = (self.alphabet.spellings.get(each, each).replace(" ", "␣") for each in segments)
        return (" " * self.alphabet.spaced).join(pieces)

    def written(self, codes: Iterable[int]) -> str:
        return self.shown(map(self.segments.__getitem__, codes))

    def _syllabic(self, segment: str) -> int:
        """1 for a vowel, 0 for a consonant, and -1 for anything else."""
        described = self.alphabet.described(segment) or ipa.features(segment) or {}
        return described.get("syllabic", -1)


def padded(rows: Sequence[Sequence[int]]) -> np.ndarray:
    width = max(map(len, rows), default=0)
    return np.array([[*row, *[0] * (width - len(row))] for row in rows], np.int64).reshape(
        len(rows), width
    )


def pushed(stretches: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """A stretch has its nearest segment in its lowest byte. The eighth is forgotten."""
    return (stretches << 8 | codes) & mask(7)


def unpacked(stretch: int) -> bytes:
    """Its codes, the nearest last."""
    return stretch.to_bytes(8).lstrip(b"\0")


@cache
def mask(size: int) -> int:
    return (1 << 8 * size) - 1
