"""Turns the public sets of responses to new words, which are pinned by checksum, into records."""

import csv
import re
import struct
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from corpora_tools.records import Rating

Fetch = Callable[[str], Path]

# The pinned Arrow file is not compressed, so its columns can be read where they lie, and no
# library is needed. These are its rows, and the bytes at which its buffers start.
_ELP_ROWS = 40_481
_ELP_WORD_ENDS, _ELP_LETTERS, _ELP_RESPONSES, _ELP_ACCURACY = 1328, 163_256, 1_489_024, 1_529_512


def _rows(path: Path, delimiter: str) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines(), delimiter=delimiter))


def daland(name: str, part: str, fetch: Fetch) -> list[Rating]:
    return [
        Rating(
            float(row["likert_rating"]),
            row["ortho"].lower(),
            class_=row["attestedness"],
            extra={"head_to_head": row["score"]},
        )
        for row in _rows(fetch(part), ",")
    ]


def derosa(name: str, part: str, fetch: Fetch) -> list[Rating]:
    """The file has a row for each lexical decision, which repeats its word's interpretability."""
    trials = defaultdict(list)
    for row in _rows(fetch(part), " "):
        if row["explInterp"] != "NA":
            trials[row["target"]].append(row)
    ratings = []
    for word, rows in sorted(trials.items()):
        yes_rate = fmean(row["Response_LD"] == "word" for row in rows)
        extra = {"stem": rows[0]["base"], "suffix": rows[0]["cluster"], "yes_rate": str(yes_rate)}
        ratings.append(Rating(float(rows[0]["explInterp"]), word, extra=extra))
    return ratings


def elp_nonwords(name: str, part: str, fetch: Fetch) -> list[Rating]:
    """The share of wrong answers, for each nonword of three or more small letters."""
    content = fetch(part).read_bytes()
    ends = struct.unpack_from(f"<{_ELP_ROWS + 1}i", content, _ELP_WORD_ENDS)
    words = [content[_ELP_LETTERS + a : _ELP_LETTERS + b].decode() for a, b in pairwise(ends)]
    responses = struct.unpack_from(f"<{_ELP_ROWS}b", content, _ELP_RESPONSES)
    accuracies = struct.unpack_from(f"<{_ELP_ROWS}f", content, _ELP_ACCURACY)
    return [
        Rating(round(1 - accuracy, 3), word, extra={"responses": str(count)})
        for word, count, accuracy in zip(words, responses, accuracies, strict=True)
        if count and re.fullmatch("[a-z]{3,}", word)
    ]
