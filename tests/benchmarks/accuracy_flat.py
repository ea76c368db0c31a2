"""Prints the tables of docs/segmented.md. It takes about two minutes."""

import logging
import random
from itertools import pairwise
from statistics import fmean

from accuracy_parses import DATA, english_split, italian_split

import morphgram as mg
from corpora_tools import read_treebank
from corpora_tools.datasets.catalogue import dataset
from corpora_tools.sequences import split_gloss
from corpora_tools.trees import PREFIX, SUFFIX, collect_leaves, leaves
from morphgram.evaluation.parses import evaluate_parses

SETS = {"Czech": "segmentation-ces", "Mongolian": "segmentation-mon", "Tsez": "glossed-tsez"}
FILES = {
    language: [DATA / "upstream" / remote.path for remote in dataset(name).files.values()]
    for language, name in SETS.items()
}
SAMPLE, SEEDS = 1000, 3


def results(gold, model):
    return 100 * evaluate_parses(gold, model).set_index("metric")["value"]


def print_segmentations():
    print(
        f"| Morpheme F1 | All | Unseen | {SAMPLE:,} words | With `--words` |\n|---|--:|--:|--:|--:|"
    )
    for language, (train, dev) in FILES.items():
        entries, scores = read_treebank(train, infer=False), []
        for seed in range(SEEDS):
            sample = random.Random(seed).sample(entries, SAMPLE)
            models = [mg.train("fragment", sample, words=words) for words in (None, train)]
            scores.append([results(dev, model)["morpheme_f1"] for model in models])
        found = results(dev, mg.train("fragment", train))
        cells = (
            found["morpheme_f1"],
            found["unseen_morpheme_f1"],
            *map(fmean, zip(*scores, strict=True)),
        )
        print(f"| {language} | {' | '.join(f'{cell:.1f}' for cell in cells)} |", flush=True)
    print(f"\nTsez gloss_accuracy: {found['gloss_accuracy']:.1f}", end="; ")
    print(f"of unseen words: {found['unseen_gloss_accuracy']:.1f}")


def swapped_suffixes(entry):
    """The word with each two neighbouring suffixes reversed: grammatical glosses after a stem's."""
    forms, glosses = leaves(entry.node), split_gloss(entry.gloss)
    stems = [place for place, gloss in enumerate(glosses) if gloss != gloss.upper()]
    for first, second in pairwise(range(stems[0] + 1, len(forms)) if stems else ()):
        if forms[first] != forms[second] and not {first, second} & set(stems):
            yield [*forms[:first], forms[second], forms[first], *forms[second + 1 :]]


def print_order():
    train, dev = (read_treebank(path, infer=False) for path in FILES["Tsez"])
    seen = {entry.node for entry in train}
    pairs = {
        ("+".join(leaves(entry.node)), "+".join(forms))
        for entry in dev
        if entry.node not in seen
        for forms in swapped_suffixes(entry)
    }
    sides = list(zip(*sorted(pairs), strict=True))
    print(f"\nOf {len(pairs)} unseen Tsez words, each against the same with two suffixes reversed:")
    for kind in ("fragment", "pcfg", "hmm"):
        model = mg.train(kind, train)
        real, reverse = (mg.score(words, model).slor.fillna(-1e9) for words in sides)
        print(f"`{kind}`: SLOR prefers {100 * (real > reverse).mean():.1f}", end="")
        if kind != "hmm":
            shares = (100 * mg.parse(words, model).grammatical.mean() for words in sides)
            print("; grammatical: {:.1f} against {:.1f}".format(*shares), end="")
        print()


def roles(node):
    collect_leaves(node, [], found := [])
    return found


def brackets(node):
    if len(node) == 2:
        return node[1] if isinstance(node[1], str) else brackets(node[1])
    return [child if isinstance(child, str) else brackets(child) for child in node[1:]]


def print_trees():
    print("\nTreebanks with their trees removed, and inferred again:")
    for language, split in (("English", english_split), ("Italian", italian_split)):
        gold = split()[0]
        inferred = read_treebank([(entry.word, leaves(entry.node)) for entry in gold])
        pairs = [
            (a.node, b.node) for a, b in zip(gold, inferred, strict=True) if len(leaves(a.node)) > 1
        ]
        right = fmean(roles(a) == roles(b) for a, b in pairs)
        nested = fmean(
            brackets(a) == brackets(b) for a, b in pairs if {PREFIX, SUFFIX} <= set(roles(a))
        )
        print(f"{language}: roles of complex words {100 * right:.1f}", end="; ")
        print(f"brackets of those with a prefix and a suffix {100 * nested:.1f}")


if __name__ == "__main__":
    logging.getLogger("corpora_tools").setLevel(logging.ERROR)
    print_segmentations()
    print_order()
    print_trees()
