"""What a formalism may add to its base class. Each protocol opens one more command to it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, runtime_checkable

import numpy as np

from corpora_tools.trees import Node
from morphgram.models.results import Output, Step

if TYPE_CHECKING:
    from morphgram.segmentation import Words


@runtime_checkable
class Sampler(Protocol):
    """What a word model adds to be sampled from."""

    def sample(self, n: int, *, seed: int | None, max_length: int) -> list[str]:
        """`n` words of at most `max_length` symbols. Morphemes are joined with +."""


@runtime_checkable
class TreeSampler(Protocol):
    def sample_trees(
        self, n: int, *, seed: int | None, max_length: int
    ) -> tuple[list[str], list[str]]:
        """The words that `sample` gives, and their bracketed trees."""


@runtime_checkable
class Incremental(Protocol):
    """What a word model adds to serve `surprisal`."""

    def prefix_logprobs(self, words: Words) -> np.ndarray:
        """For each word in turn: the log-probability that a word begins with its first unit, with
        its first two, and so on; and then that of the word itself. `WordModel.units` has the units.
        """


@runtime_checkable
class Explaining(Protocol):
    """What a parser adds to serve `explain`."""

    def steps(self, tree: Node) -> list[Step]:
        """The factors of a tree's probability, from the top down."""


@runtime_checkable
class Evidenced(Protocol):
    """What a pair model adds to serve `wug --explain`."""

    def evidence(self, outputs: Sequence[Output], most: int) -> list[tuple[str | None, str | None]]:
        """For each output, what speaks for it and what against: up to `most` items of each."""


@runtime_checkable
class Notated(Protocol):
    """What a model adds to serve `show --format grammar`."""

    def to_text(self) -> str:
        """The whole model in its notation."""
