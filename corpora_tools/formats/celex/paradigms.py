"""Paired forms from CELEX's word forms."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from corpora_tools.errors import InputError, OptionError, require_choice
from corpora_tools.formats.celex.database import Database, rows, token_count
from corpora_tools.formats.celex.disc import plain_segments
from corpora_tools.formats.paradigms import closest_base, listed, name_cells
from corpora_tools.io.files import Document, FilePath, collector_paused
from corpora_tools.io.tally import Tally
from corpora_tools.records import Pair

# Names for FlectType codes. Of several codes, a lemma gives the first that it has.
CELLS: dict[str, dict[str, tuple[str, ...]]] = {
    "e": {
        "present": ("i", "e1S"),
        "past": ("a1S", "a3S", "aP"),
        "participle": ("pa",),
        "singular": ("S",),
        "plural": ("P",),
    },
    "g": {
        "present": ("i",),
        "past": ("13SIA",),
        "participle": ("pA",),
        "singular": ("nS",),
        "plural": ("nP",),
    },
    "d": {"present": ("i", "te1"), "past": ("ve",), "participle": ("pv",)},
}
_SEPARATED = {"e": "", "g": "/", "d": "s"}  # ends the code of a verb apart from its particle
# English gives one form a row for each person and number, and shares its tokens among them.
_SHARED_COUNTS = [
    {"a1S", "a2S", "a3S", "aP"},
    {"a1Sr", "a2Sr", "a3Sr", "aPr"},
    {"e1S", "e2S", "eP"},
]


class _Form(NamedTuple):
    number: str
    spelling: str
    tokens: float | None
    codes: list[str]
    tag: str | None
    line: int


def celex_pairs(
    source: FilePath | Document,
    base: str | Sequence[str] = "present",
    derived: str | Sequence[str] = "past",
    *,
    language: str | None = None,
    sound: bool = False,
    stress: bool = False,
    frequency: str = "form",
    single_words: bool = False,
    encoding: str | None = None,
    skip_broken: bool = False,
) -> list[Pair]:
    """Two cells of each lemma in `emw.cd`, `gmw.cd` or `dmw.cd`, or in the database's folder.

    A cell is a FlectType code or a name in `CELLS`. With `sound`, forms are IPA segments, with
    `stress` marked before the vowel. `frequency` counts the derived "form" or the whole "lemma".
    Pairs from several derived cells have a `cell`. Of several base cells, a lemma gives its first.

    | Name | English | German | Dutch |
    |---|---|---|---|
    | `present` | `i`, else `e1S` | `i` | `i`, else `te1` |
    | `past` | `a1S`, else `a3S` or `aP` | `13SIA` | `ve` |
    | `participle` | `pa` | `pA` | `pv` |
    | `singular`, `plural` | `S`, `P` | `nS`, `nP` | |

    Rare forms have codes of their own, such as `a1Sr`. A form's frequency is summed over the rows
    that English has for each person and number.
    """
    require_choice("frequency", frequency, ("form", "lemma"))
    database = Database(source, "w", language, encoding)
    name = database.document.name
    tally = Tally(name, skip_broken, "lemmas")
    pairs: list[Pair] = []
    names: list[str] = []
    kept = 0
    with collector_paused():
        lemmas = _paradigms(database, tally)
        present = Counter(code for forms in lemmas for form in forms for code in form.codes)
        base_codes = [c for cell in listed(base) for c in _codes(cell, database.letter, present)]
        cells = {tuple(_codes(c, database.letter, present)): c for c in listed(derived)}
        tally.unit = "lemmas" if len(cells) == 1 else "cells of lemmas"
        sounds = database.pronunciations() if sound or stress else None
        if sounds == {}:
            problem = f"pairs in sound need {database.letter}pw.cd too; give the database's folder"
            raise InputError(problem, name)
        for forms, codes in product(lemmas, cells):
            bases, outputs = _in_cell(forms, base_codes), _in_cell(forms, codes)
            reason = "lacking one of the cells"
            if single_words and bases and outputs:
                bases, outputs = ([f for f in x if " " not in f.spelling] for x in (bases, outputs))
                reason = "of several words"
            if sounds is not None and bases and outputs:
                bases, outputs = ([f for f in x if f.number in sounds] for x in (bases, outputs))
                reason = "without a pronunciation"
            if not (bases and outputs):
                tally.skip(reason)
                continue
            kept += 1
            found: dict[tuple[str, str], Pair] = {}
            by_spelling = {form.spelling: form for form in bases}
            for output in outputs:
                origin = by_spelling[closest_base(by_spelling, output.spelling)]
                first, second = (
                    plain_segments(sounds[form.number], stress) if sounds else form.spelling
                    for form in (origin, output)
                )
                count = _tokens(forms if frequency == "lemma" else _same_form(forms, output))
                pair = Pair(first, second, count, output.tag, name, output.line)
                twin = found.setdefault((first, second), pair)
                if twin is not pair and frequency == "form" and count:  # two spellings, one sound
                    twin.frequency = (twin.frequency or 0) + count
            pairs += found.values()
            names += [cells[codes]] * len(found)
    tally.finish(kept)
    return name_cells(pairs, names)


def _paradigms(database: Database, tally: Tally) -> list[list[_Form]]:
    spellings = database.spellings()
    lemmas: dict[str, list[_Form]] = {}
    for line, fields in rows(database.document):
        try:
            if len(fields) < 5 or not fields[1] or not fields[3].isdecimal():
                raise InputError("expected a number, word, frequency, lemma number and FlectType")
            change = fields[5] if database.letter == "e" and len(fields) > 5 else ""
            tag = None if not change else "irregular" if change == "IRR" else "regular"
            spelling = spellings.get(fields[0], fields[1])
            form = _Form(
                fields[0], spelling, token_count(fields[2]), fields[4].split(","), tag, line
            )
        except InputError as error:
            tally.broken(error, line)
            continue
        lemmas.setdefault(fields[3], []).append(form)
    return list(lemmas.values())


def _codes(cell: str, letter: str, present: Counter[str]) -> list[str]:
    codes = CELLS[letter].get(cell.lower(), (cell,))
    found = [c + end for c in codes for end in ("", _SEPARATED[letter]) if c + end in present]
    if not found:
        choices = [*CELLS[letter], *(code for code, _ in present.most_common(40))]
        raise OptionError(f"no form is in the cell {cell!r}; the cells are {' '.join(choices)}")
    return found


def _in_cell(forms: list[_Form], codes: Sequence[str]) -> list[_Form]:
    for code in codes:
        if found := {form.spelling: form for form in forms if code in form.codes}:
            return list(found.values())
    return []


def _same_form(forms: list[_Form], form: _Form) -> list[_Form]:
    codes = next((group for group in _SHARED_COUNTS if form.codes[0] in group), set(form.codes))
    return [f for f in forms if f.spelling == form.spelling and codes.intersection(f.codes)]


def _tokens(forms: list[_Form]) -> float | None:
    counts = [form.tokens for form in forms if form.tokens is not None]
    return sum(counts) if counts else None
