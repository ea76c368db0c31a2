"""However forms are typed, and by whichever entrance, a pair model gives them the same scores."""

import random
import unicodedata
from functools import cache

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import morphgram as mg
from corpora_tools import Pair
from morphgram.evaluation.wugs import evaluate_wugs

KINDS = ["mgl", "analogy", "ndl", "ensemble"]
STEMS = [
    *("g ɪ p", "tʃ æ k", "b iː t", "kʷʰ ɛ f", "d ɔ g", "dʒ ʌ b", "l aɪ g", "m ɪ tʃ", "b æ dʒ"),
    *("ʃ ɚ g", "f ã p", "w uː tʃ"),
]
WUGS = ["t ɪ g", "g iː tʃ", "dʒ aɪ p", "kʷʰ ã k", "b ɚ dʒ"]
VARIANTS = {
    "g": ["ɡ"],
    "tʃ": ["t͡ʃ", "ʧ", "t͜ʃ"],
    "dʒ": ["d͡ʒ", "ʤ"],
    "iː": ["i:", "i꞉"],
    "ɛ": ["ε"],
    "ə": ["ǝ"],
    "ɚ": ["ə˞"],
    "aɪ": ["aɪ̯", "a͡ɪ"],
    "kʷʰ": ["kʰʷ"],
}
INVISIBLE = "\u200b\u200c\u200d\u200e\u2060\ufeff\u00ad"


def plural(stem):
    last = stem.split()[-1]
    return stem + (" ə z" if last in ("tʃ", "dʒ") else " s" if last in "ptkf" else " z")


def respelled(text, rng):
    if rng.random() < 0.3:
        text = unicodedata.normalize("NFD", text)
    if rng.random() < 0.5:
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(INVISIBLE) + text[at:]
    return rng.choice(["", "", " ", "*", "?*"]) + text


def in_ipa(form, separator, rng, marks=()):
    segments = [rng.choice([s, *VARIANTS.get(s, ())]) for s in form.split()]
    text = rng.choice(["", *marks]) + separator.join(segments)
    return respelled(rng.choice(["{}", "{}", "/{}/", "[{}]"]).format(text), rng)


def in_letters(word, rng):
    word = rng.choice([word, word.capitalize(), word.upper()])
    for plain, other in (("fi", "ﬁ"), ("fl", "ﬂ"), ("'", "’")):
        word = word.replace(plain, rng.choice([plain, other]))
    return respelled(word, rng)


@cache
def fitted(kind):
    return mg.train(kind, [(stem, plural(stem)) for stem in STEMS])


def scores(model, bases):
    return model.wug_table(bases)["score"].tolist()


def pairs(text):
    return [tuple(pair.split(">")) for pair in text.split(",")]


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=15)
@given(st.integers(0, 1 << 30).map(random.Random), st.sampled_from([" ", "", "."]))
def test_no_harmless_respelling_of_ipa_changes_a_score(kind, rng, separator):
    rows = [(in_ipa(s, separator, rng), in_ipa(plural(s), separator, rng)) for s in STEMS]
    model = mg.train(kind, rng.sample(rows, len(rows)))

    def typed(form):
        return in_ipa(form, rng.choice([" ", "", "."]), rng, ["ˈ", "ˌ", "'"])

    assert scores(model, map(typed, WUGS)) == pytest.approx(scores(fitted(kind), WUGS))
    asked = [(wug, plural(wug)) for wug in WUGS]
    expected = fitted(kind).pair_table(asked)["score"]
    assert expected.any()
    found = model.pair_table([(typed(base), typed(form)) for base, form in asked])["score"]
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=10)
@given(st.integers(0, 1 << 30).map(random.Random))
def test_no_harmless_respelling_of_letters_changes_a_score(kind, rng):
    plain = pairs("filé>filés,flûte>flûtes,ma'al>ma'aux,cheval>chevaux,fil>fils,canal>canaux")
    wugs = ["fival", "flé", "to'il"]
    model = mg.train(kind, [(in_letters(a, rng), in_letters(b, rng)) for a, b in plain])
    found = scores(model, [in_letters(wug, rng) for wug in wugs])
    assert found == pytest.approx(scores(mg.train(kind, plain), wugs))


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=10)
@given(st.permutations([*WUGS, "b 4 d", "zɪg", ""]))
def test_a_score_depends_on_no_other_word(kind, words):
    together = fitted(kind).wug(words)
    alone = pd.concat([fitted(kind).wug(word) for word in words])
    assert together.base.tolist() == alone.base.tolist()
    assert together.score.tolist() == pytest.approx(alone.score.tolist(), nan_ok=True)
    assert together.base[together.score.isna()].sort_values().tolist() == ["", "b 4 d"]


@settings(max_examples=5)
@given(st.integers(0, 1 << 30).map(random.Random))
def test_every_entrance_and_order_of_models_gives_one_score(run, tmp_path_factory, rng):
    folder, model = tmp_path_factory.mktemp("entrances"), fitted("mgl")
    model.save(folder / "m.mgm")
    bases = [in_ipa(wug, "", rng) for wug in WUGS]
    best = mg.wug(bases, model, k=1)
    frame = pd.DataFrame({"base": bases, "derived": best.derived, "rating": range(len(bases))})
    frame.to_csv(folder / "a.csv", index=False)

    def printed(*arguments):
        lines = run("wug", "-m", folder / "m.mgm", *arguments).stdout.splitlines()
        return [float(line.split("\t")[2]) for line in lines[1:]]

    def evaluated(*models):
        found = evaluate_wugs(frame, models, "adjusted-type").scores
        return found.score[found.model == "mgl"]

    for found in (
        mg.wug(frame, model, k=1).score,
        mg.wug(frame.base, model, k=1).score,
        model.wug(pd.DataFrame({"word": bases}), k=1).score,
        model.score_pairs(frame).score,
        model.score_pairs(folder / "a.csv").score,
        printed("-k", 1, *bases),
        printed("-k", 1, "-i", folder / "a.csv"),
        printed("--pairs", folder / "a.csv"),
        evaluated(model, fitted("ndl")),
        evaluated(fitted("ndl"), model),
    ):
        assert list(found) == best.score.tolist()


@pytest.mark.parametrize(
    ("training", "base", "derived"),
    [
        ("חָשַׁב>חוֹשֵׁב,שָׁמַר>שׁוֹמֵר,לָמַד>לוֹמֵד", "גָמַל", "גוֹמֵל"),
        ("سَأَلَ>سُئِلَ,ضَرَبَ>ضُرِبَ,شَرَحَ>شُرِحَ,حَمَلَ>حُمِلَ", "غَسَلَ", "غُسِلَ"),
        ("סוס>סוסים,גן>גנים,דוד>דודים", "דף", "דפים"),
        ("가다>간,보다>본,주다>준,먹다>먹은,잡다>잡은", "뛰다", "뛴"),
        ("가다>간,보다>본,주다>준,먹다>먹은,잡다>잡은", "씻다", "씻은"),
        ("कमरा>कमरे,घोड़ा>घोड़े,बेटा>बेटे", "जूता", "जूते"),
        ("ሰበረ>ይሰብር,ነገረ>ይነግር,ከፈለ>ይከፍል", "ለበሰ", "ይለብስ"),
        ("دست>دست\u200cها,گل>گل\u200cها,پدر>پدرها", "قلم", "قلم\u200cها"),
        ("دست>دست\u200cها,گل>گل\u200cها,پدر>پدرها", "دختر", "دخترها"),
        ("книга>книги,нога>ноги", "ду́га", "ду́ги"),
        ("φίλος>φίλοι,μύλος>μύλοι", "ΣΤΎΛΟΣ", "ΣΤΎΛΟΙ"),
        ("kız>kızlar,hız>hızlar,diz>dizler,giz>gizler", "TIZ", "TIZLAR"),
        ("kız>kızlar,hız>hızlar,diz>dizler,giz>gizler,piz>pizler", "BİZ", "BİZLER"),
        ("Hand>Hände,Gans>Gänse,Bank>Bänke", "Ant", "Änte"),
        ("schön>Schönheit,frei>Freiheit,klug>Klugheit", "dumm", "Dummheit"),
        ("bIS>bISIz,dIS>dISIz,bIt>bIts,dIp>dIps", "gIS", "gISIz"),
        ("?ap>?apt,lIp>lIpt,SIp>SIpt", "?Ip", "?Ipt"),
        ("lut>lu.ta,ʃap>ʃa.pa,mɪk>mɪ.ka", "po.lat", "po.la.ta"),
        ("ˈpɪ.ta>ˈpɪ.tan,ˈlo.ka>ˈlo.kan", "mˈopa", "ˈmopan"),
        ("ta˧˥>ta˥˩,ʃi˧˥>ʃi˥˩", "ku35", "ku˥˩"),
        ("t a ²¹⁴>t a ⁵¹,ʃ i ²¹⁴>ʃ i ⁵¹", "k u˨˩˦", "k u⁵¹"),
        ("ɪk'a>ɪk'i,ʃat'a>ʃat'i,ɪka>ɪku,ʃata>ʃatu", "lokʼa", "lokʼi"),
        ("ɪᵐba>ɪᵐbi,ʃaⁿda>ʃaⁿdi,ɪba>ɪbu,ʃada>ʃadu", "lom͡ba", "lom͡bi"),
        ("ʃat>ʃats,ɪt>ɪts,ʃat͡s>ʃat͡sə,ɪts>ɪtsə", "lot", "lots"),
        ("ʃat>ʃats,ɪt>ɪts,ʃat͡s>ʃat͡sə,ɪts>ɪtsə", "lots", "lotsə"),
        ("S IH1 P>S IH1 P T,L AE1 F>L AE1 F T,B EH1 G>B EH1 G D", "w ih1 p", "w ih1 p t"),
        ("S IH P>S IH P T,L AE F>L AE F T,B EH G>B EH G D", "W IH1 P", "W IH1 P T"),
    ],
)
def test_forms_divide_as_their_morphology_needs_and_come_back_as_typed(training, base, derived):
    model = mg.train("mgl", pairs(training))
    found = model.wug(base, k=1)
    assert found.derived[0] == unicodedata.normalize("NFC", derived)
    assert found.score[0] > 0.3
    assert model.score_pairs([(base, derived)]).score[0] == found.score[0]
    assert mg.load(model.to_text()).wug(base, k=1).score[0] == pytest.approx(found.score[0])


def test_an_exact_form_wins():
    model = mg.train("analogy", pairs("Weg>Wege,weg>wegs,Tag>Tage,tags>tagss"))
    assert model.wug(["Weg", "weg", "tag"], k=1).derived.tolist() == ["Wege", "wegs", "tage"]


@pytest.mark.parametrize(
    ("training", "facts"),
    [
        ("k.a.t>k.a.t.s,d.ɔ.g>d.ɔ.g.z", ("dotted", "ipa", "ignored")),
        ("ka.ta>ka.ta.ki,po.lo>po.lo.ki", ("solid", "ipa", "ignored")),
        ("/kat/>/kats/,/sip/>/sips/", ("solid", "ipa", "ignored")),
        ("K AE1 T>K AE1 T S", ("spaced", "arpabet", "ignored")),
        ("th i n>th i n s,sh i p>sh i p s", ("spaced", "letters", "ignored")),
        ("tIn>tInz,TINk>TINks", ("solid", "letters", "distinctive")),
        ("kız>kızlar", ("solid", "letters", "turkic")),
        ("가다>가지 않다,보다>보지 않다", ("solid", "letters", "ignored")),
    ],
)
def test_what_a_file_is_gets_saved_and_reported(training, facts, tmp_path):
    mg.train("ndl", pairs(training)).save(tmp_path / "m.mgm")
    summary = mg.load(tmp_path / "m.mgm").summary()
    assert (summary["segments"], summary["features"], summary["case"]) == facts


@pytest.mark.parametrize(
    ("training", "base", "reason"),
    [
        ("sɪp>sɪpt", "sIp", "not IPA"),
        ("sɪp>sɪpt", "sɪN", "not IPA"),
        ("sɪp>sɪpt", "S IH1 P", "not IPA"),
        ("S IH1 P>S IH1 P T", "sɪp", "not ARPAbet"),
        ("S IH1 P>S IH1 P T", "S IH P IH T", "needs a stress digit"),
        ("sip>sipt", "s" * 201, "longer than"),
        ("sip>sipt", None, "must be text"),
    ],
)
def test_what_could_only_be_guessed_gets_no_score(training, base, reason):
    found = mg.train("mgl", pairs(training)).wug([base])
    assert found.score.isna().all()
    assert reason in found.note[0]


@settings(max_examples=150)
@given(
    st.sampled_from(["ˈka.ta>ˈka.tas", "ʃ a ˥>ʃ a ˩", "K AE1>K AE1 T", "גן>גנים", "Hut>Hüte"]),
    st.text(" .ˈ˥5*/aʃtKİß\u0361\u0301ⁿʰ\u200c\u05bc먹ላן|#", max_size=7),
)
def test_any_text_gets_a_score_or_a_reason(training, text):
    model = mg.train("mgl", pairs(training) * 2)
    for found in (model.wug_table([text]), model.pair_table([Pair(text, text)], strict=False)):
        assert all(s >= 0 or note for s, note in zip(found["score"], found["note"], strict=True))
    try:
        trained = mg.train("mgl", [(text, text + "a"), ("ka", "kaa")])
    except mg.InputError:
        return
    assert trained.pair_table([(text, text + "a")], "raw-type")["score"][0] > 0
