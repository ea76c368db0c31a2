import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_tools import english
from corpora_tools.english.build.affixes import AFFIXES, COMPOUNDS
from corpora_tools.english.syllables import is_vowel
from corpora_tools.penn import format_tree
from corpora_tools.shipped import GRAMMARS
from corpora_tools.trees import is_root, leaves


@pytest.fixture(scope="module")
def everything():
    return english.entries(frequencies=True)


@pytest.fixture(scope="module")
def lemmas():
    return english.entries(inflection=False, frequencies=True)


def trees(entries, word):
    return {format_tree(entry.node) for entry in entries if entry.word == word}


def nodes(node):
    yield node
    for child in node[1:]:
        if not isinstance(child, str):
            yield from nodes(child)


def test_size_and_categories(everything, lemmas):
    assert len({entry.word for entry in lemmas}) >= 60_000
    assert {entry.node[0] for entry in lemmas} == set("NVAB")
    inflected = [entry for entry in everything if "inflected" in entry.flags]
    assert len(lemmas) + len(inflected) == len(everything)
    assert 20_000 < len(inflected) <= 45_000
    assert {e.node[0] for e in inflected} == {"NNS", "VBZ", "VBD", "VBG", "JJR", "JJS", "POS"}


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("devour", ["(V devour)"]),
        ("timid", ["(A timid)"]),
        ("read", ["(V read)", "(VBD read)"]),
        ("lock", ["(N lock)", "(V lock)"]),
        ("house", ["(N house)", "(V (N house))"]),
        ("kind", ["(A kind)", "(N kind)"]),
        ("mean", ["(A mean)", "(V mean)"]),
        ("children's", ["(POS (NNS children) 's)"]),
        ("mothers'", ["(POS (NNS (N mother) s) 's)"]),
        ("teacher", ["(N (V teach) er)"]),
        ("unpredictable", ["(A un (A (V predict) able))"]),
        ("unfriendliness", ["(N (A un (A (N friend) ly)) ness)"]),
        ("readability", ["(N (A (V read) able) ity)"]),
        ("destabilize", ["(V de (V (A stable) ize))"]),
        ("humanize", ["(V (A human) ize)"]),
        ("computation", ["(N (V compute) ion)"]),
        ("irresistible", ["(A in (A (V resist) able))"]),
        ("dramatically", ["(B (A (N drama) ic) ly)"]),
        ("blackbird", ["(N (A black) (N bird))"]),
        ("cats", ["(NNS (N cat) s)"]),
        ("boxes", ["(NNS (N box) s)", "(VBZ (V (N box)) s)"]),
        ("walked", ["(VBD (V walk) ed)"]),
        ("happier", ["(JJR (A happy) er)"]),
        ("rewritten", ["(VBD rewritten)"]),
        ("went", ["(VBD went)"]),
    ],
)
def test_trees(everything, word, expected):
    assert trees(everything, word) == set(expected)


@pytest.mark.parametrize("word", ["corner", "only", "early", "offer", "business", "mother"])
def test_lookalikes_are_not_split(lemmas, word):
    assert {tuple(leaves(entry.node)) for entry in lemmas if entry.word == word} == {(word,)}


def test_every_combination_is_in_the_affix_table(lemmas):
    allowed = set(COMPOUNDS)
    for affix in AFFIXES:
        for base, result in affix.selects:
            parts = (affix.form, base) if affix.is_prefix else (base, affix.form)
            allowed.add((*parts, result))
    seen = Counter(
        (*(child if isinstance(child, str) else child[0] for child in node[1:]), node[0])
        for entry in lemmas
        for node in nodes(entry.node)
        if len(node) > 2
    )
    assert set(seen) <= allowed
    assert {rule[0] for rule in seen if rule[1] in ("ness", "ity")} == {"A"}
    assert not [rule for rule in seen if rule[:2] in [("V", "ize"), ("un", "N"), ("re", "A")]]
    assert min(seen["de", "V", "V"], seen["un", "V", "V"], seen["un", "A", "A"]) > 100
    assert seen["N", "able", "A"] < seen["V", "able", "A"] / 20


def test_bases_keep_their_category_inside_other_words(lemmas):
    for root, category in [("read", "V"), ("devour", "V"), ("timid", "A")]:
        found = {
            n[0] for e in lemmas if root in e.word for n in nodes(e.node) if leaves(n) == [root]
        }
        assert found == {category}


def test_no_junk_roots(lemmas):
    roots = {node[1] for entry in lemmas for node in nodes(entry.node) if is_root(node)}
    assert min(map(len, roots)) == 2
    assert len([root for root in roots if len(root) == 2]) < 15
    assert not roots & {"ness", "ism", "xii", "xxx", "mph", "are", "was", "cats", "bigger"}


def test_flags(lemmas):
    flags = {entry.word: entry.flags for entry in lemmas}
    assert flags["decision"] == flags["indecisive"] == {"allomorphic"}
    assert flags["happiness"] == flags["stopper"] == flags["readability"] == set()


def test_no_token_is_counted_twice(everything, lemmas):
    from wordfreq import get_frequency_dict

    assert sum(e.frequency for e in everything) == pytest.approx(sum(e.frequency for e in lemmas))
    rates = get_frequency_dict("en", "large")
    by_spelling, homographs = Counter(), Counter()
    for entry in everything:
        by_spelling[entry.word] += entry.frequency
        homographs[entry.word] += 1
    for word, count in by_spelling.items():
        assert count <= rates.get(word, 0) * english.CORPUS_SIZE + 0.1001 * homographs[word], word
    (teacher,) = [entry.frequency for entry in lemmas if entry.word == "teacher"]
    assert teacher == pytest.approx(
        (rates["teacher"] + rates["teachers"] + rates["teacher's"]) * english.CORPUS_SIZE
    )
    assert by_spelling["can"] < 0.02 * rates["can"] * english.CORPUS_SIZE


def test_loading_is_light():
    code = (
        "import sys; from corpora_tools import english;"
        "assert english.entries()[0].frequency is None; english.verb_pairs(sound=True);"
        "assert not {'wordfreq', 'nltk', 'corpora_tools.english.build.sources'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_pronunciations(lemmas):
    sounds = english.pronunciations()
    assert sounds["teacher"] == "ˈ t i . tʃ ɚ"
    assert sounds["cats"] == "ˈ k æ t s"
    assert sounds["arrive"] == "ə . ˈ ɹ aɪ v"
    record = {entry.node[0]: entry.pronunciation for entry in lemmas if entry.word == "record"}
    assert record["N"] == "ˈ ɹ ɛ . k ɚ d"
    assert record["V"].endswith(". ˈ k ɔ ɹ d")


@pytest.mark.parametrize(
    ("segments", "expected"),
    [
        ("ˈ ɛ k s t ɹ ə", "ˈ ɛ k . s t ɹ ə"),
        ("s ˈ ɪ ŋ ɚ", "ˈ s ɪ ŋ . ɚ"),
        ("ˈ æ t l ə s", "ˈ æ t . l ə s"),
        ("k r i ˈ eɪ t", "k r i . ˈ eɪ t"),
        ("ˌ æ p r ˈ u v", "ˌ æ . ˈ p r u v"),
        ("p s t", "p s t"),
        ("", ""),
    ],
)
def test_syllabify(segments, expected):
    assert english.syllabify(segments.split()) == expected


@given(st.lists(st.sampled_from(["p", "s", "t", "ɹ", "l", "ŋ", "tʃ", "ə", "aɪ", "ˈ i", "ˌ æ"])))
def test_syllabify_keeps_segments_and_gives_one_vowel_a_syllable(units):
    segments = " ".join(units).split()
    result = english.syllabify(segments)
    assert [s for s in result.split() if s not in ".ˈˌ"] == [s for s in segments if s not in "ˈˌ"]
    if any(map(is_vowel, segments)):
        for syllable in result.split(" . "):
            assert sum(map(is_vowel, syllable.split())) == 1
            assert not set(syllable[1:]) & set("ˈˌ")


def test_spelled_verb_pairs():
    pairs = english.verb_pairs(sound=False)
    tags = {(pair.base, pair.derived): pair.tag for pair in pairs}
    assert len(tags) == len(pairs) > 4000
    for pair in [("walk", "walked"), ("stop", "stopped"), ("try", "tried"), ("dream", "dreamed")]:
        assert tags[pair] == "regular"
    for pair in [("sing", "sang"), ("put", "put"), ("be", "was"), ("dream", "dreamt")]:
        assert tags[pair] == "irregular"


def test_spoken_verb_pairs():
    pairs = english.verb_pairs(sound=True, frequencies=True)
    tags = {(pair.base, pair.derived): pair.tag for pair in pairs}
    assert len(tags) > 4000
    assert tags["ɹ ˈ i d", "ɹ ˈ ɛ d"] == tags["w ˈ aɪ n d", "w ˈ aʊ n d"] == "irregular"
    assert tags["j ˈ u z", "j ˈ u z d"] == tags["l ˈ ɪ v", "l ˈ ɪ v d"] == "regular"
    assert tags["p ˈ eɪ", "p ˈ eɪ d"] == tags["n ˈ i d", "n ˈ i d ə d"] == "regular"
    assert all(pair.frequency > 0 for pair in pairs)
    assert all(pair.base.count("ˈ") == pair.derived.count("ˈ") == 1 for pair in pairs)


def test_credits_ship_with_the_data():
    folder = GRAMMARS / "english"
    assert "Robyn Speer" in (folder / "NOTICE.md").read_text("utf-8")
    licences = (folder / "LICENSES.txt").read_text("utf-8")
    assert "Princeton University" in licences
    assert "Carnegie Mellon University" in licences
