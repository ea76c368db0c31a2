"""Writes rules as the paper does: `ɪ → ʌ / X [-syllabic, +continuant] __ ŋ #`."""

from functools import cache

from morphgram.formalisms.mgl.changes import Change
from morphgram.formalisms.mgl.contexts import Tails
from morphgram.formalisms.mgl.ruleset import Rule, Side

# Up to this many members are easier to read than their features.
_LONGEST_LIST = 6


class Notation:
    def __init__(self, tails: Tails, attested: set[str]) -> None:
        self.tails, self.attested = tails, attested
        self.alphabet = tails.classes.alphabet
        self.members = cache(self._members)
        self._tail = cache(self._written_tail)
        self._literals = cache(self._written_literals)

    def form(self, text: str) -> str:
        """A form, written as the training forms were."""
        return self.alphabet.write([s or "#" for s in self.tails.spelling.decode(text)])

    def change(self, change: Change) -> str:
        edits = zip(change.frame, change.replacements, strict=True)
        written = [self._edit(old, new) for (old, _), new in edits if old != new]
        return " & ".join(written) or "∅ → ∅"

    def rule(self, rule: Rule) -> str:
        """The sites of a change are joined by `&`. X and Y stand for any material, or none."""
        (frame, replacements), left, right = rule
        before = " ".join(reversed(self._side(left.literals[::-1], left, "X")))
        after = " ".join(self._side(right.literals, right, "Y"))
        parts = []
        for (old, place), new in zip(frame, replacements, strict=True):
            if isinstance(place, int):
                context = f"({position_text(place)})"
            else:
                context = f"/ {'#' if place == 'prefix' else before} __ "
                context += "#" if place == "suffix" else after
            if old or new or len(frame) == 1:
                parts.append(f"{self._edit(old, new)} {context}")
            elif context not in ("/ # __ Y", "/ X __ #"):
                # An edge that does not change is only a condition.
                parts.append(context[2:].replace("__ ", ""))
        return " & ".join(parts)

    def _edit(self, old: str, new: str) -> str:
        return f"{self._literals(old) or '∅'} → {self._literals(new) or '∅'}"

    def _side(self, literals: str, side: Side, variable: str) -> list[str]:
        last = variable if self.tails.is_open(side.tail) else "#"
        return list(filter(None, [self._literals(literals), self._tail(side.tail), last]))

    def _written_literals(self, text: str) -> str:
        segments = [self.alphabet.spellings.get(s, s) for s in self.tails.spelling.decode(text)]
        solid = not self.alphabet.spaced and self.alphabet.source in ("letters", "none")
        return ("" if solid else " ").join(segment.replace(" ", "␣") for segment in segments)

    def _members(self, tail: int) -> str:
        """The members of a tail's class that training words have."""
        return " ".join(self._literals(m) for m in self.tails.members(tail) if m in self.attested)

    def _written_tail(self, tail: int) -> str:
        members = self.tails.members(tail)
        if not members:
            return ""
        short = len(members) <= _LONGEST_LIST * (2 if self.alphabet.source == "letters" else 1)
        if short and self.attested.issuperset(members):
            return f"{{{', '.join(map(self._literals, members))}}}"
        return self.tails.classes.describe(self.tails.natural_class(tail))


def position_text(place: int) -> str:
    if abs(place) == 1:
        return "first" if place > 0 else "last"
    return f"number {abs(place)} from the {'start' if place > 0 else 'end'}"
