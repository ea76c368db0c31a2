import math
import re
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from simulated_pairs import CASES, CELLS, accuracy, inflected, paradigms, vowels_of, words

import morphgram as mg
from corpora_tools import Pair
from morphgram.formalisms.maxent import examples
from morphgram.formalisms.maxent.candidates import carried_out
from morphgram.formalisms.maxent.composition import solved
from morphgram.formalisms.maxent.symbols import DROP, KEEP
from morphgram.models.contexts import NO_CONTEXT
from morphgram.models.registry import from_bytes

KNOWN, NEW = words(300)[:200], words(300)[200:]
ALLOMORPHY = {
    "two syllables": lambda w: w + ("ku" if len(vowels_of(w)) == 2 else "ta"),
    "odd or even": lambda w: w + ("ku" if len(vowels_of(w)) % 2 else "ta"),
    "a prefix, by length": lambda w: ("ku" if len(vowels_of(w)) < 3 else "ta") + w,
    "harmony": lambda w: w + ("nek" if vowels_of(w)[-1] in "ei" else "nak"),
    "an infix": lambda w: w[0] + "um" + w[1:],
    "place assimilation": lambda w: ("im" if w[0] in "pbm" else "in") + w,
}
NOUNS = pd.DataFrame(
    [(w, w + ("en", "e")[n % 2], "fm"[n % 2]) for n, w in enumerate(KNOWN)],
    columns=["base", "derived", "Gender"],
)


@cache
def trained(name):
    return mg.train("maxent", [(word, ALLOMORPHY[name](word)) for word in KNOWN])


@cache
def nouns():
    return mg.train("maxent", NOUNS, cue="gender")


@pytest.mark.parametrize("name", ALLOMORPHY)
def test_allomorphy_on_new_words(name):
    assert accuracy(trained(name), NEW, ALLOMORPHY[name]) >= 0.95


def test_a_natural_class_reaches_a_segment_that_never_ended_a_base():
    def plural(base):
        return base + ("s" if base[-1] in "ptkfθx" else "z")

    stems = [onset + vowel for onset in "ptkbdgmnlfvθð" for vowel in "æɪʊ"]
    model = mg.train("maxent", [(s + c, plural(s + c)) for s in stems for c in "ptkfbdgvmn"])
    assert accuracy(model, ["wæθ", "wæð", "wɪl"], plural) == 1
    # No training word has these last segments anywhere.
    assert accuracy(model, ["bɑx", "bɑɣ", "bɑŋ"], plural) == 1
    alone = from_bytes(model.to_bytes()).wug("bɑŋ")
    assert alone.equals(model.wug("bɑŋ"))


def test_the_search_agrees_with_a_sum_over_every_path():
    model = mg.train("maxent", [("ab", "aab"), ("ba", "bb"), ("aa", "aa"), ("bab", "ba")])
    transducer, base = model._transducers[0], ("b", "b")
    bases = model._bases(0, [base], [NO_CONTEXT])
    totals = {}
    for size in range(2, 7):
        for path in product(transducer.actions.tolist(), repeat=size):
            if sum(action <= DROP for action in path) == len(base):
                actions = np.array([*path, KEEP])
                steps = transducer.logprobs(bases, bases.along(actions, np.array([0, size + 1])))
                own = steps[range(size + 1), transducer.actions.searchsorted(actions)]
                form = carried_out(base, bytes(path), model._symbols.segments)
                totals[form] = totals.get(form, 0) + math.exp(own.sum())
    (found,) = model._search(0, [base], [NO_CONTEXT])
    assert sum(totals.values()) == pytest.approx(0.97, abs=0.03)  # longer paths have the rest
    for form in sorted(filter(None, totals), key=totals.get)[-3:]:
        assert found[form].probability == pytest.approx(totals[form], abs=0.02)


def test_scores_match_the_rate_of_free_variation():
    model = mg.train("maxent", [(w, w + ("u" if n % 4 else "i")) for n, w in enumerate(KNOWN)])
    table = model.wug(NEW)
    assert table.groupby("base").score.sum().between(0.98, 1 + 1e-9).all()
    assert table.score[table.derived == table.base + "u"].mean() == pytest.approx(0.75, abs=0.06)


def test_a_training_word_is_recalled_with_its_variants():
    pairs = [*((w, w + "d", 1) for w in KNOWN), ("go", "went", 3), ("go", "gaed", 1)]
    recalled = mg.train("maxent", pairs, memory=1.0).wug_table("go")
    assert (recalled["derived"], list(recalled["score"])) == (["went", "gaed"], [0.75, 0.25])
    assert recalled["rule"][0].startswith("attested")
    assert "attested" not in mg.train("maxent", pairs, memory=0.0).wug_table("go")["rule"][0]


def test_a_few_pairs_license_no_edit_where_none_has_one():
    model = mg.train("maxent", [("cat", "cats"), ("dog", "dogs"), ("box", "boxes")])
    assert all(form.startswith("wug") for form in model.wug_table("wug")["derived"])


def test_a_cue_decides_what_the_sounds_cannot():
    assert accuracy(nouns(), NEW, lambda w: w + "en", cue={"gender": "F"}) >= 0.95
    assert accuracy(nouns(), NEW, lambda w: w + "e", cue={"Gender": "m"}) >= 0.95
    unknown = nouns().score_pairs([(w, w + "en") for w in NEW]).score
    assert unknown.mean() == pytest.approx(0.5, abs=0.1)


def test_a_cue_outweighs_accidents_in_a_small_lexicon():
    model = mg.train("maxent", NOUNS[:40], cue="gender")
    assert accuracy(model, NEW, lambda w: w + "en", cue={"gender": "f"}) >= 0.9


def test_a_cue_is_read_from_a_column_by_every_command(run, tmp_path):
    model, nonce = tmp_path / "nouns.mgm", tmp_path / "nonce.csv"
    NOUNS.to_csv(tmp_path / "nouns.csv", index=False)
    nonce.write_text(
        "base,derived,gender,rating\nbal,balen,f,7\nbal,balen,m,2\nbal,bale,f,1\nbal,bale,m,6\n"
    )
    run("train", "maxent", tmp_path / "nouns.csv", "--cue", "gender", "-o", model)

    def column(number, *command):
        return [x.split("\t")[number] for x in run(*command, "-m", model).stdout.splitlines()[1:]]

    assert column(2, "wug", "bal", "--cue", "gender=f", "-k", 1) == ["balen"]
    assert column(2, "wug", "-i", nonce, "-k", 1) == ["balen", "bale"] * 2
    scores = list(map(float, column(3, "wug", "--pairs", nonce)))
    assert [score > 0.5 for score in scores] == [True, False, False, True]
    expected = np.corrcoef(scores, [7, 2, 1, 6])[0, 1]
    assert float(column(4, "evaluate", "wugs", nonce)[0]) == pytest.approx(expected)


def test_wrong_cues_are_refused():
    with pytest.raises(mg.InputError, match=r"no column 'genus'.*Gender"):
        mg.train("maxent", NOUNS, cue="genus")
    with pytest.raises(mg.OptionError, match="its cues are gender"):
        nouns().wug("bal", cue={"sex": "f"})
    with pytest.raises(mg.InputError, match="'neuter', only f, m"):
        nouns().wug("bal", cue={"gender": "neuter"})
    many = {f"cue{n}": "x" for n in range(9)}
    with pytest.raises(mg.OptionError, match="at most 8 cues"):
        mg.train("maxent", NOUNS.assign(**many), cue=list(many))


def test_weights_and_reasons_are_readable():
    weights = nouns().rule_table()
    about = [
        row for row in zip(*weights.values(), strict=True) if re.match("gender f.*end", row[1])
    ]
    assert (about[0][0], about[0][2] > 0) == ("add n", True)
    reasons = nouns().wug_table("bal", 1, words=1, cue={"gender": "f"})
    assert reasons["rule"] == ["∅ → en / __ #"]
    assert re.fullmatch(r"add n over stop if gender f, .* \+\d\.\d\d", reasons["support"][0])


def test_cells_that_it_never_saw_are_composed():
    unseen = ["N;DAT;PL", "N;ABL;PL"]
    model = mg.train("maxent", paradigms(KNOWN[:80], [c for c in CELLS if c not in unseen]))
    for cell in unseen:
        assert accuracy(model, NEW, lambda w, cell=cell: inflected(w, cell), cell=cell) >= 0.95
    assert model.wug_table("kit", 1, cell="N;DAT;PL")["rule"][0].startswith("composed")
    assert model.wug("kit", cell="DAT;PL").equals(model.wug("kit", cell="N;DAT;PL"))
    saved = from_bytes(model.to_bytes())
    listed = saved.wug("kit", cell="N;DAT;PL")
    assert saved.score_pairs(listed).score.tolist() == pytest.approx(listed.score.tolist())


def test_a_composed_form_obeys_harmony_with_the_affix_before_it():
    def form(word, case, number):
        stem = word + "it" * (number == "PL")
        return stem + CASES[case].replace("A", "e" if vowels_of(stem)[-1] in "ei" else "a")

    cells = [cell for cell in product(CASES, ["SG", "PL"]) if cell != ("DAT", "PL")]
    pairs = [Pair(w, form(w, *cell), cell=";".join(cell)) for w in KNOWN[:80] for cell in cells]
    model = mg.train("maxent", pairs)
    assert accuracy(model, NEW, lambda w: form(w, "DAT", "PL"), cell="DAT;PL") >= 0.9


@pytest.mark.parametrize(
    ("forms", "expected"),
    [
        ("walk walks talk", "talks"),
        ("soma ninasoma somwa", "ninasomwa"),
        ("ev evler eve", "evlere eveler"),
        ("amo amas amamus", ""),
    ],
)
def test_a_proportion(forms, expected):
    assert list(map("".join, solved(*map(tuple, forms.split())))) == expected.split()


def test_weights_come_from_a_sample_of_a_large_lexicon(monkeypatch, caplog):
    caplog.set_level("INFO", "morphgram")
    monkeypatch.setattr(examples, "MOST_LEARNED", 20)
    model = mg.train("maxent", [*((w, w + "s") for w in KNOWN), ("ox", "oxen")])
    assert "learned from 20 of the pairs" in caplog.text
    assert model.wug_table(["ox", "wug"], 1)["derived"] == ["oxen", "wugs"]


def test_more_segments_than_it_has_codes_for_are_kept():
    stems = [chr(0x4E00 + n) + chr(0x5000 + n) for n in range(200)]
    model = mg.train("maxent", [(stem, stem + "们") for stem in stems])
    assert accuracy(model, [stems[-1][::-1], "猫"], lambda stem: stem + "们") == 1


@pytest.mark.parametrize("settings", [{"penalty": -1.0}, {"memory": 2.0}, {"penalty": math.nan}])
def test_bad_settings(settings):
    with pytest.raises(mg.OptionError, match="must be"):
        mg.MaxEnt(**settings)


def test_a_saved_model_keeps_its_own_templates(monkeypatch):
    model = trained("harmony")
    monkeypatch.setattr(mg.MaxEnt, "recipe", None)
    assert from_bytes(model.to_bytes()).wug(NEW[:5]).equals(model.wug(NEW[:5]))


def test_a_cue_that_names_no_segment_is_refused():
    model = mg.train("maxent", [("cat", "cats"), ("ox", "oxen")])
    model.transducers_[0]["cues"][1][1][1, 0] = 200
    with pytest.raises(mg.ModelError, match="damaged"):
        from_bytes(model.to_bytes())
