"""NLTK's trees, with a picture for notebooks. Importing this imports NLTK.

The classes bear NLTK's names, so that they print as NLTK's do.
"""

from __future__ import annotations

import math
from typing import Any, ClassVar

import nltk

from corpora_tools.trees import Node
from morphgram.markup.notebook import trees_svg


class _Drawn:
    """NLTK's trees are equal only to those of exactly their class; these compare as `_plain`."""

    _plain: ClassVar[type]

    def __eq__(self, other: object) -> bool:
        return _as_plain(self) == _as_plain(other)

    def __lt__(self, other: object) -> bool:
        return _as_plain(self) < _as_plain(other)

    def _repr_svg_(self) -> str:
        return trees_svg([self])


class Tree(_Drawn, nltk.Tree):
    _plain = nltk.Tree


class ProbabilisticTree(_Drawn, nltk.ProbabilisticTree):
    _plain = nltk.ProbabilisticTree

    def copy(self, deep: bool = False) -> ProbabilisticTree:
        # NLTK's own gives every subtree probability 1, so that a deep copy is not equal, and
        # passes through `prob()`, which underflows for a long word.
        children = [c.copy(True) if deep and isinstance(c, nltk.Tree) else c for c in self]
        return _rebuilt(type(self), self, children)


class Trees(list[nltk.ProbabilisticTree]):
    """A list that a notebook draws."""

    def _repr_svg_(self) -> str | None:
        return trees_svg(self) if self else None


def probabilistic_tree(node: Node, logprob: float) -> ProbabilisticTree:
    """`logprob` is natural, and NLTK's is in base 2."""
    return ProbabilisticTree(node[0], _children(node), logprob=logprob / math.log(2))


def _children(node: Node) -> list[Any]:
    return [c if isinstance(c, str) else Tree(c[0], _children(c)) for c in node[1:]]


def _as_plain(tree: Any) -> Any:
    return _rebuilt(tree._plain, tree, list(tree)) if hasattr(tree, "_plain") else tree


def _rebuilt(cls: type, tree: Any, children: list[Any]) -> Any:
    rebuilt = cls(tree.label(), children)
    vars(rebuilt).update(vars(tree))
    return rebuilt
