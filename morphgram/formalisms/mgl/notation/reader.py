"""Reads a rule set from text: `ɪ → ʌ / X {l, r} __ ŋ # [6/10]`."""

import dataclasses
import itertools
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from corpora_tools.errors import InputError
from morphgram.formalisms.mgl import MGL
from morphgram.formalisms.mgl.changes import Change
from morphgram.formalisms.mgl.contexts import Tails
from morphgram.formalisms.mgl.learning import Learner, Rules
from morphgram.formalisms.mgl.notation.alphabet import read_alphabet, split
from morphgram.formalisms.mgl.notation.syntax import EXAMPLE, NOTATION, STEPS, Record, segments_with
from morphgram.formalisms.mgl.repairs import Repairs
from morphgram.formalisms.mgl.state import all_counts, rule_state
from morphgram.formalisms.notation import literals
from morphgram.formalisms.notation.lines import Line
from morphgram.phonology import EDGE, Form
from morphgram.phonology.alphabet import MAX_SEGMENTS
from morphgram.phonology.classes import NaturalClasses
from morphgram.phonology.segments import Spelling

_CERTAIN = Record(0, 0, 0, 0, 1.0)


class Side(NamedTuple):
    """One side of a context, read away from the change."""

    literals: Form = ()
    members: Form = ()
    is_open: bool = True


class Rule(NamedTuple):
    sites: tuple[tuple[Form, str | int, Form], ...]  # what is replaced, where, and by what
    left: Side
    right: Side
    record: Record


_EDGE = Side(is_open=False)


def read_mgl(text: str, source: str | None) -> MGL:
    lines = list(NOTATION.lines(text, source))
    settings = [line for line in lines if line.tree[0] == "setting"]

    # Counts that were written down without this setting had a type for each pair.
    unfitted = partial(literals.configured, MGL, settings, variants="separate")

    def read(section: list[Line]) -> MGL:
        main, placing = _divided(section, "companion")
        model = _Reader(unfitted(), main).model(source)
        model.remember_bases([model.rules.tails.spelling.decode(b) for b, _ in model.rules.rows])
        if placing:
            reader = _Reader(unfitted(), placing)
            model.companion_ = reader.companion(placing[0])
            model.placer_ = reader.model(source).learned_state()
        return model

    written, spoken = _divided(lines, "spoken")
    model = read(written)
    if spoken:
        model.add_spoken(read(spoken))
    return model


def _divided(lines: list[Line], directive: str) -> tuple[list[Line], list[Line]]:
    """The lines before a directive, and those from it on."""
    at, *further = [n for n, line in enumerate(lines) if line.tree[0] == directive] or [len(lines)]
    if further:
        raise lines[further[0]].error(f"a rule set has only one %{directive} part")
    return lines[:at], lines[at:]


class _Reader:
    def __init__(self, unfitted: MGL, lines: list[Line]) -> None:
        self.unfitted = unfitted
        alphabet = read_alphabet(lines, unfitted.segments)
        self.alphabet, self.classes = alphabet, NaturalClasses(alphabet)
        self.split = cache(lambda text, is_one: split(alphabet, text, is_one))
        self.described = cache(lambda token: segments_with(token, alphabet))
        self.listed, self.is_class = cache(self._listed), cache(self._is_class)
        self.used: set[str] = set()
        # Those that no form has. A class may list segments of the table that training lacked.
        self.only_listed: set[str] = set()
        self.rules: list[Rule] = []
        self.pairs: list[tuple[Form, Form, float]] = []
        self.rewrites: dict[Form, Form] = {}
        for line in lines:
            if line.tree[0] in ("rule", "pair", "rewrite"):
                getattr(self, line.tree[0])(line, *line.tree[1:])

    def companion(self, line: Line) -> tuple[Form, int]:
        _, side, form = line.tree
        affix = self._form(line, form)
        if line.values[side] not in STEPS or not affix:
            raise line.error("give before or after, and an affix: %companion before ge", side)
        return affix, STEPS[line.values[side]]

    def pair(self, line: Line, base: Any, arrow: int, derived: Any, counts: int | None) -> None:
        forms = self._form(line, base), self._form(line, derived)
        if not all(forms):
            raise line.error("a pair needs a base and a derived form", arrow)
        if counts is not None and line.values[counts].scope:
            raise line.error("a pair has just a frequency, as in [120]", counts)
        self.pairs.append((*forms, np.nan if counts is None else line.values[counts].at_most))

    def rewrite(self, line: Line, old: Any, arrow: int, new: Any) -> None:
        fault = self._stretch(line, old)
        if not fault or fault in self.rewrites:
            raise line.error("a rewrite replaces some segments that no rewrite above does", arrow)
        self.rewrites[fault] = self._stretch(line, new)

    def _stretch(self, line: Line, stretch: Any) -> Form:
        """A form that may begin or end with the edge of the word."""
        items = list(stretch[1:])
        start = (EDGE,) if items and items[0][0] == "closed" and items.pop(0) else ()
        end = (EDGE,) if items and items[-1][0] == "closed" and items.pop() else ()
        for kind, at in items:
            if kind in ("open", "closed"):
                raise line.error("a rewrite has segments, and perhaps # at an end", at)
        return (*start, *self._form(line, ("form", *items)), *end)

    def rule(self, line: Line, *parts: Any) -> None:
        *written, counts = parts
        record = _CERTAIN if counts is None else line.values[counts]
        if not record.scope and record.at_most > 1:
            raise line.error("write a weight from 0 to 1, or hits and scope, as in [6/10]", counts)
        sites, left, right = [], _EDGE, _EDGE
        for index, site in enumerate(written):
            is_first, is_last = index == 0, index == len(written) - 1
            old: Form = ()
            new: Form = ()
            if site[0] == "condition":
                before, after = self._condition(line, site, is_first, is_last)
            else:
                old, new = self._form(line, site[1]), self._form(line, site[3])
                if isinstance(where := site[4], int):
                    sites.append((old, line.values[where], new))
                    continue
                before = self._side(line, where and where[1], -1)
                after = self._side(line, where and where[3], 1)
            if is_last and after == _EDGE:
                place, left = "suffix", before
            elif is_first and before == _EDGE:
                place, right = "prefix", after
            elif is_first and is_last:
                place, left, right = "infix", before, after
            else:
                raise line.error(
                    "of several sites, the first may be at / # __, and the last at / __ #; any "
                    "other needs a position, such as (first) or (last)",
                    site[2],
                )
            sites.append((old, place, new))
        for sides in itertools.product(self._choices(left), self._choices(right)):
            self.rules.append(Rule(tuple(sites), *sides, record))

    def _condition(self, line: Line, side: Any, is_first: bool, is_last: bool) -> tuple[Side, Side]:
        if is_first and not is_last and side[1][0] == "closed":
            return _EDGE, self._side(line, side[1:], 1)
        if is_last and not is_first and side[-1][0] == "closed":
            return self._side(line, side[:-1], -1), _EDGE
        raise line.error(f"expected a change with an arrow, as in {EXAMPLE}", side[1][1])

    def _form(self, line: Line, form: Any) -> Form:
        found: Form = ()
        for kind, at in form[1:]:
            found += self._decoded(line, at, self.split, line.values[at], kind == "quoted")
            if len(found) > MAX_SEGMENTS:
                raise line.error(f"a form has at most {MAX_SEGMENTS} segments", at)
        self.used.update(found)
        self.only_listed.difference_update(found)
        return found

    def _side(self, line: Line, side: Any, direction: int) -> Side:
        items = list(side[1:][::direction]) if side else []
        is_open = not (items and items[-1][0] == "closed")
        if items and items[-1][0] in ("open", "closed"):
            items.pop()
        members: Form = ()
        if items and items[-1][0] in ("members", "described"):
            kind, at = items.pop()
            if kind == "described":
                members = self._decoded(line, at, self.described, line.values[at])
            else:
                members = self._decoded(line, at, self.listed, line.values[at])
        for kind, at in items:
            if kind in ("open", "closed"):
                raise line.error("#, X and Y stand at the outer ends of a context", at)
            if kind not in ("bare", "quoted"):
                raise line.error("a side has at most one class, beyond its plain segments", at)
        literal = self._form(line, ("form", *items[::direction]))[::direction]
        return Side(literal, members, is_open)

    @staticmethod
    def _decoded(line: Line, at: int, decode: Callable[..., Form], *arguments: Any) -> Form:
        try:
            return decode(*arguments)
        except ValueError as error:
            raise line.error(str(error), at) from None

    def _listed(self, members: Form) -> Form:
        found = tuple(segment for member in members for segment in self.split(member, True))
        self.only_listed.update(set(found) - self.used if self.alphabet.source == "table" else ())
        self.used.update(found)
        return found

    def _is_class(self, members: Form) -> bool:
        return set(self.classes.members(self.classes.of(members))) == set(members)

    def _choices(self, side: Side) -> list[Side]:
        """A rule can only name a natural class, so any other set gives a rule for each member."""
        if not side.members or self.is_class(side.members):
            return [side]
        return [Side((*side.literals, member), (), side.is_open) for member in side.members]

    def model(self, source: str | None) -> MGL:
        if not self.rules and not self.pairs:
            raise InputError(f"there are no rules, such as {EXAMPLE}", source)
        known = self.alphabet
        new = {segment: known.features(segment) for segment in sorted(self.used)}
        alphabet = dataclasses.replace(known, values=known.values | new)
        if not alphabet.tables:
            alphabet.overlook_all_but("".join(self.used - self.only_listed))
        model = self.unfitted
        model.start_fitting(source, len(self.pairs))
        model.alphabet_ = alphabet.state()
        model.rules_ = self._state(Tails(NaturalClasses(alphabet), Spelling(alphabet.values)))
        return model

    def _state(self, tails: Tails) -> dict[str, Any]:
        """Lays the rules out as the learner would have, so that it can save them."""
        encode = cache(tails.spelling.encode)
        tail = cache(lambda members, is_open: tails.build(encode(members), is_open))

        @cache
        def change_of(sites: Any) -> Change:
            frame = tuple((encode(old), place) for old, place, _ in sites)
            return Change(frame, tuple(encode(new) for _, _, new in sites))

        learner = Learner([], tails, {})
        learner.pairs = [(encode(base), encode(derived)) for base, derived, _ in self.pairs]
        learner.repairs = Repairs({encode(old): encode(new) for old, new in self.rewrites.items()})
        learner.changes = sorted({change_of(rule.sites) for rule in self.rules}, key=repr)
        learner.frames = list(dict.fromkeys(change.frame for change in learner.changes))
        changes = {change: number for number, change in enumerate(learner.changes)}
        frames = {frame: number for number, frame in enumerate(learner.frames)}
        cells: dict[tuple[int, str, str], int] = {}
        rows = []
        for sites, left, right, record in self.rules:
            change = change_of(sites)
            cell = frames[change.frame], encode(left.literals), encode(right.literals)
            bits = tails.both(tail(*left[1:]), tail(*right[1:]))
            rows.append((cells.setdefault(cell, len(cells)), changes[change], bits, record))
        rows.sort(key=lambda row: row[0])
        learner.cells = list(cells)
        numbers = (np.array([row[column] for row in rows], int) for column in (0, 1))
        rules = Rules(next(numbers), next(numbers), [row[2] for row in rows])
        records = np.array([row[3] for row in rows], float).reshape(-1, len(Record._fields)).T
        frequencies = np.array([frequency for _, _, frequency in self.pairs], float)
        confidence = self.unfitted.confidence
        bases, derived = ([pair[side] for pair in self.pairs] for side in (0, 1))
        types = self.unfitted.weights_of(bases, derived, frequencies)
        weights = np.array([types, np.nan_to_num(frequencies)])
        counts = all_counts(learner, rules, records[:4], weights, confidence)
        adjusted = counts.adjusted[: len(rows)]
        adjusted[:] = np.where(records[0], np.minimum(adjusted, records[4]), records[4])
        return rule_state(learner, rules, frequencies) | {"counts": counts._asdict()}
