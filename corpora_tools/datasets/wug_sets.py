"""Turns more public wug tests and paradigms, which are pinned by checksum, into records."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

from corpora_tools.formats.unimorph import unimorph_paradigms
from corpora_tools.records import Pair, Rating
from corpora_tools.shipped import GRAMMARS

Fetch = Callable[[str], Path]

# The two ends of the scale, 1 and 7, add up to this.
_SCALE = 8
_SPANISH = {"y": "j e", "q": "w e", "C": "tʃ", "N": "ŋ", "nj": "ɲ", "g": "ɡ"}
_HUNGARIAN = str.maketrans("õôû", "őőű")
_ADJECTIVES = ("able", "ish", "ive", "ous")
_NOMINAL = {"ity": "ɪ t i", "ness": "n ə s"}
_SPELLED_ITY = {"able": "ability", "ish": "ishity", "ive": "ivity", "ous": "osity"}


def _rows(path: Path, columns: int = 2) -> list[list[str]]:
    """Those with at least so many columns. The others are blank, or words that nobody rated."""
    rows = (
        [cell.strip() for cell in line.strip().split("\t")]
        for line in path.read_text("utf-8").splitlines()
    )
    return [row for row in rows if len(row) >= columns]


def _rivals(base: str, total: float, rating: float, *forms: tuple[str, str]) -> list[Rating]:
    """Two forms, each with its class, that were weighed on one scale. `rating` is the first's."""
    return [
        Rating(round(value, 4), base=base, derived=form, class_=name)
        for value, (form, name) in zip((rating, total - rating), forms, strict=True)
    ]


def inflection(name: str, part: str, fetch: Fetch) -> list[Pair]:
    return unimorph_paradigms(fetch(part))


def english_plurals(name: str, part: str, fetch: Fetch) -> list[Any]:
    table = (GRAMMARS / "features" / "arpabet.tsv").read_text("utf-8")
    sounds = dict(line.split("\t") for line in table.splitlines()) | {"G": "ɡ"}

    def form(text: str) -> str:
        return " ".join(
            "ˈ " * symbol.endswith("1") + sounds.get(symbol, sounds[symbol.rstrip("012")])
            for symbol in text.split()
        )

    if part == "ratings":
        ratings = []
        for row in _rows(fetch(part), 6):
            base = form(row[0])
            voiced = f"{base[:-1]}{'v' if base.endswith('f') else 'ð'} z"
            ratings += _rivals(
                base, _SCALE, float(row[5]), (voiced, "voiced"), (f"{base} s", "voiceless")
            )
        return ratings
    shares = [(row[0], row[1], float([*row, "1"][2])) for row in _rows(fetch("pairs"))]
    if part == "variants":
        return [
            Pair(form(base), form(plural), round(100 * share)) for base, plural, share in shares
        ]
    return [Pair(form(base), form(plural)) for base, plural, share in shares if share >= 0.5]


def french_plurals(name: str, part: str, fetch: Fetch) -> list[Any]:
    if part == "pairs":
        return [Pair(row[0], row[1]) for row in _rows(fetch(part))]
    ratings = []
    for base, rating, *_ in _rows(fetch(part)):
        changed = base[:-3] + ("o" if base[-3] == "a" else "ø")
        ratings += _rivals(
            base, _SCALE, float(rating), (changed, "alternating"), (base, "faithful")
        )
    return ratings


def spanish_diphthongs(name: str, part: str, fetch: Fetch) -> list[Any]:
    def form(text: str) -> str:
        return " ".join(_SPANISH.get(symbol, symbol) for symbol in text.split())

    if part == "pairs":
        return [Pair(form(base), form(stressed)) for base, stressed in _rows(fetch(part))]
    ratings = []
    for stem, unchanged in _rows(fetch(part)):
        broken = re.sub("[eo](?=[^eo]*$)", lambda vowel: "yq"[vowel[0] == "o"], stem)
        forms = (form(broken), "diphthong"), (form(stem), "unchanged")
        ratings += _rivals(form(stem), 1, 1 - float(unchanged), *forms)
    return ratings


def hungarian_datives(name: str, part: str, fetch: Fetch) -> list[Any]:
    if part == "pairs":
        stems = ((row[0].replace(" ", ""), float(row[3])) for row in _rows(fetch(part))[1:])
        return [
            Pair(stem, stem + suffix)
            for stem, back in stems
            for suffix, share in (("nak", back), ("nek", 1 - back))
            if share >= 0.5
        ]
    import xlrd

    sheet = xlrd.open_workbook(str(fetch(part))).sheet_by_index(0)
    header, *rows = map(sheet.row_values, range(sheet.nrows))
    judged = defaultdict(list)
    for row in (dict(zip(header, cells, strict=True)) for cells in rows):
        for suffix in ("nak", "nek"):
            if (rating := row[f"{suffix}_rating"]) != "":
                judged[row["stem"].lower().translate(_HUNGARIAN), suffix].append(rating)
    return [
        Rating(fmean(each), base=stem, derived=stem + suffix, class_=suffix)
        for (stem, suffix), each in sorted(judged.items())
    ]


def ity_ness(name: str, part: str, fetch: Fetch) -> list[Any]:
    """`responses` is for word models: the spelled -ity form, and as its rival that in -ness."""
    if part == "pairs":
        return [
            Pair(" ".join(row[0]), " ".join(row[1]), float(row[2]), row[5], extra={"lemma": row[3]})
            for suffix in _ADJECTIVES
            for row in _rows(fetch(suffix), 6)
        ]
    answers = json.loads(fetch("survey").read_text("utf-8"))
    ratings = []
    for word, sounds in sorted(_rows(fetch("nonce"))):
        counts = Counter(filter(None, answers[word].values()))
        share, base = counts["ity"] / counts.total(), " ".join(sounds)
        if part == "ratings":
            forms = ((f"{base} {sound}", suffix) for suffix, sound in _NOMINAL.items())
            ratings += _rivals(base, 1, share, *forms)
        else:
            ending = next(filter(word.endswith, _ADJECTIVES))
            noun = word.removesuffix(ending) + _SPELLED_ITY[ending]
            ratings.append(Rating(share, noun, class_=ending, extra={"rival": f"{word}ness"}))
    return ratings
