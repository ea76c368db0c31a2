import io
import os
import pickle
import subprocess
import sys

import joblib
import pytest

import morphgram as mg
from morphgram.api import parallel
from morphgram.api.explanation import explain
from morphgram.api.reestimation import reestimate
from morphgram.api.surprisal import surprisal
from morphgram.api.wugs import wug
from morphgram.evaluation.perplexity import cross_validate, perplexity

ROOTS = ["kind", "dark", "sad", "odd", "calm"]
TREES = [shape.format(r) for r in ROOTS for shape in ("(A {})", "(N (A {}) ness)", "(A un (A {}))")]
WORDS = [f"{p}{root}{s}" for p in ("", "un") for root in [*ROOTS, "wug"] for s in ("", "+ness")]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(parallel, "BATCH_SIZE", 7)


def results(jobs):
    grammar, hmm = mg.train("pcfg", TREES), mg.train("hmm", TREES)
    rules = mg.train("mgl", [(root, root + "ed") for root in ROOTS])
    reestimated = reestimate(WORDS, grammar, iterations=2, jobs=jobs)
    frames = [
        mg.score([*WORDS, ""], [grammar, hmm], jobs=jobs),
        mg.parse(WORDS, grammar, k=2, jobs=jobs),
        wug([word.replace("+", "") for word in WORDS], rules, jobs=jobs),
        explain(WORDS, grammar, jobs=jobs),
        surprisal(WORDS, grammar, jobs=jobs),
        perplexity(WORDS, [grammar, hmm], jobs=jobs),
        cross_validate("morpheme", TREES, order=[1, 2], folds=3, jobs=jobs),
        reestimated.history,
    ]
    return [frame.to_csv() for frame in frames], reestimated.model.to_bytes()


def test_processes_give_the_same_results():
    assert os.getpid() not in parallel.run(os.getpid, [()] * 3, jobs=2)
    assert results(2) == results(1)


def test_a_dask_cluster_gives_the_same_results():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    # Without this, the scheduler still serves health checks on a fixed port.
    local["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        assert set(parallel.run(os.getpid, [()] * 4)) <= set(client.run(os.getpid).values())
        found = results(None)
    assert found == results(1)


def test_a_reader_may_stop_early(recwarn):
    results = parallel.run(abs, [(-n,) for n in range(50)], jobs=2)
    assert next(results) == 0
    results.close()
    assert not recwarn.list


def test_batches_change_nothing():
    grammar = mg.train("pcfg", TREES)
    whole = grammar.parse_table(WORDS, 2)
    assert mg.parse(iter(WORDS), grammar, k=2).tree.tolist() == whole["tree"].tolist()


def test_a_model_travels_as_its_file():
    grammar = mg.load("N -> 'cat'")
    sent = pickle.dumps(parallel._Parcel(grammar))
    assert grammar.to_bytes() in sent
    assert pickle.loads(sent).models.name == "grammar"


def test_errors_in_workers_reach_the_caller():
    with pytest.raises(mg.InputError, match="no category 'Q'"):
        explain([*WORDS, "(Q dark)"], mg.train("pcfg", TREES), jobs=2)
    with pytest.raises(mg.OptionError, match="jobs"):
        mg.parse("dark", mg.train("pcfg", TREES), jobs=0)


@pytest.mark.parametrize(("is_terminal", "delay"), [(True, 0), (True, 60), (False, 0)])
def test_only_long_work_on_a_terminal_shows_progress(monkeypatch, is_terminal, delay):
    class Stream(io.StringIO):
        def isatty(self):
            return is_terminal

    monkeypatch.setattr(sys, "stderr", Stream())
    monkeypatch.setattr("corpora_tools.io.progress.SECONDS_BEFORE_PROGRESS", delay)
    assert list(parallel.with_progress("abc", "folds", 3)) == ["a", "b", "c"]
    assert ("2/3" in sys.stderr.getvalue()) == (is_terminal and not delay)


def test_plain_scoring_loads_none_of_the_tools(tmp_path):
    mg.train("pcfg", TREES).save(tmp_path / "my.mgm")
    script = (
        "import sys; from morphgram.cli import main\n"
        "for name in ('score', 'parse'):\n"
        "    main([name, 'dark', '-m', 'my.mgm'], standalone_mode=False)\n"
        "print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True
    )
    tools = {
        "joblib",
        "tqdm",
        "lark",
        "morphgram.formalisms.pcfg.reader",
        "morphgram.chart.prefixes",
    }
    assert not tools & set(done.stdout.decode().split())


def test_rules_load_no_compiler():
    code = "import sys, morphgram as mg; mg.train('mgl', [('a', 'as')]).wug_table('ba')"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'numba' not in sys.modules"], check=True)
