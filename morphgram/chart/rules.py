"""The rules that a treebank uses, and their counts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from corpora_tools.records import Entry
from corpora_tools.trees import Node, leaf_role
from morphgram.arrays.checks import check_array, check_rows
from morphgram.arrays.ragged import Ragged, pack_rows
from morphgram.segmentation import Vocabulary
from morphgram.segmentation.tokens import ROLES


class Rules(NamedTuple):
    """A rule is a row: its category's number, then each child as a token or as ~category."""

    categories: list[str]
    rows: Ragged
    counts: np.ndarray
    tops: np.ndarray  # the categories of whole words
    top_counts: np.ndarray
    # The category and tokens of each subtree, which tell what a known base converts to.
    bases: Ragged
    # Categories that only inflected words have. They are a layer with its own counts and no
    # smoothing: an unknown root is a new lemma, never a new irregular plural.
    inflected: np.ndarray

    def to_state(self) -> dict[str, Any]:
        return self._asdict()

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Rules":
        return cls(**state)._replace(rows=Ragged(*state["rows"]), bases=Ragged(*state["bases"]))

    def check(self, vocabulary: Vocabulary) -> None:
        size, tokens = len(self.categories), ROLES * vocabulary.unknown
        if not size or not all(isinstance(label, str) for label in self.categories):
            raise ValueError("bad categories")
        check_rows(self.rows, 2, -size, max(tokens, size))
        check_rows(self.bases, 2, 0, max(tokens, size))
        heads = self.rows.offsets[:-1]
        check_array(self.rows.values[heads], np.int32, heads.shape, 0, size)
        check_array(self.counts, np.float64, heads.shape)
        check_array(self.tops, np.int32, (len(self.top_counts),), 0, size)
        check_array(self.top_counts, np.float64, (len(self.tops),))
        check_array(self.inflected, np.int32, (len(self.inflected),), 0, size)
        children = np.delete(self.rows.values, heads)
        if not vocabulary.has_role[:-1].ravel()[children[children >= 0]].all():
            raise ValueError("a rule has no known morpheme")


def count_rules(entries: Sequence[Entry], weights: np.ndarray, vocabulary: Vocabulary) -> Rules:
    """Categories and rules are numbered in the order in which the treebank first has them."""
    numbers: dict[str, int] = {}
    counts: dict[tuple[int, ...], float] = defaultdict(float)
    tops: dict[int, float] = defaultdict(float)
    bases: dict[tuple[int, ...], None] = {}
    index = vocabulary.index

    def visit(node: Node, weight: float) -> tuple[int, ...]:
        rule = base = (numbers.setdefault(node[0], len(numbers)),)
        for position in range(1, len(node)):
            child = node[position]
            if type(child) is tuple:
                below = visit(child, weight)
                rule, base = (*rule, ~below[0]), base + below[1:]  # type: ignore[assignment]
            else:
                token = ROLES * index[child] + leaf_role(node, position)
                rule, base = (*rule, token), (*base, token)  # type: ignore[assignment]
        counts[rule] += weight
        bases[base] = None
        return base

    for entry, weight in zip(entries, weights.tolist(), strict=True):
        tops[visit(entry.node, weight)[0]] += weight
    converting = {c for rule in counts if is_conversion(rule) for c in (rule[0], ~rule[1])}
    inflected = {numbers[entry.node[0]] for entry in entries if "inflected" in entry.flags}
    if inflected:
        inflected -= {numbers[entry.node[0]] for entry in entries if "inflected" not in entry.flags}
        derivational = [rule for rule in counts if rule[0] not in inflected]
        inflected -= {~child for rule in derivational for child in rule[1:] if child < 0}
    convertible = [base for base in bases if base[0] in converting]
    return pack(list(numbers), counts, tops, convertible, sorted(inflected))


def is_conversion(rule: Sequence[int]) -> bool:
    return len(rule) == 2 and rule[1] < 0


def pack(
    categories: list[str],
    counts: Mapping[tuple[int, ...], float],
    tops: Mapping[int, float],
    bases: Sequence[tuple[int, ...]] = (),
    inflected: Sequence[int] = (),
) -> Rules:
    return Rules(
        categories,
        pack_rows(counts.keys()),
        np.array(list(counts.values()), float),
        np.array(list(tops), np.int32),
        np.array(list(tops.values()), float),
        pack_rows(bases),
        np.array(inflected, np.int32),
    )
