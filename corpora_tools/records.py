"""The records that readers give and models take.

`source` and `line` say where a record was read, for error messages; they do not affect equality.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from corpora_tools.trees import Node, to_nltk

if TYPE_CHECKING:
    import nltk

# What the column `role` says of items that are shown to people but not tested.
FILLER, PRACTICE = "filler", "practice"


@dataclass(slots=True)
class Entry:
    """A word of a treebank: its spelling, and a tree whose leaves are underlying forms."""

    word: str
    node: Node
    frequency: float | None = None
    # IPA segments between spaces, with "." between syllables and a stress mark opening its
    # syllable, each as a token of its own: "ˈ t i . tʃ ɚ".
    pronunciation: str | None = None
    # Any of "allomorphic", "substituted", "opaque" and "inflected".
    flags: frozenset[str] = frozenset()
    # A gloss for each leaf, joined as in the Leipzig rules: "IV-want-PST=QUOT".
    gloss: str | None = field(default=None, kw_only=True)
    source: str | None = field(default=None, compare=False, repr=False)
    line: int | None = field(default=None, compare=False, repr=False)

    @property
    def tree(self) -> nltk.Tree:
        return to_nltk(self.node)


@dataclass(slots=True)
class Pair:
    """Two forms of a word, each as written: solid, or as segments between spaces."""

    base: str
    derived: str
    frequency: float | None = None
    tag: str | None = None
    # The derived form's place in the paradigm, where the data have several.
    cell: str | None = field(default=None, kw_only=True)
    # The row's other columns, such as a gender that a model takes as a cue.
    extra: dict[str, str] = field(default_factory=dict, kw_only=True, compare=False, repr=False)
    source: str | None = field(default=None, compare=False, repr=False)
    line: int | None = field(default=None, compare=False, repr=False)


@dataclass(slots=True)
class Rating:
    """A judgment of `word`, or of `derived` as a form of `base`. A skipped trial has no rating."""

    rating: float | None
    word: str | None = None
    base: str | None = None
    derived: str | None = None
    subject: str | None = None
    order: str | None = None
    class_: str | None = None
    phonotactic_rating: float | None = None
    extra: dict[str, str] = field(default_factory=dict)
    source: str | None = field(default=None, compare=False, repr=False)
    line: int | None = field(default=None, compare=False, repr=False)


@dataclass(slots=True)
class Item:
    """A stimulus. `extra` holds its other columns: numbers where the whole column is numeric."""

    word: str
    node: Node | None = None
    structure: str | None = None
    affix: str | None = None
    extra: dict[str, float | str | None] = field(default_factory=dict)
    source: str | None = field(default=None, compare=False, repr=False)
    line: int | None = field(default=None, compare=False, repr=False)


@dataclass(slots=True)
class FeatureTable:
    """A value of each feature for each segment. None is unspecified; minus is 0 and plus is 1."""

    names: tuple[str, ...]
    values: dict[str, tuple[int | None, ...]]
