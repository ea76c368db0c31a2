"""`morphgram benchmark`."""

import click

from morphgram.cli import options, output


@click.command("benchmark")
@click.option(
    "-m",
    "--model",
    "models",
    metavar="KIND",
    multiple=True,
    required=True,
    help="A kind of model, or a word model's file; repeat it to compare.",
)
@click.option(
    "--data",
    "folder",
    metavar="FOLDER",
    help="Use the sets here, each a NAME.train.tsv and a NAME.ratings.tsv.  [default: public sets]",
)
@click.option("--set", "names", metavar="NAME", multiple=True, help="Only this set; repeatable.")
@click.option("--measure", default="logprob", help="The word models' score, such as slor.")
@options.output_format
def command(
    models: tuple[str, ...],
    folder: str | None,
    names: tuple[str, ...],
    measure: str,
    output_format: str | None,
) -> None:
    """Correlate models' scores with people's responses, on every data set that suits them.

    within_r is r after scores and ratings are centred in each class of forms, and reference is the
    r of a published model. Public sets are downloaded on first use.
    """
    from morphgram.arrays.table import from_rows
    from morphgram.evaluation.benchmark import Row, benchmark_rows

    rows = list(benchmark_rows(models, names, folder, measure))
    output.write([from_rows(list(Row._fields), list(rows))], output_format)
