"""Fits the ensemble's weights on rated wug forms, and tests them on languages that are left out.

    python tools/fit_ensemble.py [FOLDER] [--write]

The sets are the public ones, or those of a folder, laid out as for `morphgram benchmark --data`.
A set's language is the first part of its name, unless LANGUAGES says otherwise. The table shows
each set under weights fitted without its language. `--write` puts the weights from all the sets
into grammars/ensemble/recipe.json.
"""

import argparse
import json
import logging
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from morphgram.evaluation.correlation import centred
from morphgram.evaluation.pair_sets import pair_set, public_names
from morphgram.evaluation.word_sets import files_named
from morphgram.formalisms.ensemble import Ensemble
from morphgram.formalisms.ensemble.blend import COSTS, TERMS, Evidence, blended
from morphgram.formalisms.ensemble.model import RECIPE
from morphgram.models.contexts import by_base

LANGUAGES = {"ah2003": "eng", "ity-ness": "eng", "sigmorphon-eng": "eng", "sigmorphon-deu": "deu"}
# Hardly any rated form is impossible, so ratings cannot set this power.
FIXED = {"gaps": 1.0}
POWERS = (*COSTS, "rivals")
FITTED = (*TERMS, *(name for name in POWERS if name not in FIXED))
# The pull of the weights towards equal ones, and of the powers towards 0. Five languages are few.
RIDGES = np.array([4.0] * len(TERMS) + [0.1] * (len(FITTED) - len(TERMS)))


class Rated(NamedTuple):
    name: str
    language: str
    evidence: Evidence
    # The row of the evidence for each rated form.
    rows: np.ndarray
    ratings: np.ndarray
    classes: np.ndarray

    def agreement(self, recipe):
        """r within classes, and over all forms."""
        both = blended(self.evidence, recipe)[self.rows], self.ratings
        within = [centred(each, self.classes) for each in both]
        return np.array([np.corrcoef(within)[0, 1], np.corrcoef(both)[0, 1]])


def evidence_of(model, items):
    """That for all the forms of the items' bases, and the row of each item."""
    parts = []

    def rows_of(*asked):
        start = 0
        for owner, weighed in enumerate(model.weigh(*asked)):
            parts.append(weighed.evidence._replace(owners=weighed.evidence.owners + owner))
            yield [start + row for row in weighed.asked]
            start += len(weighed.outputs)

    pairs = [(r.base.segments, r.forms[0], r.context) for r in model.read_pairs(items)]
    rows = by_base(*zip(*pairs, strict=True), rows_of)
    return Evidence(*map(np.concatenate, zip(*parts, strict=True))), np.array(rows)


def rated_sets(folder=None):
    names = sorted(files_named(Path(folder), ".ratings.tsv")) if folder else public_names()
    for found in filter(None, (pair_set(name, folder) for name in names)):
        model = Ensemble().fit(found.pairs, **found.inputs(Ensemble))
        yield Rated(
            found.name,
            LANGUAGES.get(found.name, found.name.partition("-")[0]),
            *evidence_of(model, found.items),
            np.array([item.rating for item in found.items]),
            np.unique([item.class_ or "" for item in found.items], return_inverse=True)[1],
        )


def recipe_of(values):
    named = dict(zip(FITTED, values, strict=True)) | FIXED
    total = sum(named[name] for name in TERMS)
    return {
        "weights": {name: named[name] / total for name in TERMS},
        "powers": {name: named[name] for name in POWERS},
    }


def fitted(sets, without=None):
    """The weights and powers with the best sum of both r. Each language counts equally."""
    sizes = Counter(each.language for each in sets)
    start = np.array([(name in TERMS) / len(TERMS) for name in FITTED])

    def loss(values):
        recipe = recipe_of(values)
        fit = sum(each.agreement(recipe).sum() / sizes[each.language] for each in sets)
        return RIDGES @ np.square(values - start) - fit

    bounds = [(0, 0 if name == without else None) for name in FITTED]
    return recipe_of(minimize(loss, start * [name != without for name in FITTED], bounds=bounds).x)


def left_out(sets, without=None):
    """Each set's agreement, under weights fitted on the other languages."""
    languages = {each.language for each in sets}
    recipes = {x: fitted([s for s in sets if s.language != x], without) for x in languages}
    return np.array([each.agreement(recipes[each.language]) for each in sets])


def report(sets):
    found = left_out(sets)
    print("| Set | Forms | Within classes | All forms |\n|---|--:|--:|--:|")
    for each, (within, overall) in zip(sets, found, strict=True):
        print(f"| {each.name} | {len(each.ratings):,} | {within:.3f} | {overall:.3f} |")
    print("| Mean | | {:.3f} | {:.3f} |".format(*found.mean(0)))
    for name in FITTED:
        print("| Mean without {} | | {:.3f} | {:.3f} |".format(name, *left_out(sets, name).mean(0)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", nargs="?")
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    every = list(rated_sets(arguments.folder))
    report(every)
    if arguments.write:
        numbers = {
            group: {name: round(float(value), 3) for name, value in values.items()}
            for group, values in fitted(every).items()
        }
        text = json.dumps(Ensemble.recipe() | numbers, indent=2) + "\n"
        Path(str(RECIPE)).write_text(text, "utf-8")
