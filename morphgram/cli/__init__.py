"""The command line. Each command is the object `command` in the module of its name."""

import atexit
import errno
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

import morphgram
from corpora_tools.errors import MorphgramError
from corpora_tools.io import interrupts
from corpora_tools.io.files import inputs_protected


def refuse_repeats(command: click.Command, arguments: list[str]) -> None:
    """click would keep the last value of an option that takes only one, and drop the others."""
    if isinstance(command, click.Group):
        return
    context = click.Context(command, resilient_parsing=True, ignore_unknown_options=True)
    _, _, given = command.make_parser(context).parse_args(list(arguments))
    for option in given:
        takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
        if takes_one and given.count(option) > 1:
            raise click.UsageError(f"{'/'.join(option.opts)} takes one value, and is given twice.")


class StrictGroup(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[Any, Any, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            refuse_repeats(command, rest)
        return name, command, rest


class LazyGroup(StrictGroup):
    """Imports a command's module only when that command is wanted."""

    def __init__(self, *args: Any, modules: str, names: Sequence[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.modules, self.names = modules, names

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Results are written as UTF-8, but help goes out in the console's encoding, IPA and all.
        if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
            sys.stdout.reconfigure(errors="backslashreplace")
        return super().main(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.names:
            return None
        return import_module(self.modules.format(cmd_name)).command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                _flush_output()
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)
        except MorphgramError as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException("out of memory") from error
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click ends quietly on a closed pipe
            raise click.ClickException(str(error)) from error


def _flush_output() -> None:
    """Left until exit, a full disk or a closed pipe would be reported in Python's own words."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(self.format(record), file=sys.stderr)


_NOTICES = _Notices()


@click.group(
    cls=LazyGroup,
    modules="morphgram.cli.{}",
    names=[
        *("parse", "score", "judge", "explain", "surprisal", "wug", "sample"),
        *("train", "reestimate", "show", "convert", "datasets", "stimuli", "evaluate"),
        *("benchmark", "shell"),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(morphgram.__version__, prog_name="morphgram")
@click.pass_context
def main(context: click.Context) -> None:
    """Build probabilistic grammars of words, score novel words, and test the scores on ratings."""
    if context.invoked_subcommand != "shell":  # there, Ctrl-C cancels only the line
        context.with_resource(interrupts.end_at_once())
    context.with_resource(inputs_protected())
    # Libraries leave many objects and little garbage: looking for it would slow every command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for package in ("morphgram", "corpora_tools"):
        logging.getLogger(package).addHandler(_NOTICES)
        logging.getLogger(package).setLevel(logging.INFO)
