"""How a model's training words are written, and so how it reads what users type."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from corpora_tools.records import Entry
from corpora_tools.text import (
    JUDGEMENT_MARKS,
    Case,
    lower_case,
    plain_character,
    without_judgement,
)
from corpora_tools.trees import Node
from morphgram.segmentation.tokens import SEPARATORS

# Signs that stand for one another. A model reads them all as the one that its words use.
_VARIANTS = ("gɡ", "ː:", "'’ʼ‘′", "-‐‑", "şș", "ţț", "əǝ")
# IPA's ways to write two sounds as one.
_JOINED = {"\u0361": "", "\u035c": ""} | dict(
    zip("ʧʤʦʣʨʥ", ["tʃ", "dʒ", "ts", "dz", "tɕ", "dʑ"], strict=True)
)
_MEDIAL_SIGMA = re.compile(r"ς(?=\w)")
_FINAL_SIGMA = re.compile(r"(?<=\w)σ(?!\w)")
_TONOS = "\u0301"


class Script:
    """`forms` are the model's morphemes, and `letters` all the characters that it was trained on.

    With no `case`, capitals are overlooked by `str.lower` alone, as in model format 1. A character
    that the model has is never respelled.
    """

    def __init__(
        self,
        case: Case | None,
        letters: Iterable[str],
        forms: Sequence[str] = (),
        has_accents: bool = True,
    ) -> None:
        self.case, self.letters = case, frozenset(letters)
        self._forms, self._has_accents = forms, has_accents
        self._marks = tuple(mark for mark in JUDGEMENT_MARKS if mark not in self.letters)

    def lower(self, text: str) -> str:
        """Without its capitals, unless they are distinctive."""
        if self.case is None:
            return text.lower()
        lowered = lower_case(text, self.case)
        if self.case != "distinctive" and ("σ" in lowered or "ς" in lowered):
            return _FINAL_SIGMA.sub("ς", _MEDIAL_SIGMA.sub("σ", lowered))
        return lowered

    def lower_all(self, texts: Iterable[str]) -> list[str]:
        texts = list(texts)
        joined = "\n".join(texts)
        # All at once is far quicker, and a line break parts words even for the Greek sigma.
        if joined.count("\n") == len(texts) - 1:
            return self.lower(joined).split("\n")
        return list(map(self.lower, texts))

    def keys(self, forms: Iterable[str]) -> list[str]:
        """What each form is found by within a word, where even Greek's final ς is like any σ."""
        keys = self.lower_all(forms)
        text = "".join(keys)
        if any(separator in text for separator in SEPARATORS):
            keys = [key.strip(SEPARATORS) or key for key in keys]
        joins_sigmas = self.case in ("ignored", "turkic") and "ς" in text
        return [key.replace("ς", "σ") for key in keys] if joins_sigmas else keys

    def key(self, form: str) -> str:
        return self.keys([form])[0]

    def read(self, words: Sequence[str]) -> list[str]:
        """Typed words as the training words would be written."""
        text = "".join(words)
        if not text.isascii() or not self.letters.issuperset(text):
            words = self.respell(words, text)
        starts = "\n" + "\n".join(words) if any(mark in text for mark in self._marks) else ""
        if any(f"\n{mark}" in starts for mark in (*self._marks, " ")):
            words = [without_judgement(word, self.letters) for word in words]
        if not text.islower() and self._lost_in_capitals:
            words = [self._from_capitals(word) if word.isupper() else word for word in words]
        return list(words)

    def respell(self, words: Sequence[str], text: str | None = None) -> Sequence[str]:
        """With each foreign character as the model writes it. `text` is the words joined."""
        text = "".join(words) if text is None else text
        if not unicodedata.is_normalized("NFC", text):
            words = [unicodedata.normalize("NFC", word) for word in words]
            text = "".join(words)
        table = {ord(c): own for c in set(text) - self.letters if (own := self._own(c)) != c}
        if not table:
            return words
        is_foreign = re.compile(f"[{re.escape(''.join(map(chr, table)))}]").search
        return [
            unicodedata.normalize("NFC", w.translate(table)) if is_foreign(w) else w for w in words
        ]

    def _own(self, character: str) -> str:
        for variants in _VARIANTS:
            if character in variants:
                return next((each for each in variants if each in self.letters), character)
        plain = _JOINED.get(character, plain_character(character))
        if plain != character:
            return "".join(c if c in self.letters else self._own(c) for c in plain)
        bare = unicodedata.normalize("NFD", character)[0]
        return bare if not self._has_accents and bare.lower() in self.letters else character

    @cached_property
    def _lost_in_capitals(self) -> dict[str, str]:
        """The morphemes that capitals obscure, by what is left of them: strasse for straße."""
        is_affected = "ß" in self.letters or not self.letters.isdisjoint("άέήίόύώ")
        if not is_affected or self.case not in ("ignored", "turkic"):
            return {}
        keys = self.keys(self._forms)
        lost = {_as_in_capitals(key): key for key in keys}
        return {left: lost[left] for left in lost.keys() - set(keys)}

    def _from_capitals(self, word: str) -> str:
        lowered, lost = self.lower(word).replace("ς", "σ"), self._lost_in_capitals
        pieces, start = [], 0
        while start < len(lowered):
            # Two letters would match by accident.
            ends = range(len(lowered), start + 2, -1)
            end = next((end for end in ends if lowered[start:end] in lost), start + 1)
            pieces.append(lost[lowered[start:end]] if end > start + 1 else lowered[start])
            start = end
        restored = "".join(pieces)
        return word if restored == lowered else self.lower(restored)

    def fault_of_root(self, form: str) -> str:
        """Why a new root must be a slip, as when it is pasted with its comma; or else ""."""
        stray = self._stray_character(form)
        return f"the new root {form} has the stray character {stray!r}" if stray else ""

    def _stray_character(self, form: str) -> str | None:
        """One that can hardly be meant: a new sign, or a Cyrillic lookalike among Latin letters."""
        for character in form:
            if character in self.letters or character.lower() in self.letters:
                continue
            if (
                unicodedata.category(character)[0] not in "LMN"
                and character not in SEPARATORS + "'"
            ):
                return character
            scripts = {unicodedata.name(letter, "").split(" ")[0] for letter in form}
            if {"LATIN", "CYRILLIC"} <= scripts:
                return character
        return None


def _as_in_capitals(key: str) -> str:
    if any("α" <= letter <= "ω" for letter in key):
        key = unicodedata.normalize("NFC", unicodedata.normalize("NFD", key).replace(_TONOS, ""))
    return key.replace("ß", "ss")


def written_one_way(text: str) -> Script | None:
    """A script for training words with this text, if some of their characters must be respelled."""
    present = set(text)
    letters = {c for c in present if c not in _JOINED and plain_character(c) == c}
    for variants in _VARIANTS:
        if len(rivals := present.intersection(variants)) > 1:
            counts = Counter({each: text.count(each) for each in variants})
            letters -= rivals - {counts.most_common(1)[0][0]}
    return None if letters == present else Script("ignored", letters)


def respelled(entries: Sequence[Entry], script: Script) -> list[Entry]:
    def own(text: str) -> str:
        return script.respell([text])[0] or text

    def own_node(node: Node) -> Node:
        return (node[0], *(own(c) if isinstance(c, str) else own_node(c) for c in node[1:]))

    return [replace(entry, word=own(entry.word), node=own_node(entry.node)) for entry in entries]
