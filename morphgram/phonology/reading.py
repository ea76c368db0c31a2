"""Reads typed forms as the segments of one language."""

from __future__ import annotations

import logging
import re
import string
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import filterfalse

from corpora_tools.errors import InputError
from corpora_tools.text import Case, lower_case
from morphgram.phonology import arpabet, ipa, letters, scripts
from morphgram.phonology.conventions import (
    APOSTROPHES,
    JOINERS,
    OPTIONAL_MARKS,
    is_segment,
    unwrapped,
)
from morphgram.phonology.finishing import finished, without_capitals
from morphgram.phonology.operations import is_marker
from morphgram.phonology.segments import Form, Written, solid_pattern, spaced_ipa_pattern

MAX_SEGMENTS = 200
PHONETIC = ("ipa", "table")
_PUNCTUATION = (" ", "-", "'", "’")
# What keyboards and word processors put for a letter, and the letter that stands for them all.
_SAME_LETTERS = dict(zip("’ʼ‘ʻ´‐‑ɡșțȘȚ", "'''''--gşţŞŢ", strict=True))
_BEFORE_THEIR_SEGMENT = f"{ipa.STRESS_MARKS}."

log = logging.getLogger(__name__)


@dataclass
class Reader:
    """`source` is where features come from, and the keys of `values` are the known segments."""

    source: str
    spaced: bool
    names: list[str]
    values: dict[str, list[int]]
    # Whether a spaced form has dots in place of the spaces.
    dotted: bool = False
    case: Case = "ignored"
    # The kinds of OPTIONAL_MARKS that are no segments here.
    overlooked: list[str] = field(default_factory=list)
    # How the training forms write a segment, where that is not the segment itself.
    spellings: dict[str, str] = field(default_factory=dict)

    def described(self, segment: str) -> ipa.Features | None:
        """The built-in features of a segment."""
        if self.source == "ipa":
            return ipa.features("#" if segment == " " else segment)
        if self.source == "arpabet":
            return arpabet.features(segment)
        return letters.features(segment) if self.source == "letters" else None

    def read(self, text: str, capitals: bool = False) -> Written:
        """A form, written in any way. With `capitals`, those are kept even if case is ignored."""
        quick = tuple(text.split() if self.spaced else self._solid.findall(text))
        if 0 < len(quick) <= MAX_SEGMENTS and self._ordinary.issuperset(quick):
            return Written(quick, quick, " " * self.spaced, "", "", self.spellings, self._finish)
        opening, typed, closing = self.typed(text)
        plain = self.plain(typed, capitals)
        separator = self.separator_of(plain)
        finish: Callable[[str], str] = partial(
            finished, typed, separator, self.case, self._has_finals
        )
        if self.source == "arpabet" and typed.islower():
            finish = str.lower
        letters_typed = self._with_joiners(
            text, typed if capitals else without_capitals(typed, plain)
        )
        segments: list[str] = []
        pieces: list[str] = []
        done = start = 0
        for match in self._matches(plain, separator):
            piece = self._stressed(match[0], plain)
            found = self._segments_of(piece, text)
            start = start if start < done else match.start()
            if not found and (match[0] in _BEFORE_THEIR_SEGMENT or not pieces):
                done = match.end()  # so the next piece starts here too
                continue
            if not found:
                pieces[-1] += "".join(letters_typed[done : match.end()])
            elif len(found) == 1 and piece == match[0]:
                pieces.append("".join(letters_typed[start : match.end()]))
            else:
                pieces += map(self.spellings.get, found, found)
            segments += found
            start = done = match.end()
        closing = typed[start:done] + closing
        form = self._within_limits(tuple(segments), text)
        return Written(form, pieces, separator, opening, closing, self.spellings, finish)

    def typed(self, text: str) -> tuple[str, str, str]:
        """`unwrapped`, with its letters in the order of the segments."""
        opening, typed, closing = unwrapped(text, self._symbols)
        if len(typed) > 20 * MAX_SEGMENTS:
            raise _too_long(text)
        return opening, self._divided(typed), closing

    def plain(self, typed: str, capitals: bool = False) -> str:
        """Has one character for each of `typed`: the one that stands for it and its like."""
        if not (capitals or self.source == "arpabet"):
            # Other capitals in a transcription are another notation, and must be refused.
            is_title = typed[1:] == typed[1:].lower()
            is_word = self.source == "table" and typed.isupper() and " " not in typed
            if self.source not in PHONETIC or is_title or is_word:
                typed = lower_case(typed, self.case)
        return typed.translate(self._same)

    def separator_of(self, plain: str) -> str:
        """What stands between the segments of a form."""
        if " " in plain and self.spaced:
            return " "
        if " " in plain:
            tokens = (
                token.strip(_BEFORE_THEIR_SEGMENT + ipa.TONE_LETTERS) for token in plain.split()
            )
            return " " * all(map(self._may_be_segment, tokens))
        if "." in plain and (self.dotted or "." not in self.values):
            parts = plain.split(".")
            if (self.dotted or len(parts) > 2) and all(is_segment(p, self.values) for p in parts):
                return "."
        return " " * (self.spaced and plain in self.values)

    def checked(self, pieces: Form, text: str) -> Form:
        """The segment that each piece is, where the pieces are certain."""
        found = (self._known(piece) or self._new_segment(piece, text) for piece in pieces)
        return self._within_limits(tuple(found), text)

    def key(self, piece: str) -> str:
        """What all the ways to write a segment have in common."""
        if self.source in PHONETIC:
            return ipa.identity(piece)
        return "".join(map(_SAME_LETTERS.get, piece, piece))

    def _matches(self, plain: str, separator: str) -> Iterator[re.Match[str]]:
        if not separator:
            return self._solid.finditer(plain)
        return self._tokens.finditer(plain.replace(separator, " "))

    def _is_one(self, token: str) -> bool:
        return len(self._solid.findall(token)) < 2

    def _may_be_segment(self, token: str) -> bool:
        is_unspaced_ipa = self.source == "ipa" and " " not in self.values
        return self._is_one(token) or (is_unspaced_ipa and is_segment(token))

    def _stressed(self, piece: str, plain: str) -> str:
        """An ARPAbet vowel with no digit has the stress, if it is the only one."""
        lacks_digit = self.source == "arpabet" and arpabet.is_vowel(piece)
        if lacks_digit and piece not in self.values and "stress digits" not in self.overlooked:
            if len(re.findall("[AEIOU][A-Z]", plain)) > 1:
                raise InputError(f"{piece} in {plain!r} needs a stress digit, as in training")
            return piece + "1"
        return piece

    def _segments_of(self, piece: str, text: str) -> Form:
        if piece not in self._readings:
            self._readings[piece] = self._reading(self._without_overlooked(piece, text), text)
        return self._readings[piece]

    def _reading(self, piece: str, text: str) -> Form:
        if not piece or (known := self._known(piece)):
            return (known,) if piece and known else ()
        if self.source == "table":
            parts = spaced_ipa_pattern(None).findall(piece)
        else:
            parts = self._solid.findall(self.key(piece) if self.source == "ipa" else piece)
        # Training would have written these parts, had the sound occurred in it.
        if len(parts) > 1 and (all(map(self._known, parts)) or not self.described(piece)):
            return tuple(segment for part in parts for segment in self._segments_of(part, text))
        return (self._new_segment(piece, text),)

    def _known(self, piece: str) -> str | None:
        return piece if piece in self.values else self._by_key.get(self.key(piece))

    def _without_overlooked(self, piece: str, text: str) -> str:
        # In spelling, an accent that Unicode joins to its letter makes another letter.
        bare = unicodedata.normalize("NFD", piece) if self.source == "ipa" else piece
        for kind in self.overlooked:
            bare, count = re.subn(f"[{OPTIONAL_MARKS[kind]}]", "", bare)
            if count and self._is_first(kind):
                log.info("This model overlooks %s, such as those of %s.", kind, text)
        return unicodedata.normalize("NFC", bare if bare == " " else bare.replace(" ", ""))

    def _new_segment(self, piece: str, text: str) -> str:
        problem = f"unknown segment {piece!r} in {text!r}: "
        if self.source == "table":
            raise InputError(problem + "it is not in the feature table", text=text)
        if self.source == "arpabet" and not self.described(piece):
            raise InputError(problem + "it is not ARPAbet", text=text)
        if self.source == "ipa" and (not self.described(piece) or re.search("[NR|]", piece)):
            advice = "train with a feature table, or with --features letters or none"
            raise InputError(problem + f"it is not IPA. If it is meant, {advice}", text=text)
        if not self.described(piece):
            if not (unicodedata.category(piece[0])[0] in "LM" or piece in _PUNCTUATION):
                raise InputError(
                    problem + "it is no letter, and no training form has it", text=text
                )
            if self.source == "letters" and self._is_first(piece):
                log.warning("%sno training form has it, and it is in no class.", problem)
        return self.key(piece) if self.source == "ipa" else piece

    def _is_first(self, topic: str) -> bool:
        """Whether a notice on this is yet to be given."""
        told = vars(self).setdefault("_told", set())
        is_first = topic not in told
        told.add(topic)
        return is_first

    @staticmethod
    def _within_limits(form: Form, text: str) -> Form:
        if not form:
            raise InputError("a form is empty")
        if len(form) > MAX_SEGMENTS:
            raise _too_long(text)
        return form

    def _divided(self, text: str) -> str:
        if text.isascii() or not self._divides:
            return text
        text = scripts.without_blocks(text)
        return text if self.spaced or self.source == "table" else scripts.in_spoken_order(text)

    def _with_joiners(self, text: str, typed: str) -> Sequence[str]:
        """Each character of `typed`, with the joiners that follow it in `text`."""
        if self.source in PHONETIC or not any(joiner in text for joiner in JOINERS):
            return typed
        joined = self._divided(unwrapped(text, {*self._symbols, *JOINERS})[1])
        joiners = re.findall(f"[^{JOINERS}]([{JOINERS}]*)", joined)
        return list(map(str.__add__, typed, joiners)) if len(joiners) == len(typed) else typed

    @cached_property
    def _symbols(self) -> set[str]:
        return set("".join(filterfalse(is_marker, self.values)))

    @cached_property
    def _divides(self) -> bool:
        """Not if a table, or spaced training forms, made whole syllables segments."""
        return scripts.without_blocks(known := "".join(self.values)) == known

    @cached_property
    def _has_finals(self) -> bool:
        is_spelling = self.source in ("letters", "none") and not self.spaced
        return is_spelling and self._symbols.isdisjoint(scripts.MEDIAL_FORMS)

    @cached_property
    def _same(self) -> dict[int, str]:
        used = self._symbols
        if self.source == "arpabet":
            same = dict(zip(string.ascii_lowercase, string.ascii_uppercase, strict=True))
        elif self.source in PHONETIC:
            typed_so = any("ʼ" in s and "ʼ" not in text for s, text in self.spellings.items())
            mark = "ʼ" if "ʼ" in used and (typed_so or "ˈ" not in used) else "ˈ"
            mark = next((own for own in APOSTROPHES if own in used), mark)
            same = ipa.LOOKALIKES | dict.fromkeys(APOSTROPHES, mark)
            if not used.isdisjoint(ipa.TONE_LETTERS):
                same |= dict(zip(string.digits, "⁰¹²³⁴⁵⁶⁷⁸⁹", strict=True))
        else:
            same = _SAME_LETTERS | (scripts.MEDIAL_FORMS if self._has_finals else {})
            if "ʻ" in used:  # Uzbek tells it from the apostrophe
                same["‘"] = "ʻ"
        return {ord(typed): plain for typed, plain in same.items() if typed not in used}

    @cached_property
    def _solid(self) -> re.Pattern[str]:
        known = [*self.values]
        if self.source == "table":
            known += (unicodedata.normalize("NFC", ipa.canonical(s)) for s in self.values if s[1:])
        return solid_pattern(
            known, self.source in PHONETIC, self.source == "ipa" and not self.spaced
        )

    @cached_property
    def _tokens(self) -> re.Pattern[str]:
        return spaced_ipa_pattern(self.values) if self.source == "ipa" else re.compile("[^ ]+")

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {self.key(segment): segment for segment in reversed(self.values)}

    @cached_property
    def _readings(self) -> dict[str, Form]:
        return {}

    @cached_property
    def _ordinary(self) -> set[str]:
        """The known segments that a form can be made of, and need no more than splitting."""
        special = re.compile(
            f"[ {ipa.TONE_LETTERS}{''.join(OPTIONAL_MARKS[kind] for kind in self.overlooked)}]"
        )
        return {
            segment
            for segment in self.values
            if unicodedata.category(segment[0])[0] != "M"
            and not special.search(segment)
            and self.plain(segment) == segment
        }

    @cached_property
    def _finish(self) -> partial[str] | type[str]:
        """That of a form with only ordinary segments."""
        is_alphabetic = max(self._symbols - set("βθχ"), default="") < "\u0370"
        return str if is_alphabetic else partial(finished, "", "", self.case, self._has_finals)


def _too_long(text: str) -> InputError:
    return InputError(f"{text[:30]!r}... is longer than {MAX_SEGMENTS} segments", text=text)
