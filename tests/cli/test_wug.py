import json
import os
import subprocess
import sys

import pytest

VERBS = (
    "base\tderived\tfrequency\n"
    "cling\tclung\t8\nfling\tflung\t6\nsling\tslung\t2\nbring\tbrought\t400\n"
    "walk\twalked\t90\nbang\tbanged\t5\nplay\tplayed\t70\nkeep\tkept\t9\nsleep\tslept\t9\n"
)


@pytest.fixture
def model(run, tmp_path):
    (tmp_path / "verbs.tsv").write_text(VERBS)
    assert run("train", "mgl", tmp_path / "verbs.tsv", "-o", tmp_path / "m.mgm").exit_code == 0
    return tmp_path / "m.mgm"


def rows(result):
    assert result.exit_code == 0, result.output
    header, *lines = (line.split("\t") for line in result.stdout.splitlines())
    return [dict(zip(header, line, strict=True)) for line in lines]


def test_the_english_rules(run):
    spelled = rows(run("wug", "-m", "mgl", "spling", "-k", 3))
    assert list(spelled[0]) == ["base", "derived", "score", "rule", "scope", "hits", "note"]
    assert [row["derived"] for row in spelled] == ["splinged", "splung", "splang"]
    spoken = rows(run("wug", "/splɪŋ/", "--preset", "ah2003", "-k", 3, "--explain"))
    assert [row["derived"] for row in spoken] == ["/splɪŋd/", "/splʌŋ/", "/splæŋ/"]
    assert "k l ɪ ŋ → k l ʌ ŋ" in spoken[1]["support"]
    listed = rows(run("show", "mgl", "--sound", "--where", "change=ɪ → ʌ", "-n", 1, "--explain"))
    assert "ʌ" in listed[0]["support"]


def test_bases_from_a_pipe_under_a_statistic(run, model):
    found = rows(run("wug", "-m", model, "-i", "-", "--statistic", "hits-token", stdin="pling\n"))
    assert [(row["derived"], row["score"]) for row in found] == [
        ("plinged", "165.0"),
        ("plung", "16.0"),
    ]


def test_a_bad_word_keeps_its_row_and_stops_no_other(run, model):
    words = "pling\n\nsp1ing\nblick\n"
    result = run("wug", "-m", model, "-i", "-", "-k", 1, "--explain", stdin=words)
    first, bad, last = rows(result)
    assert (first["note"], last["derived"]) == ("", "blicked")
    assert (bad["base"], bad["score"], bad["support"]) == ("sp1ing", "", "")
    assert "unknown segment '1'" in bad["note"]
    pairs = "base,derived\npling,pl0ng\npling,plung\n"
    bad, good = rows(run("wug", "-m", model, "--pairs", "-", stdin=pairs))
    assert (bad["score"], float(good["score"]) > 0.5) == ("", True)


@pytest.mark.parametrize(
    ("name", "text", "bases"),
    [
        ("a.csv", "item;Base\n1;pling\n", ["pling"]),
        ("a.tsv", "base\npling\n", ["pling"]),
        ("a.tsv", "word\tlist\npling\t1\n", ["pling"]),
        ("a.txt", "base\npling\n", ["base", "pling"]),
    ],
)
def test_bases_come_from_a_table_or_a_list(run, model, name, text, bases):
    model.with_name(name).write_text(text)
    found = rows(run("wug", "-m", model, "-i", model.with_name(name), "-k", 1))
    assert [row["base"] for row in found] == bases


def test_a_file_is_ipa_or_spelling_as_a_whole(run):
    def scores(*pairs):
        text = "base\tderived\n" + "".join(f"{pair.replace(' ', chr(9))}\n" for pair in pairs)
        return [row["score"] for row in rows(run("wug", "--pairs", "-", stdin=text))]

    (as_ipa,), (as_spelling,) = scores("/snup/ /snupt/"), scores("snup snupt")
    assert as_ipa != as_spelling
    assert scores("snup snupt", "ɡɹæsk ɡɹæskt")[0] == as_ipa
    assert scores("snup snupt", "/ɡɹæsk/ /ɡɹæskt/")[0] == as_spelling
    assert scores("snup snupt", "ɡɹæsk ɡɹæskt", "chool chooled", "nace naced")[0] == as_spelling
    assert scores("<snup> <snupt>", "ɡɹæsk ɡɹæskt")[0] == as_spelling
    assert scores("chool chooled", "ɡɹæsk ɡɹæskt", "ʃɪb ʃɪbd")[0] == scores("chool chooled")[0]
    listed = rows(run("wug", "-i", "-", "-k", 1, stdin="snup\nɡɹæsk\n"))
    assert (listed[0]["derived"], listed[0]["score"]) == ("snupt", as_ipa)


def test_the_english_default_reads_arpabet(run):
    arpabet, ipa = rows(run("wug", "-k", 1, "F R AA1 D", "/fɹɑd/"))
    assert (arpabet["derived"], arpabet["score"]) == ("F R AA1 D AH0 D", ipa["score"])


def test_pairs(run, model):
    pairs = "base\tderived\npling\tplung\npling\tploof\n"
    result = run("wug", "-m", model, "--pairs", "-", "--explain", "--format", "json", stdin=pairs)
    plung, ploof = json.loads(result.stdout)
    assert (plung["hits"], plung["scope"]) == (3, 3)
    assert plung["support"] == "cling → clung, fling → flung, sling → slung"
    assert (ploof["score"], ploof["rule"], ploof["support"]) == (0, None, None)


def test_show_filters_and_sorts(run, model):
    conditions = ["--where", "scope >= 2", "--where", "word_specific=false", "--where", "rule~ng"]
    found = rows(run("show", model, *conditions, "--sort", "scope"))
    assert [row["scope"] for row in found] == ["3", "2"]
    assert {row["change"] for row in found} == {"i → u"}
    assert len(rows(run("show", model, "-n", 2))) == 2
    assert {row["derived"] for row in rows(run("show", model, "--for", "zay"))} == {"zayed"}
    assert {"property": "rows", "value": "9"} in rows(run("show", model, "--summary"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["wug", "-m", "MODEL"], "Give some words"),
        (["show", "MODEL", "--for", "sp1ing"], "unknown segment '1' in 'sp1ing'"),
        (["wug", "-m", "MODEL", "go", "--statistic", "best"], "adjusted-type"),
        (["wug", "-m", "MODEL", "go", "--pairs", "-"], "takes no bases"),
        (["show", "MODEL", "--where", "scope"], "is no condition"),
        (["show", "MODEL", "--where", "size>1"], "must be one of rule, score"),
        (["show", "MODEL", "--where", "scope>many"], "holds numbers"),
        (["show", "MODEL", "--summary", "--for", "go"], "--for does not apply"),
        (["show", "MODEL", "--sound"], "only the English default"),
    ],
)
def test_mistakes_get_a_message(run, model, arguments, message):
    result = run(*(model if argument == "MODEL" else argument for argument in arguments))
    assert result.exit_code
    assert message in result.stderr


def test_the_model_file_is_the_same_under_any_hash_seed(model):
    for seed in "12":
        again = model.with_name("again.mgm")
        train = ["train", "mgl", model.with_name("verbs.tsv"), "-o", again]
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-m", "morphgram", *train], env=environment, check=True)
        assert again.read_bytes() == model.read_bytes()
