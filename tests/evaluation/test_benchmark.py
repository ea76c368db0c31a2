from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from simulated_pairs import words

import morphgram as mg
from morphgram.models import registry

STEMS = words(60)
PAIRS = pd.DataFrame(
    [(w, w + "ui"[w[-1] in "nlsk"], "fm"[n % 2]) for n, w in enumerate(STEMS[:50])],
    columns=["base", "derived", "gender"],
)
# Simulated: these are noise.
RATINGS = pd.DataFrame(
    [(w, w + ending, ending) for w in STEMS[50:] for ending in "ui"],
    columns=["base", "derived", "class"],
).assign(rating=np.random.default_rng(0).random(20), reference=np.arange(20))


@pytest.fixture
def folder(tmp_path):
    PAIRS.to_csv(tmp_path / "toy.train.tsv", sep="\t", index=False)
    RATINGS.to_csv(tmp_path / "toy.ratings.tsv", sep="\t", index=False)
    return tmp_path


def test_the_columns_agree_with_pandas(folder):
    table = mg.benchmark(["analogy", "mgl"], folder)
    assert list(table) == ["set", "model", "n", "r", "within_r", "reference"]
    for row in table.itertuples():
        frame = RATINGS.assign(score=mg.train(row.model, PAIRS).score_pairs(RATINGS).score)
        both = frame[["score", "rating"]]
        centred = both - both.groupby(frame["class"]).transform("mean")
        expected = [x.score.corr(x.rating) for x in (both, centred)]
        assert row[3:] == pytest.approx((20, *expected, frame.reference.corr(frame.rating)))
    assert table.model.tolist() == ["analogy", "mgl"]


def test_a_plug_in_from_the_command_line(folder, run, monkeypatch):
    class Shortest(mg.PairModel):
        kind = "shortest"

        def learn(self, data):
            self.endings_ = sorted({form[-1] for form in data.derived})

        def outputs(self, base, statistic):
            return [((*base, ending), 1 / len(base)) for ending in self.endings_]

    point = SimpleNamespace(load=lambda: Shortest, value="plug_in:Shortest")
    monkeypatch.setitem(registry._entry_points(), "shortest", point)
    row = run("benchmark", "-m", "shortest", "--data", folder).stdout.splitlines()[1].split("\t")
    assert row[:3] == ["toy", "shortest", "20"]
    assert float(row[3]) == pytest.approx(RATINGS.rating.corr(1 / RATINGS.base.str.len()))


def test_a_column_that_the_experiment_varies_is_a_cue(folder):
    nouns = PAIRS.assign(derived=PAIRS.base + PAIRS.gender.map({"f": "u", "m": "i"}))
    nouns.to_csv(folder / "toy.train.tsv", sep="\t", index=False)
    rated = pd.concat(RATINGS.assign(gender=gender) for gender in "fm")
    rated["rating"] = ((rated.gender == "f") == (rated["class"] == "u")).astype(int)
    rated.to_csv(folder / "toy-gender.ratings.tsv", sep="\t", index=False)
    table = mg.benchmark("maxent", folder, sets="toy-gender")
    assert (table.n[0], table.r[0] > 0.8) == (40, True)


def test_what_cannot_be_run_is_refused(folder):
    with pytest.raises(mg.OptionError, match="must be one of"):
        mg.benchmark("mgl", folder, sets="nothing")
    with pytest.raises(mg.InputError, match="is not a folder"):
        mg.benchmark("mgl", folder / "absent")
    with pytest.raises(mg.InputError, match="none of these sets suits pcfg"):
        mg.benchmark("pcfg", folder)
    mg.train("analogy", PAIRS).save(folder / "toy.mgm")
    with pytest.raises(mg.ModelError, match="give its kind"):
        mg.benchmark(str(folder / "toy.mgm"), folder)
    (folder / "toy.train.tsv").unlink()
    with pytest.raises(mg.InputError, match=r"no toy\.train\.tsv"):
        mg.benchmark("mgl", folder)


def test_real_french_plurals_and_spanish_diphthongs(shared):
    table = mg.benchmark("ensemble", shared("data/wug"), sets=["fra-plural", "spa-diphthong"])
    assert (table.within_r > [0.75, 0.55]).all()
