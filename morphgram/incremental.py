"""The surprisal of each morpheme, given those before it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from morphgram import parallel
from morphgram.acceptability import score_table
from morphgram.loading import ModelSource, resolve
from morphgram.models.pcfg import PCFG
from morphgram.table import Table, to_frame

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
    are in nats, or with `bits` in bits. `prefix_logprob` is always a natural logarithm.
    """
    grammar = resolve(model, PCFG, "pcfg", preset)
    return to_frame(parallel.table(surprisal_table, words, grammar, jobs, bits=bits))


def surprisal_table(words: Any, model: PCFG, bits: bool = False) -> Table:
    """`surprisal`, as plain columns. A word with no analysis keeps one row, with the reason."""
    scores = score_table(words, model)
    encoded = model.segmenter.encode(scores["morphemes"])
    sizes = encoded.lengths + 1
    ends = np.cumsum(sizes) - 1
    firsts, unread = ends - encoded.lengths, np.flatnonzero(encoded.lengths == 0)
    prefixes = model.prefix_logprobs(encoded)
    prefixes[ends[unread]] = np.nan
    before = np.roll(prefixes, 1)
    before[firsts] = 0
    with np.errstate(invalid="ignore"):
        # Rounding must not make a certain morpheme's surprisal negative.
        surprisals = np.maximum(before - prefixes, 0)
    forms = np.array([*model.vocabulary.forms, ""], object)[encoded.ids]
    forms[encoded.is_unknown] = encoded.unknown_forms
    morphemes = np.insert(forms, encoded.offsets[1:], END)
    morphemes[ends[unread]] = ""
    notes = np.full(len(prefixes), "", object)
    notes[np.isposinf(surprisals)] = IMPOSSIBLE
    notes[ends[unread]] = [scores["note"][word] for word in unread.tolist()]
    return {
        "word": np.repeat(np.fromiter(scores["word"], object, len(sizes)), sizes),
        "position": np.arange(1, len(prefixes) + 1) - np.repeat(firsts, sizes),
        "morpheme": morphemes,
        "surprisal": surprisals / math.log(2) if bits else surprisals,
        "prefix_logprob": prefixes,
        "note": notes,
    }
