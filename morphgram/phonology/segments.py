"""Splits written forms into segments, and writes new forms the same way."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import chain
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

from morphgram.phonology import ipa, scripts

Form: TypeAlias = tuple[str, ...]
# The edge of a word. No segment is empty, so this cannot be mistaken for one.
EDGE = ""
# The same in a `Spelling`. No form has a line break.
WORD_EDGE = "\n"
_PRIVATE_USE = 0xF0000

_PITCH = f"[ꜜꜛ↓↑]?[{ipa.TONE_LETTERS}][\u0324\u0330ˤˀ]*"
_TONE = f"{_PITCH}(?: ?{_PITCH})*"


class Written(NamedTuple):
    """A form, and how it was written: `pieces` has the text of each segment."""

    segments: Form
    pieces: Sequence[str]
    separator: str = ""
    opening: str = ""
    closing: str = ""
    # The text of a new segment, where that is not the segment itself.
    spellings: Mapping[str, str] = MappingProxyType({})
    # Puts back what reading undid, such as capitals and syllable blocks.
    finish: Callable[[str], str] = str

    def write(self, form: Form) -> str:
        """Writes a related form, keeping the text of the segments that it shares."""
        return self.joined(self.pieces_of(form))

    def pieces_of(self, form: Form) -> Sequence[str]:
        spell = self.spellings.get
        if self.pieces is self.segments and not self.spellings:
            return form
        start, end = shared_ends(self.segments, form)
        own, new = self.segments[start : len(self.segments) - end], form[start : len(form) - end]
        middle = list(map(spell, new, new))
        if len(own) > 1 and len(new) > 1 and tuple(self.pieces) != self.segments:
            for at, to, size in SequenceMatcher(None, own, new, False).get_matching_blocks():
                middle[to : to + size] = self.pieces[start + at : start + at + size]
        return [*self.pieces[:start], *middle, *self.pieces[len(self.pieces) - end :]]

    def joined(self, pieces: Sequence[str]) -> str:
        return f"{self.opening}{self.finish(self.separator.join(pieces))}{self.closing}"


class Spelling(dict[str, str]):
    """One character for each segment, so that forms are strings. Most stand for themselves."""

    def __init__(self, inventory: Iterable[str]) -> None:
        self.segments: dict[str, str] = {WORD_EDGE: ""}
        self.encode(inventory)

    def __missing__(self, segment: str) -> str:
        if not segment:
            return WORD_EDGE
        own = len(segment) == 1 and ord(segment) < _PRIVATE_USE
        self[segment] = character = segment if own else chr(_PRIVATE_USE + len(self))
        self.segments[character] = segment
        return character

    def encode(self, form: Iterable[str]) -> str:
        return "".join(map(self.__getitem__, form))

    def decode(self, text: str) -> Form:
        return tuple(map(self.segments.__getitem__, text))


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


def resegmented(form: Form, *outputs: Collection[Form]) -> Form:
    """The output that is written like `form`: solid, t and a suffix s may have been read as ts."""
    if any(form in each for each in outputs):
        return form
    written = "".join(form)
    return next((output for output in chain(*outputs) if "".join(output) == written), form)


def solid_pattern(
    inventory: Collection[str], phonetic: bool, digraphs: bool = False
) -> re.Pattern[str]:
    """Finds segments by longest match against `inventory`, and otherwise a letter at a time."""
    known = sorted((s for s in inventory if len(s) > 1), key=lambda s: (-len(s), s))
    starts = "|".join([*map(re.escape, known), *[ipa.DIGRAPHS] * digraphs, "."])
    unless_own = _unless_segment(inventory)
    if not phonetic:
        return re.compile(f"(?:{starts})(?:{unless_own}[{scripts.ACCENTS}])*", re.S)
    # A raised nasal, or an ʰ after a vowel, belongs to the obstruent that follows it.
    obstruent = f"[{ipa.symbols('stop', 'fricative')}ʧʤʦʣʨʥ]"
    after_vowel = f"(?<=[{ipa.symbols('vowel', 'long')}à-æè-ïò-öù-ý\u0300-\u0304])"
    leading = f"(?:[{ipa.RAISED_NASALS}]|{after_vowel}ʰ){obstruent}"
    marks = f"{unless_own}(?!{leading})[{scripts.ACCENTS}{ipa.modifiers()}:]"
    glide = f"|[^{ipa.STRESS_MARKS}.][\u032f\u0311]" if digraphs else ""
    return re.compile(
        f"{_TONE}|[{ipa.STRESS_MARKS}.]|(?:{unless_own}[{ipa.modifiers()}])*"
        f"(?:{starts})(?:[{ipa.TIES}].{glide}|{marks})*",
        re.S,
    )


def spaced_ipa_pattern(inventory: Collection[str] | None) -> re.Pattern[str]:
    """Finds tokens. Stress marks, syllable dots and tones are apart, however they are spaced.

    A lone modifier, as in `a ː`, joins its letter, unless the inventory has it or is not yet known.
    """
    apart = f"{ipa.STRESS_MARKS}.{ipa.TONE_LETTERS}"
    lone = (
        "" if inventory is None else f"(?: {_unless_segment(inventory)}[{ipa.modifiers()}](?!\\S))*"
    )
    return re.compile(f"{_TONE}|[{apart}]|[^ {apart}]+{lone}")


def _unless_segment(inventory: Collection[str]) -> str:
    mark = re.compile(f"[{scripts.ACCENTS}{ipa.modifiers()}:]")
    own = "".join(filter(mark.fullmatch, inventory))
    return f"(?![{own}])" if own else ""
