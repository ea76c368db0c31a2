"""The session on a terminal: line editing, history and completion."""

import contextlib
import gc
from collections.abc import Iterable, Iterator
from itertools import islice

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.output import create_output

import morphgram
from corpora_tools.errors import MorphgramError
from corpora_tools.io.files import cache_dir
from morphgram.cli.shell import syntax
from morphgram.cli.shell.session import Session
from morphgram.models.registry import kinds

_MOST_COMPLETIONS = 200


def converse(session: Session) -> None:
    """Prompts until :quit or Ctrl-D. Ctrl-C abandons only the line or the answer at hand."""
    prompt: PromptSession[str] = PromptSession(
        history=_history(),
        completer=LineCompleter(session),
        complete_while_typing=False,
        reserve_space_for_menu=4,
        output=create_output(always_prefer_tty=True),
    )
    greeting = f"morphgram {morphgram.__version__}. Type a word, or :help. Ctrl-D leaves."
    click.echo(greeting, err=True)
    warmed: list[str] = []
    while True:
        try:
            if warmed != session.names:
                warmed = session.names
                session.warm_up()
                # A full collection would walk every loaded model, in the middle of some answer.
                gc.freeze()
            if not session.answer(prompt.prompt([("bold", f"{' '.join(session.names)}> ")])):
                return
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _history() -> History:
    path = cache_dir() / "shell-history"
    try:
        # Only its owner may read what was typed.
        path.touch(mode=0o600)
        path.open("a").close()
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)


class LineCompleter(Completer):
    """Completes commands, options, models, files, and the current model's morphemes."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        *before, typed = document.text_before_cursor.lstrip().split(" ")
        with contextlib.suppress(MorphgramError):
            yield from islice(self._completions(before, typed, event), _MOST_COMPLETIONS)

    def _completions(
        self, before: list[str], typed: str, event: CompleteEvent
    ) -> Iterator[Completion]:
        is_command = (before or [typed])[0].startswith(":")
        if is_command and not before:
            for name, usage in syntax.COMMANDS.items():
                if f":{name}".startswith(typed):
                    yield Completion(f":{name}", -len(typed), display_meta=usage.purpose)
            return
        name = syntax.command_named(before[0][1:]) if is_command else ""
        parameters = (
            self.session.command_line.command(name).params if name in syntax.BORROWED else []
        )
        options = {flag: each for each in parameters for flag in each.opts if flag[0] == "-"}
        option = options.get(before[-1]) if before else None
        if option is not None and isinstance(option.type, click.Choice):
            yield from _starting(typed, option.type.choices)
        elif options and typed.startswith("-"):
            yield from _starting(typed, options)
        elif name == "help":
            yield from _starting(typed, syntax.COMMANDS)
        elif option is not None and option.name in ("word_file", "pairs"):
            yield from _paths(typed, event)
        elif name in ("model", "compare", "show") or option is options.get("-m", False):
            yield from _starting(typed, kinds())
            yield from _paths(typed, event)
        elif morpheme := typed.rpartition("+")[2]:
            model = self.session.shelf.get(self.session.names[0])
            if hasattr(model, "vocabulary"):
                yield from _starting(morpheme, model.vocabulary.forms)


def _starting(typed: str, choices: Iterable[str]) -> Iterator[Completion]:
    return (Completion(c, -len(typed)) for c in sorted(c for c in choices if c.startswith(typed)))


def _paths(typed: str, event: CompleteEvent) -> Iterable[Completion]:
    return PathCompleter(expanduser=True).get_completions(Document(typed), event)
