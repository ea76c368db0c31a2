"""Writes a rule set as text, with all that it takes to give the same scores."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from morphgram.formalisms.mgl.notation.alphabet import split
from morphgram.formalisms.mgl.notation.syntax import (
    NOTATION,
    STEPS,
    UNSPECIFIED_MARK,
    segments_with,
)
from morphgram.formalisms.mgl.rule_text import position_text
from morphgram.formalisms.mgl.ruleset import Rule, Side
from morphgram.formalisms.mgl.statistics import lower_limit
from morphgram.formalisms.notation.literals import escaped, quoted, written_number
from morphgram.phonology.alphabet import UNSPECIFIED
from morphgram.phonology.segments import WORD_EDGE

if TYPE_CHECKING:
    from morphgram.formalisms.mgl.model import MGL

# Up to this many members are easier to read than their features.
_LONGEST_LIST = 12


def write_mgl(model: MGL, settings: list[str]) -> str:
    blocks = ["\n".join(settings), *_Writer(model).blocks()]
    if model.spoken:
        blocks += ["%spoken", *_Writer(model.spoken).blocks()]
    return "\n\n".join(blocks) + "\n"


@cache
def _segment(segment: str) -> str:
    is_bare = NOTATION.kind(segment) == "TEXT" and escaped(segment) == segment != "␣"
    return segment if is_bare else quoted(segment)


class _Writer:
    def __init__(self, model: MGL) -> None:
        self.model, self.rules, self.alphabet = model, model.rules, model.alphabet
        self.form, self.members = cache(self._form), cache(self._members)

    def blocks(self) -> list[str]:
        state, form = self.model.rules_, self.form
        pairs = zip(self.rules.rows, state["frequencies"].tolist(), strict=True)
        sections = {
            "Rules, with hits/scope": self._rule_lines(),
            "Repairs of illicit sequences": (
                f"%rewrite {self._stretch(old)} → {self._stretch(new) or '∅'}"
                for old, new in state["rewrites"].items()
            ),
            "Training pairs. Each is also a rule for its own base": (
                f"%pair {form(base)} → {form(derived)}"
                + ("" if math.isnan(frequency) else f" [{written_number(frequency)}]")
                for (base, derived), frequency in pairs
            ),
            "Segments": self._alphabet_lines(),
        }
        blocks = [f"# {t}\n{body}" for t, lines in sections.items() if (body := "\n".join(lines))]
        if (companion := self.model.companion) and self.model.placer:
            side = next(name for name, step in STEPS.items() if step == companion.step)
            blocks.append(" ".join(["%companion", side, *map(_segment, companion.affix)]))
            blocks += _Writer(self.model.placer).blocks()
        return blocks

    def _alphabet_lines(self) -> Iterator[str]:
        alphabet = self.alphabet
        style = alphabet.tables or alphabet.case
        yield f"%alphabet {alphabet.source} {alphabet.writing} {style}"
        yield " ".join(["%features", *map(_segment, alphabet.names)])
        for segment, row in alphabet.values.items():
            values = (UNSPECIFIED_MARK if value == UNSPECIFIED else str(value) for value in row)
            yield " ".join(["%segment", _segment(segment), *values])
        for segment, text in alphabet.spellings.items():
            yield f"%written {_segment(segment)} {_segment(text)}"

    def _stretch(self, text: str) -> str:
        start, end = ("#" * (edge == WORD_EDGE) for edge in (text[:1], text[1:][-1:]))
        return " ".join(filter(None, [start, self.form(text.strip(WORD_EDGE)), end]))

    def _rule_lines(self) -> Iterator[str]:
        counts = self.rules.counts
        limits = lower_limit(counts.hits, counts.scope, self.model.confidence)
        has_tokens = not any(map(math.isnan, self.model.rules_["frequencies"].tolist()))
        columns = (*counts[:4], counts.adjusted, limits)
        rows = zip(range(self.rules.generalized), *(c.tolist() for c in columns), strict=False)
        for number, scope, hits, token_scope, token_hits, adjusted, limit in rows:
            parts = [f"{written_number(hits)}/{scope}" if scope else written_number(adjusted)]
            if scope and has_tokens and (token_hits, token_scope) != (hits, scope):
                parts.append(f"tokens {written_number(token_hits)}/{written_number(token_scope)}")
            # Only impugnment puts a score so far below the limit; rounding may put it a little.
            if scope and adjusted < limit - 1e-14:
                parts.append(f"at most {written_number(adjusted)}")
            yield f"{self._rule(self.rules[number])} [{', '.join(parts)}]"

    def _rule(self, rule: Rule) -> str:
        before = " ".join(reversed(self._side(rule.left, rule.left.literals[::-1], "X")))
        after = " ".join(self._side(rule.right, rule.right.literals, "Y"))
        sites = []
        for (old, place), new in zip(*rule.change, strict=True):
            if isinstance(place, int):
                where = f"({position_text(place)})"
            else:
                left, right = (
                    "#" if place == "prefix" else before,
                    "#" if place == "suffix" else after,
                )
                where = f"/ {left} __ {right}"
            sites.append(f"{self.form(old) or '∅'} → {self.form(new) or '∅'} {where}")
        return " & ".join(sites)

    def _side(self, side: Side, literals: str, variable: str) -> list[str]:
        last = variable if self.rules.tails.is_open(side.tail) else "#"
        return list(filter(None, [self.form(literals), self.members(side.tail), last]))

    def _form(self, text: str) -> str:
        """Solid where that reads back the same, and otherwise segment by segment."""
        segments = self.rules.tails.spelling.decode(text)
        solid = "".join(segments)
        if solid and not self.alphabet.spaced and _segment(solid) == solid:
            with contextlib.suppress(ValueError):
                if split(self.alphabet, solid, False) == segments:
                    return solid
        return " ".join(map(_segment, segments))

    def _members(self, tail: int) -> str:
        tails = self.rules.tails
        members = tails.spelling.decode(tails.members(tail))
        if len(members) > _LONGEST_LIST:
            features = tails.classes.describe(tails.natural_class(tail))
            with contextlib.suppress(ValueError):
                is_plain = NOTATION.kind(features) == "FEATURES" and escaped(features) == features
                if is_plain and segments_with(features, self.alphabet) == members:
                    return features
        return f"{{{', '.join(map(_segment, members))}}}" if members else ""
