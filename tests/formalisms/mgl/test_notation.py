import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import morphgram as mg
from corpora_tools.records import FeatureTable
from morphgram.api.grammar_text import read_grammar, write_grammar
from morphgram.formalisms.mgl import MGL
from morphgram.models.registry import from_bytes

forms = st.text("aiktnd", min_size=1, max_size=4)
changes = st.sampled_from(
    [
        lambda base: base + "t",
        lambda base: "ki" + base,
        lambda base: "ki" + base[:-1] + "d",
        lambda base: base.replace("i", "a"),
        lambda base: base.replace("a", "i", 1) + "n",
    ]
)
pairs = st.lists(st.tuples(forms, changes, st.integers(0, 9)), min_size=2, max_size=25)


def copied(model):
    return from_bytes(read_grammar(write_grammar(model)).to_bytes())


def scores(model, bases, statistic):
    table = model.wug_table(bases, statistic=statistic)
    return dict(zip(zip(table["base"], table["derived"], strict=True), table["score"], strict=True))


@given(pairs, st.lists(forms, max_size=9), st.sampled_from([None, "plain", "ah2003"]))
def test_learned_rules_score_the_same_when_read_back(rows, bases, preset):
    data = [(base, change(base), frequency) for base, change, frequency in rows]
    model = mg.train("mgl", data, preset=preset, features="ipa", illicit=["dt", "tt"])
    copy = copied(model)
    for statistic in MGL.statistics:
        assert scores(copy, [*bases, rows[0][0]], statistic) == scores(
            model, [*bases, rows[0][0]], statistic
        )


def test_the_english_default_comes_back_whole():
    model, bases = mg.load("mgl"), ["spling", "/splɪŋ/", "go", "blick", "/ɡlud/"]
    copy = copied(model)
    # The package may have been built with another SciPy, whose t quantiles differ very slightly.
    assert_frame_equal(copy.explain(bases), model.explain(bases), rtol=1e-9, atol=0)
    assert copy.rule_table()["rule"] == model.rule_table()["rule"]


def test_awkward_segments_and_features_come_back():
    segments = ["X", "#", "∅", "_", "{", "'", "r\\", "->", "&", ";", "␣", "ts", "t", "s", "%", "1"]
    table = FeatureTable(("a b", "3]"), {s: (n % 2, n % 3 or None) for n, s in enumerate(segments)})
    data = [(f"{a} {b}", f"{a} {b} {a}") for a in segments for b in segments[:6]]
    model = mg.train("mgl", data, features=table)
    bases = [f"{a} {b}" for a in segments for b in segments]
    assert copied(model).wug(bases).equals(model.wug(bases))


def test_rules_by_hand():
    model = mg.load(
        """
        # Past tenses
        ∅ → ed / X __ #                     [90/100]
        i -> u / {p, l} _ ng #              [6/10, tokens 1/4]  ; no natural class
        ∅ → t / [-voice, -syllabic] __ #    [0.95]
        ∅ → ge / # __ & en → t / __ #
        # v Y & a → o (last) & ∅ → e / __ # [0.5]
        %pair go → went
        """
    )
    assert scores(
        model, ["spling", "sting", "blif", "zoven", "vanat", "go"], None
    ) == pytest.approx(
        {(b, b + "ed"): 0.8754 for b in ["spling", "sting", "blif", "zoven", "vanat", "go"]}
        | {("spling", "splung"): 0.4817, ("blif", "blift"): 0.95, ("zoven", "gezovt"): 1}
        | {("vanat", "vanatt"): 0.95, ("vanat", "vanote"): 0.5, ("go", "went"): 0},
        abs=1e-4,
    )
    assert copied(model).wug("spling").equals(model.wug("spling"))
    with pytest.raises(mg.InputError, match="only a weight"):
        model.wug("blif", statistic="raw-type")


def test_features_reach_segments_that_no_rule_names():
    model = mg.load("∅ → ɪz / [+strident] __ # [9/10, tokens 1/4]")
    found = scores(model, ["bʌz", "mætʃ", "ruʒ", "kæt"], "raw-token")
    assert list(found.values()) == [0.25, 0.25, 0.25, 0]


def test_an_edited_rule_takes_effect():
    text = write_grammar(mg.train("mgl", [("sip", "sipt"), ("mak", "makt")], features="none"))
    edited = read_grammar(text.replace("[2/2]", "[1/4]") + "p → bz / __ # [3/4]")
    assert scores(from_bytes(edited.to_bytes()), "nip", "raw-type") == {
        ("nip", "nibz"): 0.75,
        ("nip", "nipt"): 0.25,
    }


@pytest.mark.parametrize(
    ("line", "caret", "advice"),
    [
        ("i → a / l ng # [1/2]", "[", "needs __"),
        ("i → / __ #", "/", "∅ for none"),
        ("i → a [3/2]", "[", "hits/scope"),
        ("i → a [3]", "[", "from 0 to 1"),
        ("i → a / [+loud] __", "[", "no feature 'loud'"),
        ("i → a / __ {l, r} k", "{", "at most one class"),
        ("i → a / __ # k", "#", "outer ends"),
        ("i → a & ∅ → t / __ #", "→ a", "needs a position"),
        ("i → a [1/2] # why", "#", "begins with ;"),
        ("%confidence 2", "2", "below 1"),
        ("%pair go", "", "%pair sing → sang"),
    ],
)
def test_mistakes_get_a_line_a_caret_and_advice(line, caret, advice):
    with pytest.raises(mg.InputError) as caught:
        read_grammar(f"∅ → ed / __ #\n{line}\n", "my.rules")
    heading, shown, pointer = str(caught.value).split("\n")
    assert heading.startswith("my.rules, line 2: ")
    assert advice in heading
    assert shown[pointer.index("^") :].startswith(caret)


PIECES = "a i ŋ 'ts' '' → → ∅ / __ # X & {a,k} [+voice] [1/2] [0] (last) %pair %rewrite %segment %features %alphabet %spoken ipa none 1".split()  # noqa: E501, SIM905


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=7).map(" ".join) | st.text(), max_size=2)
)
def test_any_text_gives_a_working_model_or_a_clear_error(lines):
    with contextlib.suppress(mg.InputError):
        model = read_grammar("\n".join(["∅ → a / __ # [0.5]", *lines]))
        assert scores(copied(model), "aia", None) == scores(model, "aia", None)
