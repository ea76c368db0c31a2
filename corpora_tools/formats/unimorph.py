"""UniMorph's rows of lemma, form and features, and paired forms from them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from corpora_tools.errors import InputError, OptionError
from corpora_tools.formats.cells import (
    CELL_PATTERN,
    Features,
    cell_features,
    is_class_inherent,
    noun_class,
    without_features,
)
from corpora_tools.formats.known import open_document, tab_separated_rows
from corpora_tools.formats.paradigms import closest_base, listed, name_cells
from corpora_tools.io.files import Document, FilePath, collector_paused
from corpora_tools.io.tally import Tally
from corpora_tools.records import Pair
from corpora_tools.text import plain_text

LEMMA: Features = frozenset()


class Row(NamedTuple):
    lemma: str
    form: str
    # The features as the file writes them.
    tag: str
    # Those that make the cell, and those that belong to the lemma, such as a noun's gender.
    cell: Features
    inherent: Features
    line: int


def unimorph_rows(document: Document, tally: Tally) -> list[Row]:
    """The distinct rows. The features may come before the form or after it."""
    found: list[tuple[int, str, str, str]] = []
    for line, cells in tab_separated_rows(document):
        if len(cells) >= 3 and all(cells[:3]) and "\n" not in "".join(cells):
            found.append((line, cells[0], cells[1], cells[2]))
        else:
            tally.broken(InputError("expected a lemma, a form and features, with tabs"), line)
    is_cell = re.compile(CELL_PATTERN).match
    if sum(bool(is_cell(second)) - bool(is_cell(third)) for _, _, second, third in found[:100]) > 0:
        found = [(line, lemma, form, tag) for line, lemma, tag, form in found]
    is_inherent = is_class_inherent((lemma, tag) for _, lemma, _, tag in found)

    @cache
    def parted(tag: str) -> tuple[Features, Features]:
        inherent = noun_class(cell_features(tag)) if is_inherent else frozenset()
        return cell_features(tag) - inherent, inherent

    rows: dict[tuple[str, str, Features], Row] = {}
    for line, lemma, form, tag in found:
        row = Row(lemma, form, tag, *parted(tag), line)
        if not row.cell:
            tally.broken(InputError(f"{tag!r} has no features"), line)
        elif not (form.isalpha() or any(map(str.isalnum, form))):
            tally.skip("with a dash or the like for a form")
        elif rows.setdefault((plain_text(lemma), plain_text(form), cell_features(tag)), row) != row:
            tally.skip("repeated")
    return list(rows.values())


def unimorph_pairs(
    source: FilePath | Document,
    base: str | Sequence[str] = "lemma",
    derived: str | Sequence[str] | None = None,
    *,
    single_words: bool = False,
    encoding: str | None = None,
    skip_broken: bool = False,
) -> list[Pair]:
    """Two cells of each lemma. A pair's tag is the derived form's features.

    A cell is "lemma", or features in any order, such as "V;PST"; enough of them to pick out one
    cell will do. Without `derived`, the base is paired with every other cell. Pairs from several
    derived cells have a `cell`. Of several base cells, each lemma must have only one.
    """
    document = open_document(source, encoding, "unimorph")
    tally = Tally(document.name, skip_broken)
    with collector_paused():
        rows = unimorph_rows(document, tally)
        if not rows:
            tally.finish(0)
        tags = Counter((row.tag, row.cell) for row in rows)
        base_tags = {tag for name in listed(base) for tag in tags_of(name, tags)}
        derived_tags = {tag for name in listed(derived) for tag in tags_of(name, tags)}
        derived_tags = derived_tags or {tag for tag, _ in tags} - base_tags
        if base_tags & derived_tags or ("" in base_tags and len(base_tags) > 1):
            raise OptionError("each form can be only one of: the base, or a derived form")
        bases = _bases(rows, base_tags)
        paired = {row.lemma for row in rows if row.tag in derived_tags}
        pairs: dict[tuple[str, str, str, Features], Pair] = {}
        kept = 0
        for lemma, form, tag, cell, inherent, line in rows:
            if tag in base_tags and "" in derived_tags:
                pair, cell = Pair(form, lemma, None, "lemma", document.name, line), LEMMA
            elif tag in derived_tags and (lemma in bases or "" in base_tags):
                own = bases.get(lemma, [])
                origins = [r.form for r in own if r.inherent == inherent] or [r.form for r in own]
                pair = Pair(
                    closest_base(origins or [lemma], form), form, None, tag, document.name, line
                )
            elif tag in base_tags and lemma in paired:
                kept += 1
                continue
            else:
                wanted = tag in base_tags or tag in derived_tags
                tally.skip("whose lemma lacks the other cell" if wanted else "in other cells")
                continue
            if single_words and " " in pair.base + pair.derived:
                tally.skip("of several words")
            elif pairs.setdefault((lemma, pair.base, pair.derived, cell), pair) is not pair:
                tally.skip("repeated")
    tally.finish(len(pairs) + kept if pairs else 0, note=f"made {len(pairs):,} pairs")
    names = {cell: without_features(tag, cell_features(tag) - cell) for tag, cell in reversed(tags)}
    names[LEMMA] = "lemma"
    return name_cells(list(pairs.values()), [names[key[-1]] for key in pairs])


def unimorph_paradigms(source: FilePath | Document) -> list[Pair]:
    """Each lemma with each of its forms. A pair's cell has all the features of its row."""
    pairs = unimorph_pairs(source)
    for pair in pairs:
        pair.cell = pair.tag
    return pairs


def tags_of(name: str, tags: Counter[tuple[str, Features]]) -> set[str]:
    """The ways in which a file writes the cell that a user names; "" for the lemma.

    `tags` counts the rows with each tag and cell.
    """
    if name.lower() == "lemma":
        return {""}
    wanted = cell_features(name)
    fitting = [(tag, cell) for tag, cell in tags if wanted <= cell_features(tag)]
    found = [(tag, cell) for tag, cell in fitting if cell <= wanted] or fitting
    if len({cell for _, cell in found}) == 1:
        return {tag for tag, _ in found}
    closest = sorted(found or tags, key=lambda t: (-len(wanted & t[1]), -tags[t], t[0]))
    problem = "fits several cells" if found else "fits no cell; the file has"
    raise OptionError(f"{name!r} {problem}: {'  '.join(tag for tag, _ in closest[:40])}")


def _bases(rows: list[Row], tags: set[str]) -> dict[str, list[Row]]:
    bases = defaultdict(list)
    for row in rows:
        if row.tag in tags:
            bases[row.lemma].append(row)
            if (first := bases[row.lemma][0]).cell != row.cell:
                both = f"{first.tag} and {row.tag}"
                raise OptionError(f"{row.lemma!r} has two of the base cells, {both}; name one")
    return dict(bases)
