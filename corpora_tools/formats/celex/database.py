"""Finds the files of the CELEX database, and joins their spellings and sounds by number.

A file's name is its language (e, g, d), its topic (o spelling, p sound, m morphology, s syntax)
and its unit (l lemma, w word form).
"""

import logging
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from corpora_tools.errors import InputError, OptionError, require_choice
from corpora_tools.formats.celex.disc import disc_to_ipa
from corpora_tools.formats.known import open_document
from corpora_tools.io.files import Document, FilePath

log = logging.getLogger(__name__)

LANGUAGES = ("english", "german", "dutch")


class Layout(NamedTuple):
    """A row of lemma morphology: fixed fields, then a block for each parse. Offsets are from 0."""

    fixed: int
    block: int
    default: int
    struclab: int
    flags: tuple[str, ...]  # the fields that follow StrucLab

    def fits(self, width: int) -> bool:
        return width > self.fixed and (width - self.fixed) % self.block == 0


LAYOUTS = {
    "e": Layout(6, 19, 4, 15, ("allomorphic", "substituted", "opaque")),
    "g": Layout(5, 15, 2, 8, ("allomorphic", "opaque")),
    "d": Layout(5, 11, 2, 7, ("allomorphic", "substituted")),
}
_DISC_FIELDS = {"epl": 5, "epw": 6, "gpl": 3, "gpw": 4, "dpl": 3, "dpw": 4}
_FILE_NAME = re.compile(r"([egd][opmsf][lw])\.cd(\.gz)?", re.IGNORECASE)
_MARKS = dict(zip('#`"^,~@', "\u0301\u0300\u0308\u0302\u0327\u0303\u030a", strict=True))
_DIACRITIC = re.compile(r'([#`"^~@]|,(?=[cC]))([A-Za-z])')


def _files_in(folder: Path, depth: int = 3) -> dict[str, Path]:
    """The `.cd` files by name, looking only into folders that the database itself has."""
    found: dict[str, Path] = {}
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        return found
    for path in paths:
        if match := _FILE_NAME.fullmatch(path.name):
            found[match[1].lower()] = path
        elif depth and re.fullmatch(
            r"(?i)[egd][opmsf][lw]|english|german|dutch|celex.*", path.name
        ):
            found = _files_in(path, depth - 1) | found
    return found


def is_database(folder: FilePath) -> bool:
    return bool(_files_in(Path(folder)))


def rows(document: Document) -> Iterator[tuple[int, list[str]]]:
    for line, text in enumerate(document.text.split("\n"), 1):
        if text := text.strip():
            yield line, text.split("\\")


class Database:
    """One language's morphology file, of lemmas (`unit` "l") or word forms ("w"), and its kin."""

    def __init__(
        self, source: FilePath | Document, unit: str, language: str | None, encoding: str | None
    ) -> None:
        if language is not None:
            require_choice("language", language, LANGUAGES)
        self.unit, self.encoding = unit, encoding
        path = Path(source.name if isinstance(source, Document) else source).expanduser()
        named = _FILE_NAME.fullmatch(path.name)
        is_folder = not isinstance(source, Document) and path.is_dir()
        self.files = _files_in(path) if is_folder else {}
        if named:
            in_own_folder = path.absolute().parent.name.lower() == named[1].lower()
            self.files = _files_in(path.absolute().parents[in_own_folder], int(in_own_folder))
        if is_folder:
            self.letter = self._choose(path, language)
            source = self.files[f"{self.letter}m{unit}"]
        self.document = open_document(source, encoding, "celex")
        if not is_folder:
            self.letter = self._identify(named[1].lower() if named else None, language)

    def _choose(self, folder: Path, language: str | None) -> str:
        wanted = [language] if language else LANGUAGES
        present = [name for name in wanted if f"{name[0]}m{self.unit}" in self.files]
        if not present:
            names = " or ".join(f"{name[0]}m{self.unit}.cd" for name in wanted)
            raise InputError(f"this folder holds no CELEX file {names}", os.fspath(folder))
        if len(present) > 1:
            log.info("%s: reading %s; --language chooses another", folder, present[0].title())
        return present[0][0]

    def _identify(self, name: str | None, language: str | None) -> str:
        """The language's letter, from the file's name or else from the width of its rows."""
        names = [name] if name else _names_that_fit(self.document)
        letters = [name[0] for name in names if name[1:] == f"m{self.unit}"]
        if not letters:
            job = "trees need lemma" if self.unit == "l" else "paired forms need word-form"
            found = f"looks like CELEX's {names[0]}.cd" if names else "has another layout"
            problem = f"{job} morphology (em{self.unit}.cd, gm{self.unit}.cd or dm{self.unit}.cd)"
            raise InputError(f"{problem}, but this file {found}", self.document.name)
        if language and language[0] not in letters:
            raise OptionError(f"{self.document.name} is not laid out as CELEX's {language} files")
        if not language and len(letters) > 1:
            raise OptionError(f"{self.document.name}: cannot tell its language; give --language")
        return language[0] if language else letters[0]

    def column(self, topic: str, field: int) -> Iterator[tuple[str, int, str, str]]:
        """(file, line, number, value) for each row of the sister file on `topic`, if present."""
        if path := self.files.get(f"{self.letter}{topic}{self.unit}"):
            document = Document(path, self.encoding)
            for line, fields in rows(document):
                if len(fields) <= field:
                    problem = f"expected more than {field} fields, found {len(fields)}"
                    raise InputError(problem, document.name, line)
                yield document.name, line, fields[0], fields[field]

    def spellings(self) -> dict[str, str]:
        """The spellings that have diacritics, which the morphology files leave out."""
        found = {}
        for _, _, number, marked in self.column("o", 1):
            spelling = _DIACRITIC.sub(lambda m: m[2] + _MARKS[m[1]], marked).replace("$", "ß")
            if spelling != marked:
                found[number] = unicodedata.normalize("NFC", spelling)
        return found

    def pronunciations(self) -> dict[str, str]:
        """The first, which is the primary, pronunciation of each row."""
        found, faults = {}, []
        for name, line, number, disc in self.column(
            "p", _DISC_FIELDS[f"{self.letter}p{self.unit}"]
        ):
            try:
                if ipa := disc_to_ipa(disc):
                    found[number] = ipa
            except InputError as error:
                faults.append(error.at(name, line))
        if faults:
            log.warning("%d pronunciation(s) left out. The first: %s", len(faults), faults[0])
        return found


def _names_that_fit(document: Document) -> list[str]:
    votes: Counter[str] = Counter()
    for line in document.head:
        fields = line.strip().split("\\")
        if len(fields) > 4 and fields[3].isalpha():
            votes.update(f"{letter}ml" for letter, x in LAYOUTS.items() if x.fits(len(fields)))
        elif len(fields) == 6 and fields[3].isdigit() and fields[4][:1].isalpha():
            votes["emw"] += 1
        elif len(fields) == 5 and fields[3].isdigit():
            votes.update(["gmw", "dmw"])
    return [name for name, count in votes.items() if count == max(votes.values())]


def holds_word_forms(source: FilePath | Document) -> bool:
    return isinstance(source, Document) and any(n[2] == "w" for n in _names_that_fit(source))


def token_count(field: str) -> float | None:
    if field and not (field.isdecimal() and len(field) < 16):
        raise InputError(f"expected a frequency in the third field, found {field[:40]!r}")
    return float(field) if field else None
