import csv
import itertools
import os
import subprocess
import sys
from collections import Counter
from random import Random
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from wordfreq import word_frequency

import morphgram as mg
from corpora_tools import Entry, english, parse_tree, read_items, write_table
from corpora_tools.trees import leaves
from morphgram.stimuli import make_stimuli, write_stimuli
from morphgram.stimuli.balance import choose
from morphgram.stimuli.candidates import Pool
from morphgram.stimuli.english import is_regular
from morphgram.stimuli.templates import Shape, Step, Template, read_templates, shape_of

VERBS = ["".join(parts) for parts in itertools.product(["bl", "fr", "sk", "zw"], "aeiou", "mt")]
ABILITY, UNABLE = "[N [A [V ] able] ity]", "[A un [A [V ] able]]"


def entry(word, tree, frequency=50, *flags):
    return Entry(word, parse_tree(tree), frequency, None, frozenset(flags))


def lexicon(verbs=VERBS):
    """Forty verbs with -able. Five are known with -ity, two with un- and one with -ness."""
    return [
        *(entry(v, f"(V {v})", 100) for v in verbs),
        *(entry(f"{v}able", f"(A (V {v}) able)") for v in verbs),
        *(entry(f"{v}ability", f"(N (A (V {v}) able) ity)") for v in verbs[:5]),
        *(entry(f"un{v}able", f"(A un (A (V {v}) able))") for v in verbs[:2]),
        entry(f"{verbs[0]}ableness", f"(N (A (V {verbs[0]}) able) ness)"),
    ]


def make(entries=None, n=24, **options):
    return make_stimuli(entries or lexicon(), n, **{"language": "none"} | options)


@pytest.fixture
def treebank(tmp_path):
    entries, path = lexicon(), tmp_path / "lexicon.tsv"
    columns = {"word": "word", "tree": "node", "frequency": "frequency"}
    write_table(path, {name: [getattr(e, a) for e in entries] for name, a in columns.items()})
    return path


def test_structures_are_found_and_words_are_spelled():
    items = make()
    assert Counter(zip(items.structure, items.affix, items.template, strict=True)) == {
        ("linear", "ity", ABILITY): 12,
        ("nested", "un", UNABLE): 12,
    }
    for item in items.itertuples():
        root, linear = item.root, item.structure == "linear"
        assert item.word == (f"{root}ability" if linear else f"un{root}able")
        assert item.morphemes == "+".join(leaves(parse_tree(item.tree)))
        assert (item.stem, item.stem_frequency, item.root_frequency) == (f"{root}able", 50, 100)
        assert (item.length, item.letters) == (3, len(item.word))


def test_type_thresholds_and_the_affix_list_decide_the_structures():
    assert set(make(min_linear_types=1).affix) == {"ity", "ness", "un"}
    assert set(make(min_linear_types=1, affixes=["-ness", "un"]).affix) == {"ness", "un"}
    with pytest.raises(mg.OptionError, match="nested structure with 3 or more"):
        make(min_nested_types=3)


def test_an_affix_gets_only_its_commonest_structure():
    extra = [entry(f"un{v}ing", f"(A un (A (V {v}) ing))") for v in VERBS[:3]]
    extra += [entry(f"{v}ing", f"(A (V {v}) ing)") for v in VERBS]
    assert set(make(lexicon() + extra).template) == {ABILITY, "[A un [A [V ] ing]]"}


def test_each_constraint_bars_its_words_and_is_named_when_they_run_out():
    entries = lexicon()
    entries[40 + 10].frequency = 19
    entries[40 + 11].flags = frozenset(["opaque"])
    entries.append(entry(f"Un-{VERBS[12]}able", "(A x)"))
    options = {
        "structures": UNABLE,
        "exclude": [f"UN{VERBS[13]}able"],
        "blocklist": [VERBS[14], "zw*"],
    }
    barred = {*VERBS[:2], *VERBS[10:15], *VERBS[30:]}
    assert set(make(entries, 23, **options).root) == set(VERBS) - barred
    with pytest.raises(mg.OptionError) as caught:
        make(entries, 24, **options)
    assert str(caught.value).splitlines()[:-1] == [
        "only 23 of the 24 nested words can be made: of 39 stems, the most were lost to: "
        "on the blocklist",
        "  11 on the blocklist",
        "  3 already in the lexicon",
        "  1 stem frequency below 20",
        "  1 in the list to exclude",
    ]


def test_repeated_roots_and_too_few_stems_are_named():
    with pytest.raises(mg.OptionError, match=r"(?s)lost to: root already used.*Ask for 38 words"):
        make(n=40)
    with pytest.raises(mg.OptionError, match="has only 40 stems"):
        make(n=10**9)


def test_british_and_american_spellings_are_one_root():
    entries = [entry(f"{v}able", f"(A (V {v}) able)") for v in ("zanor", "zanour")]
    with pytest.raises(mg.OptionError, match="only 1 of the 2"):
        make(entries, 2, structures=UNABLE, language="en")


@given(st.lists(st.sets(st.sampled_from("abcde")), min_size=1, max_size=3), st.integers(1, 5))
def test_words_run_out_only_if_no_choice_of_roots_would_do(offers, n):
    templates = [Template(str(i), Shape("N", ())) for i in range(len(offers))]
    pools = [
        Pool(
            t,
            len(roots),
            [SimpleNamespace(root_key=r, template=t, caveat="") for r in sorted(roots)],
            Counter(),
        )
        for t, roots in zip(templates, offers, strict=True)
    ]
    turns = [turn % len(offers) for turn in range(n)]
    if any(len(set(pick)) == n for pick in itertools.product(*(offers[t] for t in turns))):
        chosen = choose(pools, n, Random(0))
        assert len({word.root_key for word in chosen}) == n
        assert [int(word.template.condition) for word in chosen] == sorted(turns)
    else:
        with pytest.raises(mg.OptionError, match="can be made"):
            choose(pools, n, Random(0))


def test_ill_formed_controls_avoid_stems_that_another_reading_would_save():
    entries = lexicon() + [entry(verb, f"(A {verb})") for verb in VERBS[:30]]
    items = make(entries, 10, structures="*[N [V ] ness]")
    assert set(items.word) == {f"{verb}ness" for verb in VERBS[30:]}
    assert set(items.structure) == {"ill-formed"}
    reversed_suffixes = make(n=4, structures=["swapped *[A [N [V ] ness] able]", ABILITY])
    swapped = reversed_suffixes[reversed_suffixes.structure == "swapped"]
    assert list(swapped.word) == [f"{root}nessable" for root in swapped.root] != []


def test_nouns_get_a_capital_where_the_lexicon_gives_them_one():
    entries = [entry(e.word.capitalize(), "(N x)") for e in lexicon()[:40]] + lexicon()
    items = make(entries)
    assert list(items.word.str.istitle()) == list(items.structure == "linear")


def test_the_notations_for_a_structure_agree(tmp_path):
    lines = tmp_path / "lines.txt"
    lines.write_text("\ufeff# mine\r\n\r\nfirst\t(A un- (A (V _) -able))\r\n", "utf-8")
    table = tmp_path / "table.csv"
    table.write_text(f"Mine\nTemplate;Structure\n{UNABLE};first\n")
    (template,) = read_templates([f"first {UNABLE}"])
    assert read_templates(lines) == read_templates(table) == [template]
    assert (template.shape, "lock") == shape_of(parse_tree("(A un (A (V (N lock)) able))"))
    assert str(template) == UNABLE


@pytest.mark.parametrize(
    "text",
    ["[N [N ] [N ]]", "[A un [A [V ] able]", "[V ]", "(A un (A kind))", "[A un [V ] able]", "un+V"],
)
def test_a_bad_structure_is_refused_with_its_line(tmp_path, text):
    (tmp_path / "bad.txt").write_text(f"{ABILITY}\n{text}\n")
    with pytest.raises(mg.InputError, match=r"bad\.txt, line 2"):
        make(structures=tmp_path / "bad.txt")


def test_a_lexicon_without_frequencies_needs_a_threshold_of_zero():
    entries = [Entry(e.word, e.node) for e in lexicon()]
    with pytest.raises(mg.InputError, match="--min-stem-frequency 0"):
        make(entries)
    assert make(entries, min_stem_frequency=0).stem_frequency.isna().all()


def test_the_command_writes_items_lists_and_reversals(run, treebank, tmp_path):
    folder = tmp_path / "study"
    arguments = ["stimuli", treebank, "-n", 24, "--language", "none", "-o", folder]
    printed = list(csv.DictReader(run(*arguments).stdout.splitlines(), delimiter="\t"))
    assert list(printed[0])[:6] == ["word", "tree", "structure", "affix", "list", "order"]
    assert [item.word for item in read_items(folder / "items.csv")] == [r["word"] for r in printed]
    for number in range(1, 7):
        forward = read_items(folder / f"list-{number}.csv")
        backward = read_items(folder / f"list-{number}-reversed.csv")
        words = [row["word"] for row in printed if row["list"] == str(number)]
        assert [item.word for item in forward] == [item.word for item in backward][::-1] == words
        assert [item.extra["order"] for item in backward] == [1, 2, 3, 4]
        survey = (folder / f"list-{number}-reversed.qualtrics.txt").read_text().splitlines()
        assert [line for line in survey if line in words] == words[::-1]

    before = (folder / "items.csv").read_bytes()
    assert "already holds stimuli" in run(*arguments, "--seed", 1).stderr
    assert (folder / "items.csv").read_bytes() == before
    (folder / "notes.txt").touch()
    assert run(*arguments, "--lists", 1, "--overwrite").exit_code == 0
    assert len(list(folder.iterdir())) == 6


def test_words_stay_text_in_spreadsheets_and_surveys(tmp_path):
    items = make(lexicon([f"=1<b>${{{verb}}}[[" for verb in VERBS]), lists=1)
    write_stimuli(items, tmp_path)
    for name in ("items.csv", "list-1.csv"):
        cells = itertools.chain(*csv.reader((tmp_path / name).read_text().splitlines()))
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert [item.word for item in read_items(tmp_path / "items.csv")] == list(items.word)
    survey = (tmp_path / "list-1.qualtrics.txt").read_text()
    assert not [text for text in ("<b>", "${", "}[[") if text in survey]


def test_the_seed_alone_fixes_the_words(treebank):
    command = [sys.executable, "-m", "morphgram", "stimuli", treebank, "-n24", "--language=none"]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first == second
    assert set(make(seed=1).word) != set(make(seed=2).word)


@pytest.mark.parametrize("structures", [None, "paper"])
def test_english_gives_the_papers_design(structures):
    items = make_stimuli(n=600, structures=structures)
    cells = Counter(zip(items["list"], items.structure, strict=True))
    assert cells == dict.fromkeys(itertools.product(range(1, 7), ["linear", "nested"]), 50)
    assert items.root.is_unique
    assert items.stem_frequency.min() >= 20
    assert not set(items.word) & {entry.word for entry in english.entries()}
    assert not any(word_frequency(word, "en") for word in items.word)
    assert not items.word.str.contains("sex|nazi|^antii|^semii").any()
    assert not any(word_frequency(word + ending, "en") for word in items.word for ending in "sd")
    by_list = items.groupby(["template", "list"]).size().unstack(fill_value=0)
    assert (by_list.max(axis=1) - by_list.min(axis=1)).max() == 1
    assert ("caveat" in items) == bool(structures)
    if structures:
        assert 0 < (items.caveat != "").sum() < 200
        assert items.groupby("structure").template.nunique().tolist() == [10, 8]
        adverbs = items[items.template == "[B [A [N ] ic] ly]"]
        assert len(adverbs)
        assert adverbs.word.str.endswith("ically").all()
        assert adverbs.morphemes.str.endswith("+ic+ly").all()


@pytest.fixture(scope="module")
def english_items():
    return make_stimuli(n=600, seed=2, fillers=20, practice=4)


def test_conditions_are_matched_unless_told_otherwise(english_items):
    def gaps(items):
        values = pd.DataFrame({"letters": items.letters, "frequency": np.log(items.stem_frequency)})
        return values.groupby(items.structure).mean().diff().abs().max() / values.std()

    assert gaps(english_items[english_items.role == "test"]).max() < 0.05
    assert gaps(make_stimuli(n=600, seed=2, match=False)).max() > 0.2


def test_conditions_that_cannot_be_matched_get_a_warning(caplog):
    make(lexicon([verb for verb in VERBS if len(verb) == 4]))
    assert "still differ in letters" in caplog.text


@pytest.mark.parametrize(
    ("word", "tree", "language", "reason"),
    [
        ("smelly", "(A (N smell) y)", "en", "in a dictionary"),
        ("zwamey", "(A (N zwam) y)", "en", "spelling uncertain"),
        ("zwamey", "(A (N zwam) y)", "none", "spelling uncertain"),
        ("rumoury", "(A (N rumour) y)", "en", "spelled in the British way"),
    ],
)
def test_real_misspelled_and_british_words_are_barred(word, tree, language, reason):
    nouns = [onset + verb for onset in "st" for verb in VERBS]
    known = [entry(f"{v}y", f"(A (N {v}) y)", 1) for v in nouns]
    known += [entry(f"{v}iness", f"(N (A (N {v}) y) ness)") for v in nouns]
    with pytest.raises(mg.OptionError, match=f"1 {reason}"):
        make([*known, entry(word, tree)], 1, structures="[N [A [N ] y] ness]", language=language)


def test_fillers_and_practice_anchor_every_list(english_items, tmp_path):
    write_stimuli(english_items, tmp_path)
    extra = english_items[english_items.role != "test"].drop_duplicates("word")
    assert Counter(zip(extra.role, extra.structure, strict=True)) == {
        **{("filler", kind): 10 for kind in ("real", "ill-formed")},
        **{("practice", kind): 2 for kind in ("real", "ill-formed")},
    }
    assert [word_frequency(w, "en") > 0 for w in extra.word] == list(extra.structure == "real")
    assert english_items.drop_duplicates("word").root.is_unique
    forward, backward = (pd.read_csv(tmp_path / f"list-3{end}.csv") for end in ("", "-reversed"))
    assert list(backward.word) == [*extra.word[:4], *forward.word[4:][::-1]]
    assert set(extra.word) < set(forward.word)
    assert list(backward.order) == list(range(1, 125))


def test_no_cell_of_a_list_is_in_the_brackets_that_psychopy_evaluates(tmp_path):
    write_stimuli(make(lists=1), tmp_path)
    cells = itertools.chain(*csv.reader((tmp_path / "list-1.csv").read_text().splitlines()))
    assert not [cell for cell in cells if cell.startswith("[")]
    templates = read_templates(sorted(set(pd.read_csv(tmp_path / "list-1.csv").template)))
    assert list(map(str, templates)) == [UNABLE, ABILITY]


@pytest.mark.parametrize(
    ("base", "suffix", "right", "wrong"),
    [
        ("trot", "able", "trottable", "trotable"),
        ("splice", "able", "spliceable", "splicable"),
        ("lemon", "ish", "lemonish", "lemonnish"),
        ("demonize", "ion", "demonization", "demonizeion"),
        ("gratify", "ion", "gratification", "gratifyion"),
    ],
)
def test_english_spelling_is_checked_by_rule(base, suffix, right, wrong):
    step = Step("X", suffix, is_prefix=False)
    assert (is_regular(right, base, step), is_regular(wrong, base, step)) == (True, False)
