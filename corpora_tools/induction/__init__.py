"""Infers trees for words that are only divided into morphemes: roles, brackets, then classes."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from corpora_tools.induction.brackets import COMPOUND, NO_NODE, Nodes, bracket
from corpora_tools.induction.classes import classify
from corpora_tools.induction.roles import infer_roles
from corpora_tools.records import Entry
from corpora_tools.sequences import split_gloss
from corpora_tools.trees import PREFIX, ROOT, SUFFIX, Node

log = logging.getLogger(__name__)

# A form and its gloss, or "". So homophones with different glosses are different morphemes.
Morpheme = tuple[str, str]

_EXAMPLES = 4


def infer_trees(entries: Sequence[Entry]) -> list[Entry]:
    """The same entries, each with a tree in place of its row of morphemes."""
    numbers: dict[Morpheme, int] = {}
    rows = [
        tuple([numbers.setdefault(morpheme, len(numbers)) for morpheme in _morphemes(entry)])
        for entry in entries
    ]
    # In a fixed order, so that neither that of the file nor a repeated row changes any tree.
    morphemes = sorted(numbers)
    ranks = np.argsort([numbers[morpheme] for morpheme in morphemes]).tolist()
    rows = [tuple(map(ranks.__getitem__, row)) for row in rows]
    words = sorted(set(rows))
    roles = infer_roles(words, morphemes)
    nodes, tops = bracket(words, roles)
    labels = classify(nodes, tops)
    trees = _trees(nodes, labels, [form for form, _ in morphemes])
    tree_of = dict(zip(words, map(trees.__getitem__, tops), strict=True))
    _report(entries[0].source, words, roles, morphemes, labels)
    return [
        Entry(
            e.word,
            tree_of[row],
            e.frequency,
            e.pronunciation,
            e.flags,
            e.source,
            e.line,
            gloss=e.gloss,
        )
        for e, row in zip(entries, rows, strict=True)
    ]


def _morphemes(entry: Entry) -> list[Morpheme]:
    forms = entry.node[1:]
    if not entry.gloss:
        return [(form, "") for form in forms]
    glosses = split_gloss(entry.gloss)
    return [(form, gloss.lstrip("=")) for form, gloss in zip(forms, glosses, strict=True)]


def _trees(nodes: Nodes, labels: list[str], forms: list[str]) -> list[Node]:
    trees: list[Node] = []
    for (role, added, base), label in zip(nodes, labels, strict=True):
        if base == NO_NODE:
            trees.append((label, forms[added]))
        elif role == SUFFIX:
            trees.append((label, trees[base], forms[added]))
        else:
            trees.append((label, trees[added] if role == COMPOUND else forms[added], trees[base]))
    return trees


def _report(
    source: str | None,
    words: list[tuple[int, ...]],
    roles: list[tuple[int, ...]],
    morphemes: list[Morpheme],
    labels: list[str],
) -> None:
    uses = Counter(zip(chain.from_iterable(words), chain.from_iterable(roles), strict=True))
    found: dict[int, dict[str, None]] = {PREFIX: {}, ROOT: {}, SUFFIX: {}}
    for (morpheme, role), _ in uses.most_common():
        found[role][morphemes[morpheme][0]] = None

    def listed(role: int, name: str, pattern: str) -> str:
        examples = " ".join(map(pattern.format, list(found[role])[:_EXAMPLES]))
        return f"{len(found[role]):,} {name}" + f" ({examples})" * bool(examples)

    log.info(
        "%sinferred %s, %s, %s, %s compounds and %d classes. "
        "`convert --to treebank` writes the trees, for correction.",
        f"{source}: " if source else "",
        listed(ROOT, "roots", "{}"),
        listed(PREFIX, "prefixes", "{}-"),
        listed(SUFFIX, "suffixes", "-{}"),
        f"{sum(each.count(ROOT) > 1 for each in roles):,}",
        len(set(labels)),
    )
