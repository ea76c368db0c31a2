"""Plug-ins as their users meet them: installed from a package, sound or broken."""

import importlib
import io
import itertools
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from simulated_study import simulate

import morphgram as mg
from morphgram.api.conformance import check_model
from morphgram.models import registry

EXAMPLE = Path(__file__).parents[2] / "examples" / "morphgram-slots"
TREES = "(N (V teach) er)\n(V re (V read))\n(N (V read) er)\n(A un (A (V read) able))\n"

BROKEN = """
import sys
import numpy as np
from morphgram import PCFG, WordModel
from morphgram.models.pair import PairModel
from morphgram.models.parser import Parses

class Word(WordModel):
    def learn(self, data): pass
    def logprob(self, morphemes): return -1.0

class Pairs(PairModel):
    def learn(self, data): pass

def of(base, kind, **members):
    return type(kind, (base,), {"kind": kind, "__module__": __name__, **members})

def late(self, base, statistic):
    yield base, 1
    raise KeyError("late")

function = len
misnamed = of(Word, "other")
unfinished = of(WordModel, "unfinished", learn=Word.learn)
annotated = of(Word, "annotated", __annotations__={"counts_": dict}, counts_=None)
unresolved = of(Word, "unresolved", __annotations__={"size": "Missing"}, size=1)
clashing = of(Word, "clashing", __annotations__={"output": str}, output="")
fussy = of(Word, "fussy", __post_init__=lambda self: 1 / 0)
unfit = of(Word, "unfit", learn=lambda self, data: {}["key"])
exiting = of(Word, "exiting", learn=lambda self, data: sys.exit(0))
forgetful = of(Word, "forgetful", fit=lambda self, data: None)
raising = of(Word, "raising", logprob=lambda self, morphemes: 1 / 0)
silent = of(Word, "silent", logprob=lambda self, morphemes: None)
positive = of(Word, "positive", logprob=lambda self, morphemes: 0.5)
nan = of(Word, "nan", logprobs=lambda self, words, viterbi: np.full(len(words), np.nan))
scalar = of(Word, "scalar", logprobs=lambda self, words, viterbi: -1.0)
treeless = of(PCFG, "treeless", parse_spellings=lambda self, words, k: Parses(
    [0], ["(N"], ["a"], [-1], [1], [True]))
astray = of(PCFG, "astray", parse_spellings=lambda self, words, k: Parses(
    [7], ["(N a)"], ["a"], [-1], [1], [True]))
lazy = of(Pairs, "lazy", outputs=late)
stringly = of(Pairs, "stringly", outputs=lambda self, base, statistic: [("wugs", 1)])
short = of(Pairs, "short", batch_outputs=lambda self, bases, statistic: [])
"""
UNLOADABLE = {
    "absent": "is broken: ModuleNotFoundError",
    "function": "is not a WordModel or PairModel",
    "misnamed": "must set kind = 'misnamed'",
    "unfinished": "must define logprob or logprobs",
    "annotated": "must not annotate counts_",
    "unresolved": "is broken: NameError",
    "fussy": "its __post_init__ raised ZeroDivisionError",
    "clashing": "cannot have a setting called output",
}
UNTRAINABLE = {
    "unfit": "its learn raised KeyError('key') (broken_plugins.py, line 29)",
    "exiting": "its learn raised SystemExit(0)",
    "forgetful": "its fit returned None",
}
UNUSABLE = {
    "raising": ("score", "its logprob raised ZeroDivisionError"),
    "silent": ("score", "its logprob returned None"),
    "positive": ("score", "its logprob returned 0.5"),
    "nan": ("score", "its logprobs returned nan"),
    "scalar": ("score", "its logprobs returned -1.0"),
    "treeless": ("parse", "its parse_spellings returned '(N'"),
    "astray": ("parse", "its parse_spellings returned [7]"),
    "lazy": ("wug", "its outputs raised KeyError('late')"),
    "stringly": ("wug", "its outputs returned ('wugs', 1)"),
    "short": ("wug", "its batch_outputs returned []"),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with the example, as pip installs it, and a package of broken plug-ins."""
    folder = tmp_path_factory.mktemp("plugins")
    source, site = shutil.copytree(EXAMPLE, folder / "source"), folder / "site"
    offline = "--no-index --no-deps --no-build-isolation --no-cache-dir --disable-pip-version-check"
    install = [sys.executable, "-m", "pip", "install", *offline.split(), "--target", site, source]
    done = subprocess.run(install, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    (site / "broken_plugins.py").write_text(BROKEN)
    points = {kind: f"broken_plugins:{kind}" for kind in (*UNLOADABLE, *UNTRAINABLE, *UNUSABLE)}
    points |= {"absent": "no_such_module:Model", "pcfg": "broken_plugins:function"}
    (info := site / "broken_plugins-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: broken-plugins\nVersion: 1\n")
    listed = "".join(f"{kind} = {value}\n" for kind, value in points.items())
    (info / "entry_points.txt").write_text(f"[morphgram.formalisms]\n{listed}")
    return site


@pytest.fixture(autouse=True)
def installed(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(site)
    Path("my.trees").write_text(TREES)
    Path("my.tsv").write_text("base\tderived\ncat\tcats\ndog\tdogs\n")
    mg.train("pcfg", "my.trees").save("pcfg.mgm")
    registry._entry_points.cache_clear()
    yield
    registry._entry_points.cache_clear()


def table(result):
    assert result.exit_code == 0, result.output
    return pd.read_csv(io.StringIO(result.stdout), sep="\t")


def test_the_example_conforms_and_is_the_model_that_it_claims_to_be(site):
    assert Path(importlib.import_module("morphgram_slots").__file__).parent == site
    assert "probabilities sum to at most one" in check_model("slots")
    # Of 4 words: re is 1 of 2 prefixes, teach 1 of 4 roots, and no suffix is 4 ends of 4 + 3.
    expected = (1 / 6 * 4 / 6) * (1 / 8 * 4 / 8) * (4 / 7)
    model = mg.train("slots", "my.trees", alpha=0)
    assert model.logprob(["re", "teach"]) == pytest.approx(math.log(expected))


def test_the_example_trains_saves_and_scores_in_fresh_processes(site):
    def morphgram(line, typed=None):
        command, environment = [sys.executable, "-m", "morphgram", *line.split()], dict(os.environ)
        environment["PYTHONPATH"] = os.pathsep.join([str(site), *sys.path])
        return subprocess.check_output(command, env=environment, input=typed, text=True)

    morphgram("train slots my.trees -o slots.mgm --no-ordered --alpha 0.5")
    expected = mg.score("reteacher", mg.train("slots", "my.trees", ordered=False, alpha=0.5))
    assert (
        expected.slor[0] != mg.score("reteacher", mg.train("slots", "my.trees", alpha=0.5)).slor[0]
    )
    scored = pd.read_csv(io.StringIO(morphgram("score reteacher -m slots.mgm")), sep="\t")
    assert scored.slor[0] == pytest.approx(expected.slor[0])
    answers = morphgram("shell -m pcfg.mgm", ":model\n:compare slots.mgm\nreteacher\n")
    assert "A word is a run of prefixes" in answers
    assert answers.split()[-4::3] == ["slots.mgm", f"{expected.slor[0]:.3f}"]


def test_the_example_is_evaluated_beside_a_built_in(run):
    trials, items = simulate()
    parts = itertools.product(["", "re+", "un+"], ["read", "teach"], *[["", "+er", "+able"]] * 2)
    words = dict(zip(items.word, dict.fromkeys(map("".join, parts)), strict=False))
    for name, frame in {"trials.tsv": trials, "items.tsv": items}.items():
        frame.assign(word=frame.word.map(words)).to_csv(name, sep="\t", index=False)
    run("train", "slots", "my.trees", "-o", "slots.mgm")
    line = "evaluate ratings trials.tsv --items items.tsv -m pcfg.mgm -m slots.mgm"
    deviance = table(run(*line.split())).set_index("model").deviance
    assert set(deviance.index) == {"baseline", "pcfg.mgm", "slots.mgm"}
    assert deviance["pcfg.mgm"] != deviance["slots.mgm"] <= deviance["baseline"]


@pytest.mark.parametrize(("kind", "message"), (UNLOADABLE | UNTRAINABLE).items())
def test_a_plug_in_that_cannot_be_trained_is_named(run, kind, message):
    result = run("train", kind, "my.trees", "-o", "broken.mgm")
    assert result.exit_code == 1
    assert result.stderr.startswith(f"Error: the plug-in {kind!r} ")
    assert message in result.stderr
    assert not Path("broken.mgm").exists()


@pytest.mark.parametrize("kind", UNUSABLE)
def test_a_plug_in_that_cannot_score_is_named_and_the_shell_goes_on(run, kind):
    command, message = UNUSABLE[kind]
    mg.train(kind, "my.tsv" if command == "wug" else "my.trees").save("broken.mgm")
    result = run(command, "reader", "-m", "broken.mgm")
    assert (result.exit_code, result.stdout) == (1, "")
    assert f"the plug-in {kind!r} is broken: {message}" in result.stderr
    result = run("shell", "-m", "broken.mgm", "-m", "pcfg.mgm", stdin="reader\n")
    assert message in result.stderr
    assert f" {mg.score('reader', 'pcfg.mgm').slor[0]:.3f}\n" in result.stdout


def test_broken_plug_ins_disable_nothing_else(run):
    assert registry.formalism("pcfg") is mg.PCFG
    for result in (run("train", "--help"), run("shell", "-m", "pcfg.mgm", stdin=":model\n")):
        listed = " ".join(result.stdout.split())
        assert "slots A word is a run of prefixes" in listed
        assert all(message in listed for message in UNLOADABLE.values())
