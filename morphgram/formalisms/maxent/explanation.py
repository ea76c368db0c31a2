"""A maxent model's weights, and the reasons for its outputs, in words."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from morphgram.arrays.ragged import Ragged, row_numbers
from morphgram.formalisms.maxent.facts import PLACE, Bases
from morphgram.formalisms.maxent.symbols import DROP, EDGE, KEEP, Symbols
from morphgram.formalisms.maxent.transducer import Transducer
from morphgram.phonology import Form

# The least sure step is explained, and any other that is less sure than this.
_SURE = 0.9
_EDIT = re.compile(b"(?=[^\0])(\1*)([^\0\1]*)")


def action_text(action: int, symbols: Symbols) -> str:
    return {KEEP: "keep", DROP: "drop"}.get(action) or f"add {symbols.written([action])}"


def change_text(base: Form, path: bytes, step: int, symbols: Symbols) -> str:
    """The edits of a path, as in `∅ → ge / # __, en → t / __ #`."""
    edits = []
    for edit in _EDIT.finditer(path):
        start = sum(action <= DROP for action in path[: edit.start()])
        old = base[::step][start : start + len(edit[1])][::step]
        new = [symbols.segments[code] for code in edit[2]][::step]
        if list(old) == new:  # dropped, and then added again
            continue
        before, after = (" #" * (edit.start() == 0), " #" * (edit.end() == len(path)))[::step]
        place = f" /{before} __{after}" if before or after else ""
        edits.append(f"{symbols.shown(old) or '∅'} → {symbols.shown(new) or '∅'}{place}")
    return ", ".join(edits[::step]) or "no change"


def strongest(
    transducer: Transducer, most: int, describe: Callable[[int], str], symbols: Symbols
) -> Iterator[tuple[str, str, float]]:
    """The action, cue and value of its strongest weights. Two that say the same are added up."""
    offsets, outcomes, values = transducer.weights
    cues = row_numbers(Ragged(outcomes, offsets))
    totals: dict[tuple[str, str], float] = defaultdict(float)
    for at in np.argsort(-np.abs(values), kind="stable")[:most].tolist():
        action = action_text(int(transducer.actions[outcomes[at]]), symbols)
        totals[action, describe(cues[at])] += float(values[at])
    return ((*key, round(total, 3)) for key, total in totals.items())


def reasons(
    transducer: Transducer, bases: Bases, path: bytes, describe: Callable[[int], str]
) -> dict[str, float]:
    """At each doubtful step of one base's path, how far each cue favours it over the best other."""
    actions = np.array([*path, KEEP])
    states = bases.along(actions, np.array([0, len(actions)]))
    logprobs, taken = transducer.logprobs(bases, states), transducer.actions.searchsorted(actions)
    own = logprobs[np.arange(len(actions)), taken]
    leads: dict[str, float] = defaultdict(float)
    for step in np.flatnonzero((own < 0) & (own <= max(np.log(_SURE), own.min()))).tolist():
        others = np.where(transducer.actions == actions[step], -np.inf, logprobs[step])
        both = [taken[step], others.argmax()]
        is_last = bases.codes[states[PLACE, step]] == EDGE
        first, second = (
            "stop" if is_last and action == KEEP else action_text(action, bases.symbols)
            for action in transducer.actions[both].tolist()
        )
        _, cues = transducer.cues.found(bases, bases.facts(states[:, step : step + 1]))
        weights = transducer.weights.scores(np.arange(len(cues)), cues, (len(cues), len(others)))
        for cue, (weight, rival) in zip(cues.tolist(), weights[:, both].tolist(), strict=True):
            leads[f"{first} over {second} if {describe(cue)}"] += weight - rival
    return leads


def listed_leads(leads: dict[str, float], sign: int, most: int) -> str:
    """The strongest of those that are for the path if `sign` is 1, and against it if -1."""
    ranked = sorted(leads.items(), key=lambda each: -sign * each[1])[:most]
    return "; ".join(f"{text} {lead:+.2f}" for text, lead in ranked if sign * lead >= 0.005)
