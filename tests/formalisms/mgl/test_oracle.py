"""The learner against a naive pairwise one, on random lexicons and feature tables."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles.mgl import NaiveLearner
from scipy import stats

from corpora_tools.records import FeatureTable
from morphgram.formalisms.mgl import MGL
from morphgram.models.registry import from_bytes

LETTERS = "abcde"
CHANGES = [
    lambda word: word,
    lambda word: word + "a",
    lambda word: word + "bc",
    lambda word: "d" + word,
    lambda word: word[:-1] + "e",
    lambda word: word.replace("a", "b", 1),
    lambda word: word[::-1].replace("a", "b", 1)[::-1],
    lambda word: word[:1] + "e" + word[1:],
    lambda word: word.replace("b", "", 1) or word,
]
words = st.text(LETTERS, min_size=1, max_size=5)
values = st.sampled_from([None, 0, 1, 1, 2, 5])
tables = st.integers(0, 3).flatmap(
    lambda n: st.fixed_dictionaries({letter: st.tuples(*[values] * n) for letter in LETTERS})
)


@st.composite
def lexicons(draw):
    changes = st.sampled_from(draw(st.lists(st.sampled_from(CHANGES), min_size=1, max_size=3)))
    bases = draw(st.lists(words, min_size=draw(st.sampled_from([1, 10, 20])), max_size=30))
    return [(base, draw(changes)(base), draw(st.integers(0, 9))) for base in bases]


def fitted(rows, table, **options):
    features = FeatureTable(tuple("fgh"[: len(table["a"])]), table)
    model = MGL.configured("plain", segments="solid", **options).fit(rows, features)
    return from_bytes(model.to_bytes())


def limit(hits, scope, level, sign):
    if scope <= 1:
        return max(sign, 0)
    p = (hits + 0.5) / (scope + 1)
    margin = stats.t.ppf(level, scope - 1) * math.sqrt(p * (1 - p) / scope)
    return min(1, max(0, p + sign * margin))


@settings(max_examples=120)
@given(lexicons(), tables)
def test_rules_and_counts(rows, table):
    naive, rules = NaiveLearner(rows, table), fitted(rows, table).rules
    expected = [
        (change, *[(side[0], naive.members(side), side[2]) for side in sides], counts)
        for (change, *sides), counts in naive.rules.items()
    ]
    found = []
    for number in range(len(rules)):
        (((old, place),), (new,)), *sides = rules[number]
        sides = [(text, rules.tails.members(t), rules.tails.is_open(t)) for text, t in sides]
        found.append(((old, new, place), *sides, tuple(c[number] for c in rules.counts[:4])))
    assert sorted(found) == sorted(expected)


@given(lexicons(), tables, st.lists(words, min_size=3, max_size=6))
def test_best_rule_under_each_statistic(rows, table, wugs):
    naive, model = NaiveLearner(rows, table), fitted(rows, table, confidence=0.9)
    scores = {}
    for rule, (scope, hits, token_scope, token_hits) in naive.rules.items():
        by_type, by_token = limit(hits, scope, 0.9, -1), limit(token_hits, token_scope, 0.9, -1)
        scores[rule] = {
            "scope-type": scope,
            "scope-token": token_scope,
            "hits-type": hits,
            "hits-token": token_hits,
            "raw-type": hits / scope,
            "raw-token": token_hits / (token_scope or 1),
            "adjusted-type": by_type,
            "adjusted-token": by_token,
            "type-token": by_type * by_token,
            "length": by_type * 1.2 ** len(rule[1][0] + rule[2][0]),
        }
    bases = [*wugs, rows[0][0]]
    derivations = [(b, form, r) for b in bases for r in scores if (form := naive.apply(r, b))]
    for statistic in model.statistics:
        expected = {}
        for base, form, rule in derivations:
            expected[base, form] = max(scores[rule][statistic], expected.get((base, form), 0))
        found = zip(*model.wug_table(bases, statistic=statistic).values(), strict=True)
        assert {row[:2]: row[2] for row in found if row[1]} == pytest.approx(expected)


@settings(max_examples=30)
@given(lexicons(), tables)
def test_impugnment(rows, table):
    naive = NaiveLearner(rows, table)
    general = [rule for rule in naive.rules if not naive.is_word_specific(rule)]
    expected = []
    for rule in general:
        scope, hits, *_ = naive.rules[rule]
        inner = {naive.rules[other][:2] for other in general if naive.lies_inside(other, rule)}
        uppers = [limit(min(max(hits - h, 0), scope - n), scope - n, 0.6, 1) for n, h in inner]
        expected.append((scope, hits, round(min(limit(hits, scope, 0.55, -1), *uppers), 9)))
    rules = fitted(rows, table, impugnment=True, confidence=0.55, upper_confidence=0.6).rules
    found = zip(rules.counts.scope, rules.counts.hits, rules.counts.adjusted.round(9), strict=True)
    assert sorted(list(found)[: rules.generalized]) == sorted(expected)


@given(st.lists(st.tuples(words, st.integers(0, 3)), min_size=8, max_size=25), tables)
def test_multisite_counts_equal_a_scan_with_each_rules_outputs(stems, table):
    inflections = [
        lambda w: (w + "e", "d" + w + "c"),
        lambda w: (w + "e", w + "c"),
        lambda w: (w, w[::-1].replace("a", "b", 1)[::-1] + "dd"),
        lambda w: ("cc" + w, "ccde" + w + "a"),
    ]
    rows = [inflections[kind](stem) for stem, kind in stems]
    rules = fitted(rows, table, multisite=True).rules
    scope, hits = [0] * len(rules), [0] * len(rules)
    assert [base for base, _ in rules.rows] == [base for base, _ in rows]
    # These lack any companion affix.
    for base, derived in rules.rows:
        for number, output in rules.applicable(base):
            scope[number] += 1
            hits[number] += output == derived
    assert (scope, hits) == (rules.counts.scope.tolist(), rules.counts.hits.tolist())


@given(lexicons(), tables, st.randoms())
def test_the_order_of_rows_does_not_matter(rows, table, random):
    def listed(order):
        rules = fitted(order, table, multisite=True).rule_table()
        return sorted(zip(rules["rule"], rules["scope"], rules["hits"], strict=True))

    assert listed(rows) == listed(random.sample(rows, len(rows)))
