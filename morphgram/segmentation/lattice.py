"""Lattices: all the likely readings of each word of a batch, as graphs of tokens."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from morphgram.arrays.kernels import inner_kernel, kernel
from morphgram.arrays.ragged import Ragged, offsets_of, pack_text, ranges, unpack_text
from morphgram.segmentation.graph import ARCS, NONE, Graph, new_graph
from morphgram.segmentation.order import Order, follows
from morphgram.segmentation.script import Script
from morphgram.segmentation.search import Search, explore
from morphgram.segmentation.tokens import EDGE, ROLES, SEPARATORS
from morphgram.segmentation.words import Words

# Readings this far below the best, in nats of the rough order model, are dropped.
BEAM = 9.0
# A chart is cubic in the nodes, so the beam narrows until there are at most this many.
MAX_NODES = 160

ARC = np.dtype(
    [
        ("source", "i4"),
        ("target", "i4"),
        ("token", "i4"),
        ("is_best", "i4"),  # on the order model's best path
        ("spelling", "f8"),  # log-probability of the edit, and the allowance for a new root
        ("root", "f8"),  # log-probability of an unknown root's letters
        # An unknown root is these letters of the word and what the edit deleted.
        ("start", "i4"),
        ("stem_end", "i4"),
        ("edit", "i4"),
        ("word", "i4"),
        # Where the morphemes are settled: the unknown form or stored subtree that it stands for.
        ("item", "i8"),
    ]
)


class Lattices(NamedTuple):
    """Word i has `arcs[offsets[i]:offsets[i + 1]]`, sorted by source.

    Its paths run from node 0 to node `sizes[i] - 1`, through rising numbers.
    """

    arcs: np.ndarray
    offsets: np.ndarray
    sizes: np.ndarray
    # Gives the forms of the unknown roots on some of the arcs.
    unknown_forms: Callable[[np.ndarray], list[str]]


def linear_lattices(words: Words) -> Lattices:
    """One path of forms for each word, with an arc for each role that a form has."""
    vocabulary = words.segmenter.vocabulary
    arcs, offsets = np.zeros(ROLES * len(words.ids), ARC), np.zeros(len(words) + 1, np.int64)
    _lay_out_each(vocabulary.has_role, Ragged(words.ids, words.offsets), arcs, offsets)
    arcs = arcs[: offsets[-1]]
    if words.unknown_forms:
        unknown = np.flatnonzero(arcs["token"] == vocabulary.unknown_token)
        arcs["root"][unknown] = words.unknown_logprobs
        arcs["item"][unknown] = np.arange(len(unknown))
    return Lattices(
        arcs,
        offsets,
        words.lengths + 1,
        lambda chosen: [words.unknown_forms[index] for index in chosen["item"].tolist()],
    )


@inner_kernel
def lay_out(has_role: np.ndarray, ids: np.ndarray, word: int, arcs: np.ndarray) -> int:
    """Writes the arcs of one word's forms, and returns how many there are."""
    count = 0
    for position in range(len(ids)):
        for role in range(ROLES):
            if has_role[ids[position], role]:
                arc = arcs[count]
                arc.source, arc.target, arc.word = position, position + 1, word
                arc.token, arc.spelling, arc.root = ROLES * ids[position] + role, 0.0, 0.0
                count += 1
    return count


@kernel
def _lay_out_each(
    has_role: np.ndarray, words: Ragged, arcs: np.ndarray, offsets: np.ndarray
) -> None:
    for word in range(len(offsets) - 1):
        ids = words.values[words.offsets[word] : words.offsets[word + 1]]
        offsets[word + 1] = offsets[word] + lay_out(has_role, ids, word, arcs[offsets[word] :])


def raw_lattices(
    search: Search,
    script: Script,
    spellings: Sequence[str],
    beam: float,
) -> Lattices:
    folded = script.keys(spellings)
    words, graph = (
        pack_text(folded),
        new_graph(max(map(len, folded), default=0), len(search.spelling.deleted.offsets) - 1),
    )
    capitals = np.zeros(len(words.values), bool)
    if script.case is not None and not "".join(spellings).islower():
        typed = pack_text([word.strip(SEPARATORS) or word for word in spellings]).values
        capitals = np.isin(
            typed, [c for c in np.flatnonzero(np.bincount(typed)) if chr(c).isupper()]
        )
    offsets, sizes = np.zeros(len(folded) + 1, np.int64), np.zeros(len(folded), np.int64)
    arcs, done = np.empty(16 * len(folded) + 256, ARC), 0
    while (done := _fill(search, graph, words, capitals, beam, done, arcs, offsets, sizes)) < len(
        folded
    ):
        arcs = np.concatenate([arcs, np.empty_like(arcs)])

    def unknown_forms(chosen: np.ndarray) -> list[str]:
        return script.lower_all(
            unpack_text(unknown_letters(chosen, words, search.spelling.deleted))
        )

    return Lattices(arcs[: offsets[-1]], offsets, sizes, unknown_forms)


def unknown_letters(arcs: np.ndarray, words: Ragged, deleted: Ragged) -> Ragged:
    """Those of the unknown root on each arc: some of its word's, and what its edit deleted."""
    restored = deleted.offsets[arcs["edit"]]
    starts = words.offsets[arcs["word"]] + arcs["start"], len(words.values) + restored
    lengths = arcs["stem_end"] - arcs["start"], deleted.offsets[arcs["edit"] + 1] - restored
    _, places = ranges(np.column_stack(starts).ravel(), np.column_stack(lengths).ravel())
    return Ragged(np.append(words.values, deleted.values)[places], offsets_of(np.add(*lengths)))


@kernel
def _fill(
    search: Search,
    graph: Graph,
    words: Ragged,
    capitals: np.ndarray,
    beam: float,
    first: int,
    arcs: np.ndarray,
    offsets: np.ndarray,
    sizes: np.ndarray,
) -> int:
    """Writes lattices from word `first` on, and returns the word at which `arcs` ran out."""
    sequence = np.empty(len(graph.nodes), np.int64)
    for word in range(first, len(sizes)):
        letters = words.values[words.offsets[word] : words.offsets[word + 1]]
        for place in range(len(letters)):
            graph.places[place].is_capital = capitals[words.offsets[word] + place]
        graph.places[len(letters)].is_capital = False
        explore(search, graph, letters, beam)
        if offsets[word] + graph.sizes[ARCS] > len(arcs):
            return word
        count, best = _score_from_start(search.order, graph, len(letters), sequence)
        offsets[word + 1], sizes[word] = offsets[word], 0
        if best != NONE:
            sizes[word], threshold = _prune(graph, sequence[:count], best, beam)
            written = _write_arcs(
                graph, sequence[:count], best, threshold, word, arcs[offsets[word] :]
            )
            offsets[word + 1] += written
    return len(sizes)


@inner_kernel
def _score_from_start(
    order: Order, graph: Graph, letters: int, sequence: np.ndarray
) -> tuple[int, int]:
    """Lists the reachable nodes in order. Returns their count, and the best first node."""
    count, best, best_score = 0, NONE, -np.inf
    for start in range(letters + 1):
        for is_silent in (1, 0):
            index = graph.places[start].last_node
            while index != NONE:
                node = graph.nodes[index]
                if start == 0 and node.token != EDGE:
                    node.behind = np.log(follows(order, EDGE, node.token))
                    if node.behind + node.ahead > best_score:
                        best, best_score = index, node.behind + node.ahead
                if node.is_silent == is_silent and node.behind > -np.inf:
                    sequence[count] = index
                    count += 1
                    leaving = node.last_arc
                    while leaving != NONE:
                        arc = graph.arcs[leaving]
                        target = graph.nodes[arc.target]
                        target.behind = max(target.behind, node.behind + arc.score)
                        leaving = arc.previous
                index = node.next_here
    return count, best


@inner_kernel
def _prune(graph: Graph, sequence: np.ndarray, best: int, beam: float) -> tuple[int, float]:
    """Numbers the nodes that stay. Returns how many there are, and the least score of a path."""
    best_score = graph.nodes[best].behind + graph.nodes[best].ahead
    while True:
        size, on_best_path = 1, best
        for index in sequence:
            node = graph.nodes[index]
            node.number = NONE
            if index == on_best_path or node.behind + node.ahead > best_score - beam:
                # No morpheme comes before the first, so the first nodes can all be one.
                node.number = size if node.start else 0
                size += node.start > 0
            if index == on_best_path and node.token != EDGE:
                on_best_path = graph.arcs[node.best_arc].target
        if size <= MAX_NODES or beam < 0:
            return size, best_score - beam
        beam = 0.8 * beam - 0.01


@inner_kernel
def _write_arcs(
    graph: Graph, sequence: np.ndarray, best: int, threshold: float, word: int, arcs: np.ndarray
) -> int:
    written = 0
    for index in sequence:
        node = graph.nodes[index]
        leaving = node.last_arc if node.number != NONE else NONE
        while leaving != NONE:
            arc = graph.arcs[leaving]
            target = graph.nodes[arc.target]
            is_best = index == best and leaving == node.best_arc
            is_likely = node.behind + arc.score + target.ahead > threshold
            if is_best or (is_likely and target.number != NONE):
                out = arcs[written]
                written += 1
                out.source, out.target, out.token = node.number, target.number, node.token
                out.is_best, out.spelling, out.root = is_best, arc.spelling, arc.root
                out.start, out.stem_end, out.edit = node.start, arc.stem_end, arc.edit
                out.word, out.item = word, 0
                best = arc.target if is_best else best
            leaving = arc.previous
    return written
