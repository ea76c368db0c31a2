"""`morphgram evaluate wugs`."""

import click

from morphgram.cli import options, output


@click.command("wugs")
@click.argument("ratings")
@options.models
@click.option(
    "--statistic",
    "statistics",
    metavar="NAME",
    multiple=True,
    help="A statistic to test; repeat it for several.  [default: all]",
)
@click.option(
    "--by", metavar="COLUMN", help="The column that gives the classes.  [default: class, or tag]"
)
@click.option("--level", default=0.95, help="The level of the confidence intervals.")
@click.option("--plot", metavar="FILE", help="Draw ratings against scores, as PDF, SVG or PNG.")
@options.preset
@options.encoding
@options.output_format
def command(
    ratings: str,
    models: tuple[str, ...],
    statistics: tuple[str, ...],
    by: str | None,
    level: float,
    plot: str | None,
    preset: str | None,
    encoding: str | None,
    output_format: str | None,
) -> None:
    """Correlate pair models' scores with ratings of wug forms.

    RATINGS has the columns base, derived and rating, and optionally class, subject and
    phonotactic_rating, which partial_r factors out. With subject and no rating, its rows are
    productions, and a form's rating is its share of those for its base.
    """
    from morphgram.display.figures import figure_format
    from morphgram.evaluation.wugs import evaluate_wugs

    if plot is not None:
        figure_format(plot)
    evaluation = evaluate_wugs(
        ratings, models, statistics, by=by, level=level, preset=preset, encoding=encoding
    )
    if plot is not None:
        from morphgram.display.scatter import scatter_plot

        scatter_plot(evaluation, plot)
    output.write([evaluation.table], output_format, evaluation.models)
