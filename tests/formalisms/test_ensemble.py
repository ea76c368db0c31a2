"""The ensemble, and what it, `analogy`, `ndl` and `maxent` all promise."""

import random
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpora_tools
import morphgram as mg
from morphgram.formalisms.ensemble import Ensemble
from morphgram.formalisms.mgl.companions import Companion, find_companion
from morphgram.models.registry import from_bytes

KINDS = ["analogy", "ndl", "maxent", "ensemble"]
every_kind = pytest.mark.parametrize("kind", KINDS)
forms = st.text("ptai", min_size=1, max_size=5)
STEMS = [
    onset + vowel + coda for onset in "klmrs" for vowel in "aiou" for coda in ("ch", "p", "ll")
]
PARTICIPLES = [
    (f"{particle}{stem}en", f"{particle}{'ge' * (particle != 'ver')}{stem}t")
    for particle in ("", "aus", "ver")
    for stem in STEMS
]
PLURALS = [
    (onset + rest, "mn"[onset in "td"] + onset + rest)
    for onset in "pbtd"
    for rest in ("ana", "ilu", "oki", "use")
]


@cache
def participles(kind):
    return mg.train(kind, PARTICIPLES)


def tuples(pairs, step=1):
    return [[tuple(pair[side][::step]) for pair in pairs] for side in (0, 1)]


@every_kind
def test_changes_at_two_sites(kind):
    best = participles(kind).wug_table(["nuchen", "ausnuchen", "vernuchen"], k=1)["derived"]
    assert best == ["genucht", "ausgenucht", "vernucht"]


@every_kind
def test_prefixes_that_depend_on_the_start(kind):
    assert mg.train(kind, PLURALS).wug_table(["bako", "tila"], 1)["derived"] == ["mbako", "ntila"]


@every_kind
def test_a_suffix_that_merges_with_the_stem_in_writing(kind):
    model = mg.train(kind, [(stem, stem + "ʃ") for stem in ("pɪk", "tʃɪp", "kɪp")])
    listed = model.wug_table("pɪt", 1)
    assert listed["derived"] == ["pɪtʃ"]
    assert model.pair_table([("pɪt", "pɪtʃ")])["score"] == pytest.approx(listed["score"])


@every_kind
def test_a_form_that_nothing_derives_scores_0(kind):
    scores = participles(kind).pair_table([("nuchen", "sollima"), ("nuchen", "genucht")])["score"]
    assert scores[0] == 0 < scores[1]


@every_kind
@given(
    pairs=st.lists(st.tuples(forms, forms), min_size=1, max_size=8),
    asked=st.lists(forms, min_size=1),
)
def test_a_score_depends_only_on_the_pairs_learned_and_the_pair_asked(kind, pairs, asked):
    model = mg.train(kind, pairs)
    table = model.wug_table([*asked, "kek"])
    rows = [
        row for row in zip(table["base"], table["derived"], table["score"], strict=True) if row[1]
    ]
    reloaded = from_bytes(mg.train(kind, pairs[::-1]).to_bytes())
    for base, derived, score in rows[::-1]:
        assert 0 < score <= 1 + 1e-9
        assert reloaded.pair_table([(base, derived)])["score"] == pytest.approx([score])


@every_kind
def test_a_model_file_keeps_its_scores_and_bytes(kind):
    model = participles(kind)
    reloaded = from_bytes(model.to_bytes())
    assert reloaded.wug("ausnuchen").equals(model.wug("ausnuchen"))
    assert reloaded.to_bytes() == mg.train(kind, PARTICIPLES).to_bytes()


@every_kind
def test_the_english_default(kind, run):
    listed = run("wug", "-m", kind, "spling", "/blɪk/", "-k", 3).stdout.splitlines()
    derived = [line.split("\t")[1] for line in listed[1:]]
    assert {"splinged", "splung"} <= set(derived[:3])
    assert derived[3] == "/blɪkt/"


@every_kind
def test_training_and_showing_from_the_command_line(kind, run, tmp_path):
    data, model = tmp_path / "pairs.tsv", tmp_path / "model.mgm"
    data.write_text("base\tderived\n" + "".join(f"{a}\t{b}\n" for a, b in PLURALS))
    assert run("train", kind, data, "-o", model).exit_code == 0
    expected = {"analogy": "bana\tmbana\t1.0", "ndl": "∅ → m / # __\t8"}
    expected |= {"maxent": "add m\tat the start, next b", "ensemble": "rule-share\t0."}
    assert expected[kind] in run("show", model).stdout


@pytest.mark.parametrize("kind", ["analogy", "ndl", "maxent"])
def test_unused_illicit_sequences_are_reported(kind, caplog):
    mg.train(kind, PLURALS, illicit=["nb"])
    assert "illicit sequences are not used" in caplog.text


def test_a_saved_model_keeps_its_own_recipe(monkeypatch):
    model = participles("ensemble")
    monkeypatch.setattr(Ensemble, "recipe", None)
    assert from_bytes(model.to_bytes()).wug("nuchen").equals(model.wug("nuchen"))


def test_a_damaged_part_is_refused():
    model = mg.train("ensemble", PLURALS)
    model.cells_[None]["analogy"]["lexicon_"]["bases"][0][0] = 999
    with pytest.raises(mg.ModelError, match="damaged"):
        from_bytes(model.to_bytes())


@pytest.mark.parametrize("step", [1, -1])
def test_a_companion_affix_is_found_on_either_side(step):
    assert find_companion(*tuples(PARTICIPLES, step)) == (tuple("ge"[::step]), step)


@pytest.mark.parametrize(
    "pairs",
    [
        [(stem, f"ka{stem}an") for stem in STEMS],
        [(stem, f"ka{stem}an" if stem[0] in "kl" else f"{stem}i") for stem in STEMS],
        PLURALS,
    ],
)
def test_a_true_circumfix_stays_whole(pairs):
    assert find_companion(*tuples(pairs)) is None


@given(forms, forms, forms, st.sampled_from([1, -1]))
def test_inserting_a_companion_undoes_splitting(base, form, affix, step):
    companion = Companion(tuple(affix[:2]), step)
    rest, place = companion.split(tuple(base), tuple(form))
    assert companion.insert(tuple(base), rest, place) == tuple(form)


@every_kind
def test_real_german_participles(kind, shared):
    pairs = corpora_tools.read_pairs(shared("data/wug/sigmorphon-deu.train.tsv"))
    random.Random(0).shuffle(pairs)
    found = mg.train(kind, pairs[100:]).wug_table([pair.base for pair in pairs[:100]], 1)
    right = sum(form == pair.derived for form, pair in zip(found["derived"], pairs, strict=False))
    assert right >= {"analogy": 60, "ndl": 72, "maxent": 78, "ensemble": 78}[kind]
