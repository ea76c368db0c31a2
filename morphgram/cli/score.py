"""`morphgram score`."""

from typing import Any

import click

from morphgram.cli import options, output


@click.command("score")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@options.word_file
@options.models
@options.preset
@click.option(
    "--measure",
    multiple=True,
    type=click.Choice(["slor", "mean-logprob", "normalized-logprob"]),
    help="Add a column for another measure beside SLOR.",
)
@click.option("--viterbi", is_flag=True, help="Score the best tree or path, not the sum of all.")
@options.jobs
@options.encoding
@options.output_format
def command(
    words: tuple[str, ...],
    word_file: str | None,
    models: tuple[str, ...],
    preset: str | None,
    jobs: int | None,
    encoding: str | None,
    output_format: str | None,
    **settings: Any,
) -> None:
    """Score words: log-probability and SLOR.

    A + fixes a word's morphemes, as underlying forms: un+happy+ness.
    """
    from morphgram.api import parallel
    from morphgram.api.scoring import score_table, word_models

    batches = options.word_batches(words, word_file, encoding)
    scorers = word_models(models, preset)
    for name in (model.name for model in scorers if model.kind == "judge"):
        click.echo(f"These are the scores of {name}'s grammar. See `morphgram judge`.", err=True)
    tables = parallel.tables(score_table, batches, scorers, jobs, **settings)
    output.write(output.counting_failures(tables), output_format, scorers)
