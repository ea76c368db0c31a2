"""Writes a PCFG as text, with all that it takes to give the same scores."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from corpora_tools.trees import PREFIX, SUFFIX
from morphgram.formalisms.notation.literals import escaped, quoted, written_number
from morphgram.formalisms.pcfg.description import NO_CHANGE, Description, Edit, Token, describe
from morphgram.formalisms.pcfg.productions import NamedRule, rule_type, start_label
from morphgram.formalisms.pcfg.syntax import COPIES, NOTATION

if TYPE_CHECKING:
    from morphgram.formalisms.pcfg.model import PCFG

_COPY_NAMES = {code: name for name, code in COPIES.items()}


def write_pcfg(model: PCFG, settings: list[str]) -> str:
    described, start = describe(model), start_label(model)
    label, token, morpheme = cache(_label), cache(_token), cache(quoted)

    def rule_lines(rules: Iterable[tuple[NamedRule, float]]) -> Iterator[str]:
        for (parent, *children), count in rules:
            right = (quoted(c) if isinstance(c, str) else label(c[0]) for c in children)
            yield f"{label(parent)} -> {' '.join(right)} [{written_number(count)}]"

    head = [f"%start {start}", f"%categories {' '.join(map(label, described.categories))}"]
    if described.unsmoothed:
        head.append(f"%unsmoothed {' '.join(map(label, described.unsmoothed))}")
    sections = {
        "Whole words": rule_lines(((start, (top,)), n) for top, n in described.tops.items()),
        **{title: rule_lines(rules) for title, rules in _grouped(described).items()},
        "Known roots with no category": (f"%roots {quoted(root)}" for root in described.roots),
        "How morphemes follow one another, and are spelled, for dividing raw words": (
            f"%boundary {f'{token(left)} + {token(right)}'.strip()}{_edit(edit)} [{count}]"
            for (left, right, edit), count in described.boundaries.items()
        ),
        "Known bases, which convert only to the categories listed for them": (
            f"%attested {label(category)} {' + '.join(map(token, tokens))}"
            for category, tokens in described.bases
        ),
        "Known words, which stand for their morphemes": (
            f"%word {quoted(word)} : {' + '.join(map(morpheme, forms))}"
            for word, forms in described.words.items()
        ),
    }
    blocks = ["\n".join([*settings, *head])]
    blocks += [f"# {t}\n{body}" for t, lines in sections.items() if (body := "\n".join(lines))]
    return "\n\n".join(blocks) + "\n"


def _grouped(described: Description) -> dict[str, list[tuple[NamedRule, float]]]:
    """Rules keep their order within a category, since that settles ties between trees."""
    rank = {label: number for number, label in enumerate(described.categories)}
    groups: dict[str, list[tuple[NamedRule, float]]] = {"root": [], "flat": [], "other": []}
    for row in described.rules.items():
        groups.get(rule_type(row[0]), groups["other"]).append(row)
    roots, flat, binary = groups.values()
    return {
        "Affixes, compounds and conversion": sorted(binary, key=lambda row: rank[row[0][0]]),
        "Flat rules": flat,
        "Roots": sorted(roots, key=lambda row: (rank[row[0][0]], row[0][1])),
    }


def _label(label: str) -> str:
    is_bare = NOTATION.kind(label) == "NAME" and escaped(label) == label
    return label if is_bare else f"`{escaped(label)}`"


def _token(token: Token) -> str:
    if token is None:
        return ""
    form, role = token
    return "-" * (role == SUFFIX) + quoted(form) + "-" * (role == PREFIX)


def _edit(edit: Edit) -> str:
    if edit == NO_CHANGE:
        return ""
    return f" : {quoted(edit[0])} -> {_COPY_NAMES.get(edit[1]) or quoted(edit[1])}"
