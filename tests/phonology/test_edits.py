from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from morphgram.phonology.edits import EditedPairs

forms = st.text("abc", min_size=1, max_size=7)


def spans(base, derived):
    return EditedPairs.of([tuple(base)], [tuple(derived)], [1]).spans(0)


@pytest.mark.parametrize(
    ("base", "derived", "expected"),
    [
        ("hit", "hit", []),
        ("walk", "walked", [(4, "", "ed")]),
        ("kip", "kɛpt", [(1, "i", "ɛ"), (3, "", "t")]),
        ("geben", "gegeben", [(0, "", "ge")]),
        ("lachen", "gelacht", [(0, "", "ge"), (4, "en", "t")]),
        ("aufsingen", "aufgesungen", [(3, "", "ge"), (4, "i", "u")]),
        ("sulat", "sumulat", [(2, "", "mu")]),
        ("abˈito", "abitˈare", [(2, "ˈ", ""), (5, "o", "ˈare")]),
        ("go", "went", [(0, "go", "went")]),
    ],
)
def test_known_changes(base, derived, expected):
    assert [(a, base[a:b], derived[c:d]) for a, b, c, d in spans(base, derived)] == expected


@given(forms, forms)
def test_edits_give_the_derived_form_at_the_least_cost(base, derived):
    @cache
    def cheapest(old, new, last):
        """Tries every sequence of steps. Passing between keeping and editing costs 1."""
        costs = [] if old or new else [0]
        if old and new and old[0] == new[0]:
            costs.append((last == "edit") + cheapest(old[1:], new[1:], "keep"))
        for rest in [(old[1:], new)] * bool(old) + [(old, new[1:])] * bool(new):
            costs.append(2 + (last == "keep") + cheapest(*rest, "edit"))
        return min(costs)

    rebuilt, done, cost = "", 0, 0
    for a, b, c, d in spans(base, derived):
        rebuilt, done = rebuilt + base[done:a] + derived[c:d], b
        cost += 2 * (b - a + d - c) + (a > 0) + (b < len(base))
    assert rebuilt + base[done:] == derived
    assert cost == cheapest(base, derived, None)


def test_the_longest_forms_fit():
    assert spans("a" * 200, "b" * 200) == [[0, 200, 0, 200]]


def test_repeated_pairs_add_up():
    lexicon = EditedPairs.of([("b",), ("a",), ("b",)], [("c",), ("c",), ("c",)], [1, 5, 2])
    assert [lexicon.pair(n)[0] for n in range(2)] == [("a",), ("b",)]
    assert lexicon.weights.tolist() == [5, 3]
