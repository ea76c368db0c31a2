"""Cells of a paradigm, in the ways that UniMorph and MorphyNet write their features."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import TypeAlias

Features: TypeAlias = frozenset[str]

# How a cell looks in a file, as opposed to a form or a tag such as "regular".
CELL_PATTERN = r"[A-Z\d][\w.]*[;|] ?[\w{(][^\t]*"

_SEPARATORS = r"\s;|,"
_PERSONS = frozenset("01234")
_NUMBERS = {"S": "SG", "D": "DU", "P": "PL"}
_GENDERS = {"M": "MASC", "F": "FEM"}
_ARGUMENTS = {"NO": "NOM", "AC": "ACC", "AB": "ABS", "ER": "ERG", "DA": "DAT", "BE": "BEN"}
_NOUN_CLASS = re.compile(r"(?:MASC|FEM|NEUT|ANIM|INAN|HUM|NHUM|(?:BANTU|NAKH)[\d-]+|[+/])+")
_AGREEMENT = re.compile(
    f"(?P<person>[0-4])|(?P<number>SG|PL|DU|TRI|G?PAUC|GRPL)|(?P<class>{_NOUN_CLASS.pattern})"
    "|(?P<clusivity>INCL|EXCL)"
)
_DEEPEST = 10
# A few nouns have two genders. If more than this share do, nouns inflect for it, as gato, gata.
_TWO_GENDERS = 0.1


@lru_cache(maxsize=1 << 14)
def cell_features(cell: str) -> Features:
    """The same for every way to write a cell.

    Features of the word itself, or of a verb's subject, are bare. Others name what they describe.

    >>> cell_features("V;PRS;NOM(3,SG)") == cell_features("v|prs|3sg")
    True
    >>> sorted(cell_features("N;ACC(PL;PSS(1,SG))"))
    ['ACC', 'N', 'PL', 'PSS(1)', 'PSS(SG)']
    """
    text = re.sub(r"\b(PSS|ARG[A-Z]{2})([1-4])([SDP])([MF]?)\b", _nested, cell.upper())
    text = re.sub(r"\b([1-4])(SG|DU|PL)\b", r"\1,\2", text)
    paths = list(_paths(text))
    heads = {path[0] for path in paths if len(path) > 1 and path[0] != "PSS"}
    personal = {path[0] for path in paths if len(path) == 2 and path[1] in _PERSONS}
    # The case of a noun holds its other features. Otherwise only a subject's are bare.
    bare = heads if len(heads) == 1 and not personal & heads else heads & {"NOM"}
    # Turkish "you (SG) were houses (PL)" has two numbers, which must not be mixed up.
    if any(len(path) == 1 and path[0] in {*_PERSONS, *_NUMBERS.values()} for path in paths):
        bare -= personal
    found = bare - personal
    for path in paths:
        *outer, feature = path[1:] if len(path) > 1 and path[0] in bare else path
        found.add("(".join([*outer, feature]) + ")" * len(outer))
    # V;V.PTCP is V.PTCP.
    return frozenset(found - {name.partition(".")[0] for name in found if "." in name})


def noun_class(features: Features) -> Features:
    """The gender, animacy and class, if this is a noun."""
    is_noun = not features.isdisjoint(("N", "PROPN"))
    return frozenset(filter(_NOUN_CLASS.fullmatch, features if is_noun else ()))


def is_class_inherent(rows: Iterable[tuple[str, str]]) -> bool:
    """Whether `noun_class` belongs to the lemma, and not the cell, in these lemmas and cells."""
    class_of = cache(lambda cell: noun_class(cell_features(cell)))
    classes = Counter(lemma for lemma, own in {(r[0], class_of(r[1])) for r in rows} if own)
    return sum(count > 1 for count in classes.values()) <= _TWO_GENDERS * len(classes)


def without_features(cell: str, features: Features) -> str:
    """A cell as it is written, less some of its features."""
    for name in map(re.escape, features):
        cell = re.sub(rf"(?i)[;|,] *{name}(?![\w+/])|(?<![^(]){name}(?:[;|,]|(?=\)))", "", cell)
    return cell.replace("()", "")


def dimension(feature: str) -> str:
    """What a feature is a value of: person, number, class, or an argument such as PSS.

    It is empty for any other, such as a tense or a case.
    """
    if "(" in feature:
        return feature.partition("(")[0]
    found = _AGREEMENT.fullmatch(feature)
    return (found and found.lastgroup) or ""


def _nested(old: re.Match[str]) -> str:
    """PSS1S is PSS(1,SG), and ARGAC3P is ACC(3,PL)."""
    head, person, number, gender = old.groups()
    head = _ARGUMENTS.get(head[3:], head)
    return f"{head}({person},{_NUMBERS[number]},{_GENDERS.get(gender, '')})"


def _paths(text: str) -> Iterator[tuple[str, ...]]:
    """Each feature, after those in whose parentheses it stands."""
    outer: list[str] = []
    for name, opens in re.findall(rf"(\)|[^(){_SEPARATORS}]+)( *\()?", text):
        if name == ")":
            del outer[-1:]
        elif opens:
            outer.append(name)
        else:
            yield (*outer[:_DEEPEST], name)
