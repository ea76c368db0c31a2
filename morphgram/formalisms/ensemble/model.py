"""The blend as a pair model."""

from __future__ import annotations

import json
import math
import operator
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from corpora_tools.shipped import GRAMMARS
from morphgram.arrays.checks import check_type
from morphgram.arrays.table import Table
from morphgram.formalisms.analogy.model import LISTED_SHARE, Analogy
from morphgram.formalisms.ensemble.blend import COSTS, TERMS, blended, log_odds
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
_ORDER = 3
# So many bases are weighed at once, which bounds the memory in use.
_BATCH = 200

Weighed = list[tuple[Output, list[float]]]


class Ensemble(ContextModel):
    """A blend of constraints, rules, analogy and phonotactics that needs no tuning for a language.

    The score, from 0 to 1, is a weighted mean of the other statistics, less costs for the form's
    sequences. The weights come with the package, and are saved with each model.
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
            for cell, rows in groups.items()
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
        found = [self._scored(each, statistic) for each in self.weigh(bases, contexts)]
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
        return self._scored(by_base(bases, derived, contexts, self.weigh), statistic)

    def weigh(
        self,
        bases: Sequence[Form],
        contexts: Sequence[Context],
        asked: Sequence[Sequence[Form]] | None = None,
    ) -> Iterator[Weighed]:
        """For each base, the forms that are `asked`, or else those that some part rates well.

        Each has its explanation but no score yet, and its TERMS and COSTS.
        """
        for start in range(0, len(bases), _BATCH):
            batch = slice(start, start + _BATCH)
            surveys = [
                _Survey(self._cell(context.cell), base)
                for base, context in zip(bases[batch], contexts[batch], strict=True)
            ]
            forms = [each.candidates() for each in surveys] if asked is None else asked[batch]
            found = self._maxent.survey(bases[batch], contexts[batch], forms)
            for survey, (listed, outputs) in zip(surveys, found, strict=True):
                if asked is None:
                    outputs = list({each.derived: each for each in (*listed, *outputs)}.values())
                # A gap that all the likely forms have is the base's fault, and none of theirs.
                cost = partial(self._maxent.gaps.cost, survey.base)
                least = min((cost(each.derived) for each in listed if each.score > 0.1), default=0)
                yield [survey.weigh(each, max(0, cost(each.derived) - least)) for each in outputs]

    def _scored(self, weighed: Weighed, statistic: str) -> list[Output]:
        evidence = np.array([row for _, row in weighed]).reshape(-1, len(TERMS) + len(COSTS))
        if statistic == "ensemble":
            scores = blended(evidence, self.recipe_)
        else:
            scores = log_odds(np.nan_to_num(evidence[:, TERMS.index(statistic)]))
        return [o._replace(score=s) for (o, _), s in zip(weighed, scores.tolist(), strict=True)]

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
        self._scored([(Output((), 0), [0.0] * (len(TERMS) + len(COSTS)))], "ensemble")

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

    def candidates(self) -> list[Form]:
        if not self.cell:
            return []
        least = LISTED_SHARE * max((each.score for each in self.rules.values()), default=0)
        forms = [form for form, output in self.rules.items() if output.score > least]
        return list(dict.fromkeys(forms + self.votes.listed()))

    def weigh(self, output: Output, gaps: float) -> tuple[Output, list[float]]:
        """`output` is maxent's."""
        base, form = self.base, output.derived
        directions = [each.probability for each in output.source.found]
        if not self.cell:
            return output, [*directions, math.nan, math.nan, 0, 0, gaps]
        form = resegmented(form, self.rules, self.votes.outputs)
        rule = self.rules.get(form, Output(form, 0.0))
        rival = max((each.score for f, each in self.rules.items() if f != form), default=0)
        analogy = self.cell.analogy.explained(self.votes, form)
        terms = [rule.score and (1 + rule.score - rival) / 2, analogy.score]
        # A base that looks derived already, as gleed does, resists an affix, if any word does.
        looks_derived = (1 + math.tanh((self.as_derived - self.as_base) / 2)) / 2
        bareness = looks_derived * (self.cell.state["leaves_unchanged"] and len(form) > len(base))
        # How much less typical of derived forms it is than the base is of bases, for each segment.
        worse = max(0, self.as_base - self.cell.phonotactics[1].logprob(form)) / (len(base) + 1)
        explained = next((each for each in (rule, analogy) if each.score), output)
        return explained._replace(derived=output.derived), [
            *directions,
            *terms,
            bareness,
            worse,
            gaps,
        ]
