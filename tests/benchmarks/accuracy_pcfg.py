"""The English PCFG under each weighting. Prints a Markdown table."""

import random
import sys
from pathlib import Path

from scipy.stats import binomtest

import morphgram as mg
from corpora_tools import english
from corpora_tools.trees import leaves

sys.path.append(str(Path(__file__).parents[1]))
from english_checks import minimal_pairs_right, novel_words_right


def share(right):
    low, high = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    return f"{100 * right.mean():.1f}% [{100 * low:.1f}, {100 * high:.1f}]"


def main():
    entries = english.entries(frequencies=True)
    bases = {child for entry in entries for child in entry.node[1:]}
    derived = [e for e in entries if e.node not in bases and len(leaves(e.node)) > 1]
    held_out = random.Random(0).sample([e for e in derived if "inflected" not in e.flags], 2000)
    words = {entry.word for entry in held_out}
    rest = [entry for entry in entries if entry.word not in words]
    print("| Weighting | Held-out logprob a word | Novel words segmented | Minimal pairs |")
    print("|---|--:|--:|--:|")
    for weighting in ("type", "log", "token"):
        logprob = mg.score(held_out, mg.PCFG(weighting=weighting).fit(rest)).logprob.mean()
        model = mg.PCFG(weighting=weighting).fit(entries)
        cells = [
            f"{logprob:.2f}",
            share(novel_words_right(model)),
            share(minimal_pairs_right(model)),
        ]
        print(f"| `{weighting}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
