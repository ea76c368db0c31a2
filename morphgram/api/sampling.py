"""Random words from a model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from corpora_tools.errors import ModelError, OptionError
from corpora_tools.trees import MAX_WORD_LENGTH
from morphgram.api.loading import ModelSource, resolve
from morphgram.arrays.table import Table, to_frame
from morphgram.models.protocols import Sampler, TreeSampler
from morphgram.models.word import WordModel

if TYPE_CHECKING:
    import pandas as pd

MAX_LENGTH = 20
MAX_SAMPLES = 10_000_000


def sample(
    n: int = 10,
    model: ModelSource = None,
    *,
    seed: int | None = None,
    max_length: int = MAX_LENGTH,
    preset: str | None = None,
) -> pd.DataFrame:
    """Draws words from the model, given that they have at most `max_length` symbols, all known.

    `symbols` is what was drawn: morphemes, letters or syllables. `word` spells out the morphemes.
    A grammar also gives each word's `tree`.
    """
    return to_frame(sample_table(n, resolve(model, WordModel, "pcfg", preset), seed, max_length))


def sample_table(
    n: int, model: WordModel, seed: int | None = None, max_length: int = MAX_LENGTH
) -> Table:
    """`sample`, as plain columns."""
    if not 1 <= max_length <= MAX_WORD_LENGTH:
        raise OptionError(f"the length limit must be from 1 to {MAX_WORD_LENGTH}; got {max_length}")
    if n > MAX_SAMPLES:
        raise OptionError(f"at most {MAX_SAMPLES:,} words can be drawn at once; got {n}")
    trees = {}
    if isinstance(model, TreeSampler):
        drawn, trees["tree"] = model.sample_trees(n, seed=seed, max_length=max_length)
    elif isinstance(model, Sampler):
        drawn = model.sample(n, seed=seed, max_length=max_length)
    else:
        raise ModelError(f"a model of kind {model.kind} cannot be sampled from")
    complex_words = list(dict.fromkeys(word for word in drawn if "+" in word))
    spelled = model.segmenter.encode(complex_words).spellings
    spellings = dict(zip(complex_words, spelled, strict=True))
    return {"word": [spellings.get(word, word) for word in drawn], "symbols": drawn, **trees}
