"""Words as the strings that sequence models train on."""

import unicodedata
from collections.abc import Iterable

from corpora_tools.trees import Node, collect_leaves

STRESS_MARKS = "ˈˌ"
_TIE_BARS = "\u035c\u0361"


def tagged_morphemes(node: Node) -> list[tuple[str, str]]:
    """Each morpheme with the category of the node that it heads: un/A predict/V able/A."""
    forms: list[str] = []
    tags: list[str] = []
    collect_leaves(node, forms, [], tags)
    return list(zip(forms, tags, strict=True))


def split_gloss(gloss: str) -> list[str]:
    """The gloss of each morpheme. One that follows a `=` keeps it: "go", "PST", "=QUOT"."""
    return gloss.replace("=", "-=").split("-")


def join_gloss(glosses: Iterable[str]) -> str:
    return "-".join(glosses).replace("-=", "=").lstrip("=")


def syllables(pronunciation: str) -> list[str]:
    """The syllables, written solid and without stress: "ˈ t i . tʃ ɚ" gives "ti" and "tʃɚ"."""
    solid = "".join(pronunciation.split()).strip("/")
    boundary = "" if "." in solid else "."  # without dots, only stress marks show syllables
    for mark in STRESS_MARKS:
        solid = solid.replace(mark, boundary)
    return [syllable for syllable in solid.split(".") if syllable]


def characters(word: str) -> list[str]:
    """The letters, each with its combining marks. A tie bar joins the letters beside it."""
    if word.isascii():
        return list(word)
    found: list[str] = []
    for letter in unicodedata.normalize("NFC", word):
        if found and (unicodedata.category(letter)[0] == "M" or found[-1][-1] in _TIE_BARS):
            found[-1] += letter
        else:
            found.append(letter)
    return found
