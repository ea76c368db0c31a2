"""An evaluation of ratings as one HTML page, which runs no script and fetches nothing."""

from __future__ import annotations

import base64
import math
import os
from collections.abc import Mapping
from html import escape
from typing import TYPE_CHECKING, Any

from corpora_tools.io.files import atomic_write
from morphgram.display.figures import figure_bytes
from morphgram.display.ratings_figures import drawn_structures, ratings_figures
from morphgram.display.ratings_tables import Cell, Exhibit, exhibits, ranked
from morphgram.markup.tables import html_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from morphgram.evaluation.ratings import RatingsEvaluation

DEFAULT_TITLE = "Models against ratings"

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1b1b1b; background: #fff;
       max-width: 50rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { line-height: 1.2 }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc; break-after: avoid }
figure { margin: 1.5rem 0; break-inside: avoid }
figcaption { font-size: .9rem; color: #444; margin: .5rem 0 }
img { width: 100% }
summary { cursor: pointer; color: #005a8c; margin: .5rem 0 }
.scroll { overflow-x: auto }
table { border-collapse: collapse; border-block: 2px solid; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .8rem; text-align: left }
th { border-bottom: 1px solid; font-weight: 600 }
tbody tr:nth-child(even) { background: #f4f4f4 }
.number { text-align: right; white-space: nowrap }
.simulated { background: #fff3cd; border-left: 4px solid #e69f00; padding: .5rem 1rem }
dl { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 3fr); gap: .1rem 1rem;
     font-size: .9rem }
dt { color: #444 }
dd { margin: 0 }
</style>
"""


def save_report(
    evaluation: RatingsEvaluation, path: str | os.PathLike[str], title: str = DEFAULT_TITLE
) -> None:
    """Writes the tables, the figures and where they came from, as one self-contained page."""
    content = to_html(evaluation, title).encode(errors="replace")
    with atomic_write(path) as file:
        file.write(content)


def to_html(evaluation: RatingsEvaluation, title: str = DEFAULT_TITLE) -> str:
    facts = evaluation.provenance
    counts = facts["counts"]
    tables = {name: _table(name, exhibit) for name, exhibit in exhibits(evaluation).items()}
    drawn = ratings_figures(evaluation)
    shown, structures = len(drawn_structures(evaluation)), evaluation.words["structure"].nunique()
    partial = f" Only {shown} of the {structures} structures are drawn." * (shown < structures)
    captions = {
        "scores": "Each word's mean against its score under each model, with the line of least "
        "squares. R² is cross-validated over words.",
        "distribution": f"Figure 1. The distribution of the responses, by structure.{partial}",
        "deviance": "Figure 2. The drop in deviance from each score's fixed slope. A bar above the "
        "dashed line (3.84) is significant at p < 0.05.",
        "residuals": "Figure 3. Residual accuracy by structure: the mean over affixes and, where "
        "there are several, its standard error. Above the dashed line, a score makes the "
        f"residuals smaller.{partial}",
    }
    figures = {name: _figure(drawn[name], caption) for name, caption in captions.items()}
    parts = [
        f"<title>{escape(title)}</title>",
        f"<h1>{escape(title)}</h1>",
        '<p class="simulated">These ratings are <strong>simulated</strong>. No person gave them, '
        "and they are no evidence about any model.</p>" * facts["simulated"],
        _headline(evaluation),
        tables["ranking"],
        _method(evaluation),
        "".join(["<ul>", *(f"<li>{escape(note)}</li>" for note in facts["notes"]), "</ul>"]),
        "<h2>Ratings against scores</h2>",
        figures["scores"],
        "<h2>Ratings</h2>",
        figures["distribution"],
        "<h2>Effect accuracy</h2>",
        tables.get("effects") or _paragraph("No two structures were contrasted."),
        "<h2>Deviance accuracy</h2>",
        figures["deviance"],
        tables["deviance"],
        "<h2>Comparisons between models</h2>",
        tables.get("comparisons") or _paragraph("There is only one model."),
        "<h2>Residual accuracy</h2>",
        _paragraph(
            "This is weak evidence. The word intercepts absorb most of what a word's score "
            "explains, so even a good model's residual accuracy is tiny and may be negative."
        ),
        figures["residuals"],
        tables["residuals"],
        _folded("By affix", tables.get("affixes")),
        "<h2>Details</h2>",
        _folded("Fixed effects", tables["coefficients"]),
        _folded("Variance components", tables["variances"]),
        _folded("Ratings and scores of each word", tables["words"]),
        "<h2>Data, settings and versions</h2>",
        _facts("Trials", counts),
        _facts("Dropped subjects", facts["dropped_subjects"]),
        *(_facts(f"File of {role}", file) for role, file in facts["files"].items()),
        *(_facts(f"Model: {name}", origin) for name, origin in facts["predictors"].items()),
        _facts("Settings", facts["settings"]),
        _facts("Versions", facts["versions"]),
    ]
    return _HEAD + "\n".join(filter(None, parts)) + "\n</html>\n"


def _headline(evaluation: RatingsEvaluation) -> str:
    best, baseline = ranked(evaluation).iloc[0], evaluation.correlations.iloc[0]
    if not best["cv_r2"] > max(baseline["cv_r2"], 0):
        return _paragraph("No score helps to predict the mean of a word that is left out.")
    p = evaluation.summary["p"][best.name]
    lead = "predicts the words' means best, with" if len(evaluation.names) > 1 else "has"
    text = f" {lead} a cross-validated R² of {best['cv_r2']:.2f}"
    text += "." if math.isnan(best["ceiling"]) else f" beside a ceiling of {best['ceiling']:.2f}."
    if evaluation.summary["slope"][best.name] < 0:
        text += " Its higher scores go with lower responses."
    if not p < 0.05:
        text += " Its fit did not converge." if math.isnan(p) else " Its slope is not significant."
    return f'<p id="headline"><strong>{escape(best["model"])}</strong>{escape(text)}</p>'


def _method(evaluation: RatingsEvaluation) -> str:
    counts, settings = evaluation.study.counts, evaluation.settings
    data = f"Mean ratings of {counts['words']:,} words"
    if evaluation.study.has_subjects:
        data = "{trials:,} ratings of {words:,} words by {subjects:,} subjects".format(**counts)
    data += ", z-scored within subject" * (evaluation.study.response.transform == "z")
    return _paragraph(
        f"{data}. Every fit uses these same data. Each model's is {settings['model']}, in the "
        f"{settings['family']} family, by {settings['estimation']}. The baseline has no score."
    )


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _folded(heading: str, html: str | None) -> str:
    return f"<details><summary>{escape(heading)}</summary>{html}</details>" if html else ""


def _cell(cell: Cell) -> str:
    return f"<strong>{escape(cell.text)}</strong>" if cell.best else escape(cell.text)


def _table(name: str, exhibit: Exhibit) -> str:
    cells = [list(map(_cell, row)) for row in exhibit.rows]
    is_numeric = [[cell.numeric for cell in row] for row in exhibit.rows]
    table = html_table(cells, is_numeric, f'id="{name}"')
    caption = f"<figcaption>{escape(exhibit.caption)}</figcaption>"
    return f'<figure>{caption}<div class="scroll">\n{table}</div></figure>'


def _figure(figure: Figure, caption: str) -> str:
    image = base64.b64encode(figure_bytes(figure, "svg")).decode()
    return (
        f'<figure><img alt="{escape(caption)}" src="data:image/svg+xml;base64,{image}">\n'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
    )


def _facts(heading: str, facts: Mapping[str, Any]) -> str:
    rows = "".join(
        f"<dt>{escape(name)}</dt><dd>{escape(_fact(value))}</dd>\n" for name, value in facts.items()
    )
    return f"<h3>{escape(heading)}</h3>" + (f"<dl>{rows}</dl>" if rows else "<p>None.</p>")


def _fact(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name} = {_fact(each)}" for name, each in value.items())
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)
