import csv
import socket
import threading
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import corpora_tools as ct
from corpora_tools.datasets.catalogue import dataset, dataset_names

DATASETS = {name: dataset(name) for name in dataset_names()}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    """An empty cache, and as the mirror a port of our own on which nothing listens."""
    monkeypatch.setenv("MORPHGRAM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("MORPHGRAM_DATA_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield


@contextmanager
def serving(folder):
    with HTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("MORPHGRAM_DATA_URL", f"http://127.0.0.1:{server.server_port}")
                yield
        finally:
            server.shutdown()


@pytest.fixture
def mirror(shared, offline):
    with serving(shared("data/upstream")):
        yield


def test_the_list_shows_credit_and_licence(run):
    rows = list(csv.DictReader(run("datasets").stdout.splitlines(), delimiter="\t"))
    assert [row["name"] for row in rows] == list(DATASETS)
    leffi = next(row for row in rows if row["name"] == "leffi")
    assert (leffi["licence"], leffi["downloaded"]) == ("CC BY-SA 4.0", "false")
    assert "Credit:  Pellegrini" in run("datasets", "--format", "table").stdout


def test_the_catalogue_is_the_manifest(shared):
    rows = [
        x.split("\t") for x in shared("data/upstream/manifest.tsv").read_text().splitlines()[1:]
    ]
    ours = {(name, *remote) for name, d in DATASETS.items() for remote in d.files.values()}
    assert ours == {(row[0], "/".join(row[1:4]), row[4]) for row in rows}


def test_every_set_downloads_and_converts(run, mirror, tmp_path):
    result = run("datasets", *DATASETS, "-o", tmp_path / "out")
    rows = dict(line.split("\t")[:2] for line in result.stdout.splitlines()[1:])
    assert len(rows) == sum(len(each.parts) for each in DATASETS.values())
    assert (rows["treeseg:dev"], rows["sigmorphon-deu:trials"]) == ("997", "1800")
    assert ct.read_treebank(tmp_path / "out/treeseg.dev.tsv") == ct.read_treebank("treeseg:dev")
    assert "CC BY-SA 3.0" in (tmp_path / "out/morphynet-deu.credit.txt").read_text()


@pytest.mark.parametrize("name", ["ah2003", "sigmorphon-eng", "sigmorphon-deu", "leffi"])
def test_names_give_what_was_tidied_independently(mirror, shared, name):
    def tidied(part):
        return shared(f"data/wug/{name.replace('leffi', 'italian')}.{part}.tsv")

    def forms(records, *others):
        return sorted(tuple(getattr(r, x) for x in ("base", "derived", *others)) for r in records)

    assert forms(ct.read_pairs(name), "frequency") == forms(
        ct.read_pairs(tidied("train")), "frequency"
    )
    if "features" in DATASETS[name].parts:
        assert ct.read_features(name) == ct.read_features(tidied("features"))
    if "ratings" in DATASETS[name].parts:
        ours, theirs = ct.read_ratings(name), ct.read_ratings(tidied("ratings"))
        assert forms(ours, "rating", "class_") == forms(theirs, "rating", "class_")
        assert sorted(r.phonotactic_rating or 0 for r in ours) == pytest.approx(
            sorted(r.phonotactic_rating or 0 for r in theirs), abs=0.001
        )


@pytest.mark.parametrize(
    "name", ["eng-plural", "fra-plural", "hun-harmony", "spa-diphthong", "ity-ness"]
)
def test_more_wug_tests_give_what_was_tidied_independently(mirror, shared, name):
    def pairs(source):
        return sorted((pair.base, pair.derived) for pair in ct.read_pairs(source))

    def ratings(source):
        return {(row.base, row.derived): row.rating for row in ct.read_ratings(source)}

    assert pairs(name) == pairs(shared(f"data/wug/{name}.train.tsv"))
    assert ratings(name) == pytest.approx(ratings(shared(f"data/wug/{name}.ratings.tsv")), abs=1e-3)


def test_the_benchmark_downloads_the_sets_that_it_needs(run, mirror):
    result = run("benchmark", "-m", "mgl", "--set", "sigmorphon-eng", "--set", "spa-diphthong")
    rows = list(csv.DictReader(result.stdout.splitlines(), delimiter="\t"))
    assert [row["n"] for row in rows] == ["158", "66"]
    assert float(rows[0]["reference"]) == pytest.approx(0.498, abs=0.001)


def test_offline_it_says_what_to_fetch_and_that_works(run, shared, tmp_path):
    remote, folder = DATASETS["leffi"].files["pairs"], tmp_path / "cache/datasets/leffi"
    result = run("datasets", "leffi")
    assert result.exit_code == 1
    assert remote.path in result.stderr
    assert str(folder) in result.stderr
    (folder / "LeFFI.csv").write_bytes(shared(f"data/upstream/{remote.path}").read_bytes())
    assert len(ct.read_pairs("leffi")) == 2744


def test_a_wrong_checksum_is_discarded(run, tmp_path):
    path = tmp_path / "site" / DATASETS["leffi"].files["pairs"].path
    path.parent.mkdir(parents=True)
    path.write_text("something else")
    with serving(tmp_path / "site"):
        assert "wrong checksum" in run("datasets", "leffi").stderr
    assert not list((tmp_path / "cache/datasets/leffi").iterdir())


def test_wrong_names_and_kinds(run, tmp_path, monkeypatch):
    assert "must be one of ah2003" in run("datasets", "nothing").stderr
    with pytest.raises(ct.InputError, match="holds no treebank, only pairs"):
        ct.read_treebank("leffi")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "leffi").write_text("(N cat)")
    assert ct.read_treebank("leffi")[0].word == "cat"
