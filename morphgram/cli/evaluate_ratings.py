"""`morphgram evaluate ratings`."""

from pathlib import Path
from typing import Any

import click

from morphgram.cli import options, output
from morphgram.display.figures import FORMATS

TABLES = (
    "summary correlations effects comparisons residuals affixes coefficients variances words scores"
)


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
@click.option(
    "--random",
    metavar="TERMS",
    help="Random effects as in lme4, or paper.  [default: (1|subject) + (1|word) + "
    "(0+score|subject), and (1|order) and (1|template) if the data have them]",
)
@click.option(
    "--family",
    type=click.Choice(["gaussian", "binomial", "ordinal"], case_sensitive=False),
    help="[default: binomial for 0/1 and yes/no, otherwise gaussian]",
)
@click.option(
    "--transform",
    type=click.Choice(["z", "log", "none"], case_sensitive=False),
    help="Of a gaussian response; log suits reaction times.  [default: z within subject]",
)
@click.option("--response", metavar="COLUMN", help="[default: rating]")
@click.option("--word", metavar="COLUMN", help="[default: word]")
@click.option("--subject", metavar="COLUMN", help="[default: subject; in a folder, the file]")
@click.option("--order", metavar="COLUMN", help="The trial's position.  [default: order]")
@click.option(
    "--where", metavar="CONDITION", multiple=True, help="Keep only such rows: 'rt>200'; repeatable."
)
@click.option("--missing", metavar="CODE", multiple=True, help="It means no answer; repeatable.")
@click.option("--ignore", metavar="COLUMN", multiple=True, help="Not a rated word; repeatable.")
@click.option(
    "--scale", metavar="1..7|A,B,C", help="The answers' range, or labels from the lowest."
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
    "--figures", type=click.Path(file_okay=False), help="Write the figures into this folder."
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
    """Test scores against ratings, yes/no answers or reaction times, with mixed models.

    TRIALS has a row for each trial (subject, word, rating and, if known, order), a row for each
    subject and a column for each word, or each word's mean. It may be a folder of such files. In
    the summary, the baseline's d is that of the ratings.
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
