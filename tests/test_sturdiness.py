"""Ctrl-C, full disks, closed pipes, damaged caches and hash seeds, in real processes."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import morphgram as mg
from morphgram.api import english, loading
from morphgram.models import snapshot

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and devices")

TESTS = Path(__file__).parent
# Runs the command line with `sample` replaced by the function `job` of the script before it.
AS_COMMAND = """
import morphgram.cli.sample
morphgram.cli.sample.command.callback = lambda **options: job()
morphgram.cli.main(["sample"])
"""
KERNEL = """
import logging, sys
from morphgram.arrays.kernels import compile_from_now_on, kernel
compile_from_now_on()
logging.basicConfig(level=logging.INFO, format="%(message)s")

@kernel
def double(x):
    return 2 * x

print(double(eval(sys.argv[1])))
"""
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))\n"


def start(*arguments, stdout=subprocess.PIPE, **environment):
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def finish(process, seconds=300):
    try:
        output, notices = process.communicate(timeout=seconds)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    assert "Traceback" not in notices
    assert "Exception ignored" not in notices
    return output, notices


@pytest.fixture
def script(tmp_path):
    def run(code, *arguments, **environment):
        path = tmp_path / "script.py"
        if not path.exists() or path.read_text() != code:
            path.write_text(code)
        return start(path, *arguments, **{"MORPHGRAM_CACHE": tmp_path / "cache"} | environment)

    return run


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_damaged_kernel_is_compiled_again_and_mended(script, tmp_path):
    assert finish(script(KERNEL, 2)) == ("4\n", "First run: compiling. Later runs use the cache.\n")
    (path,) = files_in(tmp_path / "cache")
    path.write_bytes(path.read_bytes()[:-100])
    assert finish(script(KERNEL, 2))[0] == "4\n"
    assert finish(script(KERNEL, 2)) == ("4\n", "")


def test_two_first_runs_keep_each_others_kernels(script, tmp_path):
    runs = [script(KERNEL, 2), script(KERNEL, 0.25)]
    assert [finish(run)[0] for run in runs] == ["4\n", "0.5\n"]
    assert len(files_in(tmp_path / "cache")) == 2
    assert finish(script(KERNEL, 0.25)) == ("0.5\n", "")


def test_a_full_cache_costs_only_a_warning(script, tmp_path):
    output, notices = finish(script(FULL_DISK + KERNEL, 2))
    assert (output, files_in(tmp_path / "cache")) == ("4\n", [])
    assert "is full or cannot be written" in notices


def test_a_cache_that_cannot_be_made_is_done_without(script, tmp_path):
    assert finish(script(KERNEL, 2, MORPHGRAM_CACHE=tmp_path / "script.py" / "cache"))[0] == "4\n"


def test_a_damaged_english_model_is_built_again(tmp_path, monkeypatch):
    small = mg.train("character", ["(N cat)"])
    monkeypatch.setattr(english, "cache_dir", lambda: tmp_path)
    monkeypatch.setattr(english, "fit_english", lambda cls, preset: small.with_settings())
    mg.load("character")
    (path,) = files_in(tmp_path)
    path.write_bytes(small.to_bytes()[:200])
    assert mg.load("character").to_bytes() == small.to_bytes()
    assert snapshot.load(path, type(small)).to_bytes() == small.to_bytes()


def test_a_default_stays_open_but_is_never_the_users():
    kept = loading.resolve(None, mg.WordModel, "pcfg")
    assert loading.resolve("pcfg", mg.WordModel, "pcfg") is kept
    assert mg.load("pcfg") is not kept


def test_a_full_disk_keeps_the_old_file(script, tmp_path):
    (tmp_path / "out").mkdir()
    (old := tmp_path / "out" / "trees.tsv").write_text("old")
    (tmp_path / "trees.txt").write_text("".join(f"(N cat{'s' * n})\n" for n in range(50)))
    code = FULL_DISK + "from morphgram.cli import main; main()"
    process = script(code, "convert", tmp_path / "trees.txt", "-o", old)
    assert "cannot be written" in finish(process)[1]
    assert (process.returncode, files_in(old.parent), old.read_text()) == (1, [old], "old")


@pytest.mark.parametrize("output_format", ["tsv", "json"])
def test_output_that_cannot_be_written(output_format, tmp_path):
    (grammar := tmp_path / "small.grammar").write_text("N -> 'cat' [1.0]")
    command = "-m", "morphgram", "show", grammar, "--format", output_format
    reader, writer = os.pipe()
    os.close(reader)
    with open("/dev/full", "w") as full, open(writer, "w") as closed:
        runs = [start(*command, stdout=file, PYTHONUNBUFFERED="") for file in (full, closed)]
    notices = [finish(run)[1] for run in runs]
    assert notices == ["Error: [Errno 28] No space left on device\n", ""]
    assert [run.returncode for run in runs] == [1, 1]


INTERRUPTED = {
    "compiling": """
from numba.core import event
from morphgram.arrays.kernels import compile_from_now_on, kernel
compile_from_now_on()

class Pause(event.Listener):
    def on_start(self, started):
        print("ready", flush=True)
        __import__("time").sleep(600)
    on_end = on_start

def job():
    event.register("numba:run_pass", Pause())
    kernel(lambda: 1)()
""",
    "in a kernel": """
from morphgram.arrays.kernels import compile_from_now_on, kernel
compile_from_now_on()

@kernel
def spin(x):
    while x > 0:
        x = x % 7 + 1.5
    return x

def job():
    spin(0.0)
    print("ready", flush=True)
    spin(1.0)
""",
    "writing": """
import os, time
from corpora_tools.io.files import atomic_write

def job():
    os.fsync = lambda file: (print("ready", flush=True), time.sleep(600))
    with atomic_write(__file__ + ".out") as file:
        file.write(b"half")
""",
    "with workers": """
import time
from morphgram.api import parallel

def job():
    for _ in parallel.run(time.sleep, [(0,), (600,)], jobs=3):
        print("ready", flush=True)
""",
}


@pytest.mark.parametrize("moment", INTERRUPTED)
def test_ctrl_c_ends_everything_quietly(moment, script, tmp_path):
    process = script(INTERRUPTED[moment] + AS_COMMAND)
    assert process.stdout.readline() == "ready\n"
    time.sleep(0.1)
    os.killpg(process.pid, signal.SIGINT)
    # A worker that lived on would hold the pipes open.
    notices = finish(process, 60)[1]
    assert notices in ("", "First run: compiling. Later runs use the cache.\n")
    assert process.returncode in (-signal.SIGINT, 128 + signal.SIGINT)
    assert [p.name for p in files_in(tmp_path) if "kernels" not in p.parts] == ["script.py"]


EVERY_OUTPUT = """
import os, pathlib, sys
from damaged_models import KINDS, trained
from simulated_study import simulate
import morphgram as mg
from morphgram.cli import main

os.chdir(sys.argv[1])
here = pathlib.Path()
for kind in KINDS:
    model = trained(kind, here)
    model.save(f"{kind}.mgm")
    if hasattr(model, "sample"):
        mg.sample(20, model, seed=1).to_csv(f"{kind}.csv")
trials, items = simulate()
mg.save_report(mg.evaluate_ratings(trials, items, predictors=["good", "fair"]), "report.html")
for command in [
    "convert trees.tsv -o converted.tsv",
    "convert trees.tsv -o converted.xlsx",
    "stimuli -n 24 --seed 1 -o study",
]:
    main(command.split(), standalone_mode=False)
"""


def test_the_hash_seed_changes_no_byte(tmp_path):
    outputs = []
    for seed in ("1", "2"):
        (folder := tmp_path / seed).mkdir()
        process = start("-c", EVERY_OUTPUT, folder, PYTHONHASHSEED=seed, PYTHONPATH=TESTS)
        printed = {"printed": finish(process)[0]}
        outputs.append(printed | {p.relative_to(folder): p.read_bytes() for p in files_in(folder)})
    assert len(outputs[0]) > 22
    assert [name for name, content in outputs[0].items() if content != outputs[1][name]] == []


@pytest.mark.parametrize(
    ("name", "matters"),
    [
        ("morphgram/arrays/symbols.py", True),
        ("morphgram/phonology/ipa.py", True),
        ("corpora_tools/grammars/features/ipa.tsv", True),
        ("morphgram/display/report.py", False),
        ("morphgram/__pycache__/symbols.pyc", False),
    ],
)
def test_what_makes_an_english_model_stale(name, matters, tmp_path, monkeypatch):
    monkeypatch.setattr(english, "_PACKAGES", tmp_path)
    monkeypatch.setattr(english, "_own_checksums", english._own_checksums.__wrapped__)
    (path := tmp_path / name).parent.mkdir(parents=True)
    path.write_text("old")
    before = english._fingerprint(mg.WordModel)
    path.write_text("newer")
    assert (english._fingerprint(mg.WordModel) != before) == matters
