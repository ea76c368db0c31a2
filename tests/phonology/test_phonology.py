import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_tools.errors import InputError
from corpora_tools.records import FeatureTable
from morphgram.phonology import Alphabet, english, ipa
from morphgram.phonology.classes import NaturalClasses


@pytest.mark.parametrize(
    ("forms", "source", "segments"),
    [
        (["give up", "walk", "talk", "go on"], "letters", "g|i|v|e| |u|p"),
        (["give up", "take over"], "letters", "g|i|v|e| |u|p"),
        (["g ɪ v", "aɪ", "oʊ"], "ipa", "g|ɪ|v"),
        (["p a t a", "t a k"], "ipa", "p|a|t|a"),
        (["S P L IH1 NG", "G OW1"], "arpabet", "S|P|L|IH1|NG"),
        (["ˈtʃʰaɪnt͡siːn̩ai̯"], "ipa", "ˈ|tʃʰ|aɪ|n|ts|iː|n̩|ai̯"),
        (["чита́ть"], "letters", "ч|и|т|а́|т|ь"),
        (["किताब"], "letters", "क|ि|त|ा|ब"),
        (["gəlmək", "almaq"], "letters", "g|ə|l|m|ə|k"),
    ],
)
def test_how_forms_are_written_is_detected(forms, source, segments):
    alphabet = Alphabet.of(forms, None)
    assert (alphabet.source, "|".join(alphabet.split(forms[0]))) == (source, segments)


def test_the_segments_setting_settles_it():
    assert Alphabet.of(["go on"], None, "solid").split("go on") == tuple("go on")
    assert Alphabet.of(["sch ule"], "none", "spaced").split("sch ule") == ("sch", "ule")


def test_solid_forms_split_by_longest_match_and_variants_are_one_segment():
    table = FeatureTable(("f",), dict.fromkeys(["t", "ʃ", "tʃ", "a", "ː", "g"], (1,)))
    alphabet = Alphabet.of(["t a"], table)
    assert alphabet.read("tʃaːt").segments == ("tʃ", "a", "ː", "t")
    assert alphabet.read("ʧaɡt͡ʃ").segments == ("tʃ", "a", "g", "tʃ")


def test_every_symbol_of_the_chart_has_features_of_its_own():
    symbols = [s for s in ipa.table("ipa") if s.isalpha() and not s.startswith("◌")]
    assert len({tuple(sorted(ipa.features(s).items())) for s in symbols}) == len(symbols) > 110


@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        ("g", {"voice": 1, "dorsal": 1}),
        ("ɝ", {"syllabic": 1, "coronal": 1}),
        ("ç", {"voice": 0, "continuant": 1}),
        ("dʒ", {"continuant": 0, "strident": 1, "voice": 1}),
        ("kʷʰ", {"round": 1, "spread": 1, "dorsal": 1}),
        ("ãː", {"nasal": 1, "long": 1}),
        ("aʊ", {"height": 0, "offglide": 2}),
        ("i̯a", {"height": 0, "onglide": 0}),
        ("tt", {"long": 1}),
        ("k͡p", {"labial": 1, "dorsal": 1}),
        ("ˈa", {"stress": 2, "syllabic": 1}),
        ("˧˥", {"rising": 1}),
    ],
)
def test_features_are_composed(segment, expected):
    assert ipa.features(segment).items() >= expected.items()


@pytest.mark.parametrize("form", ["s ɪ 3", "s ɪ T", "s@ ɪ p"])
def test_what_is_not_ipa_is_refused(form):
    with pytest.raises(InputError, match="not IPA"):
        Alphabet.of([form], None).split(form)


def test_symbols_without_features_are_announced(caplog):
    caplog.set_level(logging.INFO, "morphgram")
    alphabet = Alphabet.of(["re-do"], None)
    alphabet.read("doก")
    assert "'-'" in caplog.text
    assert "'ก'" in caplog.text
    with pytest.raises(InputError, match="unknown segment '3' in 'do3'"):
        alphabet.read("do3")


@pytest.mark.parametrize("text", ["/ɡriːtʃ/", "/ˈgɹit͡ʃ/", "g ɹ ˈ i tʃ", "g ɹ i t ʃ"])
def test_english_ipa_in_any_style(text):
    assert english.is_transcription(text)
    written = english.read_transcription(text)
    assert written.segments == ("g", "ɹ", "i", "tʃ")
    assert written.write(written.segments) == text


@pytest.mark.parametrize(
    ("text", "vowel"), [("/ˈgliːdɪd/", "ə"), ("/aʊtˈdɪd/", "ɪ"), ("/stɪd/", "ɪ"), ("/ræpɪd/", "ɪ")]
)
def test_only_the_weak_ending_id_is_read_with_schwa(text, vowel):
    assert english.read_transcription(text).segments[-2] == vowel


@pytest.mark.parametrize("text", ["spling", "go on", "re-do", "sauté"])
def test_english_spelling_is_not_taken_for_ipa(text):
    assert not english.is_transcription(text)


@given(st.lists(st.sampled_from([*"ptkbdgmnszʃlrwjaeiouə", "tʃ", "ˈ"]), min_size=1, max_size=4))
def test_a_class_and_its_description_pick_the_segments_within_its_intervals(segments):
    alphabet = Alphabet.of(["p t k b d g m n s z ʃ l r w j a e i o u ə tʃ ˈ"], "ipa")
    classes = NaturalClasses(alphabet)

    def within(limits):
        return [
            segment
            for segment, values in alphabet.values.items()
            if all(low <= values[alphabet.names.index(n)] <= high for n, (low, high) in limits)
        ]

    columns = zip(alphabet.names, alphabet.matrix(segments).T, classes.levels, strict=True)
    limits = {
        name: (min(column), max(column))
        for name, column, levels in columns
        if min(column) >= 0
        and (len(levels) == 1 or [min(column), max(column)] != levels[:: len(levels) - 1])
    }
    bits = classes.of(segments)
    assert classes.intervals(bits) == limits
    assert classes.members(bits) == within(limits.items())
    named = [(name, span) for name, span in limits.items() if name in classes.describe(bits)]
    assert classes.members(bits) == within(named)
