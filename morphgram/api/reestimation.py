"""Inside-outside: re-estimates a PCFG's counts from words that have no trees."""

from __future__ import annotations

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

import numpy as np

import corpora_tools
from corpora_tools.errors import InputError, OptionError, require_choice
from corpora_tools.training_data import source_name
from corpora_tools.trees import Node
from morphgram.api import parallel
from morphgram.api.loading import ModelSource, resolve
from morphgram.api.parsing import parse_table
from morphgram.arrays.table import Table, from_rows, to_frame
from morphgram.chart.expectations import chart_counts, chart_numbers
from morphgram.chart.grammar import compile_grammar
from morphgram.chart.smoothing import smooth
from morphgram.formalisms.pcfg import PCFG
from morphgram.formalisms.pcfg.description import Description, build, describe
from morphgram.formalisms.pcfg.productions import NamedRule, rule_of, rule_text, start_label
from morphgram.models.word import Weighting
from morphgram.segmentation.lattice import linear_lattices

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


class Reestimation(NamedTuple):
    model: PCFG
    # By iteration, from 0 for the grammar as given: `logprob` of the words, and the `objective`.
    table: Table
    converged: bool
    # The words that have no tree, and so were left out.
    skipped: list[str]

    @property
    def history(self) -> pd.DataFrame:
        return to_frame(self.table)


def reestimate(
    words: Any,
    model: ModelSource = None,
    *,
    iterations: int = 50,
    tolerance: float = 1e-4,
    keep: float = 0,
    weighting: Weighting = "type",
    encoding: str | None = None,
    preset: str | None = None,
    jobs: int | None = None,
) -> Reestimation:
    """A new grammar, whose counts are those expected in `words`: a list, or a file of them.

    It runs on the rules without smoothing, so the likelihood never falls. A smoothed grammar first
    gains any roots and rules that its best trees for the words need, and the result keeps its
    alpha. `keep` times the old counts is added to the new, and then it is the `objective`, which
    adds the likelihood of those counts, that never falls. It stops when that gains less than
    `tolerance` for each word. `weighting` other than type needs a table with a frequency column.
    """
    if iterations < 1 or not 0 <= keep < math.inf or not tolerance >= 0:
        raise OptionError("iterations must be 1 or more, and keep and tolerance 0 or more")
    given = resolve(model, PCFG, "pcfg", preset)
    weighted = _weighted(words, weighting, encoding)
    described = describe(given)
    old = dict(described.rules), dict(described.tops)
    if given.alpha:
        _add_needed_rules(described, given, list(weighted), jobs)
    corpus = _Corpus(build(_unfitted(given), described), weighted, jobs)
    prior = [old[0].get(r, 0) for r in described.rules] + [old[1].get(t, 0) for t in described.tops]
    counts, rows, converged = _iterate(corpus, keep * np.array(prior), iterations, tolerance)
    if converged and len(rows) == 2:
        log.warning(
            "The first iteration gained nothing. Either the grammar is at its best already, or "
            "rival rules have equal counts and so can never part: make their counts differ."
        )
    listed = counts.tolist()
    described.tops = dict(zip(described.tops, listed[len(described.rules) :], strict=True))
    described.rules = dict(zip(described.rules, listed, strict=False))
    result = build(_unfitted(given, weighting=weighting), described)
    result.training_ |= {
        "data": source_name(words),
        "rows": len(weighted) - len(corpus.skipped),
        "reestimated": {"from": given.sha256, "iterations": len(rows) - 1, "keep": keep},
    }
    table = from_rows(["iteration", "logprob", "objective"], rows)
    return Reestimation(result, table, converged, corpus.skipped)


def expected_counts(
    words: Any,
    model: ModelSource = None,
    *,
    weighting: Weighting = "type",
    encoding: str | None = None,
    preset: str | None = None,
    jobs: int | None = None,
) -> pd.DataFrame:
    """How often the words are expected to use each rule, under the grammar without smoothing.

    For a word that only smoothing makes possible, the rules of its best tree are added first.
    """
    grammar, weighted = resolve(model, PCFG, "pcfg", preset), _weighted(words, weighting, encoding)
    if grammar.alpha:
        trees = parallel.table(parse_table, list(weighted), grammar.with_settings(alpha=0), jobs)
        if lacking := [w for w, tree in zip(weighted, trees["tree"], strict=True) if not tree]:
            described = describe(grammar)
            _add_needed_rules(described, grammar, lacking, jobs)
            grammar = build(_unfitted(grammar), described)
    corpus = _Corpus(grammar, weighted, jobs)
    described, start = describe(grammar), start_label(grammar)
    rules = [*described.rules, *((start, (top,)) for top in described.tops)]
    _, counts, _ = corpus.expect(corpus.counts)
    return to_frame({"rule": list(map(rule_text, rules)), "count": counts})


def _unfitted(like: PCFG, **changes: Any) -> PCFG:
    case = like.segmenter.script.case or "ignored"
    settings = {name: getattr(like, name) for name in PCFG.options()}
    return PCFG.configured(**settings | {"case": case} | changes)


def _weighted(words: Any, weighting: Weighting, encoding: str | None) -> dict[str, float]:
    require_choice("weighting", weighting, get_args(Weighting))
    totals: dict[str, float] = defaultdict(float)
    if weighting == "type":
        totals.update(Counter(corpora_tools.read_words(words, encoding=encoding)))
    else:
        for item in corpora_tools.read_items(words, encoding=encoding):
            frequency = {n.lower(): value for n, value in item.extra.items()}.get("frequency")
            if not (isinstance(frequency, float) and 0 <= frequency < 1e100):
                problem = f"{weighting} weighting needs a column of frequencies, each 0 or more"
                raise InputError(problem, item.source, item.line)
            if frequency:
                totals[item.word] += math.log1p(frequency) if weighting == "log" else frequency
    if not totals:
        raise InputError("there are no words to learn from")
    return totals


def _add_needed_rules(
    described: Description, model: PCFG, words: list[str], jobs: int | None
) -> None:
    """A rule that smoothing supplied starts with the count that smoothing gave it."""
    before = len(described.rules)
    for tree in filter(None, parallel.table(parse_table, words, model, jobs, nodes=True)["node"]):
        described.tops[tree[0]] = described.tops.get(tree[0]) or model.alpha
        for rule in _rules_in(tree):
            described.rules[rule] = described.rules.get(rule) or model.alpha
    if added := len(described.rules) - before:
        log.info("Rules and roots added for the words' best trees: %s.", f"{added:,}")


def _rules_in(node: Node) -> Iterator[NamedRule]:
    yield rule_of(node)
    for child in node[1:]:
        if not isinstance(child, str):
            yield from _rules_in(child)


class _Corpus:
    """The words as lattices, which are found once. Counts are of the rules, and then the tops."""

    def __init__(self, model: PCFG, weighted: dict[str, float], jobs: int | None) -> None:
        self.rules, self.vocabulary, self.jobs = model.rules, model.vocabulary, jobs
        self.counts = np.append(self.rules.counts, self.rules.top_counts)
        tidy = dict(zip(weighted, model.segmenter.screen(list(weighted))[0], strict=True))
        fixed = [word for word in weighted if "+" in tidy[word] or not tidy[word]]
        raw = [word for word in weighted if "+" not in tidy[word] and tidy[word]]
        self.words, self.batches = [*fixed, *raw], []
        for words in (fixed, raw):
            for batch in filter(None, parallel.batches(words)):
                texts = [tidy[word] for word in batch]
                if words is raw:
                    lattices = model.lattices(texts)
                else:
                    lattices = linear_lattices(model.segmenter.encode(texts))
                amounts = np.array([weighted[word] for word in batch])
                self.batches.append((*lattices[:3], amounts))
        self.weights = np.concatenate([batch[3] for batch in self.batches])
        self.numbers: np.ndarray | None = None
        self.skipped: list[str] = []
        self.is_used = np.ones(len(self.words), bool)

    def expect(self, counts: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The log-likelihood, the expected counts, and the probabilities behind them."""
        size = len(self.rules.counts)
        rules = self.rules._replace(counts=counts[:size], top_counts=counts[size:])
        estimate = smooth(rules, self.vocabulary, 0.0)
        grammar = compile_grammar(rules, estimate, self.vocabulary)[0]
        tasks = ((grammar, *batch) for batch in self.batches)
        totals, found = zip(*parallel.run(chart_counts, tasks, self.jobs), strict=True)
        logprobs = np.concatenate(totals)
        if self.numbers is None:
            self.numbers = np.append(chart_numbers(grammar, rules), len(grammar.rules) + rules.tops)
            self._leave_out(np.isneginf(logprobs))
        likelihood = math.fsum((self.weights * logprobs)[self.is_used].tolist())
        probabilities = np.append(estimate.seen, estimate.top[rules.tops])
        return likelihood, np.sum(found, axis=0)[self.numbers], probabilities

    def _leave_out(self, is_impossible: np.ndarray) -> None:
        self.is_used = ~is_impossible
        self.skipped = [self.words[word] for word in np.flatnonzero(is_impossible)]
        shown = ", ".join(repr(word[:40]) for word in self.skipped[:5])
        if is_impossible.all():
            raise InputError(f"the grammar's rules derive none of the words, such as {shown}")
        if self.skipped:
            counts = f"{len(self.skipped):,} of {len(self.words):,}"
            log.warning("Left out %s words, which the rules do not derive: %s.", counts, shown)


def _iterate(
    corpus: _Corpus, prior: np.ndarray, iterations: int, tolerance: float
) -> tuple[np.ndarray, list[tuple[int, float, float]], bool]:
    """The last counts, a row for each grammar on the way, and whether they converged."""
    counts, rows = corpus.counts, []
    for iteration in parallel.with_progress(range(iterations + 1), "iterations", iterations + 1):
        likelihood, expected, probabilities = corpus.expect(counts)
        objective = likelihood + float(prior[prior > 0] @ np.log(probabilities[prior > 0]))
        rows.append((iteration, likelihood, objective))
        if iteration and objective - rows[-2][2] < tolerance * corpus.weights[corpus.is_used].sum():
            return counts, rows, True
        if iteration < iterations:
            counts = expected + prior
    return counts, rows, False
