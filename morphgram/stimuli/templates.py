"""Word structures with an open root, in the notation of Oseki & Marantz: [A un [A [V ] able]]."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from corpora_tools.errors import InputError
from corpora_tools.io.columns import having
from corpora_tools.io.files import Document, FilePath
from corpora_tools.io.tables import find_table
from corpora_tools.trees import Node, is_root

LINEAR, NESTED, ILL_FORMED = "linear", "nested", "ill-formed"
MAX_AFFIXES = 20

_BRACKETED = re.compile(r"(\*?)\s*([\[(].*[\])])")
_TOKEN = re.compile(r"[\[\]()]|[^\s\[\]()]+")
_EXAMPLE = "such as [A un [A [V ] able]]"


class Step(NamedTuple):
    """An affix, and the category of the word that it makes."""

    category: str
    affix: str
    is_prefix: bool

    @property
    def name(self) -> str:
        return f"{self.affix}-" if self.is_prefix else f"-{self.affix}"

    def attach(self, base: Node) -> Node:
        return (self.category, *((self.affix, base) if self.is_prefix else (base, self.affix)))


class Shape(NamedTuple):
    """The category of a root, and the affixes added to it, from the inside out."""

    root: str
    steps: tuple[Step, ...]

    @property
    def category(self) -> str:
        return self.steps[-1].category if self.steps else self.root

    @property
    def inner(self) -> Shape:
        return Shape(self.root, self.steps[:-1])

    @property
    def kind(self) -> str | None:
        """Linear is a suffix on a suffixed root, and nested is a prefix on one."""
        if len(self.steps) != 2 or self.steps[0].is_prefix:
            return None
        return NESTED if self.steps[1].is_prefix else LINEAR

    def __str__(self) -> str:
        text = f"[{self.root} ]"
        for step in self.steps:
            parts = (step.affix, text) if step.is_prefix else (text, step.affix)
            text = f"[{step.category} {' '.join(parts)}]"
        return text


@dataclass(frozen=True)
class Template:
    """A shape, and the condition of the experiment that its words belong to."""

    condition: str
    shape: Shape
    well_formed: bool = True

    def __str__(self) -> str:
        return "*" * (not self.well_formed) + str(self.shape)


def shape_of(node: Node) -> tuple[Shape, str] | None:
    """The shape and the root of a tree that is a root with affixes. A converted root is a root."""
    steps = []
    while len(node) == 3 and isinstance(node[1], str) != isinstance(node[2], str):
        is_prefix = isinstance(node[1], str)
        steps.append(Step(node[0], node[2 - is_prefix], is_prefix))
        node = node[1 + is_prefix]
    category = node[0]
    while len(node) == 2 and not is_root(node):
        node = node[1]
    return (Shape(category, tuple(steps[::-1])), node[1]) if is_root(node) else None


def read_templates(source: FilePath | Iterable[str]) -> list[Template]:
    """The templates of a file, or of its lines. A table has `template` and `structure` columns."""
    name = None
    if isinstance(source, str | os.PathLike):
        document = Document(source)
        name = document.name
        table = find_table(document, having("template"))
        if table is not None:
            cells = zip(table.optional("structure"), table.required("template"), strict=True)
            lines = list(zip(table.lines, (f"{c or ''} {t}" for c, t in cells), strict=True))
        else:
            lines = list(enumerate(document.text.split("\n"), 1))
    else:
        lines = list(enumerate(source, 1))
    templates: dict[Shape, Template] = {}
    for number, line in lines:
        if line.strip(' \t,;"') and not line.lstrip().startswith("#"):
            try:
                template = _template(line)
            except InputError as error:
                raise error.at(name, number if name else None) from None
            if templates.setdefault(template.shape, template) is not template:
                raise InputError(f"{template.shape} is listed twice", name, number)
    if not templates:
        raise InputError(f"expected structures, one a line, {_EXAMPLE}", name)
    return list(templates.values())


def _template(line: str) -> Template:
    """Reads `condition *[shape]`, where the condition and the star are optional."""
    match = _BRACKETED.search(line[:2000])
    if not match or line[match.end() :].strip(' \t,;"'):
        raise InputError(f"expected a structure, {_EXAMPLE}; got {line.strip()[:80]!r}")
    shape = _shape(_TOKEN.findall(match[2]))
    if shape is None or not 1 <= len(shape.steps) <= MAX_AFFIXES:
        raise InputError(
            f"{match[2][:80]} is not one open root with 1 to {MAX_AFFIXES} affixes, each in "
            f"brackets of its own, {_EXAMPLE}"
        )
    named = line[: match.start()].strip(' \t,;:"')
    condition = named or (ILL_FORMED if match[1] else shape.kind or "other")
    return Template(condition, shape, not match[1])


def _shape(tokens: Sequence[str]) -> Shape | None:
    def is_text(token: str) -> bool:
        return token not in "[]()"

    steps: list[Step] = []
    while len(tokens) >= 3 and tokens[0] in "[(" and is_text(tokens[1]) and tokens[-1] in "])":
        category, inside = tokens[1], tokens[2:-1]
        if not inside or inside in (["_"], ["*"], ["..."]):
            return Shape(category, tuple(steps[::-1]))
        is_prefix = is_text(inside[0])
        if is_prefix == is_text(inside[-1]):
            break
        steps.append(Step(category, inside[0 if is_prefix else -1].strip("-"), is_prefix))
        tokens = inside[1:] if is_prefix else inside[:-1]
    return None
