"""Refits the weights of the judge's predictors, which ship and serve every language.

Run it after a change to the English data, to the parser, or to a predictor. It downloads
elp-nonwords, the only human responses that any weight is fitted on. Those say little about
affixes or spelling, whose weights are fitted on contrasts simulated from the English treebank.
"""

import json
import random
import zlib
from collections import Counter

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import morphgram as mg
from corpora_tools import english, read_ratings
from corpora_tools.english.beyond import irregular_forms, with_meanings
from corpora_tools.io.files import write_lines
from morphgram.evaluation.correlation import correlation
from morphgram.formalisms.judge.evidence import PREDICTORS
from morphgram.formalisms.judge.model import WEIGHTS
from morphgram.formalisms.judge.steps import HEAD, MODIFIER, is_prefix, read_tree

FROM_PEOPLE = [
    *("new root", "built on new root", "new steps"),
    *("letters", "neighbours", "close neighbours"),
]
FROM_CONTRASTS = ["affixes", "blocked", "spelling", "clusters"]
# No data bear on these. They put attested words above new ones, and common words above rare.
BY_CONVENTION = {"attested": 1.5, "frequency": 0.25}
# How often a simulated rater prefers the real word. A foil with another affix or order of letters
# is often good too. These values were chosen with the public ratings in view.
CERTAINTY = {"affix": 0.79, "shape": 0.85, "spelling": 0.9, "blocking": 0.9}
ROUNDS, FOLDS = 4, 10


def predictors(judge, words):
    return judge.evidence(words)[2].predictors()


def harmony(values, weights):
    return sum(weight * values[name] for name, weight in weights.items())


def simulated_contrasts():
    """The predictors of real words that a judge has not seen, and of a foil for each."""
    entries = with_meanings(english.entries(frequencies=True))
    kept, held_out = [], {}
    for entry in entries:
        _, roots, steps = read_tree(entry.node)
        lots = [(root, 20) for root in roots] + [(step.result.morphemes, 10) for step in steps]
        if any(zlib.crc32(text.encode()) % one_in == 0 for text, one_in in lots):
            held_out[entry.word] = entry
        else:
            kept.append(entry)
    judge = mg.train("judge", kept, reranker="english")
    judge.add_words(irregular_forms(entries), {})
    new = [e for word, e in held_out.items() if word not in judge.knowledge.lexicon.word_numbers]
    real, pairs = {entry.word for entry in entries}, {kind: [] for kind in CERTAINTY}
    for kind, word, foil in foils(judge, [entry for entry in new if entry.word.isalpha()]):
        if foil not in real:
            pairs[kind].append((word, foil))
    return {
        kind: [predictors(judge, side) for side in zip(*each, strict=True)]
        for kind, each in pairs.items()
    }


def foils(judge, entries):
    draw, lexicon, spell = random.Random(0), judge.knowledge.lexicon, judge.segmenter.spell
    last_steps = {entry.word: read_tree(entry.node).steps[-1:] for entry in entries}
    uses = Counter(step.affix for steps in last_steps.values() for step in steps)
    affixes = [affix for affix in uses if affix not in (HEAD, MODIFIER)]
    chances = [uses[affix] ** 0.5 for affix in affixes]

    def attach(affix, base):
        return [affix[:-1], *base] if is_prefix(affix) else [*base, affix[1:]]

    for word, steps in last_steps.items():
        if not steps and len(word) > 3:
            at = draw.randrange(len(word) - 1)
            yield "shape", word, word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        for base, affix, _ in steps:
            if affix != HEAD:
                (other,) = draw.choices(affixes, chances)
                yield "affix", word, spell(attach(other, base.morphemes.split("+")))
                if spelling := lexicon.spelling(lexicon.numbers.get(base.morphemes)):
                    yield "spelling", word, "".join(attach(affix, [spelling]))
    inflected = [entry.word for entry in entries if "inflected" in entry.flags]
    for morphemes in judge.irregular_:
        yield "blocking", draw.choice(inflected), spell(morphemes.split("+"))


def regress(sets, names, fixed):
    """Logistic regression on `names`, given the `fixed` weights. Every set counts equally.

    A set has the values of the predictors, and the share of yes for each row.
    """
    design = np.vstack([np.column_stack([values[name] for name in names]) for values, _ in sets])
    offsets = np.concatenate([harmony(values, fixed) + np.zeros(len(yes)) for values, yes in sets])
    shares = np.concatenate([yes for _, yes in sets])
    counts = np.concatenate([np.full(len(yes), 1 / len(yes)) for _, yes in sets])

    def loss(weights):
        scores = design @ weights + offsets
        value = counts @ (np.logaddexp(0, scores) - shares * scores)
        return value, counts * (expit(scores) - shares) @ design

    found = minimize(loss, np.zeros(len(names)), jac=True, tol=1e-8).x
    return dict(zip(names, found.round(3).tolist(), strict=True))


def fit(nonwords, yes_rates, contrasts):
    differences = []
    for kind, (real, foil) in contrasts.items():
        shares = np.full(len(real["constant"]), CERTAINTY[kind])
        differences.append(({name: real[name] - foil[name] for name in real}, shares))
    simulated = {}
    for _ in range(ROUNDS):
        human = regress([(nonwords, yes_rates)], ["constant", *FROM_PEOPLE], simulated)
        del human["constant"]  # that of a lexical decision, in which most answers are no
        simulated = regress(differences, FROM_CONTRASTS, human)
    # Real words and foils lie equally far from an acceptability of one half.
    weights = human | simulated
    sides = [harmony(side, weights).mean() for both in contrasts.values() for side in both]
    weights |= BY_CONVENTION | {"constant": round(-float(np.mean(sides)), 3)}
    return {name: weights[name] for name in PREDICTORS}


def rows_of(values, rows):
    return {name: column[rows] for name, column in values.items()}


def nonword_responses():
    """The predictors of the nonwords that are not attested, and their shares of yes."""
    ratings = read_ratings("elp-nonwords")
    values = predictors(mg.load("judge"), [rating.word for rating in ratings])
    is_new = values["attested"] == 0
    return rows_of(values, is_new), np.array([rating.rating for rating in ratings])[is_new]


def cross_validated(nonwords, yes_rates, contrasts):
    folds, scores = np.arange(len(yes_rates)) % FOLDS, np.zeros(len(yes_rates))
    for held_out in (folds == fold for fold in range(FOLDS)):
        weights = fit(rows_of(nonwords, ~held_out), yes_rates[~held_out], contrasts)
        scores[held_out] = harmony(rows_of(nonwords, held_out), weights)
    return correlation(expit(scores), yes_rates)


if __name__ == "__main__":
    data = (*nonword_responses(), simulated_contrasts())
    text = json.dumps(fit(*data), indent=2)
    write_lines(WEIGHTS, text.split("\n"))
    result = cross_validated(*data)
    print(f"{text}\nelp-nonwords, over {FOLDS} folds: r = {result.r:.3f} (n = {result.n:,})")
