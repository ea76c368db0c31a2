"""Gives each segment a byte, so that a stretch of up to seven is one number."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

import numpy as np

from morphgram.phonology import Alphabet, Form, ipa
from morphgram.phonology.classes import simple_classes

# An action keeps the next segment of the base, drops it, or is the code of a segment to add.
KEEP, DROP = 0, 1
# Codes that are no segment of their own. OTHER is any segment that has no code.
EDGE, GAP, CONSONANT, VOWEL, OTHER = range(1, 6)
FIRST = 6
MOST_SEGMENTS = 256 - FIRST
# A class with more than this share of the segments says no more than its complement does.
_WIDEST_CLASS = 0.6


class Symbols:
    """Each table has a row for each code."""

    def __init__(self, segments: list[str], alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self.segments = ["", "#", "∅", "C", "V", "?", *segments]
        self.codes = {segment: code for code, segment in enumerate(segments, FIRST)}
        codes = np.arange(len(self.segments))
        syllabic = np.array([-1] * FIRST + list(map(self._syllabic, segments)))
        self.is_vowel = syllabic == 1
        self.vowels = bytes(np.flatnonzero(self.is_vowel).tolist())
        self.is_space = np.array([segment == " " for segment in self.segments])
        self.is_stress = np.array([ipa.canonical(segment) == "ˈ" for segment in self.segments])
        # What stands for a segment in a pattern (CaCaC), in a shape (CVCVC), or if only its being
        # a vowel matters (kVtVb).
        self.pattern = np.where(syllabic == 0, CONSONANT, codes)
        self.shape = np.where(self.is_vowel, VOWEL, self.pattern)
        self.consonants = np.where(self.is_vowel, VOWEL, codes)
        self.class_names, self.classes = self._natural_classes(segments)

    def encode(self, form: Form) -> bytes:
        return bytes([self.codes.get(segment, OTHER) for segment in form])

    def with_glides(self, codes: bytes) -> bytes:
        """The letters that start yap and end qu are consonants there, though vowels elsewhere."""
        return self._glide.sub(bytes([CONSONANT]), codes) if self._glide else codes

    @cached_property
    def _glide(self) -> re.Pattern[bytes] | None:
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

    def _natural_classes(self, segments: list[str]) -> tuple[list[str], np.ndarray]:
        """The name of each class, from 1; and the classes of each code, padded with 0."""
        names: list[str] = [""]
        rows: list[list[int]] = [[] for _ in self.segments]
        for name, members in simple_classes(self.alphabet, segments).items():
            if len(members) <= _WIDEST_CLASS * len(segments):
                for member in members:
                    rows[self.codes[member]].append(len(names))
                names.append(name)
        return names, padded(rows)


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
