"""The features of letters: those of their commonest sounds."""

import re
import unicodedata

from morphgram.phonology import ipa, scripts


def features(segment: str) -> ipa.Features | None:
    """Of several letters, such as `sch`, nothing is known but that they are all consonants."""
    letters = scripts.GRAPHEME.findall(segment.lower())
    sounds = [_sound(letter) for letter in letters]
    if not all(sounds):
        return _vowel_or_consonant(letters[0][0]) if len(letters) == 1 else None
    whole = ipa.features("".join(sounds))
    if len(set(sounds)) == 1 or (whole and whole["syllabic"]):
        return whole
    has_vowel = any((ipa.features(sound) or {}).get("syllabic") for sound in sounds)
    return None if has_vowel else {"syllabic": 0}


def _sound(letter: str) -> str:
    """That of a Latin, Greek or Cyrillic letter. Accents that the table lacks are dropped."""
    parts = unicodedata.normalize("NFD", letter)
    for end in range(len(parts), 0, -1):
        plain = unicodedata.normalize("NFC", parts[:end])
        if plain in ipa.table("letters"):
            return ipa.table("letters")[plain]
    return parts[0] if "syllabic" in (ipa.features(parts[0]) or ()) else ""


def _vowel_or_consonant(letter: str) -> ipa.Features | None:
    """All that is said of other scripts. Their full features predicted held-out forms worse.

    The table has, for each script, a pattern for the Unicode names of its vowels.
    """
    script, _, name = unicodedata.name(letter, "").partition(" ")
    if (vowels := ipa.table("scripts").get(script)) is None:
        return None
    is_vowel = bool(re.fullmatch(vowels, name))
    return {"syllabic": int(is_vowel)} if is_vowel or letter.isalpha() else None
