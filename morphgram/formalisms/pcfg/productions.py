"""The PCFG's rules by name: as a table, and to and from `nltk.PCFG`."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from corpora_tools.errors import ModelError
from corpora_tools.trees import Node
from morphgram.arrays.ragged import unpack_rows
from morphgram.arrays.table import Table, from_rows
from morphgram.segmentation.tokens import ROLES

if TYPE_CHECKING:
    import nltk

    from morphgram.formalisms.pcfg.model import PCFG

# A rule as a tree one level deep, whose categories are childless nodes: ("N", ("A",), "ness").
NamedRule: TypeAlias = Node

START = "START"
UNKNOWN_ROOT = "<unk>"
MAX_NLTK_RULES = 2_000_000


def named(model: PCFG, rule: list[int] | tuple[int, ...]) -> NamedRule:
    labels, forms = model.rules.categories, model.vocabulary.forms

    def child(code: int) -> Node | str:
        if code == model.vocabulary.unknown_token:
            return UNKNOWN_ROOT
        return (labels[~code],) if code < 0 else forms[code // ROLES]

    return (labels[rule[0]], *map(child, rule[1:]))


def rule_of(node: Node) -> NamedRule:
    return (node[0], *(child if isinstance(child, str) else child[:1] for child in node[1:]))


def rule_text(rule: NamedRule) -> str:
    children = (repr(child) if isinstance(child, str) else child[0] for child in rule[1:])
    return f"{rule[0]} -> {' '.join(children)}"


def rule_type(rule: NamedRule) -> str:
    shape = tuple(isinstance(child, str) for child in rule[1:])
    return {
        (True,): "root",
        (False,): "conversion",
        (True, False): "prefix",
        (False, True): "suffix",
        (False, False): "compound",
    }.get(shape, "flat")


def start_label(model: PCFG) -> str:
    """A name for the start symbol that no category has."""
    label = START
    while label in model.rules.categories:
        label += "_"
    return label


def renormalised(model: PCFG, rule: list[int] | tuple[int, ...], probability: float) -> float:
    mass = model.finite_mass
    for child in rule[1:]:
        probability *= mass[~child] if child < 0 else 1
    return float(probability / mass[rule[0]]) if mass[rule[0]] else 0.0


def _top_probabilities(model: PCFG) -> list[float]:
    return (model.summing.top * model.finite_mass)[model.rules.tops].tolist()


def rule_table(model: PCFG) -> Table:
    rules = model.rules
    rows = [
        (rule_text((start_label(model), (rules.categories[top],))), "start", count, probability)
        for top, count, probability in zip(
            rules.tops, rules.top_counts.tolist(), _top_probabilities(model), strict=True
        )
    ]
    seen = zip(unpack_rows(rules.rows), rules.counts.tolist(), model.smoothed.seen, strict=True)
    for rule, count, probability in sorted(seen, key=lambda row: -row[1]):
        by_name = named(model, rule)
        probability = renormalised(model, rule, probability)
        rows.append((rule_text(by_name), rule_type(by_name), count, probability))
    return from_rows(["rule", "type", "count", "probability"], rows)


def _smoothed_rules(model: PCFG) -> Iterator[tuple[int, ...]]:
    size = len(model.rules.categories)
    bases = [~category for category in range(size)]
    prefixes, roots, suffixes = (
        (ROLES * np.flatnonzero(forms) + role).tolist()
        for role, forms in enumerate(model.vocabulary.has_role.T)
    )
    if size * (len(roots) + size * (len(prefixes) + len(suffixes) + size)) > MAX_NLTK_RULES:
        raise ModelError(
            f"listing every smoothed rule would take over {MAX_NLTK_RULES:,}: train with alpha=0"
        )
    for children in ([roots], [bases], [prefixes, bases], [bases, suffixes], [bases, bases]):
        yield from itertools.product(range(size), *children)


def to_nltk(model: PCFG) -> nltk.PCFG:
    import nltk

    probabilities = {}
    if model.alpha:
        probabilities = {rule: model.smoothed.floor[rule[0]] for rule in _smoothed_rules(model)}
    seen = map(tuple, unpack_rows(model.rules.rows))
    probabilities.update(zip(seen, model.smoothed.seen, strict=True))
    start, labels = start_label(model), model.rules.categories
    tops = [(start, (labels[top],)) for top in model.rules.tops]
    weighted = list(zip(tops, _top_probabilities(model), strict=True))
    weighted += [(named(model, r), renormalised(model, r, p)) for r, p in probabilities.items()]
    return nltk.PCFG(
        nltk.Nonterminal(start),
        [
            nltk.ProbabilisticProduction(
                nltk.Nonterminal(parent),
                [c if isinstance(c, str) else nltk.Nonterminal(c[0]) for c in children],
                prob=probability,
            )
            for (parent, *children), probability in weighted
            if probability
        ],
    )
