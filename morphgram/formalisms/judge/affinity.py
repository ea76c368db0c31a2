"""How well an affix suits a base: a log-linear model of the treebank's own choices."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from morphgram.arrays.checks import check_array, check_type
from morphgram.arrays.cues import CueScorer, CueWeights, Pairings
from morphgram.arrays.loglinear import Weights
from morphgram.arrays.ragged import Ragged, pack_rows, take_rows
from morphgram.arrays.ranking import Lessons, fit_ranker
from morphgram.arrays.symbols import index_of
from morphgram.formalisms.judge.letters import Letters
from morphgram.formalisms.judge.lexicon import Lexeme, Lexicon, letters_of
from morphgram.formalisms.judge.steps import Step
from morphgram.segmentation.script import Script

# These were chosen on English coinages, for which none of them matters much.
PENALTY = 10.0
FOILS = 8  # other affixes that are drawn for each attested one
FORGOTTEN = 3  # one base in so many is shown as if it were new, so that its form alone must serve
# An affix attaches to a category if this share of its bases is of that category.
USUAL_SHARE = 0.05
# An affix is fully productive once it has made this share of the words.
PRODUCTIVE_SHARE = 0.01
_BATCH = 4000


def takes(affix: str) -> str:
    return f"takes {affix}"


def is_telling(cue: str) -> bool:
    """Whether a cue would explain anything to a reader. Others only set a baseline."""
    return not cue.endswith(("any base", "other affix(es)", "is new"))


def cues_of(
    steps: Sequence[Step], bases: Iterable[Lexeme | None], letters: Letters, script: Script
) -> Iterator[list[str]]:
    """What is true of each step's base, given what the lexicon knows of it."""
    forms = letters_of(script, (step.base.morphemes.replace("+", "") for step in steps))
    return map(_cues, steps, bases, forms, map(letters.vowel_pattern.findall, forms))


def _cues(step: Step, known: Lexeme | None, form: str, vowels: list[str]) -> list[str]:
    """Saved weights go by these names, so none can change."""
    _, category, affixes = step.base
    cues = ["is any base", f"has {min(len(vowels), 5)} vowel(s)"]
    for size in (1, 2, 3, 4)[: len(form)]:
        cues.append("ends in " + form[-size:])
    for size in (1, 2, 3)[: len(form)]:
        cues.append("begins with " + form[:size])
    for size in (1, 2, 3)[: len(vowels)]:
        cues.append("has last vowel(s) " + " ".join(vowels[-size:]))
    cues.append("is made by " + affixes[0] if affixes else "is a root")
    if len(affixes) > 1:
        cues.append(f"is made by {affixes[0]} after {affixes[1]}")
    if known:
        others = [takes(affix) for affix in known.affixes if affix != step.affix]
        cues += [*others, f"takes {min(len(others), 6)} other affix(es)"]
        cues += ["is flagged " + flag for flag in known.flags]
    else:
        cues.append("is new")
    # The category of a new root is only what the parser chose to suit the affix.
    if categories := known.categories if known else [category] if affixes else []:
        cues += ["can be " + each for each in categories]
        cues += ["is " + " or ".join(sorted(categories)), "is mostly " + categories[0]]
    return cues


class Affinities:
    """Built from the state that a model file holds:

    - the `weights` of cues with affixes;
    - for each affix, the `categories` that it attaches to, its `productivity`, and a `baseline`,
      which takes back what its cues give to a base just for being of the right category.
    """

    def __init__(self, state: dict[str, Any]) -> None:
        self.weights = CueWeights(*state["weights"])
        self._state, affixes = state, self.weights.outcomes
        self.productivity = dict(zip(affixes, state["productivity"].tolist(), strict=True))
        self.baseline = dict(zip(affixes, state["baseline"].tolist(), strict=True))
        self.categories = dict(zip(affixes, state["categories"], strict=True))

    def check(self) -> None:
        self.weights.check()
        for name in ("productivity", "baseline"):
            check_array(self._state[name], np.float64, (len(self.categories),), -100, 1)
        check_type(self._state["categories"], list[list[str]])

    @cached_property
    def _scorer(self) -> CueScorer:
        return CueScorer(self.weights)

    def terms(self, cues: Sequence[Sequence[str]], affixes: Sequence[str]) -> Ragged:
        """Each row adds up to ln(P(affix | base) / P(affix))."""
        return self._scorer.terms(cues, affixes)


def learn_affinities(
    steps: Sequence[Step], lexicon: Lexicon, letters: Letters, script: Script
) -> dict[str, Any]:
    """Learns to tell each base's affixes from others, which are drawn at random as foils."""
    affixes = sorted({step.affix for step in steps})
    numbers, cue_numbers = index_of(affixes), defaultdict[str, int](count().__next__)
    bases = [lexicon.lexeme(lexicon.numbers[step.base.morphemes]) for step in steps]
    random = np.random.default_rng(0)
    shown = [base if random.integers(FORGOTTEN) else None for base in bases]
    named = cues_of(steps, shown, letters, script)
    cues = pack_rows([[cue_numbers[cue] for cue in row] for row in named])
    chosen = np.array([numbers[step.affix] for step in steps], int)
    frequencies = np.array([lexicon.frequency(step.result.morphemes) for step in steps])
    # New words are like rare words, so those count most.
    rarity = 1 / (1 + np.log1p(frequencies))
    shares = np.bincount(chosen, rarity, len(affixes)) / max(rarity.sum(), 1e-9)
    # Rare affixes are drawn more than their share, or little would be learned of what they avoid.
    drawn = np.sqrt(shares) / max(np.sqrt(shares).sum(), 1e-9)
    owners = np.array([lexicon.numbers[step.base.morphemes] for step in steps], int)
    attested = np.unique(owners * len(affixes) + chosen)

    batches, seen = [], []
    # The weights are fitted a row at a time, so the rows must come in no order.
    shuffled = random.permutation(len(steps))
    for own in np.array_split(shuffled, len(steps) // _BATCH + 1) if steps else ():
        rows = np.repeat(own, FOILS)
        foils = random.choice(len(affixes), len(rows), p=drawn)
        is_foil = (foils == chosen[rows]) | ~np.isin(owners[rows] * len(affixes) + foils, attested)
        rows, outcomes = np.append(own, rows[is_foil]), np.append(chosen[own], foils[is_foil])
        order = random.permutation(len(rows))
        rows, outcomes, is_real = rows[order], outcomes[order], order < len(own)
        pairings = Pairings.of(take_rows(cues, rows), outcomes)
        odds = np.log(shares / (FOILS * drawn))[outcomes]
        counts = rarity[rows] / rarity.mean()
        batches.append(Lessons.yes_or_no(pairings.feature(), is_real, counts, odds))
        seen.append(pairings.distinct())
    weights = fit_ranker(batches, Weights.of_measures({}), PENALTY)

    categories: list[Counter[str]] = [Counter() for _ in affixes]
    for step in steps:
        categories[numbers[step.affix]][step.base.category] += 1
    overall = Counter(step.base.category for step in steps)
    return {
        "weights": CueWeights.named(weights, seen, list(cue_numbers), affixes),
        "productivity": _productivity(chosen, frequencies).round(3),
        "baseline": np.array([-_divergence(each, overall) for each in categories]).round(3),
        "categories": [
            [name for name, n in each.most_common() if n >= USUAL_SHARE * each.total()]
            for each in categories
        ],
    }


def _divergence(own: Counter[str], overall: Counter[str]) -> float:
    """How much likelier an affix's bases make it by their categories alone: the mean, in logs."""
    shares = {category: count / own.total() for category, count in own.items()}
    return sum(p * math.log(p * overall.total() / overall[c]) for c, p in shares.items())


def _productivity(affixes: np.ndarray, frequencies: np.ndarray) -> np.ndarray:
    """0 for an affix that has made many words, and otherwise the log of how far it falls short.

    Rare words show that it is still in use, as Baayen argued, and so lessen the shortfall.
    """
    if not len(affixes):
        return np.zeros(0)
    made, is_common = np.bincount(affixes), frequencies >= np.median(frequencies)
    shortfall = np.minimum(np.log(made / (PRODUCTIVE_SHARE * len(affixes))), 0)
    return shortfall * (np.bincount(affixes, is_common) + 1) / (made + 1)
