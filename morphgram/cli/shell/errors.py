"""Turns errors into messages, so that the session goes on."""

import contextlib
from collections.abc import Iterator

import click

from corpora_tools.errors import MorphgramError


class Errors:
    is_muted = False

    @contextlib.contextmanager
    def reported(self) -> Iterator[None]:
        try:
            yield
        except click.exceptions.Exit:
            pass  # how click ends --help
        except BrokenPipeError:
            raise  # nobody is reading any more
        except Exception as error:
            if not self.is_muted:
                click.echo(f"{click.style('Error:', fg='red')} {_message(error)}", err=True)


def _message(error: Exception) -> str:
    if isinstance(error, click.ClickException):
        return error.format_message()
    return str(error) if isinstance(error, MorphgramError | OSError) else repr(error)
