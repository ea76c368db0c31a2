"""The graph in which the search keeps one word's readings.

A node is a token that starts at some letter. An arc leads from it to the next node, by one edit.
Node 0 is the end of the word.
"""

from typing import NamedTuple

import numpy as np

from morphgram.arrays.kernels import inlined_kernel

NONE = -1
NODES, ARCS, TAILS, MATCHES, TURN = range(5)
# A lower bound, in nats, on what any further morpheme costs. It only prunes the search.
_LEAST_MORPHEME_COST = 2.0

NODE = np.dtype(
    [
        ("start", "i8"),
        ("token", "i8"),
        ("is_silent", "i8"),  # an affix that its edit deletes whole
        ("next_here", "i8"),  # another node with the same start
        ("last_arc", "i8"),
        ("best_arc", "i8"),
        ("ahead", "f8"),  # the best score from here to the end
        ("behind", "f8"),  # the best score from the start to here
        ("prior", "f8"),  # a guess at the cost of the token itself
        ("number", "i8"),
    ]
)
ARC = np.dtype(
    [
        ("target", "i8"),
        ("previous", "i8"),  # another arc from the same node
        ("stem_end", "i8"),
        ("edit", "i8"),
        ("spelling", "f8"),
        ("root", "f8"),
        ("score", "f8"),  # those two and the order model's
    ]
)
# A way in which an unknown root could end, wherever it starts.
TAIL = np.dtype([*ARC.descr, ("known_lengths", "i8")])
PLACE = np.dtype([("last_node", "i8"), ("best", "f8"), ("letters", "f8"), ("is_capital", "i8")])
# What is known of the letters before some place once an edit is undone: their `Graph.matches`, and
# the price of ending an unknown root so. It holds only for the word whose turn it is.
STEM = np.dtype(
    [
        ("turn", "i4"),
        ("first", "i4"),
        ("last", "i4"),
        ("is_priced", "i4"),
        ("known_lengths", "i8"),
        ("ending", "f8"),
    ]
)
MATCH = np.dtype([("start", "i4"), ("form", "i4")])


class Graph(NamedTuple):
    nodes: np.ndarray
    arcs: np.ndarray
    tails: np.ndarray
    places: np.ndarray
    stems: np.ndarray  # by place and edit
    matches: np.ndarray
    sizes: np.ndarray


def new_graph(letters: int, edits: int) -> Graph:
    room = 512 * (letters + 1)
    return Graph(
        np.empty(room, NODE),
        np.empty(8 * room, ARC),
        np.empty(room, TAIL),
        np.empty(letters + 1, PLACE),
        np.zeros((letters + 1, edits), STEM),
        np.empty(8 * room, MATCH),
        np.zeros(5, np.int64),
    )


@inlined_kernel
def cutoff(graph: Graph, start: int, beam: float) -> float:
    """What a reading of the letters from `start` on must score to stay.

    It competes with the others of those letters, and with any reading of the whole word found so
    far, since the letters before it can only cost more.
    """
    whole = graph.places[0].best + (_LEAST_MORPHEME_COST if start else 0)
    return max(graph.places[start].best, whole) - beam


@inlined_kernel
def add_node(graph: Graph, start: int, token: int, is_silent: bool, prior: float) -> int:
    index = graph.sizes[NODES]
    graph.sizes[NODES] += 1
    node, place = graph.nodes[index], graph.places[start]
    node.start, node.token, node.is_silent, node.prior = start, token, is_silent, prior
    node.next_here, node.last_arc, node.best_arc = place.last_node, NONE, NONE
    node.ahead = node.behind = -np.inf
    place.last_node = index
    return index


@inlined_kernel
def add_arc(
    graph: Graph,
    start: int,
    token: int,
    prior: float,
    target: int,
    stem_end: int,
    edit: int,
    spelling: float,
    root: float,
    score: float,
) -> None:
    # A full graph takes no more: only a word that repeats one syllable many times gets there.
    if graph.sizes[NODES] == len(graph.nodes) or graph.sizes[ARCS] == len(graph.arcs):
        return
    place, is_silent = graph.places[start], start == graph.nodes[target].start
    source = place.last_node
    while source != NONE and (
        graph.nodes[source].token != token or graph.nodes[source].is_silent != is_silent
    ):
        source = graph.nodes[source].next_here
    if source == NONE:
        source = add_node(graph, start, token, is_silent, prior)
    node, index = graph.nodes[source], graph.sizes[ARCS]
    graph.sizes[ARCS] += 1
    arc = graph.arcs[index]
    arc.target, arc.previous, arc.stem_end, arc.edit = target, node.last_arc, stem_end, edit
    arc.spelling, arc.root, arc.score = spelling, root, score
    node.last_arc = index
    if score + graph.nodes[target].ahead > node.ahead:
        node.ahead, node.best_arc = score + graph.nodes[target].ahead, index
        place.best = max(place.best, node.ahead + prior)
