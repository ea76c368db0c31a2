"""Reads the k best trees out of a chart of best values.

A derivation makes one choice at each step from the top down, and the best always takes the first
choice. Every other is an earlier one with a step moved to its next choice, and the best choices
after it (Lawler 1972). What that costs is known from the chart, so a heap gives them in order.
"""

import heapq
from typing import NamedTuple

import numpy as np

from morphgram.arrays.hashing import SEED, mix
from morphgram.arrays.kernels import inlined_kernel, inner_kernel, kernel
from morphgram.arrays.ragged import Ragged
from morphgram.chart.grammar import ONE_SYMBOL, TOKEN_FIRST, TOKEN_LAST, TWO_SYMBOLS, Grammar
from morphgram.chart.inside import Chart, cell_of, fill, list_terms, list_ways, new_chart
from morphgram.chart.trees import CLOSE, OPEN, Labels, TreeRows
from morphgram.segmentation.lattice import Lattices

_TOP = -1
_MAX_STEPS = 1 << 14
MAX_EVENTS = 3 * _MAX_STEPS

TREE = np.dtype([("word", "i8"), ("end", "i8"), ("logprob", "f8"), ("spelling", "f8")])
# `regret` is how much the log-probability would fall with the next choice.
_STEP = np.dtype([("rank", "i8"), ("regret", "f8")])
# A symbol still to be expanded over a span, or with `start` below 0, an event still to be written.
_ITEM = np.dtype([("start", "i8"), ("end", "i8"), ("symbol", "i8")])


class Trees(NamedTuple):
    """Trees of a batch, by word and then best first. A leaf is the number of its arc.

    `logprob` leaves out the spelling.
    """

    words: np.ndarray
    events: Ragged
    logprob: np.ndarray
    spelling: np.ndarray

    def labelled(self, labels: Labels, lattices: Lattices) -> TreeRows:
        """The same trees with tokens for leaves, so that they no longer need their lattices."""
        events, offsets = self.events
        tokens, is_leaf = events.copy(), events >= 0
        tokens[is_leaf] = lattices.arcs["token"][events[is_leaf]]
        unknown = lattices.arcs[events[tokens == labels.vocabulary.unknown_token]]
        return labels.trees(Ragged(tokens, offsets), lattices.unknown_forms(unknown))


class Scratch(NamedTuple):
    steps: np.ndarray
    stack: np.ndarray


def new_scratch() -> Scratch:
    return Scratch(np.empty(_MAX_STEPS, _STEP), np.empty(MAX_EVENTS, _ITEM))


def best_trees(grammar: Grammar, lattices: Lattices, k: int) -> Trees:
    arcs, offsets, sizes, _ = lattices
    chart = new_chart(grammar, offsets, sizes)
    trees = np.empty(k * len(sizes), TREE)
    events, count = _search(grammar, chart, new_scratch(), arcs, offsets, sizes, k, trees)
    trees = trees[:count]
    ends = np.append(0, trees["end"])
    return Trees(
        trees["word"], Ragged(events[: ends[-1]], ends), trees["logprob"], trees["spelling"]
    )


@inlined_kernel
def _list_choices(
    grammar: Grammar, chart: Chart, arcs: np.ndarray, start: int, end: int, symbol: int
) -> int:
    """Leaves in `chart.terms` the ways to expand a symbol. Those of _TOP have no rule."""
    cell, count = cell_of(start, end), 0
    if symbol == _TOP:
        for category in range(grammar.categories):
            term = chart.terms[category]
            term.via, term.value = category, grammar.top[category] * chart.values[cell, category]
        return grammar.categories
    ways, _ = list_ways(chart, arcs, start, end)
    for term in chart.terms[
        : list_terms(grammar, chart, arcs, start, end, ways, chart.scales[cell])
    ]:
        if grammar.rules[term.rule].parent == symbol:
            kept = chart.terms[count]
            kept.rule, kept.via, kept.value = term.rule, term.via, term.value
            count += 1
    group = grammar.tokens + grammar.symbols + symbol
    for index in range(grammar.groups[group], grammar.groups[group + 1]):
        rule, term = grammar.rules[index], chart.terms[count]
        term.rule, term.value = index, rule.weight * chart.values[cell, rule.key]
        count += 1
    return count


@inlined_kernel
def _choose(terms: np.ndarray, rank: int) -> tuple[int, float]:
    """The term of this rank, and the regret of taking the next instead. Spoils the values."""
    chosen, value = 0, 0.0
    for _ in range(rank + 1):
        for index in range(len(terms)):
            chosen = index if terms[index].value > terms[chosen].value else chosen
        value, terms[chosen].value = terms[chosen].value, 0.0
    runner_up = 0.0
    for term in terms:
        runner_up = max(runner_up, term.value)
    return chosen, np.log(value / runner_up)


@inner_kernel
def _push(stack: np.ndarray, size: int, start: int, end: int, symbol: int) -> int:
    item = stack[size]
    item.start, item.end, item.symbol = start, end, symbol
    return size + 1


@inner_kernel
def derive(
    grammar: Grammar,
    chart: Chart,
    scratch: Scratch,
    arcs: np.ndarray,
    nodes: int,
    chosen_steps: int,
    events: np.ndarray,
) -> tuple[int, int, int, float]:
    """Writes the tree whose first `chosen_steps` ranks are those in `scratch.steps`.

    Returns the number of events, of steps, of steps up to the last that chose among unseen rules,
    and the log-probability of the rules.
    """
    steps, stack = scratch
    size, written, step, unseen_steps, logprob = _push(stack, 0, 0, nodes - 1, _TOP), 0, 0, 0, 0.0
    while size:
        size -= 1
        start, end, symbol = stack[size].start, stack[size].end, stack[size].symbol
        if start < 0:
            events[written] = symbol
            written += 1
            continue
        if step == _MAX_STEPS:
            raise MemoryError
        if step >= chosen_steps:
            steps[step].rank = 0
        choices = chart.terms[: _list_choices(grammar, chart, arcs, start, end, symbol)]
        chosen, steps[step].regret = _choose(choices, steps[step].rank)
        step, via = step + 1, choices[chosen].via
        if symbol == _TOP:
            logprob += np.log(grammar.top[via])
            size = _push(stack, size, start, end, via)
            continue
        if symbol < grammar.categories:
            events[written] = OPEN - symbol
            written += 1
            size = _push(stack, size, -1, 0, CLOSE)
        elif symbol < grammar.categories + 2:
            unseen_steps = step
        rule = grammar.rules[choices[chosen].rule]
        logprob += np.log(rule.weight)
        if rule.shape == ONE_SYMBOL:
            size = _push(stack, size, start, end, rule.key)
        elif rule.shape == TWO_SYMBOLS:
            size = _push(stack, _push(stack, size, via, end, rule.other), start, via, rule.key)
        else:
            if rule.shape == TOKEN_FIRST:
                size = _push(stack, size, arcs[via].target, end, rule.other)
            size = _push(stack, size, -1, 0, via)
            if rule.shape == TOKEN_LAST:
                size = _push(stack, size, start, arcs[via].source, rule.other)
    return written, step, unseen_steps, logprob


@inner_kernel
def _finish(arcs: np.ndarray, first_arc: int, events: np.ndarray) -> tuple[int, int, float, float]:
    """Numbers a tree's arcs as in the batch.

    Returns hashes of the tree as shown and of the tree with its arcs, and the log-probabilities of
    its spelling and of its unknown roots.
    """
    shown, exact, spelling, roots = SEED, SEED, 0.0, 0.0
    for position in range(len(events)):
        event = events[position]
        exact = mix(exact, event)
        if event < 0:
            shown = mix(shown, event)
            continue
        arc = arcs[event]
        shown = mix(shown, arc.token)
        if arc.root:
            shown = mix(mix(mix(mix(shown, arc.item), arc.start), arc.stem_end), arc.edit)
        spelling, roots = spelling + arc.spelling, roots + arc.root
        events[position] += first_arc
    return shown, exact, spelling, roots


@inner_kernel
def _contains(hashes: np.ndarray, count: int, wanted: int) -> bool:
    found = False
    for index in range(count):
        found |= hashes[index] == wanted
    return found


@kernel
def _search(
    grammar: Grammar,
    chart: Chart,
    scratch: Scratch,
    all_arcs: np.ndarray,
    offsets: np.ndarray,
    sizes: np.ndarray,
    k: int,
    trees: np.ndarray,
) -> tuple[np.ndarray, int]:
    events, end, count = np.empty(2 * MAX_EVENTS, np.int32), 0, 0
    shown_hashes, exact_hashes = np.empty(k, np.int64), np.empty(k, np.int64)
    for word in range(len(sizes)):
        arcs = all_arcs[offsets[word] : offsets[word + 1]]
        if fill(grammar, chart, arcs, sizes[word]) == -np.inf:
            continue
        # A derivation is (the one that it departs from, at which step, for which rank).
        derivations, heap, found = [(0, 0, 0)], [(0.0, 0)], 0
        while heap:
            regret, current = heapq.heappop(heap)
            departure = derivations[current][1]
            for step in range(departure + 1):
                scratch.steps[step].rank = 0
            ancestor = current
            while ancestor:
                ancestor, step, rank = derivations[ancestor]
                scratch.steps[step].rank = max(scratch.steps[step].rank, rank)
            if end + MAX_EVENTS > len(events):
                events = _doubled(events)
            written, steps, unseen_steps, logprob = derive(
                grammar, chart, scratch, arcs, sizes[word], departure + 1, events[end:]
            )
            shown, exact, spelling, roots = _finish(
                arcs, offsets[word], events[end : end + written]
            )
            if not _contains(shown_hashes, found, shown):
                shown_hashes[found], exact_hashes[found] = shown, exact
                end, tree = end + written, trees[count]
                tree.word, tree.end, tree.logprob, tree.spelling = (
                    word,
                    end,
                    logprob + roots,
                    spelling,
                )
                found, count = found + 1, count + 1
                if found == k:
                    break
            elif _contains(exact_hashes, found, exact):
                # A seen rule was reached again as an unseen one. No later step can undo that.
                steps = unseen_steps
            for step in range(departure, steps):
                if scratch.steps[step].regret < np.inf:
                    heapq.heappush(heap, (regret + scratch.steps[step].regret, len(derivations)))
                    derivations.append((current, step, scratch.steps[step].rank + 1))
    return events, count


@kernel
def _doubled(events: np.ndarray) -> np.ndarray:
    larger = np.empty(2 * len(events), np.int32)
    for index in range(len(events)):
        larger[index] = events[index]
    return larger
