"""Chooses words evenly among conditions and structures, and deals them into lists."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Sequence
from copy import copy
from random import Random

from corpora_tools.errors import OptionError
from morphgram.stimuli.candidates import Candidate, Pool, shortage


class _Matching:
    """Gives each root to at most one structure."""

    def __init__(self, pools: Sequence[Pool], random: Random) -> None:
        self.offers: list[dict[str, Candidate]] = []
        for pool in pools:
            shuffled = random.sample(pool.candidates, len(pool.candidates))
            shuffled.sort(key=lambda each: bool(each.caveat))
            self.offers.append({each.root_key: each for each in shuffled})
        self._untried = [iter(offers) for offers in self.offers]
        self.owner: dict[str, int] = {}

    def grow(self, pool: int) -> bool:
        """Finds one more root for a structure, if need be by passing roots among the others."""
        wanted_by: dict[int, tuple[int, str] | None] = {pool: None}
        queue = deque([pool])
        while queue:
            taker = queue.popleft()
            free = next((root for root in self._untried[taker] if root not in self.owner), None)
            if free is not None:
                handover: tuple[int, str] | None = (taker, free)
                while handover:
                    taker, root = handover
                    self.owner[root], handover = taker, wanted_by[taker]
                return True
            for root in self.offers[taker]:
                if self.owner[root] not in wanted_by:
                    wanted_by[self.owner[root]] = (taker, root)
                    queue.append(self.owner[root])
        return False


def choose(pools: Sequence[Pool], n: int, random: Random) -> list[Candidate]:
    """`n` words with different roots, in order of condition and structure.

    Conditions take turns, and so do the structures of a condition until they run out. Because roots
    are reassigned when that helps, words are short only if no choice would have given enough.
    """
    turns: dict[str, deque[int]] = {}
    for index, pool in enumerate(pools):
        turns.setdefault(pool.template.condition, deque()).append(index)
    for queue in turns.values():
        random.shuffle(queue)
    conditions, matching = list(turns), _Matching(pools, random)
    made: Counter[str] = Counter()
    for turn in range(n):
        condition = conditions[turn % len(conditions)]
        queue = turns[condition]
        while queue and not matching.grow(queue[0]):
            queue.popleft()
        if not queue:
            wanted = len(range(turn % len(conditions), n, len(conditions)))
            problem = shortage(pools, condition, wanted, made[condition])
            balanced = made[condition] * len(conditions)
            advice = f"Ask for {balanced} words or fewer, add" if balanced else "Add"
            raise OptionError(f"{problem}\n{advice} structures, or relax a constraint.")
        queue.rotate(-1)
        made[condition] += 1
    ranks = [(conditions.index(pool.template.condition), i) for i, pool in enumerate(pools)]
    chosen = sorted(matching.owner.items(), key=lambda pair: ranks[pair[1]])
    return [matching.offers[pool][root] for root, pool in chosen]


def choose_with_reserve(pools: Sequence[Pool], n: int, random: Random) -> list[Candidate]:
    """`choose`, but if words run out, each structure may take a few from its reserve."""
    reserves, most = [copy(random).sample(pool.reserve, len(pool.reserve)) for pool in pools], 0
    while True:
        pairs = zip(pools, reserves, strict=True)
        wider = [pool.widened(spare[:most]) for pool, spare in pairs]
        try:
            return choose(wider, n, random)
        except OptionError:
            if most >= max(map(len, reserves)):
                raise
        most += 1 + most // 4


def deal(words: Sequence[Candidate], lists: int, random: Random) -> list[list[Candidate]]:
    """Shuffled lists, among which each condition and each structure is shared evenly."""
    hands = [words[first::lists] for first in range(min(lists, len(words)))]
    return [random.sample(hand, len(hand)) for hand in hands]
