"""Writes the items and their lists as files for survey tools."""

import html
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from corpora_tools.errors import MorphgramError
from corpora_tools.io.files import FilePath, atomic_write
from corpora_tools.io.tables import write_table
from corpora_tools.records import PRACTICE

SCALE = ["1", "2", "3", "4", "5", "6", "7"]


def write_stimuli(items: Any, folder: FilePath, *, overwrite: bool = False) -> list[Path]:
    """Writes `items.csv`, and each list and its reversal as CSV and as a Qualtrics survey.

    `items` is what `make_stimuli` gives. Lists may already have been shown to people, so files of
    an earlier run are replaced only with `overwrite`.
    """
    folder = Path(folder).expanduser()
    columns = {name: list(items[name]) for name in items}
    ours = re.compile(r"items\.csv|list-\d+(-reversed)?\.(csv|qualtrics\.txt)")
    earlier = [path for path in folder.glob("*") if ours.fullmatch(path.name)]
    if earlier and not overwrite:
        raise MorphgramError(f"{folder} already holds stimuli: choose another, or say --overwrite")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise MorphgramError(f"{folder}: cannot be made: {error.strerror}") from error

    written = [folder / "items.csv"]
    write_table(written[0], columns)
    lists: dict[int, list[int]] = {}
    for row in sorted(range(len(columns["word"])), key=columns["order"].__getitem__):
        lists.setdefault(columns["list"][row], []).append(row)
    for number, forward in sorted(lists.items()):
        practice = [
            row for row in forward if "role" in columns and columns["role"][row] == PRACTICE
        ]
        backward = practice + [row for row in forward[::-1] if row not in practice]
        for name, rows in (f"list-{number}", forward), (f"list-{number}-reversed", backward):
            table = {
                heading: [_inert(cells[row]) for row in rows] for heading, cells in columns.items()
            }
            table["order"] = list(range(1, len(rows) + 1))
            written += [folder / f"{name}.csv", folder / f"{name}.qualtrics.txt"]
            write_table(written[-2], table)
            with atomic_write(written[-1]) as file:
                file.write(_qualtrics(name, [columns["word"][row] for row in rows]).encode())
    for stale in set(earlier) - set(written):
        stale.unlink()
    return written


def _inert(cell: Any) -> Any:
    """PsychoPy runs a cell in square brackets as Python, so a template gets round ones."""
    if isinstance(cell, str) and cell.strip().startswith("[") and cell.strip().endswith("]"):
        return cell.replace("[", "(").replace("]", ")")
    return cell


def _qualtrics(name: str, words: Sequence[str]) -> str:
    """Qualtrics' advanced text format. A question's text is its word, which exports keep."""
    lines = ["[[AdvancedFormat]]", "", f"[[Block:{name}]]", "", "[[Question:DB]]"]
    lines += ["Could each of these be a word? Rate it from 1 (very bad) to 7 (very good).", ""]
    for word in words:
        # Brackets open commands and ${ opens piped text, so neither may survive.
        text = re.sub(r"[\[\]$]", lambda sign: f"&#{ord(sign[0])};", html.escape(word, quote=False))
        lines += ["[[Question:MC:SingleAnswer:Horizontal]]", text, "[[Choices]]", *SCALE, ""]
    return "\n".join(lines)
