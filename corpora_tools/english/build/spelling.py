"""How an English base and a suffix are spelled together."""

import re
from collections.abc import Iterator

_SHORT_SYLLABLE = re.compile("(qu|[^aeiou]|^)[aeiou][bdfgklmnprstvz]$")
_MONOSYLLABLE = re.compile("(s?qu|y|[^aeiouy]*)[aeiou][^aeiouy]")
_CONSONANT_Y = re.compile("(qu|[^aeiou])y$")

# Suffix -> (end of the base, end of the word), for adjustments that are regular with that suffix.
_FUSIONS = {
    "ly": [("le", "ly"), ("ll", "lly"), ("ic", "ically"), ("ue", "uly")],
    "ity": [("ble", "bility")],
    "ion": [("fy", "fication"), ("ply", "plication")],
    "ing": [("ie", "ying")],
    "ment": [("dge", "dgment")],
    "ce": [("nt", "nce")],
    "cy": [("nt", "ncy"), ("ate", "acy"), ("t", "cy")],
}

# End of the base > what stands for it before a suffix. No general rule derives these.
_LEARNED = "us> um> a> o> on> is> es> s> e> y> er>r le>ul le>il our>or ma>mat sis>t x>c x>g ex>ic"
_VERBAL = (
    "de>s d>s t>s t>ss ibe>ipt b>pt ce>ct ceive>cept ume>umpt eem>empt olve>olut ain>ent ain>an "
    "ain>en aim>am eal>el eat>et ounce>unci ede>ess eed>ess pel>puls ge>s ge>ct ish> ate> ene>ent "
    "end>ent fy>fact fy>fic ply>plic oke>oc er>r ere>es ear>ar ur>urs oy>uct y> ire>is ire>ist"
)
_ALTERNATIONS = {
    suffix: [(rule.partition(">")[0], rule.partition(">")[2]) for rule in rules.split()]
    for suffixes, rules in [
        ("ion ive ory or ure ant ance", _VERBAL),
        ("able", "ate> de>s d>s t>s t>ss fy>fic ply>plic oke>oc ceive>cept"),
        (
            "al ic ous ar ary ian oid",
            _LEARNED + " ce>t cy>t ion>i en>in ia> ium> sy>t f>v y>i ude>udin ue> ix>ic",
        ),
        ("ist ism ize ify itis osis ology ectomy", _LEARNED + " ic> ia> ce>t ear>ar"),
        ("ity", "ous>os ous> ious> eous>e ous>i ble>bil le>il ain>an ear>ar ere>er ound>und ar>ar"),
        ("er", "y>"),
        ("y ess", "er>r or>r"),
        ("ful", "ll>l"),
    ]
    for suffix in suffixes.split()
}


def attach(base: str, suffix: str) -> list[str]:
    """The spellings that general rules allow, the most usual first."""
    if _CONSONANT_Y.search(base):
        if suffix == "s":
            return [base[:-1] + "ies", base + "s"]
        if suffix == "ing":
            return [base + suffix]
        return [base[:-1] + ("" if suffix[0] == "i" else "i") + suffix, base + suffix]
    if suffix == "s":
        if base.endswith(("s", "x", "z", "sh")):
            return [base + "es", base + base[-1] + "es"]
        if base.endswith(("ch", "o")):
            return [base + "es", base + "s"][:: 1 if base[-1] == "h" else -1]
        return [base + "s"]
    if suffix[0] not in "aeiouy":
        return [base + suffix]
    if base.endswith("ie") and suffix == "ing":
        return [base[:-2] + "ying"]
    if base.endswith("e"):
        return [base[:-1] + suffix] + [base + suffix] * (suffix[0] != "e")
    if _SHORT_SYLLABLE.search(base):
        doubled = base + base[-1] + suffix
        return [doubled] if _MONOSYLLABLE.fullmatch(base) else [base + suffix, doubled]
    if base.endswith(("ial", "uel", "ual")):
        return [base + suffix, f"{base}l{suffix}"]
    return [base + suffix] + [f"{base}k{suffix}"] * base.endswith("c")


def possible_bases(
    word: str, suffix: str, spellings: tuple[str, ...]
) -> Iterator[tuple[str, bool]]:
    """Strings that could be the base of `word`, each with whether it would be allomorphic."""
    for base_end, word_end in _FUSIONS.get(suffix, ()):
        if word.endswith(word_end):
            yield word.removesuffix(word_end) + base_end, False
    for spelling in spellings:
        stem = word.removesuffix(spelling)
        if stem == word or len(stem) < 2:
            continue
        for base in (stem, stem + "e", stem[:-1], stem[:-1] + "y", stem + "y"):
            if word in attach(base, spelling):
                yield base, False
        for base_end, stem_end in _ALTERNATIONS.get(suffix, ()):
            if stem.endswith(stem_end) and len(stem) > 3:
                yield stem.removesuffix(stem_end) + base_end, True
