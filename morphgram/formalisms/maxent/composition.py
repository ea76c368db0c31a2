"""Composes the forms of a cell that training has seldom or never seen, from those of other cells.

If ev-in : ev-ler-in are the genitive singular and plural, then ev-e is to ev-ler-e in the dative.
The weights cannot find this alone, as they have never seen the dative after a plural.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache
from heapq import nsmallest
from itertools import islice, pairwise
from typing import TypeAlias

from corpora_tools.formats.cells import cell_features
from morphgram.models.contexts import Context
from morphgram.phonology import Form

# These were chosen by leaving cells out of the training files of the ten inflection sets, and of
# simulated agglutinating paradigms.
# A cell with fewer pairs is composed, and only one with so many serves to compose others.
_LEAST_PAIRS = 3
# With more than this share of the pairs in such cells, the weights have had to learn to compose.
_MOST_SPARSE = 0.25
_MOST_PROPORTIONS, _MOST_NEIGHBOURS, _MOST_SOLUTIONS = 6, 12, 3
# The cost in ln P of each segment by which a form differs from a solution; and of one vowel for
# another, which harmony may call for.
_COST, _VOWEL_COST = 6.0, 1.5
# A solution that the weights cannot derive is treated as if it had this probability.
_FLOOR = 1e-12

# Three known cells. The first is to the second as the third is to the cell that is sought.
Proportion: TypeAlias = tuple[str, str, str]
# The share of the proportions that give each solution, with the best first.
Votes: TypeAlias = dict[Form, float]
# The start and end of a stretch, and what replaces it.
_Edit: TypeAlias = tuple[int, int, Form]


class Composer:
    """`sizes` has the number of pairs in each cell. The two functions ask the model.

    `best_forms` takes bases and contexts. `with_any_vowels` takes a form of each too, and gives the
    likely forms that differ from it only in their vowels.
    """

    def __init__(
        self,
        sizes: Mapping[str | None, int],
        best_forms: Callable[..., list[Form]],
        with_any_vowels: Callable[..., list[list[Form]]],
    ) -> None:
        self._known = {cell_features(c): c for c, n in sizes.items() if c and n >= _LEAST_PAIRS}
        if sum(n for n in sizes.values() if n < _LEAST_PAIRS) > _MOST_SPARSE * sum(sizes.values()):
            self._known = {}
        self._best_forms, self._with_any_vowels = best_forms, with_any_vowels
        self._proportions = cache(self._nearest)

    def votes(self, bases: Sequence[Form], contexts: Sequence[Context]) -> list[Votes]:
        """Those for each base. There are none in a cell that is well known."""
        asked = [
            [
                [(base, context._replace(cell=cell)) for cell in proportion]
                for proportion in self._proportions(context.cell)
            ]
            for base, context in zip(bases, contexts, strict=True)
        ]
        keys = list(dict.fromkeys(key for own in asked for three in own for key in three))
        forms = self._best_forms(*zip(*keys, strict=True)) if keys else []
        best, votes = dict(zip(keys, forms, strict=True)), []
        for own in asked:
            counts = Counter(form for three in own for form in solved(*(best[k] for k in three)))
            # The 1 keeps a few proportions from giving certainty.
            votes.append({form: count / (len(own) + 1) for form, count in counts.most_common()})
        return votes

    def candidates(
        self, bases: Sequence[Form], contexts: Sequence[Context], votes: list[Votes]
    ) -> Iterator[tuple[int, Form]]:
        """The best solutions for each row; and the same with other vowels, as harmony may need."""
        best = [(row, f) for row, own in enumerate(votes) for f in islice(own, _MOST_SOLUTIONS)]
        if best:
            asked = zip(*((bases[row], contexts[row], form) for row, form in best), strict=True)
            for (row, form), others in zip(best, self._with_any_vowels(*asked), strict=True):
                yield from ((row, each) for each in (form, *others))

    def _nearest(self, cell: str | None) -> list[Proportion]:
        sought, known = cell_features(cell or ""), self._known
        if not sought or sought in known:
            return []
        found = {}
        for third in nsmallest(_MOST_NEIGHBOURS, known, key=lambda each: len(each ^ sought)):
            lost, gained = third - sought, sought - third
            for first in known:
                second = (first - lost) | gained
                if lost <= first and gained.isdisjoint(first) and second in known:
                    # With its last two cells exchanged, a proportion is the same one.
                    cells = (known[first], *sorted([known[second], known[third]]))
                    found[cells[0], cells[1], cells[2]] = len(first ^ sought)
        return nsmallest(_MOST_PROPORTIONS, found, key=found.__getitem__)


def solved(first: Form, second: Form, third: Form) -> list[Form]:
    """Makes both the edits that give `second` and those that give `third`, unless they clash.

    >>> ["".join(form) for form in solved(*map(tuple, ("evin", "evlerin", "eve")))]
    ['evlere']
    """
    edits = list(dict.fromkeys([*_edits(first, second), *_edits(first, third)]))
    found = []
    # Two affixes that are added at one place may come in either order.
    for order in (edits, edits[::-1]):
        ordered = sorted(order, key=lambda edit: edit[:2])
        if all(before[1] <= after[0] for before, after in pairwise(ordered)):
            form = first
            for start, end, new in reversed(ordered):
                form = form[:start] + new + form[end:]
            found.append(form)
    return list(filter(None, dict.fromkeys(found)))


def composed(
    probability: float, form: Form, votes: Votes, is_vowel: Callable[[str], bool]
) -> float:
    """A form's support. The more the proportions agree, the less its `probability` counts."""
    if not votes:
        return probability
    trust = math.sqrt(max(votes.values()))
    nearness = 0.0
    for solution, share in votes.items():
        skeletons = (tuple("" if is_vowel(s) else s for s in each) for each in (solution, form))
        cost = _COST * _distance(*skeletons) + _VOWEL_COST * _distance(solution, form)
        nearness += share * math.exp(-cost)
    return (probability + _FLOOR) ** (1 - trust) * nearness**trust


def _distance(first: Form, second: Form) -> int:
    return sum(max(end - start, len(new)) for start, end, new in _edits(first, second))


def _edits(old: Form, new: Form) -> Iterator[_Edit]:
    for tag, start, end, *span in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            yield start, end, new[slice(*span)]
