"""The surprisal of each morpheme, given those before it."""

from __future__ import annotations

import math
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from corpora_tools.errors import ModelError
from morphgram.api import parallel
from morphgram.api.loading import ModelSource, resolve
from morphgram.arrays.table import Table, to_frame
from morphgram.models.analysis import Analyser, faulty_roots
from morphgram.models.protocols import Incremental
from morphgram.models.word import WordModel

if TYPE_CHECKING:
    import pandas as pd

END = "<end>"
IMPOSSIBLE = "no word of the grammar goes on like this"


def surprisal(
    words: Any,
    model: ModelSource = None,
    *,
    bits: bool = False,
    preset: str | None = None,
    jobs: int | None = None,
) -> pd.DataFrame:
    """A row for each morpheme of each word, and one for its end: -log P(it | those before).

    Words are analysed as in `score`, and a word's surprisals add up to minus its `logprob`. They
    are in nats, or with `bits` in bits. `prefix_logprob` is always a natural logarithm. A model of
    letters or syllables has a row for each of those.

    A morpheme that no word can go on with has infinite surprisal, and those after it have none.
    """
    grammar = incremental_model(model, preset)
    return to_frame(parallel.table(surprisal_table, words, grammar, jobs, bits=bits))


def incremental_model(model: ModelSource, preset: str | None = None) -> WordModel:
    found = resolve(model, WordModel, "pcfg", preset)
    if not isinstance(found, Incremental):
        raise ModelError(f"a model of kind {found.kind} gives no probabilities of a word's start")
    return found


def surprisal_table(words: Any, model: Any, bits: bool = False) -> Table:
    """`surprisal`, as plain columns. A word with no analysis keeps one row, with the reason."""
    analyser = Analyser(words)
    encoded, reasons = analyser.words(model)
    is_read = encoded.lengths > 0
    read = encoded.select(is_read)
    found = iter(model.units(read) if len(read) else ())
    units = [[*next(found), END] if each else [""] for each in is_read.tolist()]
    sizes = np.fromiter(map(len, units), np.int64, len(units))
    firsts = np.cumsum(sizes) - sizes

    prefixes = np.full(sizes.sum(), np.nan)
    if len(read):
        logprobs = model.prefix_logprobs(read)
        if len(logprobs) != sizes[is_read].sum():
            raise ModelError(f"{model.kind} must give a prefix_logprob for each unit and each end")
        prefixes[np.repeat(is_read, sizes)] = logprobs
    before = np.roll(prefixes, 1)
    before[firsts] = 0
    with np.errstate(invalid="ignore"):
        # Rounding must not make a certain morpheme's surprisal negative.
        surprisals = np.maximum(before - prefixes, 0)
    notes = np.full(len(prefixes), "", object)
    notes[np.isposinf(surprisals)] = IMPOSSIBLE
    reasons = faulty_roots(encoded) | reasons
    notes[firsts[list(reasons)]] = list(reasons.values())
    return {
        "word": np.repeat(np.fromiter(analyser.given.shown, object, len(sizes)), sizes),
        "position": np.arange(1, len(prefixes) + 1) - np.repeat(firsts, sizes),
        "morpheme": np.fromiter(chain.from_iterable(units), object, len(prefixes)),
        "surprisal": surprisals / math.log(2) if bits else surprisals,
        "prefix_logprob": prefixes,
        "note": notes,
    }
