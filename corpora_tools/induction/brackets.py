"""The order in which a word's prefixes, suffixes and further roots attach.

The outer of a prefix and a suffix is the one without which the rest is also found in other words:
readable is, and unread seldom, so un- attaches after -able. All words with the two affixes vote,
so that they are bracketed alike. Where they cannot tell, the suffix is outside.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

from corpora_tools.trees import PREFIX, ROOT, SUFFIX

# The role of the first part of a compound, and the base of a root.
COMPOUND, NO_NODE = 3, -1
# A node is (role, what it adds, its base). It adds a morpheme or, in a compound, another node.
# Nodes are numbered so that each comes after its parts.
Nodes: TypeAlias = list[tuple[int, int, int]]
Row: TypeAlias = tuple[int, ...]

_SEVERAL = -2
# The prefix is outside if it has this much more of the votes, as a share of the words that voted.
# Chosen on the English and Italian treebanks with their trees removed.
_MARGIN = 0.25


def bracket(words: Sequence[Row], roles: Sequence[Row]) -> tuple[Nodes, list[int]]:
    """The distinct nodes, and the top node of each word."""
    is_prefix_outside = _Votes(words, roles).is_prefix_outside
    numbers: dict[tuple[int, int, int], int] = {}

    def top(word: Row, own: Row) -> int:
        head, edges = _left_edges(own)
        steps, end = [], len(word)
        while len(edges) > 1 or end > head + 1:
            if end > head + 1 and not (
                len(edges) > 1 and is_prefix_outside(_left(word, own, *edges[:2]), word[end - 1])
            ):
                end -= 1
                steps.append((SUFFIX, word[end]))
            elif edges[1] - (start := edges.pop(0)) == 1 and own[start] == PREFIX:
                steps.append((PREFIX, word[start]))
            else:
                steps.append((COMPOUND, top(word[start : edges[0]], own[start : edges[0]])))
        node = numbers.setdefault((ROOT, word[head], NO_NODE), len(numbers))
        for role, added in reversed(steps):
            node = numbers.setdefault((role, added, node), len(numbers))
        return node

    tops = list(map(top, words, roles))
    return list(numbers), tops


def _left_edges(roles: Row) -> tuple[int, list[int]]:
    """The place of the last root; and where each thing before it starts, and then that place.

    Such a thing is a prefix of that root, or another root with its own affixes.
    """
    head = len(roles) - 1 - roles[::-1].index(ROOT)
    if roles.index(ROOT) == head:
        return head, list(range(head + 1))
    starts = [n for n in range(1, head + 1) if roles[n] != SUFFIX and roles[n - 1] != PREFIX]
    return head, [0, *starts, *range(starts[-1] + 1, head + 1)]


def _left(word: Row, roles: Row, start: int, end: int) -> int:
    """What a thing before the last root is known by: all first parts of compounds are alike."""
    return word[start] if end - start == 1 and roles[start] == PREFIX else NO_NODE


class _Votes:
    def __init__(self, words: Sequence[Row], roles: Sequence[Row]) -> None:
        # What follows each start of a word, and what precedes each end, unless several things do.
        following: dict[Row, int] = {}
        preceding: dict[Row, int] = {}
        for word in words:
            for cut in range(len(word)):
                opening, after = word[: cut + 1], word[cut + 1] if cut + 1 < len(word) else NO_NODE
                if following.setdefault(opening, after) != after:
                    following[opening] = _SEVERAL
                closing, before = word[cut:], word[cut - 1] if cut else NO_NODE
                if preceding.setdefault(closing, before) != before:
                    preceding[closing] = _SEVERAL
        votes: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for word, own in zip(words, roles, strict=True):
            head, edges = _left_edges(own)
            for end in range(head + 2, len(word) + 1) if head else ():
                rest = word[edges[1] : end]
                for_prefix = rest in following or preceding.get(rest) == _SEVERAL
                for_suffix = following[word[: end - 1]] == _SEVERAL
                votes[_left(word, own, 0, edges[1]), word[end - 1]].append(for_prefix - for_suffix)
        by_prefix: defaultdict[int, list[int]] = defaultdict(list)
        by_suffix: defaultdict[int, list[int]] = defaultdict(list)
        for (prefix, suffix), cast in votes.items():
            by_prefix[prefix] += cast
            by_suffix[suffix] += cast
        means = [
            {a: sum(v) / (len(v) + 1) for a, v in each.items()} for each in (by_prefix, by_suffix)
        ]
        self._outside = {
            (prefix, suffix)
            for (prefix, suffix), cast in votes.items()
            # Each of the two affixes also votes, as it does with any other.
            if sum(cast) + means[0][prefix] + means[1][suffix] > _MARGIN * (len(cast) + 2)
        }

    def is_prefix_outside(self, prefix: int, suffix: int) -> bool:
        return (prefix, suffix) in self._outside
