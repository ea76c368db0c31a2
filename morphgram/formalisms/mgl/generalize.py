"""Minimal generalization: every context that merging some of a change's words can give.

No pair of words is ever compared. The words of a merge share exactly its literal segments, so they
meet at one node of a trie and part there, and its tail depends only on which branches they take.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

from morphgram.formalisms.mgl.contexts import EDGE, Tails

# The left and right contexts of a word, or the literals of a rule, each read away from the change.
Sides: TypeAlias = tuple[str, str]
# Whether the left and the right side may have a class.
Classed: TypeAlias = tuple[bool, bool]


class Generalizer:
    def __init__(self, tails: Tails) -> None:
        self.tails = tails
        self._merges = lru_cache(maxsize=4096)(self._merged_tails)

    def contexts(
        self, words: Collection[Sides], classes: Sequence[Classed]
    ) -> Iterator[tuple[Sides, set[int]]]:
        """Literals, each with the tails (of both sides together) that follow them in some merge.

        The merges are made once for each of `classes`.
        """
        for left, sharing in _forks(words, 0):
            for right, merged in _forks(sharing, 1):
                i, j = len(left), len(right)
                upcoming = {(each[0][i : i + 2], each[1][j : j + 2]) for each in merged}
                # Of the second segment, all that matters is whether there is one.
                branches = {(a[:1] * len(a), b[:1] * len(b)) for a, b in upcoming}
                if found := {tails for each in classes for tails in self._tails(branches, *each)}:
                    yield (left, right), found

    def _tails(self, branches: set[Sides], left_classes: bool, right_classes: bool) -> list[int]:
        lefts, rights = map(frozenset, zip(*branches, strict=True))
        left_tails = self._merges(lefts, left_classes)
        right_tails = self._merges(rights, right_classes)
        if rights == {""} or lefts == {""}:
            found = [(left, right) for left in left_tails for right in right_tails]
        else:
            # Two tails make a rule if each is a merge of the words that the other lets in.
            flipped = {(right, left) for left, right in branches}
            with_right = self._partners(right_tails, flipped, left_classes)
            found = [
                (left, right)
                for left, partners in self._partners(left_tails, branches, right_classes).items()
                for right in partners
                if left in with_right[right]
            ]
        # Two edges are one whole word, and no generalization.
        return [self.tails.both(*tails) for tails in found if tails != (EDGE, EDGE)]

    def _partners(
        self, tails: frozenset[int], branches: set[Sides], classes: bool
    ) -> dict[int, frozenset[int]]:
        """For each tail, the other side's tails among the words that it lets in."""
        others = defaultdict(list)
        for own, other in branches:
            others[self.tails[own]].append(other)
        return {
            tail: self._merges(
                frozenset().union(*[each for bits, each in others.items() if not bits & ~tail]),
                classes,
            )
            for tail in tails
        }

    def _merged_tails(self, branches: frozenset[str], classes: bool) -> frozenset[int]:
        """The tails of the merges of words that take these branches and share no more literals."""
        tails = self.tails
        if not classes:
            parting = len({branch[:1] for branch in branches}) > 1
            return frozenset([tails.anything] * parting + [EDGE] * ("" in branches))
        merges: set[int] = set()
        seen: list[tuple[str, int]] = []
        for branch in branches - {""}:
            bits = tails[branch]
            merges.update([merge | bits for merge in merges])
            merges.update([other | bits for segment, other in seen if segment != branch[0]])
            seen.append((branch[0], bits))
        featureless = tails.classes.everything
        merges = {tails.anything if tails.natural_class(m) == featureless else m for m in merges}
        if "" in branches:
            merges |= {EDGE, tails.anything} if seen else {EDGE}
        return frozenset(merges)


def _forks(words: Collection[Sides], side: int) -> Iterator[tuple[str, Collection[Sides]]]:
    """The nodes of one side's trie at which two or more words part or end, with their words."""
    stack = [(0, words)] if len(words) > 1 else []
    while stack:
        depth, sharing = stack.pop()
        branches = defaultdict(list)
        for word in sharing:
            branches[word[side][depth : depth + 1]].append(word)
        if len(branches) > 1 or "" in branches:
            yield word[side][:depth], sharing
        stack += [(depth + 1, each) for first, each in branches.items() if first and len(each) > 1]
