"""Simulated rating studies, with the design of Oseki & Marantz (2020) at any size."""

import numpy as np
import pandas as pd


def simulate(subjects=24, words=40, lists=2, seed=0):
    """Trials and items. The ratings follow `good`, less so `fair`, and `noise` not at all."""
    random = np.random.default_rng(seed)
    good = random.normal(size=words) + 0.5 * (np.arange(words) % 2 == 0)
    items = pd.DataFrame(
        {
            "word": [f"w{number}" for number in range(words)],
            "structure": np.resize(["linear", "nested"], words),
            "affix": random.choice(["er", "ity", "ness"], words),
            "good": good,
            "fair": good + random.normal(size=words),
            "noise": random.normal(size=words),
        }
    )
    truth = 0.7 * good + random.normal(0, 0.6, words)
    dealt = np.array_split(random.permutation(words), lists)
    fatigue = random.normal(0, 0.3, words)
    rows = []
    for subject in range(subjects):
        seen = dealt[subject % lists][:: -1 if subject // lists % 2 else 1]
        felt = truth[seen] + fatigue[: len(seen)] + random.normal(random.normal(4), 1, len(seen))
        rows += [
            (f"s{subject}", f"w{word}", order, rating)
            for order, (word, rating) in enumerate(
                zip(seen, felt.round().clip(1, 7), strict=True), 1
            )
        ]
    return pd.DataFrame(rows, columns=["subject", "word", "order", "rating"]), items
