"""Options that several commands share."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import click

import corpora_tools
from corpora_tools.datasets.catalogue import is_dataset
from corpora_tools.io.files import Document
from corpora_tools.readers.given import given_words
from morphgram.api import parallel

output_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "tsv", "csv", "json"], case_sensitive=False),
    help="[default: table on a terminal, tsv in a pipe]",
)
encoding = click.option("--encoding", help="The encoding of the input, if it is misread.")
word_file = click.option(
    "-i",
    "--input",
    "word_file",
    metavar="FILE",
    help="Words, one a line or in a table; - is standard input.",
)
model = click.option(
    "-m", "--model", metavar="MODEL", help="A model file or a built-in name.  [default: English]"
)
models = click.option(
    "-m",
    "--model",
    "models",
    metavar="MODEL",
    multiple=True,
    help="A model file or a built-in name; repeat it to compare.  [default: English]",
)
preset = click.option("--preset", help="Use the built-in models as a paper set them up.")
jobs = click.option(
    "-j", "--jobs", type=int, metavar="N", help="Worker processes; -1 is every core.  [default: 1]"
)


def word_batches(
    words: Iterable[str], path: str | None, encoding: str | None, rows_per_word: int = 1
) -> Iterator[list[Any]]:
    """The words of the arguments and then of the file, in batches. There is always a first one."""
    if not words and path is None:
        raise click.UsageError("Give some words, or a file of them with -i (- is standard input).")
    stream = chain(words, _listed(path, encoding) if path else ())
    return parallel.batches(stream, rows_per_word)


def _listed(path: str | Document, encoding: str | None) -> Iterable[Any]:
    if isinstance(path, str) and is_dataset(path):
        return corpora_tools.read_words(path)
    return given_words(path if isinstance(path, Document) else Document(path, encoding))
