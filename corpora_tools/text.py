"""What is the same text: the one normalisation that every word passes through."""

import re
import unicodedata
from collections.abc import Collection, Container
from functools import cache
from typing import Literal, TypeAlias

# "turkic" ignores case too, but pairs I with ı.
Case: TypeAlias = Literal["ignored", "turkic", "distinctive"]

JUDGEMENT_MARKS = "*?#%✓✔∗⁎"

# Typesetters' variants: ligatures such as ﬁ and ĳ, and the presentation, wide and narrow forms.
_PRESENTATIONAL = re.compile("[\u0132\u0133\u01c4-\u01cc\u01f1-\u01f3\u0587\ufb00-\uffee]")
# Invisible or decorative, though not in Unicode's category of format characters: the grapheme
# joiner, the Arabic stretching stroke, Hangul fillers, and selectors of glyph variants.
_IGNORABLE = re.compile(
    "[\u034f\u0640\u115f\u1160\u3164\u180b-\u180d\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)
_CAPITAL_WITHIN = 0.1


@cache
def plain_character(character: str) -> str:
    """Nothing for an invisible character, a space for any space, and the letters of a ligature."""
    category = unicodedata.category(character)
    if category == "Cf" or _IGNORABLE.match(character):
        return ""
    if category == "Zs":
        return " "
    if _PRESENTATIONAL.match(character):
        return unicodedata.normalize("NFKC", character)
    return character


def plain_text(text: str, kept: Container[str] = ()) -> str:
    """In NFC, with each character made plain unless it is among those `kept`."""
    if text.isascii():
        return text
    for character in set(text):
        if (plain := plain_character(character)) != character and character not in kept:
            text = text.replace(character, plain)
    return unicodedata.normalize("NFC", text)


def without_judgement(word: str, letters: Container[str] = ()) -> str:
    """Drops the marks before a word such as *goed, except those that are `letters` of the data."""
    marks = "".join(mark for mark in JUDGEMENT_MARKS if mark not in letters)
    return word.lstrip(marks + " ") or word


def case_of(words: Collection[str]) -> Case:
    """Capitals are distinctive where many stand inside words, as in SAMPA's `tIn` and `TINk`."""
    mixed = [word for word in words if not word.islower() and not word.isupper()]
    within = sum(any(part[1:] != part[1:].lower() for part in re.split("[ -]", w)) for w in mixed)
    if within >= max(2, _CAPITAL_WITHIN * len(words)):
        return "distinctive"
    return "turkic" if {"ı", "İ"} & set("".join(words)) else "ignored"


def lower_case(text: str, case: Case = "ignored") -> str:
    """The text with its capitals overlooked, unless they are distinctive."""
    if case == "distinctive":
        return text
    # Python would make İ two characters, i and a combining dot.
    return (text.replace("I", "ı") if case == "turkic" else text).replace("İ", "i").lower()
