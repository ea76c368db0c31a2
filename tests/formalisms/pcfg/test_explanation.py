import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles.pcfg import SlowPCFG, entries, treebanks

import morphgram as mg
from corpora_tools.penn import parse_tree
from morphgram.api.explanation import explain, explain_table

TREES = [
    *["(N (A kind) ness)", "(N (A dark) ness)", "(A un (A kind))", "(V re (V work))"] * 3,
    *["(V devour)", "(N (V work))", "(N (N dog) (N house))", "(N (V teach) er)"],
]


@pytest.fixture(scope="module")
def model():
    return mg.train("pcfg", TREES, alpha=0.01)


@given(
    treebanks,
    st.sampled_from([0, 0.05]),
    st.lists(st.sampled_from("xrtpsq"), min_size=1, max_size=3),
)
def test_steps_add_up_and_a_problem_means_ungrammatical(treebank, alpha, forms):
    model, oracle = mg.PCFG(alpha=alpha).fit(entries(treebank)), SlowPCFG(treebank, alpha)
    word = "+".join(forms)
    parses, steps = model.parse_table([word], 4), explain_table([word], model, 4)
    for row in np.flatnonzero(parses["tree"] != ""):
        own = np.array(steps["rank"]) == row + 1
        logprobs, types = np.array(steps["logprob"])[own], np.array(steps["type"])[own]
        assert logprobs.sum() == pytest.approx(parses["logprob"][row], abs=1e-9)
        assert any(np.array(steps["problem"])[own]) != parses["grammatical"][row]
        if len(forms) > 1:
            expected = oracle.tree_probability(parse_tree(parses["tree"][row]))
            assert math.exp(logprobs[types != "letters"].sum()) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("word", "problem"),
    [
        ("devourness", "-ness attaches to A; devour is V"),
        ("(N (V devour) ness)", "-ness attaches to A; devour is V"),
        ("(N (A (V devour)) ness)", "-ness attaches to A; devour is V"),
        ("(V re (A un (A kind)))", "re- attaches to V; un+kind is A"),
        ("(A (V teach) er)", "teach+er is N, not A"),
        ("(N (V devour))", "devour is V, not N"),
        ("(N (A dark) (V work))", "no known compound joins A and V"),
        ("(N (A dark) ity)", "-ity is not known as a suffix on its own"),
        ("(N un (A dark) ness)", "no known word has the pattern N -> 'un' A 'ness'"),
        ("undarkness", ""),
        ("blick+ness", ""),
    ],
)
def test_problems_are_in_plain_words(model, word, problem):
    assert "".join(explain(word, model).problem) == problem


def test_morphemes_add_up_to_the_unigram_and_a_word_with_no_tree_stays(model):
    steps = explain(["un+blick+ness", "a++b", "un+blick+ness"], model)
    assert steps.rule[:5].tolist() == [
        *("START -> N", "N -> A 'ness'", "A -> 'un' A", "A -> <unk>", "<unk> -> 'blick'")
    ]
    unigram = mg.score("un+blick+ness", model).unigram_logprob[0]
    assert steps.unigram_logprob[:5].sum() == pytest.approx(unigram)
    assert steps.word.tolist() == ["un+blick+ness"] * 5 + ["a++b"] + ["un+blick+ness"] * 5
    assert "no morpheme on one side" in steps.problem[5]


def test_a_tree_with_a_strange_category_is_refused(model):
    with pytest.raises(mg.InputError, match="no category 'Q'"):
        explain("(Q (V work) er)", model)


def test_an_unsmoothed_grammar_says_why_a_word_has_no_tree():
    grammar = "S -> N | A\nN -> A 'ness' | 'dog'\nA -> 'un' A | 'kind'"
    steps = explain(["dogness", "un+dog", "blickness", ""], grammar)
    no_tree = "no analysis: the grammar has no tree for the word"
    assert steps.problem.tolist() == [
        f"{no_tree}, since -ness attaches to A; dog is N",
        f"{no_tree}, since un- attaches to A; dog is N",
        "no analysis: the word cannot be divided into known morphemes",
        "no analysis: the word is empty",
    ]
    assert steps.logprob.isna().all()


def test_so_does_one_whose_affixes_have_labels():
    grammar = "N -> A Ness [1]\nA -> V Able [1] | 'kind' [1]\nV -> 'lock'\n"
    (problem,) = explain("lockness", grammar + "Ness -> 'ness'\nAble -> 'able'").problem
    assert problem.endswith("since no known compound joins V and Ness")
