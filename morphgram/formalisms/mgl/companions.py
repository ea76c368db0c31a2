"""Finds an affix that comes and goes apart from the main change, as German ge- does.

Lachen, auslachen and verlachen all take -t, but as whole changes they have nothing in common:
ge-...-t, ...-ge-...-t and -t. Learning the two parts apart lets each word support the others.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from morphgram.models.pair import PairData
from morphgram.phonology import Form, shared_ends

# The share of pairs that must have the affix, and the share that must have it elsewhere or not at
# all, for it to be worth a model of its own.
_LEAST_SHARE = 0.05
# The share of its uses that must be at the edge. A stress mark or an infix has fewer.
_EDGE_SHARE = 0.25
# How many segments of the base must follow an insertion for it to be recognised as one.
_RESUMED = 2


class Companion(NamedTuple):
    """`affix` goes before the main change if `step` is 1, and after it if `step` is -1."""

    affix: Form
    step: int

    def insert(self, base: Form, form: Form, place: int | None) -> Form | None:
        """Adds the affix to a form of `base`, `place` segments in, if those are unchanged."""
        if place is None:
            return form
        base, form, affix = (each[:: self.step] for each in (base, form, self.affix))
        if form[:place] != base[:place]:
            return None
        return (form[:place] + affix + form[place:])[:: self.step]

    def split(self, base: Form, form: Form) -> tuple[Form, int | None]:
        """Undoes `insert`. The affix counts only where the form first parts from the base."""
        base, turned, affix = (each[:: self.step] for each in (base, form, self.affix))
        shared, _ = shared_ends(base, turned)
        for place in range(min(shared, len(base) - 1), max(-1, shared - len(affix)), -1):
            end = place + len(affix)
            if turned[place:end] == affix and end < len(turned):
                rest = turned[:place] + turned[end:]
                # Beside a stem that starts like the affix, the outer copy is the affix.
                while rest[:place][-len(affix) :] == affix:
                    place -= len(affix)
                return rest[:: self.step], place
        return form, None

    def separate(self, data: PairData) -> tuple[PairData, PairData]:
        """The pairs with only their main change, and with only the affix."""
        rests, places = zip(*map(self.split, data.bases, data.derived), strict=True)
        affixed = [self.insert(b, b, at) or b for b, at in zip(data.bases, places, strict=True)]
        return data._replace(derived=list(rests)), data._replace(derived=affixed, illicit=[])

    def check(self) -> None:
        affix, step = self
        if not (affix and all(isinstance(s, str) for s in affix) and step in (1, -1)):
            raise ValueError("not an affix")


def find_companion(bases: Sequence[Form], derived: Sequence[Form]) -> Companion | None:
    """The language's companion affix, if it has one.

    It is the commonest insertion that precedes another edit. It must often stand at the word's
    edge, and say little about that other edit: the distributions of the edit where the affix is at
    the edge, and where it is not, must overlap by half or more.
    """
    pairs = sorted(set(zip(bases, derived, strict=True)))
    least = max(2, _LEAST_SHARE * len(pairs))
    # A plain suffix, by far the commonest change, is no such insertion from either side.
    changed = [(base, form) for base, form in pairs if form[: len(base)] != base]
    for step in (1, -1):
        inserted = Counter(_first_insertion(base[::step], form[::step]) for base, form in changed)
        del inserted[()]
        for affix, count in inserted.most_common(1):
            companion = Companion(affix[::step], step)
            if count >= least and _is_independent(companion, pairs, least):
                return companion
    return None


def _first_insertion(base: Form, form: Form) -> Form:
    """What the form adds where it parts from the base, if the base goes on and changes again."""
    at, _ = shared_ends(base, form)
    resumed = base[at : at + _RESUMED]
    if len(resumed) == _RESUMED:
        for end in range(at + 1, len(form) - 1):
            if form[end : end + _RESUMED] == resumed:
                return () if form[end:] == base[at:] else form[at:end]
    return ()


def _is_independent(companion: Companion, pairs: list[tuple[Form, Form]], least: float) -> bool:
    at_edge: Counter[tuple[Form, Form]] = Counter()
    others: Counter[tuple[Form, Form]] = Counter()
    inside = 0
    for base, form in pairs:
        rest, place = companion.split(base, form)
        start, end = shared_ends(base, rest)
        edit = base[start : len(base) - end], rest[start : len(rest) - end]
        (at_edge if place == 0 else others)[edit] += 1
        inside += bool(place)
    first, second = at_edge.total(), others.total()
    return (
        min(first, second) >= least
        and first >= _EDGE_SHARE * (first + inside)
        and sum(min(n / first, others[edit] / second) for edit, n in at_edge.items()) >= 0.5
    )
