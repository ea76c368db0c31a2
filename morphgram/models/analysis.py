"""Words as they are given, made ready for a model: raw, with `+`, or fixed by a tree."""

import logging
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from corpora_tools.records import Entry, Item
from corpora_tools.trees import Node, from_nltk, leaves
from morphgram.models.word import WordModel
from morphgram.segmentation import Vocabulary, Words

log = logging.getLogger(__name__)

NO_SEGMENTATION = "no analysis: the word cannot be divided into known morphemes"


class Given(NamedTuple):
    shown: list[str]  # each word as it was typed
    trees: dict[int, Node]

    @classmethod
    def of(cls, words: Iterable[Any]) -> "Given":
        """From strings, `Item`s, `Entry`s and `nltk.Tree`s."""
        shown: list[Any] = list(words)
        trees = {}
        for index, word in enumerate(shown if set(map(type, shown)) - {str} else ()):
            if isinstance(word, Item | Entry):
                shown[index] = word.word
                if word.node is not None:
                    trees[index] = word.node
            elif hasattr(word, "label"):
                trees[index] = from_nltk(word)
                shown[index] = Vocabulary.join(leaves(trees[index]))
        return cls(shown, trees)


class Screened(NamedTuple):
    """A word is raw if it has no morphemes yet. One with a reason has neither."""

    morphemes: list[str]
    typed: list[str]  # its spelling, if it was given one
    reasons: dict[int, str]  # why a word has no analysis

    @classmethod
    def of(cls, given: Given, model: WordModel) -> "Screened":
        tidy, reasons = model.segmenter.screen(given.shown)
        morphemes = [word if "+" in word else "" for word in tidy]
        typed = ["" if "+" in word else word for word in tidy]
        fixed = [index for index in given.trees if index not in reasons]
        joined = [Vocabulary.join(leaves(given.trees[index])) for index in fixed]
        for index, word in zip(fixed, model.segmenter.script.respell(joined), strict=True):
            morphemes[index] = word
        return cls(morphemes, typed, reasons)

    def raw(self) -> list[int]:
        return [n for n, word in enumerate(self.typed) if word and not self.morphemes[n]]


def faulty_roots(words: Words) -> dict[int, str]:
    """For each word with a new root that seems mistyped, what is wrong with the first such."""
    owners = words.owners[words.is_unknown].tolist()
    faults: dict[int, str] = {}
    for word, form in zip(owners, words.unknown_forms, strict=True):
        if fault := words.segmenter.script.fault_of_root(form):
            faults.setdefault(word, fault)
    return faults


def report_surface_forms(words: Words) -> None:
    """Names what looks like a known root as it is spelled before a suffix, as in happi+ness.

    It stays a new root, since an invented one may look just the same.
    """
    doubtful = {}
    for place, form in zip(
        np.flatnonzero(words.is_unknown).tolist(), words.unknown_forms, strict=True
    ):
        word = words.owners[place]
        if (
            not words.typed[word]
            and place + 1 < words.offsets[word + 1]
            and not words.is_unknown[place + 1]
        ):
            suffix = words.segmenter.vocabulary.forms[words.ids[place + 1]]
            doubtful[form, suffix] = form + suffix
    known = words.segmenter.known.morphemes(list(doubtful.values())) if doubtful else []
    hints = [
        f"{own} for {form}+{suffix}"
        for (form, suffix), own in zip(doubtful, known, strict=True)
        if own.endswith(f"+{suffix}")
    ]
    if hints:
        log.warning(
            "Morphemes with a + are read in their underlying forms, so a root that is respelled "
            "counts as new. If you mean the known one, write %s.",
            ", ".join(hints[:3]),
        )


class Analyser:
    """Analyses one batch for any number of models. Those that share an analyst share its work."""

    def __init__(self, words: Iterable[Any]) -> None:
        self.given = Given.of(words)
        self._divided: dict[WordModel, list[str]] = {}
        self._is_checked = False

    def words(self, model: WordModel) -> tuple[Words, dict[int, str]]:
        """The words as the model scores them, and why any has no analysis."""
        screened = Screened.of(self.given, model)
        morphemes, typed, reasons = screened
        if raw := screened.raw():
            if (analyst := model.analyst) not in self._divided:
                self._divided[analyst] = analyst.segment([typed[index] for index in raw])
            for index, found in zip(raw, self._divided[analyst], strict=True):
                morphemes[index] = found
        words = model.encode(morphemes, typed)
        if len(raw) < len(words) and not self._is_checked:
            self._is_checked = True
            report_surface_forms(words)
        return words, reasons | {n: NO_SEGMENTATION for n in raw if not words.morphemes[n]}
