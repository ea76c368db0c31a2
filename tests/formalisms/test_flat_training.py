"""Word models that are trained without trees."""

import itertools

import invented_language as language
import numpy as np
import pytest

import morphgram as mg
from morphgram.evaluation.parses import evaluate_parses
from morphgram.models.registry import from_bytes

ROWS = language.words()
TRAIN, TEST = ROWS[:-30], ROWS[-30:]
NOUN, VERB = (
    next(f for _, forms, glosses in TRAIN for f, g in zip(forms, glosses, strict=True) if kind in g)
    for kind in ("thing", "act")
)


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    (path := tmp_path_factory.mktemp("text") / "text.txt").write_text(language.glossed(TRAIN))
    return path


@pytest.fixture(scope="module")
def parser(text):
    return from_bytes(mg.train("fragment", text).to_bytes())


def metrics(gold, model):
    return evaluate_parses(gold, model).set_index("metric")["value"]


@pytest.mark.parametrize(
    "kind", ["fragment", "pcfg", "judge", "hmm", "morpheme", "character", "syllable"]
)
def test_every_kind_divides_and_glosses_new_words(kind, text, tmp_path):
    (tmp_path / "gold.txt").write_text(language.glossed(TEST))
    found = metrics(tmp_path / "gold.txt", mg.train(kind, text))
    known = {form for _, forms, _ in TRAIN for form in forms}
    glossable = np.mean([form in known for _, forms, _ in TEST for form in forms])
    assert (found["morpheme_f1"], found["gloss_accuracy"]) == pytest.approx((1, glossable))
    assert "tree_accuracy" not in found


@pytest.mark.parametrize("kind", ["fragment", "pcfg"])
def test_the_grammar_knows_the_order_and_the_hosts_of_affixes(kind):
    model = mg.train(kind, language.segmented(TRAIN))
    good = [f"{NOUN}+lar+dan", f"wo+{VERB}+me+jek", f"{NOUN}+lar+ut", "wuggit+lar+dan"]
    bad = [f"{NOUN}+dan+lar", f"wo+{VERB}+jek+me", f"{NOUN}+me+jek", "wuggit+dan+lar"]
    assert mg.parse(good + bad, model).grammatical.tolist() == [True] * 4 + [False] * 4
    assert (mg.score(good, model).slor > mg.score(bad, model).slor).all()


@pytest.mark.parametrize("kind", ["fragment", "pcfg"])
def test_a_new_root_gets_a_class_of_roots(kind):
    model = mg.train(kind, language.segmented(TRAIN))
    table = mg.parse(["wuggit", "wuggit+ut", "wo+wuggit+or"], model, k=3)
    assert table.tree.str.contains(r"\(R\d+ wuggit\)").all()
    assert table.grammatical[table["rank"] == 1].all()


def test_glosses_tell_homophones_apart_even_on_new_roots(parser):
    table = mg.parse(["wuggit+lar+ki", "shi+wuggit+me+ki", "a b+"], parser)
    assert table.gloss.tolist() == ["?-PL-LOC", "3SG-?-NEG-PST", ""]
    assert "gloss" not in mg.parse(["a+b"], mg.train("pcfg", ["a+b"]))


def test_a_known_word_has_its_commonest_analysis_first(tmp_path):
    lines = [("ta-ns", "go-3PL")] + [("tan=s", "sun=too")] * 3
    (tmp_path / "t.txt").write_text("".join(f"\\t tans\n\\m {m}\n\\g {g}\n\n" for m, g in lines))
    model = mg.train("fragment", tmp_path / "t.txt")
    assert mg.parse("tans", model, k=2).gloss.tolist() == ["sun=too", "go-3PL"]
    assert mg.train("hmm", tmp_path / "t.txt").segment(["tans"]) == ["tan+s"]


def test_gloss_accuracy_goes_by_position_over_distinct_analyses(tmp_path):
    (tmp_path / "t.txt").write_text("\\t dogs\n\\m dog-s\n\\g dog-PL\n")
    rows = ["dogs\tdog-s\tdog-PL"] * 3 + ["dogs\tdog-s\tdog-GEN", "dogs\tdo-g-s\tdo-dog-PL"]
    (tmp_path / "gold.tsv").write_text("\n".join(["word\tsegmentation\tgloss", *rows]))
    found = metrics(tmp_path / "gold.tsv", mg.train("pcfg", tmp_path / "t.txt"))
    assert found["gloss_accuracy"] == pytest.approx((2 + 1 + 0) / (2 + 2 + 3))


def test_damaged_glosses_are_refused(parser):
    damaged = from_bytes(parser.to_bytes())
    damaged.glosses_["senses"].pop()
    with pytest.raises(mg.ModelError):
        from_bytes(damaged.to_bytes())


def test_the_converted_treebank_trains_the_same_model(run, text, parser, tmp_path):
    assert run("convert", text, "--to", "treebank", "-o", tmp_path / "t.tsv").exit_code == 0
    words = [word for word, _, _ in TEST]
    assert mg.parse(words, mg.train("fragment", tmp_path / "t.tsv")).equals(mg.parse(words, parser))


def test_a_spelling_change_spreads_to_a_suffix_not_yet_seen_with_it():
    rows = [("kitabi", "kitap+i"), ("evi", "ev+i"), ("evim", "ev+im"), ("evde", "ev+de")]
    rows += [(f"{a}{b}lde", f"{a}{b}l+de") for a in "bcdfghjklmnprst" for b in "aeiou"]
    model = mg.train("pcfg", [(word, forms.split("+")) for word, forms in rows])
    assert model.segment(["kitabim"]) == ["kitap+im"]


def test_new_names_keep_their_capitals_where_the_training_names_do():
    names = [(f"{name}lar", [name, "lar"]) for name in ("Ana", "Bo", "Cem", "Dil", "Eda", "Fer")]
    rows = language.segmented(TRAIN)
    assert mg.train("fragment", rows + names).segment(["Zanimlar"]) == ["Zanim+lar"]
    assert mg.train("fragment", rows).segment(["Zanimlar"]) == ["zanim+lar"]


@pytest.mark.parametrize("kind", ["fragment", "pcfg", "judge"])
def test_plain_words_teach_new_roots(kind, run, tmp_path):
    others = language.words(roots=20, share=0.8, seed=1)
    listed = [word for word, _, _ in others[10:]]
    (tmp_path / "words.txt").write_text("\n".join(listed))
    (tmp_path / "t.tsv").write_text("".join(f"{w}\t{'+'.join(m)}\n" for w, m, _ in TRAIN[:100]))
    done = run(
        "train", kind, tmp_path / "t.tsv", "--words", tmp_path / "words.txt", "-o", tmp_path / "m"
    )
    assert done.exit_code == 0
    scores = mg.score([word for word, _, _ in others[:10]], tmp_path / "m")
    assert scores.morphemes.tolist() == ["+".join(forms) for _, forms, _ in others[:10]]
    assert not scores.unknown_roots.any()


def test_a_parser_says_what_a_plain_list_lacks():
    with pytest.raises(mg.InputError, match=r"un\+kind\+ness.*--words"):
        mg.train("fragment", ["cat", "dogs"])


def test_a_letter_model_of_a_list_counts_its_letters(tmp_path):
    (tmp_path / "list.txt").write_text("3 ab\n1 aa\n")
    model = mg.train("character", tmp_path / "list.txt", weighting="token", alpha=0)
    scores = mg.score(["ab", "aab", "aaab"], model)
    assert np.exp(scores.logprob).tolist() == pytest.approx([3 / 5, 3 / 25, 3 / 125])
    assert (scores.slor - scores.logprob).std() == pytest.approx(0)
    assert scores.morphemes.tolist() == ["ab", "aab", "aaab"]


def test_spaced_segments_are_the_symbols_of_a_letter_model():
    spaced = from_bytes(mg.train("character", ["TH R IY", "T IY", "S T R IY T"]).to_bytes())
    solid = mg.train("character", ["θri", "ti", "strit"])
    found = mg.score(["TH IY T", "S T IY", "thiyt"], spaced).logprob
    assert found.tolist() == pytest.approx(mg.score(["θit", "sti", "θit"], solid).logprob.tolist())


def test_the_recurrent_model_trains_on_a_list():
    pytest.importorskip("torch")
    words = list(map("".join, itertools.product("ptk", "ai", "ptk", "ai")))
    scores = mg.score(["pata", "ptaa"], mg.train("rnn", words, hidden=8)).slor
    assert scores[0] > scores[1]


@pytest.mark.parametrize(
    ("words", "new", "syllables"),
    [
        (["trata", "pa", "kaunis"], "pastraunia", "pas . trau . nia"),
        (["трава", "май"], "майтрама", "май . тра . ма"),
        (["ya", "syn"], "ayasyna", "a . ya . sy . na"),
        (["ˈ t i . tʃ ɚ", "tʃ ɪ p"], "p ɪ tʃ i", "pɪ . tʃi"),
    ],
)
def test_syllables_are_read_from_the_spelling(words, new, syllables):
    assert from_bytes(mg.train("syllable", words).to_bytes()).pronounce([new]) == [syllables]


def test_a_script_without_vowels_has_no_syllables():
    with pytest.raises(mg.InputError, match="no vowel"):
        mg.train("syllable", ["ספר", "מלך"])
