"""Pronunciations as compact strings.

A phone is an IPA segment, with its syllable's stress mark in front if it is a vowel. In a coded
pronunciation each phone is one character, and "." parts the syllables.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property

from corpora_tools.errors import InputError
from corpora_tools.sequences import STRESS_MARKS, characters

PRIMARY = "ˈ"
# What a letter sounds like if no pronounced word had it.
UNKNOWN = "?"
FIRST_CODE = 0x100
MAX_PHONES = 10_000

# The vowel letters of the IPA, and its two marks for a syllabic consonant.
_NUCLEAR = frozenset("iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝᵻᵿ\u0329\u030d")
_NON_SYLLABIC = "\u032f"


@cache
def is_vowel(phone: str) -> bool:
    marks = unicodedata.normalize("NFD", phone)
    return sum(mark in _NUCLEAR for mark in marks) > marks.count(_NON_SYLLABIC)


def encode(written: Sequence[str]) -> tuple[list[str], list[str]]:
    """The phones of some pronunciations, and their coded forms."""
    pronunciations = [text.strip("/[]").split(".") for text in written]
    segments = str.split if any(" " in text for text in written) else characters
    codes = {UNKNOWN: chr(FIRST_CODE)}
    syllables = Counter(syllable for word in pronunciations for syllable in word)
    coded = {}
    for syllable in syllables:
        stress, found = "", []
        for token in segments(syllable):
            if token[0] in STRESS_MARKS:
                stress, token = token[0], token.lstrip(STRESS_MARKS)
            if is_vowel(token):
                token, stress = stress + token, ""
            if token:
                found.append(codes.setdefault(token, chr(FIRST_CODE + len(codes))))
        coded[syllable] = "".join(found)
        if len(codes) > MAX_PHONES:
            raise InputError(
                f"the pronunciations have more than {MAX_PHONES:,} different segments: "
                "put spaces between segments"
            )
    hollow = [s for s in syllables if not any(map(is_vowel, segments(s)))]
    if sum(syllables[s] for s in hollow) > syllables.total() / 10:
        raise InputError(
            "pronunciations must be in IPA, but over a tenth of the syllables have no IPA vowel, "
            f"such as {hollow[0]!r}"
        )
    return list(codes), [".".join(filter(None, map(coded.get, word))) for word in pronunciations]


class Phones:
    def __init__(self, phones: Sequence[str]) -> None:
        self.by_code = {chr(FIRST_CODE + i): phone for i, phone in enumerate(phones)}
        self._solid: dict[str, str] = {}

    def solid(self, syllable: str) -> str:
        """A coded syllable's phones, with no stress or spaces."""
        if syllable not in self._solid:
            self._solid[syllable] = "".join(self.unstressed(syllable))
        return self._solid[syllable]

    def written(self, coded: str) -> str:
        """A coded pronunciation as a treebank writes it: "ˈ t i . tʃ ɚ"."""
        return " . ".join(map(self._syllable, coded.split(".")))

    def _syllable(self, syllable: str) -> str:
        phones = [self.by_code[code] for code in syllable]
        stress = [phone[0] for phone in phones if phone[0] in STRESS_MARKS]
        return " ".join([*sorted(stress)[:1], *(phone.lstrip(STRESS_MARKS) for phone in phones)])

    def unstressed(self, coded: str) -> tuple[str, ...]:
        return tuple(self.by_code[code].lstrip(STRESS_MARKS) for code in coded)

    def primaries(self, coded: str) -> int:
        return sum(self.by_code[code].startswith(PRIMARY) for code in coded)

    def stressed(self, coded: str) -> int:
        """How many syllables come before the main stress; -1 if there is none."""
        found = self._main_stress.search(coded)
        return coded.count(".", 0, found.start()) if found else -1

    @cached_property
    def _main_stress(self) -> re.Pattern[str]:
        return re.compile(f"[\n{''.join(filter(self.primaries, self.by_code))}]")

    @cached_property
    def vowels(self) -> str:
        return "".join(code for code, phone in self.by_code.items() if is_vowel(phone))

    @cached_property
    def gap(self) -> re.Pattern[str]:
        """A vowel, what follows it, and (not consumed) the next vowel."""
        return re.compile(f"([{self.vowels}])([^{self.vowels}\n]*)(?=([{self.vowels}]))")
