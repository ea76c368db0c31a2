"""Whole paradigms, for every kind of pair model."""

from collections import Counter
from functools import cache
from random import Random

import pytest
from damaged_models import damaged, use
from simulated_pairs import CELLS, inflected, paradigms, words

import morphgram as mg
from corpora_tools import Pair
from morphgram.models.registry import from_bytes

LEMMAS = words(60)
KINDS = ["mgl", "analogy", "ndl", "maxent", "ensemble"]
NEW = LEMMAS[0][:-2] + LEMMAS[1]


@cache
def trained(kind):
    return mg.train(kind, paradigms(LEMMAS))


class Endings(mg.PairModel):
    """A plug-in that knows nothing of cells, and has names of its own for things."""

    kind = "endings"

    def learn(self, data):
        pairs = list(zip(data.bases, data.derived, strict=True))
        self.contexts_ = Counter(form[len(base) :] for base, form in pairs)

    def contexts(self):
        return self.contexts_.items()

    def outputs(self, base, statistic):
        return [(base + ending, count) for ending, count in self.contexts()]

    def rule_table(self):
        return {"ending": ["".join(ending) for ending in self.contexts_]}


@pytest.mark.parametrize("kind", KINDS)
def test_the_whole_paradigm_or_one_cell(kind):
    model = from_bytes(trained(kind).to_bytes())
    whole = model.wug(NEW, 1)
    assert list(whole.columns[:3]) == ["base", "cell", "derived"]
    assert dict(zip(whole.cell, whole.derived, strict=True)) == {
        cell: inflected(NEW, cell) for cell in CELLS
    }
    assert model.wug(NEW, 1, cell="pl;dat;n").derived.tolist() == [inflected(NEW, "N;DAT;PL")]
    assert model.wug(NEW, 1, cell="DAT").cell.tolist() == ["N;DAT;SG", "N;DAT;PL"]


@pytest.mark.parametrize("kind", KINDS[:3])
def test_a_cell_scores_as_a_model_of_that_cell_alone(kind):
    rows = [(lemma, inflected(lemma, "N;ESS;PL")) for lemma in LEMMAS]
    alone = mg.train(kind, rows).wug(NEW)
    for found in (
        trained(kind).wug(NEW, cell="N;ESS;PL"),
        trained(kind).for_cell("ESS;PL").wug(NEW),
    ):
        assert found.derived.tolist() == alone.derived.tolist()
        assert found.score.tolist() == pytest.approx(alone.score.tolist())


def test_a_plug_in_gets_paradigms_and_copies_with_no_change():
    model = Endings().fit([*paradigms(LEMMAS), *(Pair(w, w + w, cell="N;DISTR") for w in LEMMAS)])
    assert model.wug("wug", cell="N;GEN;SG").derived.tolist() == ["wugn"]
    assert model.wug("wug", cell="DISTR").derived.tolist() == ["wugwug"]
    assert model.rule_table()["cell"][0] == CELLS[0]
    assert "refitting forgets" in mg.check_model(Endings, paradigms(LEMMAS))


@pytest.mark.parametrize("order", [(0, 1, 2), (0, 2, 1)])
def test_a_unimorph_file_from_the_command_line(order, run, tmp_path):
    data, model = tmp_path / "nouns.unimorph", tmp_path / "nouns.mgm"
    rows = [(pair.base, pair.derived, pair.cell) for pair in paradigms(LEMMAS)]
    data.write_text("".join("\t".join(row[at] for at in order) + "\n" for row in rows))
    assert run("train", "mgl", data, "-o", model).exit_code == 0
    assert len(run("wug", "-m", model, NEW, "-k", 1).stdout.splitlines()) == 1 + len(CELLS)
    one = run("wug", "-m", model, NEW, "--cell", "N;GEN;SG", "--explain", "-k", 1).stdout
    assert f"\tN;GEN;SG\t{NEW}n\t" in one
    assert " → " in one.splitlines()[1].split("\t")[7]
    assert run("show", model, "-n", 1).stdout.startswith("cell\trule")
    assert "name one" in run("show", model, "--format", "grammar").stderr
    assert "∅ → n" in run("show", model, "--cell", "GEN;SG", "--format", "grammar").stdout


def test_a_pair_is_scored_in_its_own_cell():
    pairs = [Pair("wug", "wugn", cell=cell) for cell in ("N;GEN;SG", "N;DAT;SG", "N;VOC;SG", None)]
    table = trained("analogy").score_pairs(pairs)
    assert table.score[:2].tolist() == pytest.approx([1, 0])
    assert table.score[2:].isna().all()
    assert "the feature VOC" in table.note[2]
    assert "name one of the 10 possible cells" in table.note[3]


def test_only_a_model_that_shares_among_cells_takes_a_new_one():
    pairs = paradigms(LEMMAS[:10], CELLS[:-1])
    with pytest.raises(mg.InputError, match="no training word has the cell 'N;ESS;PL'"):
        mg.train("analogy", pairs).wug("wug", cell="N;ESS;PL")
    with pytest.raises(mg.OptionError, match="has no cells"):
        mg.train("analogy", [("cat", "cats")]).wug("wug", cell="N;PL")
    with pytest.raises(mg.OptionError, match="shares its weights"):
        trained("maxent").for_cell("N;ESS;PL")


def test_a_nouns_gender_makes_no_new_cell():
    pairs = [
        Pair(lemma, lemma + ending, cell=f"N;{number};{('MASC', 'FEM')[n % 2]}")
        for n, lemma in enumerate(LEMMAS)
        for number, ending in (("SG", ""), ("PL", ("i", "e")[n % 2]))
    ]
    model = mg.train("maxent", pairs)
    assert model.wug("wug", 1).cell.tolist() == ["N;SG", "N;PL"]
    best = [model.wug("wug", 1, cell=f"N;PL;{gender}").derived[0] for gender in ("MASC", "FEM")]
    assert best == ["wugi", "wuge"]


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        (["N;PL", None], "no `cell`"),
        (["N;PL", ";".join(f"F{n}" for n in range(31))], "at most 30 features"),
        (["V;1;SG;3;PL", "V;3;SG;1;PL"], "name the arguments"),
    ],
)
def test_doubtful_cells_are_refused(cells, problem):
    with pytest.raises(mg.InputError, match=problem):
        mg.train("mgl", [Pair("cat", "cats", cell=cell) for cell in cells])


@pytest.mark.parametrize("kind", ["mgl", "maxent", "ensemble"])
def test_a_damaged_file_gives_results_or_our_error(kind):
    pairs = [Pair(w, w + w, cell="N;PL") for w in LEMMAS[:4]] + paradigms(LEMMAS[:20], ["N;GEN;SG"])
    content = mg.train(kind, pairs).to_bytes()
    assert {use(damaged(content, Random(seed).choice)[0]) for seed in range(40)} == {True, False}


def test_a_terminal_shows_the_progress_of_training(monkeypatch, capsys):
    monkeypatch.setattr("corpora_tools.io.progress.SECONDS_BEFORE_PROGRESS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    mg.train("ensemble", paradigms(LEMMAS[:3]))
    shown = capsys.readouterr().err
    assert "1/2" in shown
    assert "9/10" in shown
