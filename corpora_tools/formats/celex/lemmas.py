"""CELEX lemmas as a treebank."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from corpora_tools.errors import InputError
from corpora_tools.formats.celex.database import LAYOUTS, Database, Layout, rows, token_count
from corpora_tools.formats.celex.struclab import UNKNOWN_CLASS, parse_struclab
from corpora_tools.io.files import Document, FilePath, collector_paused
from corpora_tools.io.tally import Tally
from corpora_tools.records import Entry
from corpora_tools.shapes import checked_word
from corpora_tools.structures import STRUCTURES, structure_of
from corpora_tools.trees import Node

# Oseki and Marantz (2020), section 2.2, for English.
PUBLISHED_COUNTS = {
    "lemmas": 52_447,
    "after filters": 36_800,
    "monomorphemic": 7_401,
    "zero conversion": 7_375,
    "bimorphemic": 7_383,
    "trimorphemic linear": 1_668,
    "trimorphemic nested": 291,
}
_STATUS_OF_STRUCTURE = {"monomorphemic": "M", "zero conversion": "Z"}
_ENGLISH_CLASSES = {str(number): letter for number, letter in enumerate("NAQVDOBPCIST", 1)}
_UMLAUTS = {"ae": "ä", "oe": "ö", "ue": "ü", "ss": "ß", "Ae": "Ä", "Oe": "Ö", "Ue": "Ü"}

Parse = tuple[str, frozenset[str]]


def read_celex(
    source: FilePath | Document,
    *,
    language: str | None = None,
    all_parses: bool = False,
    filtered: bool = False,
    keep_unanalysed: bool = False,
    encoding: str | None = None,
    skip_broken: bool = False,
) -> list[Entry]:
    """The analysed lemmas of `eml.cd`, `gml.cd` or `dml.cd`, or of the database's folder.

    Sounds and diacritics come from the sister files, where those are found. `filtered` leaves out
    parses with allomorphy, substitution or opacity, as Oseki and Marantz do. `keep_unanalysed`
    keeps a lemma that has no parse, as a root.

    The sister files are such as `epl.cd` for sounds, `eol.cd` for diacritics and `esl.cd` for the
    class of an unanalysed lemma, which is otherwise `?`. With `all_parses`, each parse has the
    lemma's whole frequency. A folder with several languages gives English by default.
    """
    database = Database(source, "l", language, encoding)
    name = database.document.name
    tally = Tally(name, skip_broken)
    entries, kept = [], 0
    with collector_paused():
        sounds, speller = database.pronunciations(), _Speller(database)
        classes = _word_classes(database) if keep_unanalysed else {}
        for line, fields, parses in _lemmas(database, tally):
            chosen = [parse for parse in (parses if all_parses else parses[:1]) if _analysed(parse)]
            if filtered:
                flags = (chosen or parses)[0][1]
                chosen = [parse for parse in chosen if not parse[1]]
                if flags and not chosen:
                    tally.skip(min(flags))
                    continue
            number, head = fields[:2]
            try:
                frequency = token_count(fields[2])
                trees = {parse_struclab(text): flags for text, flags in chosen}
                if not trees and keep_unanalysed and head:
                    trees = {(classes.get(number, UNKNOWN_CLASS), head): frozenset()}
                for node, flags in trees.items():
                    word, node = speller.restore(number, checked_word(head, node), node)
                    entries.append(
                        Entry(word, node, frequency, sounds.get(number), flags, name, line)
                    )
            except InputError as error:
                tally.broken(error, line)
                continue
            kept += bool(trees)
            tally.skip("without an analysis", not trees)
    tally.finish(kept)
    return entries


def celex_counts(
    source: FilePath | Document,
    *,
    language: str | None = None,
    encoding: str | None = None,
    skip_broken: bool = False,
) -> dict[str, int]:
    """The lemmas at each step of Oseki and Marantz's preparation, to set by `PUBLISHED_COUNTS`.

    As in the paper, MorphStatus says which words are monomorphemic, converted or complex.
    """
    database = Database(source, "l", language, encoding)
    tally = Tally(database.document.name, skip_broken)
    classes: Counter[str] = Counter()
    for line, fields, ((text, flags), *_) in _lemmas(database, tally):
        try:
            classes["filtered" if flags else _class(fields[3], (text, flags))] += 1
        except InputError as error:
            tally.broken(error, line)
    tally.finish(classes.total(), quiet=True)
    counts = {"lemmas": classes.total(), "after filters": classes.total() - classes["filtered"]}
    return counts | {name: classes[name] for name in STRUCTURES}


def _class(status: str, parse: Parse) -> str:
    for structure, letter in _STATUS_OF_STRUCTURE.items():
        if status == letter:
            return structure
    if status != "C" or not _analysed(parse):
        return "other"
    structure = structure_of(parse_struclab(parse[0]))
    return "other" if structure in _STATUS_OF_STRUCTURE else structure


def _analysed(parse: Parse) -> bool:
    return bool(parse[0]) and "()" not in parse[0]


def _lemmas(database: Database, tally: Tally) -> Iterator[tuple[int, list[str], list[Parse]]]:
    """Each row with its parses, the default first. MorphCnt overstates how many a row holds."""
    layout = LAYOUTS[database.letter]
    for line, fields in rows(database.document):
        if not fields[-1] and layout.fits(len(fields) - 1):
            fields.pop()
        if not layout.fits(len(fields)):
            expected = f"{layout.fixed} fields and {layout.block} for each parse"
            tally.broken(InputError(f"expected {expected}, found {len(fields)}"), line)
            continue
        starts = list(range(layout.fixed, len(fields), layout.block))
        if len(starts) > 1:
            starts.sort(key=lambda start: fields[start + layout.default] != "Y")
        yield line, fields, [_parse(fields, start + layout.struclab, layout) for start in starts]


def _parse(fields: list[str], at: int, layout: Layout) -> Parse:
    return fields[at].strip(), _flags(layout.flags, *fields[at + 1 : at + 1 + len(layout.flags)])


@cache
def _flags(names: tuple[str, ...], *codes: str) -> frozenset[str]:
    # Allomorphy is coded by kind (B, C, D, F, Z), so the test is for anything but N.
    return frozenset(name for name, code in zip(names, codes, strict=True) if code not in ("", "N"))


def _word_classes(database: Database) -> dict[str, str]:
    if database.letter != "e":
        return {}
    numbered = database.column("s", 3)
    return {number: _ENGLISH_CLASSES.get(code, UNKNOWN_CLASS) for *_, number, code in numbered}


class _Speller:
    """Puts diacritics back in words and leaves. German's ae and ss cannot simply be reversed."""

    def __init__(self, database: Database) -> None:
        self.words = database.spellings()
        self.is_german = database.letter == "g"
        options: dict[str, set[str]] = {}
        for _, fields in rows(database.document) if self.words else ():
            head = fields[min(1, len(fields) - 1)]
            spelling = self.words.get(fields[0], head)
            options.setdefault(head, set()).add(spelling)
            if self.is_german and head.endswith("n") and head.islower():  # verb leaves are stems
                cut = -2 if head.endswith("en") and spelling.endswith("en") else -1
                options.setdefault(head[:cut], set()).add(spelling[:cut])
        self.leaves = {head: found.pop() for head, found in options.items() if len(found) == 1}

    def restore(self, number: str, head: str, node: Node) -> tuple[str, Node]:
        if not self.words:
            return head, node
        word = self.words.get(number, head)
        return word, self._node(node, head, word)

    def _node(self, node: Node, head: str, word: str) -> Node:
        spell = self._leaf
        children = (
            spell(c, head, word) if isinstance(c, str) else self._node(c, head, word)
            for c in node[1:]
        )
        return (node[0], *children)

    def _leaf(self, leaf: str, head: str, word: str) -> str:
        if leaf == head:
            return word
        if leaf in self.leaves or not self.is_german or word == head:
            return self.leaves.get(leaf, leaf)
        for plain, marked in _UMLAUTS.items():  # an affix, or a stem such as Masse or Maße
            if plain in leaf and leaf.replace(plain, marked).lower() in word.lower():
                return leaf.replace(plain, marked)
        return leaf
