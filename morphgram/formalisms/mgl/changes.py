"""What a pair changes, and where a change can apply. Forms here have one character a segment."""

from typing import NamedTuple, TypeAlias

from morphgram.phonology import shared_ends

# What is replaced, and its place: "prefix", "suffix", "infix" (wherever it is found), or n for its
# nth occurrence between those edges, counted from the end if n is negative.
Slot: TypeAlias = tuple[str, str | int]
# The slots of a change, from left to right. Only a change of one slot can be an infix.
Frame: TypeAlias = tuple[Slot, ...]


class Change(NamedTuple):
    frame: Frame
    replacements: tuple[str, ...]


class Site(NamedTuple):
    """A place where a frame fits a form.

    `kept` is what lies around the slots. `left` and `right` are the contexts, each read away from
    the change: those of an infix, or what precedes the suffix and what follows the prefix.
    """

    left: str
    right: str
    kept: tuple[str, ...]

    def apply(self, replacements: tuple[str, ...]) -> str:
        if len(replacements) == 1:
            return replacements[0].join(self.kept)
        return "".join(map(str.__add__, self.kept, (*replacements, "")))


def is_well_formed(change: Change) -> bool:
    targets, places = zip(*change.frame, strict=True)
    inner = places[places[0] == "prefix" : len(places) - (places[-1] == "suffix")]
    return (
        len(places) == len(change.replacements)
        and all(isinstance(target, str) for target in targets)
        and (places == ("infix",) or all(type(place) is int and place for place in inner))
    )


def factor(base: str, derived: str) -> tuple[Change, Site]:
    """A pair as one contiguous change A -> B / P __ Q, as far to the right as it can be."""
    start, end = shared_ends(base, derived)
    if start and end and (base.endswith(derived) or derived.endswith(base)):
        start, end = 0, min(len(base), len(derived))
    place = "suffix" if not end else "infix" if start else "prefix"
    before, after = base[:start], base[len(base) - end :]
    frame = ((base[start : len(base) - end], place),)
    change = Change(frame, (derived[start : len(derived) - end],))
    return change, Site(before[::-1], after, (before, after))


def sites(frame: Frame, form: str) -> list[Site]:
    """Where a frame fits, from left to right. Only an infix can fit more than once."""
    (first, first_place), (last, last_place) = frame[0], frame[-1]
    if first_place == "infix":
        halves = [(form[:at], form[at + len(first) :]) for at in occurrences(first, form)]
        return [Site(kept[0][::-1], kept[1], kept) for kept in halves]
    if first_place == "suffix":
        stem = form.removesuffix(first)
        return [Site(stem[::-1], "", (stem, ""))] if form.endswith(first) else []
    if first_place == -1 and last_place == "suffix" and len(frame) == 2:
        # Ablaut with a suffix, which a word may be tried with dozens of times.
        stem = form.removesuffix(last)
        at = stem.rfind(first) if form.endswith(last) else -1
        return [Site(stem[::-1], "", (stem[:at], stem[at + len(first) :], ""))] if at >= 0 else []
    prefixed, suffixed = first_place == "prefix", last_place == "suffix"
    prefix, suffix = first * prefixed, last * suffixed
    if not (form.startswith(prefix) and form.endswith(suffix, len(prefix))):
        return []
    stem = form[len(prefix) : len(form) - len(suffix)]
    kept = [""] * prefixed
    done = 0
    for target, place in frame[prefixed : len(frame) - suffixed]:
        if (at := stem.rfind(target) if place == -1 else _nth(target, stem, int(place))) < done:
            return []
        kept.append(stem[done:at])
        done = at + len(target)
    kept += [stem[done:], *[""] * suffixed]
    return [Site(stem[::-1] * suffixed, stem * prefixed, tuple(kept))]


def _nth(target: str, form: str, nth: int) -> int:
    """Where an occurrence starts, counted from the end if `nth` is negative; or -1."""
    found = occurrences(target, form)
    return found[nth - (nth > 0)] if abs(nth) <= len(found) else -1


def occurrences(target: str, form: str) -> list[int]:
    """Where `target` starts. The empty string is found before and after every segment."""
    found = [form.find(target)]
    while found[-1] >= 0:
        found.append(form.find(target, found[-1] + 1))
    return found[:-1]
