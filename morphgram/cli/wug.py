"""`morphgram wug`: inflect novel words, or score given forms of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from corpora_tools.errors import OptionError
from morphgram.arrays.table import Table
from morphgram.cli import options, output

if TYPE_CHECKING:
    from morphgram.models.pair import PairModel


@click.command("wug")
@click.argument("bases", nargs=-1, metavar="[BASE]...")
@options.word_file
@click.option("--pairs", metavar="FILE", help="Score these base and derived forms instead.")
@options.model
@options.preset
@click.option("-k", type=click.IntRange(min=1), help="Only the k best forms.  [default: all]")
@click.option(
    "--statistic",
    metavar="NAME",
    help="What ranks the rules: scope, hits, raw or adjusted, with -type or -token; or type-token; "
    "or length.  [default: adjusted-type]",
)
@click.option("--explain", is_flag=True, help="Add each rule's supporting words and exceptions.")
@click.option("--words", type=click.IntRange(min=1), default=10, help="How many --explain lists.")
@options.jobs
@options.encoding
@options.output_format
def command(
    bases: tuple[str, ...],
    word_file: str | None,
    pairs: str | None,
    model: str | None,
    preset: str | None,
    k: int | None,
    statistic: str | None,
    explain: bool,
    words: int,
    jobs: int | None,
    encoding: str | None,
    output_format: str | None,
) -> None:
    """Inflect novel words, and score each form.

    The English default gives past tenses, from spelling (spling), IPA (/splɪŋ/) or ARPAbet.
    """
    import corpora_tools
    from corpora_tools.readers.pairs import read_bases
    from morphgram.api import parallel
    from morphgram.api.loading import resolve
    from morphgram.api.wugs import wug_table
    from morphgram.models.pair import PairModel

    if pairs and (bases or word_file or k):
        raise OptionError("--pairs scores the pairs in its file, so it takes no bases, -i or -k")
    if not (pairs or bases or word_file):
        raise click.UsageError("Give some words, or a file of them with -i (- is standard input).")
    found = resolve(model, PairModel, "mgl", preset)
    settings = {"statistic": statistic, "words": words if explain else None}

    def tables(function: Any, rows: Iterable[Any], **more: Any) -> Iterator[Table]:
        return parallel.tables(function, parallel.batches(rows), found, jobs, **settings, **more)

    parts = [tables(wug_table, bases, k=k)] if bases else []
    if pairs:
        rows = corpora_tools.read_pairs(pairs, encoding=encoding)
        sound = found.is_in_sound((row.base, row.derived) for row in rows)
        parts.append(tables(_pair_table, rows, sound=sound))
    if word_file:
        texts = read_bases(word_file, encoding=encoding)
        parts.append(tables(wug_table, texts, k=k, sound=found.is_in_sound([t] for t in texts)))
    output.write(chain(*parts), output_format, [found])


def _pair_table(pairs: list[Any], model: PairModel, **settings: Any) -> Table:
    return model.pair_table(pairs, strict=False, **settings)
