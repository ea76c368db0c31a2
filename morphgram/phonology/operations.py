"""Changes that copy part of the base, truncate it, or fill a template with its consonants.

No learner of literal changes can state these. So training writes each as one more segment, a
marker: pita, pitapita is learned as pita, pita⟨copy:all⟩. An output's marker is then spelled out.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, TypeVar

from morphgram.phonology.segments import Form

Segments = TypeVar("Segments", str, Form)

# The parts of a base, as the groups of a pattern of its consonants and vowels. Where two parts fit
# the pairs equally well, the earlier is learned.
PARTS = {
    "all": "(.+)",
    "first-CV": "(C*V)",
    "first-CVC": "(C*V+C?)",
    "first-syllable": "(C*V+(?:C(?!V))?)",
    "first-CVCC": "(C*V+C*)",
    "simple-CV": "(C?)C*(V)",
    "simple-CVC": "(C?)C*(V)(C?)",
    "first-foot-open": "(C*V+(?:C+V)?)",
    "first-foot": "(C*V+(?:C+V+)?(?:C(?!V))?)",
    "first-foot-closed": "(C*V+(?:C+V+)?C?)",
    "first-C": "(C)",
    "onset": "(C+)",
    "last-syllable": ".*?(C?V+C*)$",
    "last-rime": ".*?(V+C+)$",
    "last-foot": ".*?(C?V+C+V+C*)$",
    "penult-CV": ".*?(C?V)V*C+V+C*$",
    "all-but-onset": "C*(V.*)",
    "all-but-last-segment": "(.+).$",
    "all-but-last-rime": "(.+?)V+C*$",
    "all-but-last-syllable": "(.+?)C?V+C*$",
    **{f"first-{size}": f"(.{{1,{size}}})" for size in range(2, 7)},
    **{f"last-{size}": f".*?(.{{1,{size}}})$" for size in range(2, 5)},
    "all-but-first-segment": ".(.+)",
    "all-but-last-2": "(.+)..$",
    "last-C": ".*(C)$",
}
_MARKER = re.compile(r"⟨(?:(copy|keep):({})|(fill):(.+))⟩".format("|".join(PARTS)))
_SLOT = re.compile("C([₁-₉])")
_JOINER = "·"


def is_marker(segment: str) -> bool:
    return segment[:1] == "⟨" and bool(_MARKER.fullmatch(segment))


def marker(verb: str, what: str) -> str:
    return f"⟨{verb}:{what}⟩"


def template_marker(template: Sequence[str | int]) -> str:
    """`template` has segments, and the numbers from 0 of the base's consonants."""
    pieces = (p if isinstance(p, str) else f"C{chr(ord('₁') + p)}" for p in template)
    return marker("fill", _JOINER.join(pieces))


def part_of(base: Segments, shape: str, name: str) -> Segments:
    """Empty if the base has no such part. `shape` has a C or a V for each of its segments.

    >>> part_of("trabaho", "CCVCVCV", "simple-CV"), part_of("trabaho", "CCVCVCV", "last-foot")
    ('ta', 'baho')
    """
    part = base[:0]
    for start, end in _spans(shape, name):
        part += base[start:end]
    return part


@lru_cache(maxsize=1 << 16)
def _spans(shape: str, name: str) -> Any:
    found = re.match(PARTS[name], shape)
    return found.regs[1:] if found else ()


def places_of(part: Segments, form: Segments) -> list[int]:
    size = len(part)
    return [at for at in range(len(form) - size + 1) if form[at : at + size] == part]


class Operations:
    """The markers that a model has learned.

    That of a copy stands in the copy's place. The others follow the base, and replace it.
    """

    def __init__(self, markers: Sequence[str], is_vowel: Callable[[str], bool]) -> None:
        self._is_vowel = cache(is_vowel)
        found = (match for each in markers if (match := _MARKER.fullmatch(each)))
        self._known = {match[0]: tuple(filter(None, match.groups())) for match in found}

    def __bool__(self) -> bool:
        return bool(self._known)

    def spelled_out(self, base: Form, form: Form) -> Form:
        """The form without its marker; empty if the marker means nothing there."""
        places = [at for at, segment in enumerate(form) if segment in self._known]
        if not places:
            return form
        at = places[0]
        replaced, result = self._meaning(form[at], base)
        start = at + 1 - len(replaced)
        if places[1:] or not result or form[max(0, start) : at + 1] != replaced:
            return ()
        return form[:start] + result + form[at + 1 :]

    def analyses(self, base: Form, form: Form) -> Iterator[Form]:
        """The form itself, and all that are spelled out as it."""
        yield form
        for each in self._known:
            replaced, result = self._meaning(each, base)
            for at in places_of(result, form) if result else ():
                yield form[:at] + replaced + form[at + len(result) :]

    def _meaning(self, marker: str, base: Form) -> tuple[Form, Form]:
        """What is replaced, and by what."""
        verb, what = self._known[marker]
        replaced = (marker,) if verb == "copy" else (*base, marker)
        if verb != "fill":
            return replaced, part_of(base, "".join("CV"[self._is_vowel(s)] for s in base), what)
        consonants = [segment for segment in base if not self._is_vowel(segment)]
        pieces = what.split(_JOINER)
        slots = {p: ord(slot[1]) - ord("₁") for p in pieces if (slot := _SLOT.fullmatch(p))}
        if sorted(slots.values()) != list(range(len(consonants))):
            return replaced, ()
        return replaced, tuple(consonants[slots[p]] if p in slots else p for p in pieces)
