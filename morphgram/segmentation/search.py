"""Finds the ways in which a spelling can be read as morphemes.

The search runs from the end of the word to its start, because a morpheme's spelling depends on the
one that follows.
"""

from typing import NamedTuple

import numpy as np

from corpora_tools.trees import PREFIX, ROOT, SUFFIX
from morphgram.arrays.kernels import inlined_kernel, inner_kernel
from morphgram.arrays.ragged import Ragged
from morphgram.segmentation.graph import (
    ARCS,
    MATCHES,
    NODES,
    NONE,
    TAILS,
    TURN,
    Graph,
    add_arc,
    add_node,
    cutoff,
)
from morphgram.segmentation.morpheme_index import MorphemeIndex, match_forms
from morphgram.segmentation.order import Order, follows
from morphgram.segmentation.roots import BOUNDARY, ending_logprob, letter_logprob
from morphgram.segmentation.spelling import (
    Boundary,
    Spelling,
    candidate_row,
    edit_probability,
    extend_ending,
    has_undergone,
    inserted_letter,
    pair_share,
)
from morphgram.segmentation.spelling_changes import NO_EDIT, is_separator
from morphgram.segmentation.tokens import EDGE, ROLES

# A lower bound, in nats, on what an unknown root's letters cost. It only prunes the search.
_LEAST_ROOT_COST = 6.0
# An unknown root undergoes no edit less likely than this.
_RAREST_NOVEL_EDIT = np.log(0.01)
# An affix whose letters are all deleted could stand anywhere, so its beam is this much narrower.
_SILENT_BEAM = 0.6
# Nor is a whole affix replaced, as -able by -ible, where that is less likely than this.
_RAREST_REPLACEMENT = 0.03
# An affix has no letters only before a morpheme that has left it none this often.
_LEAST_SILENT_SHARE = 0.5
# In nats, what it costs to read a form with the wrong capital where the right one exists. A word on
# its own is taken as typed. Within a word the grammar may decide, as German Armut is from arm.
_MISMATCH_ALONE, _MISMATCH_WITHIN = 20.0, 2.0


class Search(NamedTuple):
    morphemes: MorphemeIndex
    spelling: Spelling
    order: Order


@inlined_kernel
def _stem_end(inserted: Ragged, edit: int, word: np.ndarray, end: int, initial: int) -> int:
    """Where the stem ends if the edit's inserted letters stand just before `end`."""
    first = inserted.offsets[edit]
    stem_end = end - (inserted.offsets[edit + 1] - first)
    if stem_end < 0:
        return NONE
    previous = word[stem_end - 1] if stem_end else 0
    for index in range(end - stem_end):
        code = inserted.values[first + index]
        if word[stem_end + index] != inserted_letter(code, previous, initial):
            return NONE
    return stem_end


@inner_kernel
def _is_licensed(spelling: Spelling, boundary: Boundary, edit: int, is_silent: bool) -> bool:
    """Whether a morpheme may lose all its letters here, by an edit that it has undergone before.

    To leave nothing must be usual for these very two. A root may show its own allomorph anywhere,
    as one with a changed first vowel does.
    """
    if is_silent:
        return pair_share(spelling, boundary, edit) >= _LEAST_SILENT_SHARE
    return (
        boundary.left % ROLES == ROOT
        or edit_probability(spelling, boundary, edit) >= _RAREST_REPLACEMENT
    )


@inlined_kernel
def _extend(
    search: Search, graph: Graph, word: np.ndarray, target: int, end: int, beam: float
) -> None:
    """Adds an arc for each known morpheme, and a tail for each edit, that can end at `end`."""
    morphemes, spelling, order = search
    deleted, node = spelling.deleted, graph.nodes[target]
    right, initial = node.token, word[node.start] if node.start < len(word) else 0
    unknown_bound = node.ahead + morphemes.forms[-1].as_root - _LEAST_ROOT_COST
    row = candidate_row(spelling, right, initial)
    for candidate in range(spelling.candidates.offsets[row], spelling.candidates.offsets[row + 1]):
        edit = spelling.candidates.values[candidate]
        stem_end = _stem_end(spelling.inserted, edit, word, end, initial)
        if stem_end == NONE:
            continue
        stem = graph.stems[stem_end, edit]
        if stem.turn != graph.sizes[TURN]:
            match_forms(morphemes, deleted, graph, word, stem_end, edit)
        first, last = deleted.offsets[edit], deleted.offsets[edit + 1]
        for index in range(stem.first, stem.last):
            start, form = graph.matches[index].start, graph.matches[index].form
            own, kept = morphemes.forms[form], stem_end - start
            # To be halved or replaced, a morpheme must have been so before, unless the edit is
            # regular and leaves enough. Otherwise other words' changes let `de` spell don+ize.
            is_drastic = (
                not morphemes.edits_are_free
                and (kept == 0 or 2 * (end - start) <= kept + last - first)
                and not (spelling.is_regular[candidate] and kept > 2)
            )
            for role in range(ROLES):
                prior = (
                    own.as_root
                    if role == ROOT
                    else own.as_prefix
                    if role == PREFIX
                    else own.as_suffix
                )
                if (
                    prior == -np.inf
                    or (role == SUFFIX and start == 0)
                    or (role == PREFIX and right == EDGE)
                    or (start == end and (role == ROOT or node.is_silent or end < node.start))
                ):
                    continue
                token = ROLES * form + role
                if is_drastic and not (
                    order.is_followed[token] and has_undergone(spelling, token, edit)
                ):
                    continue
                needed = cutoff(graph, start, beam if start < end else _SILENT_BEAM * beam)
                needed -= prior + node.ahead
                score = np.log(follows(order, token, right)) if needed < 0 else needed
                if score <= needed:
                    continue
                ending = extend_ending(0, word, start, stem_end)
                ending = extend_ending(ending, deleted.values, first, last)
                boundary = Boundary(token, ending, right, np.int64(initial))  # type: ignore[arg-type]
                spelled = np.log(edit_probability(spelling, boundary, edit))
                if own.capital == 1 - graph.places[start].is_capital:
                    spelled -= _MISMATCH_ALONE if end - start == len(word) else _MISMATCH_WITHIN
                score += spelled
                if score <= needed:
                    continue
                if (
                    is_drastic
                    and kept == 0
                    and not _is_licensed(spelling, boundary, edit, start == end)
                ):
                    continue
                add_arc(graph, start, token, prior, target, stem_end, edit, spelled, 0.0, score)
        if (
            spelling.is_regular[candidate]
            and not node.is_silent
            and unknown_bound > cutoff(graph, 0, beam)
            and stem_end >= min(morphemes.shortest_stem, len(word))
            and (right != morphemes.unknown_token or end < node.start)
            and (right != EDGE or edit == NO_EDIT)
        ):
            _add_tail(search, graph, word, target, stem_end, edit, initial)


@inlined_kernel
def _add_tail(
    search: Search,
    graph: Graph,
    word: np.ndarray,
    target: int,
    stem_end: int,
    edit: int,
    initial: int,
) -> None:
    morphemes, spelling, order = search
    if graph.sizes[TAILS] == len(graph.tails):
        return
    letters, right = spelling.deleted.values, graph.nodes[target].token
    first, last = spelling.deleted.offsets[edit], spelling.deleted.offsets[edit + 1]
    ending = extend_ending(extend_ending(0, word, 0, stem_end), letters, first, last)
    boundary = Boundary(morphemes.unknown_token, ending, right, np.int64(initial))  # type: ignore[arg-type]
    spelled = np.log(edit_probability(spelling, boundary, edit))
    if spelled < _RAREST_NOVEL_EDIT and edit != NO_EDIT:
        return
    stem, tail = graph.stems[stem_end, edit], graph.tails[graph.sizes[TAILS]]
    if not stem.is_priced:
        second_last = word[stem_end - 2] if stem_end > 1 else BOUNDARY
        stem.is_priced = True
        stem.ending = ending_logprob(
            morphemes.root_table, second_last, word[stem_end - 1], letters, first, last
        )
    graph.sizes[TAILS] += 1
    tail.target, tail.stem_end, tail.edit = target, stem_end, edit
    tail.known_lengths, tail.spelling = stem.known_lengths, spelled
    tail.root = graph.places[stem_end].letters + stem.ending
    tail.score = tail.spelling + np.log(follows(order, morphemes.unknown_token, right))


@inlined_kernel
def _start_unknown_roots(
    search: Search, graph: Graph, word: np.ndarray, start: int, beam: float
) -> None:
    """Adds an arc for each unknown root from here to a tail."""
    morphemes, table = search.morphemes, search.morphemes.root_table
    # Only the first two letters are priced otherwise than in the running sum over the whole word.
    opening = letter_logprob(table, BOUNDARY, BOUNDARY, word[start])
    if start + 1 < len(word):
        opening += letter_logprob(table, BOUNDARY, word[start], word[start + 1])
    opening -= graph.places[min(start + 2, len(word))].letters
    limit = start
    while limit < len(word) and not is_separator(word[limit]):
        limit += 1
    prior, (mean, leeway) = morphemes.forms[-1].as_root, morphemes.plausibility
    deleted = search.spelling.deleted.offsets
    for tail in graph.tails[: graph.sizes[TAILS]]:
        length, root = tail.stem_end - start, opening + tail.root
        score = tail.score + root
        if score + prior + graph.nodes[tail.target].ahead <= cutoff(graph, start, beam):
            continue
        # Letters that an edit restores were not typed, so they cannot make up for odd ones.
        symbols = length + 1 + (deleted[tail.edit + 1] > deleted[tail.edit])
        is_plausible = length >= morphemes.shortest_stem and tail.stem_end <= limit
        is_plausible = is_plausible and root >= symbols * mean - np.sqrt(symbols) * leeway
        # Any word may be one unknown root; but gibberish must not pass for a well-formed base.
        if (is_plausible or length == len(word)) and not tail.known_lengths >> min(length, 62) & 1:
            add_arc(
                graph, start, morphemes.unknown_token, prior, tail.target,
                tail.stem_end, tail.edit, tail.spelling, root, score,
            )  # fmt: skip


@inner_kernel
def explore(search: Search, graph: Graph, word: np.ndarray, beam: float) -> None:
    """Fills the graph, dropping what falls `beam` behind the best reading of the same letters."""
    letters, second_last, last = 0.0, BOUNDARY, BOUNDARY
    for start in range(len(word) + 1):
        place = graph.places[start]
        place.last_node, place.best, place.letters = NONE, -np.inf, letters
        if start < len(word):
            letters += letter_logprob(search.morphemes.root_table, second_last, last, word[start])
            second_last, last = last, word[start]
    graph.sizes[NODES] = graph.sizes[ARCS] = graph.sizes[TAILS] = graph.sizes[MATCHES] = 0
    graph.sizes[TURN] += 1
    graph.nodes[add_node(graph, len(word), EDGE, False, 0.0)].ahead = 0.0
    for start in range(len(word), -1, -1):
        if start < len(word) and graph.sizes[TAILS]:
            _start_unknown_roots(search, graph, word, start, beam)
        gap = start
        while 0 < gap < len(word) and is_separator(word[gap - 1]):
            gap -= 1
        # Silent nodes are made by the first pass, so they need a second.
        for is_silent in range(2 if start else 0):
            target = graph.places[start].last_node
            while target != NONE:
                node = graph.nodes[target]
                is_alive = node.ahead + node.prior > cutoff(graph, start, beam)
                if node.is_silent == is_silent and is_alive:
                    _extend(search, graph, word, target, start, beam)
                    if 0 < gap < start:
                        _extend(search, graph, word, target, gap, beam)
                target = node.next_here
