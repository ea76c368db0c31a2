"""From the rows of a file to what a pair model learns from."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from corpora_tools.errors import InputError
from corpora_tools.io.columns import column_key
from corpora_tools.records import Pair
from morphgram.models.contexts import Context
from morphgram.phonology import EDGE, UNSPECIFIED, Alphabet, Form, Written, ipa
from morphgram.phonology.operation_search import marked_forms
from morphgram.phonology.operations import is_marker

# Shares of types are summed to this precision, so that the order of the rows breaks no tie.
TYPE_DECIMALS = 9


class PairData(NamedTuple):
    """The training rows, column by column. A form is a tuple of segments."""

    bases: list[Form]
    derived: list[Form]
    # NaN where a row has none.
    frequencies: np.ndarray
    tags: list[str | None]
    # An empty segment is the edge of the word.
    illicit: list[Form]
    # How many types each row counts for: 1, unless it is one of a word's variants.
    weights: np.ndarray
    # Each row's cell and cues. Only a model that `takes_contexts` is given different ones.
    contexts: list[Context]

    def select(self, rows: list[int]) -> PairData:
        lists = {
            name: [getattr(self, name)[row] for row in rows]
            for name in ("bases", "derived", "tags", "contexts")
        }
        arrays = {"frequencies": self.frequencies[rows], "weights": self.weights[rows]}
        return self._replace(**lists, **arrays)  # type: ignore[arg-type]


def read_forms(
    pairs: Sequence[Pair], alphabet: Alphabet
) -> tuple[list[Written], list[Written], Alphabet]:
    """The bases and the derived forms, and an alphabet that has all their segments."""
    bases, derived = (_read_all(pairs, side, alphabet) for side in ("base", "derived"))
    if alphabet.source in ("letters", "none") and alphabet.case != "distinctive":
        for row in _told_apart_by_capitals(pairs, bases, derived):
            bases[row] = alphabet.read(pairs[row].base, capitals=True)
            derived[row] = alphabet.read(pairs[row].derived, capitals=True)
    if not alphabet.spaced and re.search(f"[{ipa.TIES}]", "".join(alphabet.spellings.values())):
        derived = [_with_stem_apart(*forms, alphabet) for forms in zip(bases, derived, strict=True)]
    used = set().union(*(form.segments for form in (*bases, *derived)))
    return bases, derived, alphabet if used <= alphabet.values.keys() else alphabet.including(used)


def with_operations(
    data: PairData, alphabet: Alphabet, doubling: bool
) -> tuple[PairData, Alphabet]:
    """Writes each copy, truncation or template as a marker, which the alphabet then has too."""
    cells: dict[str | None, set[tuple[Form, Form]]] = defaultdict(set)
    rows = [(context.cell, pair) for context, *pair in zip(data.contexts, *data[:2], strict=True)]
    for cell, (base, derived) in rows:
        cells[cell].add((base, derived))
    marked = dict(
        zip(cells, marked_forms(cells.values(), alphabet.is_vowel, doubling), strict=True)
    )
    if not any(marked.values()):
        return data, alphabet
    forms = [marked[cell].get((base, derived), derived) for cell, (base, derived) in rows]
    markers = sorted(filter(is_marker, set().union(*forms)))
    no_features = {each: [UNSPECIFIED] * len(alphabet.names) for each in markers}
    return data._replace(derived=forms), replace(alphabet, values=alphabet.values | no_features)


def lemmas_of(pairs: Sequence[Pair]) -> list[str | None]:
    """The column `lemma`, which tells homophones apart."""
    heading = next((name for name in pairs[0].extra if column_key(name) == "lemma"), None)
    return [pair.extra.get(heading) for pair in pairs] if heading else [None] * len(pairs)


def words_of(pairs: Sequence[Pair], bases: list[Form], contexts: list[Context]) -> list[Any]:
    """What each row has in common with the other variants of its word."""
    return list(zip(bases, contexts, lemmas_of(pairs), strict=True))


def read_sequence(text: str, alphabet: Alphabet) -> Form:
    """An illicit sequence, in which a first or last `#` is the edge of the word."""
    if "#" in alphabet.values:
        return alphabet.split(text)
    text = text if "*" in alphabet.values else text.lstrip("* ")
    start, end = ((EDGE,) * (edge == "#") for edge in (text[:1], text.rstrip()[-1:]))
    return (*start, *alphabet.split(text.strip("# ")), *end)


def type_weights(
    bases: Sequence[Any], derived: Sequence[Any], frequencies: np.ndarray
) -> np.ndarray:
    """Rows with one base and different derived forms are variants, and share a type.

    They share it by their frequencies, or equally if any has none. A pair that is repeated stands
    for so many homophones, so its base has that many types to share.

    >>> type_weights("aab", "xyz", np.array([3, 1, 9])).tolist()
    [0.75, 0.25, 1.0]
    """
    weights = np.ones(len(bases))
    first: dict[Any, int] = {}
    rows_of: dict[int, list[int]] = {}
    for row, base in enumerate(bases):
        if (earliest := first.setdefault(base, row)) != row:
            rows_of.setdefault(earliest, [earliest]).append(row)
    for rows in rows_of.values():
        if all(derived[row] == derived[rows[0]] for row in rows):
            continue
        shares = frequencies[rows]
        shares = shares / shares.max() if shares.max() > 0 else np.ones(len(rows))
        types = max(Counter(derived[row] for row in rows).values())
        weights[rows] = types * shares / np.sort(shares).sum()
    return weights


def shown_count(count: float) -> float:
    """A number of types, as an int unless variants make it a fraction."""
    count = round(count, 4)
    return count if count % 1 else int(count)


def at_record(error: InputError, record: Any) -> InputError:
    """The same error, naming the record's file and line."""
    return error.at(getattr(record, "source", None), getattr(record, "line", None))


def _read_all(pairs: Sequence[Pair], side: str, alphabet: Alphabet) -> list[Written]:
    read: dict[str, Written] = {}
    texts = [getattr(pair, side) for pair in pairs]
    for pair, text in zip(pairs, texts, strict=True):
        if text not in read:
            try:
                read[text] = alphabet.read(text)
            except InputError as error:
                raise at_record(error, pair) from None
    return [read[text] for text in texts]


def _told_apart_by_capitals(
    pairs: Sequence[Pair], bases: Sequence[Written], derived: Sequence[Written]
) -> list[int]:
    """The rows such as Arm, Arme, where there is also an arm that inflects in another way."""
    capitalised = {row for row, pair in enumerate(pairs) if pair.base != pair.base.lower()}
    small = defaultdict(set)
    for row in range(len(pairs)) if capitalised else ():
        if row not in capitalised:
            small[bases[row].segments].add(derived[row].segments)
    return [
        row
        for row in sorted(capitalised)
        if (others := small.get(bases[row].segments)) and derived[row].segments not in others
    ]


def _with_stem_apart(base: Written, derived: Written, alphabet: Alphabet) -> Written:
    """In a file that ties t͡s, an untied ts is that too, unless the s is a suffix on a stem in t."""
    stem, form, at = base.segments, derived.segments, len(base.segments) - 1
    if form[:at] != stem[:at] or len(form) <= at or re.match(ipa.DIGRAPHS, form[at]):
        return derived
    suffix = form[at].removeprefix(stem[at])
    if suffix == form[at] or suffix not in alphabet.values or derived.pieces[at] != form[at]:
        return derived
    apart = (*stem, suffix, *form[at + 1 :])
    return derived._replace(segments=apart, pieces=apart)
