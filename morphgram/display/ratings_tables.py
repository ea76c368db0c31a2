"""The tables of an evaluation of ratings, rounded and captioned once for both HTML and LaTeX."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from corpora_tools.io.files import atomic_write
from morphgram.display.latex import escape, tabular

if TYPE_CHECKING:
    import pandas as pd

    from morphgram.evaluation.ratings import RatingsEvaluation


class Cell(NamedTuple):
    text: str
    latex: str
    numeric: bool = False
    best: bool = False


class Exhibit(NamedTuple):
    """A table by columns. The first cell of each is its heading."""

    caption: str
    columns: list[list[Cell]]

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        return list(zip(*self.columns, strict=True))


_SYMBOLS = {"t": "$t$", "p": "$p$", "d": "$d$", "Δd": r"$\Delta d$", "χ²": r"$\chi^2$"}
_SYMBOLS |= {"r": "$r$", "ρ": r"$\rho$", "R²": "$R^2$"}
_MISSING = Cell("—", "---", numeric=True)


def _heading(text: str, numeric: bool) -> Cell:
    return Cell(text, _SYMBOLS.get(text) or escape(text), numeric)


def _texts(heading: str, values: Iterable[str]) -> list[Cell]:
    return [_heading(heading, False), *(Cell(value, escape(value)) for value in values)]


def _number(value: float, places: int, best: bool = False) -> Cell:
    if math.isnan(value):
        return _MISSING
    text = f"{value:z.{places}f}"
    return Cell(text.replace("-", "−"), text.replace("-", "$-$"), True, best)


def _numbers(
    heading: str, values: Iterable[float], places: int | None = 2, best: float = math.nan
) -> list[Cell]:
    """Without `places`, each value gets three significant digits, down to 0.00000001."""
    cells = [_number(v, _places(v) if places is None else places, v == best) for v in values]
    return [_heading(heading, True), *cells]


def _places(value: float) -> int:
    return min(8, max(0, 2 - math.floor(math.log10(abs(value))))) if abs(value) > 0 else 2


def _p_values(values: Iterable[float]) -> list[Cell]:
    tiny = Cell("<0.001", "$<$0.001", numeric=True)
    return [_heading("p", True), *(tiny if p < 0.001 else _number(p, 3) for p in values)]


def exhibits(evaluation: RatingsEvaluation) -> dict[str, Exhibit]:
    """The tables that apply, by name."""
    builders = {
        "ranking": _ranking,
        "effects": _effects if evaluation.contrast else None,
        "deviance": _deviance,
        "comparisons": _comparisons if len(evaluation.names) > 1 else None,
        "residuals": _residuals,
        "affixes": _affixes if evaluation.words["affix"].nunique() > 1 else None,
        "coefficients": _coefficients,
        "variances": _variances,
        "words": _words,
    }
    label = "Simulated ratings. " if evaluation.study.simulated else ""
    tables = {name: build(evaluation) for name, build in builders.items() if build}
    return {name: Exhibit(label + table.caption, table.columns) for name, table in tables.items()}


def ranked(evaluation: RatingsEvaluation) -> pd.DataFrame:
    """The models' `correlations`, from the one that best predicts the words' means."""
    return evaluation.correlations[1:].sort_values("cv_r2", ascending=False, kind="stable")


def _ranking(evaluation: RatingsEvaluation) -> Exhibit:
    table, baseline = ranked(evaluation), evaluation.correlations.iloc[0]
    caption = (
        "The models, ranked by how well they predict each word's mean. R-squared is "
        "cross-validated: each word is predicted by a regression on all the others. The "
        "correlations are Pearson's and Spearman's, and p is that of the mixed model."
    )
    if evaluation.covariates.shape[1]:
        caption += f" It includes the covariates, which alone give {baseline['cv_r2']:z.3f}."
    if not math.isnan(baseline["ceiling"]):
        caption += (
            " The ceiling is the means' split-half reliability, the most that a model can expect."
        )
    # A model that predicts nothing is not the best at it.
    best = table["cv_r2"][table["cv_r2"] > max(baseline["cv_r2"], 0)].max()
    return Exhibit(
        caption,
        [
            _texts("Model", table["model"]),
            _numbers("R²", table["cv_r2"], 3, best),
            _numbers("Ceiling", table["ceiling"], 3),
            _numbers("r", table["r"], 3),
            _numbers("ρ", table["rho"], 3),
            _p_values(evaluation.summary["p"][table.index]),
        ],
    )


def _effects(evaluation: RatingsEvaluation) -> Exhibit:
    table = evaluation.effects
    a, b = evaluation.contrast or ("", "")
    sizes = evaluation.words["structure"].value_counts()
    return Exhibit(
        f"Effect accuracy. Means over {sizes[a]} {a} and {sizes[b]} {b} words, with Student's t "
        f"and Cohen's d of {a} minus {b}. The last column is a model's distance from the d of the "
        "raw ratings. It does not say how well the model predicts words. These tests treat "
        "words as independent, even if they share a frame.",
        [
            _texts("Model", table["model"]),
            _numbers(a, table["mean_a"]),
            _numbers(b, table["mean_b"]),
            _numbers("t", table["t"]),
            _p_values(table["p"]),
            _numbers("d", table["d"]),
            _numbers("Δd", table["delta_d"]),
        ],
    )


def _deviance(evaluation: RatingsEvaluation) -> Exhibit:
    table = evaluation.summary
    return Exhibit(
        "Deviance accuracy. The chi-square (one degree of freedom) compares a model's fit with the "
        f"same one less the score's fixed slope, which is in {evaluation.study.response.units} for "
        "each unit of the score.",
        [
            _texts("Model", table["model"]),
            _numbers("Deviance", table["deviance"]),
            _numbers("χ²", table["chi2"]),
            _p_values(table["p"]),
            _numbers("Slope", table["slope"], None),
            _numbers("SE", table["slope_se"], None),
        ],
    )


def _comparisons(evaluation: RatingsEvaluation) -> Exhibit:
    table = evaluation.comparisons
    return Exhibit(
        "Comparisons between models. The advantage is the other's deviance minus the model's, "
        "which is also the difference in AIC; it has no p-value, since the two are not nested. "
        "The chi-square (one degree of freedom) tests whether the model adds to a regression that "
        "has the other already. The p-values are not corrected for multiple tests.",
        [
            _texts("Model", table["model"]),
            _texts("Other", table["other"]),
            _numbers("Advantage", table["delta_deviance"]),
            _numbers("χ²", table["chi2"]),
            _p_values(table["p"]),
        ],
    )


def _residuals(evaluation: RatingsEvaluation) -> Exhibit:
    table = evaluation.residuals
    return Exhibit(
        "Residual accuracy: by how much the score's fixed slope shrinks absolute residuals. It is "
        "averaged over words and then over affixes (with the standard error of that mean), and "
        "plainly over trials.",
        [
            _texts("Model", table["model"]),
            _texts("Structure", table["structure"]),
            _numbers("Over affixes", table["over_affixes"], 6),
            _numbers("SE", table["se"], 6),
            _numbers("Over trials", table["over_trials"], 6),
        ],
    )


def _affixes(evaluation: RatingsEvaluation) -> Exhibit:
    table = evaluation.affixes.pivot(
        index=["structure", "affix", "words"], columns="model", values="residual_accuracy"
    )
    keys = table.index.to_frame()
    return Exhibit(
        "Residual accuracy by structure and affix: the mean over words.",
        [
            _texts("Structure", keys["structure"]),
            _texts("Affix", keys["affix"]),
            _numbers("Words", keys["words"], 0),
            *(_numbers(name, table[name], 6) for name in evaluation.names),
        ],
    )


def _coefficients(evaluation: RatingsEvaluation) -> Exhibit:
    table = evaluation.coefficients
    return Exhibit(
        "The fixed effects of every fit.",
        [
            _texts("Model", table["model"]),
            _texts("Term", table["term"]),
            _numbers("Estimate", table["estimate"], None),
            _numbers("SE", table["se"], None),
        ],
    )


def _variances(evaluation: RatingsEvaluation) -> Exhibit:
    table = evaluation.variances
    return Exhibit(
        "The variances and any covariances of the random effects. Random slopes of a score are "
        "for one standard deviation of it."
        + " Z-scoring removes the differences between subjects' means, so a subject variance of "
        "zero is expected." * (evaluation.study.response.transform == "z"),
        [
            _texts("Model", table["model"]),
            _numbers("AIC", table["aic"]),
            *(_numbers(name.capitalize(), table[name], 4) for name in table.columns[2:]),
        ],
    )


def _words(evaluation: RatingsEvaluation) -> Exhibit:
    words, scores = evaluation.words, evaluation.scores
    return Exhibit(
        "Each word's mean rating and its score under each model.",
        [
            _texts("Word", words["word"]),
            _texts("Structure", words["structure"]),
            _numbers("Trials", words["trials"], 0),
            _numbers("Rating", words["rating"]),
            *(_numbers(n, scores["score"][scores["model"] == n], 3) for n in evaluation.names),
        ],
    )


def to_latex(evaluation: RatingsEvaluation) -> str:
    """Every table as a float for `\\input`, labelled tab:effects and so on. Needs booktabs."""
    floats = []
    for name, exhibit in exhibits(evaluation).items():
        if name == "words":  # too long for a float
            continue
        header, *body = (
            [rf"\textbf{{{cell.latex}}}" if cell.best else cell.latex for cell in row]
            for row in exhibit.rows
        )
        alignment = "".join("r" if column[0].numeric else "l" for column in exhibit.columns)
        floats.append(
            f"\\begin{{table}}\n\\centering\n\\caption{{{escape(exhibit.caption)}}}\n"
            f"\\label{{tab:{name}}}\n{tabular(header, body, alignment)}\\end{{table}}\n"
        )
    return "\n".join(["% Needs \\usepackage{booktabs}", *floats])


def save_latex(evaluation: RatingsEvaluation, path: str | os.PathLike[str]) -> None:
    """Writes the tables of `evaluate_ratings` as floats for `\\input`. They need booktabs."""
    content = to_latex(evaluation).encode(errors="replace")
    with atomic_write(path) as file:
        file.write(content)
