"""Splits written forms into segments, and writes new forms the same way."""

import re
import sys
import unicodedata
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from morphgram.phonology import ipa

Form: TypeAlias = tuple[str, ...]

# Joined in solid IPA even without a tie bar. ts and pf are as often two segments.
_IPA_DIGRAPHS = r"t[ʃɕ]|d[ʒʑ]|ʈʂ|ɖʐ|[aɑɔeo][ɪʊ]|əʊ|ɔʏ"


class Written(NamedTuple):
    """A form, and how it was written: `pieces` has the text of each segment."""

    segments: Form
    pieces: Sequence[str]
    separator: str = ""
    opening: str = ""
    closing: str = ""

    def write(self, form: Form) -> str:
        """Writes a related form, keeping the text of the segments that it shares at each end."""
        if self.pieces is not self.segments:
            start, end = shared_ends(self.segments, form)
            kept = self.pieces[len(self.pieces) - end :]
            form = (*self.pieces[:start], *form[start : len(form) - end], *kept)
        return f"{self.opening}{self.separator.join(form)}{self.closing}"


def shared_ends(first: Sequence[object], second: Sequence[object]) -> tuple[int, int]:
    """The lengths of the longest common prefix, and of the longest common suffix of the rest."""
    most = min(len(first), len(second))
    start = end = 0
    if first[:most] == second[:most]:
        return most, 0
    while first[start] == second[start]:
        start += 1
    while start + end < most and first[-1 - end] == second[-1 - end]:
        end += 1
    return start, end


def solid_pattern(
    inventory: Collection[str], phonetic: bool, digraphs: bool = False
) -> re.Pattern[str]:
    """Finds segments by longest match against `inventory`, and otherwise by grapheme."""
    known = sorted((s for s in inventory if len(s) > 1), key=lambda s: (-len(s), s))
    starts = [*map(re.escape, known), *[_IPA_DIGRAPHS] * digraphs, "."]
    marks = _combining_marks() + (ipa.modifiers() + ":" if phonetic else "")
    own = "".join(s for s in inventory if len(s) == 1)
    unless_own = f"(?![{re.escape(own)}])" if own else ""
    glide = "|.[\u032f\u0311]" if digraphs else ""
    return re.compile(
        f"(?:{'|'.join(starts)})(?:[{ipa.TIES}].{glide}|{unless_own}[{marks}])*", re.S
    )


@cache
def _combining_marks() -> str:
    # Marks beyond the Basic Multilingual Plane are too rare to be worth the search.
    characters = map(chr, range(0x300, min(sys.maxunicode, 0xFFFF)))
    return "".join(c for c in characters if unicodedata.category(c)[0] == "M")
