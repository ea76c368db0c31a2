"""Copies, truncations and templates, on simulated words."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulated_pairs import CONSONANTS, accuracy, words

import corpora_tools
import morphgram as mg
from morphgram.models.registry import from_bytes
from morphgram.phonology.operations import PARTS, Operations, marker, template_marker

KNOWN, NEW = words(160)[:100], words(160)[100:]
CHANGES = {
    "total": lambda w: w + w,
    "hyphenated": lambda w: f"{w}-{w}",
    "CVC": lambda w: w[:3] + w,
    "CV within a circumfix": lambda w: f"ma{w[:2]}{w}an",
    "last syllable": lambda w: w + re.search("[^aeiou][aeiou][^aeiou]*$", w)[0],
    "echo": lambda w: f"{w}m{w[1:]}",
    "clipping": lambda w: w[:3] + "i",
    "two syllables kept": lambda w: re.match("(.*?[aeiou]){2}", w)[0],
    "subtraction": lambda w: w[:-1],
}


def trained(kind, name, **options):
    return mg.train(kind, [(word, CHANGES[name](word)) for word in KNOWN], **options)


@pytest.mark.parametrize("name", CHANGES)
@pytest.mark.parametrize("kind", ["maxent", "mgl"])
def test_new_words(kind, name):
    assert accuracy(trained(kind, name), NEW, CHANGES[name]) >= 0.95


@pytest.mark.parametrize("name", ["total", "CVC", "clipping"])
@pytest.mark.parametrize("kind", ["analogy", "ndl", "ensemble"])
def test_the_other_kinds(kind, name):
    assert accuracy(trained(kind, name), NEW, CHANGES[name]) >= 0.95


@pytest.mark.parametrize("template", ["{0}u{1}uu{2}", "mu{0}a{1}{1}i{2}"])
def test_a_template_takes_the_consonants_whatever_the_vowels(template):
    rng = random.Random(0)
    slots = [CONSONANTS, "aiu", CONSONANTS, ["a", "i", ""], CONSONANTS]
    bases = ["".join(map(rng.choice, slots)) for _ in range(160)]

    def filled(base):
        return template.format(*re.sub("[aiu]", "", base))

    model = mg.train("maxent", [(base, filled(base)) for base in bases[:100]])
    assert accuracy(model, bases[100:], filled) >= 0.95


def test_a_copy_competes_with_an_affix():
    def plural(word):
        return word[:2] + word if word[-1] in "aeiou" else word + "im"

    assert accuracy(mg.train("maxent", [(w, plural(w)) for w in KNOWN]), NEW, plural) >= 0.95


@pytest.mark.parametrize("kind", ["maxent", "mgl", "analogy"])
def test_two_pairs_show_total_reduplication(kind):
    model = mg.train(kind, [("kata", "katakata"), ("lima", "limalima")])
    assert model.wug_table("pita")["derived"] == ["pitapita"]


def test_a_given_copy_is_scored_as_the_listed_one_is():
    model = from_bytes(trained("mgl", "CVC").to_bytes())
    listed = model.wug_table("pitaka", 1)
    assert listed["rule"][0].startswith("∅ → ⟨copy:first-CVC⟩")
    scores = model.pair_table([("pitaka", "pitpitaka"), ("pitaka", "pipitaka")])["score"]
    assert list(scores) == [listed["score"][0], 0]


def test_copying_can_be_turned_off_and_the_published_models_have_none():
    assert "operations" in trained("mgl", "total").summary()
    for options in ({"copying": False}, {"preset": "plain"}, {"preset": "ah2003"}):
        assert "operations" not in trained("mgl", "total", **options).summary()


def test_a_few_endings_are_no_truncation():
    pairs = [(w + ("are", "ere", "ire")[n % 3], w + "o") for n, w in enumerate(KNOWN)]
    assert "operations" not in mg.train("analogy", pairs).summary()


@pytest.mark.parametrize("name", ["ah2003", "sigmorphon-deu", "italian", "fra-plural"])
def test_real_affixes_get_no_operation(name, shared):
    pairs = corpora_tools.read_pairs(shared(f"data/wug/{name}.train.tsv"))
    assert "operations" not in mg.train("analogy", pairs).summary()


@given(st.text("ptai", min_size=1, max_size=6), st.text("ptai", min_size=1, max_size=12))
def test_every_analysis_is_spelled_out_as_the_form(base, ending):
    markers = [marker(verb, part) for verb in ("copy", "keep") for part in PARTS]
    operations = Operations([*markers, template_marker([0, "a", 1])], "ai".__contains__)
    base, form = tuple(base), tuple(base + ending)
    analyses = list(operations.analyses(base, form))
    assert len(analyses) > 1
    assert {operations.spelled_out(base, each) for each in analyses} == {form}
