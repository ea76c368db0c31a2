"""`morphgram surprisal`."""

import click

from morphgram.cli import options, output


@click.command("surprisal")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@options.word_file
@options.model
@options.preset
@click.option("--bits", is_flag=True, help="Give surprisal in bits, not nats.")
@options.jobs
@options.encoding
@options.output_format
def command(
    words: tuple[str, ...],
    word_file: str | None,
    model: str | None,
    preset: str | None,
    bits: bool,
    jobs: int | None,
    encoding: str | None,
    output_format: str | None,
) -> None:
    """Give the surprisal of each morpheme, letter or syllable, from left to right.

    With that of the word's end, they add up to minus the word's logprob.
    """
    from morphgram.api import parallel
    from morphgram.api.surprisal import incremental_model, surprisal_table

    batches = options.word_batches(words, word_file, encoding)
    grammar = incremental_model(model, preset)
    tables = parallel.tables(surprisal_table, batches, grammar, jobs, bits=bits)
    output.write(tables, output_format, [grammar])
