"""The tutorial's last section, which needs data that the other doc tests cannot fetch."""

import re
import shutil
from pathlib import Path

import pytest

from corpora_tools import datasets, read_ratings
from corpora_tools.catalogue import DATASETS

SECTION = (
    (Path(__file__).parents[1] / "docs/tutorial-study.md")
    .read_text("utf-8")
    .split("## Real ratings")[1]
)


def test_the_real_ratings_give_the_published_table(shared, tmp_path, monkeypatch):
    folder = tmp_path / "datasets/sigmorphon-eng"
    folder.mkdir(parents=True)
    for remote in DATASETS["sigmorphon-eng"].parts.values():
        shutil.copy(shared(f"data/upstream/{remote.path}"), folder)
    monkeypatch.setattr(datasets, "cache_dir", lambda: tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(re.search(r"```text\n(.*?)```", SECTION, re.DOTALL)[1], names)

    theirs = {(rating.base, rating.derived) for rating in read_ratings("sigmorphon-eng:ratings")}
    assert {(trial.base, trial.derived) for trial in names["trials"]} <= theirs
    assert "1,659 ratings of 144 words by 71 subjects" in (tmp_path / "past-tenses.html").read_text(
        "utf-8"
    )
    summary = names["study"].summary.set_index("model")[["deviance", "chi2", "d", "delta_d"]]
    printed = dict(re.findall(r"^\| `(\w+)` \|(.*)\|$", SECTION, re.MULTILINE))
    assert list(printed) == summary.index.tolist()
    for model, row in printed.items():
        values = [float(cell.strip() or "nan") for cell in row.split("|")]
        assert values == pytest.approx(summary.loc[model].tolist(), abs=0.0051, nan_ok=True)
