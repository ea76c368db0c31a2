"""Prints the tables under "Gold trees" in docs/accuracy.md. It takes about two minutes."""

import logging
import random
import zlib
from pathlib import Path

from harness import SHARED

import morphgram as mg
from corpora_tools import english, format_tree, read_segmentations, read_treebank
from corpora_tools.records import Entry
from corpora_tools.trees import leaves
from morphgram.evaluation.parses import evaluate_parses
from morphgram.formalisms.fragment import FragmentGrammar

DATA = SHARED / "data"
NOVEL_WORDS = Path(__file__).parents[1] / "data/novel_words.tsv"
TREE_COLUMNS = {
    "Segmentations": "segmentation_accuracy",
    "Morpheme F1": "morpheme_f1",
    "Edit distance": "edit_distance",
    "Trees": "tree_accuracy",
    "Constituent F1": "constituent_f1",
    "Labelled trees": "labelled_tree_accuracy",
}

# Model-labelled. The English default was tuned with other roots, in the first ten frames and four
# more. A frame is a spelling and its morphemes; {doubled} is the root as it is before a vowel.
NONCE_ROOTS = "thrab kwisp vorn splung drell frask jolm nurch prount glack twib chulf".split()  # noqa: SIM905
NONCE_FRAMES = [
    ("un{doubled}able", "un+{root}+able"),
    ("{doubled}ishness", "{root}+ish+ness"),
    ("{root}lessly", "{root}+less+ly"),
    ("re{doubled}ing", "re+{root}+ing"),
    ("{doubled}ers", "{root}+er+s"),
    ("{doubled}ization", "{root}+ize+ion"),
    ("{doubled}ability", "{root}+able+ity"),
    ("over{doubled}ed", "over+{root}+ed"),
    ("anti{doubled}ism", "anti+{root}+ism"),
    ("{doubled}iness", "{root}+y+ness"),
    ("mis{root}ments", "mis+{root}+ment+s"),
    ("un{root}fully", "un+{root}+ful+ly"),
    ("{doubled}izers", "{root}+ize+er+s"),
    ("non{doubled}ous", "non+{root}+ous"),
    ("{doubled}ifying", "{root}+ify+ing"),
    ("pre{doubled}ively", "pre+{root}+ive+ly"),
]


def subtrees(node):
    for child in node[1:]:
        if not isinstance(child, str):
            yield child
            yield from subtrees(child)


def italian_split():
    """Training entries, and the first 5% of the derived words that are no other word's base.

    The second 5% of this shuffle was the development set.
    """
    entries = read_treebank(DATA / "workload/italian.treebank.tsv.gz")
    bases = {subtree for entry in entries for subtree in subtrees(entry.node)}
    derived = {entry.word for entry in entries if len(leaves(entry.node)) > 1}
    words = sorted(derived - {entry.word for entry in entries if entry.node in bases})
    random.Random(0).shuffle(words)
    return split(entries, set(words[: len(words) // 20]).__contains__)


def english_split():
    """One spelling in 31 is held out; another was the development set."""
    return split(english.entries(), lambda word: zlib.adler32(word.encode() * 3) % 31 == 1)


def split(entries, is_held_out):
    return [[e for e in entries if is_held_out(e.word) == side] for side in (False, True)]


def flat_entries(rows):
    """For their morphemes alone."""
    return [Entry(word, ("X", *morphemes.split("+"))) for word, morphemes in rows]


def nonce_words():
    return [
        (spelling.format(root=root, doubled=doubled), morphemes.format(root=root))
        for root in NONCE_ROOTS
        for doubled in [root + root[-1] * (root[-2] in "aeiou")]
        for spelling, morphemes in NONCE_FRAMES
    ]


def print_header(columns):
    print(
        f"\n| Data | Model | Rows | {' | '.join(columns)} |\n|---|---|{'--:|' * (len(columns) + 1)}"
    )


def print_rows(data, name, gold, model, columns, subsets=("",), **options):
    results = evaluate_parses(gold, model, bootstrap=1000, **options).set_index("metric")

    def cell(metric):
        if metric not in results.index:
            return ""
        scale, digits = (1, 2) if "distance" in metric else (100, 1)
        value, low, high = (f"{scale * x:.{digits}f}" for x in results.loc[metric])
        return f"{value} ({low}–{high})"

    for subset in subsets:
        cells = " | ".join(cell(subset + metric) for metric in columns.values())
        rows = int(results.loc[subset + "words", "value"])
        print(f"| {data}{', unseen' * bool(subset)} | {name} | {rows:,} | {cells} |", flush=True)


def print_trees():
    print_header(TREE_COLUMNS)
    train, dev = (
        read_treebank(DATA / "treebank" / n, skip_broken=True) for n in ("train0", "dev0")
    )
    for kind, lexicon in [("fragment", "english"), ("fragment", None), ("pcfg", "english")]:
        model, name = (
            mg.train(kind, train, lexicon=lexicon),
            f"`{kind}`{', lexicon' * bool(lexicon)}",
        )
        print_rows("treeseg", name, dev, model, TREE_COLUMNS, ("", "unseen_"), train=train)
    train, test = italian_split()
    for kind in ("fragment", "pcfg"):
        print_rows("Italian", f"`{kind}`", test, mg.train(kind, train), TREE_COLUMNS)
    # The shipped weights have seen these words, so they are learned again in the same way.
    train, test = english_split()
    for model in (FragmentGrammar(reranker="wugs").fit(train), mg.train("pcfg", train)):
        print_rows("English", f"`{model.kind}`", test, model, TREE_COLUMNS)


def print_segmentations():
    columns = dict(list(TREE_COLUMNS.items())[:3])
    print_header(columns)
    gold = DATA / "segmentation/eng.word.dev.tsv"
    novel = [line.split("\t") for line in NOVEL_WORDS.read_text("utf-8").splitlines()[1:]]
    models = {f"`{kind}`": mg.load(kind) for kind in ("fragment", "pcfg")}
    for data, rows in [("Nonce roots", nonce_words()), ("Coinages", novel)]:
        for name, model in models.items():
            print_rows(data, name, flat_entries(rows), model, columns)
    entries = english.entries()
    for name, model in models.items():
        print_rows("SIGMORPHON", name, gold, model, columns, ("", "unseen_"), train=entries)
    known, words = {e.word.lower() for e in entries}, [w for w, _ in read_segmentations(gold)]
    count = sum(word.lower() in known for word in words)
    print(f"\nThe English default knows {count:,} of SIGMORPHON's {len(words):,} words.")
    pairs = {(entry.word, format_tree(entry.node)) for entry in entries}
    for name, model in models.items():
        table = model.parse_table(sorted({word for word, _ in pairs}))
        share = len(pairs.intersection(zip(table["word"], table["tree"], strict=True))) / len(
            table["word"]
        )
        print(f"{name} gives {share:.1%} of its own spellings one of their known trees.")


if __name__ == "__main__":
    logging.getLogger("corpora_tools").setLevel(logging.ERROR)
    print_trees()
    print_segmentations()
