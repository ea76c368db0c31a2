"""`morphgram evaluate forms`."""

from typing import Any

import click

from morphgram.cli import options, output


@click.command("forms")
@click.argument("gold")
@options.model
@click.option("--folds", type=int, metavar="N", help="Cross-validate the kind -m, by lemma.")
@click.option("--seed", default=0, help="Decides which lemmas share a fold.")
@click.option("--features", help="With --folds: a table of phonological features.")
@click.option(
    "--cue", multiple=True, metavar="COLUMN", help="With --folds: a column to learn from."
)
@click.option("--statistic", metavar="NAME", help="The score that picks the best form.")
@click.option("--predictions", metavar="FILE", help="Write each predicted form to this table.")
@options.preset
@options.encoding
@options.output_format
def command(
    gold: str,
    model: str | None,
    features: str | None,
    cue: tuple[str, ...],
    predictions: str | None,
    output_format: str | None,
    **settings: Any,
) -> None:
    """Count how often a pair model's best form is the true one.

    GOLD has the columns base and derived, and any cell and cues; or it is a UniMorph file.
    """
    from corpora_tools import write_table
    from morphgram.arrays.table import from_rows
    from morphgram.evaluation.forms import Answer, evaluate_forms

    given = {name: value for name, value in (("features", features), ("cue", cue)) if value}
    evaluation = evaluate_forms(gold, model, **settings, **given)  # type: ignore[arg-type]
    if predictions is not None:
        write_table(predictions, from_rows(list(Answer._fields), list(evaluation.answers)))
    output.write([evaluation.table], output_format, evaluation.models)
