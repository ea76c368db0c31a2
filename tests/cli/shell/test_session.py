import io

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

import morphgram as mg
from morphgram.cli.shell.prompt import LineCompleter
from morphgram.cli.shell.start import open_session
from morphgram.cli.shell.syntax import tokens


@pytest.fixture
def shell(run):
    def pipe(*lines, options="-m g"):
        result = run("shell", *options.split(), stdin="\n".join(lines))
        assert result.exit_code == 0, result.output
        return result

    return pipe


def score_row(word, model):
    row = mg.score(word, model).iloc[0]
    return [word, model, row.morphemes, f"{row.logprob:.3f}", f"{row.slor:.3f}"]


def last_rows(result, count):
    return [line.split() for line in result.stdout.splitlines()[-count:]]


def test_a_word_gets_its_trees_and_its_slor(run, shell):
    drawn = run("parse", "unlockable", "-m", "g", "-k", 3, "--format", "tree").stdout
    result = shell("unlockable")
    assert result.stdout.startswith(drawn)
    assert last_rows(result, 1) == [score_row("unlockable", "g")]
    assert shell(":k 2", "unlockable").stdout.count("posterior") == 2


def test_switching_and_comparing(shell):
    switched = shell(":model b", "kindness")
    assert "posterior" not in switched.stdout
    assert last_rows(switched, 1) == [score_row("kindness", "b")]
    both = [score_row("kindness", model) for model in "gb"]
    assert last_rows(shell("kindness", ":compare b"), 2) == both
    assert last_rows(shell("kindness", options="-m g -m b"), 2) == both
    assert last_rows(shell(":model b missing", "kindness"), 1) == both[:1]


@pytest.mark.parametrize(
    "line",
    [
        "explain teachness -k 2",
        "surprisal unkind --bits",
        "score unkind --viterbi",
        "sample -n 3 --seed 1",
        "score unkind -m b -m g",
    ],
)
def test_commands_print_what_the_command_line_does(run, shell, line):
    expected = run(*line.split(), *([] if " -m " in line else ["-m", "g"]), "--format", "table")
    assert shell(f":{line}").stdout == expected.stdout != ""


def test_a_command_takes_the_last_words_and_the_last_model_that_can_serve(run, shell):
    wugged = run("wug", "spling", "-m", "r", "--format", "table").stdout
    assert "splung" in wugged
    assert shell(":model r", "spling").stdout == wugged
    assert shell(":model r", ":model g", ":w spling").stdout == f"[r]\n{wugged}"
    explained = shell(":model b", "teachness", ":explain").stdout
    assert "[g]\nteachness" in explained
    assert "-ness attaches to A; teach is V" in explained
    assert "'ness'" in shell(":show").stdout


@pytest.mark.parametrize("options", ["--where type=root", "--sort count -n 2", "--summary"])
def test_show_lists_what_the_command_does_whatever_came_before(run, shell, options):
    line = f":show {options} --format tsv"
    earlier, alone = shell(":show -n 1").stdout, run("show", "g", *options.split()).stdout
    assert shell(":show -n 1", line).stdout == earlier + alone


def test_a_whole_grammar_or_file_of_pairs_is_not_cut_short(run, shell, tmp_path):
    assert shell(":show --format grammar").stdout == run("show", "g", "--format", "grammar").stdout
    (tmp_path / "pairs.tsv").write_text("base\tderived\n" + "spling\tsplung\n" * 7)
    assert shell(":wug --pairs pairs.tsv -m r").stdout.count("splung") == 7


def test_a_tree_is_drawn_and_explained(shell):
    printed = shell("(N (V teach) ness)").stdout
    assert "\nteach  ness\n" in printed
    assert "-ness attaches to A; teach is V" in printed


def test_a_retrained_model_is_never_stale(capsys):
    session = open_session(["g"])
    mg.train("pcfg", "my.trees", alpha=3).save("g")
    session.answer("kindness")
    assert capsys.readouterr().out.split()[-5:] == score_row("kindness", "g")


def test_warming_up_leaves_no_trace(capsys):
    session = open_session(["g", "b", "r"])
    session.warm_up()
    assert capsys.readouterr() == ("", "")
    session.answer(":explain")
    assert "no earlier one" in capsys.readouterr().err


def test_a_format_gives_tables_at_full_precision(shell):
    printed = shell("kindness", options="-m b --format tsv").stdout
    table = pd.read_csv(io.StringIO(printed), sep="\t")
    assert table.slor[0] == pytest.approx(mg.score("kindness", "b").slor[0], rel=1e-14)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (":dance", ":dance is no command"),
        (":s", "could be any of :surprisal, :score"),
        (":k 0", "k must be between 1 and"),
        (":k ²", "k must be between 1 and"),
        (":model missing", "no such model file"),
        (":model my.trees", "my.trees"),
        (":compare", "give the models to add"),
        (":explain", "give a word"),
        (":explain --loud kind", "No such option"),
        (":wug -m g kind", "needs a PairModel"),
        (":score -i -", "standard input"),
        (":score -i missing.txt", "missing.txt"),
        ("(N (V teach", "never closed"),
        pytest.param("a " * 6000, "longer than the limit", id="long"),
    ],
)
def test_an_error_never_ends_it(shell, line, message):
    result = shell(line, "kindness")
    assert result.stderr.startswith("Error: ")
    assert message in result.stderr
    assert last_rows(result, 1) == [score_row("kindness", "g")]


@settings(suppress_health_check=list(HealthCheck))
@given(
    st.text("ab+()'\"/\\ -\t\x00é東", max_size=12), st.sampled_from(["", ":parse ", ":explain "])
)
def test_no_line_meets_an_unforeseen_error(shell, text, command):
    assert "Error(" not in shell(command + text).stderr


def test_help_and_leaving(shell):
    assert shell("?").stdout == shell(":help").stdout
    assert ":compare MODEL..." in shell(":help").stdout
    assert "--statistic" in shell(":help wug").stdout
    assert "The command is :quit" in shell("quit").stderr
    assert shell("", ":q", "kindness").output == ""


def test_a_pipe_as_people_save_it(run, shell):
    expected = shell("kindness", "é").stdout
    assert run("shell", "-m", "g", stdin="\ufeffkindness\r\n\r\né".encode()).stdout == expected
    latin = "kindness\né".encode("cp1252")
    assert run("shell", "-m", "g", "--encoding", "cp1252", stdin=latin).stdout == expected
    assert "stray byte" in run("shell", "-m", "g", stdin=latin).stdout
    assert "is no encoding" in run("shell", "--encoding", "morse").stderr


def test_tokens():
    line = """o'clock "give up" un + do /s p l/ a\\+b '(N x)' (N (V a) b)"""
    assert tokens(line) == [
        "o'clock",
        "give up",
        "un + do",
        "/s p l/",
        "a\\+b",
        "(N x)",
        "(N (V a) b)",
    ]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        (":s", [":surprisal", ":score", ":sample", ":show"]),
        (":model mg", ["mgl"]),
        (":compare my", [".trees"]),
        (":score -m hm", ["hmm"]),
        (":wug --st", ["--statistic"]),
        (":parse --format f", ["forest"]),
        ("un+k", ["kind"]),
        (":explain te", ["teach"]),
        (":dance te", []),
    ],
)
def test_completion(typed, offered):
    found = LineCompleter(open_session(["g"])).get_completions(Document(typed), CompleteEvent())
    assert [completion.text for completion in found] == offered


def test_wug_has_the_default_of_the_command(run):
    for options in ([], ["--statistic", "raw-type"]):
        expected = run("wug", "spling", "-k", "2", "--format", "tsv", *options).stdout
        typed = " ".join([":wug spling -k 2 --format tsv", *options])
        assert run("shell", stdin=typed + "\n").stdout == expected
