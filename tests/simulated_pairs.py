"""Simulated words, and paradigms of them, for the tests of pair models."""

import random
import re
from itertools import product

from corpora_tools import Pair

CONSONANTS, VOWELS = "ptkbdgmnslrh", "aeiou"
# A stands for e after a front vowel, and for a after any other.
NUMBERS = {"SG": "", "PL": "lAr"}
CASES = {"NOM": "", "GEN": "n", "DAT": "kA", "ABL": "dAn", "ESS": "ssA"}
CELLS = [f"N;{case};{number}" for case, number in product(CASES, NUMBERS)]


def words(count, seed=0, syllables=(2, 4)):
    """Distinct words of CV and CVC syllables."""
    rng, found = random.Random(seed), {}
    while len(found) < count:
        size = rng.randint(*syllables)
        parts = [CONSONANTS, VOWELS, ["", ""] * 4 + list("nlsk")] * size
        found["".join(map(rng.choice, parts))] = None
    return list(found)


def vowels_of(word):
    return re.findall(f"[{VOWELS}]", word)


def inflected(word, cell):
    _, case, number = cell.split(";")
    ending = NUMBERS[number] + CASES[case]
    return word + ending.replace("A", "e" if vowels_of(word)[-1] in "ei" else "a")


def paradigms(lemmas, cells=CELLS):
    return [Pair(word, inflected(word, cell), cell=cell) for word in lemmas for cell in cells]


def accuracy(model, bases, change, **asked):
    best = model.wug_table(bases, 1, **asked)["derived"]
    return sum(form == change(base) for base, form in zip(bases, best, strict=True)) / len(bases)
