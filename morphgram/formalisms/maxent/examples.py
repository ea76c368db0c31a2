"""What the weights are learned from, and how firmly, given the size of the lexicon."""

from __future__ import annotations

import logging
from itertools import compress
from typing import Any

import numpy as np

from morphgram.formalisms.maxent.memory import Row
from morphgram.models.contexts import Context

# The weights are learned from a sample of so many pairs, or of so many segments, to bound memory.
MOST_LEARNED, MOST_LEARNED_SEGMENTS = 30_000, 750_000
# The penalties are for so many rows or more. Fewer could not outweigh them, and would
# teach only accidents of the sounds if much of them were learned without their cues.
_FULL_PENALTY_ROWS = 500
# Among few rows, a cue that few bases have is penalised so much more. It was chosen on samples of
# 10 to 150 pairs, both real and simulated.
_RARITY_AMONG_FEW = 100
# This share of a pair is learned without its cues, so that the model can do without them.
_UNTOLD = 0.5

log = logging.getLogger(__name__)


def sample(totals: dict[Row, float]) -> dict[Row, float]:
    segments = sum(len(base) + len(form) for base, form, _ in totals)
    size = min(MOST_LEARNED, len(totals) * MOST_LEARNED_SEGMENTS // segments)
    if size >= len(totals):
        return totals
    log.info("The weights are learned from %s of the pairs.", f"{size:,}")
    return dict(compress(totals.items(), np.random.RandomState(0).permutation(len(totals)) < size))


def examples(totals: dict[Row, float]) -> list[tuple[Any, ...]]:
    """A base, a form, a context and a count for each."""
    return [
        (base, form, told, weight * share)
        for (base, form, context), weight in totals.items()
        for told, share in _tellings(context, _UNTOLD * _fullness(len(totals)))
    ]


def sized(recipe: dict[str, Any], pairs: int, penalty: float) -> dict[str, Any]:
    """The recipe for so many pairs, with each template's penalty scaled by `penalty`."""
    fullness, soft = _fullness(pairs), recipe["softness"] * pairs
    cues = {
        template: penalty * fullness * (own + soft * ("cue" in template))
        for template, own in recipe["cues"].items()
    }
    return recipe | {"cues": cues, "rarity": recipe["rarity"] + _RARITY_AMONG_FEW * (1 - fullness)}


def _fullness(pairs: int) -> float:
    return min(1, pairs / _FULL_PENALTY_ROWS)


def _tellings(context: Context, untold: float) -> list[tuple[Context, float]]:
    if not context.cues:
        return [(context, 1.0)]
    return [(context, 1 - untold), (Context(context.cell), untold)]
