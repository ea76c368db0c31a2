import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.lm import MLE, Lidstone, Vocabulary

import morphgram as mg
from corpora_tools import Entry, parse_tree, syllables
from corpora_tools.trees import leaves
from morphgram.arrays.ragged import pack_rows
from morphgram.arrays.symbols import CHARACTERS
from morphgram.formalisms.sequence.chain import Chain, count_ngrams
from morphgram.models.registry import from_bytes
from morphgram.segmentation.tokens import Leaves

ROWS = [
    ("teach", "(V teach)", 40, "ˈ t i tʃ"),
    ("teacher", "(N (V teach) er)", 25, "ˈ t i . tʃ ɚ"),
    ("lock", "(V lock)", 30, "ˈ l ɑ k"),
    ("locker", "(N (V lock) er)", 6, "ˈ l ɑ . k ɚ"),
    ("unlock", "(V un (V lock))", 9, "ə n . ˈ l ɑ k"),
    ("lockable", "(A (V lock) able)", 2, "ˈ l ɑ . k ə . b ə l"),
    ("unteachable", "(A un (A (V teach) able))", 1, "ə n . ˈ t i . tʃ ə . b ə l"),
    ("unlockable", "(A (V un (V lock)) able)", 3, "ə n . ˈ l ɑ . k ə . b ə l"),
    ("cat", "(N cat)", 0, "ˈ k æ t"),
]
ENTRIES = [Entry(word, parse_tree(tree), count, sound) for word, tree, count, sound in ROWS]
UNITS = {
    "character": lambda entry: list(entry.word),
    "syllable": lambda entry: syllables(entry.pronunciation),
    "morpheme": lambda entry: leaves(entry.node),
}
KINDS = list(UNITS)


def logprobs(model, words):
    return mg.score(words, model)["logprob"].to_numpy()


def padded_ngrams(symbols, order, end):
    padded = ["#"] * (order - 1) + list(symbols) + ["#"] * end
    return [tuple(padded[i : i + order]) for i in range(len(padded) - order + 1)]


def nltk_logprob(model, symbols, end):
    scores = [model.score(g[-1], g[:-1]) for g in padded_ngrams(symbols, model.order, end)]
    return sum(map(math.log, scores)) if all(scores) else -math.inf


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("order", [1, 2, 3, 5])
@pytest.mark.parametrize("alpha", [0.0, 0.1])
@pytest.mark.parametrize(("end", "weighting"), [(True, "type"), (False, "token")])
def test_probabilities_equal_nltks(kind, order, alpha, end, weighting):
    training = ENTRIES[:-2] + ENTRIES[-1:]
    words = [UNITS[kind](entry) for entry in training]
    copies = [entry.frequency if weighting == "token" else 1 for entry in training]
    # Without an end symbol "#" is no outcome, so NLTK reads it as <UNK>, an unused context.
    vocabulary = Vocabulary([*itertools.chain(*words), *"#" * end])
    oracle = Lidstone(alpha, order, vocabulary=vocabulary) if alpha else MLE(order, vocabulary)
    oracle.fit(
        padded_ngrams(w, order, end) for w, n in zip(words, copies, strict=True) for _ in range(n)
    )
    model = mg.train(kind, training, order=order, alpha=alpha, end=end, weighting=weighting)

    nonempty = 1 - math.exp(nltk_logprob(oracle, [], True)) if end else 1
    expected = [nltk_logprob(oracle, UNITS[kind](e), end) - math.log(nonempty) for e in ENTRIES]
    assert logprobs(model, ENTRIES) == pytest.approx(expected, rel=1e-12)


sequences = st.lists(st.integers(0, 2), min_size=1, max_size=6)


@given(
    st.lists(st.tuples(sequences, st.sampled_from([0.5, 1.0, 7.0])), min_size=1, max_size=6),
    sequences,
    st.sampled_from([1, 2, 3, 4, 12, 40]),
    st.booleans(),
    st.sampled_from([3, 70_000]),
)
def test_a_chain_of_any_order_equals_brute_force(data, word, order, end, size):
    grams, contexts = Counter(), Counter()
    for sequence, weight in data:
        for gram in padded_ngrams(sequence, order, end):
            grams[gram] += weight
            contexts[gram[:-1]] += weight

    def probability(symbols):
        return math.prod(
            (grams[g] + 0.3) / (contexts[g[:-1]] + 0.3 * (size + end))
            for g in padded_ngrams(symbols, order, end)
        )

    training, weights = zip(*data, strict=True)
    counts = count_ngrams(pack_rows(training), np.array(weights), size, order, end)
    words = [word, *training]
    found = Chain(**counts, size=size, alpha=0.3, end=end).logprobs(pack_rows(words))
    nonempty = 1 - probability([]) if end else 1
    assert np.exp(found) == pytest.approx([probability(w) / nonempty for w in words], 1e-9, 0)


@pytest.mark.parametrize("order", [1, 2])
def test_character_model_sums_to_one_over_all_text(order):
    model = mg.train("character", [Entry("a", ("N", "a"))] * 9, order=order, alpha=0.05)
    words = ["".join(w) for n in range(1, 15) for w in itertools.product("a☃", repeat=n)]
    # The snowman stands for each of the characters that are not "a".
    alike = [float(CHARACTERS - 1) ** word.count("☃") for word in words]
    total = np.exp(model.logprobs(model.segmenter.encode(words, words))) @ alike
    assert total == pytest.approx(1, abs=1e-4)
    assert total <= 1


def test_unknown_syllables_share_exactly_the_unknown_probability():
    entries = [Entry("a", ("N", "a"), None, "a"), Entry("aa", ("N", "aa"), None, "a . a")]
    spelled, pooled = (mg.train("syllable", entries, spell_unknown=s) for s in (True, False))
    new = ["".join(w) for n in range(1, 15) for w in itertools.product("a☃", repeat=n)][1:]
    alike = [float(CHARACTERS - 1) ** syllable.count("☃") for syllable in new]
    total = np.exp(spelled.syllable_logprobs([["a", syllable] for syllable in new])) @ alike
    assert total == pytest.approx(np.exp(pooled.syllable_logprobs([["a", "x"]])[0]), rel=1e-3)


def test_an_unknown_root_costs_the_unknown_symbol_and_its_spelling():
    model = mg.train("morpheme", ENTRIES, preset="paper")
    row = mg.score("blick+er", model).iloc[0]
    outcomes = 7  # six morphemes and the unknown one
    expected = math.log(0.1 / (116 + 0.1 * outcomes)) + math.log(1 / outcomes)
    assert row.root_logprob < -5
    assert row.logprob == pytest.approx(expected + row.root_logprob)


def test_the_paper_preset_has_bigrams_tokens_and_no_end():
    model = mg.train("character", ENTRIES, preset="paper")
    assert model.settings == {
        "case": "auto",
        "alpha": 0.1,
        "weighting": "token",
        "order": 2,
        "end": False,
        "spell_unknown": False,
    }
    letters = len(set("".join(row[0] for row in ROWS))) + 1
    assert logprobs(model, ["t", "☃"]) == pytest.approx(
        np.log(np.array([65.1, 0.1]) / (116 + 0.1 * letters))
    )
    with pytest.raises(mg.ModelError, match="no end symbol"):
        model.sample(1, seed=0)


@pytest.mark.parametrize("kind", ["character", "syllable"])
def test_case_and_plus_signs_do_not_change_the_surface_word(kind):
    found = logprobs(mg.train(kind, ENTRIES), ["unteacher", "UnTeacher", "un+teach+er"])
    assert len(set(found)) == 1


@pytest.mark.parametrize(("kind", "separator"), [("character", ""), ("morpheme", "+")])
def test_samples_follow_the_probabilities(kind, separator):
    model = mg.train(kind, ENTRIES, order=3, alpha=0.0, weighting="token")
    drawn = model.sample(4000, seed=1, max_length=40)
    assert drawn[:50] == model.sample(50, seed=1, max_length=40) != model.sample(50, seed=2)
    words, counts = zip(*Counter(drawn).most_common(4), strict=True)
    assert np.array(counts) / 4000 == pytest.approx(np.exp(logprobs(model, words)), abs=0.025)
    short = mg.train(kind, ENTRIES).sample(200, seed=1, max_length=2)
    assert {len(word.split(separator) if separator else word) for word in short} == {1, 2}


def test_sampling_gives_up_if_no_word_is_short_enough():
    with pytest.raises(mg.OptionError, match="length limit"):
        mg.train("character", ENTRIES, order=4, alpha=0.0).sample(1, seed=0, max_length=1)


def test_rule_table_lists_the_counts():
    table = mg.train("morpheme", ENTRIES, alpha=0.0).rule_table()
    rows = {(c, o): (n, p) for c, o, n, p in zip(*table.values(), strict=True)}
    assert rows["<s>", "un"] == pytest.approx((3, 3 / 9))
    assert rows["able", "</s>"] == (3, 1)


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_scores_raw_words_the_same(kind):
    model = mg.train(kind, ENTRIES, order=3)
    words = ["uncatable", "teacher", "blicker"]
    assert list(logprobs(from_bytes(model.to_bytes()), words)) == list(logprobs(model, words))
    assert model.to_bytes() == mg.train(kind, ENTRIES, order=3).to_bytes()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("ngrams", lambda a: a + 10_000),
        ("ngrams", lambda a: a - 1),
        ("ngrams", lambda a: a[::-1]),
        ("ngrams", lambda a: a[:, :1]),
        ("counts", lambda a: a[1:]),
        ("counts", lambda a: a * np.nan),
    ],
)
def test_damaged_counts_are_refused(kind, name, damage):
    model = mg.train(kind, ENTRIES)
    model.ngrams_[name] = damage(model.ngrams_[name])
    with pytest.raises(mg.ModelError, match="damaged"):
        from_bytes(model.to_bytes())


@pytest.mark.parametrize("kind", [*KINDS, "hmm"])
@pytest.mark.parametrize("word", ["un+teach+er", "Un+teach", "blick+er"])
def test_one_word_scores_as_it_does_in_a_batch(kind, word):
    model = mg.train(kind, ENTRIES)
    assert model.logprob(word.split("+")) == logprobs(model, ["cat+er", word])[1]


@pytest.mark.parametrize("order", [0, 51])
def test_an_order_out_of_range_is_refused(order):
    with pytest.raises(mg.OptionError, match="order must be"):
        mg.train("character", ENTRIES, order=order)


@pytest.mark.parametrize("kind", ["character", "syllable"])
def test_slor_does_not_refund_the_letters_of_an_unknown_root(kind):
    model = mg.train(kind, ENTRIES)
    scores = mg.score(["lock+er", "tock+er", "xqzt+er"], model)
    # The treebank has 17 morphemes, of 6 forms, and 2 of them are -er.
    unigram = math.log(0.1 / 17.7) + math.log(2.1 / 17.7)
    assert scores.unigram_logprob[1:].tolist() == pytest.approx([unigram] * 2)
    assert scores.slor[1:].tolist() == pytest.approx(list((scores.logprob[1:] - unigram) / 2))
    assert scores.root_logprob.tolist() == [0, 0, 0]
    assert scores.slor[2] < min(scores.slor[:2])


@pytest.mark.parametrize("kind", ["character", "syllable"])
def test_one_word_is_respelled_as_it_is_in_a_batch(kind):
    respelled = Entry("catter", parse_tree("(N (N cat) er)"), 1, "ˈ k æ . t ɚ")
    model = mg.train(kind, [*ENTRIES, respelled])
    for word, spelling in ("cat+er", "catter"), ("un+cat+er", "uncatter"), ("cat", "cat"):
        assert model.segmenter.spell_known(word.split("+")) == spelling
        assert model.logprob(word.split("+")) == logprobs(model, [spelling])[0]


def test_the_quick_walk_reads_flat_and_unary_nodes():
    nodes = [parse_tree(t) for t in ("(A a (V (N b)) c (N d) e)", "(N (N f) (V g h))", "(V i)")]
    forms, _, tags, offsets = Leaves.of([Entry("w", node) for node in nodes])
    assert ("".join(forms), "".join(tags), list(offsets)) == (
        "abcdefghi",
        "ANANANVVV",
        [0, 5, 8, 9],
    )
