"""Reads what users give the English default: spelling, or IPA in any common style."""

import logging
import re
from collections.abc import Sequence
from functools import cache

from corpora_tools.spacing import mostly_spaced
from morphgram.phonology import arpabet, ipa
from morphgram.phonology.alphabet import Alphabet
from morphgram.phonology.conventions import unwrapped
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
_MARKS = "ˈˌ.ːˑ'’:"
_DIGRAPHS = ["tʃ", "dʒ", "eɪ", "oʊ", "aɪ", "aʊ", "ɔɪ", *(s for s in _SYMBOLS if len(s) > 1)]
_SEGMENT = re.compile(
    "(?:{}|\\S)[\u0300-\u036fʰ]*(?: ?[{}])*".format(
        "|".join(f"{first}[ ː{ipa.TIES}]?{second}" for first, second in map(tuple, _DIGRAPHS)),
        _MARKS,
    )
)
_OPENING = re.compile(f"/? *(?:[{_MARKS}] ?)*")
_UNMARKED = str.maketrans("", "", _MARKS + " \u032f")
_LOOKALIKES = str.maketrans(ipa.LOOKALIKES)
_PHONETIC = re.compile("[\u0250-\u02b8ˈˌːæðŋθε]")
# What English spelling has and its IPA lacks: letters, digraphs, doubling, silent e, and -ed.
_SPELLED = re.compile(r"[A-Zcqxy]|[stpgw]h|ng|ea|ou|oa|([a-z])\1|[aeiou][^aeiou ]+ed?$")

log = logging.getLogger(__name__)


def is_transcription(text: str) -> bool:
    """Whether a form is between slashes, spaced into segments, or has a letter only IPA uses."""
    if text.isascii() and text.isalpha():
        return False
    opening, form, _ = unwrapped(text)
    lone_letters = sum(len(token) == 1 for token in form.split()) > 1
    return (
        (opening or form[:1]) in ("/", "[")
        or bool(_PHONETIC.search(form))
        or (lone_letters and mostly_spaced([form]))
        or _is_arpabet(form)
    )


def slashes_implied(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a file is in IPA, so that a row such as `flip flipt`, which could be either, is too.

    It is if more rows must be IPA than must be spelling. Slashes speak only for their own row.
    """
    sounds = spellings = 0
    doubtful = []
    for forms in rows:
        if any(map(is_transcription, forms)):
            sounds += not any(unwrapped(form)[0] for form in forms)
        elif any(map(is_spelling, forms)):
            spellings += 1
        else:
            doubtful.append(forms[0])
    if sounds and doubtful:
        log.warning(
            "%d row(s), such as %s, could be IPA or spelling. %d of the others are IPA and %d are "
            "spelling, so they are read as %s. Write /%s/ or <%s> to settle it.",
            *(len(doubtful), doubtful[0], sounds, spellings),
            *("IPA" if sounds > spellings else "spelling", doubtful[0], doubtful[0]),
        )
    return sounds > spellings


def is_spelling(text: str) -> bool:
    """Whether a form that is no plain transcription cannot be one."""
    opening, form, _ = unwrapped(text)
    return bool(opening or _SPELLED.search(form) or not re.fullmatch("[a-z]*", form))


def read_transcription(text: str, alphabet: Alphabet | None = None) -> Written:
    """Marks of stress, syllables and length stay in the written pieces, but are no segments."""
    bracket, form, closing = unwrapped(text)
    marks = _OPENING.match(form).group()  # type: ignore[union-attr]
    closing = closing or "/" * (form.endswith("/") and len(form) > len(marks))
    opening, inner = bracket + marks, form[len(marks) :].removesuffix(closing).strip()
    if _is_arpabet(inner):
        return _read_arpabet(inner, alphabet)._replace(opening=opening, closing=closing)
    pieces = [inner[m.start() : m.end()] for m in _SEGMENT.finditer(inner.translate(_LOOKALIKES))]
    plain = (ipa.canonical(piece.translate(_LOOKALIKES).translate(_UNMARKED)) for piece in pieces)
    segments = tuple(_SYMBOLS.get(segment, segment) for segment in plain)
    if inner[1:] == inner[1:].lower():  # a spreadsheet may have given it a capital
        segments = tuple(_SYMBOLS.get(s.lower(), s.lower()) for s in segments)
    if _ends_in_weak_id(segments, pieces):
        segments = (*segments[:-2], "ə", "d")
    if alphabet:
        segments = alphabet.checked(segments, text)
    return Written(segments, pieces, " " * (" " in inner), opening, closing)


def _is_arpabet(form: str) -> bool:
    """In small letters it needs a digit, as `ah ah` might be spelling."""
    tokens = form.upper().split()
    is_marked = form.isupper() or any(map(str.isdigit, form))
    return (
        is_marked
        and len(tokens) > 1
        and all(map(arpabet.sound, tokens))
        and (arpabet.is_arpabet(dict.fromkeys(tokens, 1)))
    )


def _read_arpabet(form: str, alphabet: Alphabet | None) -> Written:
    pieces = form.split()
    sounds = [arpabet.sound(piece.upper()) or "" for piece in pieces]
    stressed = [
        "ˈ" * piece.endswith(("1", "2")) + s for piece, s in zip(pieces, sounds, strict=True)
    ]
    segments = tuple(_SYMBOLS.get(sound, sound) for sound in sounds)
    if _ends_in_weak_id(segments, stressed):
        segments = (*segments[:-2], "ə", "d")
    if alphabet:
        segments = alphabet.checked(segments, form)
    spellings = _arpabet_symbols(any(map(str.isdigit, form)))
    return Written(segments, pieces, " ", "", "", spellings, str if form.isupper() else str.lower)


@cache
def _arpabet_symbols(digits: bool) -> dict[str, str]:
    """A vowel that a past tense brings is stressed, unless it is that of the ending."""
    symbols = {
        sound: symbol + "1" * (digits and arpabet.is_vowel(symbol))
        for symbol, sound in reversed(ipa.table("arpabet").items())
    }
    return symbols | {"ə": "AH0" if digits else "IH"}


def _ends_in_weak_id(segments: Form, pieces: list[str]) -> bool:
    """Whether a form ends as `wanted` does in the dictionaries that write ɪd rather than əd."""
    return (
        segments[-3:] in (("t", "ɪ", "d"), ("d", "ɪ", "d"))
        and not re.search("[ˈˌ'’]", "".join(pieces[-4:-2]))
        and any((ipa.features(segment) or {}).get("syllabic") for segment in segments[:-3])
    )


def read_spelling(text: str, alphabet: Alphabet) -> Written:
    """Capitals stay in the written pieces, but the segments are in lower case."""
    written = alphabet.read(text)
    if alphabet.case != "distinctive":
        return written
    return written._replace(segments=tuple(map(str.lower, written.segments)))
