"""`morphgram parse`."""

import shutil
from collections.abc import Iterable

import click

from morphgram.arrays.table import Table
from morphgram.cli import options, output

PICTURES = ("tree", "svg", "forest")


@click.command("parse")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@options.word_file
@options.model
@options.preset
@click.option("-k", type=click.IntRange(min=1), default=1, help="How many trees to give a word.")
@options.jobs
@options.encoding
@click.option(
    "--format",
    "output_format",
    type=click.Choice([*PICTURES, "table", "tsv", "csv", "json"], case_sensitive=False),
    help="tree is a drawing in text, and forest is LaTeX.  "
    "[default: tree on a terminal, tsv in a pipe]",
)
def command(
    words: tuple[str, ...],
    word_file: str | None,
    model: str | None,
    preset: str | None,
    k: int,
    jobs: int | None,
    encoding: str | None,
    output_format: str | None,
) -> None:
    """Find the morphemes and the best trees of words.

    A + fixes a word's morphemes, as underlying forms: un+happy+ness.
    """
    from morphgram.api import parallel
    from morphgram.api.parsing import parse_table, parsing_model

    batches = options.word_batches(words, word_file, encoding, rows_per_word=k)
    parser = parsing_model(model, preset)
    if output_format is None and output.chosen_format(None) == "table":
        output_format = "tree"
    is_drawn = output_format in PICTURES
    tables = parallel.tables(parse_table, batches, parser, jobs, k=k, nodes=is_drawn)
    tables = output.counting_failures(tables)
    if output_format in PICTURES:
        draw(tables, output_format)
    else:
        output.write(tables, output_format, [parser])


def draw(tables: Iterable[Table], picture: str) -> None:
    from morphgram.display import trees

    if picture == "svg":
        pictures: Iterable[str] = [trees.parses_svg(tables)]
    elif picture == "forest":
        pictures = map(trees.parses_forest, tables)
    else:
        width = shutil.get_terminal_size().columns
        pictures = (trees.parses_text(table, width) for table in tables)
    for text in pictures:
        click.echo(text.encode(), nl=False)
