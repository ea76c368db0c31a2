import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_tools.errors import InputError
from morphgram.evaluation.wugs import rated_forms, read_responses

ANSWERS = (
    "subject,base,derived\n1,spling,splung\n2,spling,Splung\n3,spling,splinged\n1,wug,wugged\n"
)


def test_a_forms_rating_is_its_share_of_the_answers_for_its_base(saved, caplog):
    items = rated_forms(read_responses(saved(ANSWERS + "2,wug,\n3,wug,NA\n", "answers.csv")))
    assert [(item.derived, item.rating) for item in items] == [
        *(("splung", 2 / 3), ("splinged", 1 / 3), ("wugged", 1))
    ]
    assert "Left out 2 row(s) with no answer" in caplog.text


def test_shares_are_within_each_cue(saved):
    text = "subject,base,derived,gender\n1,bal,bale,m\n2,bal,bals,m\n3,bal,bale,f\n"
    items = rated_forms(read_responses(saved(text, "answers.csv")), told={"gender"})
    assert [item.rating for item in items] == [0.5, 0.5, 1]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("subject,base,derived,goodness\n1,wug,wugged,7\n1,wug,wag,2\n", "Call the column"),
        ("subject,base,derived\n1,wug,\n", "no answers"),
        ("subject,base,derived\n1,wug,wugged\n1,,wag\n", "line 3"),
    ],
)
def test_what_is_no_list_of_answers_is_refused(saved, text, problem):
    with pytest.raises(InputError, match=problem):
        read_responses(saved(text, "answers.csv"))


@given(st.integers(0, len(ANSWERS)), st.text(',\t\n"; a1*\0é', max_size=8), st.integers(0, 9))
def test_a_damaged_file_gives_shares_or_our_error(tmp_path_factory, at, inserted, dropped):
    path = tmp_path_factory.getbasetemp() / "answers.csv"
    path.write_text(ANSWERS[:at] + inserted + ANSWERS[at + dropped :], "utf-8")
    with contextlib.suppress(InputError):
        assert all(0 < item.rating <= 1 for item in rated_forms(read_responses(path)))
