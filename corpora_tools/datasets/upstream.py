"""Turns the public data sets' own files, which are pinned by checksum, into records."""

import re
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

from corpora_tools.formats.morphynet import read_morphynet
from corpora_tools.formats.treeseg import read_treeseg
from corpora_tools.io.columns import Table
from corpora_tools.io.files import Document
from corpora_tools.readers.features import features_of
from corpora_tools.readers.sources import require_table
from corpora_tools.records import FeatureTable, Pair, Rating

Fetch = Callable[[str], Path]

_FIRST_VOWEL = re.compile(r"(?=[aeiouæɔəɚɛɪʊʌ])")
_ITALIAN_SEGMENT = re.compile(r"t[ʃs]|d[ʒz]|.")
_ENGLISH_SYMBOLS = {"r": "ɹ", "əʊ": "o", "eɪ": "e", "ː": ""}
_DEVOICED = {"b": "p", "g": "k", "v": "f", "z": "s"}
_BOUNDARIES = "ϵ⋊⋉"


def convert_part(name: str, part: str, fetch: Fetch) -> Any:
    if name == "treeseg":  # nobody can correct a pinned file, so its broken rows are skipped
        return read_treeseg(fetch(part), skip_broken=True)
    if name == "morphynet-deu":
        return read_morphynet(fetch(part))
    converters: dict[tuple[str, str], Callable[[Fetch], Any]] = {
        ("ah2003", "pairs"): _ah_pairs,
        ("ah2003", "ratings"): _ah_ratings,
        ("leffi", "pairs"): _leffi_pairs,
        ("sigmorphon", "pairs"): _sigmorphon_pairs,
        ("sigmorphon", "ratings"): _sigmorphon_ratings,
        ("sigmorphon", "features"): _sigmorphon_features,
        ("sigmorphon", "trials"): _sigmorphon_trials,
    }
    return converters[name.partition("-")[0], part](fetch)


def _table(path: Path, column: str) -> Table:
    document = Document(path, "utf-8")
    document.text = document.text.removeprefix("# Google doc")
    return require_table(document, "the published table", column)


def _rows(path: Path, column: str) -> list[dict[str, str]]:
    table = _table(path, column)
    return [dict(zip(table.keys, row, strict=True)) for row in zip(*table.columns, strict=True)]


def _number(cell: str) -> float | None:
    return None if cell in ("", "NA") else float(cell)


def _ah_pairs(fetch: Fetch) -> list[Pair]:
    def form(cell: str) -> str:
        # The authors' own files write these with the symbols of their ratings file.
        return cell.replace("ˈ", "ˈ ").replace("ɝ", "ɚ").replace("ɨ", "ə")

    return [
        Pair(
            form(r["lemma_ipa"]),
            form(r["past_ipa"]),
            float(r["celex_freq"]),
            r["past_type2"],
            extra={"lemma": r["lemma_orth"]},
        )
        for r in _rows(fetch("pairs"), "lemma_ipa")
    ]


def _ah_ratings(fetch: Fetch) -> list[Rating]:
    def form(cell: str) -> str:
        """With stress, and with the vowels before r, as in the training verbs."""
        cell = cell.replace("ɛ ɹ", "eɪ ɹ").replace("ɔ ɹ", "oʊ ɹ")
        return _FIRST_VOWEL.sub("ˈ ", cell, count=1)

    extras = {
        "rating_adjusted": "mean_rating_phonotactic_adjusted",
        "production_probability": "production_prob",
        "published_rule": "rule_based_model_predicted",
        "published_analogy": "analogical_model_predicted",
        "stem_group": "lemma_type",
        "lemma": "lemma",
    }
    return [
        Rating(
            float(row["mean_rating"]),
            base=form(row["lemma_ipa"]),
            derived=form(row["past_ipa"]),
            class_="regular" if row["past_type"] == "regular" else "irregular",
            phonotactic_rating=_number(row["phonotactic_rating"]),
            extra={name: row[key] for name, key in extras.items()},
        )
        for row in _rows(fetch("ratings"), "lemma_ipa")
    ]


def _leffi_pairs(fetch: Fetch) -> list[Pair]:
    def form(cell: str) -> str:
        return " ".join(_ITALIAN_SEGMENT.findall(cell.replace("'", "ˈ")))

    def conjugation(infinitive: str) -> str:
        if infinitive.endswith("ere"):
            return "ere-stressed" if infinitive.endswith("'ere") else "ere-unstressed"
        return infinitive[-3:]

    return [
        Pair(form(r["prs_ind_1sg"]), form(r["inf"]), _number(r["frequency"]), conjugation(r["inf"]))
        for r in _rows(fetch("pairs"), "lexeme")
    ]


def _sigmorphon_forms(row: dict[str, str]) -> tuple[str, str]:
    """Wilson and Li's forms, with the German ge- that they removed put back."""
    base, derived = (row[key].strip(f"{_BOUNDARIES} ") for key in ("stem", "output"))
    original = row["wordform2"].split()
    if original[:2] == ["g", "ə"] and derived.split()[:2] != original[:2]:
        derived = f"g ə {derived}"
    return base, derived


def _sigmorphon_pairs(fetch: Fetch) -> list[Pair]:
    return [Pair(*_sigmorphon_forms(row)) for row in _rows(fetch("pairs"), "wordform1")]


def _is_regular(base: str, derived: str, is_german: bool) -> bool:
    """The source gives no class, so regular means the unchanged stem plus the regular affix."""
    stem = (re.sub(r"( ə)? n$", "", base) if is_german else base).split()
    if not is_german:
        ending = "ɪ d" if stem[-1] in ("t", "d") else "t" if stem[-1] in "pkfθsʃ" else "d"
        return derived == f"{base} {ending}"
    if stem[-1] in ("t", "d") or (stem[-1] in ("m", "n") and stem[-2] in "pbtdkgfçx"):
        stem.append("ə")
    stem[-1] = _DEVOICED.get(stem[-1], stem[-1])
    return derived in (" ".join([*stem, "t"]), " ".join(["g", "ə", *stem, "t"]))


def _sigmorphon_ratings(fetch: Fetch) -> list[Rating]:
    stems: dict[str, list[float]] = {}
    for trial in _rows(fetch("trials"), "pid"):
        stems.setdefault(trial["lemma"], []).append(float(trial["lemma_rating"]))
    path = fetch("ratings")
    ratings = []
    for row in _rows(path, "human_rating"):
        base, derived = _sigmorphon_forms(row)
        judged = stems.get(row["wordform1"].replace(" ", ""))
        is_regular = _is_regular(base, derived, path.name.startswith("deu"))
        ratings.append(
            Rating(
                float(row["human_rating"]),
                base=base,
                derived=derived,
                class_="regular" if is_regular else "irregular",
                phonotactic_rating=fmean(judged) if judged else None,
                extra={"wilson_li": row["model_rating"]},
            )
        )
    return ratings


def _sigmorphon_trials(fetch: Fetch) -> list[Rating]:
    """In the transcription of the pairs. `word` keeps the task's own."""
    is_german = fetch("trials").name.startswith("deu")
    trials = []
    for row in _rows(fetch("trials"), "pid"):
        base, derived = (_retranscribed(row[key], is_german) for key in ("lemma", "form"))
        trials.append(
            Rating(
                float(row["past_rating"]),
                f"{row['lemma']}>{row['form']}",
                base,
                derived,
                subject=row["pid"],
                class_="regular" if _is_regular(base, derived, is_german) else "irregular",
                phonotactic_rating=float(row["lemma_rating"]),
                extra={key: row[key] for key in ("list", "num", "condition", "isreal")},
            )
        )
    return trials


def _retranscribed(form: str, is_german: bool) -> str:
    """A solid form of the task, as Wilson and Li write it."""
    if is_german:
        return " ".join(re.findall(".ː?", form.replace("\u032f", "")))
    for old, new in _ENGLISH_SYMBOLS.items():
        form = form.replace(old, new)
    return " ".join(form)


def _sigmorphon_features(fetch: Fetch) -> FeatureTable:
    table = _table(fetch("features"), "syllabic")
    table = table.select([r for r, s in enumerate(table.columns[0]) if s not in _BOUNDARIES])
    header, columns = ["segment", *table.header[3:]], [table.columns[0], *table.columns[3:]]
    return features_of(Table(table.name, header, columns, table.lines))
