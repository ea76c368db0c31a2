"""The program on a real pseudo-terminal."""

import os
import sys

import pexpect
import pytest

import morphgram as mg
from corpora_tools.io.files import cache_dir

UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"


@pytest.fixture
def start(tmp_path):
    children = []
    # The history is the test's own, and the compiled kernels are not.
    (cache_dir() / "kernels").mkdir(exist_ok=True)
    (tmp_path / "kernels").symlink_to(cache_dir() / "kernels")

    def spawn(line):
        # This terminal cannot answer a request for the position of its cursor.
        settings = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "MORPHGRAM_CACHE": str(tmp_path)}
        arguments, environment = ["-m", "morphgram", *line.split()], os.environ | settings
        children.append(
            pexpect.spawn(sys.executable, arguments, env=environment, encoding="utf-8", timeout=120)
        )
        return children[-1]

    yield spawn
    for child in children:
        child.close(force=True)


def press(child, keys, *expected):
    child.send(keys)
    for text in expected:
        child.expect_exact(text)


def test_a_conversation_and_its_history(start, tmp_path):
    slor = {model: f"{mg.score('unlockable', model).slor[0]:.3f}" for model in "gb"}
    child = start("shell -m g")
    press(child, "", ":help", "g>")
    press(child, "unlockable\r", "┴", "un  lock  able", "posterior", slor["g"], "g>")
    press(child, ":dance\r", "Error:", "g>")
    press(child, "abandoned", "abandoned")
    press(child, CTRL_C, "g>")
    press(child, ":com\t", "pare")
    press(child, " b\r", slor["g"], slor["b"], "g b>")
    press(child, ":wug spling -m r\r", "splung", "g b>")
    press(child, CTRL_D)
    child.expect(pexpect.EOF)
    assert child.wait() == 0
    assert (tmp_path / "shell-history").stat().st_mode & 0o077 == 0

    child = start("shell -m b")
    press(child, "", "b>")
    press(child, UP, "spling")
    press(child, "\r", "splung", "b>")
    press(child, ":quit\r")
    child.expect(pexpect.EOF)
    assert child.wait() == 0


def test_parse_draws_on_a_terminal_and_not_in_a_pipe(start, run):
    assert "  V    │\r\n  │    │\r\nteach  er\r\n" in start("parse teacher -m g").read()
    assert "\t(N (V teach) er)\t" in run("parse", "teacher", "-m", "g").stdout
