"""Reads a notation line by line, by its lark grammar, and points at mistakes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import lark

from corpora_tools.errors import InputError
from corpora_tools.shipped import GRAMMARS

MAX_TOKENS = 200_000  # on one line
STRAY = "STRAY"


class Line(NamedTuple):
    """`tree` is nested tuples of a rule's name and its parts. A token is its place in `values`."""

    tree: tuple[Any, ...]
    values: list[Any]
    notation: Notation
    source: str | None
    number: int
    text: str

    def error(self, problem: str, token: int | None = 0) -> InputError:
        """An error with a caret under a token or, if that is None, after the last one."""
        found = list(self.notation.pattern.finditer(self.text))
        found = [match for match in found if self.notation.kind(match[0])]
        column = found[-1].end() if token is None else found[token].start()
        return InputError(problem, self.source, self.number, self.text, column)


class Mistake(NamedTuple):
    """Where a line stops following its grammar: `kinds[at]`, which is one too far at its end."""

    kinds: tuple[str, ...]
    texts: list[str]
    at: int
    expected: set[str]


class Notation:
    """A long file has few shapes of line, so lark parses each shape once, and not each line.

    `decoders` give the value of each kind of token, or raise ValueError. `advise` words a mistake.
    """

    def __init__(
        self,
        name: str,
        decoders: Mapping[str, Callable[[str], Any]],
        advise: Callable[[Mistake], str],
    ) -> None:
        self.name, self.decoders, self.advise = name, decoders, advise

    @cached_property
    def parser(self) -> lark.Lark:
        path = GRAMMARS.joinpath(f"{self.name}.lark")
        return lark.Lark.open(str(path), parser="lalr", lexer="basic")

    @cached_property
    def _terminals(self) -> list[lark.lexer.TerminalDef]:
        """In the order in which lark's own lexer tries them."""
        return sorted(self.parser.terminals, key=lambda t: (-t.priority, -t.pattern.max_width))

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        patterns = [t.pattern.to_regexp() for t in self._terminals if t.name != "SPACE"]
        return re.compile("|".join([*patterns, r"\S"]))

    @cached_property
    def _keywords(self) -> dict[str, str]:
        return {t.pattern.value: t.name for t in self._terminals if t.pattern.type == "str"}

    @cached_property
    def _named(self) -> re.Pattern[str]:
        return re.compile(
            "|".join(f"(?P<{t.name}>{t.pattern.to_regexp()})" for t in self._terminals)
        )

    def kind(self, token: str) -> str:
        """The name of a token's terminal; "" for a comment."""
        match = self._named.fullmatch(token)
        name = self._keywords.get(token) or (match and match.lastgroup) or STRAY
        return "" if name in self.parser.ignore_tokens else name

    def lines(self, text: str, source: str | None) -> Iterator[Line]:
        kinds = _Memo(self.kind)
        values = _Memo(lambda token: self.decoders.get(kinds[token], str)(token))
        trees: dict[tuple[str, ...], tuple[Any, ...]] = {}
        split, kind_of, value_of = self.pattern.findall, kinds.__getitem__, values.__getitem__
        for number, content in _joined_lines(text):
            tokens = split(content)
            if tokens and not kind_of(tokens[-1]):
                tokens.pop()
            if not tokens:
                continue
            shape = tuple(map(kind_of, tokens))
            try:
                line = Line(
                    trees[shape], list(map(value_of, tokens)), self, source, number, content
                )
            except (KeyError, ValueError):
                place = Line((), [], self, source, number, content)
                trees[shape] = tree = self._parse(shape, tokens, place)
                for index, token in enumerate(tokens):
                    try:
                        place.values.append(value_of(token))
                    except ValueError as error:
                        raise place.error(str(error), index) from None
                line = place._replace(tree=tree)
            yield line

    def _parse(self, shape: tuple[str, ...], tokens: list[str], place: Line) -> tuple[Any, ...]:
        if len(shape) > MAX_TOKENS:
            raise place.error(f"the line has more than the limit of {MAX_TOKENS:,} parts")
        parser, at = self.parser.parse_interactive(), 0
        try:
            for at, kind in enumerate(shape):
                parser.feed_token(lark.Token(kind, at))
            at = len(shape)
            return _plain(parser.feed_eof())
        except lark.UnexpectedToken as error:
            advice = self.advise(Mistake((*shape, ""), [*tokens, ""], at, error.expected))
            raise place.error(advice, at if at < len(shape) else None) from None


class _Memo(dict[str, Any]):
    def __init__(self, function: Callable[[str], Any]) -> None:
        self.function = function

    def __missing__(self, key: str) -> Any:
        self[key] = value = self.function(key)
        return value


def _plain(tree: Any) -> Any:
    if isinstance(tree, lark.Tree):
        return (str(tree.data), *map(_plain, tree.children))
    return None if tree is None else tree.value


def _joined_lines(text: str) -> Iterator[tuple[int, str]]:
    """As in NLTK, a line that ends in a backslash goes on in the next, unless it is a comment."""
    pending: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        line = line.rstrip()
        if line.endswith("\\") and not _COMMENTED.match(line):
            pending.append(line[:-1])
        elif pending:
            yield number - len(pending), " ".join([*pending, line])
            pending = []
        else:
            yield number, line


_COMMENTED = re.compile(r"""(?:[^'"`#]++|'[^']*'|"[^"]*"|`[^`]*`)*+#""")
