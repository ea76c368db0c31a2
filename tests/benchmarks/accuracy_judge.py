"""The judge and its rivals on people's responses to new words, and on test contrasts.

Arguments name the models, such as `judge hf:openai-community/gpt2`.
"""

import csv
import gzip
import sys
import tempfile
import zlib
from pathlib import Path

import numpy as np
from harness import SHARED

import corpora_tools as ct
import morphgram as mg
from corpora_tools.records import Entry, Rating
from morphgram.evaluation.word_sets import word_scores, word_set_rows

DATA = SHARED / "data"
OWN = Path(__file__).parents[1] / "data" / "judge"
SETS = ["ity-ness", "daland", "elp-nonwords", "derosa"]
MODELS = [("judge", "logprob"), ("pcfg", "slor"), ("pcfg", "logprob")]


def table(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"))


def share_right(differences):
    """A tie, or a missing score, counts half."""
    return np.mean((np.sign(np.nan_to_num(differences).round(9)) + 1) / 2)


def scores(model, rows, column, measure):
    return word_scores(model, [row[column] for row in rows], measure)


def fill(folder):
    """With the choices between -ity and -ness, and the Italian treebank."""
    choices = [
        Rating(
            float(r["ity_share"]),
            r["ity_form"],
            class_=r["condition"],
            extra={"rival": r["ness_form"]},
        )
        for r in table(DATA / "judgments/ity-ness.tsv")
    ]
    ct.write_records(folder / "ity-ness.ratings.tsv", choices)
    packed = (DATA / "workload/italian.treebank.tsv.gz").read_bytes()
    (folder / "derosa.train.tsv").write_bytes(gzip.decompress(packed))


def people(models):
    coinages = table(DATA / "judgments/coinages.tsv")
    print(f"| Model | coinages | {' | '.join(SETS)} |\n|---|{'--:|' * (1 + len(SETS))}")
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder))
        for name, measure in models:
            model = mg.load(name)
            found = np.array([scores(model, coinages, column, measure) for column in coinages[0]])
            right = share_right([1, 1, -1, -1] @ found)
            names = SETS[:-1] if name.startswith("hf:") else SETS
            rows = word_set_rows(
                [name if names == SETS else model], folder, names=names, measure=measure
            )
            cells = " | ".join(f"{row.r:.3f} (n {row.n:,})" for row in rows)
            print(
                f"| {name}{f', {measure}' * (name != 'judge')} | {right:.1%} | {cells} |",
                flush=True,
            )


def contrasts(models):
    rows = table(OWN / "contrasts.tsv")
    kinds = np.array([row["contrast"] for row in rows])
    print(f"\n| Model | all | {' | '.join(dict.fromkeys(kinds))} |\n|---|{'--:|' * 6}")
    for name, measure in models:
        better, worse = (scores(mg.load(name), rows, side, measure) for side in ("better", "worse"))
        parts = [
            better - worse,
            *((better - worse)[kinds == kind] for kind in dict.fromkeys(kinds)),
        ]
        cells = " | ".join(f"{share_right(part):.1%}" for part in parts)
        print(f"| {name}{f', {measure}' * (name != 'judge')} | {cells} |", flush=True)
    free = mg.judge((OWN / "free-affixes.txt").read_text("utf-8").split())["acceptability"]
    wrong = mg.judge([row["worse"] for row in rows])["acceptability"]
    print(
        f"\nFree affixes on rare bases: mean {free.mean():.2f}, least {free.min():.2f}, "
        f"{(free > 0.5).sum()} of {len(free)} above .5. Worse words: mean {wrong.mean():.2f}."
    )


def harmony():
    """Hungarian datives. A fifth of the stems are held out, and tried with both suffixes."""
    pairs = [(p.base, p.derived) for p in ct.read_pairs(DATA / "wug/hun-harmony.train.tsv")]
    test = [pair for pair in pairs if zlib.crc32(pair[0].encode()) % 5 == 0]
    entries = []
    for stem, dative in sorted(set(pairs) - set(test)):
        entries += [Entry(stem, ("N", stem)), Entry(dative, ("DAT", ("N", stem), dative[-3:]))]
    judge, swap = mg.train("judge", entries), {"nak": "nek", "nek": "nak"}
    right = word_scores(judge, [dative for _, dative in test])
    wrong = word_scores(judge, [dative[:-3] + swap[dative[-3:]] for _, dative in test])
    print(
        f"\nHungarian: the stem's own suffix for {share_right(right - wrong):.1%} of {len(test):,}."
    )


def main(names=()):
    models = [(name, "logprob") for name in names] or MODELS
    people(models)
    contrasts(models)
    harmony()


if __name__ == "__main__":
    main(sys.argv[1:])
