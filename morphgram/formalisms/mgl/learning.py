"""From pairs to counted rules."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np

from corpora_tools.errors import InputError
from morphgram.formalisms.mgl.changes import Change, Frame, Site, factor, sites
from morphgram.formalisms.mgl.contexts import Tails
from morphgram.formalisms.mgl.generalize import Generalizer, Sides
from morphgram.formalisms.mgl.index import Cell, CellIndex, Visit
from morphgram.formalisms.mgl.matching import Matcher
from morphgram.formalisms.mgl.multisite import multisite_changes
from morphgram.formalisms.mgl.repairs import Repairs, learn_rewrites
from morphgram.models.pair_data import TYPE_DECIMALS

MAX_RULES = 10_000_000

# The contexts in which each change is seen.
Words: TypeAlias = dict[Change, set[Sides]]


class Rules(NamedTuple):
    """Generalized rules in order of cell and then change, column by column."""

    cell: np.ndarray
    change: np.ndarray
    # The bits of both tails.
    tails: list[int]


class _Tally(NamedTuple):
    """Distinct events, a column each, and rows of their type and token counts."""

    events: np.ndarray
    weights: np.ndarray


class Learner:
    """Call `learn_phonology` and `add_doppelgangers`, if wanted, and then `learn_rules`."""

    def __init__(self, pairs: Sequence[tuple[str, str]], tails: Tails, words: Words) -> None:
        self.pairs, self.tails = pairs, tails
        self.repairs = Repairs({})
        self.cells: list[Cell] = []
        # A change seen in one word never generalizes.
        self.changes = sorted((change for change in words if len(words[change]) > 1), key=repr)
        self._words = [words[change] for change in self.changes]
        self._options: dict[Frame, dict[tuple[str, ...], int]] = defaultdict(dict)
        for number, (frame, replacements) in enumerate(self.changes):
            self._options[frame][replacements] = number
        self.frames = list(self._options)

    def learn_phonology(self, illicit: Sequence[str]) -> None:
        self.repairs = Repairs(learn_rewrites(self._attempts(), illicit))

    def add_doppelgangers(self) -> None:
        """Lets a word shape the rules of every change that derives it, once repairs are made.

        So ∅ -> d is tried in the contexts of t-verbs, and in those that span both kinds.
        """
        for site, options, derived in self._attempts():
            for replacements, change in options.items():
                if self.repairs.output(site, replacements) == derived != site.apply(replacements):
                    self._words[change].add(site[:2])

    def learn_rules(self, weights: np.ndarray, two_classes: int) -> tuple[Rules, np.ndarray]:
        """The rules that have hits, and rows of their scope, hits, token scope and token hits.

        `weights` has a row of each pair's types, and one of its tokens.
        """
        rules = self._generalize(two_classes)
        distinct, visits, successes = self._walk(weights)
        cells = np.array([cell for cell, _, _ in distinct], int)
        earlier = np.array([distinct.get(previous, -1) for _, _, previous in distinct], int)
        probes = [bits for _, bits, _ in distinct]
        matcher = Matcher(rules.tails, probes, earlier, 2 * self.tails.width)
        (visit,) = visits.events
        scope = _totals(matcher.fits(rules.cell, cells[visit], visit), visits, len(rules.cell))
        visit, change = successes.events
        size = len(self.changes)
        found = matcher.fits(rules.cell * size + rules.change, cells[visit] * size + change, visit)
        hits = _totals(found, successes, len(rules.cell))
        # Fractional frequencies summed in two orders can differ in the last place.
        counts = np.array([scope[0], hits[0], scope[1], np.minimum(hits[1], scope[1])])
        counts[:2] = counts[:2].round(TYPE_DECIMALS)
        kept = np.flatnonzero(counts[1])
        tails = [rules.tails[number] for number in kept.tolist()]
        return Rules(rules.cell[kept], rules.change[kept], tails), counts[:, kept]

    def _attempts(self) -> Iterator[tuple[Site, dict[tuple[str, ...], int], str]]:
        """Each site of each base, with the changes to try there and the true form."""
        roots = [(frame, "", "") for frame in range(len(self.frames))]
        index = CellIndex(self.frames, roots, self.tails)
        for base, derived in self.pairs:
            for frame in map(self.frames.__getitem__, index.candidate_frames(base)):
                for site in sites(frame, base):
                    yield site, self._options[frame], derived

    def _generalize(self, two_classes: int) -> Rules:
        generalizer = Generalizer(self.tails)
        unconditioned = self.tails.both(self.tails.anything, self.tails.anything)
        frame_numbers = {frame: number for number, frame in enumerate(self.frames)}
        blocks = []
        total = 0
        for change, ((frame, _), words) in enumerate(zip(self.changes, self._words, strict=True)):
            # Classes at both ends of a word would multiply the rules, and predict no better.
            classes = [(True, len(frame) == 1 or frame[-1][1] != "suffix")]
            if frame[0][1] == "infix" and 0 < two_classes < len(words):
                classes = [(True, False), (False, True)]
            for literals, found in generalizer.contexts(words, classes):
                if literals == ("", "") and frame[0][1] == "infix":
                    found.discard(unconditioned)
                blocks.append(((frame_numbers[frame], *literals), change, sorted(found)))
                if (total := total + len(found)) > MAX_RULES:
                    raise InputError(
                        f"these pairs give more than the limit of {MAX_RULES:,} rules. Fewer "
                        "features, or --features none, give fewer"
                    )
        blocks.sort()
        numbers: dict[Cell, int] = {}
        cells = np.array([numbers.setdefault(cell, len(numbers)) for cell, _, _ in blocks], int)
        changes = np.array([change for _, change, _ in blocks], int)
        sizes = np.array([len(found) for _, _, found in blocks], int)
        self.cells = list(numbers)
        tails = [context for _, _, found in blocks for context in found]
        return Rules(cells.repeat(sizes), changes.repeat(sizes), tails)

    def _walk(self, weights: np.ndarray) -> tuple[dict[Visit, int], _Tally, _Tally]:
        """Takes every word through the index. Words that make the same visit are counted as one.

        Gives the number of each distinct visit, and tallies of visits, and of visits together
        with a change that is right there.
        """
        index = CellIndex(self.frames, self.cells, self.tails)
        options = list(self._options.values())
        numbers: dict[Visit, int] = {}
        visited, succeeded = array("q"), array("q")
        for row, (base, derived) in enumerate(self.pairs):
            for frame, site, visits in index.visits(base):
                right = self._right_changes(site, options[frame], derived)
                for visit in visits:
                    number = numbers.setdefault(visit, len(numbers))
                    visited.extend((row, number))
                    for change in right:
                        succeeded.extend((row, number, change))
        return numbers, _tally(visited, 2, weights), _tally(succeeded, 3, weights)

    def _right_changes(
        self, site: Site, options: dict[tuple[str, ...], int], derived: str
    ) -> list[int]:
        """The changes that give `derived` at this site."""
        if self.repairs.rewrites:
            return [n for new, n in options.items() if self.repairs.output(site, new) == derived]
        if len(site.kept) > 2:
            possible = all(map(derived.__contains__, site.kept))
            return (
                [n for new, n in options.items() if site.apply(new) == derived] if possible else []
            )
        before, after = site.kept
        if not (derived.startswith(before) and derived.endswith(after, len(before))):
            return []
        number = options.get((derived[len(before) : len(derived) - len(after)],))
        return [] if number is None else [number]


def words_by_change(pairs: Sequence[tuple[str, str]], multisite: bool) -> Words:
    words: Words = defaultdict(set)
    single = {}
    for pair in dict.fromkeys(pairs):
        single[pair], site = factor(*pair)
        words[single[pair]].add(site[:2])
    for base, change in multisite_changes(single) if multisite else ():
        words[change].update(site[:2] for site in sites(change.frame, base))
    return words


def words_by_placement(pairs: Sequence[tuple[str, str]], affix: str, step: int) -> Words:
    """For pairs that only add a companion affix, or do nothing.

    Inside a word, the affix changes all that lies between it and the edge: aus -> ausge. Where it
    is absent, either end of the word may be the reason, as ver- and -ieren are in German.
    """
    words: Words = defaultdict(set)
    near, far = ("prefix", "suffix")[::step]
    for base, derived in dict.fromkeys(pairs):
        turned, added = base[::step], affix[::step] * (base != derived)
        at = next(n for n in count() if turned[:n] + added + turned[n:] == derived[::step])
        changes = [Change(((turned[:at][::step], near),), ((turned[:at] + added)[::step],))]
        if not added:
            changes.append(Change((("", far),), ("",)))
        for change in changes:
            words[change].update(site[:2] for site in sites(change.frame, base))
        if at:
            # The bare particle, which makes one rule fit whatever stem follows it.
            words[changes[0]].add(("", ""))
    return words


def _tally(flat: array[int], columns: int, weights: np.ndarray) -> _Tally:
    """Sums records of a training row and then an event."""
    rows, *events = np.array(flat).reshape(-1, columns).T
    shape = [column.max(initial=0) + 1 for column in events]
    distinct, which = np.unique(np.ravel_multi_index(events, shape), return_inverse=True)
    totals = np.array([np.bincount(which, each[rows]) for each in weights], float)
    return _Tally(np.array(np.unravel_index(distinct, shape)), totals)


def _totals(found: Iterable[tuple[np.ndarray, np.ndarray]], tally: _Tally, size: int) -> np.ndarray:
    totals = np.zeros((2, size))
    for events, rules in found:
        for total, weights in zip(totals, tally.weights, strict=True):
            np.add.at(total, rules, weights[events])
    return totals
