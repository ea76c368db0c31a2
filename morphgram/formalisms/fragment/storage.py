"""What a fragment grammar remembers of its treebank: every subtree, and every word."""

from typing import Any, NamedTuple

import numpy as np

from corpora_tools.trees import Node, leaf_role
from morphgram.arrays.checks import check_array, check_rows
from morphgram.arrays.hashing import SEED, mix
from morphgram.arrays.kernels import lean_kernel
from morphgram.arrays.ragged import Ragged, pack_rows
from morphgram.chart.trees import CLOSE, OPEN
from morphgram.models.word import TrainingData
from morphgram.segmentation import Vocabulary
from morphgram.segmentation.tokens import EDGE, ROLES

NO_NODE = -1
NODE = np.dtype(
    [
        ("tree", "i8"),
        ("parent", "i8"),
        ("base", "i8"),  # the last child that is a node
        ("depth", "i8"),
        ("category", "i8"),
        ("head", "i8"),  # its own last leaf; for a conversion, its base's; else EDGE
        ("start", "i8"),  # its leaves, numbered through the batch
        ("end", "i8"),
        ("rule", "i8"),  # the key of its row in `Rules`
        ("key", "i8"),  # of the whole subtree
    ]
)


class Stored(NamedTuple):
    """A tree is a row of events: a token, CLOSE, or OPEN - category."""

    trees: Ragged
    counts: np.ndarray  # the weighted occurrences of each tree, within words or as one
    # The distinct pairs of a spelling and a tree, and their weights.
    spellings: list[str]
    word_trees: np.ndarray
    word_counts: np.ndarray

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Stored":
        return cls(**state)._replace(trees=Ragged(*state["trees"]))

    def check(self, vocabulary: Vocabulary, categories: int) -> None:
        events, offsets = self.trees
        check_rows(self.trees, 3, OPEN - categories + 1, ROLES * vocabulary.unknown)
        depths = np.cumsum((events <= OPEN).astype(int) - (events == CLOSE))
        if depths.min() < 0 or not np.array_equal(np.flatnonzero(depths == 0) + 1, offsets[1:]):
            raise ValueError("unbalanced trees")
        if (events[offsets[:-1]] > OPEN).any() or (
            (events[:-1] <= OPEN) & (events[1:] == CLOSE)
        ).any():
            raise ValueError("an empty node, or a leaf outside its tree")
        if set(map(type, self.spellings)) != {str} or not all(self.spellings):
            raise ValueError("bad spellings")
        check_array(self.counts, np.float64, (len(offsets) - 1,))
        check_array(self.word_trees, np.int32, (len(self.spellings),), 0, len(self.counts))
        check_array(self.word_counts, np.float64, (len(self.spellings),))


def store(
    data: TrainingData, vocabulary: Vocabulary, categories: list[str]
) -> tuple[Stored, np.ndarray]:
    """Also gives the first entry that has each of the stored words."""
    openings = {label: OPEN - number for number, label in enumerate(categories)}
    numbers: dict[Node, int] = {}
    trees: list[list[int]] = []
    children: list[list[int]] = []

    def number_of(node: Node) -> int:
        if (number := numbers.get(node)) is None:
            events, below = [openings[node[0]]], []
            for position in range(1, len(node)):
                if type(child := node[position]) is tuple:
                    below.append(number_of(child))
                    events += trees[below[-1]]
                else:
                    events.append(ROLES * vocabulary.index[child] + leaf_role(node, position))
            events.append(CLOSE)
            number = numbers[node] = len(trees)
            trees.append(events)
            children.append(below)
        return number

    words: dict[tuple[str, int], int] = {}
    rows = [words.setdefault((e.word, number_of(e.node)), len(words)) for e in data.entries]
    word_trees = np.array([tree for _, tree in words], np.int32)
    counts = np.bincount(word_trees, np.bincount(rows, data.weights), len(trees)).tolist()
    for tree in reversed(range(len(trees))):
        for child in children[tree]:
            counts[child] += counts[tree]
    spellings = [spelling for spelling, _ in words]
    word_counts = np.bincount(rows, data.preferences)
    stored = Stored(pack_rows(trees), np.array(counts), spellings, word_trees, word_counts)
    return stored, np.unique(rows, return_index=True)[1]


def leaves_of(trees: Ragged) -> Ragged:
    is_leaf = trees.values >= 0
    return Ragged(trees.values[is_leaf], np.append(0, np.cumsum(is_leaf))[trees.offsets])


def nodes_of(trees: Ragged) -> np.ndarray:
    """The nodes of some trees, each before its children."""
    nodes = np.empty(np.count_nonzero(trees.values == CLOSE), NODE)
    _walk(np.ascontiguousarray(trees.values, np.int32), nodes)
    return nodes


@lean_kernel
def _walk(events: np.ndarray, nodes: np.ndarray) -> None:
    count, current, leaves, trees, depth = 0, NO_NODE, 0, 0, 0
    for event in events:
        if event <= OPEN:
            node = nodes[count]
            node.tree, node.parent, node.base, node.depth = trees, current, NO_NODE, depth
            node.category, node.head, node.start = OPEN - event, EDGE, leaves
            node.rule = node.key = mix(SEED, node.category)
            current, count, depth = count, count + 1, depth + 1
            continue
        node = nodes[current]
        if event != CLOSE:
            node.head, node.rule, node.key = event, mix(node.rule, event), mix(node.key, event)
            leaves += 1
            continue
        node.end, depth = leaves, depth - 1
        if node.head == EDGE and nodes[node.base].start == node.start:
            node.head = nodes[node.base].head
        if depth:
            parent = nodes[node.parent]
            parent.rule, parent.key = mix(parent.rule, ~node.category), mix(parent.key, node.key)
            parent.base = current
        current, trees = node.parent, trees + (depth == 0)
