"""Glosses the morphemes of a word, by what glossed training words had."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from math import log
from typing import Any, NamedTuple

import numpy as np

from corpora_tools.errors import InputError
from corpora_tools.records import Entry
from corpora_tools.sequences import join_gloss, split_gloss, tagged_morphemes
from corpora_tools.trees import Node
from morphgram.arrays.checks import check_array, check_rows, check_type
from morphgram.arrays.ragged import Ragged, pack_rows, unpack_rows

NO_GLOSS = "?"
# In nats, what it costs to give a morpheme a gloss that it never had under its label in the tree.
_MISMATCH = 3.0
_EDGE = -1


class Sense(NamedTuple):
    form: str
    gloss: str
    tag: str  # the label of the node that it heads


class Glosser:
    """A known word has its commonest gloss. Any other has the likeliest chain of senses.

    Each sense depends on the one before and, where that is rare, on its tag (Witten-Bell).
    """

    def __init__(self, senses: list[list[str]], words: Ragged, counts: np.ndarray) -> None:
        self._written, self._words, self._counts = senses, Ragged(*words), counts

    @staticmethod
    def count(entries: Sequence[Entry]) -> dict[str, Any] | None:
        """The state to save, or None if no entry has a gloss."""
        numbers: dict[tuple[str, str, str], int] = {}
        words: defaultdict[tuple[int, ...], float] = defaultdict(float)
        for entry in entries:
            if entry.gloss:
                tagged, glosses = tagged_morphemes(entry.node), split_gloss(entry.gloss)
                if len(tagged) != len(glosses):
                    problem = f"{entry.word!r} has not one gloss for each morpheme: {entry.gloss}"
                    raise InputError(problem, entry.source, entry.line)
                senses = ((f, gloss, tag) for (f, tag), gloss in zip(tagged, glosses, strict=True))
                row = tuple(numbers.setdefault(sense, len(numbers)) for sense in senses)
                words[row] += entry.frequency or 1
        if not words:
            return None
        counts = np.array(list(words.values()))
        return {"senses": list(map(list, numbers)), "words": pack_rows(words), "counts": counts}

    def check(self) -> None:
        check_type(self._written, list[list[str]])
        check_rows(self._words, 1, 0, len(self.senses))
        check_array(self._counts, np.float64, (len(self._words.offsets) - 1,))

    @cached_property
    def senses(self) -> list[Sense]:
        return [Sense(*sense) for sense in self._written]

    @cached_property
    def _attested(self) -> dict[tuple[str, ...], list[list[int]]]:
        """The readings of each sequence of forms, the commonest first."""
        rows, found = unpack_rows(self._words), defaultdict(list)
        for row in map(rows.__getitem__, np.argsort(-self._counts, kind="stable").tolist()):
            found[tuple(self.senses[sense].form for sense in row)].append(row)
        return dict(found)

    @cached_property
    def _by_form(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, sense in enumerate(self.senses):
            found[sense.form].append(number)
        return dict(found)

    @cached_property
    def _sequels(self) -> dict[int | str | None, tuple[Counter[int], int]]:
        """What follows each sense, each tag, and (None) anything; and how often in all."""
        found: defaultdict[int | str | None, Counter[int]] = defaultdict(Counter)
        for row in unpack_rows(self._words):
            for before, sense in zip([_EDGE, *row], [*row, _EDGE], strict=True):
                for context in self._contexts(before):
                    found[context][sense] += 1
        return {context: (counts, counts.total()) for context, counts in found.items()}

    def _contexts(self, before: int) -> tuple[int | str | None, ...]:
        return (None, before) if before == _EDGE else (None, self.senses[before].tag, before)

    def _logprob(self, contexts: tuple[int | str | None, ...], sense: int) -> float:
        probability = 1 / (len(self.senses) + 1)
        for counts, total in filter(None, map(self._sequels.get, contexts)):
            probability = (counts[sense] + len(counts) * probability) / (total + len(counts))
        return log(probability)

    def gloss_tree(self, node: Node) -> str:
        return self.gloss(*zip(*tagged_morphemes(node), strict=True))

    def gloss(self, forms: Sequence[str], tags: Sequence[str] | None = None) -> str:
        """In Leipzig's notation, with `?` for an unknown morpheme. `tags` come from a tree."""

        def cost(position: int, sense: int) -> float:
            return _MISMATCH if tags and self.senses[sense].tag != tags[position] else 0.0

        if readings := self._attested.get(tuple(forms)):
            best = min(readings, key=lambda row: sum(map(cost, range(len(row)), row)))
            return join_gloss(self.senses[sense].gloss for sense in best)
        # Each path is its score, its glosses, and the contexts in which it leaves the next sense.
        paths: list[tuple[float, tuple[str, ...], Any]] = [(0.0, (), self._contexts(_EDGE))]
        for position, form in enumerate(forms):
            extended = []
            for sense in self._by_form.get(form, ()):
                score, glosses = max((s + self._logprob(c, sense), g) for s, g, c in paths)
                glosses += (self.senses[sense].gloss,)
                extended.append((score - cost(position, sense), glosses, self._contexts(sense)))
            unknown = (None, tags[position]) if tags else (None,)
            paths = extended or [(0.0, (*max(paths, key=lambda p: p[0])[1], NO_GLOSS), unknown)]
        return join_gloss(max((s + self._logprob(c, _EDGE), g) for s, g, c in paths)[1])
