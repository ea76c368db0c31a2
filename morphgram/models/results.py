"""What formalisms give back: parses of words, outputs for bases, and steps of an explanation."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from corpora_tools.penn import parse_tree
from corpora_tools.trees import Node
from morphgram.chart.trees import TreeRows
from morphgram.phonology import Form


class Parses(NamedTuple):
    """Trees of a batch, by word and then best first. A word may have none."""

    words: np.ndarray  # the index of each tree's word
    tree: Sequence[str] | TreeRows  # strings as `corpora_tools.penn.format_tree` writes them
    morphemes: Sequence[str]
    logprob: np.ndarray
    posterior: np.ndarray
    grammatical: np.ndarray

    def nodes(self) -> list[Node]:
        if isinstance(self.tree, TreeRows):
            return self.tree.nodes()
        return list(map(parse_tree, self.tree))


class Output(NamedTuple):
    """A form that a model derives, and what, if anything, explains its score."""

    derived: Form
    score: float
    rule: str | None = None
    scope: int | None = None
    hits: int | None = None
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
