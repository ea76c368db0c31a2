"""Why a word scores as it does."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from corpora_tools.errors import ModelError
from corpora_tools.penn import format_tree, parse_tree
from corpora_tools.records import Item
from corpora_tools.trees import Node, is_root, leaves
from morphgram.api import parallel
from morphgram.api.loading import ModelSource, resolve
from morphgram.arrays.table import Table, from_rows, to_frame
from morphgram.models.analysis import Given
from morphgram.models.parser import NO_TREE, ParsingModel
from morphgram.models.protocols import Explaining
from morphgram.models.results import Step
from morphgram.segmentation import Vocabulary

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["word", "rank", "tree", *Step._fields]
_SLIGHT_SMOOTHING = 1e-6


def explain(
    words: Any,
    model: ModelSource = None,
    *,
    k: int = 1,
    preset: str | None = None,
    jobs: int | None = None,
) -> pd.DataFrame:
    """A row for each rule in the k best trees of each word; a tree may be given in its place.

    The trees are those that `parse` gives: for the built-in `pcfg`, those of the default parser.
    A tree's `logprob`s add up to its log-probability under the model, and its `unigram_logprob`s to
    what SLOR subtracts. `problem` says what is ill-formed. A word with no tree has one row.
    """
    grammar = explaining_model(model, preset)
    return to_frame(parallel.table(explain_table, words, grammar, jobs, k=k))


def explaining_model(model: ModelSource, preset: str | None = None) -> ParsingModel:
    found = resolve(model, ParsingModel, "pcfg", preset)
    if not isinstance(found, Explaining):
        raise ModelError(f"a model of kind {found.kind} cannot explain its trees, as pcfg does")
    return found


def explain_table(words: Iterable[Any], model: Any, k: int = 1) -> Table:
    """`explain`, as plain columns."""
    shown, trees = Given.of(_with_trees(words))
    plain = [word for index, word in enumerate(shown) if index not in trees]
    table = model.analyst.parse_table(plain, k, nodes=True)
    parses: list[list[tuple[int, Node, str, str]]] = []
    for row in zip(
        table["rank"].tolist(), table["node"], table["tree"], table["note"], strict=True
    ):
        parses += [[]] * (row[0] == 1)
        parses[-1].append(row)
    treeless = [word for word, (best, *_) in zip(plain, parses, strict=True) if not best[1]]
    found, rows, faults = iter(parses), [], _faults(treeless, model)
    for index, word in enumerate(shown):
        tree = _as_known(trees[index], model) if index in trees else None
        for rank, node, text, note in [(1, tree, format_tree(tree), "")] if tree else next(found):
            if node:
                steps = model.steps(node)
            else:
                why = f"{NO_TREE}, since {faults[word]}" if faults.get(word) else note
                steps = [Step("", "", "", math.nan, math.nan, math.nan, why)]
            rows += [(word, rank, text, *step) for step in steps]
    return from_rows(COLUMNS, rows)


def _faults(words: list[str], model: Any) -> dict[str, str]:
    """Why an unsmoothed grammar rejects each word: what the nearest tree of known forms breaks."""
    if model.alpha or not words:
        return {}
    lenient = model.with_settings(alpha=_SLIGHT_SMOOTHING)
    # The twin would take a whole word for a new root, so the words are divided without it.
    tidy = model.segmenter.screen(words)[0]
    raw = [word for word in tidy if word and "+" not in word]
    divided = dict(zip(raw, model.segmenter.segment(raw) if raw else (), strict=True))
    trees = lenient.parse_table([divided.get(word, word) for word in tidy], nodes=True)["node"]
    faults = {}
    for word, tree in zip(words, trees, strict=True):
        steps = lenient.steps(tree) if tree else []
        if not any(step.type == "letters" for step in steps):
            faults[word] = ", and ".join(dict.fromkeys(s.problem for s in steps if s.problem))
    return faults


def _with_trees(words: Iterable[Any]) -> Iterator[Any]:
    """A bracketed string is a tree."""
    for word in words:
        if isinstance(word, str) and word.startswith("(") and word.endswith(")") and " " in word:
            tree = parse_tree(word)
            yield Item(Vocabulary.join(leaves(tree)), tree)
        else:
            yield word


def _as_known(node: Node, model: Any) -> Node:
    """A typed tree in the model's own spelling, with each known complex word as its tree."""
    read = model.segmenter.script.read
    if not is_root(node):
        children = (read([c])[0] if isinstance(c, str) else _as_known(c, model) for c in node[1:])
        return (node[0], *children)
    (form,) = read([node[1]])
    if model.vocabulary.find(form) != model.vocabulary.unknown or form not in model.segmenter.known:
        return (node[0], form)
    (tree,) = model.analyst.parse_table([form], nodes=True)["node"]
    return tree if tree[0] == node[0] else (node[0], tree)
