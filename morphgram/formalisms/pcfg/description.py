"""All that a PCFG knows, by name and not by number: to write it down, or to build it from that."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from corpora_tools.errors import InputError
from corpora_tools.text import case_of
from corpora_tools.trees import ROOT, is_root, leaf_role
from morphgram.arrays.ragged import Ragged, pack_rows, unpack_rows
from morphgram.chart.rules import pack
from morphgram.formalisms.pcfg.productions import NamedRule, named, rule_type
from morphgram.segmentation.script import Script
from morphgram.segmentation.tokens import EDGE, ROLES

if TYPE_CHECKING:
    import nltk

    from morphgram.formalisms.pcfg.model import PCFG

# A form and its role. None is the edge of the word.
Token: TypeAlias = tuple[str, int] | None
# What is deleted from the end of a morpheme, and what is inserted.
Edit: TypeAlias = tuple[str, str]

NO_CHANGE: Edit = ("", "")
MAX_CATEGORIES = 3000


@dataclass
class Description:
    """Only `rules` and `tops` are needed, with counts or probabilities."""

    rules: dict[NamedRule, float] = field(default_factory=dict)
    tops: dict[str, float] = field(default_factory=dict)
    # The order of the categories, which settles ties between trees.
    categories: list[str] = field(default_factory=list)
    unsmoothed: list[str] = field(default_factory=list)
    # Known roots that are in no rule.
    roots: list[str] = field(default_factory=list)
    boundaries: dict[tuple[Token, Token, Edit], int] = field(default_factory=dict)
    # The category and tokens of each known base.
    bases: list[tuple[str, tuple[Token, ...]]] = field(default_factory=list)
    # The morphemes of each training word.
    words: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def start_at(self, start: str) -> None:
        """Sets `tops`. A start symbol that only chooses among categories is left out of trees."""
        openings = [rule for rule in self.rules if rule[0] == start]
        is_recursive = any((start,) in rule for rule in self.rules)
        self.tops = {start: 1.0}
        if openings and not is_recursive and {*map(rule_type, openings)} == {"conversion"}:
            self.tops = {rule[1][0]: self.rules.pop(rule) for rule in openings}

    def tokens(self) -> set[Token]:
        found: set[Token] = {(root, ROOT) for root in self.roots}
        for rule in self.rules:
            for at in range(1, len(rule)):
                if isinstance(rule[at], str):
                    found.add((rule[at], leaf_role(rule, at)))
        return found


def describe(model: PCFG) -> Description:
    rules, segmenter, forms = model.rules, model.segmenter, model.vocabulary.forms
    labels, edits = rules.categories, segmenter.edits
    tokens: list[Token] = [(form, role) for form in forms for role in range(ROLES)]
    tokens.append(None)  # at EDGE
    # Edits are numbered as they first occur, so this order keeps their numbers.
    boundaries = segmenter.boundaries[np.argsort(segmenter.boundaries[:, 2], kind="stable")]
    by_name = (named(model, rule) for rule in unpack_rows(rules.rows))
    words: dict[str, tuple[str, ...]] = {}
    for word, row in zip(
        segmenter.known.spellings, unpack_rows(segmenter.known.forms), strict=True
    ):
        words.setdefault(word, tuple(forms[form] for form in row))
    return Description(
        dict(zip(by_name, rules.counts.tolist(), strict=True)),
        dict(zip([labels[top] for top in rules.tops], rules.top_counts.tolist(), strict=True)),
        list(labels),
        [labels[category] for category in rules.inflected],
        [forms[form] for form in np.flatnonzero(model.vocabulary.rows[:, ROOT] == 0)],
        {(tokens[a], tokens[b], edits[edit]): n for a, b, edit, n in boundaries.tolist()},
        [(labels[b[0]], tuple(map(tokens.__getitem__, b[1:]))) for b in unpack_rows(rules.bases)],
        words,
    )


def build(model: PCFG, described: Description, source: str | None = None) -> PCFG:
    """Fits the model to a description, in place of a treebank.

    The unigram model takes each morpheme's expected count. Boundaries, bases and words are passed
    over if no rule has their morphemes.
    """
    categories = _numbered_categories(described)
    known = described.tokens()
    forms = sorted({token[0] for token in known if token})
    if not forms or not any(described.tops.values()):
        raise InputError("the grammar derives no word", source)
    script = Script(case_of(forms) if model.case == "auto" else model.case, ())
    index = {form: number for number, form in enumerate(forms)}
    codes: dict[Token, int] = {t: ROLES * index[t[0]] + t[1] for t in known if t}
    codes[None] = EDGE

    def coded(rule: NamedRule) -> tuple[int, ...]:
        if is_root(rule):  # most are
            return categories[rule[0]], codes[rule[1], ROOT]
        children = (
            codes[child, leaf_role(rule, at)] if isinstance(child, str) else ~categories[child[0]]
            for at, child in enumerate(rule[1:], 1)
        )
        return (categories[rule[0]], *children)

    bases = [(categories.get(label), *map(codes.get, tokens)) for label, tokens in described.bases]
    rules = pack(
        list(categories),
        {coded(rule): weight for rule, weight in described.rules.items()},
        {categories[label]: weight for label, weight in described.tops.items()},
        [base for base in bases if None not in base],  # type: ignore[misc]
        sorted({categories[label] for label in described.unsmoothed}),
    )
    edits, boundaries = _numbered_boundaries(described.boundaries, codes, script)
    owners, children = rule_children(rules.rows)
    owners, tokens = owners[children >= 0], children[children >= 0]
    left = boundaries[boundaries[:, 0] != EDGE]
    rows = np.bincount(left[:, 0], left[:, 3], ROLES * len(forms)).astype(np.int32)
    # A morpheme at no boundary counts once for each of its rules.
    rows = np.where(rows, rows, np.bincount(tokens, minlength=len(rows))).astype(np.int32)
    rows[~np.isin(np.arange(len(rows)), list(codes.values()), kind="table")] = -1
    uses = _expected_uses(
        rules.rows, rules.counts, np.bincount(rules.tops, rules.top_counts, len(categories))
    )
    words = {w: row for w, row in described.words.items() if all(form in index for form in row)}
    model.start_fitting(source, len(described.rules))
    model.rules_ = rules.to_state()
    model.segmenter_ = {
        "forms": forms,
        "weights": np.bincount(tokens // ROLES, uses[owners], len(forms)).astype(float),
        "rows": rows.reshape(-1, ROLES),
        "edits": edits,
        "boundaries": boundaries,
        "words": {
            "spellings": list(words),
            "forms": pack_rows([[index[form] for form in row] for row in words.values()]),
        },
        "case": script.case,
    }
    return model


def _numbered_categories(described: Description) -> dict[str, int]:
    parents = dict.fromkeys(rule[0] for rule in described.rules)
    used = (c[0] for rule in described.rules for c in rule[1:] if not isinstance(c, str))
    for label in {*described.tops, *used} - parents.keys():
        raise InputError(f"the category {label} has no rules")
    ordered = dict.fromkeys([*filter(parents.__contains__, described.categories), *parents])
    return {label: number for number, label in enumerate(ordered)}


def _numbered_boundaries(
    boundaries: Mapping[tuple[Token, Token, Edit], int], codes: Mapping[Token, int], script: Script
) -> tuple[Sequence[Edit], np.ndarray]:
    @cache
    def keyed(edit: Edit) -> Edit:
        deleted, inserted = (script.lower(text).replace("ς", "σ") for text in edit)
        return deleted, inserted

    edits = {NO_CHANGE: 0}
    rows = [
        (codes[left], codes[right], edits.setdefault(keyed(edit), len(edits)), count)
        for (left, right, edit), count in boundaries.items()
        if left in codes and right in codes
    ]
    table = np.array(rows, np.int32).reshape(-1, 4)
    return list(edits), table[np.lexsort(table.T[::-1])]


def rule_children(rows: Ragged) -> tuple[np.ndarray, np.ndarray]:
    """For every child of every rule: the rule's number, and the child."""
    sizes = np.diff(rows.offsets) - 1
    return np.repeat(np.arange(len(sizes)), sizes), np.delete(rows.values, rows.offsets[:-1])


def _expected_uses(rows: Ragged, weights: np.ndarray, tops: np.ndarray) -> np.ndarray:
    """How often words use each rule, on the scale of the weights.

    That is the weights themselves if they are a treebank's counts, or words have no mean length.
    """
    size, parents = len(tops), rows.values[rows.offsets[:-1]]
    owners, children = rule_children(rows)
    owners, bases = owners[children < 0], ~children[children < 0]
    totals = np.bincount(parents, weights, size)
    if np.allclose(totals, tops + np.bincount(bases, weights[owners], size), 1e-9, 0):
        return weights
    if size > MAX_CATEGORIES:
        raise InputError(f"the grammar has more than the limit of {MAX_CATEGORIES:,} categories")
    shares = weights / np.where(totals, totals, 1)[parents]
    system = np.eye(size)
    np.subtract.at(system, (bases, parents[owners]), shares[owners])
    try:
        starts = np.column_stack([tops / tops.sum(), np.ones(size)])
        visits, probe = np.linalg.solve(system, starts).T
    except np.linalg.LinAlgError:
        return weights
    uses = np.maximum(visits, 0)[parents] * shares
    # Trees have a mean size just if the solution for all ones is positive.
    is_finite = ((probe > 0) & (probe < 1e9 * size)).all() and uses.any()
    return uses / uses.sum() * weights.sum() if is_finite else weights


def from_nltk(model: PCFG, grammar: nltk.CFG) -> PCFG:
    from morphgram.formalisms.pcfg.description import Description, build

    weights: dict[NamedRule, float] = defaultdict(float)
    for production in grammar.productions():
        children = [c if isinstance(c, str) else (str(c.symbol()),) for c in production.rhs()]
        if not children or "" in children:
            raise InputError(f"{production}: a rule cannot be empty; write conversion as V -> N")
        weight = production.prob() if hasattr(production, "prob") else 1
        weights[str(production.lhs().symbol()), *children] += weight
    described = Description(weights)
    described.start_at(str(grammar.start().symbol()))
    return build(model, described)
