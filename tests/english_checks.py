"""Measures of the English default, for its tests and for the accuracy page."""

import csv
import random
from collections import defaultdict
from pathlib import Path

import morphgram as mg
from corpora_tools import english
from corpora_tools.trees import is_root

# A frame, the category that its affix selects, and one that it does not.
FRAMES = (
    "{}+ness A V, {}+ness A N, {}+ity A V, {}+ly A V, {}+able V A, {}+able V N, {}+ment V A, "
    "{}+er V N, {}+less N V, {}+ful N A, {}+ous N V, {}+ize A V, re+{} V A, un+{} A N"
)


def novel_words_right(model):
    with open(Path(__file__).parent / "data/novel_words.tsv", encoding="utf-8") as file:
        gold = {row["word"]: row["morphemes"] for row in csv.DictReader(file, delimiter="\t")}
    return mg.parse(list(gold), model).morphemes == list(gold.values())


def minimal_pairs_right(model):
    """Whether SLOR prefers the selected base, for 100 pairs of one-category roots in each frame."""
    entries = english.entries(inflection=False)
    categories, roots = defaultdict(set), defaultdict(list)
    for entry in entries:
        categories[entry.word].add(entry.node[0])
    for entry in entries:
        if is_root(entry.node) and len(categories[entry.word]) == 1:
            roots[entry.node[0]].append(entry.word)
    draw, good, bad = random.Random(0), [], []
    for frame, selected, other in map(str.split, FRAMES.split(", ")):
        good += map(frame.format, draw.sample(roots[selected], 100))
        bad += map(frame.format, draw.sample(roots[other], 100))
    return mg.score(good, model).slor > mg.score(bad, model).slor
