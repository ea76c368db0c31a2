"""The interactive prompt. Like the command line, whose commands it runs, it only calls the API."""

from morphgram.cli.shell.start import command

__all__ = ["command"]
