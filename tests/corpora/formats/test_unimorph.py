import pytest

import corpora_tools as ct
from corpora_tools.errors import OptionError
from corpora_tools.formats.cells import cell_features


def forms(path, *cells):
    return [(p.base, p.derived, p.cell) for p in ct.unimorph_pairs(path, *cells)]


@pytest.mark.parametrize(
    "tags",
    [
        ["V;PRS;3;SG", "V;PRS;NOM(3,SG)", "V|PRS;3;SG", "v, prs, 3sg", "V;PRS;ARGNO3S"],
        ["N;ACC;PL;PSS1S", "N;ACC(PL;PSS(1,SG))", "N;PSS(SG,1);ACC(PL)"],
        ["V.PTCP;PST", "V|V.PTCP;PST"],
    ],
)
def test_a_cell_can_be_named_in_any_syntax(saved, tags):
    for written in tags[:2]:
        path = saved(f"a\tb\t{written}\na\tc\t{written};NEG\na\td\tN;SG\n")
        for name in tags:
            assert forms(path, "lemma", name) == [("a", "b", None)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("V;NOM(1,SG);ACC(3,PL)", "V;NOM(3,PL);ACC(1,SG)"),
        ("V;NOM(SG);ACC(PL)", "V;NOM(PL);ACC(SG)"),
        ("N;GEN(SG;PSS(1,PL))", "N;GEN(PL;PSS(1,SG))"),
        ("N;PL;NOM(2,SG)", "N;SG;NOM(2,PL)"),
    ],
)
def test_features_stay_with_what_they_describe(first, second):
    assert cell_features(first) != cell_features(second)


def test_features_may_come_first_and_rows_may_repeat(saved, notices):
    path = saved("mesa\tN;PL\tmesas\nmesa\tPL;N\tmesas\nsed\tN;PL\t—\n")
    assert forms(path) == [("mesa", "mesas", None)]
    assert "1 repeated" in notices.text


def test_gender_belongs_to_a_noun_unless_nouns_inflect_for_it(saved):
    lexical = "Uhr\tUhren\tN;NOM(FEM;PL)\nArm\tArme\tN;NOM(MASC;PL)\nArm\tArms\tN;GEN(MASC;SG)\n"
    assert forms(saved(lexical), "lemma", "NOM;PL") == [
        ("Uhr", "Uhren", None),
        ("Arm", "Arme", None),
    ]
    assert [cell for *_, cell in forms(saved(lexical))] == ["N;NOM(PL)", "N;NOM(PL)", "N;GEN(SG)"]
    for inflecting in ("N", "ADJ"):
        path = saved(f"gato\tgatos\t{inflecting};MASC;PL\ngato\tgatas\t{inflecting};FEM;PL\n")
        with pytest.raises(OptionError, match="fits several cells"):
            forms(path, "lemma", "PL")


def test_repeated_cells_all_count_and_stay_apart(saved, run):
    path = saved("hop\thops\tV;3;SG\nhop\thopped\tV;PST\nhop\thopping\tV.PTCP;PRS\n")
    lines = run("convert", path, "--derived", "PST", "--derived", "3SG").stdout.splitlines()
    assert [line.split("\t")[1::2] for line in lines] == [
        ["derived", "cell"],
        ["hops", "V;3;SG"],
        ["hopped", "V;PST"],
    ]
    assert "3 cells" in run("convert", path, "--to", "mgl").stderr
    assert "two of the base cells" in run("convert", path, "--base", "PST", "--base", "3SG").stderr
