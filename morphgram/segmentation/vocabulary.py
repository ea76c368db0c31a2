"""The known morphemes, their roles, and the unigram model that SLOR subtracts."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise, repeat

import numpy as np

from corpora_tools.trees import ROOT
from morphgram.arrays.symbols import index_of
from morphgram.segmentation.roots import RootModel
from morphgram.segmentation.script import Script
from morphgram.segmentation.tokens import ROLES

_ESCAPED = re.compile(r"\\([+\\])")
_MORPHEME = re.compile(r"((?:\\[+\\]|[^+])*+)\+")


class Vocabulary:
    """Forms are numbered from 0, and every unknown form has the number `unknown`."""

    def __init__(
        self, forms: list[str], weights: np.ndarray, rows: np.ndarray, alpha: float, script: Script
    ) -> None:
        """`rows[form, role]` counts rows, and is -1 for a role that the form does not have."""
        self.forms, self.weights, self.rows, self.alpha = forms, weights, rows, alpha
        self.script, self.index = script, index_of(forms)
        self.unknown = len(forms)
        self.unknown_token = ROLES * self.unknown + ROOT
        self.has_role = np.vstack([rows >= 0, np.arange(ROLES) == ROOT])

    @cached_property
    def keys(self) -> list[str]:
        return self.script.keys(self.forms)

    @cached_property
    def _index_by_key(self) -> dict[str, int]:
        commonest_last = np.argsort(self.weights, kind="stable").tolist()
        return {self.keys[form]: form for form in commonest_last}

    def find(self, form: str) -> int:
        """The number of a form, overlooking capitals and outer hyphens if it is not known as is."""
        return self.find_all([form])[0]

    def find_all(self, forms: list[str]) -> list[int]:
        by_key = map(self._index_by_key.get, self.script.keys(forms), repeat(self.unknown))
        return list(map(self.index.get, forms, by_key))

    @cached_property
    def unigram_logprobs(self) -> np.ndarray:
        """By form, with the unknown root last and its letters not yet paid for."""
        smoothed = np.append(self.weights, 0) + self.alpha
        with np.errstate(divide="ignore"):
            return np.log(smoothed / smoothed.sum())

    @cached_property
    def root_model(self) -> RootModel:
        roots = np.flatnonzero(self.rows[:, ROOT] >= 0).tolist()
        return RootModel([self.keys[form] for form in roots])

    @cached_property
    def new_roots(self) -> float:
        """The count that segmentation gives to roots not yet seen.

        The Good-Turing estimate is one for each root seen once. A tenth of that is used, since the
        whole makes the search divide known words into new roots and affixes.
        """
        return 0.1 * np.count_nonzero(self.rows[:, ROOT] == 1)

    def root_logprob(self, form: str) -> float:
        """The price of spelling out a form if it is unknown, and otherwise 0."""
        return (
            0.0
            if form in self.index
            else float(self.root_model.logprobs([self.script.key(form)])[0])
        )

    def role_sizes(self) -> dict[str, int]:
        prefixes, roots, suffixes = (self.rows >= 0).sum(axis=0).tolist()
        return {"roots": roots, "prefixes": prefixes, "suffixes": suffixes}

    @staticmethod
    def join(morphemes: Iterable[str]) -> str:
        """Writes morphemes with `+` between them. A `+` within one gets a backslash."""
        return "+".join(m.replace("\\", "\\\\").replace("+", "\\+") for m in morphemes)

    @staticmethod
    def join_rows(forms: list[str], offsets: np.ndarray) -> list[str]:
        """`join` of each row of forms."""
        text = "".join(forms)
        if "+" in text or "\\" in text:
            forms = [Vocabulary.join([form]) for form in forms]
        if "\n" in text or not np.diff(offsets).all():
            return ["+".join(forms[start:end]) for start, end in pairwise(offsets.tolist())]
        # One long join and one split are several times quicker than a join for each row.
        pieces = ["+"] * (2 * len(forms))
        pieces[::2] = forms
        for end in (2 * offsets[1:] - 1).tolist():
            pieces[end] = "\n"
        return "".join(pieces).split("\n")[:-1]

    @staticmethod
    def split(word: str) -> list[str]:
        if "\\" not in word:
            return word.split("+")
        # The space keeps a backslash at the very end from escaping the added `+`.
        *morphemes, last = (_ESCAPED.sub(r"\1", m) for m in _MORPHEME.findall(word + " +"))
        return [*morphemes, last[:-1]]
