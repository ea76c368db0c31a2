"""MorphyNet's derivations, one step a row, chained into trees."""

from typing import NamedTuple, TypeAlias

from corpora_tools.errors import InputError
from corpora_tools.formats.known import open_document, tab_separated_rows
from corpora_tools.io.files import Document, FilePath, collector_paused
from corpora_tools.io.tally import Tally
from corpora_tools.records import Entry
from corpora_tools.shapes import checked_word
from corpora_tools.trees import MAX_DEPTH, Node

Lexeme: TypeAlias = tuple[str, str]  # class and spelling, which is also its node as a root


class _Step(NamedTuple):
    base: Lexeme
    derived: Lexeme
    affix: str
    is_prefix: bool
    line: int


def read_morphynet(
    source: FilePath | Document,
    *,
    all_parses: bool = False,
    encoding: str | None = None,
    skip_broken: bool = False,
) -> list[Entry]:
    """A tree for each derived word, then for each root.

    A word takes its first analysis, or with `all_parses` every one. A row that would derive a
    word from itself is left out; in a cycle, the steps that lengthen the word are kept.
    """
    document = open_document(source, encoding, "morphynet")
    tally = Tally(document.name, skip_broken)
    entries = []
    with collector_paused():
        steps = _steps(document, tally)
        chosen: dict[Lexeme, _Step] = {}
        # Steps that lengthen a word cannot form a cycle among themselves, so they go in first.
        for step in steps:
            if len(step.derived[1]) > len(step.base[1]):
                chosen.setdefault(step.derived, step)
        for step in steps:
            if step.derived not in chosen and not _is_circular(step, chosen):
                chosen[step.derived] = step
        roots: dict[Lexeme, int] = {}
        for step in steps:
            is_chosen = chosen.get(step.derived) is step
            if not is_chosen and _is_circular(step, chosen):
                tally.skip("circular")
            elif is_chosen or all_parses:
                try:
                    node = _tree(step, chosen)
                except InputError as error:
                    tally.broken(error, step.line)
                    continue
                entries.append(Entry(step.derived[1], node, source=document.name, line=step.line))
                if step.base not in chosen:
                    roots.setdefault(step.base, step.line)
            else:
                tally.skip("further analyses of a word")
        tally.finish(len(entries), note=f"added {len(roots):,} roots")
        return entries + [Entry(r[1], r, source=document.name, line=n) for r, n in roots.items()]


def _steps(document: Document, tally: Tally) -> list[_Step]:
    steps: dict[tuple, _Step] = {}
    for line, cells in tab_separated_rows(document):
        try:
            if len(cells) < 6 or not all(cells[:6]) or cells[5].lower() not in ("prefix", "suffix"):
                raise InputError("expected two words, two classes, an affix, and prefix or suffix")
            base, derived = (cells[2], cells[0]), (cells[3], cells[1])
            checked_word(max(cells[:6], key=len), base)
        except InputError as error:
            tally.broken(error, line)
            continue
        step = _Step(base, derived, cells[4], cells[5].lower() == "prefix", line)
        if steps.setdefault(step[:4], step) is not step:
            tally.skip("repeated")
    return list(steps.values())


def _is_circular(step: _Step, chosen: dict[Lexeme, _Step]) -> bool:
    ancestor = step.base
    for _ in range(MAX_DEPTH):
        if ancestor[1] == step.derived[1]:
            return True
        if ancestor not in chosen:
            break
        ancestor = chosen[ancestor].base
    return False


def _tree(step: _Step, chosen: dict[Lexeme, _Step], depth: int = 2) -> Node:
    if depth > MAX_DEPTH:
        raise InputError(f"the derivation is nested more than {MAX_DEPTH} deep")
    base = _tree(chosen[step.base], chosen, depth + 1) if step.base in chosen else step.base
    label = step.derived[0]
    return (label, step.affix, base) if step.is_prefix else (label, base, step.affix)
