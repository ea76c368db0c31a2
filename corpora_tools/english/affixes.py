"""The derivational affixes of the English treebank, and what each attaches to (model-labelled).

The parser takes any combination that it has seen once for grammatical, so a derivation that fits no
row here is not made.
"""

from dataclasses import dataclass
from enum import IntEnum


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


# Underlying form / other spellings, evidence needed, then base>result categories. A lone category
# is both. Several affixes may share a row, between commas.
_TABLE = """
-ness                               spelling  A>N
-ity/ty/ety                         listed    A>N
-cy                                 listed    A>N N
-ce                                 listed    A>N
-th                                 meaning   A>N
-ion/ation/ition/tion               listed    V>N
-ment                               listed    V>N
-ance/ence                          listed    V>N
-ure/ature/iture                    meaning   V>N
-age                                meaning   V>N N
-al/ial/ual                         listed    N>A V>N A
-er/ier/yer                         listed    V>N N
-or/ator/itor                       listed    V>N
-ee                                 listed    V>N
-ant/ent                            meaning   V>A V>N
-ing                                spelling  V>A V>N N
-ed                                 spelling  V>A N>A
-ist                                listed    N A>N
-ism                                listed    N A>N
-ian/an/ean                         listed    N>A N
-arian                              listed    N>A N
-ery/ry                             meaning   N V>N
-ship,-hood,-dom                    listed    N
-ess,-ette,-let,-ling,-eer,-ster    meaning   N
-ite,-ese                           meaning   N
-ie                                 meaning   N A>N
-itis,-osis,-ectomy,-ology,-ocracy  listed    N
-able/ible                          spelling  V>A N>A
-ive/ative/itive                    listed    V>A
-ory/atory                          listed    V>A
-ic/atic/etic/tic/istic             listed    N>A
-ous/ious/eous/uous                 listed    N>A
-ary                                meaning   N>A
-ar                                 meaning   N>A
-oid                                listed    N>A
-y/ey                               listed    N>A
-ish                                listed    N>A A
-ful                                spelling  N>A N
-less,-like,-esque,-proof           spelling  N>A
-some                               listed    N>A V>A A
-most                               listed    A
-fold                               meaning   A
-ly                                 spelling  A>B N>A
-wise                               listed    N>B
-ward/wards                         listed    N>B B
-ize/ise                            listed    A>V N>V
-ify/fy                             listed    A>V N>V
-en                                 meaning   A>V N>V N>A
-ate/iate/uate                      meaning   N>V A>V N>A
un-                                 spelling  A V
in-/im/il/ir                        listed    A
non-                                spelling  A N
a-/an                               meaning   A
dis-                                listed    V A N
de-,re-                             listed    V
mis-                                spelling  V N
mal-                                listed    N A
en-/em                              meaning   N>V A>V V
be-                                 meaning   V N>V A>V
over-,under-                        spelling  V A N
out-                                spelling  V
fore-                               listed    N V
counter-                            spelling  N V A
pre-,co-                            listed    V A N
inter-                              listed    A V N
sub-                                listed    N A V
super-                              listed    N A V
trans-                              meaning   A V
post-,pro-,ante-                    meaning   A N
anti-,semi-,hyper-,pseudo-,ultra-   spelling  A N
multi-,micro-,macro-,quasi-,cyber-  spelling  A N
self-                               spelling  N A
ex-,vice-,step-,arch-,mini-         meaning   N
mid-,mega-,nano-,kilo-,milli-       listed    N
extra-,intra-,supra-,infra-,omni-   listed    A
circum-,pan-,uni-,equi-             meaning   A
bi-,tri-,para-,peri-,epi-,iso-      meaning   A N
mono-,poly-,hypo-,meta-,neo-        listed    A N
proto-,retro-,hetero-,homo-,endo-   listed    A N
auto-,bio-,geo-,eco-,tele-,aero-    listed    N A
neuro-,psycho-,socio-,ethno-        listed    N A
electro-,thermo-,hydro-,photo-      listed    N A
astro-,paleo-/palaeo,immuno-,cyto-  listed    N A
"""


def _read_table() -> tuple[Affix, ...]:
    affixes = []
    for row in _TABLE.strip().splitlines():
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
    + [("-ify", "N", "V"), ("-er", "V", "N")]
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
