"""A tree as the judge reads it: some roots, and steps that each add an affix to a base."""

from typing import NamedTuple

from corpora_tools.trees import Node

# Being part of a compound counts as taking an affix.
MODIFIER, HEAD = "first part of a compound", "last part of a compound"


class Part(NamedTuple):
    """A word, or a base within one."""

    morphemes: str  # joined with +
    category: str  # before any conversion, since a parser converts a base to suit its affix
    affixes: tuple[str, ...]  # the outermost first


class Step(NamedTuple):
    base: Part
    affix: str  # "-ness", "un-", "ge-…-t", MODIFIER or HEAD
    result: Part


class Reading(NamedTuple):
    word: Part
    roots: list[str]
    steps: list[Step]  # from the inside out


def read_tree(node: Node) -> Reading:
    roots: list[str] = []
    steps: list[Step] = []
    return Reading(_part(node, roots, steps), roots, steps)


def is_prefix(affix: str) -> bool:
    return affix.endswith("-")


def _part(node: Node, roots: list[str], steps: list[Step]) -> Part:
    forms, bases = list(node[1:]), {}
    for place, child in enumerate(forms):
        if not isinstance(child, str):
            bases[place] = base = _part(child, roots, steps)
            forms[place] = base.morphemes
    morphemes = "+".join(forms)
    if not bases:
        roots.append(morphemes)
        return Part(morphemes, node[0], ())
    if len(forms) == 1:
        return base
    place, head = bases.popitem()
    affix = HEAD if bases else _affix_name(forms[:place], forms[place + 1 :])
    result = Part(morphemes, node[0], (affix, *head.affixes))
    for modifier in bases.values():
        steps.append(Step(modifier, MODIFIER, result))
    steps.append(Step(head, affix, result))
    return result


def _affix_name(before: list[str], after: list[str]) -> str:
    prefixes = "".join([form.strip("-") + "-" for form in before])
    suffixes = "".join(["-" + form.strip("-") for form in after])
    return f"{prefixes}…{suffixes}" if before and after else prefixes + suffixes
