"""The forms that the search finds for a base."""

from __future__ import annotations

from typing import NamedTuple

from morphgram.formalisms.maxent.symbols import DROP, KEEP
from morphgram.models.contexts import Context
from morphgram.phonology import Form

# A form is a candidate if it is among so many of the best in either direction, with this share of
# the best one's probability there.
_MOST_LISTED, _LISTED_SHARE = 6, 0.01


class Found(NamedTuple):
    """A form's probability in one direction, and the likeliest actions that give it."""

    probability: float
    path: bytes | None


NOT_FOUND = Found(0.0, None)


class Source(NamedTuple):
    """That of an output: what was asked, and what each direction found."""

    base: Form
    context: Context
    found: list[Found]


def likely_forms(*found: dict[Form, Found]) -> list[Form]:
    forms = []
    for own in found:
        least = _LISTED_SHARE * max((each.probability for each in own.values()), default=0)
        forms += [form for form in own if own[form].probability >= least][:_MOST_LISTED]
    return list(dict.fromkeys(forms))


def carried_out(base: Form, path: bytes, segments: list[str]) -> Form:
    form, rest = [], iter(base)
    for action in path:
        if action > DROP:
            form.append(segments[action])
        elif (segment := next(rest)) and action == KEEP:
            form.append(segment)
    return tuple(form)
