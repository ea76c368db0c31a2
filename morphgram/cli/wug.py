"""`morphgram wug`: inflect novel words, or score given forms of them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, cast

import click

from corpora_tools.errors import InputError, OptionError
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

    The English default gives past tenses, from spelling (spling) or IPA (/splɪŋ/).
    """
    import corpora_tools
    from corpora_tools.io.files import Document
    from morphgram.api import parallel
    from morphgram.api.loading import resolve
    from morphgram.api.wugs import wug_table
    from morphgram.models.pair import PairModel

    if pairs and (bases or word_file or k):
        raise OptionError("--pairs scores the pairs in its file, so it takes no bases, -i or -k")
    found = resolve(model, PairModel, "mgl", preset)
    document = Document(word_file, encoding) if word_file else None
    listed = words if explain else None
    if pairs:
        batches = parallel.batches(corpora_tools.read_pairs(pairs, encoding=encoding))
        tables = parallel.tables(
            _pair_table, batches, found, jobs, statistic=statistic, words=listed
        )
    else:
        batches = options.word_batches(bases, cast(Any, document), encoding)
        tables = parallel.tables(
            wug_table, batches, found, jobs, k=k, statistic=statistic, words=listed
        )
    try:
        output.write(tables, output_format, [found])
    except InputError as error:
        if document and error.text and error.text not in bases and not document.is_workbook:
            raise error.at(document.name, _line_of(error.text, document.text)) from None
        raise


def _pair_table(pairs: list[Any], model: PairModel, **settings: Any) -> Table:
    return model.pair_table(pairs, **settings)


def _line_of(word: str, text: str) -> int | None:
    cell = re.search(f'(?m)(^|[\t,;"]) *{re.escape(word)} *($|[\t,;"])', text)
    return text.count("\n", 0, cell.start()) + 1 if cell else None
