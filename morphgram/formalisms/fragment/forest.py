"""The candidate trees of words whose morphemes are settled, and the evidence for each."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from morphgram.arrays.keys import Index, joint_keys, row_keys, span_keys, text_keys
from morphgram.arrays.loglinear import Feature, Ranker, indicator, measure, pack_digits
from morphgram.arrays.ragged import Ragged, offsets_of, ranks_within, row_numbers, take_rows
from morphgram.arrays.ranking import Parts, distinct_rows, shares_of
from morphgram.formalisms.fragment.grammar import Fragments
from morphgram.formalisms.fragment.memory import Memory, magnitude
from morphgram.formalisms.fragment.results import best_rows
from morphgram.formalisms.fragment.storage import NO_NODE, NODE, nodes_of
from morphgram.segmentation import Words
from morphgram.segmentation.lattice import Lattices

# The trees of this many of a word's best derivations are reranked.
RERANKED = 4
# One stored compound may have a vast number of derivations, so the search for more trees must end.
MAX_DERIVATIONS_PER_TREE = 256
ENOUGH_DERIVATIONS = 20_000
# What the weights are before any learning.
PRIOR = {"grammar": 1.0}
# What features call a step that adds no affix. `Memory.symbols` gives no affix this number.
_CONVERSION = 2


class Forest(NamedTuple):
    """Distinct trees, by word."""

    words: np.ndarray
    trees: Ragged
    nodes: np.ndarray
    logprob: np.ndarray
    is_reranked: np.ndarray

    def take(self, rows: np.ndarray) -> "Forest":
        trees = take_rows(self.trees, rows)
        return Forest(
            self.words[rows], trees, nodes_of(trees), self.logprob[rows], self.is_reranked[rows]
        )


def grow(fragments: Fragments, lattices: Lattices, k: int) -> Forest:
    """The trees to rerank and, if a word has that many, k - 1 more."""
    derivations = RERANKED + 2 * (k - 1)
    while True:
        words, trees = fragments.derive(lattices, derivations)
        nodes = nodes_of(trees)
        distinct = Index(joint_keys(words, nodes["key"][nodes["parent"] == NO_NODE])).distinct()
        has_more = np.bincount(words) == derivations
        further = distinct[ranks_within(words)[distinct] >= RERANKED]
        is_short = has_more & (np.bincount(words[further], minlength=len(has_more)) < k - 1)
        enough = min(MAX_DERIVATIONS_PER_TREE * k, ENOUGH_DERIVATIONS)
        if not is_short.any() or derivations >= enough:
            break
        derivations *= 2
    is_reranked = ranks_within(words) < RERANKED
    kept = np.sort(
        np.append(distinct[is_reranked[distinct]], further[ranks_within(words[further]) < k - 1])
    )
    if len(kept) < len(words):
        trees = take_rows(trees, kept)
        nodes = nodes_of(trees)
    return Forest(words[kept], trees, nodes, fragments.logprobs(nodes), is_reranked[kept])


def ranked_trees(
    memory: Memory, ranker: Ranker, words: Words, k: int
) -> tuple[np.ndarray, Ragged, np.ndarray, np.ndarray]:
    """The word, events, logprob and posterior of each of the k best trees of each word."""
    # Words that differ only in their unknown roots have the same trees, unless a lexicon lists one.
    # In format 1 their letters' prices broke ties between derivations, by rounding, and still do.
    if memory.lexicon.forms or memory.script.case is None:
        keys, searched = text_keys(words.morphemes), words
    else:
        keys = row_keys(Ragged(words.ids, words.offsets))
        searched = replace(words, unknown_logprobs=np.zeros(len(words.unknown_forms)))
    firsts, kinds = distinct_rows(keys)
    unlike = searched.select(np.bincount(firsts, None, len(words)) > 0)
    lattices = memory.fragments.lattices(unlike)
    forest = grow(memory.fragments, lattices, k)
    totals = memory.fragments.log_totals(lattices) - unlike.root_logprob
    posterior = np.exp(forest.logprob - totals[forest.words])
    posterior = _reranked(memory, ranker, forest, unlike, posterior)
    best = best_rows(forest.words, posterior, k)
    by_kind = Ragged(best, offsets_of(np.bincount(forest.words[best], None, len(firsts))))
    rows = take_rows(by_kind, kinds)
    owners = row_numbers(rows)
    logprob = forest.logprob[rows.values] + words.root_logprob[owners]
    return owners, take_rows(forest.trees, rows.values), logprob, posterior[rows.values]


def _reranked(
    memory: Memory, ranker: Ranker, forest: Forest, words: Words, posterior: np.ndarray
) -> np.ndarray:
    # The ranker only moves probability among the trees that it was trained to compare.
    owners = forest.words
    groups = np.where(forest.is_reranked, owners, len(words))
    shares = shares_of(ranker, tree_features(memory, forest, words), groups)
    reranked = shares * np.bincount(groups, posterior)[groups]
    # No further tree may pass the best of those, nor one that was found before it. Otherwise the
    # first trees would depend on k.
    ceiling = np.zeros(len(words) + 1)
    np.maximum.at(ceiling, groups, np.minimum(reranked, 1))
    posterior = np.minimum(np.where(forest.is_reranked, reranked, posterior), ceiling[owners])
    further = np.flatnonzero(~forest.is_reranked)
    places = ranks_within(owners[further])
    for place in range(1, places.max(initial=0) + 1):
        rows = further[places == place]
        posterior[rows] = np.minimum(posterior[rows], posterior[rows - 1])
    return posterior


def tree_features(memory: Memory, forest: Forest, words: Words) -> list[Parts]:
    nodes, each = forest.nodes, np.arange(len(forest.words))
    is_top = nodes["parent"] == NO_NODE
    starts = nodes["start"] - nodes["start"][is_top][nodes["tree"]]
    # A word's trees have many subtrees in common.
    firsts, used = distinct_rows(forest.words[nodes["tree"]], nodes["key"], starts, is_top)
    return [
        Parts.whole(len(each), [measure("grammar", each, forest.logprob)]),
        Parts(nodes["tree"], used, _of_nodes(memory, forest, words, firsts, used)),
    ]


def _of_nodes(
    memory: Memory, forest: Forest, words: Words, firsts: np.ndarray, used: np.ndarray
) -> Iterator[Feature]:
    """Of the nodes `firsts`, among which each node's own is at `used`."""
    nodes = {name: forest.nodes[name][firsts] for name in NODE.names or ()}
    owners, trees = np.arange(len(firsts)), nodes["tree"]
    base = np.append(used, NO_NODE)[nodes["base"]]
    forms = memory.form_keys[words.ids]
    forms[words.is_unknown] = text_keys(memory.script.keys(words.unknown_forms))
    tops = np.flatnonzero(nodes["parent"] == NO_NODE)
    origins = forest.nodes["start"][forest.nodes["parent"] == NO_NODE]
    shift = (words.offsets[forest.words] - origins)[trees]
    run = memory.runs.rows(span_keys(forms, nodes["start"] + shift, nodes["end"] + shift))
    label, head = memory.category_keys[nodes["category"]], memory.symbols(nodes["head"])
    count = np.minimum(magnitude(memory.runs["count"][run]), 3)
    is_stored = memory.fragments.by_tree.first(nodes["key"]) >= 0
    listed_labels = memory.runs["listed labels"][run]
    length = nodes["end"] - nodes["start"]
    converts = (base != NO_NODE) & (length[base] == length)
    is_top, is_leaf = nodes["parent"] == NO_NODE, base == NO_NODE
    known = pack_digits((count > 0, 2), (listed_labels != 0, 2))
    step = np.where(converts, _CONVERSION, head)

    def below(column: np.ndarray) -> np.ndarray:
        return np.append(column, 0)[base]

    # Saved weights are keyed by these names and values, so neither may ever change.
    yield indicator("stored", owners, is_stored, count, known, is_top, is_leaf, converts)
    yield indicator("affix pair", owners, step, below(head))
    yield indicator("affix triple", owners, step, below(head), below(below(head)))
    yield indicator("rule", owners, step, label, below(label))
    yield indicator("rule, affix below", owners, step, label, below(label), below(step))
    yield indicator("affix, known base", owners, step, below(known), below(is_leaf))
    yield indicator("affix pair, known base", owners, step, below(head), below(known))
    yield indicator("affix, known word", owners, step, known, is_top)
    yield indicator("label, known labels", owners, label, memory.runs["labels"][run], converts)
    yield indicator("top", tops, label[tops], step[tops], below(step)[tops])
    if memory.lexicon.forms:
        yield indicator("label, listed labels", owners, label, listed_labels, is_top)
        yield indicator("affix, listed labels", owners, step, below(listed_labels))
