"""`morphgram parse`."""

import click

from morphgram.cli import options, output


@click.command("parse")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@options.word_file
@options.model
@options.preset
@click.option("-k", type=click.IntRange(min=1), default=1, help="How many trees to give a word.")
@options.encoding
@options.output_format
def command(
    words: tuple[str, ...],
    word_file: str | None,
    model: str | None,
    preset: str | None,
    k: int,
    encoding: str | None,
    output_format: str | None,
) -> None:
    """Find the morphemes and the best trees of words.

    A + fixes a word's morphemes, as underlying forms: un+happy+ness.
    """
    from morphgram.parsing import parsing_model

    batches = options.word_batches(words, word_file, encoding, rows_per_word=k)
    parser = parsing_model(model, preset)
    output.write((parser.parse_table(batch, k) for batch in batches), output_format, [parser])
