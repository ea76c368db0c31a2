"""`morphgram wug`: inflect novel words, or score given forms of them."""

from collections.abc import Iterable

import click

from corpora_tools.errors import OptionError
from morphgram.cli import options, output
from morphgram.table import Table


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
    encoding: str | None,
    output_format: str | None,
) -> None:
    """Inflect novel words, and score each form.

    The English default gives past tenses, from spelling (spling) or IPA (/splɪŋ/).
    """
    import corpora_tools
    from morphgram.loading import resolve
    from morphgram.models.pair import PairModel

    if pairs and (bases or word_file or k):
        raise OptionError("--pairs scores the pairs in its file, so it takes no bases, -i or -k")
    found = resolve(model, PairModel, "mgl", preset)
    tables: Iterable[Table]
    if pairs:
        tables = [found.pair_table(corpora_tools.read_pairs(pairs, encoding=encoding), statistic)]
    else:
        batches = options.word_batches(bases, word_file, encoding)
        tables = (found.wug_table(batch, k, statistic) for batch in batches)
    if explain:
        tables = (found.with_words(table, words) for table in tables)
    output.write(tables, output_format, [found])
