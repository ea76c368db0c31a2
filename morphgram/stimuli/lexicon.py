"""What a treebank offers for building stimuli: its structures, its stems and its spelling."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corpora_tools.records import Entry
from corpora_tools.trees import Node, leaves
from morphgram.segmentation import Segmenter, Vocabulary
from morphgram.stimuli.templates import LINEAR, NESTED, Shape, Step, Template, shape_of

log = logging.getLogger(__name__)

# A base category is usual for an affix if it has this share of the affix's words.
_USUAL_SHARE = 0.1
# Suffixes that one lexicon has in their own right, and another as spellings of a second suffix.
_VARIANTS = {"ally": "ly", "ation": "ion", "ible": "able", "ise": "ize"}


class Stem(NamedTuple):
    entry: Entry
    root: str


class StimulusStock:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._edges: dict[tuple[str, bool], bool] = {}
        self.stems: dict[Shape, list[Stem]] = {}
        # As in the paper, allomorphic, substituted and opaque words are no models and no stems.
        for entry in entries:
            if not entry.flags and (found := shape_of(entry.node)):
                self.stems.setdefault(found[0], []).append(Stem(entry, found[1]))

    def commonest_templates(
        self, affixes: Collection[str] | None, least_types: dict[str, int]
    ) -> list[Template]:
        """The most frequent linear or nested structure of each outer affix, if frequent enough."""
        types = {
            shape: len({stem.entry.word for stem in stems})
            for shape, stems in self.stems.items()
            if shape.kind
        }
        best: dict[str, Template] = {}
        for shape in sorted(types, key=lambda shape: (shape.kind, -types[shape], shape)):
            outer, kind = shape.steps[-1].name, shape.kind or ""
            if types[shape] >= least_types[kind] and (affixes is None or outer.lower() in affixes):
                best.setdefault(outer, Template(kind, shape))
        return sorted(best.values(), key=lambda t: [LINEAR, NESTED].index(t.condition))

    def adopt(self, template: Template) -> Template:
        """A user's template in this lexicon's affixes, which are those that its models know."""
        known = {step.name for shape in self.stems for step in shape.steps}
        steps = []
        for step in template.shape.steps:
            variant = step._replace(affix=_VARIANTS.get(step.affix, step.affix))
            if step.name not in known and variant.name in known:
                log.info("%s: the lexicon has %s as %s.", template, step.name, variant.name)
                step = variant
            elif step.name not in known:
                log.warning("%s: the lexicon has no affix %s.", template, step.name)
            steps.append(step)
        return replace(template, shape=Shape(template.shape.root, tuple(steps)))

    @cached_property
    def by_spelling(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in self.entries:
            found.setdefault(solid(entry.word), []).append(entry)
        return found

    @cached_property
    def analyses(self) -> set[tuple[str, ...]]:
        return {tuple(leaves(entry.node)) for entry in self.entries}

    @cached_property
    def _by_tree(self) -> dict[Node, Entry]:
        return {entry.node: entry for entry in self.entries}

    def entry_of(self, node: Node) -> Entry:
        """The word that has a tree. If the lexicon lacks it, it has no frequency."""
        return self._by_tree.get(node) or Entry(self._spell([node])[0], node)

    def frequency(self, word: str, category: str) -> float | None:
        """That of a word in a category, if the lexicon has it with one."""
        entries = self.by_spelling.get(solid(word), ())
        known = {e.frequency for e in entries if e.node[0] == category and e.frequency is not None}
        return sum(sorted(known)) if known else None

    def usual_bases(self, step: Step, share: float = _USUAL_SHARE) -> set[str]:
        """The categories that an affix usually attaches to."""
        bases: Counter[str] = Counter()
        for shape, stems in self.stems.items():
            if shape.steps and shape.steps[-1].name == step.name:
                bases[shape.inner.category] += len(stems)
        return {base for base, count in bases.items() if count >= share * bases.total()}

    @cached_property
    def _segmenter(self) -> Segmenter:
        return Segmenter(Segmenter.count(self.entries, np.ones(len(self.entries)), []), 0.1)

    @cached_property
    def _capitalised(self) -> set[str]:
        """The categories that are written with a capital, as German nouns are."""
        words = Counter(entry.node[0] for entry in self.entries)
        capitals = Counter(entry.node[0] for entry in self.entries if entry.word[0].isupper())
        return {category for category in capitals if 2 * capitals[category] > words[category]}

    def has_usual_seam(self, base: str, word: str, step: Step) -> bool:
        """Whether a word of the lexicon shows any change of spelling after the same letter.

        The change in happiness would otherwise make priceiness of pricey.
        """
        turn = slice(None, None, -1 if step.is_prefix else 1)
        base, word = base.lower()[turn], word.lower()[turn]
        if word == base + step.affix.lower()[turn]:
            return True
        edge = word[max(_shared_start(base, word) - 1, 0) :][turn]
        if (key := (edge, step.is_prefix)) not in self._edges:
            has = str.startswith if step.is_prefix else str.endswith
            self._edges[key] = any(has(known, edge) for known in self.by_spelling)
        return self._edges[key]

    def attach(self, bases: Sequence[tuple[str, Node]], step: Step) -> list[tuple[str, Node]]:
        """Adds an affix to each spelled base.

        Only the change at the new boundary is predicted, so a base keeps its own spelling
        (digestible, digestibility).
        """
        nodes = [step.attach(node) for _, node in bases]
        before, after = self._spell([node for _, node in bases]), self._spell(nodes)
        turn = slice(None, None, -1 if step.is_prefix else 1)
        words = []
        for (base, _), old, new in zip(bases, before, after, strict=True):
            base, old, new = base.lower()[turn], old[turn], new[turn]
            kept = _shared_start(old, new)
            if base.endswith(old[kept:]):
                word = (base.removesuffix(old[kept:]) + new[kept:])[turn]
            else:
                word = (base + step.affix.lower()[turn])[turn]
            words.append(word.capitalize() if step.category in self._capitalised else word)
        return list(zip(words, nodes, strict=True))

    def _spell(self, nodes: Sequence[Node]) -> list[str]:
        return self._segmenter.encode([Vocabulary.join(leaves(node)) for node in nodes]).spellings


def _shared_start(old: str, new: str) -> int:
    return next((i for i, letter in enumerate(old) if letter != new[i : i + 1]), len(old))


def solid(word: str) -> str:
    """A word without the capitals, hyphens and spaces that do not make it another word."""
    return word.casefold().replace("-", "").replace(" ", "")
