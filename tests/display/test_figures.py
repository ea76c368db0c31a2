import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.stats import gaussian_kde
from simulated_study import simulate

from corpora_tools.errors import OptionError
from morphgram.display.figures import figure_bytes, save_figure
from morphgram.display.ratings_figures import density, ratings_figures
from morphgram.evaluation.ratings import evaluate_ratings

AWKWARD = r"$\oops{$ <b>&"


def drawing():
    figure = Figure(figsize=(2, 1))
    axes = figure.subplots()
    axes.bar([AWKWARD, "$x$"], [1, 2])
    axes.set_title("$y$")
    return figure


def svg_texts(figure):
    root = ElementTree.fromstring(figure_bytes(figure, "svg"))
    return [text.text for text in root.iterfind(".//{*}text")]


@pytest.mark.parametrize(
    ("name", "start"), [("a.pdf", b"%PDF"), ("a.svg", b"<?xml"), ("a.PNG", b"\x89PNG")]
)
def test_files_have_their_format_and_the_same_bytes_at_any_time(tmp_path, monkeypatch, name, start):
    contents = []
    for epoch in ("0", "1000000000"):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", epoch)
        save_figure(drawing(), tmp_path / name)
        contents.append((tmp_path / name).read_bytes())
    assert contents[0] == contents[1]
    assert contents[0].startswith(start)


def test_text_stays_text_and_the_users_settings_stay_theirs():
    with matplotlib.rc_context({"svg.fonttype": "path"}):
        assert {AWKWARD, "$x$", "$y$"} <= set(svg_texts(drawing()))
        assert matplotlib.rcParams["svg.fonttype"] == "path"


def test_pyplot_is_never_loaded():
    code = (
        "import sys; from matplotlib.figure import Figure; import morphgram.display.report; "
        "morphgram.display.figures.figure_bytes(Figure(), 'svg'); "
        "assert 'matplotlib.pyplot' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_another_extension_is_refused(tmp_path):
    with pytest.raises(OptionError, match="pdf, svg, png"):
        save_figure(drawing(), tmp_path / "data.tsv")
    assert not list(tmp_path.iterdir())


def test_the_density_equals_scipys():
    values = np.random.default_rng(0).uniform(-2, 2, 500)
    x, y = density(values)
    assert y == pytest.approx(gaussian_kde(values, 0.9 * 500**-0.2)(x), abs=1e-3)


def test_bars_show_the_results_under_the_users_names():
    trials, items = simulate()
    items["structure"] = items["structure"].replace("nested", "_$a$\x01b")
    items[AWKWARD] = -items["good"]
    evaluation = evaluate_ratings(
        trials.assign(simulated=True), items, predictors=["fair", AWKWARD]
    )
    figures = ratings_figures(evaluation)
    (bars,) = figures["deviance"].axes[0].containers
    assert bars.datavalues.tolist() == evaluation.summary["chi2"][1:].tolist()
    heights = [bar.get_height() for bar in figures["residuals"].axes[0].patches]
    assert heights == evaluation.residuals["over_affixes"][[0, 2, 1, 3]].tolist()
    assert {AWKWARD, "negative slope", "Simulated ratings"} <= set(svg_texts(figures["deviance"]))
    assert "_$a$ b" in svg_texts(figures["distribution"])
