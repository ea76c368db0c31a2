"""The segments of a language: how they are written, and their features."""

from __future__ import annotations

import logging
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from corpora_tools.errors import InputError
from corpora_tools.records import FeatureTable
from corpora_tools.spacing import mostly_spaced
from morphgram.phonology import ipa
from morphgram.phonology.segments import Form, Written, solid_pattern

UNSPECIFIED = -1
BUILT_IN = ("ipa", "letters", "none")
MAX_SEGMENTS = 200
_PUNCTUATION = (" ", "-", "'", "’")

log = logging.getLogger(__name__)


@dataclass
class Alphabet:
    """`source` is where features come from: "table", or one of BUILT_IN.

    `values` has each known segment's value of each feature in `names`, or UNSPECIFIED.
    """

    source: str
    spaced: bool
    names: list[str]
    values: dict[str, list[int]]

    @classmethod
    def of(
        cls, texts: Sequence[str], features: FeatureTable | str | None, segments: str = "auto"
    ) -> Alphabet:
        """The alphabet of some training forms. `split` refuses those that it cannot describe."""
        table = features.values if isinstance(features, FeatureTable) else {}
        sample = texts[:: len(texts) // 2000 + 1]
        spaced = mostly_spaced(sample, table) if segments == "auto" else segments == "spaced"
        if isinstance(features, FeatureTable):
            return cls("table", spaced, list(features.names), _table_values(features))
        phonetic = 10 * sum(bool(ipa.TELLTALE.search(text)) for text in sample) > len(sample)
        if spaced:
            found = set(" ".join(texts).split())
            phonetic = phonetic or all(map(ipa.features, found))
        source = features or ("ipa" if phonetic else "letters")
        if not spaced:
            pattern = solid_pattern((), source == "ipa", source == "ipa")
            found = {segment for text in texts for segment in pattern.findall(text)}
        described = {segment: _built_in(source, segment) for segment in sorted(found)}
        used = (name for each in described.values() for name, n in (each or {}).items() if n)
        names = sorted(set(used), key=ipa.feature_names().index)
        values = {
            segment: [(each or {}).get(name, UNSPECIFIED) for name in names]
            for segment, each in described.items()
            if each or source != "ipa"
        }
        bare = [segment for segment, each in described.items() if not each]
        if bare and source == "letters":
            shown = " ".join(map(repr, bare[:20])) + " ..." * (len(bare) > 20)
            log.info("These symbols have no features, and so are in no class: %s", shown)
        return cls(source, spaced, names, values)

    def state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("source", "spaced", "names", "values")}

    def check(self) -> None:
        if self.source not in ("table", *BUILT_IN) or self.matrix(self.values).ndim != 2:
            raise ValueError("not an alphabet")
        are_texts = all(isinstance(text, str) for text in [*self.names, *self.values])
        if not (are_texts and all(self.values) and isinstance(self.spaced, bool)):
            raise ValueError("not segments and their features")
        if not all(type(value) is int for row in self.values.values() for value in row):
            raise ValueError("not values of features")

    def features(self, segment: str) -> list[int]:
        """The values of a segment that `read` has accepted, even one not seen in training."""
        if segment in self.values:
            return self.values[segment]
        described = _built_in(self.source, segment) or {}
        return [described.get(name, UNSPECIFIED) for name in self.names]

    def matrix(self, segments: Iterable[str]) -> np.ndarray:
        """`features` of each segment, a row each."""
        rows = [self.features(segment) for segment in segments]
        return np.array(rows, np.int64).reshape(len(rows), len(self.names))

    def split(self, text: str) -> Form:
        """The segments of a form that is written as the training forms are."""
        return self.checked(tuple(text.split() if self.spaced else self._solid(text)), text)

    def read(self, text: str) -> Written:
        """A form that is either solid or spaced, whichever way the training forms were."""
        text = unicodedata.normalize("NFC", text.strip())
        edge = "/" if len(text) > 2 and text[0] == text[-1] == "/" not in self.values else ""
        inner = text[1:-1].strip() if edge else text
        pieces = tuple(inner.split())
        if len(pieces) > 1:
            spaced = self.spaced or all(len(self._solid(piece)) == 1 for piece in pieces)
        else:
            spaced = self.spaced and inner in self.values
        if not spaced:
            pieces = tuple(self._solid(inner))
        return Written(self.checked(pieces, text), pieces, " " * spaced, edge, edge)

    def _solid(self, text: str) -> list[str]:
        return self._pattern.findall(text)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        phonetic = self.source in ("ipa", "table")
        known = [*self.values, *(self._variants if phonetic and self.spaced else ())]
        return solid_pattern(known, phonetic, self.source == "ipa" and not self.spaced)

    @cached_property
    def _variants(self) -> dict[str, str]:
        return {ipa.canonical(segment): segment for segment in reversed(self.values)}

    @cached_property
    def _accepted(self) -> set[str]:
        return set(self.values)

    def checked(self, pieces: Form, text: str) -> Form:
        if not pieces:
            raise InputError("a form is empty")
        if len(pieces) > MAX_SEGMENTS:
            raise InputError(f"{text[:30]!r}... is longer than {MAX_SEGMENTS} segments", text=text)
        if self._accepted.issuperset(pieces):
            return pieces
        return tuple(s if s in self._accepted else self._new_segment(s, text) for s in pieces)

    def _new_segment(self, segment: str, text: str) -> str:
        if self.source in ("ipa", "table") and ipa.canonical(segment) in self._variants:
            return self._variants[ipa.canonical(segment)]
        if not _built_in(self.source, segment):
            problem = f"unknown segment {segment!r} in {text!r}: "
            if self.source == "table":
                raise InputError(problem + "it is not in the feature table", text=text)
            if self.source == "ipa":
                advice = "train with a feature table, or with --features letters or none"
                raise InputError(problem + f"it is not IPA. If it is meant, {advice}", text=text)
            if not (segment[0].isalpha() or segment in _PUNCTUATION):
                problem += "it is no letter, and no training form has it"
                raise InputError(problem, text=text)
            if self.source == "letters":
                log.warning("%sno training form has it, and it is in no class.", problem)
        self._accepted.add(segment)
        return segment


def _built_in(source: str, segment: str) -> ipa.Features | None:
    if source == "ipa":
        return ipa.features("#" if segment == " " else segment)
    return ipa.letter_features(segment) if source == "letters" else None


def _table_values(table: FeatureTable) -> dict[str, list[int]]:
    values = {}
    for segment, row in table.values.items():
        if len(row) != len(table.names) or any(n is not None and n < 0 for n in row):
            raise InputError(f"{segment!r} needs a value of 0 or more, or None, for each feature")
        values[segment] = [UNSPECIFIED if value is None else value for value in row]
    return values
