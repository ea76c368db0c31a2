"""Penn-style bracketed trees: `(N (V teach) er)`."""

import re

from corpora_tools.errors import InputError
from corpora_tools.trees import MAX_DEPTH, Node

# A backslash is not written doubled: NLTK would take `\\)` for an escaped bracket.
_ESCAPES = {"(": r"\(", ")": r"\)", " ": r"\s"}
_UNESCAPES = {"(": "(", ")": ")", "s": " ", " ": " ", "\\": "\\"}
# Combining marks are escaped too, or NFC would fuse them with the last letter of an escape.
_SPECIAL = re.compile(r"[\s()\\\x00-\x1f][\u0300-\u036f]*")
_ESCAPED = re.compile(r"\\(u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[()s \\])")
_CHARACTER = r"(?:\\[() \\]|[^\s()])"
_TOKEN = re.compile(rf"\(\s*{_CHARACTER}*+|\)|{_CHARACTER}++")
_BRACKET = re.compile(r"\\[()\\]|[()]")


def escape(text: str) -> str:
    r"""One label or leaf as one token: `\(`, `\)`, `\s` for a space, and otherwise `\uXXXX`."""
    if text.isalnum():
        return text
    return _SPECIAL.sub(
        lambda match: "".join(_ESCAPES.get(c) or f"\\u{ord(c):04x}" for c in match[0]), text
    )


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda m: _UNESCAPES.get(m[1]) or chr(int(m[1][1:], 16)), text)


def format_tree(node: Node) -> str:
    """The tree in brackets on one line, with the escapes that `parse_tree` reads."""
    parts = [escape(part) if isinstance(part, str) else format_tree(part) for part in node]
    return f"({' '.join(parts)})"


def parse_tree(text: str) -> Node:
    """The one tree in `text`, as written. The label of `( (N cat))` is the empty string."""
    # Splitting is several times faster than the pattern, and the same on ordinary trees.
    tokens = text.replace("(", " (").replace(")", " ) ").split()
    escaped = "\\" in text
    if escaped or "(" in tokens:
        tokens = ["(" + t[1:].lstrip() if t[0] == "(" else t for t in _TOKEN.findall(text)]
    if len(tokens) > MAX_DEPTH:
        _check(text)
    stack: list[list] = []
    children: list = []
    for token in tokens:
        if token == ")":
            if len(children) < 2 or not stack:
                break
            node = tuple(children)
            children = stack.pop()
            children.append(node)
        elif token[0] == "(":
            stack.append(children)
            children = [unescape(token[1:]) if escaped else token[1:]]
        else:
            children.append(unescape(token) if escaped else token)
    else:
        if not stack and len(children) == 1 and type(children[0]) is tuple:
            return children[0]
    _check(text)
    raise InputError("expected a tree such as (N (V teach) er), found nothing")


def _check(text: str) -> None:
    """Raises an error at the first fault in a tree."""
    opened: list[int] = []
    previous = ""
    for match in _TOKEN.finditer(text):
        token, problem = match[0], None
        if not opened and token == ")":
            problem = "this bracket closes nothing"
        elif not opened and previous:
            problem = "unexpected text after the tree"
        elif token[0] == "(":
            opened.append(match.start())
            if len(opened) > MAX_DEPTH:
                problem = f"the tree is nested more than {MAX_DEPTH} deep"
        elif not opened:
            problem = "expected a tree such as (N (V teach) er)"
        elif token == ")":
            opened.pop()
            if previous[0] == "(":
                problem = "a node needs a label and a child, as in (V teach)"
        if problem:
            raise InputError(problem, text=text, column=match.start())
        previous = token
    if opened:
        raise InputError("this bracket is never closed", text=text, column=opened[-1])


def split_trees(text: str) -> list[tuple[int, str]]:
    """The text of each tree in a file, with its first line. Comment lines start with # or ;."""
    rows = [(number, line, _balance(line)) for number, line in enumerate(text.split("\n"), 1)]
    # A line at the margin starts a tree, so that a missing bracket cannot swallow the next ones.
    # Only if many trees would then be broken, and the file balances, are its trees unindented.
    trees, broken = _group(rows, by_margin=True)
    if broken > len(trees) / 10:
        unindented, still_broken = _group(rows, by_margin=False)
        if not still_broken and not any(map(_is_stray, rows)):
            return unindented
    return trees


def _balance(line: str) -> int:
    brackets = _BRACKET.findall(line) if "\\" in line else line
    return brackets.count("(") - brackets.count(")")


def _is_stray(row: tuple[int, str, int]) -> bool:
    """Whether a line looks like a whole tree that lacks its last bracket: `(N (V teach) er`."""
    return row[2] == 1 and row[1].startswith("(") and ") " in row[1].rstrip()


def _group(rows: list[tuple[int, str, int]], by_margin: bool) -> tuple[list[tuple[int, str]], int]:
    trees: list[tuple[int, list[str]]] = []
    depth = broken = 0
    for number, line, balance in rows:
        text = line.strip()
        starts = depth <= 0 or (by_margin and line[:1] not in " \t)")
        if not text or (starts and text[0] in "#;"):
            continue
        if starts:
            trees.append((number, []))
            broken += depth != 0
            depth = 0
        trees[-1][1].append(text)
        depth += balance
    return [(number, " ".join(parts)) for number, parts in trees], broken + (depth != 0)


def parse_trees(text: str) -> list[Node]:
    """The trees that stand side by side in `text`."""
    try:
        return [parse_tree(text)]
    except InputError:
        nodes, depth, start = [], 0, 0
        for match in _BRACKET.finditer(text):
            depth += (match[0] == "(") - (match[0] == ")")
            if (
                not depth
                and match[0] == ")"
                and text[match.end() : match.end() + 80].lstrip()[:1] == "("
            ):
                nodes.append(parse_tree(text[start : match.end()]))
                start = match.end()
        return [*nodes, parse_tree(text[start:])]
