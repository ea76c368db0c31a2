"""Mixed models, the report, and a whole study from lexicon to report."""

import io
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import Row, command_seconds, cpu_seconds, report

sys.path.insert(0, str(Path(__file__).parents[1]))

KINDS = ["character", "syllable", "morpheme", "hmm", "pcfg"]
ORACLE = Path(__file__).parents[1] / "oracles/mixed_models.R"
# Each family's response, transform and peer.
FAMILIES = {
    "gaussian": ("rating", "z", "lmer"),
    "binomial": ("yes", "none", "glmer"),
    "ordinal": ("rating", "none", "clmm"),
}


def r_fit(trials, family):
    """R's deviance and seconds for one fit, or None without R. For `clmm` this takes minutes."""
    import pandas as pd

    from morphgram.evaluation.random_effects import DEFAULT

    if not shutil.which("Rscript"):
        return None
    response, transform, _ = FAMILIES[family]
    fits = trials.with_name("fits.tsv")
    fit = {"response": response, "family": family, "transform": transform, "random": DEFAULT}
    pd.DataFrame([fit]).to_csv(fits, sep="\t", index=False)
    before = sum(os.times()[2:4])
    printed = subprocess.check_output(["Rscript", ORACLE, trials, fits, "full"], text=True)
    return (
        pd.read_csv(io.StringIO(printed), sep="\t")
        .assign(whole=sum(os.times()[2:4]) - before)
        .iloc[0]
    )


def family_rows(trials, size, beside_r):
    """We read the file and make three fits or four. R's time is that of one, the fullest."""
    from morphgram.evaluation.ratings import evaluate_ratings

    for family, (response, _, function) in FAMILIES.items():
        options = {"predictor": "mine", "response": response, "family": family}
        evaluate = partial(
            evaluate_ratings, trials, predictors="mine", response=response, family=family
        )
        job, peer = f"Test of one score, {family}, from a file", ()
        if beside_r and (r := r_fit(trials, family)) is not None:
            assert abs(evaluate().summary["deviance"][1] - r["deviance"]) < 0.01
            peer = f"R's `{function}`, one fit only", r["seconds"]
        yield Row(job, "API", size, cpu_seconds(lambda: evaluate().summary, 2), *peer)  # noqa: B023
        if beside_r:
            peer = peer and (f"Rscript with `{function}`, one fit only", r["whole"])
            line = [f"--{name}={value}" for name, value in options.items()]
            yield Row(
                job, "command", size, command_seconds("evaluate", "ratings", trials, *line), *peer
            )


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
    from simulated_study import simulate, simulate_frames

    from morphgram.display.report import to_html
    from morphgram.evaluation.ratings import evaluate_ratings

    logging.disable(logging.WARNING)
    predictors = ["good", "fair", "noise"]
    with tempfile.TemporaryDirectory() as name:
        trials = Path(name, "simulated.tsv")
        for subjects, words, lists in (168, 600, 6), (10, 20, 1), (1680, 6000, 60):
            table = simulate_frames(subjects, words, lists)
            table.to_csv(trials, sep="\t", index=False)
            yield from family_rows(trials, f"{len(table):,} trials", beside_r=subjects == 168)
        study = simulate(166, 600, 6)
        seconds = cpu_seconds(lambda: to_html(evaluate_ratings(*study, predictors=predictors)))
        yield Row("Fits, comparisons and HTML report", "API", "16,600 trials", seconds)
        size = "600 words, five models, 16,800 trials"
        yield Row("Lexicon to report", "command", size, whole_study_seconds(Path(name)))


if __name__ == "__main__":
    report(rows())
