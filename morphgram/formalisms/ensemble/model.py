"""The blend as a pair model."""

from __future__ import annotations

import json
import math
import operator
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from corpora_tools.io.progress import with_progress
from corpora_tools.shipped import GRAMMARS
from morphgram.arrays.checks import check_type
from morphgram.arrays.table import Table
from morphgram.formalisms.analogy.model import LISTED_SHARE, Analogy
from morphgram.formalisms.ensemble.blend import COSTS, TERMS, Evidence, blended, log_odds
from morphgram.formalisms.ensemble.format_1 import Format1Ensemble
from morphgram.formalisms.maxent import MaxEnt
from morphgram.formalisms.mgl import MGL
from morphgram.models.contexts import Context, by_base, rows_by_cell
from morphgram.models.pair import ContextModel, PairData
from morphgram.models.results import Output
from morphgram.phonology import Form
from morphgram.phonology.phonotactics import Phonotactics, count_grams
from morphgram.phonology.segments import resegmented

RECIPE = GRAMMARS / "ensemble" / "recipe.json"

# In a cell of a paradigm with fewer pairs, only maxent has a say, as it learns from the others.
_LEAST_PAIRS = 20
# A smaller share of unchanged words is more likely slips in the file than a pattern.
_LEAST_UNCHANGED = 0.001
# A form is listed if it has this share of the best one's score.
_LISTED = 0.05
# A form is likely if maxent gives it more than this.
_LIKELY = 0.1
_ORDER = 3
# So many bases are weighed at once, which bounds the memory in use.
_BATCH = 200


class Weighed(NamedTuple):
    """The forms of a base, each with its explanation but no score yet."""

    outputs: list[Output]
    evidence: Evidence
    # The row of each form that was asked for.
    asked: list[int]


class Ensemble(ContextModel):
    """A blend of constraints, rules, analogy and phonotactics that needs no tuning for a language.

    The score, from 0 to 1, is a weighted mean of the other statistics, less costs for the form's
    sequences and its rivals. The weights come with the package, and are saved with each model.
    """

    kind = "ensemble"

    @cached_property
    def statistics(self) -> tuple[str, ...]:  # type: ignore[override]
        return self._format_1.statistics if self._format_1 else ("ensemble", *TERMS)

    @classmethod
    def recipe(cls) -> dict[str, Any]:
        """The settings of the parts, the weights of the terms, and the powers of the costs."""
        return json.loads(RECIPE.read_text("utf-8"))

    def learn(self, data: PairData) -> None:
        self.recipe_ = self.recipe()
        self.maxent_ = self._trained(MaxEnt, "maxent", data)
        groups = rows_by_cell(data.contexts)
        self.cells_ = {
            cell: self._cell_state(data.select(rows))
            for cell, rows in with_progress(groups.items(), "cells", len(groups))
            if len(rows) >= _LEAST_PAIRS or len(groups) == 1
        }

    def _cell_state(self, data: PairData) -> dict[str, Any]:
        unchanged = sum(map(operator.eq, data.bases, data.derived))
        return {
            "rules": self._trained(MGL, "rules", data),
            "analogy": self._trained(Analogy, "analogy", data),
            "grams": [count_grams(forms, _ORDER) for forms in data[:2]],
            "leaves_unchanged": unchanged >= _LEAST_UNCHANGED * len(data.bases),
        }

    def _trained(self, cls: type, name: str, data: PairData) -> dict[str, Any]:
        part = self.part(cls, name, {})
        part.learn(data)
        return part.own_state()

    def part(self, cls: type, name: str, state: dict[str, Any]) -> Any:
        return self.sharing(cls, self.recipe_["parts"][name], state)

    def outputs_in(
        self, bases: Sequence[Form], contexts: Sequence[Context], statistic: str
    ) -> list[list[Output]]:
        if self._format_1:
            return [self._format_1.outputs(base, statistic) for base in bases]
        weighed = self.weigh(bases, contexts, [[]] * len(bases))
        found = [self._scored(each, statistic) for each in weighed]
        least = [_LISTED * max((each.score for each in outputs), default=0) for outputs in found]
        return [
            [o for o in outputs if o.score > n] for outputs, n in zip(found, least, strict=True)
        ]

    def judge_in(
        self,
        bases: Sequence[Form],
        derived: Sequence[Form],
        contexts: Sequence[Context],
        statistic: str,
    ) -> list[Output]:
        if self._format_1:
            return self._format_1.judge(bases, derived, statistic)

        def judged(*asked: Any) -> Iterator[list[Output]]:
            for weighed in self.weigh(*asked):
                outputs = self._scored(weighed, statistic)
                yield [outputs[row] for row in weighed.asked]

        return by_base(bases, derived, contexts, judged)

    def weigh(
        self, bases: Sequence[Form], contexts: Sequence[Context], asked: Sequence[Sequence[Form]]
    ) -> Iterator[Weighed]:
        """For each base, the forms that some part rates well, and those that are `asked`."""
        starts = range(0, len(bases), _BATCH)
        for start in with_progress(starts, "batches", len(starts)):
            batch = slice(start, start + _BATCH)
            surveys = [
                _Survey(self._cell(context.cell), base)
                for base, context in zip(bases[batch], contexts[batch], strict=True)
            ]
            forms = [
                [*each.candidates, *(resegmented(form, each.candidates) for form in own)]
                for each, own in zip(surveys, asked[batch], strict=True)
            ]
            found = self._maxent.survey(bases[batch], contexts[batch], forms)
            for survey, (listed, outputs) in zip(surveys, found, strict=True):
                yield self._weighed(survey, listed, outputs)

    def _weighed(self, survey: _Survey, listed: list[Output], others: list[Output]) -> Weighed:
        """The outputs are maxent's. `others` has the survey's candidates, then those asked for."""
        proposed, asked = others[: len(survey.candidates)], others[len(survey.candidates) :]
        candidates = {each.derived: each for each in (*listed, *proposed)}
        outputs = candidates | {each.derived: each for each in asked}
        # A gap that all the likely forms have is the base's fault, and none of theirs.
        cost = partial(self._maxent.gaps.cost, survey.base)
        least = min((cost(each.derived) for each in listed if each.score > _LIKELY), default=0)
        rows = [survey.weigh(each, max(0, cost(form) - least)) for form, each in outputs.items()]
        row_of = {form: row for row, form in enumerate(outputs)}
        return Weighed(
            [output for output, _ in rows],
            _evidence([values for _, values in rows], len(candidates)),
            [row_of[each.derived] for each in asked],
        )

    def _scored(self, weighed: Weighed, statistic: str) -> list[Output]:
        outputs, evidence, _ = weighed
        if statistic == "ensemble":
            scores = blended(evidence, self.recipe_)
        else:
            scores = log_odds(np.nan_to_num(evidence.values[:, TERMS.index(statistic)]))
        return [o._replace(score=s) for o, s in zip(outputs, scores.tolist(), strict=True)]

    def rule_table(self) -> Table:
        weights = self.recipe_["weights"] | {
            name: -power for name, power in self.recipe_.get("powers", {}).items()
        }
        return {"predictor": list(weights), "weight": list(weights.values())}

    def summary(self) -> dict[str, Any]:
        return super().summary() | (self._format_1.summary() if self._format_1 else {})

    def check_state(self) -> None:
        super().check_state()
        if self._format_1:
            self._format_1.check()
            return
        self._maxent.check_state()
        for cell in self.cells_:
            _Cell(self, self.cells_[cell]).check()
        numbers = [*self.recipe_["weights"].values(), *self.recipe_["powers"].values()]
        if not all(0 <= number <= 1000 for number in numbers):
            raise ValueError("not weights")
        blended(_evidence([], 0), self.recipe_)

    def _cell(self, name: str | None) -> _Cell | None:
        cells = vars(self).setdefault("_cells", {})
        if name not in cells and name in self.cells_:
            cells[name] = _Cell(self, self.cells_[name])
        return cells.get(name)

    @cached_property
    def _maxent(self) -> MaxEnt:
        return self.part(MaxEnt, "maxent", self.maxent_)

    @cached_property
    def _format_1(self) -> Format1Ensemble | None:
        return Format1Ensemble(self) if "parts_" in vars(self) else None


def _evidence(rows: list[list[float]], candidates: int) -> Evidence:
    """That of one base, whose first rows are the candidates."""
    values = np.array(rows).reshape(len(rows), len(TERMS) + len(COSTS))
    return Evidence(values, np.zeros(len(rows), int), np.arange(len(rows)) < candidates)


class _Cell:
    """The parts that know only one cell."""

    def __init__(self, model: Ensemble, state: dict[str, Any]) -> None:
        self.state = state
        self.rules = model.part(MGL, "rules", state["rules"])
        self.analogy = model.part(Analogy, "analogy", state["analogy"])
        self.phonotactics = [Phonotactics(g, len(model.alphabet.values)) for g in state["grams"]]

    def check(self) -> None:
        for part in (self.rules, self.analogy):
            part.check_state()
        check_type(self.state["grams"], list[dict[Form, int]])
        check_type(self.state["leaves_unchanged"], bool)
        for grams in self.state["grams"]:
            if set(map(len, grams)) != {_ORDER} or min(grams.values()) < 1:
                raise ValueError("not counts of n-grams")
        if len(self.phonotactics) != 2:
            raise ValueError("the phonotactics are missing")


class _Survey:
    """What the parts of a cell, if it has any, make of one base."""

    def __init__(self, cell: _Cell | None, base: Form) -> None:
        self.cell, self.base = cell, base
        if cell:
            outputs = cell.rules.outputs(base, cell.rules.statistics[0])
            self.rules = {each.derived: each for each in sorted(outputs, key=lambda o: o.score)}
            self.votes = cell.analogy.votes(base)
            self.as_base, self.as_derived = (each.logprob(base) for each in cell.phonotactics)

    @cached_property
    def candidates(self) -> list[Form]:
        if not self.cell:
            return []
        least = LISTED_SHARE * max((each.score for each in self.rules.values()), default=0)
        forms = [form for form, output in self.rules.items() if output.score > least]
        return list(dict.fromkeys(forms + self.votes.listed()))

    def weigh(self, output: Output, gaps: float) -> tuple[Output, list[float]]:
        """`output` is maxent's."""
        base, form = self.base, output.derived
        if not self.cell:
            return output, [output.score, math.nan, math.nan, math.nan, 0, 0, gaps]
        form = resegmented(form, self.rules, self.votes.outputs)
        rule = self.rules.get(form, Output(form, 0.0))
        rival = max((each.score for f, each in self.rules.items() if f != form), default=0)
        analogy = self.cell.analogy.explained(self.votes, form)
        at_start, at_end = self.cell.analogy.lexicon.edge_shares
        rightward, leftward = output.source.found
        stem_first = (leftward if at_start > at_end else rightward).probability
        lead = rule.score and (1 + rule.score - rival) / 2
        terms = [output.score, stem_first, lead, analogy.score]
        # A base that looks derived already, as gleed does, resists an affix, if any word does.
        looks_derived = (1 + math.tanh((self.as_derived - self.as_base) / 2)) / 2
        bareness = looks_derived * (self.cell.state["leaves_unchanged"] and len(form) > len(base))
        # How much less typical of derived forms it is than the base is of bases, for each segment.
        worse = max(0, self.as_base - self.cell.phonotactics[1].logprob(form)) / (len(base) + 1)
        explained = next((each for each in (rule, analogy) if each.score), output)
        return explained._replace(derived=output.derived), [*terms, bareness, worse, gaps]
