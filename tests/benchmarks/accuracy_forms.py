"""Prints the table of inflection accuracy in docs/benchmark.md. It takes about five minutes."""

import logging
from statistics import fmean

from harness import SHARED

import morphgram as mg

KINDS = ["maxent", "ensemble", "mgl", "analogy", "ndl"]

if __name__ == "__main__":
    logging.disable(logging.WARNING)
    files = sorted(SHARED.glob("data/upstream/sigmorphon/2023InflectionST/*/part1/data/*.trn"))
    print(f"| Model | {' | '.join(path.stem for path in files)} | Mean |")
    print("|---" + "|--:" * (len(files) + 1) + "|")
    for kind in KINDS:
        found = [
            100
            * mg.evaluate_forms(path.with_suffix(".dev"), mg.train(kind, path)).metrics["accuracy"]
            for path in files
        ]
        print(
            f"| `{kind}` | {' | '.join(f'{x:.1f}' for x in (*found, fmean(found)))} |", flush=True
        )
