"""`morphgram evaluate parses`."""

from typing import Any

import click

from morphgram.cli import options, output


@click.command("parses")
@click.argument("gold")
@options.model
@click.option(
    "--train",
    metavar="FILE",
    help="The model's treebank, or english. Tells unseen words apart if the model stores no words.",
)
@click.option("--ignore-case", is_flag=True, help="Compare morphemes in lower case.")
@click.option(
    "--bootstrap", default=0, metavar="N", help="Add 95% intervals, from N resamples of the words."
)
@click.option("--skip-broken", is_flag=True, help="Report broken rows and leave them out.")
@options.preset
@options.encoding
@options.output_format
def command(gold: str, model: str | None, output_format: str | None, **settings: Any) -> None:
    """Compare a model's analyses of raw words with gold ones.

    GOLD is a treebank, segmented words or glossed text. Accuracies and F1 run from 0 to 1.
    tree_accuracy and constituent_f1 ignore labels and conversions; the labelled_ ones do not.
    """
    from morphgram.evaluation.parses import parses_table

    table, evaluated = parses_table(gold, model, **settings)
    output.write([table], output_format, [evaluated])
