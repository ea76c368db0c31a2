"""Finds the rules whose literal segments a form has, without looking at any others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from morphgram.formalisms.mgl.changes import Frame, Site, sites
from morphgram.formalisms.mgl.contexts import Tails

# The rules of one frame with the same literals: the frame's number, and the left and right ones.
Cell: TypeAlias = tuple[int, str, str]
# A cell's number, the bits of what follows its literals at a site, and the form's visit to the same
# cell at an earlier site, if any. That is all it takes to tell which of the cell's rules apply.
Visit: TypeAlias = tuple[int, int, Any]

_HERE = None


class CellIndex:
    """For each frame, a trie of left literals, whose nodes hold tries of right literals."""

    def __init__(self, frames: Sequence[Frame], cells: Sequence[Cell], tails: Tails) -> None:
        self.frames, self.tails = frames, tails
        self._tries: dict[int, dict[Any, Any]] = defaultdict(dict)
        for number, (frame, left, right) in enumerate(cells):
            node = self._tries[frame]
            for step in (*left, _HERE, *right):
                node = node.setdefault(step, {})
            node[_HERE] = number
        # A frame is only tried on forms with the ending, start and inner parts that it replaces.
        by_ends: dict[str, dict[str, dict[str, list[tuple[int, str, str]]]]] = {}
        for frame in self._tries:
            ends = {place: target for target, place in frames[frame]}
            ending, start = ends.pop("suffix", ""), ends.pop("prefix", "")
            inner = list(ends.values()) or [""]
            by_segment = by_ends.setdefault(ending, {}).setdefault(start, {})
            by_segment.setdefault(inner[0][:1], []).append((frame, inner[0], inner[-1]))
        self._by_ends = {
            ending: (sorted(set(map(len, by_start))), by_start)
            for ending, by_start in by_ends.items()
        }
        self._ending_sizes = sorted(set(map(len, by_ends)))

    def visits(self, form: str) -> Iterator[tuple[int, Site, list[Visit]]]:
        """Each frame and site at which the form reaches any cells, with its visits to them."""
        tails, width = self.tails, self.tails.width
        no_right = tails[""] << width
        for frame in self.candidate_frames(form):
            latest: dict[int, Visit] = {}
            for site in sites(self.frames[frame], form):
                left, right, _ = site
                visits = []
                node: Any = self._tries[frame]
                i = 0
                while node:
                    inner = node.get(_HERE)
                    j = 0
                    while inner:
                        if (cell := inner.get(_HERE)) is not None:
                            bits = tails[right[j : j + 2]] << width if right else no_right
                            bits |= tails[left[i : i + 2]]
                            latest[cell] = visit = (cell, bits, latest.get(cell))
                            visits.append(visit)
                        inner = right and inner.get(right[j : j + 1])
                        j += 1
                    node = node.get(left[i : i + 1])
                    i += 1
                if visits:
                    yield frame, site, visits

    def candidate_frames(self, form: str) -> list[int]:
        found: list[tuple[int, str, str]] = []
        segments = ("", *dict.fromkeys(form))
        for size in self._ending_sizes:
            if size <= len(form) and (starts := self._by_ends.get(form[len(form) - size :])):
                for length in starts[0]:
                    if length <= len(form) and (frames := starts[1].get(form[:length])):
                        for segment in segments:
                            found += frames.get(segment, ())
        return [frame for frame, first, last in found if first in form and last in form]


def applies(visit: Visit, excluded: int) -> bool:
    """Whether this is the leftmost site that fits a rule whose tails lack the bits `excluded`."""
    _, bits, earlier = visit
    if bits & excluded:
        return False
    while earlier and earlier[1] & excluded:
        earlier = earlier[2]
    return not earlier
