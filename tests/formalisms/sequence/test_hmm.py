import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import HiddenMarkovModelTrainer, LidstoneProbDist

import morphgram as mg
from corpora_tools import Entry, parse_tree, tagged_morphemes
from corpora_tools.trees import leaves
from morphgram.models.registry import from_bytes

TREES = {
    "(V lock)": 9,
    "(N lock)": 4,
    "(A kind)": 7,
    "(N (V lock) er)": 3,
    "(V un (V lock))": 5,
    "(A un (A kind))": 2,
    "(A un (A (V lock) able))": 1,
    "(N (A un (A kind)) ness)": 2,
}
ENTRIES = [Entry("".join(leaves(parse_tree(t))), parse_tree(t), n) for t, n in TREES.items()]
FORMS = ["able", "er", "kind", "lock", "ness", "un"]
words = st.lists(st.sampled_from([*FORMS, "wug"]), min_size=1, max_size=4)


def without_roots(model, word, viterbi=False):
    encoded = model.segmenter.encode(["+".join(word)])
    return (model.logprobs(encoded, viterbi) - encoded.root_logprob)[0]


@pytest.fixture(scope="module")
def paper():
    return mg.train("hmm", ENTRIES, preset="paper")


@given(word=words)
def test_the_paper_preset_equals_nltk(paper, word):
    tagged = [tagged_morphemes(e.node) for e in ENTRIES for _ in range(e.frequency)]
    trainer = HiddenMarkovModelTrainer(list("ANV"), [*FORMS, "wug"])
    oracle = trainer.train_supervised(tagged, lambda d, bins: LidstoneProbDist(d, 0.1, bins))
    # NLTK keeps its tables in single precision, and its logarithms are to base 2.
    forward = oracle.log_probability([(form, None) for form in word]) * math.log(2)
    best = oracle.log_probability(oracle.tag(word)) * math.log(2)
    assert without_roots(paper, word) == pytest.approx(forward, rel=1e-5)
    assert without_roots(paper, word, viterbi=True) == pytest.approx(best, rel=1e-5)


@given(words, st.integers(1, 4), st.booleans(), st.sampled_from([0.0, 0.4]))
def test_forward_and_viterbi_equal_a_list_of_all_paths(word, order, end, alpha):
    def events(pairs):
        tags = ["#"] * (order - 1) + [tag for _, tag in pairs] + ["#"] * end
        grams = [tags[i : i + order] for i in range(len(tags) - order + 1)]
        return [(tuple(g[:-1]), g[-1], 3 + end) for g in grams] + [(t, f, 7) for f, t in pairs]

    seen = Counter(event for entry in ENTRIES for event in events(tagged_morphemes(entry.node)))
    totals = Counter(context for context, _, _ in seen.elements())

    def probability(pairs):
        return math.prod(
            (seen[e] + alpha) / (totals[e[0]] + alpha * e[2] or 1) for e in events(pairs)
        )

    nonempty = 1 - probability([]) if end else 1
    paths = {
        tags: probability(list(zip(word, tags, strict=True))) / nonempty
        for tags in itertools.product("ANV", repeat=len(word))
    }
    model = mg.train("hmm", ENTRIES, order=order, end=end, alpha=alpha)
    best = max(paths.values())
    assert math.exp(without_roots(model, word)) == pytest.approx(sum(paths.values()), 1e-9, 0)
    assert math.exp(without_roots(model, word, True)) == pytest.approx(best, 1e-9, 0)
    assert paths.get(tuple(tag for _, tag in model.tag(word)), 0) == pytest.approx(best, 1e-9, 0)


def test_it_sums_to_one():
    model = mg.train("hmm", [Entry("a", ("N", "a")), Entry("a", ("V", "a"))] * 3, alpha=0.2)
    every = ["+".join(w) for n in range(1, 11) for w in itertools.product("ax", repeat=n)]
    encoded = model.segmenter.encode(every)
    assert np.exp(model.logprobs(encoded) - encoded.root_logprob).sum() == pytest.approx(1)


def test_tags_are_the_categories_that_morphemes_head():
    model = mg.train("hmm", ENTRIES)
    assert model.tag(["un", "kind", "ness"]) == [("un", "A"), ("kind", "A"), ("ness", "N")]


def test_a_long_word_does_not_underflow():
    found = without_roots(mg.train("hmm", ENTRIES), ["ness", "able"] * 300)
    assert -math.inf < found < math.log(5e-324)


def test_samples_follow_the_probabilities():
    model = mg.train("hmm", ENTRIES, alpha=0.0)
    drawn = Counter(model.sample(4000, seed=3, max_length=30))
    for word, count in drawn.most_common(5):
        assert count / 4000 == pytest.approx(math.exp(model.logprob(word.split("+"))), abs=0.02)
    assert max(word.count("+") for word in model.sample(200, seed=3, max_length=2)) == 1


def test_rule_table_has_transitions_and_emissions():
    table = mg.train("hmm", ENTRIES, alpha=0.0).rule_table()
    rows = {tuple(row[:3]): row[3:] for row in map(tuple, zip(*table.values(), strict=True))}
    assert rows["transition", "<s>", "A"] == (4, 0.5)
    assert rows["emission", "V", "lock"] == (4, 0.8)


def test_a_saved_model_scores_the_same_and_a_damaged_one_is_refused():
    model = mg.train("hmm", ENTRIES, order=3)
    assert from_bytes(model.to_bytes()).logprob(["un", "wug"]) == model.logprob(["un", "wug"])
    model.emissions_[-1, 1] = 3
    with pytest.raises(mg.ModelError, match="damaged"):
        from_bytes(model.to_bytes())


def test_too_many_states_are_refused():
    with pytest.raises(mg.OptionError, match="lower the order"):
        mg.train("hmm", ENTRIES, order=12)
