import subprocess
import sys
from pathlib import Path

import pytest

import corpora_tools
import morphgram

PROGRAM = """
import corpora_tools
import morphgram as mg

mg.load("pcfg").parse("teacher")
mg.scroe(1, 2, 3)
mg.parse("teacher", k="two")
mg.load("mgl").wug("spling")
corpora_tools.read_pairs("pairs.tsv")[0].word
"""


@pytest.mark.parametrize("package", [morphgram, corpora_tools])
def test_every_public_name_loads(package):
    assert len(package.__all__) > 30
    assert all(callable(getattr(package, name)) for name in package.__all__)


def test_a_type_checker_finds_misuse_of_the_api():
    pytest.importorskip("mypy", reason="mypy comes with the lint extra")
    command = [sys.executable, "-m", "mypy", "--config-file=", "--follow-imports=silent"]
    command += ["--ignore-missing-imports", "-c", PROGRAM]
    found = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    faulty = [line.split(":")[1] for line in found.stdout.splitlines() if ": error:" in line]
    assert faulty == ["6", "7", "9"], found.stdout
