"""What a judge of English words needs to know beyond the trees."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from corpora_tools.english import CORPUS_SIZE, _rows
from corpora_tools.records import Entry
from corpora_tools.shipped import GRAMMARS, shipped_lines

# Tokens a token. Rarer spellings in wordfreq include names and slips, such as "childs".
_COMMON_RATE = 1e-5
MEANINGS = GRAMMARS / "english" / "meanings.tsv.gz"


def with_meanings(entries: Sequence[Entry]) -> list[Entry]:
    """With WordNet's classes among their flags, such as `noun_animal` and `verb_under_move`."""
    classes: dict[tuple[str, str], frozenset[str]] = {}
    for category, names, words in _rows("meanings"):
        classes |= dict.fromkeys(product(words.split(), [category]), frozenset(names.split()))
    return [
        replace(entry, flags=entry.flags | classes.get((entry.word, entry.node[0]), frozenset()))
        for entry in entries
    ]


def irregular_forms(entries: Sequence[Entry]) -> list[Entry]:
    """Each with the tree that it would have if it were regular: went is (VBD (V go) ed).

    A past comes before a participle, and otherwise the commoner form first.
    """
    rows = _rows("inflections")
    suffixes = {row[3]: row[6] for row in rows if row[6]}
    known = {(entry.word, entry.node[0]): entry for entry in entries}
    forms = []
    for word, _, _, category, lemma, lemma_category, suffix in rows:
        label = "VBD" if category == "VBN" else category
        if not suffix and (word, label) in known:
            node = (label, known[lemma, lemma_category].node, suffixes[label])
            forms.append((category == "VBN", Entry(word, node, known[word, label].frequency)))
    forms.sort(key=lambda form: (form[0], -(form[1].frequency or 0)))
    unchanged = " ".join(shipped_lines("english/zero-plurals.txt")).split()
    plurals = [Entry(w, ("NNS", known[w, "N"].node, "s")) for w in unchanged if (w, "N") in known]
    return [entry for _, entry in forms] + plurals


def common_words(entries: Sequence[Entry]) -> dict[str, float]:
    """Those that the treebank leaves out, such as pronouns and names, with their frequencies."""
    from wordfreq import get_frequency_dict

    known = {entry.word for entry in entries}
    return {
        word: rate * CORPUS_SIZE
        for word, rate in get_frequency_dict("en", "large").items()
        if rate >= _COMMON_RATE and word not in known and word.replace("'", "").isalpha()
    }
