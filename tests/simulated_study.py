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


def simulate_frames(subjects=32, words=96, lists=2, seed=0):
    """Trials with every kind of response, where frames differ in appeal and subjects in slope."""
    random = np.random.default_rng(seed)
    frames = max(words // 22, 12)
    frame = np.arange(words) % frames
    score = random.normal(size=frames)[frame] + random.normal(size=words)
    appeal = 0.3 * score + random.normal(0, 0.6, frames)[frame] + random.normal(0, 0.7, words)
    dealt = np.array_split(random.permutation(words), lists)
    fatigue, sessions = random.normal(0, 0.25, words), []
    for subject in range(subjects):
        seen = random.permutation(dealt[subject % lists])
        bias, slope = random.multivariate_normal([0, 0], [[0.4, 0.08], [0.08, 0.08]])
        felt = appeal[seen] + bias + slope * score[seen] + fatigue[: len(seen)]
        felt += random.logistic(size=len(seen))
        session = {
            "subject": f"s{subject}",
            "word": [f"w{word}" for word in seen],
            "order": np.arange(len(seen)) + 1,
            "template": [f"t{number}" for number in frame[seen]],
            "mine": score[seen].round(4),
            "rating": np.digitize(felt, [-3, -1.6, -0.5, 0.4, 1.5, 3.2]) + 1,
            "yes": (felt > 0.4).astype(int),
            "rt": np.exp(6.5 - 0.12 * felt).round().astype(int),
        }
        sessions.append(pd.DataFrame(session))
    return pd.concat(sessions, ignore_index=True).assign(simulated=True)
