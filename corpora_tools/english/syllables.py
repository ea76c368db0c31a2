"""English syllable boundaries by the maximal onset principle."""

from collections.abc import Sequence

STRESS_MARKS = frozenset("ˈˌ")
_VOWEL_LETTERS = frozenset("aeiouæɑɒɐɔəɚɛɜɝɪʊʌɨᵻ")
_SYLLABIC = "\N{COMBINING VERTICAL LINE BELOW}"
# Other spellings of the consonants that the clusters below name.
_PLAIN = {"r": "ɹ", "ɡ": "g"}
# The consonants that may stand before each last consonant of an onset.
_FIRSTS = {
    "ɹ": "p b t d k g f θ ʃ sp st sk",
    "l": "p b k g f s sp sk",
    "w": "t d k g s θ h sk",
    "j": "p b k g f v m h sp sk",
    **dict.fromkeys("ptkfmn", "s"),
}
_CLUSTERS = {(*first, last) for last, firsts in _FIRSTS.items() for first in firsts.split()}


def is_vowel(segment: str) -> bool:
    return segment[0] in _VOWEL_LETTERS or _SYLLABIC in segment


def _onset_length(consonants: list[str]) -> int:
    plain = tuple(_PLAIN.get(segment, segment) for segment in consonants)
    for length in (3, 2):
        if len(plain) >= length and plain[-length:] in _CLUSTERS:
            return length
    return int(bool(plain) and plain[-1] != "ŋ")


def syllabify(segments: Sequence[str]) -> str:
    """Adds syllable boundaries, and moves each stress mark from its vowel to its syllable's start.

    >>> syllabify("t ˈ i tʃ ɚ".split())
    'ˈ t i . tʃ ɚ'
    """
    tokens: list[str] = []
    consonants: list[str] = []
    stress: list[str] = []
    for segment in segments:
        if segment in STRESS_MARKS:
            stress = [segment]
        elif is_vowel(segment):
            coda = len(consonants) - _onset_length(consonants) if tokens else 0
            if tokens:
                tokens += [*consonants[:coda], "."]
            tokens += [*stress, *consonants[coda:], segment]
            consonants, stress = [], []
        elif segment != ".":
            consonants.append(segment)
    return " ".join(tokens + consonants)
