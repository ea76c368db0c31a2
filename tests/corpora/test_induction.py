import logging
import random

import invented_language as language
from hypothesis import given
from hypothesis import strategies as st

import corpora_tools as ct
from corpora_tools.trees import PREFIX, ROOT, SUFFIX, collect_leaves, leaves


def roles(node):
    collect_leaves(node, [], found := [])
    return found


def trees(rows):
    return {entry.word: entry.node for entry in ct.read_treebank(rows)}


def brackets(node):
    return (
        node[1]
        if len(node) == 2
        else tuple(c if isinstance(c, str) else brackets(c) for c in node[1:])
    )


def test_roles_are_found_without_glosses(caplog):
    rows = language.words()
    with caplog.at_level(logging.INFO):
        found = trees(language.segmented(rows))
    for word, _, glosses in rows:
        root = next(place for place, gloss in enumerate(glosses) if gloss.islower())
        assert roles(found[word]) == [PREFIX] * root + [ROOT] + [SUFFIX] * (len(glosses) - root - 1)
    assert f"inferred {len({g for *_, gs in rows for g in gs if g.islower()})} roots" in caplog.text
    assert "2 prefixes" in caplog.text


def test_a_free_root_before_another_makes_a_compound():
    nouns = ["water", "house", "stone", "light", "horse", "field", "river", "paper"]
    rows = [forms for noun in nouns for forms in (noun, f"{noun}+s", f"{noun}+y", f"un+{noun}+y")]
    found = trees([*rows, *(f"water+{noun}" for noun in nouns[1:]), "stone+house+s"])
    assert roles(found["waterhorse"]) == [ROOT, ROOT]
    assert roles(found["stonehouses"]) == [ROOT, ROOT, SUFFIX]
    assert roles(found["unstoney"]) == [PREFIX, ROOT, SUFFIX]


def test_the_affix_without_which_a_word_is_left_is_the_outer():
    verbs = ["read", "drink", "break", "think", "speak", "teach", "wash", "climb"]
    rows = [forms for v in verbs[:4] for forms in (v, f"{v}+able", f"un+{v}+able")]
    rows += [forms for v in verbs[4:] for forms in (v, f"re+{v}", f"re+{v}+ed")]
    found = trees(rows)
    assert brackets(found["undrinkable"]) == ("un", ("drink", "able"))
    assert brackets(found["rewashed"]) == (("re", "wash"), "ed")


def test_neither_order_nor_repeats_change_a_tree():
    rows = language.segmented(language.words())
    assert trees(random.Random(1).sample(rows, len(rows)) + rows[:50]) == trees(rows)


@given(
    st.lists(
        st.lists(st.sampled_from(["a", "bo", "cat", "(", "delta"]), min_size=1, max_size=6),
        min_size=1,
    )
)
def test_every_word_keeps_its_morphemes_and_has_a_root(words):
    entries = ct.read_treebank([("".join(forms), forms) for forms in words])
    assert [leaves(entry.node) for entry in entries] == words
    assert all(ROOT in roles(entry.node) for entry in entries)
    assert [ct.parse_tree(ct.format_tree(e.node)) for e in entries] == [e.node for e in entries]


def test_roots_are_found_in_a_few_paradigms_where_they_recur_more_than_the_affixes():
    rows = ["talo+ssa", "talo+lla", "talo+n", "talo+t", "kirja+ssa", "kirja+sta", "kirja+ksi"]
    rows += ["kirja+a", "koulu+lle", "koulu+sta", "koulu+na", "koulu+n"]
    assert {tuple(roles(node)) for node in trees(rows).values()} == {(ROOT, SUFFIX)}
