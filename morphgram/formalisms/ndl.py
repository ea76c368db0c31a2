"""Naive discriminative learning: n-grams of the base are cues, and changes are outcomes."""

from __future__ import annotations

import logging
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from corpora_tools.errors import OptionError
from morphgram.arrays.checks import check_array, check_type
from morphgram.arrays.table import Table, from_rows
from morphgram.models.base import option
from morphgram.models.pair import PairData, PairModel
from morphgram.models.pair_data import shown_count
from morphgram.models.results import Output
from morphgram.phonology import EDGE, Form
from morphgram.phonology.edits import EditedPairs

# An edit is what goes, what comes, and where: "start", "inside", "end" or "whole".
Edit: TypeAlias = tuple[Form, Form, str]
Change: TypeAlias = tuple[Edit, ...]

MAX_CHANGES = 2000
MAX_CUES = 10_000
DECAYS = (1.0, 10.0, 100.0)
# Any less, and rounding errors would decide the weights of cues that always come together.
_LEAST_DECAY = 1e-6
_SITE_CONTEXT = 3
_NOTATION = {"start": " / # __", "inside": "", "end": " / __ #", "whole": " / # __ #"}

log = logging.getLogger(__name__)


class NDL(PairModel):
    """Naive discriminative learning, from the n-grams of a base to its change.

    The weights are those at which Rescorla-Wagner learning with weight decay comes to rest:
    (C'C + decay I) W = C'O, for the rows' cues C and outcomes O. An output's score is its share of
    the positive activation of all changes that fit the base.
    """

    kind = "ndl"
    takes_illicit = False

    order: int = option(3, "The longest n-gram that is a cue; word edges count as segments.")
    decay: float = option(0.0, "Pulls the weights towards 0. If 0, it is chosen from the pairs.")
    cues: int = option(3000, "How many cues to keep, the commonest first.")

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, least, most in (("order", 1, 10), ("decay", 0, 1e4), ("cues", 1, MAX_CUES)):
            if not least <= (value := getattr(self, name)) <= most:
                raise OptionError(f"{name} must be from {least:g} to {most:,.0f}; got {value}")

    def learn(self, data: PairData) -> None:
        lexicon = EditedPairs.of(data.bases, data.derived, data.weights.tolist())
        cues, changes = [], []
        sites: dict[Edit, Counter[tuple[Any, ...]]] = {}
        for index in range(len(lexicon)):
            base, derived = lexicon.pair(index)
            change = []
            for start, end, new_start, new_end in lexicon.spans(index):
                place = [["inside", "end"], ["start", "whole"]][start == 0][end == len(base)]
                change.append(edit := (base[start:end], derived[new_start:new_end], place))
                if place == "inside":
                    sites.setdefault(edit, Counter()).update(_site_cues(base, start, end))
            cues.append(self._cues(base))
            changes.append([tuple(change)])
        self.cues_, present = _incidence(cues, self.cues)
        self.changes_, outcomes = _incidence(changes, MAX_CHANGES)
        if left_out := len(lexicon) - outcomes.nnz:
            message = "Only the %d commonest changes are learned; %d pairs have rarer ones."
            log.warning(message, MAX_CHANGES, left_out)
        self.decay_ = self.decay or _best_decay(present, outcomes, lexicon.weights)
        (weights,) = _equilibria(present, outcomes, lexicon.weights, [self.decay_])
        # Rounded, so that noise around 0 is not taken for support.
        self.weights_ = np.ascontiguousarray(weights.round(9), np.float32)
        self.rows_ = outcomes.T @ lexicon.weights
        self.sites_ = sites

    def outputs(self, base: Form, statistic: str) -> list[Output]:
        rows = [self._cue_numbers[cue] for cue in self._cues(base) if cue in self._cue_numbers]
        activations = self.weights_[rows].sum(0, dtype=float)
        support: dict[Form, float] = {}
        strongest: dict[Form, int] = {}
        for number in np.argsort(-activations, kind="stable")[: np.sum(activations > 0)].tolist():
            if form := self._apply(self.changes_[number], base):
                support[form] = support.get(form, 0.0) + float(activations[number])
                strongest.setdefault(form, number)
        total = sum(support.values())
        return [
            Output(form, support[form] / total, self._notations[n], None, self._hits[n])
            for form, n in strongest.items()
        ]

    def rule_table(self) -> Table:
        rows = [
            (notation, count, ", ".join(self._best_cues(weights)))
            for notation, count, weights in zip(
                self._notations, self._hits, self.weights_.T, strict=True
            )
        ]
        return from_rows(["rule", "hits", "cues"], rows)

    def summary(self) -> dict[str, Any]:
        learned = {"decay": self.decay_, "cues": len(self.cues_), "changes": len(self.changes_)}
        return super().summary() | learned

    def check_state(self) -> None:
        super().check_state()
        check_type((self.decay_, self.cues_), tuple[float, list[Form]])
        check_type((self.changes_, self.sites_), tuple[list[Change], dict[Edit, Counter]])
        if any(not count >= 0 for seen in self.sites_.values() for count in seen.values()):
            raise ValueError("not counts")
        check_array(self.weights_, np.float32, (len(self.cues_), len(self._notations)), -1e30)
        check_array(self.rows_.astype(float), np.float64, (len(self.changes_),))
        inside = {edit for change in self.changes_ for edit in change if edit[2] == "inside"}
        if len(self._cue_numbers) != len(self.cues_) or not inside <= self.sites_.keys():
            raise ValueError("the counts do not match the changes")

    def _cues(self, base: Form) -> list[Form]:
        padded = (EDGE, *base, EDGE)
        sizes = range(1, self.order + 1)
        grams = [padded[at : at + size] for size in sizes for at in range(len(padded) - size + 1)]
        return list(dict.fromkeys(grams))

    def _apply(self, change: Change, base: Form) -> Form | None:
        """The changed base, or None if some edit finds no place in it."""
        output: Form = ()
        done = 0
        # At least one segment stands between two edits, as it did in training.
        limit = len(base) - (len(change[-1][0]) if change and change[-1][2] == "end" else 0)
        for edit in change:
            old, new, place = edit
            if place == "inside":
                starts = range(done + 1, limit - len(old))
            elif place == "end":
                starts = range(max(limit, done + 1), limit + 1)
            else:
                starts = range((len(old) == len(base)) == (place == "whole"))
            fitting = [at for at in starts if base[at : at + len(old)] == old]
            if not fitting:
                return None
            start = fitting[0]
            if len(fitting) > 1:
                start = max(fitting, key=lambda at: self._site_support(edit, base, at))
            output, done = output + base[done:start] + new, start + len(old)
        return output + base[done:]

    def _site_support(self, edit: Edit, base: Form, start: int) -> float:
        """How much a place inside a word is like those at which the edit was seen."""
        seen = self.sites_[edit]
        return sum(math.log1p(seen[cue]) for cue in _site_cues(base, start, start + len(edit[0])))

    def _best_cues(self, weights: np.ndarray) -> Iterator[str]:
        for number in np.argsort(-weights, kind="stable")[:5]:
            cue = self.alphabet.write([segment or "#" for segment in self.cues_[number]])
            yield f"{cue} {weights[number]:+.2f}"

    @cached_property
    def _cue_numbers(self) -> dict[Form, int]:
        return {cue: number for number, cue in enumerate(self.cues_)}

    @cached_property
    def _hits(self) -> list[float]:
        return list(map(shown_count, self.rows_.tolist()))

    @cached_property
    def _notations(self) -> list[str]:
        return [", ".join(map(self._notation, change)) or "no change" for change in self.changes_]

    def _notation(self, edit: Edit) -> str:
        old, new = (self.alphabet.write(form) or "∅" for form in edit[:2])
        return f"{old} → {new}{_NOTATION[edit[2]]}"


def _equilibria(
    cues: Any, outcomes: Any, counts: np.ndarray, decays: Iterable[float]
) -> Iterator[np.ndarray]:
    """The weights under each decay, when each row of the sparse matrices counts so many times."""
    from scipy import linalg

    weighted = cues.T.multiply(counts).tocsr()
    together, targets = weighted @ cues, (weighted @ outcomes).toarray()
    for decay in decays:
        system = together.toarray(order="F")
        system[np.diag_indices_from(system)] += max(decay, _LEAST_DECAY)
        factor = linalg.cho_factor(system, overwrite_a=True, check_finite=False)
        yield linalg.cho_solve(factor, targets, check_finite=False)


def _best_decay(cues: Any, outcomes: Any, counts: np.ndarray) -> float:
    """The decay with the least squared error on every fifth pair, learning from the rest."""
    held = np.arange(len(counts)) % 5 == 4
    expected = outcomes[held].toarray()
    errors = [
        np.square(cues[held] @ weights - expected).sum()
        for weights in _equilibria(cues, outcomes, counts * ~held, DECAYS)
    ]
    return DECAYS[np.argmin(errors)]


def _site_cues(base: Form, start: int, end: int) -> Iterator[tuple[Any, ...]]:
    """What stands on each side of a site, and how far it is from each edge."""
    before, after = (EDGE, *base[:start]), (*base[end:], EDGE)
    yield from (("from start", start), ("from end", len(base) - end))
    for size in range(1, _SITE_CONTEXT + 1):
        yield from (("before", size, *before[-size:]), ("after", size, *after[:size]))


def _incidence(rows: list[list[Any]], most: int) -> tuple[list[Any], Any]:
    """The `most` commonest items, and a sparse matrix of which rows have which."""
    from scipy import sparse

    counts = Counter(item for row in rows for item in row)
    numbers = {item: number for number, (item, _) in enumerate(counts.most_common())}
    columns = np.array([numbers[item] for row in rows for item in row])
    matrix = sparse.csr_array((np.ones(len(columns)), columns, np.cumsum([0, *map(len, rows)])))
    return list(numbers)[:most], matrix[:, :most]
