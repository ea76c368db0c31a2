"""Scatter plots of wug ratings against models' scores."""

from __future__ import annotations

import math
import os
import textwrap
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from morphgram.display.figures import COLOURS, save_figure, style
from morphgram.evaluation.correlation import correlation

if TYPE_CHECKING:
    from morphgram.evaluation.wugs import WugEvaluation

_MARKERS = "osD^v"
_PANEL_INCHES = 2.9
_MOST_COLUMNS = 4
# More classes than this cannot be told apart, so they are drawn alike.
_MOST_CLASSES = 14


def scatter_plot(evaluation: WugEvaluation, path: str | os.PathLike[str] | None = None) -> Figure:
    """A panel for each model and statistic, saved if `path` names a PDF, SVG or PNG file."""
    count = len(evaluation.predictions)
    rows = math.ceil(count / _MOST_COLUMNS)
    columns = math.ceil(count / rows)
    groups = _groups(evaluation)
    with style():
        size = (_PANEL_INCHES * columns + 0.5, _PANEL_INCHES * rows + 0.4)
        figure = Figure(figsize=size, layout="constrained")
        for index, (model, statistic, scores) in enumerate(evaluation.predictions):
            axes = figure.add_subplot(rows, columns, index + 1)
            _panel(axes, scores, evaluation, list(groups.values()), model)
            axes.set(xlabel=statistic, ylabel="" if index % columns else "rating")
        if len(groups) > 1:
            figure.legend(
                figure.axes[0].collections,
                [textwrap.fill(label, 24) for label in groups],
                loc="outside lower center",
                ncols=min(len(groups), 2 * columns),
            )
    if path is not None:
        save_figure(figure, path)
    return figure


def _groups(evaluation: WugEvaluation) -> dict[str, np.ndarray]:
    everything, *classes = evaluation.classes.items()
    if not 0 < len(classes) <= _MOST_CLASSES:
        return dict([everything])
    rest = ~np.any([rows for _, rows in classes], axis=0)
    return dict(classes) | ({"(no class)": rest} if rest.any() else {})


def _panel(
    axes: Axes, scores: np.ndarray, evaluation: WugEvaluation, groups: list[np.ndarray], model: str
) -> None:
    ratings = evaluation.ratings
    for index, rows in enumerate(groups):
        colour, marker = COLOURS[index % len(COLOURS)], _MARKERS[index % len(_MARKERS)]
        x, y = scores[rows], ratings[rows]
        axes.scatter(x, y, s=14, color=colour, marker=marker, alpha=0.65, linewidths=0)
        if not math.isnan(r := correlation(x, y).r):
            ends = np.array([x.min(), x.max()])
            axes.plot(
                ends, y.mean() + r * y.std() / x.std() * (ends - x.mean()), color=colour, lw=1
            )
    n, r, low, high, _ = correlation(scores, ratings, level=evaluation.level)
    fit = "no r" if math.isnan(r) else f"r = {r:.2f}"
    interval = "" if math.isnan(low) else f" [{low:.2f}, {high:.2f}]"
    name = model if len(model) <= 36 else f"…{model[-35:]}"
    axes.set_title(f"{name}\n{fit}{interval}, n = {n}", fontsize=9)
