import itertools
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import morphgram as mg
from corpora_tools import Entry, english, syllables
from corpora_tools.trees import leaves
from morphgram.arrays.ragged import pack_rows
from morphgram.models.registry import from_bytes
from morphgram.phonology.pronunciation import Pronouncer
from morphgram.phonology.pronunciation.kneser_ney import kneser_ney

# An invented language: c is tʃ before i, sh is one sound, x is two, h alone is silent, and the last
# syllable but one is stressed.
SYLLABLES = {"ca": "k a", "ci": "tʃ i", "sho": "ʃ o", "xu": "k s u", "ha": "a", "tan": "t a n"}


def invented(*parts):
    sounds = [SYLLABLES[part] for part in parts]
    sounds[-2] = "ˈ " + sounds[-2]
    return Entry("".join(parts), ("N", "".join(parts)), None, " . ".join(sounds))


WORDS = [invented(*p) for n in (2, 3) for p in itertools.product(SYLLABLES, repeat=n)]


def say(entries, *words):
    pronouncer, _ = Pronouncer.learn(entries)
    return pronouncer.pronounce([w.replace("+", "") for w in words], [w.split("+") for w in words])


def rewritten(change):
    return [Entry(entry.word, entry.node, None, change(entry.pronunciation)) for entry in WORDS]


@pytest.fixture(scope="module")
def model():
    return mg.train("syllable", WORDS)


def test_it_learns_another_languages_spelling_stress_and_syllables():
    unseen = WORDS[40::7]
    found = say([word for word in WORDS if word not in unseen], *(word.word for word in unseen))
    assert found == [word.pronunciation for word in unseen]


@pytest.mark.parametrize("missing", [None, "NA"])
def test_rows_without_a_pronunciation_are_predicted_and_counted(missing):
    entries = [
        *WORDS[:-1],
        Entry("cishoci", ("N", "x"), None, missing),
        Entry("ca", ("N", "ca"), None, "z a"),
    ]
    assert Pronouncer.learn(entries)[1][-2:] == [["tʃi", "ʃo", "tʃi"], ["za"]]
    assert mg.train("syllable", entries).summary()["predicted pronunciations"] == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(" . ", " "),
        lambda text: f"/{text.replace(' ', '')}/",
        lambda text: text.replace("ˈ ", "ˈ"),
    ],
)
def test_other_ways_to_write_ipa_give_the_same_syllables(change):
    pronouncer, _ = Pronouncer.learn(rewritten(change))
    assert pronouncer.syllables(["caxutan", "caxutanci"], [[], []]) == [
        ["ka", "ksu", "tan"],
        ["ka", "ksu", "tan", "tʃi"],
    ]


def test_a_diphthong_of_two_segments_stays_one_syllable():
    pronouncer, _ = Pronouncer.learn(rewritten(lambda text: text.replace("o", "o ʊ")))
    assert pronouncer.syllables(["shoshohaca"], [[]]) == [["ʃoʊ", "ʃoʊ", "a", "ka"]]


def test_a_foreign_letter_is_never_passed_over(model):
    assert model.pronounce(["cáci", "ca3ci"])[0] == "ˈ k a . tʃ i"
    assert "?" in model.pronounce(["ca3ci"])[0]
    plain, foreign = mg.score(["caci", "ca3ci"], model).logprob
    assert foreign < plain - 10


@given(st.text("cahx3é☃ -", min_size=1, max_size=12))
def test_every_spelling_gets_syllables(model, word):
    (found,) = model.pronouncer.syllables([word], [[word]])
    assert found
    assert all(found)


@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=8), min_size=1, max_size=8))
def test_graphone_probabilities_sum_to_one_in_every_context(words):
    trie = kneser_ney(pack_rows(words), edge=4)

    def probability(context, graphone):
        for child in range(trie.first_child[context], trie.first_child[context + 1]):
            if trie.graphone[child] == graphone:
                return np.exp(trie.logprob[child])
        return np.exp(trie.backoff[context]) * probability(trie.shorter[context], graphone)

    for context in range(len(trie.graphone)):
        assert sum(probability(context, g) for g in range(5)) == pytest.approx(1)


def test_pronunciations_that_are_not_ipa_are_refused():
    with pytest.raises(mg.InputError, match="must be in IPA"):
        mg.train("syllable", rewritten(str.upper))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("phones_per_letter", np.ones(3, np.uint8)),
        ("phones", ["?", "a"]),
        ("onsets", None),
        ("affixes", [[]]),
        ("complex_words", []),
        ("divisions", {"": 1}),
    ],
)
def test_a_damaged_pronouncer_is_refused(name, value):
    model = mg.train("syllable", WORDS)
    model.pronouncer_[name] = value
    with pytest.raises(mg.ModelError, match="damaged"):
        from_bytes(model.to_bytes())


@pytest.fixture(scope="module")
def held_out():
    """An English pronouncer, the words that it knows, and a tenth that it does not."""
    entries = [entry for entry in english.entries(inflection=False) if entry.pronunciation]
    known = [entry for entry in entries if zlib.crc32(entry.word.encode()) % 10]
    unseen = [entry for entry in entries if not zlib.crc32(entry.word.encode()) % 10]
    return Pronouncer.learn(known)[0], known, unseen


def test_most_unseen_english_words_get_exactly_their_syllables(held_out):
    pronouncer, _, unseen = held_out
    found = pronouncer.syllables([e.word for e in unseen], [leaves(e.node) for e in unseen])
    right = [f == syllables(e.pronunciation) for f, e in zip(found, unseen, strict=True)]
    assert np.mean(right) > 0.72
    novel = ["un+blick+able", "teach+er+ship"]
    assert pronouncer.syllables(["unblickable", "teachership"], [w.split("+") for w in novel]) == [
        ["ən", "blɪ", "kə", "bəl"],
        ["ti", "tʃɚ", "ʃɪp"],
    ]


def test_knowing_the_morphemes_keeps_the_sound_of_the_stem(held_out):
    pronouncer, known, _ = held_out
    stems = [e for e in known[::10] if e.node[0] == "N" and e.word[-1] != "y" and len(e.word) > 3]
    sounds = pronouncer.syllables([e.word for e in stems], [[]] * len(stems))

    def kept(morphemes):
        found = pronouncer.syllables([e.word + "less" for e in stems], morphemes)
        pairs = zip(map("".join, found), map("".join, sounds), strict=True)
        return np.mean([word.startswith(stem) for word, stem in pairs])

    assert kept([[*leaves(e.node), "less"] for e in stems]) > 0.97 > kept([[]] * len(stems))


def test_a_bare_treebank_borrows_the_pronunciations_of_a_lexicon():
    bare = [Entry(entry.word, entry.node) for entry in WORDS[:20]]
    borrowed, own = mg.train("syllable", bare, lexicon=WORDS), mg.train("syllable", WORDS[:20])
    assert borrowed.syllables_ == own.syllables_
    assert borrowed.ngrams_["counts"].tolist() == own.ngrams_["counts"].tolist()
    assert borrowed.pronounce(["cishocitan"]) == ["tʃ i . ʃ o . ˈ tʃ i . t a n"]
    other = rewritten(lambda text: text.replace("a", "æ"))
    assert (
        mg.train("syllable", WORDS[:20], lexicon=other).pronouncer_["phones"]
        == (own.pronouncer_["phones"])
    )


def test_spellings_serve_as_pronunciations():
    entries = [Entry(word, ("N", word), None, word) for word in ("talo", "kala", "lakana", "nato")]
    assert mg.train("syllable", entries).syllables_ == ["ka", "la", "lo", "na", "ta", "to"]
