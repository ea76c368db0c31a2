"""The generative model: a PCFG in which a category may also rewrite as a whole stored subtree.

Each distinct subtree leaves DISCOUNT of its first occurrence with its top rule, and keeps the rest
of its count for itself. So a rule is as productive as the number of different things that it has
built, and a frequent word is recalled more than composed.
"""

from functools import cached_property
from typing import Any

import numpy as np

from corpora_tools.trees import ROOT
from morphgram.arrays.keys import Index, row_keys, span_keys
from morphgram.arrays.ragged import Ragged, join_rows, offsets_of, pack_rows, ranges, take_rows
from morphgram.chart.derivations import best_trees
from morphgram.chart.grammar import compile_grammar
from morphgram.chart.inside import log_totals
from morphgram.chart.rules import Rules
from morphgram.chart.smoothing import smooth
from morphgram.formalisms.fragment.storage import NO_NODE, Stored, leaves_of, nodes_of
from morphgram.segmentation import Vocabulary, Words
from morphgram.segmentation.lattice import Lattices, linear_lattices
from morphgram.segmentation.tokens import ROLES

DISCOUNT = 0.8


class Fragments:
    def __init__(self, stored: Stored, rules: Rules, vocabulary: Vocabulary, alpha: float) -> None:
        self.stored, self.rules, self.vocabulary = stored, rules, vocabulary
        nodes = nodes_of(stored.trees)
        self.tops = tops = nodes[nodes["parent"] == NO_NODE]
        self.leaves = leaves_of(stored.trees)
        self.by_tree, self._by_rule = Index(tops["key"]), Index(row_keys(rules.rows))
        # How many words each subtree is or is in, whatever their weights.
        subtree, words = (
            self.by_tree.first(nodes["key"]),
            np.bincount(stored.word_trees, None, len(tops)),
        )
        self.uses = np.bincount(subtree, words[nodes["tree"]], len(tops)).astype(np.int64)
        # The subtree that each is built on.
        self.bases = np.where(tops["base"] == NO_NODE, NO_NODE, subtree[tops["base"]])
        self._smoothed = smoothed = smooth(rules, vocabulary, alpha)
        self.top_rules = rule = self._by_rule.first(tops["rule"])
        # A root is a rule already, so there is nothing to store.
        kept = (stored.counts - DISCOUNT * np.minimum(stored.counts, 1)) * (tops["base"] != NO_NODE)
        unsmoothed = smoothed.seen[rule] - smoothed.floor[tops["category"]]
        self.recalled = unsmoothed * kept / np.maximum(rules.counts[rule], 1e-300)
        self.composed = smoothed.seen - np.bincount(rule, self.recalled, len(rules.counts))

    @cached_property
    def _category_shares(self) -> np.ndarray:
        return np.bincount(self.tops["category"], self.recalled, len(self.rules.categories))

    @cached_property
    def _compiled(self) -> tuple[Any, ...]:
        """To the chart, all the stored subtrees of a category are one further root."""
        rules, smoothed, size = self.rules, self._smoothed, len(self.rules.categories)
        storing = np.flatnonzero(self._category_shares)
        rows = pack_rows([(each, self._token(each)) for each in storing.tolist()])
        # A sum takes the floor from each seen rule, to give it back by way of the unseen ones.
        shares = (self._category_shares + smoothed.floor)[storing]
        return compile_grammar(
            rules._replace(rows=join_rows(rules.rows, rows)),
            smoothed._replace(
                seen=np.append(self.composed, shares),
                is_flat=np.append(smoothed.is_flat, np.zeros(len(storing), bool)),
            ),
            self.vocabulary,
            further_forms=size,
        )

    def _token(self, category: Any) -> Any:
        return ROLES * (self.vocabulary.unknown + 1 + category) + ROOT

    @cached_property
    def yield_keys(self) -> np.ndarray:
        return row_keys(Ragged(self.leaves.values // ROLES, self.leaves.offsets))

    @cached_property
    def _recallable(self) -> tuple[np.ndarray, Index, int]:
        trees = np.flatnonzero(self.recalled)
        return trees, Index(self.yield_keys[trees]), int(np.diff(self.leaves.offsets).max())

    def lattices(self, words: Words) -> Lattices:
        """Each word's morphemes, with an arc over every run of them that is a stored subtree."""
        plain, (recallable, by_yield, longest) = linear_lattices(words), self._recallable
        positions = np.arange(len(words.ids))
        room = np.minimum(words.offsets[words.owners + 1] - positions, longest)
        starts, ends = ranges(positions + 1, room)
        spans, rows = by_yield.all(span_keys(words.ids, starts, ends))
        trees, starts, owners = recallable[rows], starts[spans], words.owners[starts[spans]]
        categories = self.tops["category"][trees]
        arcs = np.zeros(len(trees), plain.arcs.dtype)
        arcs["source"] = starts - words.offsets[owners]
        arcs["target"] = ends[spans] - words.offsets[owners]
        arcs["word"], arcs["token"], arcs["item"] = owners, self._token(categories), trees
        arcs["root"] = np.log(self.recalled[trees] / self._category_shares[categories])
        arcs = np.concatenate([plain.arcs, arcs])
        order = np.argsort(words.offsets[arcs["word"]] + arcs["source"], kind="stable")
        offsets = plain.offsets + offsets_of(np.bincount(owners, minlength=len(words)))
        return plain._replace(arcs=arcs.take(order), offsets=offsets)

    def log_totals(self, lattices: Lattices) -> np.ndarray:
        return log_totals(self._compiled[0], lattices)

    def derive(self, lattices: Lattices, count: int) -> tuple[np.ndarray, Ragged]:
        """The words and the trees of each word's best derivations. Several may give one tree."""
        found = best_trees(self._compiled[1], lattices, count)
        events, offsets = found.events
        events = events.copy()
        leaves = np.flatnonzero(events >= 0)
        arcs = events[leaves]
        events[leaves] = lattices.arcs["token"][arcs]
        is_stored = events[leaves] > self.vocabulary.unknown_token
        recalled = take_rows(self.stored.trees, lattices.arcs["item"][arcs[is_stored]])
        # A stored subtree takes the place of its token, and of the brackets round that.
        places, lengths = leaves[is_stored], np.ones(len(events), np.int64)
        lengths[places - 1] = lengths[places + 1] = 0
        lengths[places] = np.diff(recalled.offsets)
        expanded = np.repeat(events, lengths)
        expanded[expanded > self.vocabulary.unknown_token] = recalled.values
        return found.words, Ragged(expanded, offsets_of(lengths)[offsets])

    def logprobs(self, nodes: np.ndarray) -> np.ndarray:
        """Of each tree, summed over its derivations. The letters of unknown roots are left out."""
        rule, tree = self._by_rule.first(nodes["rule"]), self.by_tree.first(nodes["key"])
        floor, depths = self._smoothed.floor[nodes["category"]], nodes["depth"]
        with np.errstate(divide="ignore"):
            values = np.log(np.where(rule < 0, floor, self.composed[rule]))
            recalled = np.log(np.where(tree < 0, 0, self.recalled[tree]))
            for depth in range(depths.max(initial=0), -1, -1):
                level = np.flatnonzero(depths == depth)
                values[level] = np.logaddexp(values[level], recalled[level])
                if depth:
                    np.add.at(values, nodes["parent"][level], values[level])
            return values[level] + np.log(self._compiled[0].top[nodes["category"][level]])
