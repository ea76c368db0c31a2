import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpora_tools as ct
from corpora_tools import FeatureTable, InputError, Pair
from corpora_tools.errors import OptionError

LEARNER = """Phonological Learner File
Somebody
Morphological categories:
\tPresent\tPast
Input forms:
d»u d»Id 80 a very common verb
end\tended\t\t\t
go\twent\t5\tgo\twent\tirreg
Test forms:
end
splIN
Illicit sequences:
pd
end
"""


def test_tuples():
    assert ct.read_pairs([("a", "b"), ["c", "d", 2]]) == [Pair("a", "b"), Pair("c", "d", 2)]
    with pytest.raises(InputError, match="record 1 is 'ab'"):
        ct.read_pairs(["ab"])


def test_a_learner_file(saved):
    path = saved(LEARNER.replace("\n", "\r").encode("mac_roman"), "verbs.txt")
    pairs = [Pair("d»u", "d»Id", 80), Pair("end", "ended"), Pair("go", "went", 5, "irreg")]
    assert ct.read_pairs(path) == pairs
    assert (list(ct.read_words(path)), ct.read_illicit(path)) == (["end", "splIN"], ["pd"])


def test_a_learner_file_saved_by_a_spreadsheet(saved):
    path = saved("Phonological Learner File,,\nInput forms:,,\ngo,went,5\nTest forms:,,\nend,,\n")
    assert ct.read_pairs(path) == [Pair("go", "went", 5)]


def test_written_learner_files_have_one_character_for_a_segment(tmp_path):
    features = FeatureTable(("voice", "height"), {"tʃ": (0, None), "A": (1, 2), "d": (1, None)})
    pairs = [Pair("tʃ A", "tʃ A d", 3, "regular"), Pair("A", "A d", None, "other")]
    options = {"features": features, "illicit": ["tʃ d"], "test_forms": ["d A tʃ"]}
    assert ct.write_learner_files(tmp_path / "a.in", pairs, **options) == {"tʃ": "B"}
    assert ct.read_learner_file(tmp_path / "a.in") == ct.LearnerFile(
        [Pair("BA", "BAd", 3, "regular"), Pair("A", "Ad", None, "other")], ["dAB"], ["Bd"]
    )
    assert ct.read_features(tmp_path / "a.fea").values == {
        "B": (0, None),
        "A": (1, 2),
        "d": (1, None),
    }


def test_the_original_files_agree_with_their_tables_and_rewrite(shared, tmp_path):
    original = ct.read_learner_file(shared("data/mgl/CELEXFull.in"))
    table = ct.read_pairs(shared("data/wug/ah2003.train.tsv"))
    assert [(len(p.derived), p.frequency) for p in original.pairs] == [
        (len(p.derived.split()), p.frequency) for p in table
    ]
    assert (len(original.test_forms), len(original.illicit)) == (214, 18)
    assert ct.read_illicit(shared("data/mgl/CELEXFull.ill")) == original.illicit
    features = ct.read_features(shared("data/mgl/CELEXFull.fea"))
    tabled = ct.read_features(shared("data/wug/ah2003.features.tsv"))
    assert list(features.values.values()) == list(tabled.values.values())
    sections = {name: getattr(original, name) for name in ("test_forms", "illicit", "categories")}
    ct.write_learner_files(tmp_path / "a.in", original.pairs, features=features, **sections)
    ct.write_illicit(tmp_path / "a.ill", original.illicit)
    assert ct.read_learner_file(tmp_path / "a.in") == original
    assert ct.read_features(tmp_path / "a.fea") == features
    assert ct.read_illicit(tmp_path / "a.ill") == original.illicit


@pytest.mark.parametrize(
    "text",
    [
        "segment\tvoice\thigh\np\t0\t-1\ni\t1\t1\n",
        "Segment,voice,high,example\np,-,0,pin\ni,+,+,see\nTotal,,,\n",
        "\tvoice\thigh\np\t−\t\ni\t+\t+\n",
        "ASCII\tSeg.\tvoice\thigh\t\r\t\tv\th\r112\tp\t0\t-1\r105\ti\t1\t1\r",
    ],
)
def test_feature_notations(saved, text):
    expected = FeatureTable(("voice", "high"), {"p": (0, None), "i": (1, 1)})
    assert ct.read_features(saved(text)) == expected
    assert ct.read_features(ct.to_frame(expected)) == expected


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("segment,a\np,+\nb,2\n", "mixes"),
        ("segment,a\np,1\np,0\n", "line 3: the segment 'p' has another row"),
        ("segment,a\np,1\nb,0.5\n", "line 3: in `a`"),
        ("base,derived\na,b\n", "looks like a table of paired forms"),
    ],
)
def test_bad_features(saved, text, problem):
    with pytest.raises(InputError, match=problem):
        ct.read_features(saved(text))


PIECES = [*'\t\n ,;"a1+-(', "Input forms:\n", "Test forms:\n", "end\n", "ASCII\tSeg.\tf\n", "-1"]


@given(pieces=st.lists(st.sampled_from(PIECES), max_size=15))
def test_any_java_file_gives_records_or_our_error(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.in"
    for start, read, is_sound in [
        ("Input forms:\n", ct.read_pairs, lambda pairs: all(p.base and p.derived for p in pairs)),
        (
            "ASCII\tSeg.\tf\n",
            ct.read_features,
            lambda t: {len(v) for v in t.values.values()} == {len(t.names)},
        ),
    ]:
        path.write_text(start + "".join(pieces))
        try:
            result = read(path)
        except InputError:
            continue
        assert is_sound(result)


UNIMORPH = """\
gehen\tgeht\tV;IND;SG;3;PRS
gehen\tging\tV;IND;SG;3;PST
gehen\tgegangen\tV.PTCP;PST

sehen\tsah\tV;IND;SG;3;PST
"""


def test_unimorph_cells(saved):
    def pairs(*cells):
        return [(p.base, p.derived) for p in ct.unimorph_pairs(saved(UNIMORPH), *cells)]

    assert pairs("lemma", "pst;3;V;SG;IND") == [("gehen", "ging"), ("sehen", "sah")]
    assert pairs("PRS", "V;PST") == [("geht", "ging")]
    assert pairs("V.PTCP", "lemma") == [("gegangen", "gehen")]
    assert len(pairs()) == 4
    with pytest.raises(OptionError, match="fits several cells"):
        pairs("lemma", "PST")
    with pytest.raises(OptionError, match="fits no cell"):
        pairs("lemma", "FUT")


def test_real_unimorph(shared):
    path = shared("data/unimorph/deu.train.gz")
    assert len(ct.unimorph_pairs(path, "V;IND;SG;3;PRS", "V;IND;SG;3;PST")) == 1135


@pytest.mark.parametrize(
    "rows",
    [
        "p,-,-\nb,+,0\ns,-,+",
        "p,-1,-1\nb,1,0\ns,-1,1",
        "p,-1.0,−1\nb,+1,\ns,-1,+1",
        "p,0,0\nb,1,-1\ns,0,1",
        'p,"-,-","0,-"\nb,+,"+,-,+"\ns,-,+',
    ],
)
@pytest.mark.parametrize("names", ["voice,strident", "f,g"])
def test_minus_one_is_minus_or_unspecified_as_the_table_shows(saved, names, rows):
    table = ct.read_features(saved(f"segment,{names}\n{rows}\n"))
    assert table.values == {"p": (0, 0), "b": (1, None), "s": (0, 1)}
    assert ct.read_features(ct.to_frame(table)) == table


def test_a_table_that_could_be_either_is_refused(saved):
    with pytest.raises(InputError, match="could be minus, or unspecified"):
        ct.read_features(saved("segment,f,g\np,0,-1\nb,1,1\n"))


def test_the_columns_about_phoibles_inventories_are_no_features(saved):
    text = "InventoryID,GlyphID,Phoneme,SegmentClass,Source,nasal\n1,6D,m,c,a,+\n2,6D,m,c,b,+\n"
    assert ct.read_features(saved(text)) == FeatureTable(("nasal",), {"m": (1,)})


def test_a_word_edge_is_no_comment(saved):
    path = saved("# never attested\n# ʒ\nh #\n# t l\n#ŋk\n#\n", "a.txt")
    assert ct.read_illicit(path) == ["# ʒ", "h #", "# t l", "#ŋk"]


def test_convert_overwrites_no_side_file_and_no_input(saved, tmp_path):
    pairs, table = saved("base,derived\na,ab\n", "p.csv"), saved("segment,f\na,+\nb,-\n", "f.csv")
    for _ in range(2):
        ct.convert(pairs, tmp_path / "new.in", features=table)
    own = saved("my own table", "x.fea")
    with pytest.raises(OptionError, match=r"overwrite .*x\.fea"):
        ct.convert(pairs, tmp_path / "x.in", features=table)
    assert (own.read_text(), (tmp_path / "x.in").exists()) == ("my own table", False)
    (tmp_path / "link.csv").symlink_to(pairs)
    with pytest.raises(OptionError, match="overwrite the input"):
        ct.convert(pairs, tmp_path / "link.csv")
