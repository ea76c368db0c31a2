"""From a pair model's outputs to the rows that the user sees."""

from __future__ import annotations

import math
from collections.abc import Iterable
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np

from corpora_tools.errors import ModelError, OptionError
from morphgram.arrays.table import Table, from_rows
from morphgram.models.form_reader import Reading
from morphgram.models.protocols import Evidenced
from morphgram.models.results import Output
from morphgram.phonology import Form

# A reading, its base and a derived form as the user writes them, and the output for that form.
Row: TypeAlias = tuple[Reading, Any, str | None, Output]
UNREAD = Output((), math.nan)


def ranked(outputs: Iterable[Output]) -> list[Output]:
    """The best output for each form, best first. Ties keep their order."""
    best: dict[Form, Output] = {}
    for output in sorted(outputs, key=itemgetter(1), reverse=True):
        best.setdefault(output.derived, output)
    return list(best.values())


def listed_rows(text: Any, reading: Reading, outputs: list[Output]) -> list[Row]:
    model, base = reading[:2]
    if base is None:
        return [(reading, text, None, UNREAD)]
    if not outputs:
        note = f"nothing is derived from the segments {' '.join(base.segments)}"
        return [(reading._replace(note=note), text, None, Output((), 0.0))]
    write = model.breaks.writer(base, model.alphabet)
    return [(reading, text, write(output.derived), output) for output in outputs]


def result_table(model: Any, rows: list[Row], words: int | None) -> Table:
    """With `words`, it lists so much evidence on each side."""
    readings, bases, derived, outputs = map(list, zip(*rows, strict=True)) if rows else ([],) * 4
    _, numbers, rules, scopes, hits, _ = zip(*outputs, strict=True) if rows else ((),) * 6
    scores = np.array(numbers, float)
    for index in np.flatnonzero(~((scores >= 0) & (scores < math.inf))):
        if readings[index].base:
            raise ModelError(
                f"{model.kind} scored {bases[index]!r} -> {derived[index]!r} as {scores[index]}, "
                "but a pair model's scores must be finite and never negative"
            )
    table = {"base": bases, "derived": derived, "score": scores}
    table |= {"rule": list(rules), "scope": list(scopes), "hits": list(hits)}
    if words is not None:
        table |= _evidence(model, rows, words)
    table["note"] = [reading.note for reading in readings]
    if not model.cells_and_cues:
        return table
    # A cue with the name of another column must not replace it.
    asked = {
        f"{name} (cue)" if name in table else name: [
            dict(r.context.cues).get(name) for r in readings
        ]
        for name in model.cells_and_cues.cues
    }
    if model.cells_and_cues.cells:
        asked["cell"] = [reading.context.cell for reading in readings]
    return {"base": bases} | asked | table


def _evidence(model: Any, rows: list[Row], words: int) -> Table:
    if not isinstance(model, Evidenced):
        raise ModelError(f"a model of kind {model.kind} has no rules with words to list")
    if words < 1:
        raise OptionError(f"the number of words must be at least 1; got {words}")
    groups: dict[Any, list[int]] = {}
    for index, (reading, *_) in enumerate(rows):
        if reading.base:
            own = reading.model
            owner = own.for_cell(reading.context.cell) if own.is_by_cell else own
            groups.setdefault(owner, []).append(index)
    listed: dict[int, Any] = {}
    for owner, indices in groups.items():
        found = owner.evidence([rows[index][3] for index in indices], words)
        listed.update(zip(indices, found, strict=True))
    every = [listed.get(index, (None, None)) for index in range(len(rows))]
    return from_rows(["support", "exceptions"], every)
