import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles.pcfg import SlowPCFG, entries, leaves, rules_of, treebanks

import morphgram as mg
from morphgram.api.reestimation import expected_counts, reestimate
from morphgram.models.registry import from_bytes


def text_of(rule):
    children = (x if role == "category" else repr(x) for role, x in rule[1:])
    return f"{rule[0]} -> {' '.join(children)}"


def as_words(treebank):
    return ["+".join(leaves(tree)) for tree in treebank]


def test_expected_counts_equal_those_of_every_tree():
    n, v = ("N", "r"), ("V", "r")
    treebank = [("N", n, n), ("N", v, "x"), ("V", "x", v), ("N", "x", v, "x"), ("N", "x")]
    treebank += [("W", n), ("W", v)]
    oracle, words = SlowPCFG(treebank, 0), ["x+r+x", "r+x+r+x", "r+x+r+x", "x+x+x+r"]
    expected = Counter()
    for word in words:
        trees = oracle.trees(word.split("+"), 1e-30)
        assert len(trees) > 3
        for p, tree in trees:
            for rule in [f"START -> {tree[0]}", *map(text_of, rules_of(tree))]:
                expected[rule] += p / sum(p for p, _ in trees)
    found = expected_counts(words, mg.PCFG(alpha=0).fit(entries(treebank)))
    assert dict(found[found["count"] > 0].values) == pytest.approx(expected)


@given(treebanks)
def test_expected_counts_are_the_slopes_of_the_likelihood_with_conversion_cycles(treebank):
    words = [leaves(tree) for tree in treebank if 1 < len(leaves(tree)) < 6]
    if not words:
        return
    model, oracle = mg.PCFG(alpha=0).fit(entries(treebank)), SlowPCFG(treebank, 0)
    found = dict(expected_counts(["+".join(word) for word in words], model).values)

    def likelihood():
        oracle._inside.cache_clear()
        return sum(math.log(oracle.probability(word)) for word in words)

    before = likelihood()
    for rule, probability in list(oracle.rules.items()):
        oracle.rules[rule] = probability * math.exp(1e-7)
        assert found[text_of(rule)] == pytest.approx((likelihood() - before) / 1e-7, abs=1e-4)
        oracle.rules[rule] = probability


@given(treebanks, treebanks, st.sampled_from([0, 0.1]), st.sampled_from([0, 0.5]))
def test_the_likelihood_never_falls(treebank, others, alpha, keep):
    words = [word for word in as_words([*treebank[:2], *others]) if word.count("+") < 7]
    model = mg.PCFG(alpha=alpha).fit(entries(treebank))
    words.append(min(as_words(treebank), key=len))
    result = reestimate(words, model, iterations=6, tolerance=0, keep=keep)
    assert (np.diff(result.table["objective"]) > -1e-6).all()
    if not keep:
        assert result.table["objective"] == result.table["logprob"]
    assert from_bytes(result.model.to_bytes()).alpha == alpha


def test_it_finds_the_grammar_behind_a_sample_and_reports_its_likelihood():
    rules = "A -> 'un' A [{}] | V 'able' [{}] | 'kind' [{}]\nV -> 'un' V [{}] | 'lock' [{}]"
    words = mg.load(rules.format(1, 5, 4, 4, 6)).sample(20_000, seed=0)
    result = reestimate(words, mg.load(rules.format(1, 1, 1, 1, 1)), tolerance=1e-9, iterations=200)
    assert result.converged
    table = result.model.rule_table()
    found = dict(zip(table["rule"], table["probability"], strict=True))
    assert [found["A -> 'un' A"], found["V -> 'un' V"]] == pytest.approx([0.1, 0.4], abs=0.015)
    assert result.history.logprob.iloc[-1] == pytest.approx(
        mg.score(words, result.model).logprob.sum()
    )
    assert not reestimate(words, mg.load(rules.format(1, 1, 1, 1, 1)), iterations=1).converged


def test_a_smoothed_grammar_learns_new_roots_and_an_unsmoothed_one_reports_them(caplog):
    trees, words = ["(N (A kind) ness)", "(N (A dark) ness)"] * 20, ["darkness", "blick+ness"]
    learned = reestimate(words, mg.train("pcfg", trees)).model
    assert mg.score("blickness", learned).unknown_roots[0] == 0
    assert learned.parse("blickness")[0].label() == "A"
    assert reestimate(words, mg.train("pcfg", trees, alpha=0)).skipped == ["blick+ness"]
    assert "Left out 1 of 2 words" in caplog.text
    with pytest.raises(mg.InputError, match="derive none of the words"):
        reestimate(["wug"], mg.train("pcfg", trees, alpha=0))


def test_frequencies_weight_the_words(tmp_path):
    (path := tmp_path / "words.csv").write_text("Word;Frequency\ncat;3\ndog;1\n")
    model = mg.load("N -> 'cat' | 'dog'")
    assert expected_counts(path, model, weighting="token")["count"].tolist() == [3, 1, 4]
    with pytest.raises(mg.InputError, match="frequencies"):
        expected_counts(["cat"], model, weighting="log")
