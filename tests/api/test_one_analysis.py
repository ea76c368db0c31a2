"""A word has one analysis, whatever the command and whatever else is in the run."""

import math
import random

import pandas as pd
import pytest

import morphgram as mg
from corpora_tools import english
from corpora_tools.trees import PREFIX, SUFFIX, collect_leaves

NOVEL = "tendership mistickle breakity photocounting unsteepish overwintery rebutter florpment"
NOVEL = NOVEL.split()
TREES = ["(A calm)", "(N (A calm) ness)", "(N (V sing) er)", "(V sing)", "(A un (A calm))"]


def test_the_commands_agree_without_a_model():
    parsed = mg.parse(NOVEL)
    for kinds in (["pcfg"], ["hmm", "pcfg", "character"], ["fragment"]):
        assert mg.score(NOVEL, kinds).morphemes[:: len(kinds)].tolist() == parsed.morphemes.tolist()
    assert mg.explain(NOVEL).groupby("word", sort=False).tree.first().tolist() == list(parsed.tree)
    units = mg.surprisal(NOVEL).groupby("word", sort=False).morpheme.agg("+".join)
    assert units.tolist() == [f"{morphemes}+<end>" for morphemes in parsed.morphemes]
    assert list(map(mg.load().logprob, NOVEL)) == pytest.approx(mg.score(NOVEL).logprob.tolist())


def test_workers_take_the_same_analysis(monkeypatch):
    monkeypatch.setattr("morphgram.api.parallel.BATCH_SIZE", 4)
    pd.testing.assert_frame_equal(mg.score(NOVEL, "hmm", jobs=2), mg.score(NOVEL, "hmm"))


@pytest.mark.parametrize("kind", ["pcfg", "fragment"])
def test_a_shorter_list_of_trees_starts_a_longer_one(kind):
    words = [*NOVEL, "unlockable", "officer", "un+real+ize+able+ity", "disindividualizing"]
    longest = mg.parse(words, kind, k=12)
    for k in (1, 2, 3, 7):
        expected = longest[longest["rank"] <= k].reset_index(drop=True)
        pd.testing.assert_frame_equal(mg.parse(words, kind, k=k), expected)


@pytest.mark.parametrize("kind", ["pcfg", "fragment", "hmm", "morpheme", "character"])
def test_a_known_word_stands_for_its_morphemes(kind):
    model = mg.train(kind, TREES)
    short, full = mg.score(["Singer+ness", "sing+er+ness"], model).drop(columns="word").values
    assert list(short) == list(full)
    assert model.logprob(["un", "calmness"]) == pytest.approx(model.logprob(["un", "calm", "ness"]))


def test_a_known_word_is_no_unknown_root_in_a_tree_or_a_text_grammar():
    model = mg.read_grammar(mg.write_grammar(mg.train("pcfg", TREES)))
    assert mg.parse("singer+ness", model).morphemes[0] == "sing+er+ness"
    problems = set(mg.explain("(N (N singer) ness)", model).problem)
    assert problems == {"", "-ness attaches to A; sing+er is N"}


def test_no_morpheme_shrinks_to_nothing():
    for kind in ("fragment", "pcfg"):
        assert "+" not in "".join(mg.parse(["de", "re", "non", "en"], kind).morphemes)
        found = mg.parse(["unfriendliness", "hangriness", "unkindliness"], kind, k=10).morphemes
        assert [m for m in found if "ly+y" in m or m.startswith("hang+y")] == []


def test_a_letter_model_scores_every_string():
    assert mg.score(["a", "or", "pro", "ex"], "character").logprob.between(-30, 0).all()
    model = mg.train("character", ["(N ab)", "(N aab)", "(N b)"], alpha=0)
    assert mg.score("aaab", model).logprob[0] == pytest.approx(math.log(4 / 81))


def test_notes_tell_an_unknown_morpheme_from_a_wrong_combination(run, tmp_path):
    (path := tmp_path / "g.grammar").write_text("S -> A 'ness' | V\nA -> 'calm'\nV -> 'sing'")
    notes = mg.parse(["singness", "zorpness", "zorp+ness"], path).note
    assert "knows all of sing+ness" in notes[0]
    assert "cannot be divided" in notes[1]
    assert "does not know zorp" in notes[2]
    assert mg.score("singness", path).logprob[0] == -math.inf
    assert "No analysis in 2 row" in run("parse", "-m", path, "singness", "sing", "z").stderr


@pytest.mark.parametrize("command", ["score", "parse", "surprisal", "explain"])
def test_a_tree_column_fixes_the_analysis(command, run, tmp_path):
    frame = pd.DataFrame({"word": ["unionize"], "tree": ["(V un (V (N ion) ize))"]})
    frame.to_csv(tmp_path / "w.csv", index=False)
    table = getattr(mg, command)(frame)
    assert "un" in table.get("morphemes", table.get("morpheme")).str.split("+").sum()
    printed = run(command, "-i", tmp_path / "w.csv").stdout
    assert printed.count("\nunionize\t") == len(table)
    assert str(table.select_dtypes(float).iloc[0, -1]) in printed or command == "explain"


def test_expected_counts_take_an_unknown_root():
    counts = mg.expected_counts(["un+blick"], mg.train("pcfg", TREES)).set_index("rule")["count"]
    assert counts[["A -> 'blick'", "A -> 'un' A"]].tolist() == pytest.approx([1, 1])


def test_a_start_that_cannot_move_is_reported(caplog):
    grammar = "S -> X X [1] | Y Y [1]\nX -> 'a' [1] | 'b' [1]\nY -> 'a' [1] | 'b' [1]"
    mg.reestimate(["a+a", "b+b"], grammar)
    assert "first iteration gained nothing" in caplog.text


@pytest.mark.parametrize("kind", ["pcfg", "fragment"])
def test_training_words_are_grammatical(kind):
    words = random.Random(0).sample(sorted({entry.word for entry in english.entries()}), 4000)
    words += ["officer", "lawyer", "responsible"]
    assert mg.parse(words, kind).grammatical.all()
    assert set(mg.explain(words, kind.replace("fragment", "pcfg")).problem) == {""}


def test_common_affixed_words_outscore_an_ill_formed_one():
    from wordfreq import get_frequency_dict

    def is_affixed(entry):
        collect_leaves(entry.node, [], roles := [])
        return PREFIX in roles or SUFFIX in roles

    rates = get_frequency_dict("en", "large")
    words = {entry.word for entry in english.entries() if is_affixed(entry)}
    commonest = sorted(words, key=lambda word: (-rates.get(word, 0), word))[:5000]
    *scores, worst = mg.score([*commonest, "devourness"]).slor
    assert sum(score > worst for score in scores) >= 4950
    assert mg.score(["kindness", "meanness", "soundness"]).slor.min() > worst + 1


def test_english_possessives_accents_and_new_verbs():
    divided = {
        "children’s": "children+'s",
        "blicker's": "blick+er+'s",
        "plumbers'": "plumb+er+s+'s",
        "cafés": "cafe+s",
        "naïvely": "naive+ly",
        "deplatforming": "de+platform+ing",
    }
    parsed = mg.parse(list(divided))
    assert parsed.morphemes.tolist() == list(divided.values())
    assert parsed.grammatical.all()


@pytest.mark.parametrize("job", [mg.parse, mg.score])
def test_a_root_typed_as_it_is_spelled_before_a_suffix_is_pointed_out(job, caplog):
    model = mg.train("pcfg", [("happiness", "(N (A happy) ness)"), "(A kind)"])
    assert job(["blick+ness", "happy+ness", "happiness"], model).morphemes[0] == "blick+ness"
    assert not caplog.text
    assert job(["happi+ness"], model).morphemes[0] == "happi+ness"
    assert "write happy+ness for happi+ness" in caplog.text
