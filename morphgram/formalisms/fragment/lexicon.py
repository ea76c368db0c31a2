"""Extra known words, recast in the affixes of the treebank.

A lexicon may divide words more or less deeply than the treebank does, so each of its trees gives
several readings: the full one, and those in which some base that is itself a word is left whole.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from corpora_tools.records import Entry
from corpora_tools.trees import PREFIX, ROOT, SUFFIX, Node, collect_leaves, is_root, leaf_role
from morphgram.arrays.checks import check_array, check_rows
from morphgram.arrays.ragged import Ragged, pack_rows
from morphgram.segmentation.tokens import ROLES

MAX_READINGS = 12

Affix = tuple[str, int]  # a form and its role


class Lexicon(NamedTuple):
    forms: list[str]  # spellings and morphemes
    labels: list[str]
    # A row for each entry: (form, label), and its frequency or 0.
    entries: np.ndarray
    frequencies: np.ndarray
    # A row for each reading: its tokens, and (entry, how many divisions it leaves out).
    readings: Ragged
    sources: np.ndarray

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Lexicon":
        return cls(**state)._replace(readings=Ragged(*state["readings"]))

    def check(self) -> None:
        if not all(isinstance(text, str) and text for text in self.forms + self.labels):
            raise ValueError("bad forms")
        size, readings = len(self.frequencies), len(self.readings.offsets) - 1
        check_array(self.frequencies, np.float64, (size,))
        check_array(self.entries[:, 0], np.int32, (size,), 0, len(self.forms))
        check_array(self.entries[:, 1], np.int32, (size,), 0, len(self.labels))
        check_rows(self.readings, 1, 0, ROLES * len(self.forms))
        check_array(self.sources[:, 0], np.int32, (readings,), 0, size)
        check_array(self.sources[:, 1], np.int32, (readings,))


class Conventions:
    """How the treebank writes the lexicon's affixes, going by the words that they share."""

    def __init__(self, entries: Sequence[Entry], lexicon: Sequence[Entry]) -> None:
        edges: dict[str, list[Affix]] = defaultdict(list)
        self._affixes: set[Affix] = set()
        for entry in entries if lexicon else ():
            leaves = _leaves(entry.node)
            self._affixes.update(leaf for leaf in leaves if leaf[1] != ROOT)
            edges[entry.word.lower()] += leaves[0], leaves[-1]
        self._longest = max((len(form) for form, _ in self._affixes), default=0)
        self._votes: dict[tuple[Affix, str | None], Counter[str]] = defaultdict(Counter)
        for entry in lexicon:
            if own := edges.get(entry.word.lower()):
                leaves = _leaves(entry.node)
                for theirs, (form, role) in product((leaves[0], leaves[-1]), own):
                    if role == theirs[1] != ROOT:
                        self._votes[theirs, None][form] += 1
                        self._votes[theirs, self._visible(entry.word, role)][form] += 1

    def _visible(self, word: str, role: int) -> str:
        """The longest of the treebank's affixes at that edge of the spelling."""
        for length in range(min(self._longest, len(word) - 1), 0, -1):
            edge = (word[:length] if role == PREFIX else word[-length:]).lower()
            if (edge, role) in self._affixes:
                return edge
        return ""

    def translate(self, affix: Affix, word: str | None) -> str | None:
        """The treebank's form of the outermost affix of a word; None if it has no such affix."""
        visible = self._visible(word, affix[1]) if word else None
        if votes := self._votes.get((affix, visible)) or self._votes.get((affix, None)):
            form = max(votes, key=votes.__getitem__)
            if votes[form] > 1:
                return form
        return affix[0] if affix in self._affixes else None


def _leaves(node: Node) -> list[Affix]:
    forms: list[str] = []
    roles: list[int] = []
    collect_leaves(node, forms, roles)
    return list(zip(forms, roles, strict=True))


def recast(lexicon: Sequence[Entry], entries: Sequence[Entry]) -> Lexicon:
    conventions = Conventions(entries, lexicon)
    spelled = {entry.node: entry.word for entry in reversed(lexicon)}
    forms: dict[str, int] = {}
    labels: dict[str, int] = {}
    found: dict[tuple[Node, str | None], list[tuple[int, ...]]] = {}

    def token(form: str, role: int) -> int:
        return ROLES * forms.setdefault(form, len(forms)) + role

    def readings_of(node: Node, word: str | None) -> list[tuple[int, ...]]:
        if is_root(node):
            return [(token(node[1], ROOT),)]
        if len(node) == 2:
            return readings_of(node[1], word)
        if (node, word) not in found:
            parts: list[list[tuple[int, ...]]] = []
            for position, child in enumerate(node[1:], 1):
                if isinstance(child, str):
                    role = leaf_role(node, position)
                    is_outermost = role != SUFFIX or position == len(node) - 1
                    form = conventions.translate((child, role), word if is_outermost else None)
                    parts.append([(token(form, role),)] if form else [])
                else:
                    parts.append(readings_of(child, spelled.get(child)))
            divided = [sum(each, ()) for each in islice(product(*parts), MAX_READINGS)]
            found[node, word] = divided + ([(token(word, ROOT),)] if word else [])
        return found[node, word]

    rows, readings, sources = [], [], []
    for number, entry in enumerate(lexicon):
        label = labels.setdefault(entry.node[0], len(labels))
        rows.append((token(entry.word, ROOT) // ROLES, label))
        own = readings_of(entry.node, entry.word)
        readings += own
        sources += [(number, max(len(own[0]) - len(reading), 0)) for reading in own]
    return Lexicon(
        list(forms),
        list(labels),
        np.array(rows, np.int32).reshape(-1, 2),
        np.array([entry.frequency or 0 for entry in lexicon], float),
        pack_rows(readings),
        np.array(sources, np.int32).reshape(-1, 2),
    )
