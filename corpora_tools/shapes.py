"""Trees as users write them, brought to the convention of `trees.py`."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import Any

from corpora_tools.errors import InputError
from corpora_tools.penn import parse_tree, unescape
from corpora_tools.records import Entry
from corpora_tools.trees import (
    MAX_DEPTH,
    MAX_WORD_LENGTH,
    NO_CATEGORY,
    SEGMENTED,
    UNSEGMENTED,
    Node,
    from_nltk,
    is_root,
    leaves,
)

AFFIX_LABELS = frozenset(
    "AF AFF AFFIX AFX PRE PREF PREFIX PFX SUF SUFF SUFFIX SFX INFIX INTERFIX CIRCUMFIX LINK".split()  # noqa: SIM905
)
WRAPPER_LABELS = frozenset(["", "ROOT", "TOP"])
MAX_MORPHEMES = 50

_LISTED = frozenset([UNSEGMENTED])
_ZERO_MORPHEMES = ("Ø", "∅")
_LABEL = re.compile(r"\(\s*((?:[^\s()\\]++|\\.)*+)")
# Likeness is the share of letters that a word and its leaves have in common.
_HALF, _CLEARLY_CLOSER = 0.5, 0.1
_LONGEST_SUPPLETIVE = 6
_SLIPPED_ROWS = 3
# The search for a slip is slow. Among more doubtful rows than this, an even sample is tried.
_TRIED_FOR_SLIPS = 2000

log = logging.getLogger(__name__)


class Shape:
    """Removes a tree's wrapper, and makes its labelled affixes bare leaves."""

    def __init__(self, affix_labels: Iterable[str]) -> None:
        if isinstance(affix_labels, str):
            affix_labels = affix_labels.replace(",", " ").split()
        self.own_labels = frozenset(affix_labels)

    def marks_affix(self, label: str) -> bool:
        return (
            label in self.own_labels
            or label.upper() in AFFIX_LABELS
            or "." in label.partition("|")[2]
        )

    def concerns(self, text: str) -> bool:
        """Whether any tree in `text` needs work; most treebanks can skip the walk."""
        labels = map(unescape, set(_LABEL.findall(text)))
        return any(self.marks_affix(label) or label.upper() in WRAPPER_LABELS for label in labels)

    def __call__(self, node: Node) -> Node:
        while len(node) == 2 and not is_root(node) and node[0].upper() in WRAPPER_LABELS:
            node = node[1]
        return self._bare(node)

    def _bare(self, node: Node) -> Node:
        if not node[0]:
            raise InputError("a node has no label; write it as in (N (V teach) er)")
        parts = [node[0]]
        for child in node[1:]:
            if isinstance(child, str):
                parts.append(child)
            elif is_root(child) and (
                self.marks_affix(child[0]) or (len(node) == 2 and child[0].upper() == "ROOT")
            ):
                parts.append(child[1])
            else:
                parts.append(self._bare(child))
        return tuple(parts)


def checked_word(word: str | None, node: Node) -> str:
    """The spelling, which is the leaves joined if none is given."""
    word = word or "".join(leaves(node))
    if len(word) > MAX_WORD_LENGTH:
        raise InputError(f"the word {word[:20]!r}... is longer than {MAX_WORD_LENGTH} characters")
    return word


def segmented_entry(
    word: str | None, morphemes: Sequence[str], source: str | None = None, line: int | None = None
) -> Entry:
    """An entry with no tree yet. Without a word, its spelling is its morphemes joined."""
    if not 0 < len(morphemes) <= MAX_MORPHEMES:
        raise InputError(f"a word must have from 1 to {MAX_MORPHEMES} morphemes")
    node = (SEGMENTED, *morphemes)
    checked_word("".join(morphemes), node)
    word = word or "".join(form for form in morphemes if form not in _ZERO_MORPHEMES)
    return Entry(checked_word(word, node), node, source=source, line=line)


def listed_entry(
    word: str, frequency: float | None, source: str | None = None, line: int | None = None
) -> Entry:
    """An entry for a word of a plain list."""
    node = (NO_CATEGORY, word)
    return Entry(checked_word(word, node), node, frequency, None, _LISTED, source, line)


def as_node(tree: Any) -> Node:
    """A bracketed string, an `nltk.Tree` or nested tuples, as a well-formed node."""
    if isinstance(tree, str):
        return parse_tree(unicodedata.normalize("NFC", tree))
    return _checked_node(from_nltk(tree) if hasattr(tree, "label") else tree, 1)


def _checked_node(node: Sequence[Any], depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise InputError(f"the tree is nested more than {MAX_DEPTH} deep")
    if not (
        isinstance(node, tuple) and len(node) > 1 and isinstance(node[0], str) and all(node[1:])
    ):
        raise InputError(f"expected a tree, found {node!r:.80}")
    return tuple(
        unicodedata.normalize("NFC", part)
        if isinstance(part, str)
        else _checked_node(part, depth + 1)
        for part in node
    )


def normalised_tree(text: str) -> Node:
    """One bracketed tree, without its wrapper or affix labels."""
    return Shape(())(parse_tree(text))


def check_tree(word: str, node: Node) -> None:
    """Raises InputError if a tree is plainly that of another word."""
    if _is_unlike(word, node):
        raise InputError(f"{_misfit(word, node)}. If it is meant, give the word as its morphemes")


def check_trees(records: Sequence[Any], each: bool = False) -> None:
    """Raises InputError if some entries or items have the trees of other rows, or of no row.

    A lexicon may have a few very irregular words. Unless `each` must fit, those get a notice.
    """
    rows = [record for record in records if record.node]
    doubtful = [n for n, row in enumerate(rows) if not _plainly_fits(row.word, row.node)]
    for number in doubtful[:: len(doubtful) // _TRIED_FOR_SLIPS + 1]:
        # One row may resemble its neighbour by chance, but not several in a row.
        run = range(number, number + min(_SLIPPED_ROWS, len(rows) // 3 + 1))
        if all(n < len(rows) and _closer_word(rows, n) for n in run):
            row, other = rows[number], _closer_word(rows, number)
            problem = f"{_misfit(row.word, row.node)}, but like {other!r} in a row nearby"
            raise InputError(f"{problem}. Has a column slipped?", row.source, row.line)

    unlike = [rows[n] for n in doubtful if _is_unlike(rows[n].word, rows[n].node)]
    for row in unlike[:1]:
        problem = _misfit(row.word, row.node) + f"; so are {len(unlike) - 1:,} more" * (
            len(unlike) > 1
        )
        error = InputError(problem, row.source, row.line)
        if each or len(unlike) > max(1, len(rows) / 2):
            raise error
        log.warning("%s.", error)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def _plainly_fits(word: str, node: Node) -> bool:
    """The quick test, which nearly every row passes: it starts alike, or has every morpheme."""
    first = node[1]
    while type(first) is tuple:
        first = first[1]
    if len(first) > 2 and word.startswith(first[:3]):
        return True
    word, forms = word.lower(), [form.lower() for form in leaves(node)]
    if word[:3] == "".join(forms)[:3]:
        return True
    # Spelling changes the edges of a long morpheme.
    cores = [form[1:-1] if len(form) > 4 else form for form in forms]
    return all(core in word for core in cores) and 2 * sum(map(len, cores)) > len(word)


def _closer_word(rows: Sequence[Any], number: int) -> str | None:
    """The word of a row nearby that fits this row's tree better than either fits its own."""
    row = rows[number]
    own = _likeness(row.word, row.node)
    for other in rows[max(number - 2, 0) : number + 3] if own < 1 - _CLEARLY_CLOSER else ():
        fit = _likeness(other.word, row.node) - _CLEARLY_CLOSER
        if fit > max(_HALF, own) and fit > _likeness(other.word, other.node):
            return other.word
    return None


def _likeness(word: str, node: Node) -> float:
    return SequenceMatcher(None, _letters(word), _letters("".join(leaves(node)))).ratio()


def _is_unlike(word: str, node: Node) -> bool:
    # Suppletion, as in went from go+ed, belongs to short words.
    is_short = max(len(word), len("".join(leaves(node)))) <= _LONGEST_SUPPLETIVE
    return not is_short and _likeness(word, node) < _HALF


def _misfit(word: str, node: Node) -> str:
    return f"the tree of {word!r} is {'+'.join(leaves(node))}, which is unlike that word"
