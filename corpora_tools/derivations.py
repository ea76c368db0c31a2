"""Paired forms from a treebank: a base, and the word that an affix derives from it."""

from collections.abc import Iterable

from corpora_tools.formats.celex.disc import plain_segments
from corpora_tools.io.tally import Tally
from corpora_tools.named import read_treebank
from corpora_tools.readers.sources import Source
from corpora_tools.records import Entry, Pair
from corpora_tools.trees import Node, is_root, leaves


def affix_pairs(
    treebank: Source,
    affixes: str | Iterable[str] = (),
    *,
    sound: bool = False,
    stress: bool = False,
    single_words: bool = False,
) -> list[Pair]:
    """A pair for each word whose outermost affix is one of `affixes`, or is any, if none is given.

    Write `-ness` or `un-` to fix the side. A pair's tag is its affix, and its frequency that of
    the derived word.
    """
    entries = read_treebank(treebank)
    wanted = {affixes} if isinstance(affixes, str) else set(affixes)
    by_tree = {entry.node: entry for entry in reversed(entries)}
    tally = Tally("paired forms", unit="words")
    pairs: dict[tuple, Pair] = {}
    for entry in entries:
        step = _outer_step(entry.node)
        if step is None or (wanted and not wanted & {step[1], step[2]}):
            tally.skip("without such an outer affix")
            continue
        node, affix, _ = step
        while node not in by_tree and len(node) == 2 and not is_root(node):
            node = node[1]  # conversion leaves the form as it is
        if sound or stress:
            base = by_tree[node].pronunciation if node in by_tree else None
            forms = [plain_segments(form or "", stress) for form in (base, entry.pronunciation)]
        else:
            forms = [by_tree[node].word if node in by_tree else _spelled(node, entry), entry.word]
        pair = Pair(forms[0], forms[1], entry.frequency, affix, entry.source, entry.line)
        if not all(forms):
            tally.skip(
                "without a pronunciation" if sound or stress else "with a base of unknown spelling"
            )
        elif single_words and " " in entry.word:
            tally.skip("of several words")
        elif pairs.setdefault((*forms, affix, entry.node[0], entry.frequency), pair) is not pair:
            tally.skip("repeated")
    tally.finish(len(pairs))
    return list(pairs.values())


def _outer_step(node: Node) -> tuple[Node, str, str] | None:
    """The base, the affix, and the affix with a hyphen on the side of the base."""
    if len(node) != 3 or isinstance(node[1], str) == isinstance(node[2], str):
        return None
    if isinstance(node[1], str):
        return node[2], node[1], f"{node[1]}-"
    return node[1], node[2], f"-{node[2]}"


def _spelled(base: Node, derived: Entry) -> str:
    """The leaves joined, if the derived word shows that no spelling changes between them."""
    parts = leaves(base)
    joined = "".join(parts)
    shown = joined[:-1] if len(parts[-1]) > 1 else joined  # the outer affix may change the end
    return joined if len(parts) == 1 or shown in derived.word else ""
