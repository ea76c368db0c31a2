"""The shell's answers, and drawings of trees against NLTK's."""

import os
import subprocess
import sys
import time

from harness import Row, command_seconds, cpu_seconds, report

WORDS = [
    *("unlockable", "unblickable", "devourness", "readize", "antidisestablishmentarianism"),
    *("re+happy+ness", "overgeneralizations", "xqzt", "counterrevolutionaries", "mimsiest"),
]
STEMS = ["spling", "gleed", "/splɪŋ/", "/fɹoʊ/", "bize", "overthrink"]

# Times each line once, in a new process and just as the prompt would meet it.
SLOWEST_ANSWER = """
import gc, sys, time
from morphgram.cli.shell.start import open_session

session = open_session(sys.argv[1].split())
session.warm_up()
gc.freeze()
times = []
for line in sys.argv[2:]:
    start = time.process_time()
    session.answer(line)
    times.append(time.process_time() - start)
print(max(times), file=sys.stderr)
"""


def slowest_answer(models, lines):
    command = [sys.executable, "-c", SLOWEST_ANSWER, models, *lines]
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    assert "Error" not in done.stderr, done.stderr
    return float(done.stderr.split()[-1])


def terminal_seconds():
    """Wall time from Enter to the last line of the answer, on a pseudo-terminal: the slowest."""
    import pexpect

    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    child = pexpect.spawn(
        sys.executable, ["-m", "morphgram", "shell"], env=environment, timeout=600
    )
    child.delaybeforesend, times = None, []
    for word in WORDS:
        child.expect_exact("pcfg>")
        start = time.perf_counter()
        child.send(word + "\r")
        child.expect(r"slor.*\r\n.+\r\n")
        times.append(time.perf_counter() - start)
    child.close(force=True)
    return max(times)


def rows():
    for job, models, lines in [
        ("a word", "pcfg", WORDS),
        ("a word, fragment grammar", "fragment", WORDS),
        ("a word, five models", "pcfg hmm character syllable morpheme", WORDS),
        (":explain", "pcfg", [f":explain {word}" for word in WORDS]),
        (":wug", "pcfg", [f":wug {stem}" for stem in STEMS]),
        (":show", "pcfg", [":show", ":show --sort count", ":show --where count>100"]),
    ]:
        size = f"slowest of {len(lines)}"
        yield Row(f"Shell answer: {job}", "command", size, slowest_answer(models, lines))
    size = f"slowest of {len(WORDS)}"
    yield Row("Shell answer: a word, wall time on a terminal", "command", size, terminal_seconds())
    drawn = command_seconds("parse", "unlockable", "-k", 3, "--format", "tree")
    yield Row("Parse and draw", "command", "1 word", drawn)

    from nltk.tree import TreePrettyPrinter

    from corpora_tools import english
    from morphgram.display.trees import tree_svg, tree_text

    trees = [entry.tree for entry in english.entries()[::50]]
    for job, ours, theirs in [
        ("Draw trees as text", tree_text, lambda t: TreePrettyPrinter(t).text(unicodelines=True)),
        ("Draw trees as SVG", tree_svg, lambda t: TreePrettyPrinter(t).svg()),
    ]:
        for some in trees[-1:], trees[::10], trees:
            seconds, peer = (cpu_seconds(lambda f=f, t=some: [*map(f, t)]) for f in (ours, theirs))
            size = f"{len(some):,} tree{'s' * (len(some) > 1)}"
            yield Row(job, "API loop", size, seconds, "NLTK TreePrettyPrinter", peer)


if __name__ == "__main__":
    report(rows())
