"""Finds the copying, truncating and templatic changes in some pairs.

An operation is believed only where literal changes fail: where pairs that are alike under it copy,
lose or refill many different strings. So -are, -ere and -ire stay three endings, and are no
truncation.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import takewhile
from typing import Any, NamedTuple, TypeAlias

from morphgram.phonology.operations import PARTS, marker, part_of, places_of, template_marker
from morphgram.phonology.segments import Form, Spelling, shared_ends

# These are set by judgment, and so that plain affixes in the public sets get no operation.
# So many different strings must be affected: the fewer among a few pairs, and the more among many.
# The commonest may have half of the pairs.
_VARIETY = (4, 8)
# The share of the pairs that each operation must explain; for templates, all of them together.
_LEAST_SHARE = {"copy": 0.05, "keep": 0.3, "fill": 0.3}
# An operation is tried on all the pairs only if it explains some of a sample of this size.
_SAMPLE = 100
_MOST_SLOTS = 9


# A verb, and the name of a part of the base.
Operation: TypeAlias = tuple[str, str]


class _Analysis(NamedTuple):
    # What is left of the change, which other pairs may share.
    pattern: Any
    # The string that is copied, lost or refilled.
    material: str
    # The derived form before and after the marker.
    before: str
    after: str


def marked_forms(
    cells: Collection[Collection[tuple[Form, Form]]],
    is_vowel: Callable[[str], bool],
    doubling: bool,
) -> list[dict[tuple[Form, Form], Form]]:
    """For the distinct pairs of each cell that an operation explains, the form with a marker.

    With `doubling`, the second p of stopped is a copy too.
    """
    search = _Search(is_vowel, doubling)
    if len(cells) == 1 and 1 < len(pairs := next(iter(cells))) < _VARIETY[0]:
        return [_total_copies(pairs, search)]
    return [_marked(pairs, search) if len(pairs) >= _VARIETY[0] else {} for pairs in cells]


def _total_copies(
    pairs: Collection[tuple[Form, Form]], search: _Search
) -> dict[tuple[Form, Form], Form]:
    """A copy of the whole base is no accident, even in two or three pairs."""
    encoded, operation = {search.encoded(pair): pair for pair in sorted(pairs)}, ("copy", "all")
    found = _alike(encoded, search, operation, (2, 2))
    return {encoded[pair]: search.with_marker(operation, each) for pair, each in found.items()}


def _marked(pairs: Collection[tuple[Form, Form]], search: _Search) -> dict[tuple[Form, Form], Form]:
    ordered = sorted(pairs)
    sample = list(map(search.encoded, ordered[:: -(-len(ordered) // _SAMPLE)]))
    likely = [
        operation
        for operation in search.possible(sample)
        if _gain(_alike(sample, search, operation, (3, 3), 0.8))
        >= _LEAST_SHARE[operation[0]] / 3 * len(sample)
    ]
    marked = {}
    left = {search.encoded(pair): pair for pair in ordered} if likely else {}
    while likely:
        found = {operation: _alike(left, search, operation) for operation in likely}
        likely = [
            each for each in found if _gain(found[each]) >= _LEAST_SHARE[each[0]] * len(pairs)
        ]
        if best := max(likely, key=lambda operation: _saving(found[operation]), default=None):
            for pair, analysis in found[best].items():
                marked[left.pop(pair)] = search.with_marker(best, analysis)
    return marked


def _gain(found: dict[tuple[str, str], _Analysis]) -> int:
    """A base that is too short to be truncated is no evidence of truncation."""
    return sum(bool(analysis.material) for analysis in found.values())


def _saving(found: dict[tuple[str, str], _Analysis]) -> float:
    """What it saves in describing the pairs. A copy of CV leaves a pattern for each C of CVC."""
    sizes = Counter(analysis.pattern for analysis in found.values())
    return sum(size * math.log(size) for size in sorted(sizes.values()))


def _alike(
    pairs: Collection[tuple[str, str]],
    search: _Search,
    operation: Operation,
    variety: tuple[int, int] = _VARIETY,
    commonest: float = 0.5,
) -> dict[tuple[str, str], _Analysis]:
    """Each pair's analysis with the commonest pattern, of those that varied material shares."""
    verb, name = operation
    analyse = {"copy": search.copies, "keep": search.truncations, "fill": search.fillings}[verb]
    groups: dict[Any, dict[tuple[str, str], _Analysis]] = defaultdict(dict)
    for pair in pairs:
        for analysis in analyse(name, *pair):
            groups[analysis.pattern].setdefault(pair, analysis)
    # Every base is other material for a template, so a few will do.
    fewest, most = (variety[0],) * 2 if verb == "fill" else variety
    # Pit-pita could also be pit-pit-a, with its copy inside.
    ranked = sorted(groups.items(), key=lambda each: (-len(each[1]), each[0][0] == "inside"))
    chosen: dict[tuple[str, str], _Analysis] = {}
    for _, members in takewhile(lambda each: len(each[1]) >= fewest, ranked):
        group = {pair: analysis for pair, analysis in members.items() if pair not in chosen}
        materials = Counter(analysis.material for analysis in group.values() if analysis.material)
        is_varied = len(materials) >= max(fewest, min(most, materials.total() / 2))
        if is_varied and max(materials.values()) <= commonest * materials.total():
            chosen.update(group)
    return chosen


class _Search:
    """The ways to analyse a pair. Forms here have one character a segment."""

    def __init__(self, is_vowel: Callable[[str], bool], doubling: bool) -> None:
        # One segment more is often chance, or harmony, unless it is one of these.
        self._single = ["first-C", "onset", "first-CV"] + ["last-C"] * doubling
        self.spelling = Spelling(())
        self._is_vowel = cache(lambda character: is_vowel(self.spelling.segments[character]))
        self._shape = cache(lambda form: "".join("CV"[self._is_vowel(c)] for c in form))
        self._parts = cache(lambda form: {n: part_of(form, self._shape(form), n) for n in PARTS})

    def possible(self, pairs: list[tuple[str, str]]) -> list[Operation]:
        """A quick look, which leaves few operations to try where the changes are plain affixes."""
        doubled = Counter(
            name
            for base, derived in pairs
            for name, part in self._parts(base).items()
            if part and derived.count(part) > (part in base)
        )
        found = [("copy", name) for name in PARTS if doubled[name] >= 3] + [("fill", "")]
        for step in (1, -1):
            lost = Counter(_lost(base[::step], derived[::step]) for base, derived in pairs)
            if sum(sorted(lost.values())[:-2]) < _LEAST_SHARE["keep"] / 3 * len(pairs):
                return found
        return found + [("keep", name) for name in PARTS]

    def encoded(self, pair: tuple[Form, Form]) -> tuple[str, str]:
        return self.spelling.encode(pair[0]), self.spelling.encode(pair[1])

    def with_marker(self, operation: Operation, analysis: _Analysis) -> Form:
        decode, name = self.spelling.decode, marker(*operation)
        if operation[0] == "fill":
            name = template_marker(
                [decode(p)[0] if isinstance(p, str) else p for p in analysis.pattern]
            )
        return (*decode(analysis.before), name, *decode(analysis.after))

    def copies(self, name: str, base: str, derived: str) -> Iterator[_Analysis]:
        part = self._parts(base)[name]
        is_telling = len(part) > 1 or (part and name in self._single)
        if not is_telling or (derived.find(part) == derived.rfind(part) and part in base):
            return
        # In pitapita, the second is taken for the copy.
        for at in places_of(part, derived)[:: -1 if name.startswith(("last", "all")) else 1]:
            before, after = derived[:at], derived[at + len(part) :]
            if pattern := _around(base, before, after):
                yield _Analysis(pattern, part, before, after)

    def truncations(self, name: str, base: str, derived: str) -> Iterator[_Analysis]:
        part = self._parts(base)[name]
        if part and (at := derived.find(part)) >= 0:
            before, after = derived[:at], derived[at + len(part) :]
            lost = base.replace(part, "", 1) if part in base else base
            # If what is lost comes back, this is some other change.
            if not lost or lost not in (after[: len(lost)], before[-len(lost) :]):
                yield _Analysis((before, after), lost, before + base, after)

    def fillings(self, name: str, base: str, derived: str) -> Iterator[_Analysis]:
        """The template, if all the consonants stay, and one is doubled or two gaps change."""
        places = [at for at, kind in enumerate(self._shape(base)) if kind == "C"]
        if not 1 < len(places) <= _MOST_SLOTS:
            return
        template: list[Any] = list(derived)
        end, changes = len(derived), 0
        for slot in reversed(range(len(places))):
            consonant = base[places[slot]]
            if (at := derived.rfind(consonant, 0, end)) < 0:
                return
            template[at] = slot
            if slot + 1 < len(places):
                changes += base[places[slot] + 1 : places[slot + 1]] != derived[at + 1 : end]
            end = at
            is_single = not slot or base[places[slot - 1]] != consonant
            if is_single and derived[at - 1 : at] == consonant:
                template[end := at - 1] = slot
                changes += 2 * (slot + 1 < len(places))
        if changes >= 2:
            yield _Analysis(tuple(template), base, base, "")


def _lost(base: str, derived: str) -> str:
    """The end of the base, from where the derived form stops following its start."""
    kept = len(base)
    while base[:kept] not in derived:
        kept -= 1
    return base[kept:]


def _around(base: str, before: str, after: str) -> Any:
    """How a copy lies beside the base or within it, and what else changes; or None."""
    if base in after:
        return "before", before, *after.split(base, 1)
    if base in before:
        return "after", *before.split(base, 1), after
    if base in before + after:
        return "inside", *(before + after).split(base, 1)
    # The base may lose an ending, as in Greek luō, leluka.
    at = after.find(base[:2])
    kept = shared_ends(base, after[at:])[0] if at >= 0 else 0
    if kept >= max(2, len(base) / 2):
        return "before", before, after[:at], base[kept:], after[at + kept :]
    return None
