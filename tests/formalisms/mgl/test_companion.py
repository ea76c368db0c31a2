"""A companion affix, such as German ge-, is learned apart from the main change."""

import pytest

import morphgram as mg
from morphgram.api.grammar_text import read_grammar, write_grammar
from morphgram.formalisms.mgl import MGL
from morphgram.models.registry import from_bytes

STEMS = ["mach", "mal", "lach", "lob", "sag", "kauf", "rauch", "ruf", "rühm", "leb"]
MAIN = [(f"{s}en", f"{s}t") for s in STEMS] + [(f"{s}en", f"{s}et") for s in ("bet", "rett", "ort")]
STARTS = [("", "ge"), ("ver", "ver"), ("aus", "ausge")]
# No verb in r and t has ge-, so only the two parts together give gerutet.
PAIRS = [
    (old + base, new + form, len(base))
    for base, form in MAIN
    for old, new in STARTS
    if (old, base) != ("", "retten")
]
WUGS = {"ruten": "gerutet", "verruten": "verrutet", "ausputen": "ausgeputet", "raben": "gerabt"}


@pytest.mark.parametrize("step", [1, -1])
def test_each_part_draws_on_all_the_words(step):
    model = mg.train("mgl", [(base[::step], form[::step]) for base, form, _ in PAIRS])
    assert model.summary()["companion"] == "ge"[::step]
    found = model.wug([base[::step] for base in WUGS], k=1).derived
    assert [form[::step] for form in found] == list(WUGS.values())


@pytest.mark.parametrize("statistic", MGL.statistics)
def test_a_score_joins_the_best_rule_of_each_part(statistic):
    model = mg.train("mgl", PAIRS)
    rules = model.rule_table("ausputen", statistic)
    rows = list(zip(rules["part"], rules["derived"], rules["score"], strict=True))
    main, placing = (
        max(score for *row, score in rows if row == wanted)
        for wanted in (["main", "ausputet"], ["companion", "ausgeputen"])
    )
    expected = min(main, placing) if statistic.startswith(("scope", "hits")) else main * placing
    assert model.score_pairs([("ausputen", "ausgeputet")], statistic).score[0] == expected > 0


def test_the_main_rules_are_those_of_the_pairs_without_the_affix():
    bare = [(old + base, old + form) for base, form in MAIN for old, _ in STARTS]
    bare.remove(("retten", "rettet"))
    whole = mg.train("mgl", PAIRS).explain("ruten", k=1, words=50).iloc[0]
    alone = mg.train("mgl", bare).explain("ruten", k=1, words=50).iloc[0]
    assert whole.rule.startswith(f"{alone.rule} × ∅ → ge / # __ ")
    assert (whole.scope, whole.hits) == (alone.scope, alone.hits)
    support = set(whole.support.split(", "))
    assert len(support) == whole.hits
    assert {"beten → gebetet", "ausretten → ausgerettet"} <= support


def test_both_parts_list_their_words():
    model = mg.train("mgl", PAIRS)
    rules = model.with_words(model.rule_table("ausputen"), 50)
    support = [words.split(", ") for words in rules["support"]]
    assert list(map(len, support)) == rules["hits"].tolist()
    assert set().union(*support) <= {f"{base} → {form}" for base, form, _ in PAIRS}


def test_it_survives_saving_and_writing_as_text():
    model = mg.train("mgl", PAIRS)
    expected = model.wug(WUGS).sort_values(["base", "derived"]).score.tolist()
    for copy in (from_bytes(model.to_bytes()), read_grammar(write_grammar(model))):
        assert copy.wug(WUGS).sort_values(["base", "derived"]).score.tolist() == expected


def test_hand_written_placement():
    text = "en → t / __ # [0.8]\n%companion before ge\n∅ → ge / # __ [0.5]\nan → ange / # __ [0.9]"
    found = read_grammar(text).wug("anmalen")
    assert dict(zip(found.derived, found.score, strict=True)) == pytest.approx(
        {"angemalt": 0.72, "geanmalt": 0.4}
    )
    with pytest.raises(mg.InputError, match="before or after"):
        read_grammar(text.replace("before", "around"))


def test_a_damaged_affix_is_refused():
    model = mg.train("mgl", PAIRS)
    model.companion_ = (("g", "e"), 0)
    with pytest.raises(mg.ModelError, match="damaged"):
        from_bytes(model.to_bytes())


@pytest.mark.parametrize("preset", MGL.presets)
def test_the_presets_keep_the_change_whole(preset):
    assert mg.train("mgl", PAIRS, preset=preset).companion is None
