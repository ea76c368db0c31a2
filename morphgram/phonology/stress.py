"""Marks a typed form's stress as the training forms mark theirs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import pairwise, takewhile

from morphgram.phonology import ipa
from morphgram.phonology.alphabet import Alphabet
from morphgram.phonology.segments import Form

_PRIMARY = "ˈ"
_MOSTLY = 0.95


class Stress:
    """Stresses a form as the known forms that are most like it are stressed.

    Those are the ones that share most of its pattern of consonants and vowels, read from the end,
    and among them, most of its last segments.
    """

    def __init__(self, known: Sequence[Sequence[str]], alphabet: Alphabet) -> None:
        self._known = known
        self._sharing = cache(self._with_key)
        self._is_vowel = cache(alphabet.is_vowel)
        self._is_consonant = cache(_is_consonant)
        # Models of format 1 leave a mark that stands before its vowel where it is.
        self._moves_back = alphabet.tables != ipa.FORMAT_1

    def moved(self, form: Form) -> Form:
        """Moves a mark between its syllable's start and its vowel, to where known forms have it."""
        for at, (mark, following) in enumerate(pairwise(form)):
            if not _is_mark(mark):
                continue
            if not self._is_vowel(following) and self._belongs_at_vowel(following):
                vowel = next((n for n in range(at, len(form)) if self._is_vowel(form[n])), at + 1)
                return (*form[:at], *form[at + 1 : vowel], mark, *form[vowel:])
            if self._is_vowel(following) and self._moves_back and self._onsets:
                cluster = tuple(takewhile(self._is_consonant, reversed(form[:at])))[::-1]
                onsets = (cluster[n:] for n in range(len(cluster)))
                onset = next(filter(self._onsets.__contains__, onsets), cluster[-1:])
                start = 0 if len(cluster) == at else at - len(onset)
                return (*form[:start], mark, *form[start:at], *form[at + 1 :])
        return form

    def supply(self, form: Form) -> Form:
        if has_stress(form):
            return self.moved(form)
        key, size = self._key(form), 0
        while size < len(key) and self._sharing(key[: size + 1]):
            size += 1
        marks = Counter(mark for _, mark in self._sharing(key[:size]))
        for (mark, following), _ in marks.most_common():
            if following <= len(form):
                at = len(form) - following
                return (*form[:at], mark, *form[at:]) if mark else form
        return form

    def _belongs_at_vowel(self, following: str) -> bool:
        marked = self._marked
        at_vowel = sum(count for segment, count in marked.items() if self._is_vowel(segment))
        return following not in marked and at_vowel >= _MOSTLY * marked.total()

    @cached_property
    def _marked(self) -> Counter[str]:
        return Counter(b for form in self._known for a, b in pairwise(form) if _is_mark(a))

    @cached_property
    def _onsets(self) -> set[Form]:
        """Those after a mark, if the known forms have it at the start of its syllable."""
        found = set()
        before = after = 0
        for form in self._known:
            for at in (at for at, segment in enumerate(form) if _is_mark(segment)):
                found.add(onset := tuple(takewhile(self._is_consonant, form[at + 1 :])))
                before += bool(onset)
                after += not onset and at > 0 and self._is_consonant(form[at - 1])
        return found if before >= _MOSTLY * (before + after) > 0 else set()

    def _key(self, form: Sequence[str]) -> Form:
        backwards = [segment for segment in reversed(form) if not _is_mark(segment)]
        return (*("CV"[self._is_vowel(segment)] for segment in backwards), "", *backwards)

    def _with_key(self, start: Form) -> list[tuple[Form, tuple[str, int]]]:
        if not start:
            return [(self._key(form), _mark(form)) for form in self._known]
        return [each for each in self._sharing(start[:-1]) if each[0][: len(start)] == start]


def has_stress(form: Sequence[str]) -> bool:
    return any(map(_is_mark, form))


def is_mostly_stressed(forms: Sequence[Form], inventory: Iterable[str]) -> bool:
    marks = set(filter(_is_mark, inventory))
    return bool(marks) and 2 * sum(not marks.isdisjoint(form) for form in forms) > len(forms)


def stressings(form: Form, like: Form) -> list[Form]:
    """An unmarked form as it is, and with the stress mark of `like` in each possible place."""
    mark, _ = _mark(like)
    if has_stress(form) or not mark:
        return [form]
    return [form, *((*form[:at], mark, *form[at:]) for at in range(len(form)))]


@cache
def _is_mark(segment: str) -> bool:
    return ipa.canonical(segment) == _PRIMARY


def _is_consonant(segment: str) -> bool:
    return (ipa.features(segment) or {}).get("syllabic") == 0


def _mark(form: Sequence[str]) -> tuple[str, int]:
    """The last stress mark, if there is one, and how many segments follow it."""
    return next(((s, n) for n, s in enumerate(reversed(form)) if _is_mark(s)), ("", 0))
