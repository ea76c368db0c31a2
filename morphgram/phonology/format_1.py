"""How the models of format 1 read forms. They must keep their scores, so this never changes."""

import re
import unicodedata
from functools import cache, cached_property
from typing import Any

from corpora_tools.text import plain_text, without_judgement
from morphgram.phonology import ipa
from morphgram.phonology.alphabet import Alphabet
from morphgram.phonology.segments import Written

_DIGRAPHS = r"t[ʃɕ]|d[ʒʑ]|ʈʂ|ɖʐ|[aɑɔeo][ɪʊ]|əʊ|ɔʏ"


class Format1Alphabet(Alphabet):
    """It splits by grapheme, overlooks nothing, and has the feature tables of its time."""

    tables = ipa.FORMAT_1

    def state(self) -> dict[str, Any]:
        return super().state() | {"format": 1}

    def described(self, segment: str) -> ipa.Features | None:
        if self.source == "ipa":
            return ipa.features("#" if segment == " " else segment, self.tables)
        if self.source == "letters":
            for plain in (segment.lower(), unicodedata.normalize("NFD", segment.lower())[:1]):
                if plain.isalpha() and len(plain) == 1:
                    sound = ipa.table("letters", self.tables).get(plain, plain)
                    if sound != plain or plain in ipa.table("ipa", self.tables):
                        return ipa.features(sound, self.tables)
        return None

    def read(self, text: str, capitals: bool = False) -> Written:
        text = without_judgement(plain_text(text, self._symbols).strip(), self._symbols)
        edge = "/" if len(text) > 2 and text[0] == text[-1] == "/" not in self.values else ""
        inner = text[1:-1].strip() if edge else text
        pieces = tuple(inner.split())
        if len(pieces) > 1:
            spaced = self.spaced or all(map(self._is_one, pieces))
        else:
            spaced = self.spaced and inner in self.values
        if not spaced:
            pieces = tuple(self._solid.findall(inner))
        return Written(self.checked(pieces, text), pieces, " " * spaced, edge, edge)

    def key(self, piece: str) -> str:
        return ipa.canonical(piece) if self.source in ("ipa", "table") else piece

    def _new_segment(self, piece: str, text: str) -> str:
        super()._new_segment(piece, text)
        return piece

    @cached_property
    def _finish(self) -> type[str]:
        return str

    @cached_property
    def _solid(self) -> re.Pattern[str]:
        phonetic = self.source in ("ipa", "table")
        digraphs = self.source == "ipa" and not self.spaced
        inventory = [*self.values, *(self._by_key if phonetic and self.spaced else ())]
        known = sorted((s for s in inventory if len(s) > 1), key=lambda s: (-len(s), s))
        starts = "|".join([*map(re.escape, known), *[_DIGRAPHS] * digraphs, "."])
        marks = _combining_marks() + (ipa.modifiers(self.tables) + ":" if phonetic else "")
        own = "".join(s for s in inventory if len(s) == 1)
        unless_own = f"(?![{re.escape(own)}])" if own else ""
        glide = "|.[\u032f\u0311]" if digraphs else ""
        return re.compile(f"(?:{starts})(?:[{ipa.TIES}].{glide}|{unless_own}[{marks}])*", re.S)


def restored_alphabet(state: dict[str, Any]) -> Alphabet:
    """The alphabet whose `state()` this is."""
    fields = dict(state)
    return {None: Alphabet, 1: Format1Alphabet}[fields.pop("format", None)](**fields)


def mark_alphabets(state: dict[str, Any]) -> None:
    """Marks those in a format 1 model's state, and in the models that it holds, as such."""
    for name, value in state.items():
        if name == "alphabet_":
            state[name] = value | {"case": "distinctive", "format": 1}
        elif isinstance(value, dict):
            mark_alphabets(value)


@cache
def _combining_marks() -> str:
    return "".join(c for c in map(chr, range(0x300, 0xFFFF)) if unicodedata.category(c)[0] == "M")
