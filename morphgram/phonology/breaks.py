"""What the training forms show that is no segment, learned so that new forms can show it too."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from morphgram.arrays.checks import check_type
from morphgram.phonology import ipa
from morphgram.phonology.alphabet import Alphabet
from morphgram.phonology.conventions import JOINERS
from morphgram.phonology.finishing import in_capitals
from morphgram.phonology.segments import Form, Written, shared_ends


class Breaks(NamedTuple):
    """None of this affects a score."""

    # If the forms have syllable dots: how much of each cluster between vowels is an onset.
    onsets: dict[Form, int]
    # The joiner at the edge of an affix, by the side (1 for a prefix, -1 for a suffix), the affix,
    # and the stem's nearest segment or "" for any.
    joiners: dict[tuple[int, Form, str], str]
    # Whether derived forms mostly gain (1) or lose (-1) a first capital, as in schön, Schönheit.
    capital: int

    @classmethod
    def of(cls, bases: Sequence[Written], derived: Sequence[Written], alphabet: Alphabet) -> Breaks:
        # Most forms are their segments and no more.
        marked = [form for form in (*bases, *derived) if form.pieces is not form.segments]
        dotted = [form for form in marked if _has_dots(form) and "." not in alphabet.values]
        joined = [form for form in marked if re.search(f"[{JOINERS}]", "".join(form.pieces))]
        gained = 0 if alphabet.case == "distinctive" else _capitals(derived) - _capitals(bases)
        capital = round(gained / len(bases))
        return cls(_onsets(dotted, alphabet), _joiners(joined, derived), capital)

    def check(self) -> None:
        check_type(tuple(self), tuple[dict[Form, int], dict[tuple[int, Form, str], str], int])

    def writer(self, base: Written, alphabet: Alphabet) -> Callable[[Form], str]:
        """Writes the forms of a base."""
        return partial(self._write, base, alphabet) if any(self) else base.write

    def _write(self, base: Written, alphabet: Alphabet, form: Form) -> str:
        pieces = list(base.pieces_of(form))
        is_dotted = _has_dots(base) or not any(_clusters(base.segments, alphabet))
        if self.onsets and base.separator != "." and is_dotted:
            self._add_dots(pieces, base, form, alphabet)
        if self.joiners and not base.separator:
            self._add_joiners(pieces, base.segments, form)
        text, at = base.joined(pieces), len(base.opening)
        if self.capital and not text.isupper():
            first = in_capitals(text[at], alphabet.case) if self.capital > 0 else pieces[0][0]
            text = text[:at] + first + text[at + 1 :]
        return text

    def _add_dots(self, pieces: list[str], base: Written, form: Form, alphabet: Alphabet) -> None:
        start, end = shared_ends(base.segments, form)
        for first, last in _clusters(form, alphabet):
            if last >= start and first <= len(form) - end:
                cluster = form[first:last]
                pieces[first : last + 1] = [p.lstrip(". ") or p for p in pieces[first : last + 1]]
                if not set("".join(pieces[first : last + 1])) & set(ipa.STRESS_MARKS):
                    usual = bool(cluster) and cluster[-1][0] not in ipa.TONE_LETTERS
                    at = last - min(max(self.onsets.get(cluster, usual), 0), len(cluster))
                    pieces[at] = f".{base.separator}{pieces[at]}"

    def _add_joiners(self, pieces: list[str], base: Form, form: Form) -> None:
        for side, affix, neighbour, at in _affixes(form):
            usual = self.joiners.get((side, affix, ""), "")
            if usual and base[::side][: len(affix)] != affix[::side]:
                joiner = self.joiners.get((side, affix, neighbour), usual)
                pieces[at] = pieces[at].rstrip(JOINERS) + joiner


def _capitals(forms: Sequence[Written]) -> int:
    marked = (form for form in forms if form.pieces is not form.segments)
    return sum(form.joined(form.pieces[:1])[len(form.opening)].isupper() for form in marked)


def _has_dots(form: Written) -> bool:
    return form.separator != "." and any(piece[0] == "." for piece in form.pieces)


def _clusters(form: Form, alphabet: Alphabet) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch between two vowels of one word."""
    vowels = [at for at, segment in enumerate(form) if alphabet.is_vowel(segment)]
    return ((a + 1, b) for a, b in pairwise(vowels) if " " not in form[a:b])


def _onsets(forms: Sequence[Written], alphabet: Alphabet) -> dict[Form, int]:
    seen: Counter[tuple[Form, int]] = Counter()
    for form in forms:
        for first, last in _clusters(form.segments, alphabet):
            dots = [at for at in range(first, last + 1) if form.pieces[at][0] == "."]
            seen.update((form.segments[first:last], last - at) for at in dots)
    return dict(sorted(seen, key=lambda each: (seen[each], each)))


def _affixes(form: Form) -> Iterator[tuple[int, Form, str, int]]:
    """Each start and end: its side, itself, its neighbour, and the place before the cut."""
    for at in range(len(form) - 1):
        yield 1, form[: at + 1], form[at + 1], at
        yield -1, form[at + 1 :], form[at], at


def _joiners(
    joined: Sequence[Written], derived: Sequence[Written]
) -> dict[tuple[int, Form, str], str]:
    """An affix has a joiner if two forms show it, and a third of those with the affix."""
    if not joined:
        return {}
    seen: dict[tuple[int, Form], dict[str, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for form in derived:
        for side, affix, neighbour, at in _affixes(form.segments):
            piece = form.pieces[at]
            seen[side, affix][neighbour][piece[len(piece.rstrip(JOINERS)) :]] += 1
    found = {}
    for (side, affix), by_neighbour in sorted(seen.items()):
        total = sum(by_neighbour.values(), Counter[str]())
        without = total.pop("", 0)
        if total.total() >= max(2, without / 2):
            found[side, affix, ""] = max(sorted(total), key=total.__getitem__)
            for neighbour, counts in sorted(by_neighbour.items()):
                if 2 * counts[""] > counts.total():
                    found[side, affix, neighbour] = ""
    return found
