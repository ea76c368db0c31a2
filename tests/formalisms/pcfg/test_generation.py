import itertools
from collections import Counter

import pytest
from oracles.pcfg import SlowPCFG, entries, leaves
from scipy.stats import chisquare

import morphgram as mg
from corpora_tools.penn import parse_tree
from morphgram.api.sampling import sample

N, V = ("N", "r"), ("V", "x")
TREEBANK = [N, V, ("N", V, "s"), ("V", "x", V), ("N", N, N), ("V", N), ("N", "x", V, "s")]


def fits(counts, probabilities):
    """The p-value of the counts, with rare outcomes pooled."""
    total = counts.total()
    common = {key: p * total for key, p in probabilities.items() if p * total > 10}
    observed, expected = [counts[key] for key in common], list(common.values())
    if (rest := total - sum(expected)) > 1e-3:
        observed, expected = [*observed, total - sum(observed)], [*expected, rest]
    return chisquare(observed, expected).pvalue


# At alpha 1 much of the mass is on infinite trees.
@pytest.mark.parametrize("alpha", [0, 0.05, 1])
def test_words_and_trees_are_as_frequent_as_they_are_probable(alpha):
    model, oracle = mg.PCFG(alpha=alpha).fit(entries(TREEBANK)), SlowPCFG(TREEBANK, alpha)
    words = [w for size in (1, 2, 3) for w in itertools.product("rxs", repeat=size)]
    mass = sum(map(oracle.probability, words))
    drawn, trees = model.sample_trees(20_000, seed=1, max_length=3)
    assert fits(Counter(drawn), {"+".join(w): oracle.probability(w) / mass for w in words}) > 0.001
    counts = Counter(map(parse_tree, trees))
    assert fits(counts, {tree: oracle.tree_probability(tree) / mass for tree in counts}) > 0.001
    assert drawn == ["+".join(leaves(parse_tree(tree))) for tree in trees]


def test_samples_are_seeded_limited_and_spelled():
    model = mg.load(
        "N -> A 'ness'\nA -> 'happy' | 'un' A\n%boundary 'happy' + -'ness' : 'y' -> 'i' [9]"
    )
    table = sample(200, model, seed=3, max_length=3)
    assert table.equals(sample(200, model, seed=3, max_length=3))
    assert not table.equals(sample(200, model, seed=4, max_length=3))
    assert set(table.itertuples(index=False, name=None)) == {
        ("happiness", "happy+ness", "(N (A happy) ness)"),
        ("unhappiness", "un+happy+ness", "(N (A un (A happy)) ness)"),
    }
    with pytest.raises(mg.OptionError, match="raise the length limit"):
        sample(1, model, max_length=1)


@pytest.mark.parametrize("kind", ["hmm", "morpheme", "character"])
def test_sequence_models_are_sampled_through_the_same_door(kind):
    table = sample(30, mg.train(kind, ["(N (A sad) ness)"], alpha=0, order=3), seed=1)
    assert set(table.word) == {"sadness"}
    assert list(table) == ["word", "symbols"]
