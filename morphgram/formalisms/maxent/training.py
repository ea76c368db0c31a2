"""Learns a `Transducer` from the actions that turn each base into its derived form."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from morphgram.arrays.kernels import kernel
from morphgram.arrays.keys import Index
from morphgram.arrays.outcomes import OutcomeWeights, fit_outcomes
from morphgram.arrays.ragged import Ragged, offsets_of, row_numbers, row_offsets
from morphgram.formalisms.maxent.facts import ROW, Bases
from morphgram.formalisms.maxent.symbols import DROP, KEEP
from morphgram.formalisms.maxent.templates import Layout
from morphgram.formalisms.maxent.transducer import Cues
from morphgram.phonology.edits import factored

# These were chosen on lemma splits of the training files of the ten inflection sets.
# With at least so many bases, a cue that only one has is left out: it would stand for that word.
_MANY_BASES = 8
# A lone kept vowel is taken for chance beyond an edit that adds so many segments.
_LONG_AFFIX = 3
# Weights smaller than this are not kept.
_LEAST_WEIGHT = 0.01
# The fewest and the most passes. Between them, so many cues are visited in all.
_PASSES, _VISITS = (4, 40), 10_000_000
# The start, inside or end. Where none of a few bases changes, weights alone would leave much doubt.
_POSITION = "segments-behind:1 segments-ahead:1 edit:1"


def actions_of(bases: Sequence[bytes], derived: Sequence[bytes], vowels: bytes) -> Ragged:
    """For each pair, the fewest edits. An edit drops first, and then adds."""
    packed = (
        Ragged(np.frombuffer(b"".join(forms), np.uint8).astype(np.int32), row_offsets(forms))
        for forms in (bases, derived)
    )
    spans, starts = (each.tolist() for each in factored(*packed))
    keep, drop, rows = bytes([KEEP]), bytes([DROP]), []
    for row, (base, form) in enumerate(zip(bases, derived, strict=True)):
        actions, done = b"", 0
        for start, end, new_start, new_end in _without_chance(
            spans[starts[row] : starts[row + 1]], base, form, vowels
        ):
            actions += keep * (start - done) + drop * (end - start) + form[new_start:new_end]
            done = end
        rows.append(actions + keep * (len(base) - done + 1))
    return Ragged(np.frombuffer(b"".join(rows), np.uint8).astype(np.int64), row_offsets(rows))


def _without_chance(spans: list[list[int]], base: bytes, form: bytes, vowels: bytes) -> list[Any]:
    """Widens an edit over a vowel of the base that a long affix only happens to contain.

    The fewest edits would make an infix of the Finnish ending in kala, kal-oilt-a.
    """
    edits = [[0, 0, 0, 0], *spans, [len(base), len(base), len(form), len(form)]]
    kept = [base[before[1] : after[0]] for before, after in pairwise(edits)]
    stem = max(range(len(kept)), key=lambda at: len(kept[at]))
    widened = edits[:1]
    for at, (scrap, edit) in enumerate(zip(kept, edits[1:], strict=True)):
        start, end, new_start, new_end = widened[-1] if at > stem else edit
        is_long = (new_end - new_start) - (end - start) >= _LONG_AFFIX
        if at != stem and len(scrap) == 1 and scrap in vowels and is_long:
            widened[-1] = [widened[-1][0], edit[1], widened[-1][2], edit[3]]
        else:
            widened.append(edit)
    return widened


def trained(
    bases: Bases, actions: Ragged, counts: np.ndarray, recipe: Mapping[str, Any]
) -> dict[str, Any]:
    """The state of a `Transducer`. Rows with the same base must be next to each other."""
    facts = bases.facts(bases.along(*actions))
    known = np.union1d(actions.values, [KEEP, DROP])
    chosen = known.searchsorted(actions.values)
    certain, enough = recipe["certain"], recipe["certain-bases"]
    if (size := bases.owners.max() + 1) < enough:
        certain, enough = [*certain, _POSITION], size
    state = _certainties(bases, facts, chosen, certain, enough)
    is_doubtful = np.ones(len(chosen), bool)
    is_doubtful[Cues(*state["certain"]).found(bases, facts)[0]] = False
    facts, chosen = facts[:, is_doubtful], chosen[is_doubtful]

    templates, values, penalties, slots = list(recipe["cues"]), [], [], []
    least = 1 + (bases.owners.max() >= _MANY_BASES)
    total = 0
    for template, (own, numbers, support) in zip(
        templates, _cues(bases, facts, templates), strict=True
    ):
        is_kept = support >= least
        slots.append(
            np.append(np.where(is_kept, is_kept.cumsum() - 1 + total, -1), -1).astype(np.int32)[
                numbers
            ]
        )
        values.append(own[:, is_kept])
        # A cue that few bases have is the likelier to be an accident of those.
        penalties.append(recipe["cues"][template] * (1 + recipe["rarity"] / support[is_kept]))
        total += is_kept.sum()
    order = np.random.RandomState(0).permutation(len(chosen))
    table = np.concatenate(slots).T[order]
    del slots
    cues = Ragged(table[table >= 0], offsets_of((table >= 0).sum(1)))
    del table
    weights = fit_outcomes(
        cues,
        chosen[order],
        counts[facts[ROW, order]],
        np.concatenate(penalties),
        int(np.clip(_VISITS / (len(cues.values) + 1), *_PASSES)),
        recipe["rate"],
        values[0].shape[1],
    )
    weights, values = _pruned(weights, values)
    added = np.bincount(row_numbers(actions), actions.values > DROP)
    return state | {
        "cues": (templates, values),
        "weights": tuple(weights),
        "actions": known,
        "longest": int(added.max()),
    }


def _cues(
    bases: Bases, facts: np.ndarray, templates: Sequence[str]
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each template: the values of its distinct cues, the cue or -1 in each of its slots at
    each step, and how many bases have each cue.
    """
    owners = bases.owners[facts[ROW]]
    for template in templates:
        layout = Layout([template], bases.widths, bases.symbols.classes.shape[1])
        (slots,) = layout.slots
        values = layout.values(facts, bases.symbols)
        is_present = (values != 0) | ~layout.is_optional[:, None]
        steps, which = np.nonzero(is_present[slots].all(1).T)
        firsts = Index(layout.hashed(values)[slots].sum(1)[which, steps]).firsts
        distinct = np.flatnonzero(firsts == np.arange(len(firsts)))
        numbers = np.full((len(slots), len(owners)), -1, np.int32)
        numbers[which, steps] = np.cumsum(firsts == np.arange(len(firsts)))[firsts] - 1
        support = _owners_of_each(firsts, owners[steps])[distinct]
        yield values[slots[which[distinct]].T, steps[distinct]], numbers, support


@kernel
def _owners_of_each(groups: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """How many different owners each group has. The owners are in order."""
    counts, latest = np.zeros(len(groups), np.int64), np.zeros(len(groups), np.int64)
    for at in range(len(groups)):
        if latest[groups[at]] != owners[at] + 1:
            latest[groups[at]] = owners[at] + 1
            counts[groups[at]] += 1
    return counts


def _certainties(
    bases: Bases, facts: np.ndarray, chosen: np.ndarray, templates: list[str], least: int
) -> dict[str, Any]:
    values, actions = [], []
    for own, (numbers,), support in _cues(bases, facts, templates):
        action = np.zeros(len(support), np.int64)
        action[numbers] = chosen
        exceptions = np.bincount(numbers, action[numbers] != chosen)
        is_certain = (exceptions == 0) & (support >= least)
        values.append(own[:, is_certain])
        actions.append(action[is_certain])
    return {"certain": (templates, values), "certain_actions": np.concatenate(actions)}


def _pruned(
    weights: OutcomeWeights, values: list[np.ndarray]
) -> tuple[OutcomeWeights, list[np.ndarray]]:
    offsets, outcomes, amounts = weights
    matters = np.abs(amounts) >= _LEAST_WEIGHT
    sizes = np.diff(offsets_of(matters)[offsets])
    kept = np.split(sizes > 0, row_offsets([each.T for each in values])[1:-1])
    pruned = OutcomeWeights(
        offsets_of(sizes[sizes > 0]), outcomes[matters], amounts[matters].round(3)
    )
    return pruned, [own[:, is_kept] for own, is_kept in zip(values, kept, strict=True)]
