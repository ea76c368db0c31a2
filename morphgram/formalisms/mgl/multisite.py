"""Analyses pairs as changes at several sites: circumfixes, ablaut with an affix, stress shift."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from morphgram.formalisms.mgl.changes import Change, Slot, occurrences

MAX_SLOTS = 5
# How many of the longest shared stretches each seed an alignment.
_SEEDS = 4
# The share of a suffix's words that must also take a prefix for its absence to need explaining.
_RIVAL_SHARE = 0.1


class _Block(NamedTuple):
    """A stretch that the two forms share."""

    in_base: int
    in_derived: int
    size: int


def multisite_changes(
    single: Mapping[tuple[str, str], Change],
) -> Iterator[tuple[str, Change]]:
    """Bases with a further analysis, given each pair's analysis as one contiguous change.

    A pair can be aligned in several ways: in rabˈado, rabadˈare, either `ad` or `ˈa` may be what
    stays. It gets the change that most pairs could have.
    """
    options = {
        pair: _analyses(*pair)
        for pair, change in single.items()
        if not set(change.frame[0][0]).isdisjoint(change.replacements[0])
    }
    popularity = Counter(change for changes in options.values() for change in changes)
    prefixed: Counter[tuple[Slot, str]] = Counter()
    for (base, _), changes in options.items():
        best = max(changes, key=lambda c: (popularity[c], -len(c.frame)), default=None)
        if best:
            yield base, best
            if len(best.frame) == 2 and best.frame[0][1] == "prefix":
                prefixed[best.frame[1], best.replacements[1]] += 1

    # Where ge-...-t competes with plain -t, how a word begins is evidence for either.
    plain = Counter((change.frame[0], change.replacements[0]) for change in single.values())
    for (base, _), ((slot,), (affix,)) in single.items():
        if prefixed.get((slot, affix), 0) >= max(2, _RIVAL_SHARE * plain[slot, affix]):
            yield base, Change((("", "prefix"), slot), ("", affix))


def _analyses(base: str, derived: str) -> list[Change]:
    blocks = sorted(_blocks(base, derived), key=lambda b: (-b.size, abs(b.in_base - b.in_derived)))
    alignments: list[list[_Block]] = []
    for seed in blocks[:_SEEDS]:
        aligned = [seed]
        for block in blocks:
            if block.size == 1 and alignments[-1:] != [aligned] and aligned[-1].size > 1:
                alignments.append(aligned)  # Single shared segments may be chance.
            if fitted := _fitted(block, aligned):
                aligned = [*aligned, fitted]
        alignments.append(aligned)
    distinct = dict.fromkeys(tuple(sorted(aligned)) for aligned in alignments)
    most = max(sum(block.size for block in aligned) for aligned in distinct)
    full = (aligned for aligned in distinct if sum(block.size for block in aligned) >= most - 1)
    changes = (_change(base, derived, each) for aligned in full for each in _anchored(aligned))
    return list(dict.fromkeys(filter(None, changes)))


def _anchored(aligned: tuple[_Block, ...]) -> Iterator[list[_Block]]:
    """Gives each inner insertion something to replace, by which its place can be found.

    That is the segment after it (a -> ˈa), or else all that comes before it (an -> ange).
    """
    inserts = [False] + [a.in_base + a.size == b.in_base for a, b in pairwise(aligned)]
    shortened = [
        _Block(i + insert, j + insert, size - insert)
        for (i, j, size), insert in zip(aligned, inserts, strict=True)
    ]
    if inserts[1:2] == [True]:
        yield [aligned[1], *shortened[2:]]
    yield shortened


def _blocks(base: str, derived: str) -> Iterator[_Block]:
    """The shared stretches that cannot be lengthened."""
    for i, segment in enumerate(base):
        for j in occurrences(segment, derived):
            if not (i and j and base[i - 1] == derived[j - 1]):
                size = 1
                while i + size < len(base) and base[i + size] == derived[j + size : j + size + 1]:
                    size += 1
                yield _Block(i, j, size)


def _fitted(block: _Block, aligned: list[_Block]) -> _Block | None:
    """As much of a block as neither overlaps nor crosses those already aligned."""
    i, j, size = block
    for other_i, other_j, other_size in aligned:
        if i + j < other_i + other_j:
            size = min(size, other_i - i, other_j - j)
        else:
            overlap = max(0, other_i + other_size - i, other_j + other_size - j)
            i, j, size = i + overlap, j + overlap, size - overlap
        if size <= 0:
            return None
    return _Block(i, j, size)


def _change(base: str, derived: str, aligned: list[_Block]) -> Change | None:
    """The change that an alignment leaves, if that has more than one site."""
    gaps = []
    i = j = 0
    for block in (*aligned, _Block(len(base), len(derived), 0)):
        gaps.append((i, base[i : block.in_base], derived[j : block.in_derived]))
        i, j = block.in_base + block.size, block.in_derived + block.size
    (_, prefix, new_prefix), *inner, (_, suffix, new_suffix) = gaps
    if not 2 <= sum(old != new for _, old, new in gaps) <= MAX_SLOTS:
        return None
    stem = base[len(prefix) : len(base) - len(suffix)]
    places = [_place(old, at - len(prefix), stem) for at, old, _ in inner]
    edits: list[tuple[Slot, str]] = [
        ((old, place), new) for (_, old, new), place in zip(inner, places, strict=True)
    ]
    # An edge gets a slot, and so a context, if it changes or an inner slot is counted from it.
    if prefix != new_prefix or any(place > 0 for place in places):
        edits.insert(0, ((prefix, "prefix"), new_prefix))
    if suffix != new_suffix or any(place < 0 for place in places):
        edits.append(((suffix, "suffix"), new_suffix))
    return Change(*zip(*edits, strict=True))


def _place(target: str, at: int, stem: str) -> int:
    """Which occurrence in the stem this is, counted from the nearer end."""
    found = occurrences(target, stem)
    from_start, from_end = found.index(at) + 1, len(found) - found.index(at)
    return -from_end if from_end <= from_start else from_start
