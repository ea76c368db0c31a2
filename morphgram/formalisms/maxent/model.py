"""The pair model: two transducers that read the base in opposite directions, and a memory."""

from __future__ import annotations

import math
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import Any

import numpy as np

from corpora_tools.errors import OptionError
from corpora_tools.io.progress import with_progress
from corpora_tools.shipped import GRAMMARS
from morphgram.arrays.checks import check_type
from morphgram.arrays.table import Table, from_rows
from morphgram.formalisms.maxent.candidates import (
    NOT_FOUND,
    Found,
    Source,
    carried_out,
    likely_forms,
)
from morphgram.formalisms.maxent.composition import Composer, Votes, composed
from morphgram.formalisms.maxent.examples import examples, sample, sized
from morphgram.formalisms.maxent.explanation import change_text, listed_leads, reasons, strongest
from morphgram.formalisms.maxent.facts import Bases
from morphgram.formalisms.maxent.labels import labels_of
from morphgram.formalisms.maxent.memory import Memory, Row
from morphgram.formalisms.maxent.symbols import MOST_SEGMENTS, Symbols
from morphgram.formalisms.maxent.templates import describe
from morphgram.formalisms.maxent.transducer import Transducer
from morphgram.models.base import option
from morphgram.models.contexts import Context, by_base
from morphgram.models.pair import ContextModel, PairData
from morphgram.models.results import Output
from morphgram.phonology import Form
from morphgram.phonology.phonotactics import Gaps
from morphgram.phonology.segments import resegmented

RECIPE = GRAMMARS / "maxent" / "cues.toml"
# So many weights of each direction are listed.
MOST_SHOWN = 10_000
_STEPS = (1, -1)
# A candidate is listed if it has this share of the best score.
_LEAST_LISTED = 0.002
# These three were chosen on lemma splits of the training files of the ten inflection sets.
# The mean of the two directions' probabilities lies between the geometric (0) and the plain (1).
_MEAN_POWER = 0.1
# The powers of the costs for a sequence that the language avoids, and for an unusual length.
_GAP_POWER, _GROWTH_POWER = 0.5, 0.3
# So many bases are searched at once, which bounds the memory in use.
_BATCH = 200


class MaxEnt(ContextModel):
    """Log-linear constraints on each step from base to form, shared among a paradigm's cells.

    A form's score is its probability: a mean of those from reading the base in each
    direction, less a cost for sequences that the language avoids, as a share of the base's total.
    """

    kind = "maxent"
    takes_illicit = False
    statistics = ("probability",)

    penalty: float = option(1.0, "Scales the pull of all weights towards 0.")
    memory: float = option(
        0.9, "The share of a training word's probability that its own forms get."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, most in (("penalty", 1000), ("memory", 1)):
            if not 0 <= (value := getattr(self, name)) <= most:
                raise OptionError(f"{name} must be from 0 to {most}; got {value}")

    @classmethod
    def recipe(cls, is_paradigm: bool) -> dict[str, Any]:
        """The templates of the cues, with the penalty of each."""
        return tomllib.loads(RECIPE.read_text("utf-8"))["paradigms" if is_paradigm else "one-cell"]

    def learn(self, data: PairData) -> None:
        from morphgram.formalisms.maxent.training import actions_of, trained

        totals: dict[Row, float] = defaultdict(float)
        rows = zip(*data[:2], data.contexts, data.weights.tolist(), strict=True)
        for base, form, context, weight in sorted(rows):
            totals[base, form, context] += weight
        self.lexicon_ = Memory.state_of(totals)
        self.grams_ = Gaps.counted(data.derived, self.alphabet)
        totals = sample(totals)
        bases, derived, contexts, counts = zip(*examples(totals), strict=True)
        uses = Counter(chain(*bases, *derived))
        self.segments_ = sorted(self.alphabet.values, key=lambda s: (-uses[s], s))[:MOST_SEGMENTS]
        self.labels_ = sorted({x for c in set(contexts) for x in chain(*labels_of(c).values())})
        recipe = self.recipe(len({context.cell for context in contexts}) > 1)
        recipe = sized(recipe, len(totals), self.penalty)
        old, new = ([self._symbols.encode(form) for form in side] for side in (bases, derived))
        self.transducers_ = [
            trained(
                Bases(old, contexts, step, self._symbols, self._labels),
                actions_of(
                    [base[::step] for base in old],
                    [form[::step] for form in new],
                    self._symbols.vowels,
                ),
                np.array(counts),
                recipe,
            )
            for step in with_progress(_STEPS, "directions", len(_STEPS))
        ]

    def outputs_in(
        self, bases: Sequence[Form], contexts: Sequence[Context], statistic: str
    ) -> list[list[Output]]:
        return [listed for listed, _ in self.survey(bases, contexts, [[]] * len(bases))]

    def judge_in(
        self,
        bases: Sequence[Form],
        derived: Sequence[Form],
        contexts: Sequence[Context],
        statistic: str,
    ) -> list[Output]:
        return by_base(
            bases, derived, contexts, lambda *asked: (each for _, each in self.survey(*asked))
        )

    def survey(
        self, bases: Sequence[Form], contexts: Sequence[Context], asked: Sequence[Sequence[Form]]
    ) -> Iterator[tuple[list[Output], list[Output]]]:
        """For each base, the outputs that are listed, and those of the forms that are `asked`."""
        starts = range(0, len(bases), _BATCH)
        for start in with_progress(starts, "batches", len(starts)):
            batch = slice(start, start + _BATCH)
            yield from self._survey(bases[batch], contexts[batch], asked[batch])

    def _survey(
        self, bases: Sequence[Form], contexts: Sequence[Context], asked: Sequence[Sequence[Form]]
    ) -> Iterator[tuple[list[Output], list[Output]]]:
        found = [self._search(way, bases, contexts) for way in range(len(_STEPS))]
        attested = list(map(self._memory.forms, bases, contexts))
        votes = self._composer.votes(bases, contexts)
        likely = [likely_forms(*row) for row in zip(*found, strict=True)]
        for row, form in self._composer.candidates(bases, contexts, votes):
            likely[row] += [form] * (form not in likely[row])
        asked = [
            [resegmented(form, *known) for form in forms]
            for forms, *known in zip(asked, likely, attested, strict=True)
        ]
        wanted = [dict.fromkeys(chain(*row)) for row in zip(likely, attested, asked, strict=True)]
        for way, own in enumerate(found):
            lacking = [
                (row, f) for row, forms in enumerate(wanted) for f in forms if f not in own[row]
            ]
            if lacking:
                rows, forms = zip(*lacking, strict=True)
                more = self._search(
                    way, [bases[r] for r in rows], [contexts[r] for r in rows], forms
                )
                for row, form, each in zip(rows, forms, more, strict=True):
                    own[row][form] = each.get(form, NOT_FOUND)
        for row, key in enumerate(zip(bases, contexts, strict=True)):
            sources = {f: Source(*key, [own[row][f] for own in found]) for f in wanted[row]}
            outputs = self._scored(sources, likely[row], attested[row], votes[row])
            listed = [outputs[form] for form in dict.fromkeys([*likely[row], *attested[row]])]
            least = _LEAST_LISTED * max((each.score for each in listed), default=0)
            yield [each for each in listed if each.score > least], [outputs[f] for f in asked[row]]

    def _scored(
        self,
        sources: dict[Form, Source],
        likely: list[Form],
        attested: dict[Form, float],
        votes: Votes,
    ) -> dict[Form, Output]:
        supports = {}
        for form, (base, context, found) in sources.items():
            mean = sum(each.probability**_MEAN_POWER for each in found) ** (1 / _MEAN_POWER)
            typicality = self._memory.typicality(base, form, context.cell) ** _GROWTH_POWER
            mean = composed(mean, form, votes, self.alphabet.is_vowel)
            supports[form] = mean * typicality * math.exp(-_GAP_POWER * self.gaps.cost(base, form))
        total, recalled = sum(supports[form] for form in likely), self.memory * bool(attested)
        outputs = {}
        for form, source in sources.items():
            share = supports[form] and supports[form] / (
                total + supports[form] * (form not in likely)
            )
            paths = zip(_STEPS, source.found, strict=True)
            rule = next(
                (
                    change_text(source.base, path, step, self._symbols)
                    for step, (_, path) in paths
                    if path is not None
                ),
                None,
            )
            if origin := "attested" * bool(recalled and form in attested) or "composed" * (
                form in votes
            ):
                rule = f"{origin}: {rule}" if rule else origin
            score = (1 - recalled) * share + recalled * attested.get(form, 0)
            outputs[form] = Output(form, score, rule, source=source)
        return outputs

    def _search(
        self,
        way: int,
        bases: Sequence[Form],
        contexts: Sequence[Context],
        targets: Sequence[Form] = (),
        any_vowels: bool = False,
    ) -> list[dict[Form, Found]]:
        step, symbols = _STEPS[way], self._symbols
        wanted = [symbols.encode(form)[::step] for form in targets]
        paths = self._transducers[way].search(self._bases(way, bases, contexts), wanted, any_vowels)
        found: list[dict[Form, Found]] = [{} for _ in bases]
        for row, logprob, path in sorted(paths, key=lambda each: -each[1]):
            if form := carried_out(bases[row][::step], path, symbols.segments)[::step]:
                total, best = found[row].get(form, (0.0, path))
                found[row][form] = Found(total + math.exp(logprob), best)
        return found

    def _best_forms(self, bases: Sequence[Form], contexts: Sequence[Context]) -> list[Form]:
        """The attested form of each base, or else the best of one direction, for speed."""
        best = []
        for key, found in zip(
            zip(bases, contexts, strict=True), self._search(0, bases, contexts), strict=True
        ):
            shares = self._memory.forms(*key) if self.recalls(*key) else {}
            shares = shares or {form: each.probability for form, each in found.items()}
            best.append(max(shares, key=shares.__getitem__, default=()))
        return best

    def _with_any_vowels(
        self, bases: Sequence[Form], contexts: Sequence[Context], forms: Sequence[Form]
    ) -> list[list[Form]]:
        return list(map(likely_forms, self._search(0, bases, contexts, forms, True)))

    def recalls(self, base: Form, context: Context) -> bool:
        return bool(self.memory and self._memory.forms(base, context))

    def evidence(self, outputs: Sequence[Output], most: int) -> list[tuple[str | None, str | None]]:
        """The constraints that favour each output's steps most, and those that oppose them."""
        return [
            self._evidence(each.source, most) if each.source else (None, None) for each in outputs
        ]

    def _evidence(self, source: Source, most: int) -> tuple[str | None, str | None]:
        for way, (_, path) in enumerate(source.found):
            if path is not None:
                bases = self._bases(way, [source.base], [source.context])
                leads = reasons(self._transducers[way], bases, path, partial(self._describe, way))
                return listed_leads(leads, 1, most), listed_leads(leads, -1, most)
        return None, None

    def rule_table(self, sound: bool = False) -> Table:
        """The strongest weights. `sound` asks for the English default's weights for IPA."""
        if sound:
            if self.spoken is None:
                raise OptionError("only the English default has separate weights for sound")
            return self.spoken.rule_table()
        rows = [
            (*row, ("rightward", "leftward")[way])
            for way, each in enumerate(self._transducers)
            for row in strongest(each, MOST_SHOWN, partial(self._describe, way), self._symbols)
        ]
        rows.sort(key=lambda row: -row[2])
        return from_rows(["action", "cues", "weight", "direction"], rows)

    def summary(self) -> dict[str, Any]:
        weights = sum(len(each.weights.values) for each in self._transducers)
        return super().summary() | {"weights": weights}

    def check_state(self) -> None:
        super().check_state()
        check_type([self.segments_, self.labels_], list[list[str]])
        if len(self._transducers) != len(_STEPS) or len(self.segments_) > MOST_SEGMENTS:
            raise ValueError("not a model of two directions")
        for transducer in self._transducers:
            transducer.check(self._symbols, len(self.labels_))
        self._memory.check()
        self.gaps.check()

    def _bases(self, way: int, bases: Sequence[Form], contexts: Sequence[Context]) -> Bases:
        codes = list(map(self._symbols.encode, bases))
        return Bases(codes, contexts, _STEPS[way], self._symbols, self._labels)

    def _describe(self, way: int, cue: int) -> str:
        return describe(*self._transducers[way].cues[cue], _STEPS[way], self._symbols, self.labels_)

    @cached_property
    def _symbols(self) -> Symbols:
        return Symbols(self.segments_, self.alphabet)

    @cached_property
    def _labels(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(self.labels_, 1)}

    @cached_property
    def _transducers(self) -> list[Transducer]:
        return list(map(Transducer, self.transducers_))

    @cached_property
    def _memory(self) -> Memory:
        return Memory(*self.lexicon_)

    @cached_property
    def _composer(self) -> Composer:
        return Composer(self._memory.sizes(), self._best_forms, self._with_any_vowels)

    @cached_property
    def gaps(self) -> Gaps:
        return Gaps(self.grams_, self.alphabet)
