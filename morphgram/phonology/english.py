"""Reads what users give the English default: spelling, or IPA in any common style."""

import re
import unicodedata

from corpora_tools.spacing import mostly_spaced
from morphgram.phonology import ipa
from morphgram.phonology.alphabet import Alphabet
from morphgram.phonology.segments import Form, Written

# Clusters that no past tense ends in: unequal voicing, and two alveolar stops.
ILLICIT = [
    *(f"{voiceless} d" for voiceless in ("p", "t", "k", "f", "θ", "s", "ʃ", "tʃ")),
    *(f"{voiced} t" for voiced in ("b", "d", "g", "v", "ð", "z", "ʒ", "dʒ")),
    *("t t", "d d"),
]
# Other dictionaries' symbols, and what the American transcriptions of the default use instead.
_SYMBOLS = {
    **{"r": "ɹ", "ɫ": "l", "ʍ": "w", "ɒ": "ɑ", "a": "ɑ", "ɐ": "ʌ", "e": "eɪ", "o": "oʊ"},
    **{"əʊ": "oʊ", "ej": "eɪ", "ow": "oʊ", "aj": "aɪ", "aw": "aʊ", "ɔj": "ɔɪ", "ai": "aɪ"},
    **{"au": "aʊ", "ɝ": "ɚ", "ɜ": "ɚ", "ɜr": "ɚ", "ɜɹ": "ɚ", "ɜ˞": "ɚ", "ə˞": "ɚ"},
    **{"ər": "ɚ", "əɹ": "ɚ", "ᵻ": "ə", "ɨ": "ə"},
}
# Stress, syllable breaks and length, which the English default does not use.
_MARKS = "ˈˌ.ːˑ':"
_DIGRAPHS = ["tʃ", "dʒ", "eɪ", "oʊ", "aɪ", "aʊ", "ɔɪ", *(s for s in _SYMBOLS if len(s) > 1)]
_SEGMENT = re.compile(
    "(?:{}|\\S)[\u0300-\u036fʰ]*(?: ?[{}])*".format(
        "|".join(f"{first}[ ː{ipa.TIES}]?{second}" for first, second in map(tuple, _DIGRAPHS)),
        _MARKS,
    )
)
_OPENING = re.compile(f"/? *(?:[{_MARKS}] ?)*")
_UNMARKED = str.maketrans("", "", _MARKS + " \u032f")


def is_transcription(text: str) -> bool:
    """Whether a form is between slashes, spaced into segments, or has a letter only IPA uses."""
    text = text.strip()
    if text.isascii() and text.isalpha():
        return False
    phonetic = re.search("[\u0250-\u02b8ˈˌːæðŋθ]", text)
    lone_letters = sum(len(token) == 1 for token in text.split()) > 1
    return text.startswith("/") or bool(phonetic) or (lone_letters and mostly_spaced([text]))


def read_transcription(text: str, alphabet: Alphabet | None = None) -> Written:
    """Marks of stress, syllables and length stay in the written pieces, but are no segments."""
    text = unicodedata.normalize("NFC", text.strip())
    opening = _OPENING.match(text).group()  # type: ignore[union-attr]
    closing = "/" * (text.endswith("/") and len(text) > len(opening))
    inner = text[len(opening) : len(text) - len(closing)].strip()
    pieces = _SEGMENT.findall(inner)
    plain = (ipa.canonical(piece.translate(_UNMARKED)) for piece in pieces)
    segments = tuple(_SYMBOLS.get(segment, segment) for segment in plain)
    if _ends_in_weak_id(segments, pieces):
        segments = (*segments[:-2], "ə", "d")
    if alphabet:
        segments = alphabet.checked(segments, text)
    return Written(segments, pieces, " " * (" " in inner), opening, closing)


def _ends_in_weak_id(segments: Form, pieces: list[str]) -> bool:
    """Whether a form ends as `wanted` does in the dictionaries that write ɪd rather than əd."""
    return (
        segments[-3:] in (("t", "ɪ", "d"), ("d", "ɪ", "d"))
        and not re.search("[ˈˌ']", "".join(pieces[-4:-2]))
        and any((ipa.features(segment) or {}).get("syllabic") for segment in segments[:-3])
    )


def read_spelling(text: str, alphabet: Alphabet) -> Written:
    """Capitals stay in the written pieces, but the segments are in lower case."""
    pieces = alphabet.read(text)
    return pieces._replace(segments=tuple(segment.lower() for segment in pieces.segments))
