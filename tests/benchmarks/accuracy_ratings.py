"""Prints the table of correlations with human ratings in docs/accuracy.md.

No figure comes from weights or settings that were fitted on its own group of sets.
"""

import json
import logging
from functools import cache

import harness  # noqa: F401  (it limits the threads, and finds tools/)
import numpy as np
from fit_ensemble import CHOICES, GROUPS, SETS, fit_recipe, following, ratings, trained

from morphgram.formalisms.analogy.model import Analogy
from morphgram.formalisms.mgl import MGL
from morphgram.formalisms.ndl import NDL

RESAMPLES = 2000
# A heading, a set, and the class or tag of the rows.
COLUMNS = [
    ("ah2003", "ah2003", None),
    ("regulars", "ah2003", "regular"),
    ("irregulars", "ah2003", "irregular"),
    ("sigmorphon-eng", "sigmorphon-eng", None),
    ("sigmorphon-deu", "sigmorphon-deu", None),
    ("ity-ness, `ity`", "ity-ness", "ity"),
]


def scored(model, name):
    return trained(model, name).pair_table(ratings(name))["score"]


@cache
def _scored_with(cls, settings, name):
    return scored(cls(**dict(settings)), name)


def chosen_elsewhere(cls, choices):
    """Each set's scores, under the settings with the best mean r on the other groups."""

    def agreement(settings, name):
        return np.corrcoef(_scored_with(cls, settings, name), observed(name))[0, 1]

    scores = {}
    for group in GROUPS:
        others = [other for other in GROUPS if other != group]
        best = max(
            (tuple(settings.items()) for settings in choices),
            key=lambda s, others=others: sum(np.mean([agreement(s, n) for n in g]) for g in others),
        )
        scores |= {name: _scored_with(cls, best, name) for name in group}
    return scores


def observed(name):
    return np.array([row.rating for row in ratings(name)])


def correlations(scores, name, label):
    """r, and then r in each resample of the stems, since the forms of a stem go together."""
    rows = [n for n, r in enumerate(ratings(name)) if label in (None, r.class_ or r.extra["tag"])]
    stems, stem_of = np.unique([ratings(name)[n].base for n in rows], return_inverse=True)
    size = len(stems)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    found = []
    for counts in (np.ones(size, int), *draws):
        (xx, xy), (_, yy) = np.cov(scores[rows], observed(name)[rows], fweights=counts[stem_of])
        found.append(xy / (xx * yy) ** 0.5)
    return np.array(found)


def cell(values, sign=""):
    low, high = np.quantile(values[1:], [0.025, 0.975])
    return f"{values[0]:{sign}.3f} [{low:.2f}, {high:.2f}]".replace("0.", ".")


def main():
    logging.disable(logging.WARNING)
    recipes = {group: fit_recipe([g for g in GROUPS if g != group]) for group in GROUPS}
    models = {
        "`mgl`": {name: scored(MGL(), name) for name in SETS},
        "`analogy`": chosen_elsewhere(Analogy, CHOICES["analogy"]),
        "`ndl`": chosen_elsewhere(NDL, CHOICES["ndl"]),
        "`ensemble`": {n: scored(following(recipes[g]), n) for g in GROUPS for n in g},
    }
    # The published scores, only for comparison. Where there are none, `mgl` is the reference.
    reference = models["`mgl`"] | {
        name: np.array([float(row.extra["wilson_li"] or 0) for row in ratings(name)])
        for name in SETS
        if "wilson_li" in ratings(name)[0].extra
    }
    results = {
        model: [correlations(scores[name], name, label) for _, name, label in COLUMNS]
        for model, scores in (models | {"reference": reference}).items()
    }
    print(f"| Model | {' | '.join(heading for heading, _, _ in COLUMNS)} |")
    print("|---" * (len(COLUMNS) + 1) + "|")
    for model, columns in results.items():
        print(f"| {model} | {' | '.join(map(cell, columns))} |")
    gains = map(np.subtract, results["`ensemble`"], results["reference"])
    print(f"| `ensemble` less reference | {' | '.join(cell(gain, '+') for gain in gains)} |\n")
    for group, recipe in recipes.items():
        print(f"- Without {' and '.join(group)}: `{json.dumps(recipe)}`")


if __name__ == "__main__":
    main()
