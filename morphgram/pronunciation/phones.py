"""Pronunciations as compact strings, and their division into syllables.

A phone is an IPA segment, with its syllable's stress mark in front if it is a vowel. In a coded
pronunciation each phone is one character, and "." parts the syllables.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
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
        self.solid = cache(lambda syllable: "".join(self.unstressed(syllable)))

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


class Syllabifier:
    """Divides the consonants between two vowels as the treebank most often does.

    It looks at both vowels, else at the first, else at neither. A cluster that the treebank never
    divides gives the next syllable the longest onset that begins some word.
    """

    def __init__(self, phones: Phones, divisions: dict[str, int], onsets: Iterable[str]) -> None:
        self.phones, self.onsets = phones, {"", *onsets}
        votes: dict[tuple[str, str, str], Counter[int]] = {}
        for gap, count in divisions.items():
            before, cluster, after = gap[0], gap[1:-1].replace(".", ""), gap[-1]
            for context in self._contexts(before, cluster, after):
                votes.setdefault(context, Counter())[gap.find(".", 1) - 1] += count
        self._cuts = {context: max(cuts, key=cuts.__getitem__) for context, cuts in votes.items()}
        self._divide = cache(self._divided)

    @staticmethod
    def count(phones: Phones, coded: Sequence[str]) -> tuple[dict[str, int], list[str]]:
        """How often each stretch from vowel to vowel is divided each way, and the word onsets."""
        text = "\n".join(coded)
        divisions = Counter(map("".join, phones.gap.findall(text))) if "." in text else {}
        onsets = Counter(re.findall(f"(?m)^([^{phones.vowels}.\n]+)[{phones.vowels}]", text))
        # A few loans (tsar, Nguyen) do not make an onset.
        usual = [onset for onset, n in onsets.items() if len(onset) == 1 or n > len(coded) / 5000]
        return dict(divisions), usual

    def _contexts(self, before: str, cluster: str, after: str) -> list[tuple[str, str, str]]:
        if not cluster:  # whether two vowels are a diphthong depends on both
            first, second = self.phones.unstressed(before + after)
            return [(before, "", after), (first, "", second)]
        return [(before, cluster, after), (before, cluster, ""), ("", cluster, "")]

    def _divided(self, before: str, cluster: str, after: str) -> str:
        known = (self._cuts[c] for c in self._contexts(before, cluster, after) if c in self._cuts)
        maximal = (cut for cut in range(len(cluster) + 1) if cluster[cut:] in self.onsets)
        cut = next(known, None)
        if cut is None:
            cut = next(maximal)
        return before + (cluster if cut < 0 else f"{cluster[:cut]}.{cluster[cut:]}")

    def divide(self, coded: str) -> str:
        """Puts dots into coded pronunciations that have none, one a line."""
        return self.phones.gap.sub(lambda gap: self._divide(*gap.groups()), coded)
