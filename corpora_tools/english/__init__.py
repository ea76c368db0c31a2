"""The English default data: a treebank, pronunciations and verb pairs. See docs/english.md."""

import gzip
from collections import defaultdict
from typing import Any

from corpora_tools.english.syllables import syllabify
from corpora_tools.penn import parse_tree
from corpora_tools.records import Entry, Pair
from corpora_tools.shipped import GRAMMARS

__all__ = ["CORPUS_SIZE", "entries", "pronunciations", "syllabify", "verb_pairs"]

# Frequencies are tokens in a corpus of the size of CELEX's, so that its thresholds carry over.
CORPUS_SIZE = 17_900_000
FRAGMENT_WEIGHTS = GRAMMARS / "english" / "fragment-weights.npz"
# About half the count of the rarest word that wordfreq lists.
_LEAST_FREQUENCY = 0.1
_INFLECTED = frozenset(["inflected"])


def _rows(name: str) -> list[list[str]]:
    packed = GRAMMARS.joinpath("english", f"{name}.tsv.gz").read_bytes()
    return [line.split("\t") for line in gzip.decompress(packed).decode().splitlines()[1:]]


def _tokens(rows: list[list[str]]) -> list[float]:
    """The count of each row, which starts with a spelling and its share of that spelling."""
    from wordfreq import get_frequency_dict

    rate = get_frequency_dict("en", "large")
    return [rate.get(row[0], 0.0) * float(row[1]) * CORPUS_SIZE for row in rows]


def entries(*, inflection: bool = True, frequencies: bool = False) -> list[Entry]:
    """The lemmas in alphabetical order, then, with `inflection`, their attested inflected forms.

    With `frequencies`, counts are computed from wordfreq. An inflected form's tokens go to its own
    entry if there is one, and otherwise to its lemma.
    """
    lemma_rows = _rows("lemmas")
    form_rows = _rows("inflections") if inflection or frequencies else []
    flag_sets = {text: frozenset(text.split()) for text in {row[4] for row in lemma_rows}}
    lemmas = [
        Entry(word, parse_tree(tree), None, sound or None, flag_sets[flags])
        for word, _, sound, tree, flags in lemma_rows
    ]
    if frequencies:
        for entry, tokens in zip(lemmas, _tokens(lemma_rows), strict=True):
            entry.frequency = max(tokens, _LEAST_FREQUENCY)
    counts = _tokens(form_rows) if frequencies else [None] * len(form_rows)
    by_name = {(entry.word, entry.node[0]): entry for entry in lemmas}
    forms = []
    for row, count in zip(form_rows, counts, strict=True):
        word, _, sound, category, lemma_word, lemma_category, suffix = row
        lemma = by_name[lemma_word, lemma_category]
        if not inflection:
            by_name.setdefault((word, category), lemma)
            lemma.frequency = (lemma.frequency or 0) + (count or 0)
        elif suffix:
            node = (category, lemma.node, suffix)
            forms.append(Entry(word, node, count, sound or None, lemma.flags | _INFLECTED))
        else:
            # Irregular participles join the regular ones: smoothing swamps so small a category.
            category = "VBD" if category == "VBN" else category
            forms.append(Entry(word, (category, word), count, sound or None, _INFLECTED))
        if inflection and category == "NNS":  # a possessive may be built on it
            by_name.setdefault((word, category), forms[-1])
    return lemmas + forms


def verb_pairs(*, sound: bool, frequencies: bool = False) -> list[Pair]:
    """Presents and pasts, tagged regular or irregular: spelled, or in IPA with `sound`.

    A frequency is that of all the verb's forms. The pairs of a verb with two pasts share it.
    """
    rows = _rows("verbs")
    counts: list[float | None] = [None] * len(rows)
    if frequencies:
        verbs = {
            entry.word: entry.frequency or 0.0
            for entry in entries(inflection=False, frequencies=True)
            if entry.node[0] == "V"
        }
        past_rows = [row for row in _rows("inflections") if row[3] == "VBD"]
        pasts = {(row[4], row[0]): n for row, n in zip(past_rows, _tokens(past_rows), strict=True)}
        weights = [pasts.get((row[0], row[1]), _LEAST_FREQUENCY) for row in rows]
        totals: dict[str, float] = defaultdict(float)
        for row, weight in zip(rows, weights, strict=True):
            totals[row[0]] += weight
        counts = [verbs[r[0]] * w / totals[r[0]] for r, w in zip(rows, weights, strict=True)]
    first = 3 if sound else 0
    return [
        Pair(row[first], row[first + 1], count, row[first + 2])
        for row, count in zip(rows, counts, strict=True)
        if row[first]
    ]


def pronunciations() -> dict[str, str]:
    """The pronunciation of each spelling. A homograph gets that of its commonest use."""
    rows = [row for row in _rows("lemmas") + _rows("inflections") if row[2]]
    rows.sort(key=lambda row: float(row[1]))
    return {row[0]: row[2] for row in rows}


def fragment_weights() -> dict[str, Any]:
    """The arrays of the English parser's rankers, which `tools/fit_fragment.py` writes."""
    import numpy as np

    with np.load(FRAGMENT_WEIGHTS) as saved:
        return dict(saved)
