"""The tokens of a rule set: counts, positions, sets of segments and features."""

import re
from typing import NamedTuple

from morphgram.formalisms.notation import literals
from morphgram.formalisms.notation.lines import Mistake, Notation
from morphgram.phonology.alphabet import Alphabet

EXAMPLE = "i → u / l __ ng # [6/10]"
DIRECTIVES = {
    "%pair": "sing → sang [120]",
    "%rewrite": "t d → t ɪ d",
    "%alphabet": "ipa spaced",
    "%features": "syllabic voice",
    "%segment": "b 0 1",
    "%written": "tʃ t͡ʃ",
    "%spoken": "",
    "%companion": "before ge",
}
# The step of a companion affix, by its side of the main change.
STEPS = {"before": 1, "after": -1}
UNSPECIFIED_MARK = "."
MAX_SCOPE = 10**9

_COUNTS = re.compile(r"([^/]+)/([^/]+?)(?:, *tokens([^/]+)/([^/]+?))?(?:, *at most([^/]+))?")
_MEMBER = re.compile(r"""\$?'[^']*'|"[^"]*"|[^\s,]+""")
_TERM = re.compile(r"([-+−]) *(.+)|(.+?) +(\d{1,9})(?:-(\d{1,9}))?")


class Record(NamedTuple):
    """How well a rule does. One with only a weight has no scope, and that weight as `at_most`."""

    scope: float
    hits: float
    token_scope: float
    token_hits: float
    at_most: float


def _record(token: str) -> Record:
    text = " ".join(token[1:-1].split())
    if "/" not in text:
        return Record(0, 0, 0, 0, literals.number(text))
    if not (match := len(text) < 200 and _COUNTS.fullmatch(text)):
        raise ValueError("write counts as [6/10], [6/10, tokens 75/120], or [6/10, at most 0.4]")
    hits, scope, token_hits, token_scope, at_most = match.groups()
    parts = scope, hits, token_scope or scope, token_hits or hits, at_most or "1"
    record = Record(*map(literals.number, parts))
    if record.hits > record.scope or record.token_hits > record.token_scope:
        raise ValueError("counts are hits/scope, so the first cannot be more than the second")
    if record.scope % 1 or not 1 <= record.scope <= MAX_SCOPE:
        raise ValueError(f"the scope is a whole number from 1 to {MAX_SCOPE:,}")
    return record


def _position(token: str) -> int:
    words = token[1:-1].split()
    if len(words) > 1 and not int(words[1]):
        raise ValueError("occurrences are numbered from 1")
    return (1 if len(words) == 1 else int(words[1])) * (-1 if words[-1] in ("last", "end") else 1)


def _members(token: str) -> tuple[str, ...]:
    found = [
        literals.unquoted(m) if NOTATION.kind(m) == "STRING" else m.replace("␣", " ")
        for m in _MEMBER.findall(token[1:-1])
    ]
    if not found or "" in found:
        raise ValueError("a set lists segments, as in {p, t, k}")
    return tuple(dict.fromkeys(found))


def segments_with(token: str, alphabet: Alphabet) -> tuple[str, ...]:
    """The known segments that have some features, such as `[-syllabic, sonority 1-3]`."""
    found = alphabet.values
    for term in (term.strip() for term in token[1:-1].split(",")):
        if term == "any segment":
            continue
        if not (match := len(term) < 200 and _TERM.fullmatch(term)):
            raise ValueError("write features as [+voice, sonority 1-3], and counts as [6/10]")
        sign, name, scale, low, high = match.groups()
        if (name or scale) not in alphabet.names:
            known = ", ".join(alphabet.names) or "none"
            raise ValueError(f"there is no feature {name or scale!r}; the features are {known}")
        least, most = (sign == "+",) * 2 if sign else (int(low), int(high or low))
        column = alphabet.names.index(name or scale)
        found = {segment: row for segment, row in found.items() if least <= row[column] <= most}
    if not found:
        raise ValueError("no known segment has all these features")
    return tuple(found)


def _advise(mistake: Mistake) -> str:
    found, kind = mistake.texts[mistake.at], mistake.kinds[mistake.at]
    before = mistake.kinds[: mistake.at]
    if advice := literals.common_advice(mistake, DIRECTIVES):
        return advice
    if before[-1:] == ("COUNTS",):
        return "the counts end a rule, and a comment after them begins with ;"
    if "ARROW" not in before and kind != "ARROW":
        return f"a rule begins with a change, as in {EXAMPLE}"
    if before[-1:] == ("ARROW",) or not before:
        return "each side of the arrow needs segments, or ∅ for none"
    if "GAP" in mistake.expected:
        return f"a context needs __ where the change is, as in {EXAMPLE}"
    return f"did not expect {found[:30]!r}: put an unusual segment in quotes. A rule is {EXAMPLE}"


NOTATION = Notation(
    "mgl",
    {"STRING": literals.unquoted, "COUNTS": _record, "POSITION": _position, "SET": _members},
    _advise,
)
