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
@click.option("--cell", metavar="FEATURES", help="A cell of the paradigm.  [default: all]")
@click.option("--cue", "cues", metavar="NAME=VALUE", multiple=True, help="Such as gender=f.")
@click.option(
    "--statistic",
    metavar="NAME",
    help="What the score is. For mgl, which this makes the default: scope, hits, raw or adjusted, "
    "with -type or -token; or type-token; or length.",
)
@click.option("--explain", is_flag=True, help="Add what speaks for each form, and what against.")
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
    cell: str | None,
    cues: tuple[str, ...],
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
    from corpora_tools.readers.pairs import base_text, read_asked
    from morphgram.api import parallel
    from morphgram.api.loading import resolve
    from morphgram.api.wugs import default_kind, wug_table
    from morphgram.models.pair import PairModel

    if pairs and (bases or word_file or k):
        raise OptionError("--pairs scores the pairs in its file, so it takes no bases, -i or -k")
    if not (pairs or bases or word_file):
        raise click.UsageError("Give some words, or a file of them with -i (- is standard input).")
    cue = {name.strip(): value for name, _, value in (each.partition("=") for each in cues)}
    if len(cue) < len(cues) or not all(cue.values()):
        raise OptionError("give each cue once, with its value, as in --cue gender=f")
    found = resolve(model, PairModel, default_kind(statistic, preset), preset)
    settings = {"statistic": statistic, "words": words if explain else None}
    each_gives = 1 if pairs or cell else len(found.cells_and_cues.cells)

    def tables(function: Any, rows: Iterable[Any], **more: Any) -> Iterator[Table]:
        batches = parallel.batches(rows, each_gives)
        return parallel.tables(
            function, batches, found, jobs, **settings, cell=cell, cue=cue, **more
        )

    parts = [tables(wug_table, bases, k=k)] if bases else []
    if pairs:
        rows = corpora_tools.read_pairs(pairs, encoding=encoding)
        sound = found.is_in_sound((row.base, row.derived) for row in rows)
        parts.append(tables(_pair_table, rows, sound=sound))
    if word_file:
        asked = read_asked(word_file, encoding)
        sound = found.is_in_sound([base_text(each)] for each in asked)
        parts.append(tables(wug_table, asked, k=k, sound=sound))
    output.write(chain(*parts), output_format, [found])


def _pair_table(pairs: list[Any], model: PairModel, **settings: Any) -> Table:
    return model.pair_table(pairs, strict=False, **settings)
