"""All that a model is fitted on, read into records. Models open no files themselves."""

import logging
import os
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from corpora_tools.errors import InputError
from corpora_tools.formats.java import existing_sibling, is_learner_file
from corpora_tools.named import (
    read_features,
    read_illicit,
    read_lexicon,
    read_pairs,
    read_treebank,
)
from corpora_tools.pair_checks import report_doubtful
from corpora_tools.records import Entry, FeatureTable, Pair

log = logging.getLogger(__name__)


class PairInputs(NamedTuple):
    pairs: list[Pair]
    features: FeatureTable | str | None
    illicit: Sequence[str]
    # Those that a `.in` file, and any `.ill` file beside it, list for themselves.
    own_illicit: list[str]


def source_name(source: Any) -> str | None:
    """What a model file records of where its data came from."""
    return os.path.basename(source) if isinstance(source, str | os.PathLike) else None


def word_inputs(data: Any, lexicon: Any = None, **options: Any) -> tuple[list[Entry], list[Entry]]:
    """The entries to learn from, and the extra known words. `options` are `read_treebank`'s."""
    entries = read_treebank(data, **options)
    if not entries:
        raise InputError("there are no trees to learn from")
    return entries, [] if lexicon is None else read_lexicon(lexicon)


def pair_inputs(
    data: Any, features: Any, illicit: Any, encoding: str | None, built_in: Collection[str]
) -> PairInputs:
    """`features` stays as it is if it is one of the names `built_in`."""
    pairs = read_pairs(data, encoding=encoding)
    if not pairs:
        raise InputError("there are no pairs to learn from")
    report_doubtful(pairs)

    own_illicit = []
    if is_learner_file(data):
        if features is None and (beside := existing_sibling(data, ".fea")):
            log.info("The features are those of %s.", beside)
            features = read_features(beside, encoding=encoding)
        for path in filter(None, [data, existing_sibling(data, ".ill")] if illicit is None else ()):
            own_illicit += read_illicit(path, encoding=encoding)

    if features is not None and not (isinstance(features, str) and features in built_in):
        features = read_features(features)
    if isinstance(illicit, str | os.PathLike):
        illicit = read_illicit(illicit)
    return PairInputs(pairs, features, illicit or (), list(dict.fromkeys(own_illicit)))
