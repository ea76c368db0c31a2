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
    """Give each morpheme's surprisal, from left to right.

    With that of the word's end, they add up to minus the word's logprob.
    """
    from morphgram import parallel
    from morphgram.incremental import surprisal_table
    from morphgram.loading import resolve
    from morphgram.models.pcfg import PCFG

    batches = options.word_batches(words, word_file, encoding)
    grammar = resolve(model, PCFG, "pcfg", preset)
    tables = parallel.tables(surprisal_table, batches, grammar, jobs, bits=bits)
    output.write(tables, output_format, [grammar])
