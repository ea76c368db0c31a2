"""CELEX through NLTK's corpus interface."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.api import CorpusReader

from corpora_tools.errors import OptionError
from corpora_tools.formats.celex.database import Database
from corpora_tools.formats.celex.lemmas import read_celex
from corpora_tools.formats.celex.paradigms import celex_pairs
from corpora_tools.io.files import FilePath
from corpora_tools.records import Entry, Pair
from corpora_tools.sequences import syllables, tagged_morphemes
from corpora_tools.trees import leaves


class CelexCorpusReader(CorpusReader):
    """One language of the database in the folder `root`. `options` are those of `read_celex`.

    As for any NLTK corpus, `root` must lie under a folder in `nltk.data.path`.

    Its methods are `words`, `tagged_words`, `parsed_words`, `morphemes`, `tagged_morphemes`,
    `syllables`, `frequencies`, `entries` and `pairs`. `sents`, `tagged_sents` and `parsed_sents`
    give each word as a sentence of morphemes, for NLTK's trainers.
    """

    def __init__(self, root: FilePath, language: str | None = None, **options: Any) -> None:
        self._source, self._language, self._options = root, language, options
        database = Database(root, "l", language, options.get("encoding"))
        paths = [p.absolute() for name, p in database.files.items() if name[0] == database.letter]
        paths = paths or [Path(root).absolute()]
        folder = (
            Path(root).absolute()
            if os.path.isdir(root)
            else os.path.commonpath([p.parent for p in paths])
        )
        names = sorted(path.relative_to(folder).as_posix() for path in paths)
        try:
            super().__init__(str(folder), names)
        except PermissionError as error:
            advice = f"nltk.data.path.append({str(folder)!r})"
            raise OptionError(f"NLTK opens only corpora on its data path; run {advice}") from error

    @cached_property
    def _entries(self) -> list[Entry]:
        return read_celex(self._source, language=self._language, **self._options)

    def entries(self) -> list[Entry]:
        return list(self._entries)

    def words(self) -> list[str]:
        return [entry.word for entry in self._entries]

    def tagged_words(self) -> list[tuple[str, str]]:
        return [(entry.word, entry.node[0]) for entry in self._entries]

    def parsed_words(self) -> list[nltk.Tree]:
        return [entry.tree for entry in self._entries]

    def morphemes(self) -> list[list[str]]:
        return [leaves(entry.node) for entry in self._entries]

    def tagged_morphemes(self) -> list[list[tuple[str, str]]]:
        return [tagged_morphemes(entry.node) for entry in self._entries]

    def syllables(self) -> list[list[str]]:
        """A list for each word; it is empty where the word has no pronunciation."""
        return [syllables(entry.pronunciation or "") for entry in self._entries]

    def frequencies(self) -> nltk.FreqDist:
        """Tokens of each spelling. A lemma counts once, however many parses it has."""
        counts = nltk.FreqDist()
        for entry in {entry.line: entry for entry in self._entries}.values():
            counts[entry.word] += int(entry.frequency or 0)
        return counts

    def pairs(self, base: str = "present", derived: str = "past", **options: Any) -> list[Pair]:
        return celex_pairs(self._source, base, derived, language=self._language, **options)

    # To NLTK's trainers, a word is a sentence of morphemes.
    sents, tagged_sents, parsed_sents = morphemes, tagged_morphemes, parsed_words
