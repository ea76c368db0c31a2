"""Natural classes: an interval of values for each feature, held as the bits of one integer."""

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from operator import or_

from morphgram.phonology.alphabet import UNSPECIFIED, Alphabet


class NaturalClasses:
    """Each bit of a class says how far it reaches: below some value of a feature, or above it.

    So the smallest class that covers two others is `a | b`, and `a` lies in `b` if `a & ~b == 0`.
    A feature with all its bits set is dropped: that is its whole range, or unspecified. A feature
    with only one value has one bit, which says that it is unspecified.
    """

    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        columns = zip(*alphabet.values.values(), strict=True)
        self.levels: list[list[int]] = []
        self.masks: list[int] = []
        self.width = 0
        for column in columns:
            levels = sorted(set(column) - {UNSPECIFIED})
            size = max(2 * len(levels) - 2, len(levels) == 1 and UNSPECIFIED in column)
            self.levels.append(levels)
            self.masks.append(((1 << size) - 1) << self.width)
            self.width += size
        self.everything = (1 << self.width) - 1

    def of(self, segments: Iterable[str]) -> int:
        """The smallest class that covers some segments."""
        return reduce(or_, (self._segments.get(s) or self._encode(s) for s in segments), 0)

    def members(self, bits: int) -> list[str]:
        """The known segments in a class."""
        return [segment for segment, own in self._segments.items() if not own & ~bits]

    def intervals(self, bits: int) -> dict[str, tuple[int, int]]:
        """The lowest and highest value of each feature that a class has not dropped."""
        found = {}
        for name, levels, mask in zip(self.alphabet.names, self.levels, self.masks, strict=True):
            if bits & mask != mask:
                steps = len(levels) - 1
                own = (bits & mask) // (mask & -mask)
                below, above = (own & (1 << steps) - 1).bit_count(), (own >> steps).bit_count()
                found[name] = levels[steps - below], levels[above]
        return found

    def describe(self, bits: int) -> str:
        """A few features, as in `[-syllabic, sonority 1-3]`, that pick the same known segments."""
        inside = set(self.members(bits))
        outside = [own & ~bits for segment, own in self._segments.items() if segment not in inside]
        intervals = self.intervals(bits)
        features = [n for n, name in enumerate(self.alphabet.names) if name in intervals]
        chosen = []
        while outside:
            chosen.append(max(features, key=lambda n: sum(map(bool, self._only(outside, n)))))
            outside = [excess for excess in outside if not excess & self.masks[chosen[-1]]]
        names = self.alphabet.names
        terms = (_term(names[n], *intervals[names[n]], self.levels[n]) for n in sorted(chosen))
        return f"[{', '.join(terms) or 'any segment'}]"

    def _only(self, excesses: list[int], feature: int) -> Iterable[int]:
        return map(self.masks[feature].__and__, excesses)

    @cached_property
    def _segments(self) -> dict[str, int]:
        return {segment: self._encode(segment) for segment in self.alphabet.values}

    def _encode(self, segment: str) -> int:
        bits = 0
        values = self.alphabet.features(segment)
        for value, levels, mask in zip(values, self.levels, self.masks, strict=True):
            if mask and levels[0] <= value <= levels[-1]:
                reaches = [value < n for n in levels[1:]] + [value > n for n in levels[:-1]]
                bits |= sum(reach << n for n, reach in enumerate(reaches)) * (mask & -mask)
            else:
                bits |= mask
        return bits


def simple_classes(alphabet: Alphabet, segments: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """The different sets of several segments that one value of one feature picks out, by name."""
    found: dict[tuple[str, ...], str] = {}
    for name, column in zip(alphabet.names, alphabet.matrix(segments).T.tolist(), strict=True):
        levels = sorted(set(column) - {UNSPECIFIED})
        for level in levels:
            members = tuple(s for s, value in zip(segments, column, strict=True) if value == level)
            found.setdefault(members, f"[{_term(name, level, level, levels)}]")
    return {name: members for members, name in found.items() if len(members) > 1}


def _term(name: str, low: int, high: int, levels: Sequence[int]) -> str:
    if levels[-1] <= 1:
        return f"{'-+'[low]}{name}"
    return f"{name} {low}" if low == high else f"{name} {low}-{high}"
