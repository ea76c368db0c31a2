"""Mixed models, the report, and a whole study from lexicon to report."""

import logging
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import SHARED, Row, command_seconds, cpu_seconds, report

sys.path.insert(0, str(Path(__file__).parents[1]))

KINDS = ["character", "syllable", "morpheme", "hmm", "pcfg"]
# lme4 1.1-31 with nlminb on the reference set, fits only: recorded, since R is not a dependency.
LME4 = "lme4 (recorded; no start-up or reading)", 2.5


def fit_rows(trials, items, predictors, size, peer=()):
    from morphgram.evaluation.ratings import evaluate_ratings

    job = "Baseline and three mixed models, from files"
    evaluate = partial(evaluate_ratings, trials, items, predictors=predictors)
    yield Row(job, "API", size, cpu_seconds(lambda: evaluate().summary), *peer)
    command = ["evaluate", "ratings", trials, "--items", items]
    command += [f"--predictor={name}" for name in predictors]
    yield Row(job, "command", size, command_seconds(*command), *peer)


def whole_study_seconds(folder):
    """Seven commands. No model comes from the cache; compiled kernels do."""
    import numpy as np
    import pandas as pd

    stimuli = ["stimuli", "-n", 600, "--seed", 1, "-o", folder / "stimuli", "--overwrite"]
    seconds = command_seconds(*stimuli, repeat=2)
    for kind in KINDS:
        seconds += command_seconds("train", kind, "english", "-o", folder / f"{kind}.mgm", repeat=2)
    lists = [pd.read_csv(path) for path in sorted(folder.glob("stimuli/list-*.csv"))] * 14
    trials = pd.concat(each[["word", "order"]].assign(subject=n) for n, each in enumerate(lists))
    random, words = np.random.default_rng(0), pd.factorize(trials["word"])[0]
    trials["rating"] = (random.normal(4, 1, 600)[words] + random.normal(0, 1.5, len(words))).round()
    trials.to_csv(folder / "trials.csv", index=False)
    evaluate = ["evaluate", "ratings", folder / "trials.csv", "--report", folder / "report.html"]
    evaluate += ["--items", folder / "stimuli/items.csv"]
    evaluate += [f"--model={folder / kind}.mgm" for kind in KINDS]
    return seconds + command_seconds(*evaluate, repeat=2)


def rows():
    from simulated_study import simulate

    from morphgram.display.report import to_html
    from morphgram.evaluation.ratings import evaluate_ratings

    logging.disable(logging.WARNING)
    reference = SHARED / "reference/lmm"
    if reference.exists():
        files = reference / "simulated.trials.tsv.gz", reference / "simulated.items.tsv"
        yield from fit_rows(*files, ["score_a", "score_b", "score_c"], "16,539 trials", LME4)
    predictors = ["good", "fair", "noise"]
    with tempfile.TemporaryDirectory() as name:
        files = Path(name, "simulated.csv"), Path(name, "simulated-items.csv")
        for study in simulate(10, 20, 1), simulate(1660, 6000, 60):
            for path, table in zip(files, study, strict=True):
                table.to_csv(path, index=False)
            yield from fit_rows(*files, predictors, f"{len(study[0]):,} trials")
        study = simulate(166, 600, 6)
        seconds = cpu_seconds(lambda: to_html(evaluate_ratings(*study, predictors=predictors)))
        yield Row("Fits, comparisons and HTML report", "API", "16,600 trials", seconds)
        size = "600 words, five models, 16,800 trials"
        yield Row("Lexicon to report", "command", size, whole_study_seconds(Path(name)))


if __name__ == "__main__":
    report(rows())
