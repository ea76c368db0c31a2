"""IPA symbols: which are the same, and their features, composed from the chart's descriptions."""

import re
import unicodedata
from functools import cache, lru_cache

from corpora_tools.shipped import GRAMMARS

Features = dict[str, int]

TIES = "\u0361\u035c"
STRESS_MARKS = "ˈˌ"
TONE_LETTERS = "˩˨˧˦˥⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
RAISED_NASALS = "ᵐᶬⁿᶯᶮᵑᶰ"
# Joined in solid IPA even without a tie bar. ts and pf are as often two segments.
DIGRAPHS = r"t[ʃɕ]|d[ʒʑ]|ʈʂ|ɖʐ|[aɑɔeo][ɪʊ]|əʊ|ɔʏ"
# The folder of the tables as they were when models had format 1.
FORMAT_1 = "format-1"

# Letters from other alphabets, keyboard stand-ins and older symbols, each with the IPA's own.
LOOKALIKES = dict(
    zip(
        "ɡ:꞉∶εǝәɩɷγαφꞵ∫ӡˁ\u030a\u030d\u0311\u035c",
        "gːːːɛəəɪʊɣɑɸβʃʒˤ\u0325\u0329\u032f\u0361",
        strict=True,
    )
)
# Letters of the IPA that hardly any spelling uses, unlike ə, ɛ, ɔ and ŋ; tones; and Greek letters
# among Latin ones.
TELLTALE = re.compile(
    f"(?![əɛɔɓɗɣɲʋ])[\u0250-\u02b8ˈˌː{TIES}{TONE_LETTERS}{RAISED_NASALS}]|[θβχ][a-z]|[a-z][θβχ]"
)

_SPELLINGS = str.maketrans(
    {"ɡ": "g", "ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ", ":": "ː", "'": "ˈ"}
    | dict.fromkeys(TIES, "")
)
_NOTATIONS = str.maketrans(
    dict(zip("¹²³⁴⁵", TONE_LETTERS, strict=False)) | {"ɫ": "lˠ", "↓": "ꜜ", "↑": "ꜛ"} | LOOKALIKES
)
_LOWERED_NASALS = dict(zip(RAISED_NASALS, "mɱnɳɲŋɴ", strict=True))
_PLACES = ("labial", "coronal", "dorsal", "round", "nasal", "lateral", "strident", "constricted")


@cache
def table(name: str, folder: str = "") -> dict[str, str]:
    text = (GRAMMARS / "features" / folder / f"{name}.tsv").read_text("utf-8")
    return dict(line.split("\t") for line in text.splitlines()[1:])


@cache
def described(description: str, folder: str = "") -> Features:
    """The features that terms such as `voiced velar stop` stand for."""
    terms = table("terms", folder)
    settings = (each.split("=") for term in description.split() for each in terms[term].split())
    return {name: int(value) for name, value in settings}


@cache
def feature_names() -> list[str]:
    """Every feature, the major ones first."""
    major = ["syllabic", "sonority", "continuant", "voice"]
    listed = re.findall(r"(\w+)=", " ".join(table("terms").values()))
    return list(dict.fromkeys([*major, *listed, "onglide", "offglide", "cluster"]))


def modifiers(folder: str = "") -> str:
    """The diacritics and modifier letters, which belong to a symbol beside them."""
    return "".join(symbol[1] for symbol in table("ipa", folder) if symbol.startswith("◌"))


def symbols(*terms: str) -> str:
    """The letters and marks that the chart describes by any of these terms."""
    chart = table("ipa").items()
    return "".join(symbol.lstrip("◌") for symbol, text in chart if set(terms) & set(text.split()))


def canonical(segment: str) -> str:
    """One way to write each segment: ʧ and t͡ʃ are tʃ, and ɡ is g."""
    decomposed = unicodedata.normalize("NFD", segment.translate(_SPELLINGS))
    return decomposed.replace("c\u0327", "ç")


@lru_cache(maxsize=1 << 14)
def identity(segment: str) -> str:
    """What all the ways to write a segment have in common.

    >>> {identity(a) == identity(b) for a, b in [("kʷʰ", "kʰʷ"), ("ⁿd", "n͡d"), ("⁵⁵", "˥")]}
    {True}
    """
    text = canonical(canonical(segment).translate(_NOTATIONS))
    text = _LOWERED_NASALS.get(text[:1], text[:1]) + text[1:]
    text = re.sub(f"([{TONE_LETTERS}])\\1+", r"\1", text)
    text = re.sub(f"({DIGRAPHS})\u032f", r"\1", text).replace("ə˞", "ɚ").replace("ɜ˞", "ɝ")
    text = re.sub(f"[{modifiers()}]{{2,}}", lambda marks: _in_order(marks[0]), text)
    return unicodedata.normalize("NFC", text)


def _in_order(marks: str) -> str:
    """Diacritics keep their order, as that of two tones matters. Raised letters follow them."""
    return "".join(sorted(marks, key=lambda mark: "" if unicodedata.combining(mark) else mark))


def is_one_sound(segment: str) -> bool:
    """Whether it is a sound or mark of the IPA proper: not a cluster, a capital, or like `th`."""
    found = features(segment)
    return found is not None and "cluster" not in found and not re.search("[NR]|.h", segment)


def features(segment: str, folder: str = "") -> Features | None:
    """The features of a segment, or None if it is not IPA. Those left out are unspecified.

    >>> features("tʃʰ")["spread"], features("aɪ")["diphthong"]
    (1, 1)
    """
    if "|" in segment:  # PHOIBLE's "dental or alveolar" has what the two share
        first, *others = (features(each, folder) or {} for each in segment.split("|"))
        return {n: v for n, v in first.items() if all(o.get(n) == v for o in others)} or None
    chart = table("ipa", folder)
    sounds: list[Features] = []
    marks: Features = {}
    for symbol in re.findall("." if folder else "cç|ɟʝ|.", canonical(segment), re.S):
        if f"◌{symbol}" in chart:
            (sounds[-1] if sounds else marks).update(described(chart[f"◌{symbol}"], folder))
        elif symbol not in chart:
            return None
        elif "syllabic" in (own := described(chart[symbol], folder)):
            sounds.append(dict(own))
        elif "tone" in own and "tone" in marks and own["tone"] != marks["tone"]:
            marks["rising" if own["tone"] > marks["tone"] else "falling"] = 1
        else:
            marks |= own
    whole = sounds[0] if sounds else {}
    for sound in sounds[1:]:
        joined = _joined(whole, sound)
        if joined is None:
            return None
        whole = joined
    return whole | marks or None


def _joined(first: Features, second: Features) -> Features | None:
    """Two sounds as one segment: a geminate, diphthong, affricate or other complex consonant."""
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
    if max(sonorities) == 5:
        return None
    head, other = (first, second) if sonorities[0] <= sonorities[1] else (second, first)
    return head | {name: 1 for name in _PLACES if other.get(name)} | {"cluster": 1}
