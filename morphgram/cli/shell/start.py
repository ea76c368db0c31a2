"""`morphgram shell`."""

from __future__ import annotations

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from morphgram.cli import options, output

if TYPE_CHECKING:
    from morphgram.cli.shell.session import Session


@click.command("shell")
@options.models
@options.preset
@click.option(
    "-k", type=click.IntRange(min=1), default=3, help="How many trees to draw for a word."
)
@click.option("--encoding", default="utf-8-sig", show_default="UTF-8", help="That of a pipe.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "tsv", "csv", "json"], case_sensitive=False),
    help="Answer with tables in this format, and no drawings.",
)
def command(
    models: tuple[str, ...], preset: str | None, k: int, encoding: str, output_format: str | None
) -> None:
    """Type words, and see their trees and scores.

    Lines may also come from a pipe. Type :help for the commands.
    """
    if sys.stdin is None:
        raise click.UsageError("standard input is closed, so there is nothing to read")
    if sys.stdin.isatty():
        from morphgram.cli.shell.prompt import converse

        converse(open_session(models, preset, k, output_format))
        return
    try:
        lines = click.open_file("-", encoding=encoding, errors="surrogateescape")
    except LookupError:
        raise click.BadParameter(f"{encoding!r} is no encoding", param_hint="--encoding") from None
    session = open_session(models, preset, k, output_format)
    for line in lines:
        if not session.answer(line):
            break


def open_session(*settings: Any, **named: Any) -> Session:
    from morphgram.cli.shell.session import CommandLine, Session

    lent = CommandLine(lambda name: import_module(f"morphgram.cli.{name}").command, output.write)
    return Session(lent, *settings, **named)
