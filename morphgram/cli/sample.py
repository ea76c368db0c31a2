"""`morphgram sample`."""

import logging
import random

import click

from morphgram.cli import options, output


@click.command("sample")
@click.option("-n", type=click.IntRange(min=0), default=10, help="How many words to draw.")
@options.model
@options.preset
@click.option("--seed", type=int, help="The same seed gives the same words.  [default: a new one]")
@click.option("--max-length", default=20, help="The most morphemes, letters or syllables.")
@options.output_format
def command(
    n: int,
    model: str | None,
    preset: str | None,
    seed: int | None,
    max_length: int,
    output_format: str | None,
) -> None:
    """Draw random words from a model."""
    from morphgram.api.loading import resolve
    from morphgram.api.sampling import sample_table
    from morphgram.models.word import WordModel

    found = resolve(model, WordModel, "pcfg", preset)
    chosen = random.randrange(10**6) if seed is None else seed
    table = sample_table(n, found, chosen, max_length)
    if seed is None:
        logging.getLogger(__name__).info("To draw these words again, give --seed %d.", chosen)
    output.write([table], output_format, [found])
