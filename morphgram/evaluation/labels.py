"""Decides which labels of subjects, words and structures mean the same, and which are slips."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import pandas as pd

from corpora_tools.errors import InputError
from corpora_tools.io.cells import as_text
from corpora_tools.records import Rating
from corpora_tools.trees import Node, is_root
from morphgram.evaluation.study import Study, some
from morphgram.phonology.conventions import same_forms

NO_LABEL = "(none)"


def _variants(labels: Iterable[str]) -> list[list[str]]:
    """The sets of labels that differ only in capitals, each with its first given one first."""
    alike: dict[str, list[str]] = {}
    for label in dict.fromkeys(labels):
        alike.setdefault(label.casefold(), []).append(label)
    return [spellings for spellings in alike.values() if len(spellings) > 1]


def _overlap(table: pd.DataFrame, column: str, other: str) -> set[str]:
    """The labels, in lower case, of which two spellings occur with one value of `other`."""
    pairs = table[[column, other]].dropna().drop_duplicates()
    pairs[column] = pairs[column].str.casefold()
    return set(pairs[column][pairs.duplicated()])


def recased_subjects(table: pd.DataFrame) -> dict[str, str]:
    """S1 is s1, unless both have the same word or the same position."""
    variants = _variants(table["subject"].dropna().unique())
    if not variants:
        return {}
    apart = _overlap(table.assign(word=table["word"].str.casefold()), "subject", "word")
    apart |= _overlap(table, "subject", "order")
    return {
        label: first for first, *rest in variants if first.casefold() not in apart for label in rest
    }


def recased_words(
    table: pd.DataFrame, listed: Collection[str], records: Sequence[Rating], fillers: bool
) -> dict[str, str]:
    """The word that each other spelling means, where only capitals set them apart.

    Capitals matter, as in German Arm and arm, if the items list both or some subject rates both.
    """
    rated = list(table["word"].unique())
    variants = _variants([*listed, *sorted(rated, reverse=True)])
    apart = _overlap(table, "word", "subject") if variants else set()
    # A few such pairs could as well be different words, if these need not all be items.
    is_rare = 4 * len(variants) < len(rated) - len(variants)
    recased: dict[str, str] = {}
    for first, *rest in variants:
        if first.casefold() in apart or any(word in listed for word in rest):
            continue
        if is_rare and fillers and first in rated:
            continue
        if is_rare and not listed:
            record = records[table.index[table["word"] == rest[0]][0]]
            raise InputError(
                f"{first!r} and {rest[0]!r} differ only in capitals. Spell them alike, or list the "
                "words with --items",
                record.source,
                record.line,
            )
        recased |= dict.fromkeys(rest, first)
    return recased


def pair_labels(records: Sequence[Rating]) -> list[str]:
    """Each trial's `base>derived`, as first typed if one pair is typed in several ways."""
    pairs = [(record.base or "", record.derived or "") for record in records]
    same = same_forms([form for pair in pairs for form in pair])
    firsts: dict[tuple[str, str], str] = {}
    return [firsts.setdefault((same[a], same[b]), f"{a}>{b}") for a, b in pairs]


def require_no_background(records: Sequence[Rating]) -> None:
    """In a wide table of novel words, a common word at either end is likely another question."""
    row = [r.word or "" for r in records[:2000] if r.line == records[0].line and not r.order]
    if len(row) < 6 or records[0].line is None or records[0].base:
        return
    from wordfreq import get_frequency_dict

    common = get_frequency_dict("en", "small")
    odd = [word.casefold() in common or bool(re.search(r"[\d\s_]", word)) for word in row]
    # Real words as controls would be more, and among the others.
    inner = "".join(" " if is_odd else "w" for is_odd in odd).strip()
    if 0 < sum(odd) <= 3 and " " not in inner and len(inner) >= 5:
        names = [word for word, is_odd in zip(row, odd, strict=True) if is_odd]
        raise InputError(
            f"cannot tell whether these columns are rated words: {some(names)}. Give those that "
            "are not to --ignore, or list the words with --items",
            records[0].source,
        )


def word_labels(study: Study, columns: Sequence[str]) -> dict[str, str]:
    """Each word's label in the first of these columns that the items, or else the trials, have."""
    words = study.trials["word"].tolist()
    labels: dict[str, Any] = {}
    for name in columns:
        labels = study.item_column(name) or {}
        cells = () if labels else study.trial_column(name) or ()
        for word, cell, record in zip(words, cells, study.records, strict=False):
            if str(labels.setdefault(word, cell)).casefold() != str(cell).casefold():
                problem = f"{word!r} has another `{name}` here than in an earlier row"
                raise InputError(problem, record.source, record.line)
        if labels:
            break
    spellings: dict[str, str] = {}
    texts = {word: as_text(label) or NO_LABEL for word, label in labels.items()}
    return {word: spellings.setdefault(text.casefold(), text) for word, text in texts.items()}


def templates(study: Study) -> dict[str, Any]:
    """Each word's frame: its `template`, or its tree without the roots. If it has none, itself."""
    found: dict[str, Any] = word_labels(study, ["template"])
    if set(found.values()) <= {NO_LABEL}:
        trees = study.item_column("tree") or {}
        found = {word: _frame(tree) if tree else NO_LABEL for word, tree in trees.items()}
    lacking = [word for word, frame in found.items() if frame == NO_LABEL]
    if lacking:
        study.note(f"Each word with no template or tree is a frame of its own: {some(lacking)}.")
    return found | {word: (NO_LABEL, word) for word in lacking}


def _frame(node: Node) -> tuple[Any, ...]:
    """A converted root is a root, as in the templates of `stimuli`."""
    inner = node
    while len(inner) == 2 and not is_root(inner):
        inner = inner[1]
    if is_root(inner):
        return (node[0],)
    return (node[0], *(part if isinstance(part, str) else _frame(part) for part in node[1:]))


def require_clear_structures(study: Study, contrast: tuple[str, str]) -> None:
    """A word whose structure is blank or misspelled would leave the contrast unseen."""
    structures = dict(zip(study.words["word"], study.words["structure"], strict=True))
    sizes = Counter(structures.values())
    for label in (label for label in sizes if label not in contrast):
        meant = next((side for side in contrast if _is_slip(label, side)), None)
        if meant is None and label != NO_LABEL:
            continue
        words = [word for word, structure in structures.items() if structure == label]
        row = study.trials["word"].tolist().index(words[0])
        record = study.items[words[0]][0] if study.items else study.records[row]
        problem = f"these words have no structure: {some(words)}. Give each one, such as `other`"
        if meant:
            problem = (
                f"the structure {label!r} of {some(words, 5)} looks like a slip for {meant!r}. "
                "Correct it, or give it a name that is less alike"
            )
        raise InputError(problem, record.source, record.line)


def _is_slip(label: str, meant: str) -> bool:
    """One letter added, lost, changed or swapped with its neighbour. Digits make real names."""
    a, b = label.casefold(), meant.casefold()
    while a and b and a[0] == b[0]:
        a, b = a[1:], b[1:]
    while a and b and a[-1] == b[-1]:
        a, b = a[:-1], b[:-1]
    is_small = max(len(a), len(b)) == 1 or (len(a) == 2 and a == b[::-1])
    # Nor does the last letter of "type A" slip.
    is_index = bool(re.search(r"([\W_]\w|[a-z][A-Z])$", meant)) or any(map(str.isdigit, a + b))
    return is_small and len(meant) > 4 and not is_index
