"""Learned phonology: literal rewrites that mend the illicit sequences which a change creates."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from morphgram.formalisms.mgl.changes import Site
from morphgram.phonology import shared_ends
from morphgram.phonology.segments import WORD_EDGE

# The repairs small enough to learn: the sizes of a fault and of what replaces it, and how many
# segments before and after it may be its cause.
_NEIGHBOURS = {
    (0, 1): [(1, 1)],
    (1, 0): [(1, 0), (0, 1), (1, 1), (2, 0), (0, 2)],
    (1, 1): [(1, 0), (0, 1)],
    (1, 2): [(1, 0), (0, 1)],
    (2, 1): [(0, 0)],
    (2, 2): [(0, 0)],
}
# Rewrites may feed each other in a circle.
_MOST_REWRITES = 8


class Repairs:
    def __init__(self, rewrites: dict[str, str]) -> None:
        self.rewrites = rewrites
        self._faults = _any_of(rewrites)
        self._edge = _edge_of(rewrites)

    def output(self, site: Site, replacements: tuple[str, ...]) -> str:
        """A change's output, mended. Sequences that the base already had are left alone."""
        form = site.apply(replacements)
        if not self._faults.search(edged := f"{self._edge}{form}{self._edge}"):
            return form
        form, changed = edged, _changed_spans(site, replacements, len(self._edge))
        for _ in range(_MOST_REWRITES):
            fault = next(_touching(self._faults, form, changed), None)
            if not fault:
                break
            old, new = fault.group(), self.rewrites[fault.group()]
            form = form[: fault.start()] + new + form[fault.end() :]
            start, end = shared_ends(old, new)
            at, growth = fault.start() + start, len(new) - len(old)
            changed = [(a + growth * (a > at), b + growth * (b > at)) for a, b in changed]
            changed.append((at, fault.end() + growth - end))
        return form.replace(WORD_EDGE, "")


def learn_rewrites(
    attempts: Iterable[tuple[Site, Iterable[tuple[str, ...]], str]], illicit: Collection[str]
) -> dict[str, str]:
    """From sites, the replacements to try there, and the true forms.

    Each faulty stretch gets the rewrite that mends the most words, whatever their order.
    """
    banned, edge = _any_of(illicit), _edge_of(illicit)
    votes: Counter[tuple[str, str]] = Counter()
    for site, options, attested in attempts:
        derived = f"{edge}{attested}{edge}"
        for replacements in options:
            form = f"{edge}{site.apply(replacements)}{edge}"
            if abs(len(form) - len(derived)) > 1 or form == derived or not banned.search(form):
                continue
            changed = _changed_spans(site, replacements, len(edge))
            faults = [fault.span() for fault in _touching(banned, form, changed)]
            for start, end, new in _stretches(form, derived):
                if any(start <= a and b <= end for a, b in faults) and not banned.search(new):
                    votes[form[start:end], new] += 1
                    break
    rewrites: dict[str, str] = {}
    for old, new in sorted(votes, key=lambda rewrite: (-votes[rewrite], rewrite)):
        rewrites.setdefault(old, new)
    return dict(sorted(rewrites.items()))


def _stretches(form: str, derived: str) -> Iterator[tuple[int, int, str]]:
    """If the forms differ only slightly: that difference, made two segments long by neighbours.

    What makes a segment drop out may take three.
    """
    start, shared = shared_ends(form, derived)
    end, derived_end = len(form) - shared, len(derived) - shared
    sizes = end - start, derived_end - start
    for before, after in _NEIGHBOURS.get(sizes, ()):
        if before <= start and after <= shared:
            yield start - before, end + after, derived[start - before : derived_end + after]


def _any_of(sequences: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(sequences, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)) or "(?!)")


def _edge_of(sequences: Iterable[str]) -> str:
    """What to put around a form, for these sequences to be found in it."""
    return WORD_EDGE * any(WORD_EDGE in sequence for sequence in sequences)


def _changed_spans(site: Site, replacements: tuple[str, ...], start: int) -> list[tuple[int, int]]:
    spans = []
    end = start
    for kept, new in zip(site.kept, replacements, strict=False):
        end += len(kept) + len(new)
        spans.append((end - len(new), end))
    return spans


def _touching(
    pattern: re.Pattern[str], form: str, spans: list[tuple[int, int]]
) -> Iterator[re.Match[str]]:
    """The matches that include part of a span, or straddle an empty one."""
    match = pattern.search(form)
    while match:
        if any(match.start() < end and start < match.end() for start, end in spans):
            yield match
        match = pattern.search(form, match.start() + 1)
