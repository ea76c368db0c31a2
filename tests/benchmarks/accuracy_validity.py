"""How often the test of a score rejects, in simulated studies with the tutorial's design.

Frames differ in appeal, and each subject has a slope of their own on each model's score. In null
studies those slopes average zero. For power, one model's average is 0.3, as in the tutorial.
"""

import logging
import sys

import harness  # noqa: F401 (it sets one thread)
import numpy as np
import pandas as pd

import morphgram as mg
from corpora_tools import read_items

KINDS = ["character", "syllable", "morpheme", "hmm", "pcfg"]
FRAME_SD, WORD_SD, SUBJECT_SD, SLOPE_SD, NOISE_SD, EFFECT = 0.5, 1, 0.6, 0.15, 1.5, 0.3


def scored_items():
    items = mg.make_stimuli(n=600, seed=1)
    for kind in KINDS:
        slor = mg.score(read_items(items), kind)["slor"].to_numpy()
        items[kind] = (slor - slor.mean()) / slor.std()
    return items


def study(items, random, true_kind=None):
    frames = pd.factorize(items["template"])[0]
    appeal = random.normal(0, FRAME_SD, len(items))[frames] + random.normal(0, WORD_SD, len(items))
    if true_kind:
        appeal += EFFECT * items[true_kind].to_numpy()
    rows = np.concatenate([np.flatnonzero(items["list"] == s % 6 + 1) for s in range(168)])
    subject, order = np.repeat(np.arange(168), 100), items["order"].to_numpy()[rows]
    slopes = random.normal(0, SLOPE_SD, (168, len(KINDS)))[subject]
    felt = 4.5 + appeal[rows] + (slopes * items[KINDS].to_numpy()[rows]).sum(axis=1)
    felt += random.normal(0, SUBJECT_SD, 168)[subject] + random.normal(0, NOISE_SD, len(rows))
    return {
        "subject": subject.tolist(),
        "word": items["word"][rows].tolist(),
        "order": np.where(subject % 12 < 6, order, 101 - order).tolist(),
        "rating": felt.round().clip(1, 7).tolist(),
    }


def rejections(items, studies, true_kind=None, random=None):
    """The share of studies with p < .05, for each model. A fit with no p counts as an error."""
    found = []
    for seed in range(studies):
        trials = study(items, np.random.default_rng([seed, bool(true_kind)]), true_kind)
        result = mg.evaluate_ratings(trials, items, predictors=true_kind or KINDS, random=random)
        p = result.summary["p"][1:].to_numpy()
        found.append(p < 0.05 if true_kind else ~(p >= 0.05))
    return np.mean(found, axis=0)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    items, studies = scored_items(), int(sys.argv[1]) if sys.argv[1:] else 200
    print(f"| Share of {studies} studies with p < .05 | {' | '.join(KINDS)} |\n|---{'|--:' * 5}|")
    for label, shares in [
        ("No effect, the default", lambda: rejections(items, studies)),
        ("No effect, `--random paper`", lambda: rejections(items, studies, random="paper")),
        ("Power of the default", lambda: [rejections(items, studies, k)[0] for k in KINDS]),
    ]:
        print(f"| {label} | {' | '.join(f'{share:.1%}' for share in shares())} |", flush=True)
