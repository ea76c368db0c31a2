import itertools
import math
import os
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracles import pcfg as oracle

import morphgram as mg
from corpora_tools.penn import format_tree, parse_tree
from corpora_tools.records import Entry
from corpora_tools.trees import PREFIX, SUFFIX
from morphgram.arrays.keys import joint_keys, text_keys
from morphgram.formalisms.fragment import FragmentGrammar
from morphgram.formalisms.fragment.grammar import DISCOUNT
from morphgram.formalisms.fragment.lexicon import Conventions
from morphgram.models.registry import from_bytes


def entries(**trees):
    return [Entry(word, parse_tree(tree)) for word, tree in trees.items()]


SMALL = entries(
    lock="(V lock)",
    unlock="(V un (V lock))",
    readable="(A (V read) able)",
    unreadable="(A un (A (V read) able))",
    happiness="(N (A happy) ness)",
    unkind="(A un (A kind))",
    went="(V (V go) ed)",
    retention="(N (V retain) ion)",
    national="(A (N nation) al)",
)


def fitted(treebank, **settings):
    return FragmentGrammar(**settings).fit(oracle.entries(treebank))


def logprobs(model, words, **options):
    return model.logprobs(model.segmenter.encode(words), **options)


def best(model, word):
    return model.parse_table([word])["tree"][0]


def subtrees(tree):
    return [tree, *(t for child in tree[1:] if isinstance(child, tuple) for t in subtrees(child))]


def slow_probability(treebank, tree):
    """With no smoothing, straight from the definition."""
    counts = Counter(t for each in treebank for t in subtrees(each))

    def rule(node):
        return tuple(child if isinstance(child, str) else child[:1] for child in node)

    def kept(node):
        return counts[node] - DISCOUNT if counts[node] and len(subtrees(node)) > 1 else 0

    def inside(node):
        composed = sum(n - kept(t) for t, n in counts.items() if rule(t) == rule(node))
        composed *= math.prod(inside(child) for child in node[1:] if isinstance(child, tuple))
        return (kept(node) + composed) / sum(n for t, n in counts.items() if t[0] == node[0])

    return inside(tree) * sum(each[0] == tree[0] for each in treebank) / len(treebank)


@given(oracle.treebanks)
def test_a_trees_probability_is_that_of_the_definition(treebank):
    model = fitted(treebank, alpha=0)
    table = model.parse_table(["".join(oracle.leaves(tree)) for tree in treebank], 4)
    expected = [slow_probability(treebank, parse_tree(tree)) for tree in table["tree"]]
    assert np.exp(table["logprob"]) == pytest.approx(expected)


@given(oracle.treebanks, st.sampled_from([0, 0.1, 2]))
def test_words_sum_to_at_most_one(treebank, alpha):
    model = fitted(treebank, alpha=alpha)
    forms = model.vocabulary.forms
    words = ["+".join(w) for n in range(1, 5) for w in itertools.product(forms, repeat=n)]
    assert np.exp(logprobs(model, words)).sum() <= 1 + 1e-9


def test_the_words_of_a_finite_grammar_sum_to_one():
    trees = ["(N (V a) s)", "(N (V a) s)", "(N (V p (A b)) t)", "(V p (A c))", "(A b)"]
    model = fitted(list(map(parse_tree, trees)), alpha=0)
    words = ["+".join(w) for n in range(1, 4) for w in itertools.product("abcpst", repeat=n)]
    assert np.exp(logprobs(model, words)).sum() == pytest.approx(1)


def test_a_words_probability_is_the_sum_over_its_trees():
    model = FragmentGrammar(alpha=0.01).fit(SMALL)
    words = ["un+lock+able", "un+read+able", "un+blick"]
    table = model.parse_table(words, 2000)
    for word, total, top in zip(
        words, logprobs(model, words), logprobs(model, words, viterbi=True), strict=True
    ):
        trees = table["logprob"][table["word"] == word]
        assert np.logaddexp.reduce(trees) == pytest.approx(total, abs=1e-3)
        assert trees.max() == pytest.approx(top)


@given(oracle.treebanks, st.text("xrtpsq", min_size=2, max_size=4), st.sampled_from(["", "+"]))
def test_k_best_trees_are_distinct_and_their_posteriors_are_probabilities(treebank, word, joiner):
    model, word = fitted(treebank), joiner.join(word)
    table = model.parse_table([word], 12)
    assume(table["tree"][0])
    assert len(set(table["tree"])) == 12
    assert (table["posterior"] >= 0).all()
    assert table["posterior"].sum() <= 1 + 1e-9
    assert table["morphemes"].tolist() == [
        "+".join(oracle.leaves(parse_tree(t))) for t in table["tree"]
    ]
    assert model.parse_table([word])["posterior"][0] == pytest.approx(table["posterior"][0])


@given(oracle.treebanks, st.lists(st.sampled_from("xrtps"), min_size=2, max_size=3))
def test_grammatical_agrees_with_the_pcfg(treebank, morphemes):
    pcfg = mg.train("pcfg", oracle.entries(treebank))
    theirs, ours = (m.parse_table(["+".join(morphemes)], 20) for m in (pcfg, fitted(treebank)))
    verdicts = dict(zip(theirs["tree"], theirs["grammatical"], strict=True))
    for tree, verdict in zip(ours["tree"], ours["grammatical"], strict=True):
        assert verdicts.get(tree, verdict) == verdict


@given(oracle.treebanks)
def test_attested_words_get_their_known_trees(treebank):
    model = fitted(treebank)
    for morphemes in map(oracle.leaves, treebank):
        known = {format_tree(tree) for tree in treebank if oracle.leaves(tree) == morphemes}
        for word in ("".join(morphemes), "+".join(morphemes), "".join(morphemes).upper()):
            assert set(model.parse_table([word], len(known))["tree"]) == known


def test_a_homographs_commoner_tree_comes_first_and_capitals_tell_words_apart():
    rows = [("saw", "(N saw)", 1), ("saw", "(V (V see) ed)", 3), ("Saw", "(P Saw)", 9)]
    model = FragmentGrammar(weighting="token").fit([Entry(w, parse_tree(t), n) for w, t, n in rows])
    table = model.parse_table(["saw"], 2)
    assert table["tree"].tolist() == ["(V (V see) ed)", "(N saw)"]
    assert table["posterior"] == pytest.approx([0.95 * 3 / 4, 0.95 / 4])
    assert best(model, "Saw") == "(P Saw)"


def test_a_stored_word_serves_as_a_base_however_it_is_spelled():
    model = FragmentGrammar().fit(SMALL)
    assert best(model, "retentional") == "(A (N (V retain) ion) al)"
    assert best(model, "unwent") == "(V un (V (V go) ed))"


def stems(count, seed):
    draw = random.Random(seed)
    letters = ["bdgklmnt", "aeiou"] * 3 + ["bdgklmnt"]
    return list(dict.fromkeys("".join(map(draw.choice, letters)) for _ in range(count)))


def test_the_ranker_learns_which_affix_goes_inside_which():
    """With one label, both bracketings use the same rules, so the grammar cannot tell."""

    def words(roots):
        return [
            Entry(f"pa{root}{suffix}", tree)
            for root, suffix in zip(roots, itertools.cycle(["su", "zo"]))
            for tree in [
                ("S", "pa", ("S", ("S", root), suffix))
                if suffix == "su"
                else ("S", ("S", "pa", ("S", root)), suffix)
            ]
        ]

    model, test = FragmentGrammar().fit(words(stems(200, 0))), words(stems(20, 1))
    assert [best(model, e.word) for e in test] == [format_tree(e.node) for e in test]


def test_the_lexicon_gives_readings_in_the_treebanks_conventions():
    def words(roots, label, suffix):
        return [Entry(f"{root[:4]}xyion", (label, (label, root), suffix)) for root in roots]

    roots = list({root[:4]: root for root in stems(120, 2)}.values())
    lexicon = words(roots, "N", "ION")
    model = FragmentGrammar().fit(words(roots[5:], "S", "ion"), lexicon=lexicon)
    assert [best(model, e.word) for e in lexicon[:5]] == [f"(S (S {r}) ion)" for r in roots[:5]]


def test_conventions_follow_the_spelling_and_drop_foreign_affixes():
    bases = {"pure": "im", "proper": "im", "active": "in", "exact": "in", "sane": "in"}
    treebank = [Entry(prefix + base, ("S", prefix, ("S", base))) for base, prefix in bases.items()]
    lexicon = [Entry(prefix + base, ("A", "IN", ("A", base))) for base, prefix in bases.items()]
    conventions = Conventions(treebank, lexicon)
    assert conventions.translate(("IN", PREFIX), "impolite") == "im"
    assert conventions.translate(("IN", PREFIX), "illegal") == "in"
    assert conventions.translate(("s", SUFFIX), "cats") is None


def test_keys_never_change_since_saved_weights_depend_on_them():
    assert joint_keys(text_keys(["ness"]), np.array([3])).tolist() == [-3583749799696520599]


@pytest.mark.parametrize("alpha", [0, 0.1])
def test_odd_words_get_a_row_each_whatever_the_batch(alpha):
    model = FragmentGrammar(alpha=alpha).fit(SMALL)
    words = [
        "",
        "-",
        "İ",
        "a(b) c",
        "un" * 97 + "lock",
        "x" * 300,
        "+",
        "a\\+b",
        "un+zz+zy",
        "-un-kind-",
    ]
    together = model.parse_table(words)["tree"].tolist()
    assert together == [best(model, word) for word in words]
    assert model.parse_table([])["tree"].tolist() == []
    assert together[4].count("un") == 97


def test_a_saved_model_parses_the_same():
    model = FragmentGrammar().fit(SMALL, lexicon=entries(lovable="(J (W love) able)"))
    words = ["unlovable", "went", "un+lock+able"]
    before, after = model.parse_table(words, 3), from_bytes(model.to_bytes()).parse_table(words, 3)
    assert all(np.array_equal(before[name], after[name]) for name in before)
    assert before["morphemes"][0] == "un+love+able"


@pytest.mark.parametrize(
    ("part", "value"), [("trees", 10**6), ("trees", -1), ("trees", 0), ("word_trees", 10**6)]
)
def test_damaged_state_is_refused(part, value):
    model = FragmentGrammar().fit(SMALL)
    (model.stored_["trees"].values if part == "trees" else model.stored_[part])[0] = value
    with pytest.raises(mg.ModelError, match="damaged"):
        from_bytes(model.to_bytes())


def test_training_gives_the_same_bytes_whatever_the_hash_seed(tmp_path):
    rows = zip(stems(120, 3), itertools.cycle(["an", "n", "un"]))
    (trees := tmp_path / "trees").write_text("".join(f"(N (V {r}) {s})\n" for r, s in rows))
    for seed in "12":
        command = [
            "-m",
            "morphgram",
            "train",
            "fragment",
            trees,
            "--lexicon",
            trees,
            "-o",
            tmp_path / seed,
        ]
        subprocess.run(
            [sys.executable, *command], env=os.environ | {"PYTHONHASHSEED": seed}, check=True
        )
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


@pytest.fixture(scope="module")
def english():
    return mg.load("fragment")


@pytest.mark.parametrize(
    ("word", "tree"),
    [
        ("unpredictable", "(A un (A (V predict) able))"),
        ("unblickable", "(A un (A (V blick) able))"),
        ("cats", "(NNS (N cat) s)"),
        ("walked", "(VBD (V walk) ed)"),
        ("rehumanizing", "(VBG (V re (V (A human) ize)) ing)"),
        ("Unhappiness", "(N (A un (A happy)) ness)"),
        ("anti-missile", "(N anti (N missile))"),
        (
            "undeundestabilizablizeable",
            "(A un (A (V de (V (A un (A (V de (V (A stable) ize)) able)) ize)) able))",
        ),
    ],
)
def test_english_words(english, word, tree):
    table = english.parse_table([word])
    assert (table["tree"][0], table["grammatical"][0]) == (tree, True)


def test_english_ambiguity_and_selection(english):
    both = {"(A un (A (V lock) able))", "(A (V un (V lock)) able)"}
    assert set(english.parse_table(["unlockable"], 2)["tree"]) == both
    table = english.parse_table(["devourness"])
    assert (table["morphemes"][0], table["grammatical"][0]) == ("devour+ness", False)


@pytest.mark.parametrize("depth", [3, 5, 9])
def test_english_centre_embedding_is_found_at_depth(english, depth):
    word = "unde" * depth + "stabil" + "izabl" * (depth - 1) + "izeable"
    assert (
        best(english, word) == "(A un (A (V de (V " * depth + "(A stable)" + " ize)) able))" * depth
    )
