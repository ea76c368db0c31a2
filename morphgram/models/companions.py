"""Finds an affix that comes and goes apart from the main change, as German ge- does.

Lachen, auslachen and verlachen all take -t, but as whole changes they have nothing in common:
ge-...-t, ...-ge-...-t and -t. Learning the two parts apart lets each word support the others.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from morphgram.models.edits import Lexicon
from morphgram.phonology import Form, shared_ends

# The share of pairs that must have the affix, and the share that must have it elsewhere or not at
# all, for it to be worth a model of its own.
_LEAST_SHARE = 0.05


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
                return rest[:: self.step], 0 if turned == affix + rest else place
        return form, None


def find_companion(bases: Sequence[Form], derived: Sequence[Form]) -> Companion | None:
    """The language's companion affix, if it has one.

    It is the commonest insertion that precedes another edit, reading towards the edge at which
    most words change. It must say little about that other edit: the distributions of the edit
    where the affix is at the far edge, and where it is not, must overlap by half or more.
    """
    lexicon = Lexicon.of(bases, derived, [1] * len(bases))
    at_start, at_end = lexicon.edge_shares
    step = 1 if at_end >= at_start else -1
    least = max(2, _LEAST_SHARE * len(lexicon))
    if np.sum(np.diff(lexicon.edits.starts) > 1) < least:
        return None
    edits = {lexicon.pair(n): lexicon.spans(n)[::step] for n in range(len(lexicon))}
    inserted = Counter(
        form[spans[0][2] : spans[0][3]]
        for (_, form), spans in edits.items()
        if len(spans) > 1 and spans[0][0] == spans[0][1]
    )
    affix, count = next(iter(inserted.most_common(1)), ((), 0))
    if count < least:
        return None
    companion = Companion(affix, step)
    main_edits: list[Counter[tuple[Form, Form]]] = [Counter(), Counter()]
    for (base, form), spans in edits.items():
        _, place = companion.split(base, form)
        for start, end, new_start, new_end in spans[place is not None :][-1:]:
            main_edits[place == 0][base[start:end], form[new_start:new_end]] += 1
    if min(each.total() for each in main_edits) < least:
        return None
    first, second = main_edits
    overlap = sum(min(n / first.total(), second[e] / second.total()) for e, n in first.items())
    return companion if overlap >= 0.5 else None
