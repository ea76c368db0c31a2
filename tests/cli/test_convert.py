import pytest
from invented_celex import write_database

import corpora_tools as ct


@pytest.fixture(scope="module")
def celex(tmp_path_factory):
    return write_database(tmp_path_factory.mktemp("database"))


def test_records_go_to_stdout_and_the_account_to_stderr(run, celex):
    result = run("convert", celex, "--from", "celex", "--filtered")
    assert result.stdout.splitlines()[:3:2] == [
        "word\ttree\tfrequency\tpronunciation",
        "blicker\t(N (V blick) er)\t9\tˈ b l ɪ . k ə",
    ]
    assert "read 10 rows, kept 6, skipped 4" in result.stderr


@pytest.mark.parametrize(
    ("options", "line"),
    [
        ("--to penn", "(N (V blick) er)"),
        ("--to pairs", "blick\tblicked\t60\tregular"),
        ("--sound", "b l ɪ k\tb l ɪ k t\t60\tregular"),
        ("--affix er --sound", "b l ɪ k\tb l ɪ k ə\t9\ter"),
        ("--to counts", "trimorphemic nested\t1\t291"),
        ("--to sequences", "blicker\t9\tblick+er\tblick/V er/N\tblɪ kə\tb l i c k e r"),
        ("--to mgl --single-words", "gleed\tgleed\t3\t-\t-\tirregular"),
    ],
)
def test_targets(run, celex, options, line):
    assert line in run("convert", celex, *options.split()).stdout.splitlines()


def test_a_pipe_and_a_workbook(run, celex, tmp_path):
    table = run("convert", "-", stdin=(celex / "english/eml/eml.cd").read_bytes()).stdout
    run("convert", "-", "--from", "penn", "-o", tmp_path / "a.xlsx", stdin=table)
    nodes = [entry.node for entry in ct.read_treebank(tmp_path / "a.xlsx")]
    assert nodes == [entry.node for entry in ct.read_celex(celex)]


def test_the_output_trains_a_model(run, celex, tmp_path):
    table = run("convert", celex).stdout
    assert run("train", "pcfg", "-", "-o", tmp_path / "m.mgm", stdin=table).exit_code == 0
    assert "(N (V blick) er)" in run("parse", "blicker", "-m", tmp_path / "m.mgm").stdout


@pytest.mark.parametrize(
    ("text", "options", "problem"),
    [
        ("(N a)\n(N b\n", "", "line 2: this bracket is never closed"),
        ("(N a)\n", "--from celex", "looks like bracketed trees"),
        ("(N a)\n", "--filtered", "no use for: filtered"),
        ("go\twent\tV;PST\n", "--to treebank", "holds no trees"),
    ],
)
def test_a_refusal_writes_nothing(run, tmp_path, text, options, problem):
    result = run("convert", "-", "-o", tmp_path / "out.tsv", *options.split(), stdin=text)
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert problem in result.stderr


def test_no_input_is_overwritten(run, tmp_path):
    pairs, features = tmp_path / "a.tsv", tmp_path / "a.fea"
    pairs.write_text("base\tderived\na\tb\n")
    features.write_text("segment\tvoice\na\t1\n")
    for options in (["-o", pairs], ["-o", tmp_path / "a.in", "--features", features]):
        assert "would overwrite" in run("convert", pairs, *options).stderr
    assert (pairs.read_text()[:4], features.read_text()[:7]) == ("base", "segment")


@pytest.mark.parametrize(
    ("name", "source_format", "rows"),
    [
        ("morphynet/deu.derivational.v1.tsv.gz", "morphynet", 29_381),
        ("morphynet/ita.derivational.v1.tsv.gz", "morphynet", 58_848),
        ("treebank/dev0", "treeseg", 1_000),
        ("unimorph/see.train.gz", "unimorph", 3_801),
        ("segmentation/eng.word.dev.tsv", "segmentation", 57_371),
        ("mgl/full2181.in", "mgl", 2_181),
        ("mgl/full2181.fea", "mgl", 55),
        ("mgl/CELEXFull.ill", "mgl", 18),
        ("wug/italian.train.tsv", "pairs", 2_744),
        ("wug/ah2003.ratings.tsv", None, 131),
        ("wug/sigmorphon-deu.features.tsv", None, 44),
    ],
)
def test_real_files(run, shared, name, source_format, rows):
    named = ["--from", source_format] if source_format else []
    result = run("convert", shared(f"data/{name}"), "--skip-broken", *named)
    assert result.exit_code == 0
    assert f"read {rows:,} rows" in result.stderr


def test_ratings_from_a_survey_become_a_long_table(run):
    result = run("convert", "-", stdin="subject,blicker,unwug\ns1,1,2\n")
    assert result.stdout == "word\tsubject\trating\nblicker\ts1\t1\nunwug\ts1\t2\n"
