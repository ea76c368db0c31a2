"""What formalisms give back: parses of words, outputs for bases, and steps of an explanation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from corpora_tools.penn import parse_tree
from corpora_tools.trees import Node
from morphgram.phonology import Form

if TYPE_CHECKING:  # importing it loads Numba, for which a pair model should not wait
    from morphgram.chart.trees import TreeRows


class Parses(NamedTuple):
    """Trees of a batch, by word and then best first. A word may have none."""

    words: np.ndarray  # the index of each tree's word
    tree: Sequence[str] | TreeRows  # strings as `corpora_tools.penn.format_tree` writes them
    morphemes: Sequence[str]
    logprob: np.ndarray
    posterior: np.ndarray
    grammatical: np.ndarray

    def take(self, rows: np.ndarray) -> Parses:
        return Parses(*(_array(column).take(rows) for column in self))

    @staticmethod
    def joined(parts: Sequence[Parses]) -> Parses:
        return Parses(*map(_joined, zip(*parts, strict=True)))

    def nodes(self) -> list[Node]:
        if hasattr(self.tree, "nodes"):
            return self.tree.nodes()
        return list(map(parse_tree, self.tree))


def _array(column: Any) -> Any:
    return column if hasattr(column, "take") else np.array(column, object)


def _joined(columns: Sequence[Any]) -> Any:
    if all(hasattr(column, "joined") for column in columns):
        return columns[0].joined(columns)
    return np.concatenate([_array(list(c) if hasattr(c, "joined") else c) for c in columns])


class Output(NamedTuple):
    """A form that a model derives, and what, if anything, explains its score."""

    derived: Form
    score: float
    rule: str | None = None
    scope: float | None = None
    hits: float | None = None
    # Whatever the model needs to list the evidence for this output, such as its rule's number.
    source: Any = None


class Step(NamedTuple):
    """A factor of a tree's probability: a rule, or the letters of an unknown root."""

    rule: str
    type: str
    morpheme: str
    count: float  # type: ignore[assignment]
    logprob: float
    unigram_logprob: float
    problem: str = ""
