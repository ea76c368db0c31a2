"""From any format that we read to any that we write."""

import logging
import os
from collections.abc import Callable
from typing import Any

from corpora_tools.conversion_settings import Settings
from corpora_tools.datasets.catalogue import dataset, is_dataset
from corpora_tools.derivations import affix_pairs
from corpora_tools.errors import OptionError, require_choice
from corpora_tools.formats.celex.database import holds_word_forms, is_database
from corpora_tools.formats.celex.paradigms import celex_pairs
from corpora_tools.formats.java import read_learner_file
from corpora_tools.formats.java_writer import write_learner_files
from corpora_tools.formats.known import FORMATS, recognise, recognise_table
from corpora_tools.formats.segmentations import read_segmentations
from corpora_tools.formats.unimorph import unimorph_pairs
from corpora_tools.io.files import Document, FilePath, inputs_protected, suffix
from corpora_tools.io.tables import has_header, write_table
from corpora_tools.named import (
    read_features,
    read_illicit,
    read_pairs,
    read_ratings,
    read_treebank,
    read_words,
)
from corpora_tools.pair_checks import report_doubtful, require_one_cell
from corpora_tools.readers.surveys import is_wide_header
from corpora_tools.readers.writers import (
    sequence_columns,
    write_features,
    write_illicit,
    write_records,
    write_trees,
)
from corpora_tools.structures import STRUCTURES, structure_of
from corpora_tools.trees import leaves

log = logging.getLogger(__name__)

SOURCES = [name for name, known in FORMATS.items() if known.holds]
TARGETS = (
    "treebank",
    "penn",
    "pairs",
    "mgl",
    "sequences",
    "counts",
    "ratings",
    "features",
    "illicit",
)
_FROM_PAIRS = ("pairs", "mgl")
_TARGET_OF_SUFFIX = {
    ".in": "mgl",
    ".fea": "features",
    ".ill": "illicit",
    ".mrg": "penn",
    ".penn": "penn",
    ".trees": "penn",
}


@inputs_protected()
def convert(
    source: FilePath,
    output: FilePath = "-",
    source_format: str | None = None,
    to: str | None = None,
    **options: Any,
) -> None:
    """Converts a file, a CELEX folder or a data set. The options are those of `morphgram convert`.

    Left out, `source_format` is recognised, and `to` is whatever the source naturally holds.
    """
    settings = Settings(**options)
    name = os.fspath(source)
    is_named = isinstance(source, str) and (is_dataset(name) or name == "english")
    if os.path.isdir(name) or (is_named and not os.path.isfile(name)):
        opened: Any = source
    else:
        opened = Document(source, settings.encoding)
    source_format = source_format or _format_of(opened)
    require_choice("the format", source_format, SOURCES)
    to = (
        to
        or _TARGET_OF_SUFFIX.get(suffix(output))
        or _natural_target(opened, source_format, settings)
    )
    require_choice("the target", to, TARGETS)
    if to in ("penn", "mgl", "illicit") and suffix(output) in (".csv", ".xlsx"):
        raise OptionError(f"{to} is plain text, so it cannot be written as {suffix(output)}")
    write = _prepare(opened, source_format, to, settings)
    if unused := sorted(settings.given().keys() - settings.taken):
        listed = ", ".join(name.replace("_", "-") for name in unused)
        raise OptionError(f"converting {source_format} to {to} has no use for: {listed}")
    write(output)


def _format_of(opened: Any) -> str:
    if not isinstance(opened, Document):
        if isinstance(opened, str) and is_dataset(opened):
            name, _, part = opened.partition(":")
            parts = dataset(name).parts
            kind = parts.get(part or next(iter(parts)), "")
            return kind if kind in SOURCES else "penn"

        return "penn" if opened == "english" and not is_database(opened) else "celex"
    found = "mgl" if opened.suffix == ".ill" else recognise(opened) or recognise_table(opened)
    if found in SOURCES:
        return found
    return "ratings" if has_header(opened, is_wide_header) else "penn"


def _natural_target(opened: Any, source_format: str, settings: Settings) -> str:
    if source_format == "mgl" and isinstance(opened, Document):
        return "illicit" if opened.suffix == ".ill" else FORMATS[recognise(opened) or "mgl"].holds
    holds = FORMATS[source_format].holds
    asks_for_pairs = settings.given().keys() & {"base", "derived", "affixes", "sound"}
    if holds == "treebank" and asks_for_pairs:
        return "pairs"
    return "pairs" if source_format == "celex" and holds_word_forms(opened) else holds


def _prepare(
    opened: Any, source_format: str, to: str, settings: Settings
) -> Callable[[FilePath], Any]:
    """Reads everything, and gives the function that writes it."""

    if to == "counts":
        counts = _counts(opened, source_format, settings)
        return lambda output: write_table(output, counts)
    if to == "ratings":
        ratings = read_ratings(opened)
        _report(opened, len(ratings))
        return lambda output: write_records(output, ratings)
    if to == "features":
        features = read_features(opened)
        _report(opened, len(features.values))
        return lambda output: write_features(output, features)
    if to == "illicit":
        sequences = read_illicit(opened)
        _report(opened, len(sequences))
        return lambda output: write_illicit(output, sequences)
    if to in _FROM_PAIRS:
        pairs = _pairs(opened, source_format, settings)
        report_doubtful(pairs)
        if to == "pairs":
            return lambda output: write_records(output, pairs)
        require_one_cell(pairs)
        sections = _learner_sections(opened, source_format, settings)
        return lambda output: write_learner_files(output, pairs, **sections)
    if to == "sequences" and source_format == "segmentation":
        words = read_segmentations(opened, **settings.take("encoding skip_broken"))
        columns = {"word": [w for w, _ in words], "morphemes": ["+".join(m) for _, m in words]}
        return lambda output: write_table(output, columns)
    entries = _entries(opened, source_format, settings)
    if to == "sequences":
        return lambda output: write_table(output, sequence_columns(entries))
    if to == "penn" and any(e.frequency or e.word != "".join(leaves(e.node)) for e in entries):
        log.warning("Bare trees hold no spellings or frequencies; --to treebank keeps them")
    return lambda output: (write_trees if to == "penn" else write_records)(output, entries)


def _report(opened: Any, count: int) -> None:
    log.info(
        "%s: read %s rows, kept %s, skipped 0", getattr(opened, "name", opened), *[f"{count:,}"] * 2
    )


def _entries(opened: Any, source_format: str, settings: Settings) -> list[Any]:
    known = FORMATS[source_format]
    if known.holds != "treebank" and source_format != "segmentation":
        natural = _natural_target(opened, source_format, settings)
        raise OptionError(f"this {source_format} file holds no trees; convert it --to {natural}")
    if known.reader and (isinstance(opened, Document) or os.path.isdir(opened)):
        return known.read(opened, **settings.take(f"encoding skip_broken {known.options}"))
    return read_treebank(opened, report=True, **settings.take("encoding skip_broken affix_labels"))


def _pairs(opened: Any, source_format: str, settings: Settings) -> list[Any]:
    cells = "encoding skip_broken base derived single_words"
    if source_format == "unimorph":
        return unimorph_pairs(opened, **settings.take(cells))
    if source_format == "celex" and not settings.affixes:
        names = f"{cells} language sound stress frequency"
        return celex_pairs(opened, **settings.take(names))
    if source_format in (*_FROM_PAIRS, "ratings"):
        pairs = read_pairs(opened)
        _report(opened, len(pairs))
        return pairs
    entries = _entries(opened, source_format, settings)
    return affix_pairs(entries, **settings.take("affixes sound stress single_words"))


def _learner_sections(opened: Any, source_format: str, settings: Settings) -> dict[str, Any]:
    sections: dict[str, Any] = {}
    if source_format == "mgl":
        original = read_learner_file(opened)
        sections = {n: getattr(original, n) for n in ("test_forms", "illicit", "categories")}
    readers: dict[str, Callable[[Any], Any]] = {
        "features": read_features,
        "illicit": read_illicit,
        "test_forms": lambda source: list(read_words(source)),
    }
    return sections | {n: readers[n](v) for n, v in settings.take(" ".join(readers)).items()}


def _counts(opened: Any, source_format: str, settings: Settings) -> dict[str, list[Any]]:

    if source_format != "celex":
        found = [structure_of(entry.node) for entry in _entries(opened, source_format, settings)]
        return {"class": list(STRUCTURES), "count": list(map(found.count, STRUCTURES))}
    from corpora_tools.formats.celex.lemmas import PUBLISHED_COUNTS, celex_counts

    settings.take("filtered")  # the table shows the counts before and after the filters
    counts = celex_counts(opened, **settings.take("language encoding skip_broken"))
    published = list(map(PUBLISHED_COUNTS.get, counts))
    return {"class": list(counts), "count": list(counts.values()), "published_english": published}
