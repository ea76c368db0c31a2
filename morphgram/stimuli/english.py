"""What English stimuli need beyond a lexicon: a dictionary, one spelling, and the usual rules."""

import gzip
import re

from corpora_tools.english.build.spelling import attach, possible_bases
from corpora_tools.shipped import GRAMMARS
from morphgram.stimuli.templates import Step

INFLECTIONS = [("", "s"), ("", "es"), ("y", "ies"), ("e", "ed"), ("e", "ing")]
_UNSTRESSED = re.compile("(al|ar|en|(?<!f)er|on|or)$")
# Overshooting (flour, flor) is harmless: at worst it bars a candidate.
_AMERICAN = [
    (re.compile(british), american)
    for british, american in [
        (r"(?<=..)our", "or"),
        (r"(?<=..[iy])s(?=e|ing|ation|abl|abil)", "z"),
        (r"(?<=[bt])re$", "er"),
        (r"(?<=..[aeiou])ll(?=ed|er|or|ing|ous|ist)", "l"),
        (r"(?<=.f|ic|et)ence", "ense"),
        (r"(?<=.)[ao]e(?=..)", "e"),
        ("sceptic", "skeptic"),
    ]
]


def listed(name: str) -> set[str]:
    """Words too rare for wordfreq: those of an ordinary `dictionary`, or `obscure` ones."""
    packed = GRAMMARS.joinpath("stimuli", f"{name}.txt.gz").read_bytes()
    return set(gzip.decompress(packed).decode().split())


def american(word: str) -> str:
    for british, respelled in _AMERICAN:
        word = british.sub(respelled, word)
    return word


def is_regular(word: str, base: str, step: Step) -> bool:
    """Whether the general rules of spelling leave no doubt about a word, as they do of trotable."""
    word, base, affix = word.lower(), base.lower(), step.affix.lower()
    if step.is_prefix:
        return word == affix + base
    if affix.startswith(tuple("aeiouy")) and base.endswith(("a", "i", "o", "u", "ee", "ie", "oe")):
        return False
    if affix.startswith(("a", "o")) and base.endswith(("ce", "ge")):
        return word == base + affix
    may_double = base + base[-1] + affix in attach(base, affix)[1:]
    if may_double and not _UNSTRESSED.search(base):  # compellable, but revelable
        return False
    spellings = [affix, "ation"] if affix == "ion" else [affix]
    is_fused = (base, False) in possible_bases(word, affix, ())
    return is_fused or any(word == attach(base, spelling)[0] for spelling in spellings)
