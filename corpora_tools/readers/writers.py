"""Records as files and DataFrames. The readers take both back."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from dataclasses import fields
from itertools import chain
from typing import TYPE_CHECKING, Any

from corpora_tools.errors import InputError, OptionError
from corpora_tools.formats.java_writer import feature_lines
from corpora_tools.io.files import FilePath, suffix, write_lines
from corpora_tools.io.tables import write_table
from corpora_tools.penn import escape, format_tree
from corpora_tools.readers.sources import require_records
from corpora_tools.records import Entry, FeatureTable, Item, Pair, Rating
from corpora_tools.sequences import characters, syllables, tagged_morphemes
from corpora_tools.trees import is_segmented, leaves

if TYPE_CHECKING:
    import pandas

log = logging.getLogger(__name__)

Records = Iterable[Entry] | Iterable[Pair] | Iterable[Rating] | Iterable[Item] | FeatureTable

_HEADINGS = {"node": "tree", "class_": "class"}


def columns_of(records: Records) -> dict[str, list[Any]]:
    """The columns of the records' file. An optional column with nothing in it is left out."""
    if isinstance(records, FeatureTable):
        vectors = zip(*records.values.values(), strict=True)
        # An unspecified value is left empty, since some tables have -1 for minus.
        features = dict(zip(records.names, map(list, vectors), strict=True))
        return {"segment": list(records.values), **features}
    rows: list[Any] = list(records)
    kind = type(rows[0]) if rows else None
    if kind not in (Entry, Pair, Rating, Item):
        raise InputError("expected one or more Entry, Pair, Rating or Item records")
    require_records(rows, kind)
    columns = {}
    for name in (field.name for field in fields(kind) if field.compare and field.name != "extra"):
        values = [getattr(row, name) for row in rows]
        if name == "node" and all(node and is_segmented(node) for node in values):
            name = "segmentation"
            values = ["+".join(form.replace("+", "\\+") for form in node[1:]) for node in values]
        elif name == "node":
            values = [node and format_tree(node) for node in values]
        elif name == "flags":
            values = [" ".join(sorted(flags)) or None for flags in values]
        if name == "rating" or any(value is not None for value in values):
            columns[_HEADINGS.get(name, name)] = values
    if kind is Rating:
        columns["rating"] = columns.pop("rating")
    for name in dict.fromkeys(chain.from_iterable(getattr(row, "extra", ()) for row in rows)):
        if name in columns:
            raise InputError(f"the extra column `{name}` has the name of a standard one")
        columns[name] = [row.extra.get(name) for row in rows]
    return columns


def write_records(path: FilePath, records: Records) -> None:
    """Writes a treebank, pairs, ratings, items or features as TSV, CSV or xlsx, by extension."""
    write_table(path, columns_of(records))


def write_trees(path: FilePath, entries: Iterable[Entry]) -> None:
    """Writes bare trees, one a line. Spellings and frequencies have no place in this format."""
    write_lines(path, (format_tree(entry.node) for entry in entries))


def to_frame(records: Records) -> pandas.DataFrame:
    """The records as a DataFrame, with the columns that `write_records` writes."""
    import pandas

    return pandas.DataFrame(columns_of(records))


def sequence_columns(entries: Sequence[Entry]) -> dict[str, list[Any]]:
    """A table of each word's morphemes, syllables and characters."""

    def spaced(units: Iterable[str]) -> str:
        return " ".join(map(escape, units))

    return {
        "word": [entry.word for entry in entries],
        "frequency": [entry.frequency for entry in entries],
        "morphemes": ["+".join(leaves(entry.node)) for entry in entries],
        "tagged_morphemes": [
            spaced(map("/".join, tagged_morphemes(entry.node))) for entry in entries
        ],
        "syllables": [spaced(syllables(entry.pronunciation or "")) for entry in entries],
        "characters": [spaced(characters(entry.word)) for entry in entries],
    }


def write_features(path: FilePath, features: FeatureTable) -> None:
    """Writes a `.fea` file if the extension says so, and otherwise a table."""
    if suffix(path) != ".fea":
        write_records(path, features)
        return
    if longer := [segment for segment in features.values if len(segment) > 1]:
        log.warning("The learner reads only the first character of %s", " ".join(longer))
    write_lines(path, feature_lines(features, {}))


def write_illicit(path: FilePath, sequences: Sequence[str]) -> None:
    """Writes a `.ill` file if the extension says so, and otherwise a plain list."""
    if suffix(path) == ".ill":
        if any(len(s) > 1 for sequence in sequences if " " in sequence for s in sequence.split()):
            raise OptionError("segments of several characters need stand-ins; write a .in file")
        sequences = ["Illicit sequences:", *(s.replace(" ", "") for s in sequences), "end"]
    write_lines(path, sequences)
