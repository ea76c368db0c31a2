"""ARPAbet, the notation of the CMU dictionary: `S P L IH1 NG`."""

from collections.abc import Mapping

from morphgram.phonology import ipa

STRESS_DIGITS = "012"
_STRESSES = {"0": "unstressed", "1": "stressed", "2": "half-stressed"}
# The rest of a file's segments may be slips, which are then refused by name.
_LEAST_SHARE = 0.9


def sound(symbol: str) -> str | None:
    """The IPA for a symbol, without its stress; None if it is not ARPAbet."""
    sounds = ipa.table("arpabet")
    if symbol[-1:] in _STRESSES and is_vowel(symbol[:-1]):
        return sounds.get(symbol) or sounds[symbol[:-1]]
    return sounds.get(symbol)


def is_vowel(symbol: str) -> bool:
    """Whether it is a vowel with no stress digit."""
    return symbol.isalpha() and symbol[0] in "AEIOU" and symbol in ipa.table("arpabet")


def features(symbol: str) -> ipa.Features | None:
    found = ipa.features(sound(symbol) or "")
    return found and found | ipa.described(_STRESSES.get(symbol[-1], ""))


def is_arpabet(counts: Mapping[str, int]) -> bool:
    """Whether tokens, in either case, are nearly all ARPAbet, and some are its vowels."""
    own = {token: count for token, count in counts.items() if sound(token.upper())}
    return sum(own.values()) >= _LEAST_SHARE * sum(counts.values()) and any(
        is_vowel(token.upper().rstrip(STRESS_DIGITS)) for token in own
    )
