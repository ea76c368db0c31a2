"""What can be typed at the prompt."""

import re
from typing import NamedTuple

from corpora_tools.errors import OptionError


class Usage(NamedTuple):
    arguments: str
    purpose: str


# Commands of the command line, which take the same options here.
BORROWED = {
    "explain": Usage("[WORD]...", "What each rule costs, and why a word is ill-formed"),
    "surprisal": Usage("[WORD]...", "The surprisal of each morpheme"),
    "parse": Usage("[WORD]...", "Trees alone; --format svg or forest for a paper"),
    "score": Usage("[WORD]...", "Scores alone, with every column"),
    "judge": Usage("[WORD]...", "How acceptable people will find a word, and why"),
    "wug": Usage("[BASE]...", "Inflect a novel stem: spling, or /splɪŋ/"),
    "sample": Usage("", "Random words"),
    "show": Usage("[MODEL]", "A model's first rules"),
}
COMMANDS = {
    "model": Usage("[MODEL]...", "Switch to these models; with none, list them"),
    "compare": Usage("MODEL...", "Add models beside the current ones"),
    "k": Usage("N", "Draw up to N trees for a word"),
    **BORROWED,
    "help": Usage("[COMMAND]", "This list, or a command's options"),
    "quit": Usage("", "Leave; so does Ctrl-D"),
}

# Unlike in a POSIX shell, an apostrophe or a backslash within a word is part of it.
_TOKEN = re.compile(r"""("[^"]*"|'[^']*'|/[^/]*/)(?!\S)|\(.*\)(?!\S)|\S+(?:\s+\+\s+\S+)*""")
MAX_LINE = 10_000


def tokens(line: str) -> list[str]:
    """Splits at spaces, but not within quotes, /s l æ ʃ ɪ z/, a bracketed tree or `un + do`."""
    if len(line) > MAX_LINE:
        raise OptionError(f"the line is longer than the limit of {MAX_LINE:,} characters")
    return [
        match[0][1:-1] if match[1] and match[0][0] != "/" else match[0]
        for match in _TOKEN.finditer(line)
    ]


def command_named(typed: str) -> str:
    """The command with this name, or the only one that starts so."""
    name = {"exit": "quit", "models": "model", "?": "help"}.get(typed.lower(), typed.lower())
    found = [name] if name in COMMANDS else [each for each in COMMANDS if each.startswith(name)]
    if len(found) != 1:
        choices = ", ".join(f":{each}" for each in found or COMMANDS)
        problem = "could be any of" if found else "is no command; there are"
        raise OptionError(f":{typed} {problem} {choices}")
    return found[0]


def overview() -> str:
    rows = {
        "WORD...": "Trees and scores; + fixes the morphemes: un+lock+able",
        "TREE": "Draw and explain it: (N (V devour) ness)",
        **{f":{name} {usage.arguments}": usage.purpose for name, usage in COMMANDS.items()},
    }
    listed = "".join(f"  {typed:<22}{purpose}\n" for typed, purpose in rows.items())
    return (
        f"{listed}\n"
        "A command with no words takes the last ones. Its first letters are enough.\n"
        "Tab completes, the arrow keys recall earlier lines, and Ctrl-R searches them."
    )
