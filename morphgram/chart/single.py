"""One word at a time, in memory that is set aside once.

Setting up a batch costs many times more than parsing a word, which a Python loop would pay on each
turn. These kernels run the same chart. Each method gives None for a word that needs a batch.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from corpora_tools.trees import Node
from morphgram.arrays.kernels import bound, lean_kernel
from morphgram.chart.derivations import MAX_EVENTS, Scratch, derive, new_scratch
from morphgram.chart.grammar import Grammar
from morphgram.chart.inside import Chart, fill, new_chart
from morphgram.chart.trees import nodes_of_events
from morphgram.segmentation import Vocabulary
from morphgram.segmentation.lattice import ARC, Lattices, lay_out
from morphgram.segmentation.tokens import ROLES

# Past these, a batch's overhead no longer matters.
MAX_NODES, MAX_ARCS, MAX_TREE_EVENTS = 16, 64, 128
_UNKNOWN_ARC = 1 << 30


class OneWord:
    """Threads may share one, as a kernel holds the interpreter's lock while it uses the memory."""

    def __init__(
        self, summing: Grammar, maximising: Grammar, categories: list[str], vocabulary: Vocabulary
    ) -> None:
        self._summing, self._maximising = summing, maximising
        self._categories, self._vocabulary = categories, vocabulary
        self._chart = new_chart(summing, np.array([0, MAX_ARCS]), np.array([MAX_NODES]))
        self._arcs = np.empty(MAX_ARCS, ARC)
        self._room = (maximising, self._chart, new_scratch(), np.empty(MAX_EVENTS, np.int32))

    def logprob(self, morphemes: Sequence[str]) -> float | None:
        ids = self._numbered(morphemes)
        return None if ids is None else self._total(ids)

    def tree_of_morphemes(self, morphemes: Sequence[str]) -> tuple[Node, float] | None:
        if (ids := self._numbered(morphemes)) is None:
            return None
        events = np.empty(MAX_TREE_EVENTS, np.int32)
        return self._tree(events, *self._best_of_forms(ids, events))

    def tree_of_lattice(self, lattice: Lattices) -> tuple[Node, float] | None:
        if lattice.sizes[0] > MAX_NODES or len(lattice.arcs) > MAX_ARCS:
            return None
        events = np.empty(MAX_TREE_EVENTS, np.int32)
        count, logprob = _best(*self._room, lattice.arcs, lattice.sizes[0], events)
        return self._tree(events, count, logprob, lattice)

    @cached_property
    def _total(self) -> Any:
        return bound(_total, self._summing, self._chart, self._vocabulary.has_role, self._arcs)

    @cached_property
    def _best_of_forms(self) -> Any:
        return bound(_best_of_forms, *self._room, self._vocabulary.has_role, self._arcs)

    def _numbered(self, morphemes: Sequence[str]) -> np.ndarray | None:
        ids = list(map(self._vocabulary.index.get, morphemes))
        return np.array(ids, np.int32) if 0 < len(ids) < MAX_NODES and None not in ids else None

    def _tree(
        self, events: np.ndarray, count: int, logprob: float, lattice: Any = None
    ) -> tuple[Node, float] | None:
        if not 0 < count <= len(events):
            return None
        known, written = self._vocabulary.forms, events[:count].tolist()
        forms = [
            known[event]
            if event < _UNKNOWN_ARC
            else lattice.unknown_forms(lattice.arcs[[event - _UNKNOWN_ARC]])[0]
            for event in written
            if event >= 0
        ]
        (node,) = nodes_of_events(written, forms, self._categories)
        return node, logprob


@lean_kernel
def _total(
    grammar: Grammar, chart: Chart, has_role: np.ndarray, arcs: np.ndarray, ids: np.ndarray
) -> float:
    return fill(grammar, chart, arcs[: lay_out(has_role, ids, 0, arcs)], len(ids) + 1)


@lean_kernel
def _best(
    grammar: Grammar,
    chart: Chart,
    scratch: Scratch,
    draft: np.ndarray,
    arcs: np.ndarray,
    nodes: int,
    events: np.ndarray,
) -> tuple[int, float]:
    """Writes as many of the best tree's events as fit, with known forms in place of arcs."""
    if fill(grammar, chart, arcs, nodes) == -np.inf:
        return 0, -np.inf
    count, _, _, logprob = derive(grammar, chart, scratch, arcs, nodes, 0, draft)
    for index in range(min(count, len(events))):
        events[index] = event = draft[index]
        if event >= 0:
            logprob += arcs[event].root
            events[index] = _UNKNOWN_ARC + event if arcs[event].root else arcs[event].token // ROLES
    return count, logprob


@lean_kernel
def _best_of_forms(
    grammar: Grammar,
    chart: Chart,
    scratch: Scratch,
    draft: np.ndarray,
    has_role: np.ndarray,
    arcs: np.ndarray,
    ids: np.ndarray,
    events: np.ndarray,
) -> tuple[int, float]:
    laid = arcs[: lay_out(has_role, ids, 0, arcs)]
    return _best(grammar, chart, scratch, draft, laid, len(ids) + 1, events)
