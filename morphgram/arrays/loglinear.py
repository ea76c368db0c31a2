"""Log-linear models: a choice among the candidates of a word, by named features.

A weight is keyed by the hash of its family's name and of its values. So a model that saves weights
can never rename a family, or recode its values. `ranking.py` fits the weights, and `cues.py` keeps
them under readable names.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from morphgram.arrays.checks import check_array
from morphgram.arrays.keys import Index, joint_keys, text_keys


class Feature(NamedTuple):
    """Occurrences of a family of features: each has a candidate, a key and an amount."""

    candidates: np.ndarray
    keys: np.ndarray
    amounts: np.ndarray | None


@cache
def _family(name: str) -> int:
    return int(text_keys([name])[0])


def indicator(name: str, candidates: np.ndarray, *columns: np.ndarray) -> Feature:
    """A weight for each combination of the columns' values."""
    return Feature(candidates, joint_keys(*columns, seed=_family(name)), None)


def measure(name: str, candidates: np.ndarray, amounts: np.ndarray) -> Feature:
    """One weight, which multiplies the amounts."""
    return Feature(candidates, np.full(len(candidates), _family(name)), amounts)


def pack_digits(*digits: tuple[np.ndarray, int]) -> np.ndarray:
    """Several small facts as one column. Each comes with how many values it can take."""
    packed: Any = 0
    for values, count in digits:
        packed = packed * count + values
    return packed


class Weights(NamedTuple):
    keys: np.ndarray
    values: np.ndarray

    @classmethod
    def of_measures(cls, weights: Mapping[str, float]) -> "Weights":
        return cls(text_keys(list(weights)), np.array(list(weights.values()), np.float32))

    def check(self) -> None:
        check_array(self.keys, np.int64, (len(self.values),), -np.inf, 0)
        check_array(self.values, np.float32, (len(self.keys),), -1e6, 1e6)


class Ranker:
    def __init__(self, weights: Weights) -> None:
        self._index = Index(weights.keys)
        self._values = np.append(weights.values.astype(float), 0)

    def weights_of(self, keys: np.ndarray) -> np.ndarray:
        return self._values[self._index.first(keys)]
