import shutil
import subprocess

import pytest
from simulated_study import simulate

from morphgram.display.latex import escape
from morphgram.display.ratings_tables import save_latex, to_latex
from morphgram.evaluation.ratings import evaluate_ratings

AWKWARD = r"[1]\stop{$#&%<>|---"


@pytest.fixture(scope="module")
def evaluation():
    trials, items = simulate()
    items = items.rename(columns={"fair": AWKWARD}).replace({"nested": "*a_b^~"})
    return evaluate_ratings(
        trials.assign(simulated="yes"),
        items,
        predictors=["good", AWKWARD],
        contrast="linear,*a_b^~",
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("50% a_b", r"50\% a\_b"),
        (r"\x{y}", r"\textbackslash{}x\{y\}"),
        ("^^5c", r"\textasciicircum{}\textasciicircum{}5c"),
        ("a\n\nb----", "a  b-{}-{}-{}-"),
        ("splɪŋ", "splɪŋ"),
    ],
)
def test_escape(text, expected):
    assert escape(text) == expected


def test_tables_hold_the_results_and_say_that_they_are_simulated(evaluation):
    latex, row = to_latex(evaluation), evaluation.summary.loc[1]
    assert rf"good & {row['deviance']:.2f} & {row['chi2']:.2f} & $<$0.001" in latex
    assert rf"good & \textbf{{{row['cv_r2']:.3f}}} & {row['ceiling']:.3f}" in latex
    assert latex.count(r"\caption{Simulated ratings.") == latex.count(r"\begin{table}") == 8


def test_tables_compile_and_print_names_as_typed(evaluation, tmp_path):
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex with booktabs, and pdftotext")
    save_latex(evaluation, tmp_path / "tables.tex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{tables}\end{document}"
    )
    for command in ("pdflatex -halt-on-error -interaction=batchmode paper", "pdftotext paper.pdf"):
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    assert AWKWARD in (tmp_path / "paper.txt").read_text()
