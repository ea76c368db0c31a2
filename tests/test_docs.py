"""Runs the examples of each page, in order, in a folder of its own.

`sh` and `python` blocks must run. `console` and `pycon` blocks must also print what they show,
where `...` stands for anything. `text` blocks need a download or an extra, and are not run.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|console|python|pycon)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# A command goes on after a backslash, and its output lasts until the next prompt.
EXCHANGE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def on_a_terminal(command):
    """What a command prints to a terminal of 120 columns, less its colours and its notices."""
    shown, status = pexpect.run(
        shlex.join(["bash", "-e", "-c", f"exec 2> notices.log; {command}"]),
        withexitstatus=True,
        encoding="utf-8",
        dimensions=(50, 120),
        env=os.environ | {"COLUMNS": "120"},
        timeout=600,
    )
    assert status == 0, f"{command}\n{Path('notices.log').read_text('utf-8')}"
    return re.sub(r"\x1b\[[\d;]*m|\r", "", shown)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    namespace = {"__name__": "__main__"}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "sh":
            shell = ["bash", "-e", "-c", code]
            done = subprocess.run(shell, stdin=subprocess.DEVNULL, capture_output=True, text=True)
            assert done.returncode == 0, f"{code}\n{done.stderr}"
        elif language == "console":
            assert code.startswith("$ ")
            for command, expected in EXCHANGE.findall(code):
                shown = on_a_terminal(command)
                assert doctest.OutputChecker().check_output(expected, shown, LOOSELY), shown
        elif language == "python":
            exec(compile(code, page.name, "exec"), namespace)
        else:
            test = doctest.DocTestParser().get_doctest(code, namespace, page.name, page.name, 0)
            runner = doctest.DocTestRunner(optionflags=LOOSELY)
            assert runner.run(test, clear_globs=False).failed == 0
            namespace.update(test.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
