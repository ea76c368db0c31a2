"""The paper's worked examples, changes at several sites, phonology, and awkward input."""

import pickle

import numpy as np
import pytest

import corpora_tools
import morphgram as mg
from corpora_tools.records import FeatureTable
from morphgram.formalisms.mgl import MGL, learning
from morphgram.formalisms.mgl.changes import factor
from morphgram.models.registry import from_bytes

# The ten verbs of the paper's example (2). It gives only the frequencies' sums, 43 and 561.
UNG = {"swɪŋ": 20, "flɪŋ": 6, "rɪŋ": 3, "klɪŋ": 8, "slɪŋ": 2, "strɪŋ": 4}
ING = [
    *((base, base.replace("ɪ", "ʌ"), frequency) for base, frequency in UNG.items()),
    ("brɪŋ", "brɔt", 440),
    ("rɪŋ", "ræŋ", 40),
    ("sprɪŋ", "spræŋ", 30),
    ("wɪŋ", "wɪŋd", 8),
]
REGULAR = [(stem, stem + "t") for stem in ("sɪp", "grɪp", "flɪp", "slɪp", "hop", "pæk", "lʊk")]


def best(model, base, derived, statistic=None):
    return model.score_pairs([(base, derived)], statistic).iloc[0]


@pytest.mark.parametrize(
    ("statistic", "value"),
    [
        ("scope-type", 10),
        ("hits-type", 6),
        ("scope-token", 561),
        ("hits-token", 43),
        ("raw-type", 0.6),
        ("raw-token", 43 / 561),
        ("adjusted-type", 0.48165),
        ("adjusted-token", 0.06979),
        ("type-token", 0.48165 * 0.06979),
        ("length", 0.48165 * 1.2),
    ],
)
def test_six_of_ten(statistic, value):
    # Ring and wring are two words.
    rules = mg.train("mgl", ING, variants="separate").rule_table(statistic=statistic)
    row = rules["rule"].index("ɪ → ʌ / X {l, r, w} __ ŋ #")
    assert rules["score"][row] == pytest.approx(value, abs=2e-5)


def test_sip_and_grip():
    names = ("consonantal", "coronal", "voice")
    values = {"s": (1, 1, 0), "r": (1, 1, 1), "t": (1, 1, 0), "g": (1, 0, 1), "p": (1, 0, 0)}
    values |= {"l": (1, 1, 1), "ɪ": (0, 0, 1)}
    model = mg.train("mgl", REGULAR[:2], features=FeatureTable(names, values), segments="solid")
    assert model.rule_table()["rule"] == [
        "∅ → t / X [+coronal] ɪ p __ #",
        "∅ → t / # g r ɪ p __ #",
        "∅ → t / # s ɪ p __ #",
    ]
    assert model.wug(["glɪp", "gɪp"]).derived.isna().tolist() == [False, True]


def test_glip_scores_as_the_best_rule_that_fits():
    model = mg.train("mgl", [*REGULAR, ("kip", "kɛpt"), ("tek", "tʊk")])
    fitting = model.rule_table("glɪp")
    counts = list(zip(fitting["hits"], fitting["scope"], strict=True))
    assert {(4, 4), (5, 6), (7, 9)} <= set(counts)
    found = best(model, "glɪp", "glɪpt")
    assert (found.hits, found.scope, found.score) == (4, 4, max(fitting["score"]))
    assert found.score == pytest.approx(0.785, abs=1e-3)


def test_segments_alone_give_no_classes():
    rules = mg.train("mgl", REGULAR[:2], features="none", segments="solid").rule_table()
    assert rules["rule"][0] == "∅ → t / X ɪp __ #"


@pytest.mark.parametrize(
    ("base", "derived", "slot", "new"),
    [
        ("aba", "abba", ("", "infix"), "b"),
        ("lap", "lalap", ("", "prefix"), "la"),
        ("kip", "kɛpt", ("ip", "suffix"), "ɛpt"),
        ("cut", "cut", ("", "suffix"), ""),
    ],
)
def test_factoring(base, derived, slot, new):
    assert factor(base, derived)[0] == ((slot,), (new,))


GERMAN = [
    *((f"{s}en", f"ge{s}t") for s in ("mach", "mal", "lach", "lob", "sag", "kauf", "glaub")),
    *((f"{s}en", f"{s}t") for s in ("verkauf", "versag", "verlob", "besuch", "bemal")),
    *((f"an{s}en", f"ange{s}t") for s in ("mach", "sag", "lach")),
    *((f"{s}ingen", f"ge{s}ungen") for s in ("s", "spr", "kl")),
]


@pytest.mark.parametrize(
    ("base", "participle"),
    [("mauben", "gemaubt"), ("verlachen", "verlacht"), ("anpachen", "angepacht")],
)
def test_a_circumfix_depends_on_how_the_word_begins(base, participle):
    assert mg.train("mgl", GERMAN).wug(base).derived[0] == participle


def test_three_sites():
    found = best(
        mg.train("mgl", [pair for pair in GERMAN if pair[1].startswith("ge")]),
        "stringen",
        "gestrungen",
    )
    assert found.rule.startswith("∅ → ge / # __ Y & i → u (last) & X ")
    assert (found.hits, found.scope) == (3, 3)
    assert best(mg.train("mgl", GERMAN, preset="plain"), "stringen", "gestrungen").score == 0


def test_stress_shifts_over_any_stem():
    pairs = [("pˈarlo", "parlˈare"), ("lˈavo", "lavˈare"), ("kˈanto", "kantˈare")]
    assert mg.train("mgl", pairs).wug("rabˈosko").derived.tolist() == ["raboskˈare"]


def test_phonology_mends_the_junction_and_leaves_the_stem():
    pairs = [(s, s + "d") for s in ("rʌb", "hʌg", "pleɪ", "ʌpdiv")] + REGULAR
    pairs += [("nid", "nidəd"), ("æd", "ædəd")]
    model = mg.train("mgl", pairs, illicit=["pd", "kd", "dd"], preset="ah2003")
    assert model.rewrites == {"dd": "dəd", "kd": "kt", "pd": "pt"}
    rules = model.rule_table()
    row = rules["scope"].argmax()
    assert rules["change"][row] == "∅ → d"
    assert rules["hits"][row] == rules["scope"][row] == len(pairs)
    assert model.wug("ʌpdæg").derived[0] == "ʌpdægd"
    # A form scores by the change that gives it directly, not by the more general repaired one.
    assert best(model, "glid", "glidəd").rule.startswith("∅ → ə d")


def test_explanations_list_support_and_exceptions_by_frequency():
    model = mg.train("mgl", ING, variants="separate")
    row = model.explain("splɪŋ", statistic="scope-type", words=2).set_index("derived").loc["splʌŋ"]
    assert row.support == "swɪŋ → swʌŋ, klɪŋ → klʌŋ"
    assert row.exceptions == "brɪŋ → brɔt, rɪŋ → ræŋ"
    listed = model.with_words(model.rule_table(), 99)
    assert [text.count("→") for text in listed["support"]] == listed["hits"].tolist()
    misses = listed["scope"] - listed["hits"]
    assert [text.count("→") for text in listed["exceptions"]] == misses.tolist()


def test_a_model_that_has_been_used_can_be_pickled():
    model = mg.train("mgl", REGULAR)
    assert model.wug("glɪp").equals(pickle.loads(pickle.dumps(model)).wug("glɪp"))


def test_doublets_can_be_separate_types():
    model = mg.train("mgl", [("dive", "dived"), ("dive", "dove")], variants="separate")
    found = model.wug("dive", statistic="raw-type")
    assert found[["derived", "score", "scope"]].values.tolist() == [
        ["dived", 0.5, 2],
        ["dove", 0.5, 2],
    ]


def test_identical_forms_are_a_change():
    model = mg.train("mgl", [("cut", "cut"), ("put", "put")], features="none")
    assert model.wug("zut").iloc[0][["derived", "rule"]].tolist() == ["zut", "∅ → ∅ / X ut __ #"]


@pytest.mark.parametrize("preset", [None, "plain", "ah2003"])
def test_one_pair_derives_only_itself(preset):
    model = from_bytes(mg.train("mgl", [("go", "went")], preset=preset).to_bytes())
    assert model.wug_table(["go", "no"])["derived"] == ["went", None]


@pytest.mark.parametrize("statistic", [name for name in MGL.statistics if "token" in name])
def test_zero_and_missing_frequencies(statistic):
    model = mg.train("mgl", [(*pair, 0) for pair in REGULAR])
    assert best(model, "glɪp", "glɪpt", statistic).score == 0
    with pytest.raises(mg.InputError, match="7 of the 8 training pairs had none"):
        mg.train("mgl", [*REGULAR, ING[0]]).wug("glɪp", statistic=statistic)


@pytest.mark.parametrize("level", [0.3, 1, 75])
def test_a_confidence_level_out_of_range(level):
    with pytest.raises(mg.OptionError, match="confidence must be"):
        MGL(confidence=level)


def test_too_many_rules(monkeypatch):
    monkeypatch.setattr(learning, "MAX_RULES", 3)
    with pytest.raises(mg.InputError, match="limit of 3 rules"):
        mg.train("mgl", REGULAR)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("rules", lambda rules: rules + 1000),
        ("bases", lambda bases: ["?"] * len(bases)),
        ("frames", lambda frames: [(("", "middle"),)] * len(frames)),
        ("counts", lambda counts: counts | {"adjusted": counts["adjusted"] * np.nan}),
    ],
)
def test_a_damaged_model_is_refused(name, damage):
    model = mg.train("mgl", REGULAR)
    model.rules_[name] = damage(model.rules_[name])
    with pytest.raises(mg.ModelError, match="damaged"):
        from_bytes(model.to_bytes())


STRESSED = [
    *((f"{a}ˈ{b}o", f"{a}{b}ˈare") for a, b in [("p", "arl"), ("l", "av"), ("k", "ant")]),
    *((f"{a}ˈ{b}o", f"{a}{b}ˈare") for a, b in [("dir", "ad"), ("rip", "os")]),
    *((f"{a}ˈ{b}o", f"{a}{b}ˈare") for a, b in [("m", "edit"), ("l", "imit")]),
    *((f"{a}ˈ{b}o", f"{a}ˈ{b}ere") for a, b in [("inv", "ad"), ("ev", "ad")]),
]


@pytest.mark.parametrize("kind", ["mgl", "analogy", "ndl", "ensemble"])
def test_a_missing_stress_mark_is_supplied_and_reported(kind, caplog):
    model = from_bytes(mg.train(kind, STRESSED).to_bytes())
    marked = model.wug(["rabˈado", "rˈabito"]).drop(columns="base")
    assert "stress" not in caplog.text
    assert model.wug(["rabado", "rabito"]).drop(columns="base").equals(marked)
    assert "rabado as rabˈado, rabito as rˈabito" in caplog.text
    typed = [("rabado", "rabadare"), ("rabado", "rabadˈare"), ("rabˈado", "rabadˈare")]
    assert set(model.score_pairs(typed).score) == set(marked.score[marked.derived == "rabadˈare"])


def test_a_mark_at_the_start_of_its_syllable_moves_to_the_vowel():
    model = mg.train("mgl", STRESSED)
    assert model.wug("raˈblado").score.tolist() == model.wug("rablˈado").score.tolist()
    onset, vowel = model.score_pairs([("raˈbado", "rabaˈdare"), ("rabˈado", "rabadˈare")]).score
    assert onset == vowel > 0
    by_syllable = mg.train("mgl", [("ˈparlo", "ˈparla"), ("ˈkanto", "ˈkanta")])
    assert by_syllable.wug(["ˈlanto", "lanto"]).derived.tolist() == ["ˈlanta"] * 2


def test_stress_is_left_alone_where_the_training_bases_mostly_lack_it(caplog):
    assert best(mg.train("mgl", [*REGULAR, ("ˈzɪp", "ˈzɪpt")]), "glɪp", "glɪpt").score > 0
    assert "stress" not in caplog.text


def test_a_learner_file_brings_the_files_beside_it(tmp_path):
    rows = [("ap", "apt"), ("ak", "akt"), ("ab", "abd"), ("ag", "agd"), ("am", "amd")]
    voice = {s: (int(s not in "ptk"), int(s == "a")) for s in "abdgkmpt"}
    features, path = FeatureTable(("voice", "vowel"), voice), tmp_path / "verbs.in"
    corpora_tools.write_learner_files(
        path, corpora_tools.read_pairs(rows), features=features, illicit=["pd"]
    )
    (tmp_path / "verbs.ill").write_text("kd\nend\n")
    model = mg.train("mgl", path, preset="ah2003")
    assert model.alphabet.names == ["voice", "vowel"]
    assert model.rewrites == {"pd": "pt", "kd": "kt"}
    assert mg.train("analogy", path).alphabet.source == "table"
    assert mg.train("mgl", path, features="none").alphabet.source == "none"


def test_a_common_infix_has_a_class_on_one_side_at_a_time():
    pairs = [(f"{c}{v}{e}", f"{c}um{v}{e}") for c in "ptks" for v in "aei" for e in ("l", "nd")]

    def rules(limit):
        table = mg.train("mgl", pairs, two_classes=limit).rule_table()
        columns = (table[c] for c in ("rule", "scope", "hits", "left_class", "right_class"))
        return set(zip(*columns, strict=True))

    full, limited = rules(0), rules(len(pairs) - 1)
    assert rules(len(pairs)) == full
    both = {rule for rule in full if all(rule[3:])}
    assert both
    assert full - both <= limited
    assert not any(all(rule[3:]) for rule in limited)
    found = mg.train("mgl", pairs, two_classes=1).wug("kelt", k=1)
    assert found.derived.tolist() == ["kumelt"]
