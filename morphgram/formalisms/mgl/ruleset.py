"""The learned rules: which of them fit a form, and which is best."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from morphgram.arrays.checks import check_type
from morphgram.formalisms.mgl import statistics
from morphgram.formalisms.mgl.changes import Change, Site, factor, is_well_formed
from morphgram.formalisms.mgl.contexts import EDGE, Tails
from morphgram.formalisms.mgl.index import CellIndex, Visit, applies
from morphgram.formalisms.mgl.repairs import Repairs


class Side(NamedTuple):
    """One side of a context, read away from the change."""

    literals: str
    tail: int


class Rule(NamedTuple):
    change: Change
    left: Side
    right: Side


class RuleSet:
    """Rules are numbered: the generalized ones first, and then each distinct pair's own."""

    def __init__(self, state: dict[str, Any], tails: Tails, confidence: float) -> None:
        self.state, self.tails, self.confidence = state, tails, confidence
        self.cells = list(zip(*state["cells"], strict=True))
        self.changes = [Change(state["frames"][frame], new) for frame, new in state["changes"]]
        self.rows: list[tuple[str, str]] = list(zip(state["bases"], state["derived"], strict=True))
        self.pairs = list(dict.fromkeys(self.rows))
        self.generalized = state["rules"].shape[1]
        self.counts = statistics.Counts(**state["counts"])
        self.repairs = Repairs(state["rewrites"])
        self._tail_bits = lru_cache(maxsize=None)(self._tail)
        self._rankings: dict[str, Ranking] = {}

    def __len__(self) -> int:
        return self.generalized + len(self.pairs)

    def __getitem__(self, number: int) -> Rule:
        if number >= self.generalized:
            change, site = factor(*self.pairs[number - self.generalized])
            return Rule(change, Side(site.left, EDGE), Side(site.right, EDGE))
        cell, own, left_tail, right_tail = self.state["rules"][:, number].tolist()
        _, left, right = self.cells[cell]
        sides = Side(left, self._tail_bits(left_tail)), Side(right, self._tail_bits(right_tail))
        return Rule(self.changes[own], *sides)

    def check(self) -> None:
        check_type(self.state["open"], list[bool])
        rules, counts = self.state["rules"], self.counts
        tails = min(len(self.state["classes"]), len(self.state["open"]))
        sizes = np.array([[len(self.cells)], [len(self.changes)], [tails], [tails]])
        texts = [*self.state["bases"], *self.state["derived"], *self.state["classes"]]
        texts += [*self.state["cells"][1], *self.state["cells"][2], *self.repairs.rewrites.values()]
        texts += [target for frame in self.state["frames"] for target, _ in frame]
        texts += [text for change in self.changes for text in change.replacements]
        sound = (
            rules.dtype.kind == "i"
            and ((rules >= 0) & (rules < sizes)).all()
            and (np.diff(rules[0]) >= 0).all()
            and all(column.shape == (len(self),) and (column >= 0).all() for column in counts)
            and (counts.scope >= counts.hits).all()
            and (counts.token_scope >= counts.token_hits).all()
            and self.state["frequencies"].shape == (len(self.rows),)
            and all(map(is_well_formed, self.changes))
            and {frame for frame, _, _ in self.cells} <= set(range(len(self.state["frames"])))
            and {change.frame for change in self.changes} == set(self.state["frames"])
            and set("".join(texts)) <= self.tails.spelling.segments.keys()
        )
        if not sound:
            raise ValueError("the rules do not hang together")

    @cached_property
    def index(self) -> CellIndex:
        return CellIndex(self.state["frames"], self.cells, self.tails)

    @cached_property
    def own_rules(self) -> dict[str, list[int]]:
        """The word-specific rules of each training base."""
        found = defaultdict(list)
        for number, (base, _) in enumerate(self.pairs, self.generalized):
            found[base].append(number)
        return dict(found)

    def ranking(self, statistic: str) -> Ranking:
        if statistic not in self._rankings:
            self._rankings[statistic] = Ranking(self, statistic)
        return self._rankings[statistic]

    def in_cell(self, cell: int) -> list[tuple[int, int, int]]:
        """The number and change of each rule in a cell, and the bits that its tails lack."""
        start, end = self._cell_starts[cell : cell + 2]
        _, changes, lefts, rights = self.state["rules"][:, start:end].tolist()
        bits, both = self._tail_bits, self.tails.both
        excluded = [~both(bits(a), bits(b)) for a, b in zip(lefts, rights, strict=True)]
        return list(zip(range(start, end), changes, excluded, strict=True))

    def applicable(self, base: str) -> Iterator[tuple[int, str]]:
        """Every rule that fits a base, with its output."""
        for _, site, visits in self.index.visits(base):
            for visit in visits:
                for number, change, excluded in self.in_cell(visit[0]):
                    if applies(visit, excluded):
                        yield number, self.output(site, change)
        for number in self.own_rules.get(base, ()):
            yield number, self.pairs[number - self.generalized][1]

    def output(self, site: Site, change: int) -> str:
        return self.repairs.output(site, self.changes[change].replacements)

    @cached_property
    def _cell_starts(self) -> list[int]:
        return np.searchsorted(self.state["rules"][0], np.arange(len(self.cells) + 1)).tolist()

    def _tail(self, number: int) -> int:
        return self.tails.build(self.state["classes"][number], self.state["open"][number])


class Ranking:
    """The rules in order of one statistic. Ties go to more hits, and then to the narrower rule."""

    def __init__(self, rules: RuleSet, statistic: str) -> None:
        self.rules = rules
        counts = rules.counts
        self.scores = statistics.score(statistic, counts, rules.confidence)
        self.order = np.lexsort([-counts.literals, counts.scope, -counts.hits, -self.scores])
        self._ranks: Sequence[int] = np.argsort(self.order).tolist()
        self._by_change = lru_cache(maxsize=None)(self._ranked_in_cell)
        self._best_at = lru_cache(maxsize=1 << 17)(self._best_for_visit)

    def best(self, base: str) -> dict[str, int]:
        """The forms derived from a base, each with the rank of its best rule.

        A rule whose output needs a repair counts only if no rule gives that form directly.
        """
        rules = self.rules
        direct: dict[str, int] = {}
        repaired: dict[str, int] = {}
        for _, site, visits in rules.index.visits(base):
            found = [each for visit in visits for each in self._best_at(visit)]
            found.sort(reverse=True)
            for change, rank in dict(found).items():
                form, ranks = site.apply(rules.changes[change].replacements), direct
                if rules.repairs.rewrites and (mended := rules.output(site, change)) != form:
                    form, ranks = mended, repaired
                if form and rank < ranks.setdefault(form, rank):
                    ranks[form] = rank
        best = repaired | direct
        for number in rules.own_rules.get(base, ()):
            form, rank = rules.pairs[number - rules.generalized][1], self._ranks[number]
            best[form] = min(rank, best.get(form, rank))
        return best

    def _ranked_in_cell(self, cell: int) -> dict[int, list[tuple[int, int]]]:
        by_change = defaultdict(list)
        for number, change, excluded in self.rules.in_cell(cell):
            by_change[change].append((self._ranks[number], excluded))
        return {change: sorted(rules) for change, rules in by_change.items()}

    def _best_for_visit(self, visit: Visit) -> list[tuple[int, int]]:
        best = []
        bits = visit[1]
        for change, rules in self._by_change(visit[0]).items():
            for rank, excluded in rules:
                if not bits & excluded and applies(visit, excluded):
                    best.append((change, rank))
                    break
        return best
