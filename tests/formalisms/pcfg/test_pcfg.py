import itertools
import math

import nltk
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles.pcfg import SlowPCFG, entries, leaves, treebanks

import morphgram as mg
from corpora_tools import Entry, parse_tree, read_treebank
from corpora_tools.trees import from_nltk

alphas = st.sampled_from([0, 0.01, 0.1, 3])


def words_of(data, treebank, longest, unknown=()):
    forms = sorted({form for tree in treebank for form in leaves(tree)}) + list(unknown)
    random = st.lists(st.sampled_from(forms), min_size=2, max_size=longest)
    seen = [leaves(tree) for tree in treebank if 2 <= len(leaves(tree)) <= longest]
    return data.draw(st.one_of(random, st.sampled_from(seen)) if seen else random)


def induced(trees):
    rules = [rule for tree in trees for rule in nltk.Tree("TOP", [tree]).productions()]
    return nltk.induce_pcfg(nltk.Nonterminal("TOP"), rules)


@given(treebanks, alphas, st.data())
def test_totals_equal_brute_force(treebank, alpha, data):
    word = words_of(data, treebank, 4, unknown=["blick"])
    model = mg.PCFG(alpha=alpha).fit(entries(treebank))
    letters = sum(map(model.vocabulary.root_logprob, word))
    expected = SlowPCFG(treebank, alpha).probability(word)
    assert math.exp(model.logprob(word) - letters) == pytest.approx(expected, rel=1e-9, abs=1e-17)


@given(treebanks, alphas, st.data())
def test_k_best_trees_equal_enumeration(treebank, alpha, data):
    word, oracle = words_of(data, treebank, 3), SlowPCFG(treebank, alpha)
    table = mg.PCFG(alpha=alpha).fit(entries(treebank)).parse_table(["+".join(word)], 12)
    if not table["tree"][0]:
        assert oracle.probability(word) == pytest.approx(0, abs=1e-17)
        return
    found = np.exp(table["logprob"])
    listed = oracle.trees(word, found[-1] * (0.999 if len(found) == 12 else 1e-3))[:12]
    assert found == pytest.approx([p for p, _ in listed], rel=1e-9)
    assert len(set(table["tree"])) == len(found)
    assert found == pytest.approx([oracle.tree_probability(parse_tree(t)) for t in table["tree"]])
    assert table["posterior"] == pytest.approx(found / oracle.probability(word), rel=1e-9)


@given(treebanks, alphas)
def test_exported_rules_are_distributions_that_give_the_same_scores(treebank, alpha):
    model = mg.PCFG(alpha=alpha).fit(entries(treebank))
    grammar = model.to_nltk()
    for label in {rule.lhs() for rule in grammar.productions()}:
        assert sum(rule.prob() for rule in grammar.productions(label)) == pytest.approx(1, abs=1e-9)
    word = leaves(treebank[0])
    assert mg.PCFG.from_nltk(grammar).logprob(word) == pytest.approx(model.logprob(word), abs=1e-6)


def test_all_words_sum_to_one_even_where_smoothing_would_leak():
    # Four of each category's eight outcomes are compounds, so most mass would go to infinite trees.
    model = mg.PCFG(alpha=100).fit(["(N a)", "(V a)", "(A a)", "(B a)"])
    assert model.finite_mass.max() < 0.5
    letters = model.vocabulary.root_logprob("z")
    total = sum(
        math.comb(size, new)
        * math.exp(model.logprob(["z"] * new + ["a"] * (size - new)) - new * letters)
        for size in range(1, 26)
        for new in range(size + 1)
    )
    assert total == pytest.approx(1, abs=1e-4)
    assert total < 1


def test_unsmoothed_totals_and_best_trees_equal_nltk():
    texts = [
        "(A un (A (V lock) able))",
        "(A (V un (V lock)) able)",
        "(A un (A kind))",
        "(N (A kind) ness)",
        "(N (N lock) (N smith))",
        "(N (N lock) s (N smith))",
        "(V (N smith))",
        "(N (N lock) (V pick) er)",
    ]
    trees = [nltk.Tree.fromstring(text) for text in texts]
    grammar, model = induced(trees), mg.train("pcfg", trees, alpha=0)
    forms = ["un", "lock", "able", "ness", "smith", "s", "er"]
    parsed = 0
    for word in itertools.chain(*(itertools.product(forms, repeat=n) for n in (1, 2, 3))):
        every = list(nltk.InsideChartParser(grammar).parse(word))
        assert math.exp(model.logprob(word)) == pytest.approx(
            sum(t.prob() for t in every), rel=1e-9
        )
        ours = {t.pformat(margin=999).split(" (p=")[0]: t.prob() for t in model.parses(word, 50)}
        assert ours == pytest.approx({t[0].pformat(margin=999): t.prob() for t in every}, rel=1e-9)
        parsed += bool(every)
    assert parsed > 25


def test_best_trees_equal_nltk_on_a_real_treebank(shared):
    records = read_treebank(shared("data/workload/italian.treebank.tsv.gz"))[::40]
    viterbi = nltk.ViterbiParser(induced(entry.tree for entry in records), max_time=None)
    model = mg.PCFG(alpha=0).fit(records)
    for entry in records[::60]:
        expected = next(viterbi.parse(entry.tree.leaves()))
        assert model.parse(entry.tree.leaves()).prob() == pytest.approx(expected.prob(), rel=1e-9)


def test_a_long_word_does_not_underflow():
    model = mg.PCFG(alpha=0, weighting="token").fit(
        [Entry("a", ("N", "a"), 1e12), Entry("as", ("N", ("N", "a"), "s"), 1)]
    )
    expected = 99 * math.log(1 / (1e12 + 2)) + math.log((1e12 + 1) / (1e12 + 2))
    assert model.logprob(["a"] + ["s"] * 99) == pytest.approx(expected, rel=1e-12)
    assert mg.parse("a" + "+s" * 99, model).logprob[0] == pytest.approx(expected, rel=1e-12)


def test_a_critical_grammar_keeps_its_probabilities():
    model = mg.PCFG.from_nltk(nltk.PCFG.fromstring("S -> S S [0.5] | 'a' [0.5]"))
    assert math.exp(model.logprob("aaa")) == pytest.approx(2 / 32, rel=1e-9)


@pytest.mark.parametrize(
    ("weighting", "cat", "dog"),
    [("type", 1, 1), ("token", 8, 2), ("log", math.log(9), math.log(3))],
)
def test_weighting(weighting, cat, dog):
    records = [Entry("cat", ("N", "cat"), 8), Entry("dog", ("N", "dog"), 2)]
    model = mg.PCFG(alpha=0, weighting=weighting).fit(records)
    assert math.exp(model.logprob(["cat"])) == pytest.approx(cat / (cat + dog))


def test_alternative_trees_share_their_tokens_and_frequency_zero_stays_known():
    records = [
        Entry("unlockable", parse_tree("(A un (A (V lock) able))"), 10),
        Entry("unlockable", parse_tree("(A (V un (V lock)) able)"), 10),
        Entry("rare", ("A", "rare"), 0),
    ]
    model = mg.PCFG(weighting="token").fit(records)
    counts = dict(zip(model.rule_table()["rule"], model.rule_table()["count"], strict=True))
    assert (counts["V -> 'lock'"], counts["A -> 'un' A"], counts["A -> 'rare'"]) == (10, 5, 0)
    assert mg.score("rare", model).unknown_roots[0] == 0


def test_token_weights_need_frequencies():
    with pytest.raises(mg.InputError, match="needs frequencies"):
        mg.PCFG(weighting="token").fit(["(N cat)"])


@pytest.mark.parametrize(
    ("tree", "grammatical"),
    [
        ("(N (A timid) ness)", True),
        ("(N (A blick) ness)", True),
        ("(N (A (V open)) ness)", True),
        ("(N (A (V blick)) ness)", True),
        ("(N (A (V re (V devour))) ness)", True),
        ("(N (V devour) ness)", False),
        ("(N (A devour) ness)", False),
        ("(N (A (V devour)) ness)", False),
        ("(N (A (V re (V open))) ness)", False),
    ],
)
def test_grammatical_needs_attested_rules_and_conversions(tree, grammatical):
    texts = ["(N (A kind) ness)", "(A timid)", "(V devour)", "(A (V open))", "(V re (V open))"]
    table = mg.parse("+".join(leaves(parse_tree(tree))), mg.PCFG().fit(texts), k=3000)
    assert table.set_index("tree").grammatical[tree] == grammatical


def test_nltk_types_come_out():
    model = mg.PCFG(alpha=0).fit([nltk.Tree.fromstring("(N (V teach) er)"), "(N (V read) er)"])
    tree = model.parse("teacher")
    assert isinstance(tree, nltk.ProbabilisticTree)
    assert (tree.label(), tree.leaves()) == ("N", ["teach", "er"])
    assert (tree.prob(), tree.logprob()) == pytest.approx((0.5, -1))
    parser = model.parser()
    assert isinstance(parser, nltk.ParserI)
    assert parser.parse_one(["teach", "er"]) == tree
    assert parser.parse_one(["er", "teach"]) is None


def test_awkward_labels_and_leaves_survive():
    node = ("N|x y", ("A(", "c++ (d)\\"), "+pl")
    model = mg.PCFG(alpha=0).fit([Entry("c++ (d)\\+pl", node)])
    row = mg.parse(model.vocabulary.join(leaves(node)), model).iloc[0]
    assert parse_tree(row.tree) == node
    assert model.vocabulary.split(row.morphemes) == leaves(node)


def test_refitting_forgets():
    model = mg.PCFG(alpha=0).fit(["(N cat)"])
    assert model.logprob(["cat"]) == 0
    assert model.fit(["(N dog)"]).logprob(["cat"]) == -math.inf


@given(treebanks, alphas, st.sampled_from(["", "+"]), st.data())
def test_one_word_gets_what_it_gets_in_a_batch(treebank, alpha, joint, data):
    word = joint.join(words_of(data, treebank, 20, unknown=["blick"]))
    model = mg.PCFG(alpha=alpha).fit(entries(treebank))
    if batched := model.parses(word, 1):
        alone = model.parse(word)
        assert from_nltk(alone) == from_nltk(batched[0])
        assert alone.logprob() == pytest.approx(batched[0].logprob())
        assert model.logprob(alone.leaves()) == pytest.approx(mg.score(word, model).logprob[0])
    else:
        with pytest.raises(mg.InputError, match="no analysis"):
            model.parse(word)
