"""One door for text: what is the same word gets the same score, by any entrance."""

import unicodedata

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import morphgram as mg

KINDS = ["pcfg", "fragment", "hmm", "morpheme", "character"]
TREES = [
    ("fit", "(A fit)"),
    ("fitness", "(N (A fit) ness)"),
    ("unfit", "(A un (A fit))"),
    ("flatter", "(V flatter)"),
    ("flatterer", "(N (V flatter) er)"),
    ("naïve", "(A naïve)"),
    ("dog's", "(P (N dog) 's)"),
]
WORDS = ["unfitness", "un+naïve", "flatterer+ness", "fliffer", "fit's", "flatter+ness", "gong+er"]
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\u202a\u2069\ufeff\u180e\u034f\ufe0f\u061c"
RESPELLINGS = [
    str.upper,
    str.capitalize,
    lambda word: unicodedata.normalize("NFD", word),
    lambda word: word.replace("fi", "ﬁ").replace("fl", "ﬂ"),
    lambda word: word.replace("'", "’").replace("g", "ɡ"),
    lambda word: word.replace("+", " + ").replace("n", "ｎ"),
    lambda word: f"\u00a0{word} ",
    *(lambda word, mark=mark: mark + word for mark in ("*", "?", "??", "?* ", "#", "%")),
]


@pytest.fixture(scope="module")
def models():
    return [mg.train(kind, TREES) for kind in KINDS]


def numbers(words, models):
    return mg.score(words, models)[["logprob", "unigram_logprob", "slor", "length"]]


@given(st.sampled_from(WORDS), st.sampled_from(RESPELLINGS), st.sampled_from(INVISIBLE), st.data())
def test_a_harmless_respelling_changes_no_score(models, word, respell, invisible, data):
    typed = respell(word)
    at = data.draw(st.integers(0, len(typed)))
    typed = typed[:at] + invisible + typed[at:]
    pd.testing.assert_frame_equal(numbers(typed, models), numbers(word, models))
    assert set(mg.score(typed, models).word) == {typed}


@pytest.mark.parametrize("respell", RESPELLINGS)
def test_every_entrance_gives_the_same_score(models, respell, run, tmp_path):
    typed = [respell(word) for word in WORDS]
    (tmp_path / "w.tsv").write_text("\n".join(["n\tword", *(f"1\t{w}" for w in typed)]), "utf-8")
    for model in models:
        wanted = pytest.approx(mg.score(WORDS, model).logprob.tolist())
        assert mg.score(pd.DataFrame({"n": 1, "Word": typed}), model).logprob.tolist() == wanted
        assert mg.score(pd.Series(typed), model).logprob.tolist() == wanted
        assert [model.logprob(word) for word in typed] == wanted
        assert model.logprob(typed[2].split("+")) == pytest.approx(model.logprob(WORDS[2]))
        model.save(tmp_path / "m.mgm")
        for words in (["-i", tmp_path / "w.tsv"], ["--", *typed]):
            rows = run("score", "-m", tmp_path / "m.mgm", *words).stdout.splitlines()[1:]
            assert [float(row.split("\t")[2]) for row in rows] == wanted


@given(st.permutations(WORDS), st.permutations(range(len(KINDS))))
def test_the_order_of_words_and_models_changes_no_score(models, words, order):
    rows = mg.score(words, [models[n] for n in order]).set_index(["word", "model"]).sort_index()
    expected = mg.score(WORDS, models).set_index(["word", "model"]).sort_index()
    pd.testing.assert_frame_equal(rows, expected)


@pytest.mark.parametrize("kind", KINDS)
def test_variant_symbols_are_one_in_training_and_in_testing(kind):
    plain = ["(V ɡaːd)", "(N (V ɡaːd) ər)", "(V tʃuː)", "(N (V tʃuː) ər)", "(V ɡo'a)", "(V fi'i)"]
    mixed = ["(V ɡaːd)", "(N (V ga:d) ər)", "(V t͡ʃuː)", "(N (V ʧuː) ər)", "(V ɡo'a)", "(V ﬁ’i)"]
    words, typed = (
        ["ɡaːdər", "tʃuː+ər", "ɡo'aər", "ɡutʃər"],
        ["ga:dər", "t͡ʃu:+ər", "goʼaər", "guʧər"],
    )
    expected = numbers(words, mg.train(kind, plain))
    pd.testing.assert_frame_equal(numbers(typed, mg.train(kind, mixed)), expected)


def test_a_joiner_at_a_boundary_may_be_typed_or_not():
    model = mg.train("pcfg", [("کتاب\u200cها", "(N (N کتاب) ها)"), ("خانه", "(N خانه)")])
    assert mg.parse(["خانه\u200cها", "خانهها"], model).morphemes.tolist() == ["خانه+ها"] * 2


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("trees", "case", "divided"),
    [
        (
            "(N Sop) (V sop) (N (V sop) @) (A dUl) (N (A dUl) n@s) (N ?aN) (N (N Sop) z)",
            "distinctive",
            {"sop": "sop", "Sop": "Sop", "?aNz": "?aN+z", "Sop@": "Sop+@", "*sopz": "sop+z"},
        ),
        (
            "(N Weg) (N Weg) (B weg) (N Fuß) (N Maße) (N Masse) (A (N Weg) los) (N (N Masse) n)",
            "ignored",
            {"weg": "weg", "Weg": "Weg", "FUSSLOS": "Fuß+los", "FUẞ": "Fuß", "MASSE": "Masse"},
        ),
        (
            "(N iş) (N ışık) (N (N el) ler) (N (N at) lar)",
            "turkic",
            {"İşler": "iş+ler", "Işıklar": "ışık+lar", "IŞIK+LAR": "ışık+lar", "İŞ": "iş"},
        ),
        (
            "(N (N λόγ) ος) (N δρόμ) (N φως) (A (N λόγ) ικός)",
            "ignored",
            {"ΔΡΟΜΟΣ": "δρόμ+ος", "ΔΡΌΜΟΣ": "δρόμ+ος", "φωσικός": "φως+ικός", "δρόμοσ": "δρόμ+ος"},
        ),
    ],
)
def test_case(kind, trees, case, divided, tmp_path):
    (tmp_path / "t.trees").write_text(trees, "utf-8")
    mg.train(kind, tmp_path / "t.trees").save(tmp_path / "m.mgm")
    model = mg.load(tmp_path / "m.mgm")
    assert model.summary()["case"] == case
    assert mg.score(list(divided), model).morphemes.tolist() == list(divided.values())


def test_an_exact_capital_wins_within_a_new_word():
    trees = ["(N Weg)", "(N weg)", "(A (N Ziel) los)", "(A (N Weg) sam)"]
    assert mg.parse(["weglos", "Weglos"], mg.train("pcfg", trees)).morphemes.tolist() == [
        "weg+los",
        "Weg+los",
    ]


@pytest.mark.parametrize("word", ["flatter,+ness", '"flatter+ness', "fl\u0430tter+ness"])
def test_a_stray_character_does_not_make_a_new_root(models, word):
    row = mg.score(word, models[0]).iloc[0]
    assert pd.isna(row.slor)
    assert "stray character" in row.note


@pytest.mark.parametrize("kind", ["pcfg", "fragment"])
@pytest.mark.parametrize(
    ("word", "stray"),
    [
        ("flatter,+ness", ","),
        ("flatterness;", ";"),
        ("“fit”", "“"),
        ("fl\u0430tter+ness", "\u0430"),
    ],
)
def test_a_stray_character_does_not_make_a_word_well_formed(models, kind, word, stray):
    model, fault = models[KINDS.index(kind)], f"has the stray character {stray!r}"
    parses = mg.parse(["unfit", word, "glørp+ness"], model, k=3)
    faulty = parses[parses.word == word]
    assert not faulty.grammatical.any()
    assert faulty.note.str.endswith(fault).all()
    others = parses[(parses.word != word) & (parses["rank"] == 1)]
    assert others.grammatical.tolist() == [True, True]
    assert others.note.tolist() == ["", ""]
    assert mg.explain(word, models[0]).problem.str.endswith(fault).sum() == 1
    assert mg.surprisal(word, models[0]).note[0].endswith(fault)


def test_of_two_mistyped_roots_the_first_is_named():
    model = mg.train("pcfg", ["(N (N (N ice) (N cream)) s)", "(N (N sun) (N hat))"])
    fault = "the new root ice, has the stray character ','"
    assert mg.score("ice,+cream;+s", model).note[0] == f"no SLOR: {fault}"
    assert mg.surprisal("ice,+cream;+s", model).note[0] == fault
