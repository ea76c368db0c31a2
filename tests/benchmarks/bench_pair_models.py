"""Times `analogy`, `ndl`, `maxent`, `ensemble`, paradigms and `evaluate wugs`."""

import logging
import math
import random
import tempfile
from pathlib import Path

from harness import SHARED, Row, command_seconds, cpu_seconds, report

import corpora_tools
import morphgram as mg
from morphgram.evaluation.wugs import evaluate_wugs

DATA = SHARED / "data/wug"


def nltk_context_model(pairs, bases):
    """What a script would do: NLTK's edit distance to each known base, with no features."""
    from nltk import edit_distance

    for base in bases:
        support = {}
        for pair in pairs:
            distance = edit_distance(base.split(), pair.base.split())
            support[pair.tag] = support.get(pair.tag, 0) + math.exp(-2 * distance)


def particle_verbs(count):
    """Real German pairs, made more numerous by a further random syllable in front."""
    rng = random.Random(0)
    pairs = corpora_tools.read_pairs(DATA / "sigmorphon-deu.train.tsv")
    rows = [(pair.base, pair.derived) for pair in pairs]
    for pair in rng.choices(pairs, k=count - len(rows)):
        syllable = " ".join(map(rng.choice, ("bdfhklmnrz", "aɪʊɔ", "lmnpst")))
        rows.append((f"{syllable} {pair.base}", f"{syllable} {pair.derived}"))
    return rows


def rows():
    logging.disable(logging.WARNING)
    adjectives = corpora_tools.read_pairs(DATA / "ity-ness.train.tsv")
    sample = random.Random(0).sample(adjectives, 8000)
    nouns = corpora_tools.read_ratings(DATA / "ity-ness.ratings.tsv")[::2]
    participles = corpora_tools.read_ratings(DATA / "sigmorphon-deu.ratings.tsv")
    jobs = [("8,000 English", sample, nouns), ("8,000 German", particle_verbs(8000), participles)]
    jobs.append(("80,000 German", particle_verbs(80_000), participles))
    for kind in ("analogy", "ndl", "maxent", "ensemble"):
        mg.train(kind, jobs[1][1][:500]).score_pairs(participles[:1])
        for size, pairs, asked in jobs:
            seconds = cpu_seconds(lambda: mg.train(kind, pairs).pair_table(asked), 1)  # noqa: B023
            yield Row(f"Train `{kind}`, score", "API", f"{size} pairs, {len(asked)} forms", seconds)

    bases = [row.base for row in nouns[:5]]
    model = mg.train("analogy", sample)
    yield Row(
        "Wug test by `analogy`",
        "API",
        "8,000 pairs, 5 bases",
        cpu_seconds(lambda: model.wug_table(bases)),
        "NLTK `edit_distance`",
        cpu_seconds(lambda: nltk_context_model(sample, bases), 1),
    )
    for kind in ("analogy", "ndl", "maxent", "ensemble"):
        seconds = command_seconds("wug", "-m", kind, "spling")
        yield Row(f"Wug test by `{kind}`", "command", "English, 1 base", seconds)

    (finnish,) = SHARED.glob("data/upstream/sigmorphon/2023InflectionST/*/part1/data/fin.trn")
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "finnish.mgm")
        seconds = command_seconds("train", "maxent", finnish, "-o", saved)
        yield Row("Train `maxent` on paradigms", "command", "10,000 Finnish forms", seconds)
        seconds = command_seconds("evaluate", "forms", finnish.with_suffix(".dev"), "-m", saved)
        yield Row("Evaluate forms", "command", "1,000 Finnish forms", seconds)
        seconds = command_seconds("wug", "-m", saved, "lompsa")
        yield Row("A whole paradigm", "command", "242 cells", seconds)

    verbs, ratings = DATA / "ah2003.train.tsv", DATA / "ah2003.ratings.tsv"
    rules = mg.train("mgl", verbs, features=DATA / "ah2003.features.tsv")
    size = "131 forms, 10 statistics"
    yield Row(
        "Evaluate wugs", "API", size, cpu_seconds(lambda: evaluate_wugs(ratings, rules).table)
    )
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "verbs.mgm")
        rules.save(saved)
        seconds = command_seconds("evaluate", "wugs", ratings, "-m", saved)
        yield Row("Evaluate wugs", "command", size, seconds)
        seconds = command_seconds("train", "ensemble", verbs, "-o", saved)
        yield Row("Train `ensemble`", "command", "4,253 pairs", seconds)


if __name__ == "__main__":
    report(rows())
