"""Ratings against scores, and Figures 1 to 3 of Oseki & Marantz (2020), for any study."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from corpora_tools.errors import require_choice
from morphgram.display.figures import COLOURS, FORMATS, save_figure, style

if TYPE_CHECKING:
    from morphgram.evaluation.ratings import RatingsEvaluation

CRITICAL_CHI2 = 3.841458820694124  # p = 0.05 with one degree of freedom
_LINES = ("-", "--", "-.", ":")
_PANELS_ACROSS = 3
# Past this many words, points are drawn as pixels, which keeps vector files small.
_MOST_POINTS = 2000


def ratings_figures(evaluation: RatingsEvaluation) -> dict[str, Figure]:
    """The figures `scores`, `distribution`, `deviance` and `residuals`, to adjust or save."""
    wide = max(6.0, 1.5 + 0.9 * len(evaluation.names))
    with style():
        figures = {"scores": _scores(evaluation)}
        for name, draw, width in [
            ("distribution", _distribution, 6.0),
            ("deviance", _deviance, wide),
            ("residuals", _residuals, wide),
        ]:
            figures[name] = figure = Figure(figsize=(width, 3.2), layout="constrained")
            draw(figure.subplots(), evaluation)
        for figure in figures.values() if evaluation.study.simulated else ():
            figure.suptitle("Simulated ratings", x=0.01, ha="left", fontsize=9, color="dimgrey")
    return figures


def save_figures(
    evaluation: RatingsEvaluation,
    folder: str | os.PathLike[str],
    formats: str | Iterable[str] = "pdf",
) -> list[Path]:
    """Writes each figure into a folder, as any of pdf, svg and png. Returns the files."""
    formats = [formats] if isinstance(formats, str) else list(formats)
    for format in formats:
        require_choice("a figure's format", format, FORMATS)
    folder = Path(folder).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for name, figure in ratings_figures(evaluation).items():
        for format in formats:
            paths.append(folder / f"{name}.{format}")
            save_figure(figure, paths[-1])
    return paths


def drawn_structures(evaluation: RatingsEvaluation) -> list[str]:
    """The contrasted structures and then the commonest, as many as there are colours."""
    by_size = evaluation.words["structure"].value_counts().index
    return list(dict.fromkeys([*(evaluation.contrast or ()), *by_size]))[: len(COLOURS)]


def density(values: np.ndarray, least_bandwidth: float = 0.02) -> tuple[np.ndarray, np.ndarray]:
    """Points on a Gaussian kernel density, with the bandwidth of Silverman's rule of thumb."""
    quartiles = np.percentile(values, [25, 75])
    spread = min(values.std(), (quartiles[1] - quartiles[0]) / 1.34) or values.std()
    bandwidth = max(0.9 * spread * len(values) ** -0.2, least_bandwidth)
    limits = values.min() - 4 * bandwidth, values.max() + 4 * bandwidth
    counts, edges = np.histogram(values, 512, limits)
    grid = (edges[1:] + edges[:-1]) / 2
    kernels = np.exp(-0.5 * ((grid[:, None] - grid) / bandwidth) ** 2)
    return grid, kernels @ counts / (len(values) * bandwidth * np.sqrt(2 * np.pi))


def _scores(evaluation: RatingsEvaluation) -> Figure:
    """A panel for each model, with a point for each word and the line of least squares."""
    study, names, structures = evaluation.study, evaluation.names, drawn_structures(evaluation)
    across = min(len(names), _PANELS_ACROSS)
    down = -(-len(names) // across)
    figure = Figure(figsize=(max(4.5, 1 + 2.1 * across), 0.9 + 2.1 * down), layout="constrained")
    panels = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
    means = evaluation.words[study.fitted_column].to_numpy()
    colours = evaluation.words["structure"].map(dict(zip(structures, COLOURS, strict=False)))
    fits = evaluation.correlations.set_index("model")
    for axes, predictor in zip(panels, evaluation.predictors, strict=False):
        x, (r, r2) = study.word_means(predictor.values), fits.loc[predictor.name, ["r", "cv_r2"]]
        for colour, rows in colours.fillna("grey").groupby(colours.fillna("grey")).indices.items():
            look = {"color": colour, "alpha": 0.5, "rasterized": len(x) > _MOST_POINTS}
            axes.plot(x[rows], means[rows], "o", markersize=3, markeredgewidth=0, **look)
        if not np.isnan(r):
            ends = np.array([x.min(), x.max()])
            line = means.mean() + r * means.std() * (ends - x.mean()) / x.std()
            axes.plot(ends, line, color="black", linewidth=1)
            axes.set_title(f"r = {r:z.2f}, R² = {r2:z.2f}".replace("-", "−"), fontsize=9)
        axes.set_xlabel(_label(predictor.name))
    for axes in panels[len(names) :]:
        axes.remove()
    figure.supylabel(f"Mean {study.response.label}", fontsize=9)
    if len(structures) > 1:
        keys = [
            Line2D([], [], color=c, marker="o", linestyle="") for c in COLOURS[: len(structures)]
        ]
        _legend(panels[across - 1], keys, structures)
    return figure


def _distribution(axes: Axes, evaluation: RatingsEvaluation) -> None:
    study, structures = evaluation.study, drawn_structures(evaluation)
    values = study.trials[study.fitted_column].to_numpy()
    levels, width, keys = np.unique(values), 0.7 / len(structures), list[Any]()
    is_smooth = study.response.family == "gaussian"
    for index, structure in enumerate(structures):
        own, colour = values[study.trials["structure"] == structure], COLOURS[index]
        if is_smooth:
            x, y = density(own, 0.02 * values.std())
            keys += axes.plot(x, y, color=colour, linestyle=_LINES[index % len(_LINES)])
            axes.fill_between(x, y, color=colour, alpha=0.12, linewidth=0)
        else:
            places = np.arange(len(levels)) + width * (index - (len(structures) - 1) / 2)
            keys.append(
                axes.bar(places, (own[:, None] == levels).mean(axis=0), width, color=colour)
            )
            axes.set_xticks(range(len(levels)), [f"{level:g}" for level in levels])
    axes.set_xlabel(study.response.label.capitalize())
    axes.set(ylabel="Density" if is_smooth else "Share of responses", ylim=(0, None))
    _legend(axes, keys, structures)


def _deviance(axes: Axes, evaluation: RatingsEvaluation) -> None:
    models = evaluation.summary[1:]
    heights = models["chi2"].fillna(0)
    bars = axes.bar(range(len(models)), heights, 0.6, color=COLOURS[0])
    # A large chi-square does not say which way the scores run.
    backwards = (models["slope"] < 0) & (models["chi2"] > CRITICAL_CHI2)
    labels = [
        "not converged" if np.isnan(chi2) else f"{chi2:.2f}" + "\nnegative slope" * flag
        for chi2, flag in zip(models["chi2"], backwards, strict=True)
    ]
    axes.bar_label(bars, labels, padding=3, bbox={"color": "white", "pad": 0.5})
    line = axes.axhline(CRITICAL_CHI2, color="black", linestyle="--", linewidth=0.8)
    axes.set_ylim(0, 1.2 * max(CRITICAL_CHI2, heights.max()))
    axes.set_ylabel("Deviance accuracy (χ²)")
    _name_models(axes, evaluation.names)
    _legend(axes, [line], ["p = 0.05"])


def _residuals(axes: Axes, evaluation: RatingsEvaluation) -> None:
    structures = drawn_structures(evaluation)
    width = 0.7 / len(structures)
    bars = []
    for index, structure in enumerate(structures):
        rows = evaluation.residuals[evaluation.residuals["structure"] == structure]
        bars.append(
            axes.bar(
                np.arange(len(rows)) + width * (index - (len(structures) - 1) / 2),
                rows["over_affixes"],
                width,
                yerr=rows["se"] if rows["se"].notna().all() else None,
                color=COLOURS[index],
                error_kw={"linewidth": 0.8},
            )
        )
    axes.axhline(0, color="black", linestyle="--", linewidth=0.8)
    axes.use_sticky_edges = False
    axes.ticklabel_format(axis="y", style="plain", useOffset=False)
    axes.set_ylabel("Residual accuracy")
    _name_models(axes, evaluation.names)
    _legend(axes, bars, structures)


def _label(text: str) -> str:
    """Control characters would make an SVG file invalid, and a long name would squeeze the plot."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return textwrap.fill(printable, 14, max_lines=5, placeholder="…")


def _name_models(axes: Axes, names: Sequence[str]) -> None:
    axes.set_xticks(range(len(names)), list(map(_label, names)))
    margin = max(0.6, (4 - len(names)) / 2)
    axes.set_xlim(-margin, len(names) - 1 + margin)


def _legend(axes: Axes, handles: Sequence[Any], labels: Sequence[str]) -> None:
    legend = axes.legend(handles, ["?"] * len(labels), loc="upper left", bbox_to_anchor=(1, 1))
    # Set afterwards, since some versions of Matplotlib skip a label that starts with "_".
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(_label(label))
