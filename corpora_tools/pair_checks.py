"""Faults of paired forms that show only in the whole list."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

from corpora_tools.errors import InputError
from corpora_tools.formats.cells import CELL_PATTERN, cell_features, noun_class
from corpora_tools.records import Pair

log = logging.getLogger(__name__)

# Homophones repeat under 6% of the pairs of real lexicons, such as CELEX's verbs.
_MANY_REPEATS = 0.1
# Suppletion may give two bases one unrelated form, as be and go have fui in Spanish.
_SHARING_BASES = 3


def cells_of(pairs: Sequence[Pair]) -> list[str | None]:
    """Without a `cell`, a tag that looks like UniMorph's counts as one if a base has two such."""
    names = [pair.cell for pair in pairs]
    if not any(names):
        tags = {tag for tag in {pair.tag for pair in pairs} if tag and re.match(CELL_PATTERN, tag)}
        cells: dict[Any, Any] = {t: cell_features(t) - noun_class(cell_features(t)) for t in tags}
        filled = {(pair.base, cells[pair.tag]) for pair in pairs if pair.tag in cells}
        if len(filled) > len({base for base, _ in filled}):
            return [pair.tag for pair in pairs]
    return names


def require_one_cell(pairs: Sequence[Pair]) -> None:
    """Refuses pairs of several cells, whose forms would be taken for rivals."""
    names = set(cells_of(pairs))
    if len({cell_features(name or "") for name in names}) > 1:
        shown = "  ".join(sorted(name or "(none)" for name in names)[:10])
        raise InputError(
            f"the pairs are of {len(names):,} cells, whose forms would be taken for rivals: "
            f"{shown}. Pick one with `convert --derived`; or, if they are one, remove the column",
            pairs[0].source,
        )


def report_doubtful(pairs: Sequence[Pair]) -> None:
    """Tells of rows that are likely to be no words, or the same word twice."""
    distinct = {(pair.base, pair.derived, pair.frequency, pair.cell) for pair in pairs}
    if (repeats := len(pairs) - len(distinct)) > _MANY_REPEATS * len(pairs):
        message = "%d of the %d rows repeat another. Each counts as a word, as homophones should."
        log.warning(message, repeats, len(pairs))
    uses = Counter(derived for _, derived, _, _ in distinct)
    bases_of = defaultdict(set)
    for base, derived, _, _ in distinct:
        if uses[derived] >= _SHARING_BASES or _is_placeholder(derived):
            bases_of[derived].add(base)
    for form, bases in sorted(bases_of.items(), key=lambda each: (-len(each[1]), each[0]))[:20]:
        unlike = sum(_likeness(base, form) < 0.5 for base in bases)
        if _is_placeholder(form) or unlike >= max(_SHARING_BASES, len(bases) / 2):
            log.warning(
                "%d of the %d bases share the form `%s`. If it is a label and no word, remove "
                "those rows: they count as exceptions to every rule.",
                *(len(bases), len({pair.base for pair in pairs}), form),
            )


def _is_placeholder(form: str) -> bool:
    return form in ("NA", "N/A", "n/a", "NaN") or not form.strip("-–—?*_.∅ ")


def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first.replace(" ", ""), second.replace(" ", "")).ratio()
