"""Syllables read straight from spellings or transcriptions, where no pronunciations are given."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from corpora_tools.errors import InputError
from corpora_tools.sequences import STRESS_MARKS, characters
from corpora_tools.spacing import mostly_spaced
from morphgram.arrays.checks import check_type
from morphgram.phonology.pronunciation.phones import is_vowel

# The vowel letters of Greek, Cyrillic, Armenian and Georgian, and two of Latin that the IPA lacks.
_VOWEL_LETTERS = frozenset("αεηιουωаеиоуыэюяєіөүұәաեէըիոօաეაიოუıǝ")
# These are vowels only where no other vowel stands beside them.
_GLIDES = frozenset("yй")
_BOUNDARIES = re.compile(f"[-.{STRESS_MARKS}]")


@cache
def _is_vowel(segment: str) -> bool:
    return is_vowel(segment) or unicodedata.normalize("NFD", segment)[0] in _VOWEL_LETTERS


class SpelledSyllables:
    """Stands in for a `Pronouncer`.

    A run of vowels is a nucleus, and takes the longest onset that begins some training word. A word
    with dots is divided at those alone.
    """

    def __init__(self, state: dict[str, Any]) -> None:
        self.state, self._onsets = state, frozenset(state["onsets"])

    @classmethod
    def learn(cls, words: Sequence[str]) -> "SpelledSyllables":
        plain = cls({"onsets": [], "is_spaced": mostly_spaced(words[:1000])})
        onsets: Counter[str] = Counter()
        for segments in map(plain._segments, words):
            if nuclei := _nuclei(segments):
                onsets["".join(segments[: nuclei[0][0]])] += 1
        if 2 * onsets.total() + sum("." in word for word in words) < len(words):
            raise InputError(
                "syllables cannot be read from these spellings, most of which have no vowel. "
                "Add a `pronunciation` column in IPA, or put dots between the syllables"
            )
        # A few loans (tsar, Nguyen) do not make an onset.
        usual = [onset for onset, n in onsets.items() if len(onset) == 1 or n > len(words) / 5000]
        return cls(plain.state | {"onsets": sorted(usual)})

    def _segments(self, text: str) -> list[str]:
        return text.split() if self.state["is_spaced"] and " " in text else characters(text)

    def look_up(self, spelling: str) -> list[str]:
        if "." in spelling:
            parts = [_BOUNDARIES.sub("", part).replace(" ", "") for part in spelling.split(".")]
        else:
            pieces = _BOUNDARIES.split(
                spelling if self.state["is_spaced"] else spelling.replace(" ", "-")
            )
            parts = [each for piece in pieces for each in self._divided(self._segments(piece))]
        return list(filter(None, parts)) or [spelling]

    def _divided(self, segments: list[str]) -> list[str]:
        cuts = [0]
        for (_, end), (start, _) in pairwise(_nuclei(segments)):
            fitting = (n for n in range(end, start) if "".join(segments[n:start]) in self._onsets)
            cuts.append(next(fitting, start - 1))
        return ["".join(segments[start:end]) for start, end in pairwise([*cuts, len(segments)])]

    def syllables(self, spellings: Sequence[str], morphemes: object = None) -> list[list[str]]:
        return list(map(self.look_up, spellings))

    def pronounce(self, spellings: Sequence[str], morphemes: object = None) -> list[str]:
        return list(map(" . ".join, self.syllables(spellings)))

    def check(self) -> None:
        check_type((self.state["onsets"], self.state["is_spaced"]), tuple[list[str], bool])


def _nuclei(segments: list[str]) -> list[tuple[int, int]]:
    marks = "".join("y" if s in _GLIDES else "V" if _is_vowel(s) else "C" for s in segments)
    return [run.span() for run in re.finditer("V+|(?<!V)y(?!V)", marks)]
