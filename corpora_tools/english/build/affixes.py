"""The derivational affixes of the English treebank, and what each attaches to (model-labelled).

The parser takes any combination that it has seen once for grammatical, so a derivation that fits no
row here is not made.
"""

from dataclasses import dataclass
from enum import IntEnum

from corpora_tools.english.build import reviewed


class Evidence(IntEnum):
    """What shows that a word comes from a base, from the weakest to the strongest."""

    SPELLING = 0  # the spellings fit
    LISTED = 1  # and Wiktionary or WordNet relates the two words
    MEANING = 2  # and WordNet does, by a link or a definition


@dataclass(frozen=True)
class Affix:
    form: str
    is_prefix: bool
    spellings: tuple[str, ...]
    # (base category, result category), the most usual first.
    selects: tuple[tuple[str, str], ...]
    needs: Evidence

    @property
    def name(self) -> str:
        return f"{self.form}-" if self.is_prefix else f"-{self.form}"


def _read_table() -> tuple[Affix, ...]:
    affixes = []
    for row in reviewed.lines("affixes"):
        names, needs, *rules = row.split()
        selects = tuple((rule[0], rule[-1]) for rule in rules)
        for name in names.split(","):
            spellings = tuple(spelling.strip("-") for spelling in name.split("/"))
            is_prefix = not name.startswith("-")
            affixes.append(
                Affix(spellings[0], is_prefix, spellings, selects, Evidence[needs.upper()])
            )
    return tuple(affixes)


AFFIXES = _read_table()

# Steps so free that their result may be a base without being a listed word: unwanted needs
# "wanted", and reallocation would need "reallocate".
FREE_STEPS = frozenset(
    [("-" + suffix, "V", "A") for suffix in ("ed", "ing", "able", "ive")]
    + [("-" + suffix, "N", "A") for suffix in ("less", "ful", "ish", "ic", "al", "ous", "y")]
    + [(prefix + "-", "V", "V") for prefix in ("re", "de", "mis")]
    + [("un-", "A", "A"), ("in-", "A", "A"), ("-ize", "A", "V"), ("-ize", "N", "V")]
    + [("-ify", "N", "V"), ("-er", "V", "N"), ("-arian", "N", "A")]
)

# Steps that are rare or often only apparent. They need evidence of meaning, and lose ties.
DOUBTFUL_STEPS = frozenset(
    [(name, "N", "N") for name in ("-er", "-ing", "-cy", "dis-")]
    + [("-able", "N", "A"), ("-al", "V", "N")]
)

# On a short base in a common word, these are mostly a matter of etymology: report, subject.
LATIN_PREFIXES = frozenset(["re", "de", "dis", "pre", "co", "sub", "inter", "super"])

# Affixes of one category that exceptionally take another. The base is converted (forgetful is
# (A (N (V forget)) ful)), so that the exception stays with that base.
CONVERTING = {"-ful": "V", "-less": "V", "-ous": "V", "-y": "V", "-ism": "V", "-ist": "V"}

# Left, right and result categories of compounds, the most usual first.
COMPOUNDS = [
    tuple(pattern)
    for pattern in ("NNN", "ANN", "VBN", "BNN", "VNN", "NAA", "AAA", "BAA", "BVV", "NVV", "BBB")
]
