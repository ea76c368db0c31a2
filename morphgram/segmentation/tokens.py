"""A token is a form in one of its roles, numbered `ROLES * form + role`."""

from bisect import bisect
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpora_tools.errors import InputError
from corpora_tools.records import Entry
from corpora_tools.trees import MAX_WORD_LENGTH, collect_leaves

ROLES = 3
ROLE_NAMES = ("prefix", "root", "suffix")
# Stands for the edge of the word, both as a token and as a role.
EDGE = -1

# These may stand at any boundary in a spelling, as in "anti-missile".
SEPARATORS = "- ‐‑"


class Leaves(NamedTuple):
    """The leaves of many trees. Tree i has those from `offsets[i]` to `offsets[i + 1]`."""

    forms: list[str]
    roles: list[int]
    tags: list[str]
    offsets: np.ndarray

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Leaves":
        forms: list[str] = []
        roles: list[int] = []
        tags: list[str] = []
        ends = [0]
        for entry in entries:
            collect_leaves(entry.node, forms, roles, tags)
            ends.append(len(forms))

        offsets = np.array(ends)
        for tree in np.flatnonzero(np.diff(offsets) > MAX_WORD_LENGTH).tolist():
            problem = f"the tree has more than the limit of {MAX_WORD_LENGTH} leaves"
            raise InputError(problem, entries[tree].source, entries[tree].line)
        if "" in forms:
            entry = entries[bisect(ends, forms.index("")) - 1]
            problem = f"the tree of {entry.word!r} has an empty leaf"
            raise InputError(problem, entry.source, entry.line)
        return cls(forms, roles, tags, offsets)
