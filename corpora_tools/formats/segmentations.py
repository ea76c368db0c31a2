"""Words divided into morphemes, with no trees.

A row is a word and its morphemes, or its morphemes alone. Between them stands SIGMORPHON's ` @@`,
a `+`, a `-` or `=`, or, as in Morfessor's annotations, a space.
"""

import logging
import re
from collections.abc import Sequence

from corpora_tools.errors import InputError
from corpora_tools.formats.known import recognise, wrong_kind
from corpora_tools.formats.word_lists import heading, headless_table
from corpora_tools.io.columns import Table, having
from corpora_tools.io.files import Document, FilePath
from corpora_tools.io.tables import find_table
from corpora_tools.io.tally import Tally
from corpora_tools.records import Entry
from corpora_tools.sequences import split_gloss
from corpora_tools.shapes import segmented_entry
from corpora_tools.trees import leaves

log = logging.getLogger(__name__)

EXPECTED = "words with their morphemes, as in `unkind`, a tab, `un+kind`"
# `morphemes` is what our own commands call the column.
_COLUMNS = ("segmentation", "morphemes")
# With no header, a file holds segmentations if this share of its rows has the boundary. Plain words
# have hyphens too: 2% of those in SIGMORPHON's English file.
_DIVIDED_SHARE = {"@@": 0.0, "+": 0.05, "-": 0.3, "=": 0.3, " ": 0.05}
_SAMPLED_ROWS = 2000
_SIGMORPHON_CLASS = re.compile(r"[01]{1,3}")


def read_segmentations(
    source: FilePath | Document, *, encoding: str | None = None, skip_broken: bool = False
) -> list[tuple[str, list[str]]]:
    """Each word with its morphemes. As in SIGMORPHON's own scorer, a space is a boundary too."""
    document = source if isinstance(source, Document) else Document(source, encoding)
    if recognise(document) not in (None, "segmentation") or not (
        table := find_segmentations(document)
    ):
        raise wrong_kind(document, EXPECTED)
    tally = Tally(document.name, skip_broken)
    entries = segmented_entries(table, tally)
    tally.finish(len(entries))
    return [(entry.word, leaves(entry.node)) for entry in entries]


def has_segmentations(keys: list[str]) -> bool:
    return any(having(name)(keys) for name in _COLUMNS)


def find_segmentations(document: Document) -> Table | None:
    """The table of a file that holds segmentations, with or without a header."""
    if (table := find_table(document, heading(*_COLUMNS))) is not None:
        return table
    if (rows := headless_table(document)) is None:
        return None
    if rows.columns[0][0].lower() in _COLUMNS and not any(map(any, rows.columns[1:])):
        return find_table(document, has_segmentations)
    return with_headings(rows)


def with_headings(rows: Table) -> Table | None:
    """The rows of `headless_table` as segmentations, if that is what they are."""
    words, cells, counts, glosses = rows.columns
    if not any(cells):  # morphemes alone; or Morfessor's word, a space, and morphemes
        parts = [cell.partition(" ") for cell in words]
        split = [word for word, _, _ in parts], [rest.strip() for _, _, rest in parts]
        words, cells = split if _divides(*split) else (cells, words)
    elif _divides(cells, words):
        words, cells = cells, words
    if not _divides(words, cells):
        return None
    columns = {"word": words, "segmentation": cells, "frequency": counts, "gloss": glosses}
    # SIGMORPHON's third column is a class such as 010, which a spreadsheet shortens to 10.
    if _boundary(cells) == "@@" and all(map(_SIGMORPHON_CLASS.fullmatch, filter(None, counts[1:]))):
        del columns["frequency"]
    columns = {name: column for name, column in columns.items() if any(column)}
    table = Table(rows.name, list(columns), list(columns.values()), rows.lines, rows.delimiter)
    is_heading = words[0] and cells[0].isalpha() and cells[0][0].lower() != words[0][0].lower()
    if is_heading:
        log.info("%s: passed over the header", rows.name)
    return table.select(range(1, len(table))) if is_heading else table


def _divides(words: list[str], cells: list[str]) -> bool:
    """Whether the cells are the words divided, and not their translations, lemmas or sounds."""
    step = len(words) // _SAMPLED_ROWS + 1
    pairs = [(w.lower(), c.lower()) for w, c in zip(words[::step], cells[::step], strict=True)]
    boundary = _boundary([cell for _, cell in pairs])
    divided = [(word, cell) for word, cell in pairs if cell.count(boundary) > word.count(boundary)]
    if len(divided) <= _DIVIDED_SHARE[boundary] * len(pairs):
        return False
    if boundary == " ":
        forms = [(word, cell.partition(",")[0].split()) for word, cell in divided]
        alike = sum("".join(own) == word and len(own) < len(word) for word, own in forms)
    else:
        alike = sum(cell.lstrip("@")[:1] == word[:1] or not word for word, cell in divided)
    return boundary == "@@" or 2 * alike > len(divided)


def _boundary(cells: Sequence[str]) -> str:
    """The sign that parts the morphemes in most cells."""
    if "@@" in "".join(cells):
        return "@@"
    counts = {sign: sum(sign in cell for cell in cells) for sign in "+- ="}
    # Spaces may pad either sign, and a + is far less likely than a hyphen to be a letter.
    counts["+"] *= 4
    counts[" "] -= sum(" - " in cell for cell in cells) // 2
    return max(counts, key=counts.__getitem__)


def segmented_entries(table: Table, tally: Tally) -> list[Entry]:
    """Entries with rows of morphemes for trees. Morfessor puts a comma between alternatives."""
    cells = table.optional(next(name for name in _COLUMNS if name in table))
    boundary = _boundary(list(filter(None, cells)))
    if "word" not in table and boundary == "+":
        _refuse_two_boundaries(table, cells)
    entries = []
    for cell, word, frequency, sound, gloss, line in zip(
        cells,
        table.optional("word"),
        table.numbers("frequency", "count"),
        table.optional("pronunciation"),
        table.optional("gloss"),
        table.lines,
        strict=True,
    ):
        try:
            if not cell:
                raise InputError(f"expected {EXPECTED}, but there are no morphemes")
            for analysis in [cell] if boundary == "@@" else cell.split(", "):
                entry = segmented_entry(
                    word, _morphemes(analysis, boundary, word), table.name, line
                )
                entry.frequency, entry.gloss = frequency, gloss
                entry.pronunciation = None if sound == "NA" else sound
                entries.append(entry)
        except InputError as error:
            tally.broken(error, line)
    return with_aligned_glosses(entries, tally) if "gloss" in table else entries


def _morphemes(analysis: str, boundary: str, word: str | None) -> list[str]:
    if boundary == "@@":
        return [form.removeprefix("@@") for form in analysis.split() if form != "@@"]
    # Where another sign is the usual boundary, a hyphen that the word has too is a letter.
    is_letter = boundary != "-" and "-" in (analysis if word is None else word)
    signs = r"(?<!\\)\+" if is_letter else r"(?<!\\)\+|[-=‐‑–]"
    pieces = re.split(signs, analysis)
    if not all(map(str.strip, pieces[1:-1])) and "- -" not in analysis:
        raise InputError(f"{analysis!r} has two boundaries with no morpheme between them")
    return " ".join(pieces).replace("\\+", "+").split()


def _refuse_two_boundaries(table: Table, cells: list[str | None]) -> None:
    rows = [row for row, cell in enumerate(cells) if "-" in (cell or "")]
    if len(rows) >= max(2, _DIVIDED_SHARE["-"] * len(cells)):
        problem = "both + and - are common, so it is not clear whether a hyphen is a boundary"
        raise table.error(f"{problem}. Put each word in a column before its morphemes", rows[0])


def with_aligned_glosses(entries: list[Entry], tally: Tally) -> list[Entry]:
    """Checks a `gloss` column. One that translates whole words is not used."""
    glossed = [entry for entry in entries if entry.gloss]
    aligned = [_aligned(entry.gloss or "", len(leaves(entry.node))) for entry in glossed]
    telling = [g for g, e in zip(aligned, glossed, strict=True) if len(leaves(e.node)) > 1]
    is_used = 2 * sum(map(bool, telling)) > len(telling)
    if glossed and not is_used:
        log.info("%s: `gloss` is not used, since it does not gloss each morpheme", tally.source)
    for entry, gloss in zip(glossed, aligned, strict=True):
        if is_used and not gloss:
            tally.broken(gloss_misfit(leaves(entry.node), entry.gloss or ""), entry.line or 0)
        entry.gloss = (gloss or "") if is_used else None
    return [entry for entry in entries if entry.gloss != ""]


def _aligned(gloss: str, morphemes: int) -> str | None:
    """The gloss with Leipzig's signs alone, if it has a part for each morpheme."""
    gloss = re.sub(r" *([-=+]) *", r"\1", gloss.replace(" @@", "-"))
    for written in (gloss, gloss.replace("+", "-")):
        parts = split_gloss(written)
        if len(parts) == morphemes and all(part.lstrip("=") for part in parts):
            return written
    return None


def gloss_misfit(forms: Sequence[str], gloss: str) -> InputError:
    parts = sum(bool(part.lstrip("=")) for part in split_gloss(gloss))
    return InputError(
        f"{'-'.join(forms)[:80]!r} has {len(forms)} morpheme(s), "
        f"but its gloss {gloss[:80]!r} has {parts}"
    )
