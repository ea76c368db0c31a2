"""Features of IPA segments, composed from the chart's descriptions, and of letters."""

import re
import unicodedata
from functools import cache

from corpora_tools.shipped import GRAMMARS

Features = dict[str, int]

TIES = "\u0361\u035c"
_SPELLINGS = str.maketrans(
    {"ɡ": "g", "ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ", ":": "ː", "'": "ˈ"}
    | dict.fromkeys(TIES, "")
)
# Letters of the IPA that hardly any spelling uses, unlike ə, ɛ, ɔ and ŋ.
TELLTALE = re.compile("(?![əɛɔɓɗɣɲʋ])[\u0250-\u02b8ˈˌː]")


@cache
def _table(name: str) -> dict[str, str]:
    text = (GRAMMARS / "features" / f"{name}.tsv").read_text("utf-8")
    return dict(line.split("\t") for line in text.splitlines()[1:])


@cache
def _described(symbol: str) -> Features:
    terms = _table("ipa")[symbol].split()
    settings = (each.split("=") for term in terms for each in _table("terms")[term].split())
    return {name: int(value) for name, value in settings}


@cache
def feature_names() -> list[str]:
    """Every feature, the major ones first."""
    major = ["syllabic", "sonority", "continuant", "voice"]
    listed = re.findall(r"(\w+)=", " ".join(_table("terms").values()))
    return list(dict.fromkeys([*major, *listed, "affricate", "onglide", "offglide"]))


def modifiers() -> str:
    """The diacritics and modifier letters, which belong to the symbol before them."""
    return "".join(symbol[1] for symbol in _table("ipa") if symbol.startswith("◌"))


def canonical(segment: str) -> str:
    """One way to write each segment: ʧ and t͡ʃ are tʃ, and ɡ is g."""
    decomposed = unicodedata.normalize("NFD", segment.translate(_SPELLINGS))
    return decomposed.replace("c\u0327", "ç")


def features(segment: str) -> Features | None:
    """The features of a segment, or None if it is not IPA. Those left out are unspecified.

    >>> features("tʃʰ")["spread"], features("aɪ")["diphthong"]
    (1, 1)
    """
    chart = _table("ipa")
    sounds: list[Features] = []
    marks: Features = {}
    for symbol in canonical(segment):
        if f"◌{symbol}" in chart:
            (sounds[-1] if sounds else marks).update(_described(f"◌{symbol}"))
        elif symbol not in chart:
            return None
        elif "syllabic" in _described(symbol):
            sounds.append(dict(_described(symbol)))
        else:
            mark = _described(symbol)
            if "tone" in mark and "tone" in marks and mark["tone"] != marks["tone"]:
                mark = {"rising" if mark["tone"] > marks["tone"] else "falling": 1}
            marks |= mark
    whole = sounds[0] if sounds else {}
    for sound in sounds[1:]:
        joined = _joined(whole, sound)
        if joined is None:
            return None
        whole = joined
    return whole | marks or None


def _joined(first: Features, second: Features) -> Features | None:
    """Two sounds as one segment, if they make a geminate, diphthong, affricate or the like."""
    if first == second:
        return first | {"long": 1}
    sonorities = first["sonority"], second["sonority"]
    if min(sonorities) >= 4 and max(sonorities) == 5:
        nucleus, glide = (first, second) if first["syllabic"] else (second, first)
        side = "offglide" if nucleus is first else "onglide"
        marked = {name: 1 for name in ("long", "nasal") if glide[name]}
        return nucleus | marked | {"diphthong": 1, side: glide.get("backness", 1)}
    if sonorities == (0, 1):
        return second | {"sonority": 0, "continuant": 0, "affricate": 1}
    if sonorities in ((0, 0), (2, 2)):
        return first | {name: value for name, value in second.items() if value}
    if sonorities in ((2, 0), (2, 1)):
        return second | {"nasal": 1}
    return None


def letter_features(letter: str) -> Features | None:
    """The features of a Latin, Greek or Cyrillic letter's commonest sound."""
    for plain in (letter.lower(), unicodedata.normalize("NFD", letter.lower())[:1]):
        if plain.isalpha() and len(plain) == 1:
            sound = _table("letters").get(plain, plain)
            if sound != plain or plain in _table("ipa"):
                return features(sound)
    return None
