"""`morphgram judge`."""

import click

from morphgram.cli import options, output


@click.command("judge")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@options.word_file
@options.model
@options.jobs
@options.encoding
@options.output_format
def command(
    words: tuple[str, ...],
    word_file: str | None,
    model: str | None,
    jobs: int | None,
    encoding: str | None,
    output_format: str | None,
) -> None:
    """Predict how acceptable people find words, from 0 to 1, and say why.

    A + fixes a word's morphemes, as underlying forms: meek+ity.
    """
    from morphgram.api import parallel
    from morphgram.api.judging import judge_table, judging_model

    batches = options.word_batches(words, word_file, encoding)
    judge = judging_model(model)
    output.write(parallel.tables(judge_table, batches, judge, jobs), output_format, [judge])
