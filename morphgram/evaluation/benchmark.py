"""Ranks any formalisms on every set of people's responses that suits them."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from corpora_tools.errors import InputError, ModelError, OptionError, require_choice
from morphgram.api import parallel
from morphgram.api.loading import load
from morphgram.arrays.table import from_rows, to_frame
from morphgram.evaluation import pair_sets, word_sets
from morphgram.evaluation.word_sets import Row
from morphgram.models.pair import PairModel
from morphgram.models.registry import formalism, kinds

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

Folder = str | os.PathLike[str] | None


def benchmark(
    models: str | Iterable[str],
    data: Folder = None,
    *,
    sets: str | Iterable[str] = (),
    measure: str = "logprob",
) -> pd.DataFrame:
    """A row for each set and model, with the columns of `morphgram benchmark`.

    The sets are the public ones, or else those in the folder `data`; `sets` names some of either.
    A pair model is given as its kind, and trained on each set. `measure` is the word models' score.
    """
    given, names = ([each] if isinstance(each, str) else list(each) for each in (models, sets))
    return to_frame(from_rows(list(Row._fields), list(benchmark_rows(given, names, data, measure))))


def benchmark_rows(
    models: Sequence[str], names: Sequence[str], folder: Folder, measure: str
) -> Iterator[Row]:
    require_choice("measure", measure, word_sets.MEASURES)
    if not models:
        raise OptionError("name at least one kind of model, such as maxent")
    models = list(dict.fromkeys(models))
    pair_kinds = [name for name in models if _is_pair_kind(name)]
    word_models = [name for name in models if name not in pair_kinds]
    if "ensemble" in pair_kinds:
        log.info("ensemble's weights were fitted on the public sets, which so are no test of it.")
    own = _names_in(folder)
    public = sorted({*pair_sets.public_names(), *word_sets.public_names()})
    for name in names:
        require_choice("a set", name, sorted({*own, *public}))
    chosen, tested = list(dict.fromkeys(names)) or own or public, set[str]()
    for name in parallel.with_progress(chosen, "sets", len(chosen)):
        rows: list[Row] = []
        if pair_kinds and (found := pair_sets.pair_set(name, folder)):
            rows += pair_sets.pair_set_rows(found, pair_kinds)
        is_of_words = name in own or name in word_sets.public_names()
        if word_models and is_of_words and (names or own or name not in word_sets.NOT_ENGLISH):
            rows += word_sets.word_set_rows(word_models, folder, names=[name], measure=measure)
        tested.update(row.model for row in rows)
        yield from rows
    if not tested:
        raise InputError(f"none of these sets suits {', '.join(models)}: {', '.join(chosen)}")
    if len(tested) < len(models):
        log.warning(
            "No set here suits the %s models.", "word" if tested & {*pair_kinds} else "pair"
        )


def _is_pair_kind(name: str) -> bool:
    if name in kinds():
        return issubclass(formalism(name), PairModel)
    if not name.startswith("hf:") and isinstance(load(name), PairModel):
        raise ModelError(
            f"{name} knows one language, and each set needs its own model: give its kind, or test "
            "it with `evaluate wugs`"
        )
    return False


def _names_in(folder: Folder) -> list[str]:
    if folder is None:
        return []
    if not Path(folder).is_dir():
        raise InputError("is not a folder", os.fspath(folder))
    if not any(
        word_sets.files_named(Path(folder), f".{part}.tsv") for part in ("ratings", "train")
    ):
        raise InputError(
            "has no files named NAME.ratings.tsv and NAME.train.tsv", os.fspath(folder)
        )
    return sorted(word_sets.files_named(Path(folder), ".ratings.tsv"))
