from collections import Counter
from pathlib import Path

import pytest

from corpora_tools import english
from corpora_tools.english.build.affixes import AFFIXES
from corpora_tools.english.build.sounds import regular_past, to_ipa, with_one_stress
from corpora_tools.english.build.sources import read_sources
from corpora_tools.english.build.spelling import attach, possible_bases
from corpora_tools.errors import InputError
from corpora_tools.formats.treeseg import read_treeseg
from corpora_tools.trees import is_root

MANUAL = Path(__file__).parents[3] / "docs" / "english.md"
UNDERLYING = {(s, affix.is_prefix): affix.form for affix in AFFIXES for s in affix.spellings}


@pytest.mark.parametrize(
    ("base", "suffix", "word"),
    [
        ("happy", "ness", "happiness"),
        ("stop", "er", "stopper"),
        ("love", "able", "lovable"),
        ("box", "s", "boxes"),
        ("try", "ing", "trying"),
        ("die", "ing", "dying"),
        ("history", "ic", "historic"),
    ],
)
def test_spelling_rules_work_in_both_directions(base, suffix, word):
    assert attach(base, suffix)[0] == word
    if suffix != "s":
        assert (base, False) in possible_bases(word, suffix, (suffix,))


def test_a_short_vowel_needs_its_doubled_consonant():
    bases = {base for base, _ in possible_bases("stared", "ed", ("ed",))}
    assert "stare" in bases
    assert "star" not in bases


def test_sounds():
    assert to_ipa(["AH0", "B", "AH1", "V"]) == ["ə", "b", "ˈ", "ʌ", "v"]
    assert with_one_stress(["R", "IY2", "D", "UW1"]) == "ɹ i d ˈ u"
    assert [regular_past([end])[1:] for end in ("K", "G", "T")] == [["T"], ["D"], ["AH0", "D"]]


def test_a_source_that_is_not_the_pinned_one_is_refused(tmp_path):
    (tmp_path / "wordnet-base_9.deb").write_bytes(b"something else")
    with pytest.raises(InputError, match="SHA-256 differs"):
        read_sources(tmp_path)


def test_the_manual_publishes_every_affix_and_spelling():
    words = set(MANUAL.read_text("utf-8").replace(",", " ").split())
    for affix in AFFIXES:
        assert {f"{s}-" if affix.is_prefix else f"-{s}" for s in affix.spellings} <= words


def _shape(node):
    """The bracketing without categories or conversions, each affix in its underlying form."""
    if is_root(node):
        return node[1]
    if len(node) == 2:
        return _shape(node[1])
    return tuple(
        UNDERLYING.get((child, place == 0), child) if isinstance(child, str) else _shape(child)
        for place, child in enumerate(node[1:])
    )


def _morphemes(shape):
    return [shape] if isinstance(shape, str) else [m for part in shape for m in _morphemes(part)]


def test_agreement_with_the_gold_treebank(shared):
    gold = read_treeseg(shared("data/treebank/train0"), skip_broken=True)
    # Of a word's entries, the most frequent is the last to be written.
    lemmas = sorted(english.entries(inflection=False, frequencies=True), key=lambda e: e.frequency)
    ours = {entry.word: _shape(entry.node) for entry in lemmas}
    counts = Counter(rows=len(gold))
    for entry in gold:
        if entry.word in ours:
            found, wanted = ours[entry.word], _shape(entry.node)
            counts["listed"] += 1
            counts["segmentation"] += _morphemes(found) == _morphemes(wanted)
            counts["tree"] += found == wanted
    print(dict(counts))
    assert counts["segmentation"] > 0.77 * counts["rows"]
    assert counts["tree"] > 0.72 * counts["rows"]
