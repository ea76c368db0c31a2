"""`morphgram evaluate ratings`."""

from pathlib import Path
from typing import Any

import click

from morphgram.cli import options, output
from morphgram.display.figures import FORMATS

TABLES = "summary effects comparisons residuals affixes coefficients variances words scores"


def _named(*extensions: str) -> Any:
    """Checks an output's name before the work starts, so that no slip overwrites the data."""

    def check(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
        if path is not None and path.suffix.lower() not in extensions:
            raise click.BadParameter(f"the file's name must end in {extensions[0]}")
        return path

    return check


_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("ratings")
@click.argument("trials")
@click.option("--items", metavar="FILE", help="Each word's tree, structure, affix and so on.")
@options.models
@click.option(
    "--predictor", "predictors", metavar="COLUMN", multiple=True, help="Scores to test; repeatable."
)
@click.option(
    "--covariate", "covariates", metavar="COLUMN", multiple=True, help="Enters every fit."
)
@click.option("--structure", metavar="COLUMN", help="[default: structure, or else class]")
@click.option("--contrast", metavar="A,B", help="d is A minus B.  [default: linear,nested]")
@click.option(
    "--measure",
    default="slor",
    help="A word model's score: slor, logprob, mean-logprob or normalized-logprob.",
)
@click.option("--viterbi", is_flag=True, help="Score the best tree or path, not their sum.")
@click.option("--statistic", help="A pair model's score.  [default: its first]")
@options.preset
@click.option(
    "--fillers", is_flag=True, help="Words that are not among the items count in z-scores only."
)
@click.option(
    "--table", type=click.Choice(TABLES.split()), default="summary", help="The table to print."
)
@click.option(
    "--report", type=_FILE, callback=_named(".html", ".htm"), help="Write everything as one page."
)
@click.option("--title", help="The report's title.")
@click.option(
    "--figures", type=click.Path(file_okay=False), help="Write the three figures into this folder."
)
@click.option(
    "--figure-format",
    "figure_formats",
    type=click.Choice(FORMATS, case_sensitive=False),
    multiple=True,
    default=["pdf"],
    help="Repeatable.",
)
@click.option("--latex", type=_FILE, callback=_named(".tex"), help="Write the tables as LaTeX.")
@options.encoding
@options.output_format
def command(
    trials: str,
    items: str | None,
    table: str,
    report: Path | None,
    title: str | None,
    figures: str | None,
    figure_formats: tuple[str, ...],
    latex: Path | None,
    output_format: str | None,
    **settings: Any,
) -> None:
    """Test scores against trial-by-trial ratings, with mixed models.

    TRIALS has a row for each trial (subject, word, rating and, if known, order), or a row for each
    subject and a column for each word. In the summary, the baseline's d is that of the ratings.
    """
    from morphgram.evaluation.ratings import evaluate_ratings

    evaluation = evaluate_ratings(trials, items, **settings)
    if report:
        from morphgram.display.report import DEFAULT_TITLE, save_report

        save_report(evaluation, report, title or DEFAULT_TITLE)
    if figures:
        from morphgram.display.ratings_figures import save_figures

        save_figures(evaluation, figures, figure_formats)
    if latex:
        from morphgram.display.ratings_tables import save_latex

        save_latex(evaluation, latex)

    columns = getattr(evaluation, table).to_dict("list")
    if output.chosen_format(output_format) == "json" and "model" in columns:
        origins = evaluation.provenance["predictors"]
        columns["model_sha256"] = [origins.get(name, {}).get("sha256") for name in columns["model"]]
    output.write([columns], output_format)
