"""`morphgram reestimate`."""

import logging
from typing import Any

import click

from morphgram.cli import options, output


@click.command("reestimate")
@click.argument("words")
@options.model
@options.preset
@click.option("-o", "--output", "path", required=True, metavar="MODEL", help="The file to write.")
@click.option("--iterations", type=click.IntRange(min=1), default=50, help="The most to run.")
@click.option("--tolerance", default=1e-4, help="Stop when the gain for each word is less.")
@click.option("--keep", default=0.0, help="Add this many times the old counts to the new.")
@click.option(
    "--weighting",
    type=click.Choice(["type", "token", "log"]),
    default="type",
    help="A row counts once, its frequency, or ln(1 + frequency).",
)
@options.jobs
@options.encoding
@options.output_format
def command(
    words: str,
    model: str | None,
    path: str,
    output_format: str | None,
    **settings: Any,
) -> None:
    """Re-estimate a PCFG from words without trees.

    WORDS is a file with one word a line, or a table with a word column. The method is
    inside-outside, and the log-likelihood of each iteration is printed.
    """
    from morphgram.api.reestimation import reestimate

    result = reestimate(words, model, **settings)
    result.model.save(path)
    if path != "-":
        output.write([result.table], output_format, [result.model])
    ending = "converged" if result.converged else "stopped at the limit, unconverged,"
    done = result.table["iteration"][-1]
    logging.getLogger(__name__).info("Wrote %s: %s after iteration %d.", path, ending, done)
