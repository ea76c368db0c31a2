"""The segments of a language: how they are written, and their features."""

from __future__ import annotations

import logging
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from itertools import chain
from typing import Any, Self, get_args

import numpy as np

from corpora_tools.errors import InputError
from corpora_tools.records import FeatureTable
from corpora_tools.spacing import is_short
from corpora_tools.text import Case
from morphgram.arrays.checks import check_type
from morphgram.phonology import conventions, ipa, scripts
from morphgram.phonology.conventions import OPTIONAL_MARKS
from morphgram.phonology.reading import MAX_SEGMENTS as MAX_SEGMENTS
from morphgram.phonology.reading import Reader
from morphgram.phonology.segments import Form, spaced_ipa_pattern

UNSPECIFIED = -1
BUILT_IN = ("ipa", "arpabet", "letters", "none")

log = logging.getLogger(__name__)


class Alphabet(Reader):
    """`source` is "table", or one of BUILT_IN.

    `values` has each known segment's value of each feature in `names`, or UNSPECIFIED.
    """

    # The folder of the built-in feature tables.
    tables = ""

    @classmethod
    def of(
        cls, texts: Sequence[str], features: FeatureTable | str | None, segments: str = "auto"
    ) -> Alphabet:
        """The alphabet of some training forms. `read` refuses those that it cannot describe."""
        table = _table_values(features) if isinstance(features, FeatureTable) else {}
        named = "table" if isinstance(features, FeatureTable) else features
        texts = list(dict.fromkeys(texts))
        source, spaced, dotted, case = conventions.survey(texts, named, table, segments)
        draft = Alphabet(source, spaced, [], table or _hints(texts, source), dotted, case)
        typed = draft._all_typed(texts)
        is_plain = all(draft.plain(each) == each for each in set("".join(typed)))
        plain = typed if is_plain else list(map(draft.plain, typed))
        if isinstance(features, FeatureTable):
            alphabet = replace(draft, names=list(features.names))
            alphabet.overlook_all_but("".join(plain), is_dot_segment="." in table and not dotted)
            return alphabet
        spelled = _spellings(draft, draft._count_pieces(plain), "".join(typed), "".join(plain))
        alphabet = replace(draft, values={}).including(spelled)
        alphabet.spellings = {s: text for s, text in spelled.items() if s != text}
        alphabet.overlook_all_but("".join(alphabet.values), source != "ipa" and not dotted)
        alphabet.announce()
        return alphabet

    def including(self, segments: Iterable[str]) -> Self:
        """With these segments too, and all the built-in features that any has."""
        described = {s: self.described(s) or {} for s in sorted({*self.values, *segments})}
        used = {name for each in described.values() for name, n in each.items() if n}
        names = sorted(used, key=ipa.feature_names().index)
        values = {
            segment: [each.get(name, UNSPECIFIED) for name in names]
            for segment, each in described.items()
            if each or self.source in ("letters", "none")
        }
        return replace(self, names=names, values=values)

    def overlook_all_but(self, used: str, is_dot_segment: bool = True) -> None:
        """Overlooks each kind of optional mark that the text `used` lacks."""
        used = unicodedata.normalize("NFD", "".join(set(used) - set("." * (not is_dot_segment))))
        used += "".join(map(self.key, set(used)))
        kinds = [
            kind for kind in OPTIONAL_MARKS if kind != "stress digits" or self.source == "arpabet"
        ]
        self.overlooked = [k for k in kinds if not re.search(f"[{OPTIONAL_MARKS[k]}]", used)]

    def described(self, segment: str) -> ipa.Features | None:
        # The T of SAMPA is no kind of t.
        is_other_sound = self.case == "distinctive" and segment != segment.lower()
        return None if is_other_sound and self.source == "letters" else super().described(segment)

    def state(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def check(self) -> None:
        if self.source not in ("table", *BUILT_IN) or self.matrix(self.values).ndim != 2:
            raise ValueError("not an alphabet")
        are_texts = all(isinstance(text, str) for text in [*self.names, *self.values])
        if not (are_texts and all(self.values) and isinstance(self.spaced, bool)):
            raise ValueError("not segments and their features")
        if not all(type(value) is int for row in self.values.values() for value in row):
            raise ValueError("not values of features")
        writing = self.dotted, self.overlooked, self.spellings
        check_type(writing, tuple[bool, list[str], dict[str, str]])
        if self.case not in get_args(Case) or not OPTIONAL_MARKS.keys() >= set(self.overlooked):
            raise ValueError("not a way of writing")

    def features(self, segment: str) -> list[int]:
        """The values of a segment that `read` has accepted, even one not seen in training."""
        if segment in self.values:
            return self.values[segment]
        described = self.described(segment) or {}
        return [described.get(name, UNSPECIFIED) for name in self.names]

    def matrix(self, segments: Iterable[str]) -> np.ndarray:
        """`features` of each segment, a row each."""
        rows = [self.features(segment) for segment in segments]
        return np.array(rows, np.int64).reshape(len(rows), len(self.names))

    def is_vowel(self, segment: str) -> bool:
        described = self.described(segment) or ipa.features(segment, self.tables) or {}
        return bool(described.get("syllabic"))

    def split(self, text: str) -> Form:
        """The segments of a form."""
        return self.read(text).segments

    def write(self, form: Sequence[str]) -> str:
        """A form as the training file would write it."""
        separator = "." if self.dotted else " " * self.spaced
        text = separator.join(map(self.spellings.get, form, form))
        return text if separator or not text else self._finish(text)

    @property
    def writing(self) -> str:
        return "dotted" if self.dotted else "spaced" if self.spaced else "solid"

    def _all_typed(self, texts: Sequence[str]) -> list[str]:
        """`typed` of each form, without its brackets. Most forms need no work."""
        letters = (c for c in set("".join(texts)) if c.isalpha() and self.typed(c)[1] == c)
        is_bare = re.compile(f"(?:[a{''.join(letters)}]++ ?)*+(?<! )").fullmatch
        return [t if is_bare(t) else self.typed(t[: 20 * MAX_SEGMENTS])[1] for t in texts]

    def _count_pieces(self, forms: Sequence[str]) -> Counter[str]:
        """A spaced file may have some solid forms, and a solid file some spaced ones."""
        tokens = spaced_ipa_pattern(None).findall if self.source == "ipa" else str.split
        apart, solid = [], []
        for form in forms:
            separator = "." if self.dotted and "." in form else self.separator_of(form)
            is_token = self.spaced and not separator and is_short(form) and self.source != "arpabet"
            if separator or (is_token and (self.source != "ipa" or ipa.is_one_sound(form))):
                apart.append(form.replace(separator or " ", " "))
            else:
                solid.append(form)
        counts = Counter(chain.from_iterable(map(tokens, apart)))
        known = replace(self, values={token: [] for token in counts})
        return counts + Counter(chain.from_iterable(map(known._solid.findall, solid)))

    def announce(self) -> None:
        """Names the segments whose features may not be what the user expects."""
        if self.source == "letters":
            bare = [
                s
                for s in self.values
                if not (found := self.described(s)) or (len(found) == 1 and s[1:].isalpha())
            ]
            _list("These symbols have no features, and so are in no class", bare)
        if self.source == "ipa":
            odd = [s for s in self.values if s != " " and not ipa.is_one_sound(s)]
            _list("Each of these is read as one sound, made of its IPA letters", odd)


def _hints(texts: Sequence[str], source: str) -> dict[str, list[int]]:
    """The symbols that decide how others are read, before the segments are known."""
    found = conventions.own_symbols(texts)
    joined = "".join(texts)
    if source == "ipa":
        if conventions.has_ejective_apostrophes(texts):
            found.add("ʼ")
        numbered = sum(map(bool, map(re.compile("[0-9]").search, texts)))
        if numbered > max(1, len(texts) / 2) or re.search(f"[{ipa.TONE_LETTERS}]", joined):
            found.add(ipa.TONE_LETTERS[0])
    elif "ʻ" in joined:
        found.add("ʻ")
    return {symbol: [] for symbol in found}


def _spellings(draft: Alphabet, counts: Counter[str], typed: str, plain: str) -> dict[str, str]:
    """Each segment, with its commonest spelling. `plain` has a character for each of `typed`."""
    usual: dict[int, str] = {}
    if typed != plain:
        is_folded = draft.source != "arpabet"
        seen = Counter(zip(plain, typed, strict=True))
        for letter, written in sorted(seen, key=lambda pair: (seen[pair], pair)):
            if not (is_folded and written.isupper()) and written not in scripts.MEDIAL_FORMS:
                usual[ord(letter)] = written
    ways = defaultdict(list)
    for piece in sorted(counts, key=lambda piece: (-counts[piece], piece)):
        ways[draft.key(piece) if draft.source == "ipa" else piece].append(piece)
    if draft.source == "ipa":
        ways.pop(".", None)
    spelled = {}
    for key, pieces in ways.items():
        # Named nd, a prenasalised stop would take in every n that comes before a d.
        raised = [piece[0] for piece in pieces if piece[0] in ipa.RAISED_NASALS]
        spelled[raised[0] + key[1:] if raised else key] = pieces[0].translate(usual)
    return spelled


def _list(notice: str, segments: list[str]) -> None:
    if segments:
        log.info(
            "%s: %s", notice, " ".join(map(repr, segments[:20])) + " ..." * (len(segments) > 20)
        )


def _table_values(table: FeatureTable) -> dict[str, list[int]]:
    values = {}
    for segment, row in table.values.items():
        if len(row) != len(table.names) or any(n is not None and n < 0 for n in row):
            raise InputError(f"{segment!r} needs a value of 0 or more, or None, for each feature")
        values[segment] = [UNSPECIFIED if value is None else value for value in row]
    return values
