import math
import re

import pytest

GRAMMAR = "%start N A\nN -> A 'ness'\nA -> 'un' A [1] | 'kind' [3]\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my.grammar").write_text(GRAMMAR)
    (tmp_path / "words.txt").write_text("unkind\nunkindness\n")
    (tmp_path / "my.trees").write_text("(N (A kind) ness)\n(A un (A kind))\n(A kind)\n(V eat)\n")


def columns(result):
    assert result.exit_code == 0, result.output
    header, *rows = (line.split("\t") for line in result.stdout.splitlines())
    return dict(zip(header, zip(*rows, strict=True), strict=True))


def test_explain_and_surprisal_add_up(run):
    for command, column, sign in [("explain", "logprob", 1), ("surprisal", "surprisal", -1)]:
        found = columns(run(command, "unkindness", "-m", "my.grammar", "-j", 2))[column]
        assert sign * sum(map(float, found)) == pytest.approx(math.log(1 / 2 * 1 / 4 * 3 / 4))


def test_explain_reads_well_on_a_terminal(run):
    lines = run("explain", "devourness", "+", "--format", "table").stdout.splitlines()
    assert lines[1] == "* -ness attaches to A; devour is V"
    assert lines[-2].startswith("* no analysis")


def test_sample_tells_its_seed(run):
    first = run("sample", "-n", 40, "-m", "my.grammar")
    seed = first.stderr.split()[-1].rstrip(".")
    assert run("sample", "-n", 40, "-m", "my.grammar", "--seed", seed).stdout == first.stdout
    assert set(columns(run("sample", "-m", "my.grammar", "--max-length", 1))["word"]) == {"kind"}


def test_reestimate_writes_a_model_that_show_writes_as_text(run):
    result = run("reestimate", "words.txt", "-m", "my.grammar", "-o", "new.mgm")
    assert float(columns(result)["logprob"][-1]) == pytest.approx(2 * math.log(1 / 8))
    assert "converged" in result.stderr
    text = run("show", "new.mgm", "--format", "grammar").stdout
    assert float(re.search(r"A -> 'un' A \[(.*)\]", text)[1]) == pytest.approx(2)


def test_a_grammar_comes_through_a_pipe(run):
    assert columns(run("parse", "kind", "-m", "-", stdin=GRAMMAR))["tree"] == ("(A kind)",)


def test_perplexity_held_out_and_cross_validated(run):
    found = columns(run("evaluate", "perplexity", "-i", "words.txt", "-m", "my.grammar"))
    assert float(found["perplexity"][0]) == pytest.approx(32 / 3)
    sweep = ["--kind", "character", "--alpha", "0.1,1", "--set", "order=1,2", "--folds", 2]
    found = columns(run("evaluate", "perplexity", "my.trees", *sweep))
    assert found["order"] == ("1", "2", "1", "2")
    assert found["best"].count("true") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("score kind -m words.txt", "words.txt, line 1: expected ->"),
        ("score kind -m my.trees", "not a morphgram model file"),
        ("explain kind -m mgl", "needs a ParsingModel"),
        ("show my.grammar --format grammar -n 1", "cannot be filtered"),
        ("sample -m my.grammar --max-length 0", "length limit"),
        ("reestimate words.txt -m my.grammar -o x --keep -1", "0 or more"),
        ("evaluate perplexity my.trees --folds 9", "4 distinct words"),
        ("evaluate perplexity my.trees --alpha much", "not a valid float"),
        ("evaluate perplexity my.trees --kind mgl", "not a word model"),
        ("evaluate perplexity my.trees --alpha 1 -m my.grammar", "takes no -m"),
    ],
)
def test_bad_requests_get_a_message(run, arguments, message):
    result = run(*arguments.split())
    assert result.exit_code != 0
    assert message in result.stderr
