"""The built-in features, against PanPhon's table and by hand."""

import csv
from importlib.metadata import distribution

import pytest

from morphgram.phonology import Alphabet, arpabet, ipa, letters

# PanPhon's features, ours, and the symbols on which we follow PHOIBLE or the IPA chart instead.
SHARED = {
    "syl": (lambda f: f["syllabic"], ""),
    "son": (lambda f: f["sonority"] >= 2, "ʔhɦʍ"),
    "cont": (lambda f: f["continuant"], ""),
    "lat": (lambda f: f.get("lateral"), ""),
    "nas": (lambda f: f["nasal"], ""),
    "voi": (lambda f: f["voice"], ""),
    "sg": (lambda f: f["spread"], ""),
    "cg": (lambda f: f["constricted"], ""),
    "cor": (lambda f: f.get("coronal"), "ǂ"),
    "lab": (lambda f: f.get("labial"), "œøɔoɶɒʏʊɞɵ"),
    "round": (lambda f: f.get("round"), "ɹ"),
    "lo": (lambda f: f.get("height") == 0, "ɐ"),
    "velaric": (lambda f: f.get("click"), ""),
    "long": (lambda f: f["long"], ""),
}


def panphon(name):
    path = distribution("panphon").locate_file(f"panphon/data/{name}.csv")
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


@pytest.mark.parametrize("name", SHARED)
def test_base_segments_agree_with_panphon(name):
    ours, exceptions = SHARED[name]
    rows = [row for row in panphon("ipa_bases") if row[name] != "0"]
    differing = {
        row["ipa"] for row in rows if bool(ours(ipa.features(row["ipa"]))) != (row[name] == "+")
    }
    assert len(rows) > 100
    assert differing == set(exceptions)


def test_every_segment_of_panphon_has_features_and_is_read_as_one():
    segments = [row["ipa"] for row in panphon("ipa_all")]
    assert len(segments) > 6000
    assert [segment for segment in segments if not ipa.features(segment)] == []
    alphabet = Alphabet.of(["pɪt"], "ipa")
    assert [segment for segment in segments if len(alphabet._solid.findall(segment)) > 1] == []


@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        ("ɳɖr", {"nasal": 1, "continuant": 0, "cluster": 1}),
        ("kl", {"dorsal": 1, "lateral": 1, "voice": 0}),
        ("t̪ʰ|tʰ", {"spread": 1, "coronal": 1}),
        ("ŋ‼", {"click": 1, "nasal": 1}),
        ("ȵʷ", {"nasal": 1, "round": 1}),
        ("p͉", {"tense": 0}),
        ("N", {"nasal": 1}),
        ("ɯᵝ", {"labial": 1, "round": 0}),
        ("↓˦", {"step": 0, "tone": 4}),
    ],
)
def test_the_notations_of_phoible_and_of_dictionaries(segment, expected):
    assert ipa.features(segment).items() >= expected.items()


def test_a_choice_of_two_places_has_neither():
    assert "distributed" not in ipa.features("n̪|n")


@pytest.mark.parametrize(
    ("symbol", "sound"), [("TH", "θ"), ("SH", "ʃ"), ("NG", "ŋ"), ("CH", "tʃ"), ("Y", "j")]
)
def test_arpabet_has_the_features_of_its_sounds(symbol, sound):
    assert arpabet.features(symbol) == ipa.features(sound)


def test_arpabet_vowels_have_stress():
    assert arpabet.features("OY1") == ipa.features("ɔɪ") | {"stress": 2}
    assert arpabet.features("AH0") == ipa.features("ə") | {"stress": 0}
    assert arpabet.features("T1") is None


@pytest.mark.parametrize(
    ("letter", "sound"), [("ő", "ø"), ("Ű", "y"), ("ǘ", "y"), ("ś", "ɕ"), ("ё", "o"), ("ү", "y")]
)
def test_an_accent_may_make_another_sound(letter, sound):
    assert letters.features(letter) == ipa.features(sound)


def test_no_segment_has_the_features_of_its_first_letter():
    assert letters.features("sh") == letters.features("ng") == {"syllabic": 0}
    assert letters.features("qu") is None
    sampa = Alphabet.of(["bIT", "bIt", "SIp"], None)
    assert set(sampa.features("T")) == {-1}


def test_other_scripts_have_vowels_and_consonants():
    vowels, consonants = "\u05b7\u064fा\u1161აআ", "בكक\u11a8ბል"
    assert [letters.features(letter) for letter in vowels] == [{"syllabic": 1}] * 6
    assert [letters.features(letter) for letter in consonants] == [{"syllabic": 0}] * 6
