"""From any format that we read to any that we write."""

import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import corpora_tools
from corpora_tools.catalogue import DATASETS, is_dataset
from corpora_tools.errors import OptionError, require_choice
from corpora_tools.files import Document, FilePath, suffix
from corpora_tools.sources import Source, recognise
from corpora_tools.tables import find_table, having
from corpora_tools.trees import leaves

log = logging.getLogger(__name__)

FORMATS = ("celex", "penn", "unimorph", "morphynet", "treeseg", "mgl", "pairs")
TARGETS = ("treebank", "penn", "pairs", "mgl", "sequences", "counts", "features", "illicit")
_FROM_PAIRS = ("pairs", "mgl")
_TARGET_OF_SUFFIX = {".in": "mgl", ".mrg": "penn", ".penn": "penn", ".trees": "penn"}


@dataclass
class _Settings:
    """The options of `convert`. One that no step takes is an error, not passed over in silence."""

    language: str | None = None
    all_parses: bool = False
    filtered: bool = False
    keep_unanalysed: bool = False
    affix_labels: Sequence[str] = ()
    base: str | None = None
    derived: str | None = None
    affixes: Sequence[str] = ()
    sound: bool = False
    stress: bool = False
    frequency: str | None = None
    single_words: bool = False
    features: Source | None = None
    illicit: Source | None = None
    test_forms: Source | None = None
    encoding: str | None = None
    skip_broken: bool = False
    taken: set[str] = field(
        default_factory=lambda: {"taken", "encoding", "skip_broken"}, init=False
    )

    def given(self) -> dict[str, Any]:
        values = {option.name: getattr(self, option.name) for option in fields(self)}
        return {
            n: v for n, v in values.items() if v is not None and v is not False and not _is_empty(v)
        }

    def take(self, names: str) -> dict[str, Any]:
        self.taken.update(names.split())
        return {name: value for name, value in self.given().items() if name in names.split()}


def _is_empty(value: Any) -> bool:
    return isinstance(value, tuple | list) and not value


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
    settings = _Settings(**options)
    name = os.fspath(source)
    if (
        name != "-"
        and os.path.isfile(name)
        and os.path.exists(output)
        and os.path.samefile(name, output)
    ):
        raise OptionError(f"the output would overwrite the input, {name}")
    is_named = isinstance(source, str) and (is_dataset(name) or name == "english")
    if os.path.isdir(name) or (is_named and not os.path.isfile(name)):
        opened: Any = source
    else:
        opened = Document(source, settings.encoding)
    source_format = source_format or _format_of(opened)
    require_choice("the format", source_format, FORMATS)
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
            return "pairs" if "pairs" in DATASETS[opened.partition(":")[0]].parts else "penn"
        from corpora_tools.celex_files import is_database

        return "penn" if opened == "english" and not is_database(opened) else "celex"
    if find_table(opened, having("tree")) is not None:
        return "penn"
    if find_table(opened, having("base", "derived")) is not None:
        return "pairs"
    found = recognise(opened)
    return "mgl" if found == "fea" or opened.suffix == ".ill" else found or "penn"


def _natural_target(opened: Any, source_format: str, settings: _Settings) -> str:
    if source_format == "mgl" and isinstance(opened, Document):
        if recognise(opened) == "fea":
            return "features"
        return "illicit" if opened.suffix == ".ill" else "pairs"
    if source_format in ("unimorph", "pairs") or settings.given().keys() & {
        "base",
        "derived",
        "affixes",
        "sound",
    }:
        return "pairs"
    if source_format == "celex":
        from corpora_tools.celex_files import holds_word_forms

        return "pairs" if holds_word_forms(opened) else "treebank"
    return "treebank"


def _prepare(
    opened: Any, source_format: str, to: str, settings: _Settings
) -> Callable[[FilePath], Any]:
    """Reads everything, and gives the function that writes it."""
    from corpora_tools.writers import write_lines, write_records, write_trees

    if to == "counts":
        counts = _counts(opened, source_format, settings)
        return lambda output: corpora_tools.write_table(output, counts)
    if to == "features":
        features = corpora_tools.read_features(opened)
        _report(opened, len(features.values))
        return lambda output: write_records(output, features)
    if to == "illicit":
        sequences = corpora_tools.read_illicit(opened)
        _report(opened, len(sequences))
        return lambda output: write_lines(output, sequences)
    if to in _FROM_PAIRS:
        pairs = _pairs(opened, source_format, settings)
        if to == "pairs":
            return lambda output: write_records(output, pairs)
        sections = _learner_sections(opened, source_format, settings)
        return lambda output: corpora_tools.write_learner_files(output, pairs, **sections)
    entries = _entries(opened, source_format, settings)
    if to == "sequences":
        return lambda output: corpora_tools.write_table(output, _sequences(entries))
    if to == "penn" and any(e.frequency or e.word != "".join(leaves(e.node)) for e in entries):
        log.warning("Bare trees hold no spellings or frequencies; --to treebank keeps them")
    return lambda output: (write_trees if to == "penn" else write_records)(output, entries)


def _report(opened: Any, count: int) -> None:
    log.info(
        "%s: read %s rows, kept %s, skipped 0", getattr(opened, "name", opened), *[f"{count:,}"] * 2
    )


def _entries(opened: Any, source_format: str, settings: _Settings) -> list[Any]:
    if source_format in ("unimorph", "mgl", "pairs"):
        raise OptionError(f"{source_format} holds no trees; convert it --to pairs")
    common = "encoding skip_broken"
    if source_format == "celex":
        names = f"{common} language all_parses filtered keep_unanalysed"
        return corpora_tools.read_celex(opened, **settings.take(names))
    is_file = isinstance(opened, Document)
    if source_format == "morphynet" and is_file:
        return corpora_tools.read_morphynet(opened, **settings.take(f"{common} all_parses"))
    if source_format == "treeseg" and is_file:
        return corpora_tools.read_treeseg(opened, **settings.take(common))
    return corpora_tools.read_treebank(
        opened, report=True, **settings.take(f"{common} affix_labels")
    )


def _pairs(opened: Any, source_format: str, settings: _Settings) -> list[Any]:
    cells = "encoding skip_broken base derived single_words"
    if source_format == "unimorph":
        return corpora_tools.unimorph_pairs(opened, **settings.take(cells))
    if source_format == "celex" and not settings.affixes:
        names = f"{cells} language sound stress frequency"
        return corpora_tools.celex_pairs(opened, **settings.take(names))
    if source_format in _FROM_PAIRS:
        pairs = corpora_tools.read_pairs(opened)
        _report(opened, len(pairs))
        return pairs
    entries = _entries(opened, source_format, settings)
    return corpora_tools.affix_pairs(entries, **settings.take("affixes sound stress single_words"))


def _learner_sections(opened: Any, source_format: str, settings: _Settings) -> dict[str, Any]:
    sections: dict[str, Any] = {}
    if source_format == "mgl":
        original = corpora_tools.read_learner_file(opened)
        sections = {n: getattr(original, n) for n in ("test_forms", "illicit", "categories")}
    readers: dict[str, Callable[[Any], Any]] = {
        "features": corpora_tools.read_features,
        "illicit": corpora_tools.read_illicit,
        "test_forms": lambda source: list(corpora_tools.read_words(source)),
    }
    return sections | {n: readers[n](v) for n, v in settings.take(" ".join(readers)).items()}


def _counts(opened: Any, source_format: str, settings: _Settings) -> dict[str, list[Any]]:
    from corpora_tools.celex import PUBLISHED_COUNTS
    from corpora_tools.structures import STRUCTURES, structure_of

    if source_format == "celex":
        settings.take("filtered")  # the table shows the counts before and after the filters
        counts = corpora_tools.celex_counts(
            opened, **settings.take("language encoding skip_broken")
        )
    else:
        found = [structure_of(entry.node) for entry in _entries(opened, source_format, settings)]
        counts = {structure: found.count(structure) for structure in STRUCTURES}
    columns: dict[str, list[Any]] = {"class": list(counts), "count": list(counts.values())}
    if source_format == "celex":
        columns["published_english"] = list(map(PUBLISHED_COUNTS.get, counts))
    return columns


def _sequences(entries: list[Any]) -> dict[str, list[Any]]:
    from corpora_tools.penn import escape
    from corpora_tools.sequences import characters, syllables, tagged_morphemes

    def spaced(units: Any) -> str:
        return " ".join(map(escape, units))

    return {
        "word": [entry.word for entry in entries],
        "frequency": [entry.frequency for entry in entries],
        "morphemes": [spaced(map("/".join, tagged_morphemes(entry.node))) for entry in entries],
        "syllables": [spaced(syllables(entry.pronunciation or "")) for entry in entries],
        "characters": [spaced(characters(entry.word)) for entry in entries],
    }
