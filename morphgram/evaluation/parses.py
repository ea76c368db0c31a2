"""Compares a model's analyses of raw words with gold trees or gold segmentations."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

import corpora_tools
from corpora_tools.errors import InputError, OptionError
from corpora_tools.io.files import collector_paused
from corpora_tools.trees import MAX_WORD_LENGTH, Node, is_segmented, leaves
from morphgram.api.loading import ModelSource, resolve
from morphgram.api.parsing import default_parser
from morphgram.arrays.table import Table, to_frame
from morphgram.models.parser import ParsingModel
from morphgram.models.word import WordModel
from morphgram.segmentation import Vocabulary
from morphgram.segmentation.glosser import NO_GLOSS

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

BATCH_SIZE = 20_000
MAX_RESAMPLES = 100_000

# Every metric is a ratio of two sums over the rows. A row gives its part of each.
Ratios = dict[str, tuple[float, float]]


class Analysis(NamedTuple):
    morphemes: list[str]  # none if the model found no analysis
    node: Node | None
    gloss: str | None = None


def evaluate_parses(
    gold: Any,
    model: ModelSource = None,
    *,
    train: Any = None,
    ignore_case: bool = False,
    bootstrap: int = 0,
    skip_broken: bool = False,
    preset: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """The `metric` and `value` of a word model's best analyses of the gold words.

    `gold` is a treebank, segmented words or glossed text. Every row counts once, as does each
    distinct analysis in a text. Tree metrics need trees on both sides, labelled ones a gold with
    more than one label, and `gloss_accuracy` glosses on both sides.

    The `unseen_` metrics leave out the model's training words. They are given if the model stores
    those words, or if `train` is the treebank that it was trained on.

    `bootstrap` resamples the words that many times for a 95% interval, `low` to `high`.
    `skip_broken` reports and leaves out broken rows of `gold` and `train`.
    """
    table, _ = parses_table(
        gold, model, train, ignore_case, bootstrap, skip_broken, preset, encoding
    )
    return to_frame(table)


def parses_table(
    gold: Any,
    source: ModelSource,
    train: Any,
    ignore_case: bool,
    bootstrap: int,
    skip_broken: bool,
    preset: str | None,
    encoding: str | None,
) -> tuple[Table, WordModel]:
    """`evaluate_parses` as plain columns, and the model."""
    if not 0 <= bootstrap <= MAX_RESAMPLES:
        raise OptionError(f"bootstrap must be between 0 and {MAX_RESAMPLES}; got {bootstrap}")
    words, wanted = _read_gold(gold, encoding, skip_broken)
    model = resolve(source, WordModel, default_parser(preset), preset)
    seen = _training_words(model, train, encoding, skip_broken)
    has_trees = all(each.node for each in wanted) and isinstance(model, ParsingModel)
    with collector_paused():
        has_glosses = model.glosser is not None and any(each.gloss for each in wanted)
        found = _analyse(model, words, has_trees or has_glosses, has_glosses)
        has_labels = has_trees and len({x for each in wanted for x in _labels(each.node)}) > 1
        script = model.segmenter.script
        forms = list({form for each in (*wanted, *found) for form in each.morphemes})
        written = script.respell(forms)
        if ignore_case:
            written = [form.lower() for form in script.lower_all(written)]
        if written != forms:
            own = dict(zip(forms, written, strict=True))
            wanted, found = ([_respelled(each, own) for each in side] for side in (wanted, found))
        rows = [_compare(*pair, has_trees, has_labels) for pair in zip(wanted, found, strict=True)]
        if has_glosses:
            for row, share in zip(rows, _glossed_rightly(words, wanted, found), strict=True):
                row["gloss_accuracy"] = share
    ratios = np.array([list(row.values()) for row in rows], float)
    unanalysed = np.array([not each.morphemes for each in found])
    _, clusters = np.unique(np.array(words, object), return_inverse=True)
    subsets = {"": np.ones(len(words), bool)}
    if seen is not None:
        subsets["unseen_"] = np.array([word.lower() not in seen for word in words])
    results: dict[str, list[Any]] = {}
    for prefix, keep in subsets.items():
        results[f"{prefix}words"] = [int(keep.sum()), None, None]
        results[f"{prefix}unanalysed"] = [int(unanalysed[keep].sum()), None, None]
        estimates = _estimates(ratios[keep], clusters[keep], bootstrap)
        results |= {prefix + name: row for name, row in zip(rows[0], estimates, strict=True)}
    columns = ["value", "low", "high"] if bootstrap else ["value"]
    table = {name: [row[index] for row in results.values()] for index, name in enumerate(columns)}
    return {"metric": list(results)} | table, model


def _read_gold(gold: Any, encoding: str | None, skip: bool) -> tuple[list[str], list[Analysis]]:
    entries = corpora_tools.read_treebank(gold, encoding=encoding, skip_broken=skip, infer=False)
    if not entries:
        raise InputError("there are no gold trees")
    return [entry.word for entry in entries], [
        Analysis(leaves(e.node), None if is_segmented(e.node) else e.node, e.gloss) for e in entries
    ]


def _training_words(
    model: WordModel, train: Any, encoding: str | None, skip_broken: bool
) -> set[str] | None:
    words = getattr(model, "training_words", None)
    if train is not None:
        entries = corpora_tools.read_treebank(
            train, encoding=encoding, skip_broken=skip_broken, infer=False, word_lists=True
        )
        given = [entry.word for entry in entries]
        is_part = "plain_words" in model.training_ and set(given) <= set(words or ())
        if words is not None and set(words) != set(given) and not is_part:
            raise OptionError(f"{model.name} was trained on other words than those given as train")
        words = words or given
    if words is None:
        log.info("%s stores no words: give --train for the figures on unseen words.", model.name)
        return None
    return {word.lower() for word in words}


def _analyse(
    model: WordModel, words: list[str], with_trees: bool, with_glosses: bool
) -> list[Analysis]:
    """Each word is taken as a spelling: a `+` in it is a letter, and gives nothing away."""
    distinct = [word for word in dict.fromkeys(words) if len(word) <= MAX_WORD_LENGTH]
    found = {}
    for start in range(0, len(distinct), BATCH_SIZE):
        batch = distinct[start : start + BATCH_SIZE]
        if with_trees and isinstance(model, ParsingModel):
            parses = model.parse_spellings(model.segmenter.script.read(batch), 1)
            for index, node in zip(parses.words, parses.nodes(), strict=True):
                found[batch[index]] = Analysis(leaves(node), node)
        else:
            for word, joined in zip(batch, model.segment(batch), strict=True):
                found[word] = Analysis(Vocabulary.split(joined) if joined else [], None)
    if with_glosses and (glosser := model.glosser):
        for word, (forms, tree, _) in found.items():
            gloss = glosser.gloss_tree(tree) if tree else glosser.gloss(forms)
            found[word] = Analysis(forms, tree, gloss)
    return [found.get(word, Analysis([], None)) for word in words]


def _respelled(analysis: Analysis, own: dict[str, str]) -> Analysis:
    def respell(node: Node) -> Node:
        return (node[0], *(own[c] if isinstance(c, str) else respell(c) for c in node[1:]))

    morphemes, node, gloss = analysis
    return Analysis([own[form] for form in morphemes], node and respell(node), gloss)


def _glossed_rightly(
    words: list[str], wanted: list[Analysis], found: list[Analysis]
) -> Iterator[tuple[int, int]]:
    """How many of each row's morphemes have the right gloss at their position, and of how many.

    A row that repeats an analysis has none.
    """
    counted = set()
    for word, gold, ours in zip(words, wanted, found, strict=True):
        analysis = (word, *gold.morphemes, gold.gloss)
        theirs = re.split("[-=]", gold.gloss) if gold.gloss and analysis not in counted else []
        counted.add(analysis)
        given = re.split("[-=]", ours.gloss or "")
        yield sum(a == b != NO_GLOSS for a, b in zip(theirs, given, strict=False)), len(theirs)


def _compare(gold: Analysis, found: Analysis, has_trees: bool, has_labels: bool) -> Ratios:
    wanted, given = gold.morphemes, found.morphemes
    # With no substitutions, what is not edited is the longest common subsequence.
    shared = (len(wanted) + len(given) - edit_distance(wanted, given, substitution=2)) / 2
    ratios: Ratios = {
        "segmentation_accuracy": (wanted == given, 1),
        "morpheme_precision": (shared, len(given)),
        "morpheme_recall": (shared, len(wanted)),
        "morpheme_f1": (2 * shared, len(wanted) + len(given)),
        "edit_distance": (edit_distance("\t".join(wanted), "\t".join(given)), 1),
    }
    if has_trees:
        theirs, ours = _constituents(gold.node), _constituents(found.node)
        ratios["tree_accuracy"] = (_shape(gold.node) == _shape(found.node), 1)
        ratios["constituent_f1"] = _f1(*([forms for _, forms in each] for each in (theirs, ours)))
        if has_labels:
            ratios["labelled_tree_accuracy"] = (gold.node == found.node, 1)
            ratios["labelled_constituent_f1"] = _f1(theirs, ours)
    return ratios


def edit_distance(first: Sequence[str], second: Sequence[str], substitution: int = 1) -> int:
    """Levenshtein's."""
    if first == second:
        return 0
    costs = list(range(len(second) + 1))
    for row, one in enumerate(first, 1):
        diagonal, costs[0] = costs[0], row
        for column, other in enumerate(second, 1):
            above = costs[column]
            if one != other:
                diagonal = min(diagonal + substitution, above + 1, costs[column - 1] + 1)
            costs[column], diagonal = diagonal, above
    return costs[-1]


def _bases(node: Node | None) -> list[Node]:
    return [child for child in (node or ())[1:] if not isinstance(child, str)]


def _labels(node: Any) -> set[str]:
    return {node[0]}.union(*map(_labels, _bases(node)))


def _shape(node: Any) -> Any:
    """The bracketing alone, with no labels and no node that has a single child."""
    if not isinstance(node, tuple):
        return node
    return _shape(node[1]) if len(node) == 2 else tuple(map(_shape, node[1:]))


def _constituents(node: Node | None) -> list[tuple[str, tuple[str, ...]]]:
    """The label and morphemes of each branching node. Underlying forms have no common positions."""
    own = [(node[0], tuple(leaves(node)))] if node and len(node) > 2 else []
    return own + [each for base in _bases(node) for each in _constituents(base)]


def _f1(wanted: Iterable[Any], given: Iterable[Any]) -> tuple[int, int]:
    theirs, ours = Counter(wanted), Counter(given)
    return 2 * (theirs & ours).total(), theirs.total() + ours.total()


def _estimates(ratios: np.ndarray, words: np.ndarray, resamples: int) -> list[list[float]]:
    """Each metric with the ends of its interval. The rows of one word are resampled together."""
    _, words = np.unique(words, return_inverse=True)
    size = words.max(initial=-1) + 1
    by_word = np.zeros((size, *ratios.shape[1:]))
    np.add.at(by_word, words, ratios)
    random, sums = np.random.default_rng(0), [by_word.sum(axis=0)]
    for _ in range(resamples if size else 0):
        draws = np.bincount(random.integers(size, size=size), minlength=size)
        sums.append(np.tensordot(draws, by_word, 1))
    with np.errstate(invalid="ignore"):
        values = np.divide(*np.moveaxis(np.array(sums), 2, 0))
    ends = np.quantile(values[1:] if len(values) > 1 else values, [0.025, 0.975], axis=0)
    return np.vstack([values[0], ends]).T.tolist()
