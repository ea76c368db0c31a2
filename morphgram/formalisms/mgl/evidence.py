"""The training words that support a rule, and its exceptions."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from heapq import nsmallest

import numpy as np

from morphgram.formalisms.mgl.changes import Site
from morphgram.formalisms.mgl.index import Visit, applies
from morphgram.formalisms.mgl.ruleset import RuleSet

Rows = list[int]


def evidence(rules: RuleSet, numbers: Iterable[int], most: int) -> dict[int, tuple[Rows, Rows]]:
    """For each rule, up to `most` rows of its hits and of its exceptions, most frequent first."""
    wanted = set(numbers)
    by_frequency = np.argsort(-np.nan_to_num(rules.state["frequencies"]), kind="stable")
    rows = [rules.rows[row] for row in by_frequency]
    generalized = [number for number in wanted if number < rules.generalized]
    visitors: dict[int, dict[Visit, list[tuple[int, Site]]]] = {
        cell: defaultdict(list) for cell in rules.state["rules"][0, generalized].tolist()
    }
    with_base = defaultdict(list)
    for row, (base, _) in enumerate(rows):
        with_base[base].append(row)
        for _, site, visits in rules.index.visits(base):
            for visit in visits:
                if visit[0] in visitors:
                    visitors[visit[0]][visit].append((row, site))

    @cache
    def outcomes(visit: Visit, change: int) -> tuple[list[int], list[int]]:
        hits: list[int] = []
        misses: list[int] = []
        for row, site in visitors[visit[0]][visit]:
            (hits if rules.output(site, change) == rows[row][1] else misses).append(row)
        return hits[:most], misses[:most]

    found = {}
    for cell, visits_made in visitors.items():
        for number, change, excluded in rules.in_cell(cell):
            if number in wanted:
                parts = [outcomes(v, change) for v in visits_made if applies(v, excluded)]
                hits, misses = ([row for part in parts for row in part[n]] for n in (0, 1))
                found[number] = nsmallest(most, hits), nsmallest(most, misses)
    for number in wanted - found.keys():
        pair = rules.pairs[number - rules.generalized]
        own = with_base[pair[0]]
        found[number] = [r for r in own if rows[r] == pair], [r for r in own if rows[r] != pair]
    return {
        number: (by_frequency[hits[:most]].tolist(), by_frequency[misses[:most]].tolist())
        for number, (hits, misses) in found.items()
    }
