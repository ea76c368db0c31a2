"""The PCFG's rules by name: as a table, and to and from `nltk.PCFG`."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from corpora_tools.errors import InputError, ModelError
from corpora_tools.records import Entry
from corpora_tools.trees import Node, leaves
from morphgram.models.pcfg.rules import pack
from morphgram.ragged import unpack_rows
from morphgram.segmentation import Segmenter
from morphgram.segmentation.tokens import ROLES, leaf_role
from morphgram.table import Table, from_rows

if TYPE_CHECKING:
    import nltk

    from morphgram.models.pcfg.model import PCFG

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


def from_nltk(model: PCFG, grammar: nltk.PCFG) -> PCFG:
    weights: dict[NamedRule, float] = defaultdict(float)
    for production in grammar.productions():
        children = [c if isinstance(c, str) else (str(c.symbol()),) for c in production.rhs()]
        if not children or "" in children:
            raise InputError(f"{production}: a rule cannot be empty; write conversion as V -> N")
        weights[str(production.lhs().symbol()), *children] += production.prob()
    return set_rules(model, weights, str(grammar.start().symbol()))


def set_rules(model: PCFG, weights: Mapping[NamedRule, float], start: str) -> PCFG:
    """Fits the model to the counts or probabilities of rules, in place of a treebank.

    A start symbol that only chooses among categories is left out of trees. The unigram model takes
    each morpheme's expected count.
    """
    tops = {start: 1.0}
    openings = {rule: weight for rule, weight in weights.items() if rule[0] == start}
    is_recursive = any((start,) in rule[1:] for rule in weights)
    if not is_recursive and all(rule_type(rule) == "conversion" for rule in openings):
        tops = {rule[1][0]: weight for rule, weight in openings.items()}
        weights = {rule: weight for rule, weight in weights.items() if rule not in openings}
    numbers = {label: index for index, label in enumerate(dict.fromkeys(r[0] for r in weights))}
    for label in [*tops, *(c[0] for rule in weights for c in rule[1:] if not isinstance(c, str))]:
        if label not in numbers:
            raise InputError(f"the category {label} has no rules")
    lexical = [index for index, rule in enumerate(weights) if leaves(rule)]
    if not lexical or not any(tops.values()):
        raise InputError("the grammar derives no word")
    model.start_fitting(None, len(weights))
    uses = _expected_uses(weights, tops, numbers)[lexical]
    pieces = [Entry("".join(leaves(rule)), rule) for rule in weights if leaves(rule)]
    model.segmenter_ = Segmenter.count(pieces, uses)
    # The pieces are not words, so they say nothing of how morphemes follow one another.
    model.segmenter_["boundaries"] = np.empty((0, 4), np.int32)

    def coded(rule: NamedRule) -> Iterator[int]:
        yield numbers[rule[0]]
        for position, child in enumerate(rule[1:], 1):
            if isinstance(child, str):
                yield ROLES * model.vocabulary.index[child] + leaf_role(rule, position)
            else:
                yield ~numbers[child[0]]

    counts = {tuple(coded(rule)): weight for rule, weight in weights.items()}
    model.rules_ = pack(list(numbers), counts, {numbers[t]: w for t, w in tops.items()}).to_state()
    return model


def _expected_uses(
    weights: Mapping[NamedRule, float], tops: Mapping[str, float], numbers: Mapping[str, int]
) -> np.ndarray:
    """How often the top words use each rule; its own weight, if words have no mean length."""
    given = np.array(list(weights.values()), float)
    parents = np.array([numbers[rule[0]] for rule in weights])
    shares = given / np.maximum(np.bincount(parents, given), 1e-300)[parents]
    offspring = np.zeros((len(numbers), len(numbers)))
    for rule, parent, share in zip(weights, parents, shares, strict=True):
        for child in rule[1:]:
            if not isinstance(child, str):
                offspring[numbers[child[0]], parent] += share
    if np.abs(np.linalg.eigvals(offspring)).max() > 1 - 1e-9:
        return given
    starts = np.array([tops.get(label, 0) for label in numbers])
    uses = np.linalg.solve(np.eye(len(numbers)) - offspring, starts)
    return np.maximum(uses, 0)[parents] * shares
