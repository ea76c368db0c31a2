"""Fits the ensemble's weights, and chooses its settings, on the rating sets.

Run it to rewrite grammars/ensemble/recipe.json from all the sets. accuracy_ratings.py calls the
same functions with each group of sets left out.
"""

import json
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from scipy.optimize import nnls

import corpora_tools
from morphgram.formalisms.ensemble import RECIPE, Ensemble

DATA = Path(__file__).resolve().parents[2] / "shared/data/wug"
# Sets of one group share a task and much of a lexicon, so they are left out together.
GROUPS = [("ah2003", "sigmorphon-eng"), ("sigmorphon-deu",), ("ity-ness",)]
SETS = [name for group in GROUPS for name in group]

# The settings to choose from, and the fields of `Evidence` that each one decides.
CHOICES = {
    "rules": [{}, {"confidence": 0.55, "impugnment": True, "upper_confidence": 0.95}],
    "analogy": [
        {"sensitivity": sensitivity, "indel": indel, "attention": attention}
        for sensitivity, indel, attention in product((1.0, 2.0, 4.0), (0.5, 0.7, 1.0), (0.0, 3.0))
    ],
    "ndl": [{"order": 2}, {"order": 3}],
    "order": [2, 3],
}
FIELDS = {
    "rules": ("rules", "rival"),
    "analogy": ("analogy",),
    "ndl": ("ndl",),
    "order": ("bareness", "phonotactics"),
}
# The power of the analogy share, and that of phonotactic well-formedness.
POWERS = list(product((1.0, 0.5), (0.0, 0.5, 1.0)))
# The ridge penalty, as a share of each predictor's variance.
RIDGES = (0.1, 1.0, 10.0)


@cache
def ratings(name):
    return corpora_tools.read_ratings(DATA / f"{name}.ratings.tsv")


def trained(model, name):
    """Fitted on a set's pairs, with its feature table if it has one, and nothing else."""
    features = DATA / f"{name}.features.tsv"
    return model.fit(DATA / f"{name}.train.tsv", features if features.exists() else None)


def following(recipe):
    """An unfitted ensemble with another recipe than the shipped one."""
    return type("Ensemble", (Ensemble,), {"recipe": classmethod(lambda cls: recipe)})()


def _recipe(picks, **rest):
    chosen = {part: CHOICES[part][pick] for part, pick in zip(CHOICES, picks, strict=True)}
    return {"order": chosen.pop("order"), "parts": chosen, **rest}


@cache
def _fitted(name, picks):
    return trained(following(_recipe(picks)), name)


@cache
def _evidence(name, pick):
    """That for each rated form, with every part at its choice `pick`: the parts are independent."""
    picks = {part: pick % len(choices) for part, choices in CHOICES.items()}
    model = _fitted(name, tuple((picks | {"analogy": 0}).values()))
    # Analogy only stores the pairs, so its settings can change without a new fit.
    vars(model.parts["analogy"]).update(CHOICES["analogy"][picks["analogy"]])
    pairs = [map(model.alphabet.split, (row.base, row.derived)) for row in ratings(name)]
    return [evidence for _, evidence in model.weigh(*zip(*pairs, strict=True))]


@cache
def _predictors(name, picks, powers):
    """A row for each rated form, less the mean row."""
    rows = _evidence(name, 0)
    for fields, pick in zip(FIELDS.values(), picks, strict=True):
        rows = [
            row._replace(**{field: getattr(other, field) for field in fields})
            for row, other in zip(rows, _evidence(name, pick), strict=True)
        ]
    terms = np.array([list(row.predictors(*powers).values()) for row in rows])
    return terms - terms.mean(0)


@cache
def _observed(name):
    values = np.array([row.rating for row in ratings(name)])
    return (values - values.mean()) / values.std()


def _weights(groups, picks, powers, ridge):
    """Non-negative ridge regression. Each set has its own intercept, and groups count equally."""
    scales = {name: (len(group) * len(ratings(name))) ** -0.5 for group in groups for name in group}
    x = np.vstack([_predictors(name, picks, powers) * scale for name, scale in scales.items()])
    y = np.concatenate([_observed(name) * scale for name, scale in scales.items()])
    penalty = np.diag(np.linalg.norm(x, axis=0)) * ridge**0.5
    weights, _ = nnls(np.vstack([x, penalty]), np.r_[y, np.zeros(len(penalty))])
    return weights / weights.sum()


def _transfer(groups, picks, powers, ridge):
    """The mean r on each of these groups of weights fitted on the others."""
    means = []
    for group in groups:
        weights = _weights([other for other in groups if other != group], picks, powers, ridge)
        scores = {name: _predictors(name, picks, powers) @ weights for name in group}
        means.append(np.mean([np.corrcoef(x, _observed(name))[0, 1] for name, x in scores.items()]))
    return np.mean(means)


def fit_recipe(groups):
    """The settings that transfer best between these groups, and weights fitted on all of them."""
    grid = product(product(*(range(len(each)) for each in CHOICES.values())), POWERS, RIDGES)
    picks, powers, ridge = max(grid, key=lambda point: _transfer(groups, *point))
    weights = _weights(groups, picks, powers, ridge).round(3).tolist()
    named = dict(zip(Ensemble.statistics[1:], weights, strict=True))
    return _recipe(picks, power=powers[0], phonotactic_power=powers[1], ridge=ridge, weights=named)


if __name__ == "__main__":
    text = json.dumps(fit_recipe(GROUPS), indent=2) + "\n"
    Path(str(RECIPE)).write_text(text, "utf-8")
    print(text, end="")
