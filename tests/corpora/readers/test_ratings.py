import pandas as pd
import pytest

import corpora_tools as ct
from corpora_tools import InputError, Item, Rating

QUALTRICS = """\
StartDate,Status,Progress,Duration (in seconds),ResponseId,Q1,Q2,Q3_1,daxity,Q5,Q6
Start Date,Response Type,Progress,Duration (in seconds),Response ID,"From ""bad"" to ""good"",
how is blicker here?","From ""bad"" to ""good"",
how is unwug here?",Rate these - fepness,Rate it,How old are you?,Any remarks?
"{""ImportId"":""startDate""}",{},{},{},{},"{""ImportId"":""QID1""}",{},{},{},{},{}
2026-01-01,Survey Preview,100,5,R_0,1,1,1,1,20,
2026-01-02,IP Address,100,61,R_1,7 - Very good,2,,4,31,fun
"""


def triples(source):
    return [(r.subject, r.word, r.rating) for r in ct.read_ratings(source)]


def test_long(saved):
    path = saved("Participant;Word;Rating;Order;List\n1;null;4,5;2.0;A\n2;null;NA;;B\n")
    assert ct.read_ratings(path) == [
        Rating(4.5, "null", subject="1", order="2", extra={"List": "A"}),
        Rating(None, "null", subject="2", extra={"List": "B"}),
    ]


def test_an_item_number_beside_a_pair_is_no_word(saved):
    (rating,) = ct.read_ratings(saved("item,base,derived,rating\n3,a,b,1\n"))
    assert rating == Rating(1, base="a", derived="b", extra={"item": "3"})


@pytest.mark.parametrize(
    "text",
    [
        "subject,age,blicker,unwug\ns1,20,1,2\ns2,30,3,\nMean,25,2,2\n",
        "Timestamp,ID,How natural? [blicker],Rate: unwug\n1/2/26,s1,1,2\n1/2/26,s2,3,\n",
        "word,s1,s2\nblicker,1,3\nunwug,2,\n",
    ],
)
def test_wide(saved, text):
    expected = [
        ("s1", "blicker", 1),
        ("s1", "unwug", 2),
        ("s2", "blicker", 3),
        ("s2", "unwug", None),
    ]
    assert triples(saved(text)) == expected


def test_a_wide_frame():
    frame = pd.DataFrame({"a": [1.0], "b": [2]}, index=pd.Index([7], name="subject"))
    assert triples(frame) == [("7", "a", 1), ("7", "b", 2)]


def test_qualtrics(saved, notices):
    path = saved(QUALTRICS.replace(",2,,4,", ",2,3,4,"), "survey.csv")
    assert triples(path) == [
        ("R_1", "blicker", 7),
        ("R_1", "unwug", 2),
        ("R_1", "fepness", 3),
        ("R_1", "daxity", 4),
    ]
    assert "left out 1 preview" in notices.text


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("subject,form,value\n1,a,3\n1,b,4\n", "line 3: the subject '1' has 2 rows"),
        ("subject,a,b\n1,Very bad,2\n2,Very bad,3\n3,4,4\n", "line 2: in `a`, 'Very bad' is not"),
        ("subject,a,b\n1,good,bad\n", "export numeric values"),
        ("subject,a,How natural is this one here?\n1,2,3\n", "cannot tell which word"),
        ("word,structure,score_a\na,linear,1\n", "looks like a table of words"),
    ],
)
def test_what_is_unclear_is_refused(saved, text, problem):
    with pytest.raises(InputError, match=problem):
        ct.read_ratings(saved(text))


def test_real_trials(shared):
    path = shared("reference/lmm/simulated.trials.tsv.gz")
    frame = pd.read_csv(path, sep="\t")
    assert triples(path) == list(zip(frame.subject, frame.word, frame.rating, strict=True))


def test_items(saved):
    path = saved("word;tree;Length;note\nab;(N (V a) (SUF b));1,5;x\ntrue;;NA;2\n")
    assert ct.read_items(path) == [
        Item("ab", ("N", ("V", "a"), "b"), extra={"Length": 1.5, "note": "x"}),
        Item("true", extra={"Length": None, "note": "2"}),
    ]
