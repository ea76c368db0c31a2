"""The tutorial's last section, which needs data that the other doc tests cannot fetch."""

import re
import shutil
from pathlib import Path

import pytest

from corpora_tools import read_ratings
from corpora_tools.datasets import download as datasets
from corpora_tools.datasets.catalogue import dataset

SECTION = (
    (Path(__file__).parents[1] / "docs/tutorial-study.md")
    .read_text("utf-8")
    .split("## Real ratings")[1]
)


@pytest.fixture(autouse=True)
def downloaded(shared, tmp_path, monkeypatch):
    for name in ("sigmorphon-eng", "sigmorphon-deu"):
        folder = tmp_path / "datasets" / name
        folder.mkdir(parents=True)
        for remote in dataset(name).files.values():
            shutil.copy(shared(f"data/upstream/{remote.path}"), folder)
    monkeypatch.setattr(datasets, "cache_dir", lambda: tmp_path)


# Wilson and Li's German file has gəheːnt twice, and lacks its rival.
@pytest.mark.parametrize(("language", "missing"), [("eng", []), ("deu", ["g ə h oː n ə n"])])
def test_the_trials_are_written_and_classed_as_the_mean_ratings_are(language, missing):
    trials, means = (
        {(r.base, r.derived, r.class_) for r in read_ratings(f"sigmorphon-{language}:{part}")}
        for part in ("trials", "ratings")
    )
    assert [derived for _, derived, _ in trials - means] == missing


def test_the_real_ratings_give_the_published_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(re.search(r"```text\n(.*?)```", SECTION, re.DOTALL)[1], names)

    assert "1,659 ratings of 144 words by 71 subjects" in (tmp_path / "past-tenses.html").read_text(
        "utf-8"
    )
    summary = names["study"].summary.set_index("model")[
        ["deviance", "chi2", "d", "delta_d", "cv_r2"]
    ]
    printed = dict(re.findall(r"^\| `(\w+)` \|(.*)\|$", SECTION, re.MULTILINE))
    assert list(printed) == summary.index.tolist()
    for model, row in printed.items():
        values = [float(cell.strip() or "nan") for cell in row.split("|")]
        assert values == pytest.approx(summary.loc[model].tolist(), abs=0.0051, nan_ok=True)
