"""How well pair models predict people in wug tests, each trained on the test's own lexicon."""

from __future__ import annotations

import logging
import math
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import corpora_tools
from corpora_tools.datasets.catalogue import dataset, dataset_names
from corpora_tools.errors import InputError
from corpora_tools.io.columns import column_key
from corpora_tools.records import Pair, Rating
from morphgram.api.loading import fit_inputs, train
from morphgram.evaluation.word_sets import Row, correlations, files_named
from morphgram.evaluation.wugs import rated_forms, read_responses
from morphgram.models.registry import formalism

log = logging.getLogger(__name__)

# Columns of ratings with another model's scores: a folder's own, and then the published ones.
_REFERENCES = ("reference", "published_rule", "wilson_li")


class PairSet(NamedTuple):
    name: str
    # What names its pairs, which several sets may share.
    source: Any
    pairs: list[Pair]
    features: Any
    # The columns of the pairs that the experiment varies, as it might a noun's gender.
    cues: list[str]
    items: list[Rating]

    def inputs(self, cls: type) -> dict[str, Any]:
        """What a kind's `fit` takes besides the pairs."""
        offered = {"features": self.features, "cue": self.cues}
        return {name: value for name, value in offered.items() if value and name in fit_inputs(cls)}

    @property
    def reference(self) -> float:
        """The r of the other model's scores. It gives 0 to a form that it has no score for."""
        column = next((name for name in _REFERENCES if name in self.items[0].extra), None)
        try:
            scores = [float(item.extra[column] or 0) for item in self.items] if column else []
        except ValueError:
            return math.nan
        return correlations(np.array(scores), self.items)[1] if scores else math.nan


def public_names() -> list[str]:
    return [name for name in dataset_names() if dataset(name).parts.keys() >= {"pairs", "ratings"}]


def pair_set(name: str, folder: str | os.PathLike[str] | None = None) -> PairSet | None:
    """That of a folder, or else the public one. None if its ratings are of single words.

    In a folder, `a-b.ratings.tsv` is trained on `a-b.train.tsv`, or else on `a.train.tsv`.
    """
    rated = {} if folder is None else files_named(Path(folder), ".ratings.tsv")
    if name not in rated and name not in public_names():
        return None
    rows = read_responses(rated.get(name, name))
    if not any(row.base for row in rows):
        return None
    source: Any = name
    features: Any = None
    if name in rated:
        lexicons = files_named(rated[name].parent, ".train.tsv")
        fitting = [stem for stem in lexicons if f"{name}-".startswith(f"{stem}-")]
        if not fitting:
            raise InputError(f"has no {name}.train.tsv beside it to train on", str(rated[name]))
        source = lexicons[stem := max(fitting, key=len)]
        features = files_named(source.parent, ".features.tsv").get(stem)
    elif "features" in dataset(name).parts:
        features = name
    pairs = corpora_tools.read_pairs(source)
    cues = _varied_columns(pairs, rows)
    told = cues + ["cell"] * any(pair.cell for pair in pairs)
    return PairSet(name, source, pairs, features, cues, rated_forms(rows, None, told))


def pair_set_rows(found: PairSet, kinds: Sequence[str], **options: Any) -> Iterator[Row]:
    for kind in kinds:
        inputs = found.inputs(formalism(kind))
        if "cue" in inputs:
            log.info("%s: %s takes %s as a cue.", found.name, kind, " and ".join(found.cues))
        model = train(kind, found.pairs, **inputs, **options)
        scores = model.pair_table(found.items)["score"]
        yield Row(found.name, kind, *correlations(scores, found.items), found.reference)


def _varied_columns(pairs: Sequence[Pair], rows: Sequence[Rating]) -> list[str]:
    """Those of both files in which the rows of one pair differ, with only the lexicon's values."""
    varied = []
    for heading in rows[0].extra:
        own = next((h for h in pairs[0].extra if column_key(h) == column_key(heading)), None)
        values = defaultdict(set)
        for row in rows if own else ():
            values[row.base, row.derived].add(row.extra[heading].casefold())
        if own and 2 * sum(len(each) > 1 for each in values.values()) > len(values):
            known = {pair.extra[own].casefold() for pair in pairs}
            varied += [column_key(own)] * (set().union(*values.values()) <= known)
    return varied
