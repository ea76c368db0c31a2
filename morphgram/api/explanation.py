"""Why a word scores as it does."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from corpora_tools.errors import ModelError
from corpora_tools.penn import format_tree, parse_tree
from corpora_tools.trees import Node, from_nltk, leaves
from morphgram.api import parallel
from morphgram.api.loading import ModelSource, resolve
from morphgram.arrays.table import Table, from_rows, to_frame
from morphgram.models.parser import ParsingModel
from morphgram.models.protocols import Explaining
from morphgram.models.results import Step
from morphgram.segmentation.words import screen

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

    A tree's `logprob`s add up to the one that `parse` gives it, and its `unigram_logprob`s to what
    SLOR subtracts. `problem` says what is ill-formed. A word with no tree has one row, with why.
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
    words = list(words)
    given = list(map(_tree_of, words))
    plain = [word for word, tree in zip(words, given, strict=True) if tree is None]
    table = model.parse_table(plain, k, nodes=True)
    parses: list[list[tuple[int, Node, str]]] = []
    for row in zip(table["rank"].tolist(), table["tree"], table["note"], strict=True):
        parses += [[]] * (row[0] == 1)
        parses[-1].append(row)
    treeless = [word for word, (best, *_) in zip(plain, parses, strict=True) if not best[1]]
    found, rows, faults = iter(parses), [], _faults(treeless, model)
    for word, tree in zip(words, given, strict=True):
        shown = model.vocabulary.join(leaves(tree)) if tree else word
        for rank, node, note in [(1, tree, "")] if tree else next(found):
            if node:
                steps = model.steps(node)
            else:
                why = f"{note}, since {faults[word]}" if faults.get(word) else note
                steps = [Step("", "", "", math.nan, math.nan, math.nan, why)]
            text = format_tree(node) if node else ""
            rows += [(shown, rank, text, *step) for step in steps]
    return from_rows(COLUMNS, rows)


def _faults(words: list[str], model: Any) -> dict[str, str]:
    """Why an unsmoothed grammar rejects each word: what the nearest tree of known forms breaks."""
    if model.alpha or not words:
        return {}
    lenient = model.with_settings(alpha=_SLIGHT_SMOOTHING)
    # The twin would take a whole word for a new root, so the words are divided without it.
    tidy = screen(words)[0]
    raw = [word for word in tidy if word and "+" not in word]
    divided = dict(zip(raw, model.segmenter.segment(raw) if raw else (), strict=True))
    trees = lenient.parse_table([divided.get(word, word) for word in tidy], nodes=True)["tree"]
    faults = {}
    for word, tree in zip(words, trees, strict=True):
        steps = lenient.steps(tree) if tree else []
        if not any(step.type == "letters" for step in steps):
            faults[word] = ", and ".join(dict.fromkeys(s.problem for s in steps if s.problem))
    return faults


def _tree_of(word: Any) -> Node | None:
    if hasattr(word, "label"):
        return from_nltk(word)
    is_bracketed = isinstance(word, str) and word.startswith("(") and word.endswith(")")
    return parse_tree(word) if is_bracketed and " " in word else None
