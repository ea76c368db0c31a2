"""Why a word scores as it does."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from corpora_tools.penn import format_tree, parse_tree
from corpora_tools.trees import Node, from_nltk, leaves
from morphgram import parallel
from morphgram.loading import ModelSource, resolve
from morphgram.models.pcfg import PCFG
from morphgram.models.pcfg.explanation import Step
from morphgram.models.resmoothing import with_settings
from morphgram.segmentation.words import screen
from morphgram.table import Table, from_rows, to_frame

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
    grammar = resolve(model, PCFG, "pcfg", preset)
    return to_frame(parallel.table(explain_table, words, grammar, jobs, k=k))


def explain_table(words: Iterable[Any], model: PCFG, k: int = 1) -> Table:
    """`explain`, as plain columns."""
    words = list(words)
    given = list(map(_tree_of, words))
    plain = [word for word, tree in zip(words, given, strict=True) if tree is None]
    table = model.parse_table(plain, k)
    parses: list[list[tuple[int, str, str]]] = []
    for row in zip(table["rank"].tolist(), table["tree"], table["note"], strict=True):
        parses += [[]] * (row[0] == 1)
        parses[-1].append(row)
    treeless = [word for word, (best, *_) in zip(plain, parses, strict=True) if not best[1]]
    found, rows, faults = iter(parses), [], _faults(treeless, model)
    for word, tree in zip(words, given, strict=True):
        shown = model.vocabulary.join(leaves(tree)) if tree else word
        for rank, text, note in [(1, format_tree(tree), "")] if tree else next(found):
            if text:
                steps = model.explainer.steps(parse_tree(text))
            else:
                why = f"{note}, since {faults[word]}" if faults.get(word) else note
                steps = [Step("", "", "", math.nan, math.nan, math.nan, why)]
            rows += [(shown, rank, text, *step) for step in steps]
    return from_rows(COLUMNS, rows)


def _faults(words: list[str], model: PCFG) -> dict[str, str]:
    """Why an unsmoothed grammar rejects each word: what the nearest tree of known forms breaks."""
    if model.alpha or not words:
        return {}
    lenient = with_settings(model, model.settings | {"alpha": _SLIGHT_SMOOTHING})
    # The twin would take a whole word for a new root, so the words are divided without it.
    tidy = screen(words)[0]
    raw = [word for word in tidy if word and "+" not in word]
    divided = dict(zip(raw, model.segmenter.segment(raw) if raw else (), strict=True))
    trees = lenient.parse_table([divided.get(word, word) for word in tidy], 1)["tree"]
    faults = {}
    for word, text in zip(words, trees, strict=True):
        steps = lenient.explainer.steps(parse_tree(text)) if text else []
        if not any(step.type == "letters" for step in steps):
            faults[word] = ", and ".join(dict.fromkeys(s.problem for s in steps if s.problem))
    return faults


def _tree_of(word: Any) -> Node | None:
    if hasattr(word, "label"):
        return from_nltk(word)
    is_bracketed = isinstance(word, str) and word.startswith("(") and word.endswith(")")
    return parse_tree(word) if is_bracketed and " " in word else None
