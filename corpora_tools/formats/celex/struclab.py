"""CELEX's StrucLab notation: `((teach)[V],(er)[N|V.])[N]` is `(N (V teach) er)`."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate

import lark

from corpora_tools.errors import InputError
from corpora_tools.shipped import GRAMMARS
from corpora_tools.trees import MAX_DEPTH, Node

UNKNOWN_CLASS = "?"
MAX_LENGTH = 5_000

_MORPHEME = re.compile(r"\(\s*+([^()\[\],]++)\)")


class _ToShape(lark.Transformer):
    """Builds a node whose leaves are all None. Each rule gives (node, whether it is an affix)."""

    def label(self, parts: list) -> tuple[str, bool]:
        category, slots = parts
        return str(category or UNKNOWN_CLASS), slots is not None or category == "x"

    def morpheme(self, parts: list) -> tuple[Node, bool]:
        category, is_affix = parts[-1]
        return (category, None), is_affix

    def branch(self, parts: list) -> tuple[Node, bool]:
        *children, (category, _) = parts
        return (category, *(None if is_affix else node for node, is_affix in children)), False


@cache
def _parser() -> lark.Lark:
    grammar = GRAMMARS.joinpath("struclab.lark").read_text("utf-8")
    return lark.Lark(grammar, parser="lalr", transformer=_ToShape(), maybe_placeholders=True)


@lru_cache(maxsize=50_000)
def _shape(text: str) -> Node:
    if max(accumulate((c == "(") - (c == ")") for c in text), default=0) > MAX_DEPTH:
        raise InputError(f"the analysis is nested more than {MAX_DEPTH} deep")
    try:
        return _parser().parse(text)[0]  # type: ignore[index]
    except lark.UnexpectedInput as error:
        ended = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
        problem = "expected an analysis such as ((teach)[V],(er)[N|V.])[N]"
        column = len(text) if ended else error.pos_in_stream
        raise InputError(problem, text=text, column=column) from None


def parse_struclab(text: str) -> Node:
    """The tree of one analysis, with affixes and linking elements as bare leaves.

    - `((blick)[V])[N]` is `(N (V blick))`.
    - `((wug)[N],(s)[N|N.N],(dax)[N])[N]` is `(N (N wug) s (N dax))`.
    - `((fep)[A],(ig)[N|A.x],(keit)[N|Ax.])[N]` is `(N (A fep) ig keit)`.
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"the analysis is longer than {MAX_LENGTH:,} characters")
    # A lexicon has few shapes, so the grammar runs once for each, not once for each word.
    parts = _MORPHEME.split(text)
    try:
        shape = _shape("(m)".join(parts[::2]))
    except InputError:
        shape = _shape(text)  # fails too, and points into the real text
    return _filled(shape, map(str.rstrip, parts[1::2]))


def _filled(shape: Node, morphemes: Iterator[str]) -> Node:
    parts = [shape[0]]
    for child in shape[1:]:
        parts.append(next(morphemes) if child is None else _filled(child, morphemes))
    return tuple(parts)
