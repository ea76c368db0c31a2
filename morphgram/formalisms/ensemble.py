"""Rules, analogy, discriminative learning and phonotactics, blended to predict people's ratings."""

from __future__ import annotations

import json
import math
import operator
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from corpora_tools.shipped import GRAMMARS
from morphgram.arrays.checks import check_type
from morphgram.arrays.table import Table
from morphgram.formalisms.analogy.model import LISTED_SHARE, Analogy, once_per_base, resegmented
from morphgram.formalisms.mgl import MGL
from morphgram.formalisms.mgl.companions import Companion, find_companion
from morphgram.formalisms.ndl import NDL
from morphgram.models.pair import PairData, PairModel
from morphgram.models.results import Output
from morphgram.phonology import Form
from morphgram.phonology.phonotactics import Phonotactics, count_grams

RECIPE = GRAMMARS / "ensemble" / "recipe.json"

_PARTS: dict[str, type[PairModel]] = {"rules": MGL, "analogy": Analogy, "ndl": NDL}
# These also decide where a companion affix goes.
_PLACERS = ("analogy", "ndl")
_LISTED_PLACEMENT = 0.25
# A smaller share of unchanged words is more likely slips in the file than a pattern.
_LEAST_UNCHANGED = 0.001


class Evidence(NamedTuple):
    """What the parts say of one form."""

    rules: float
    # The score of the best rule that gives some other form.
    rival: float
    analogy: float
    ndl: float
    # ln P(base | bases) - ln P(base | derived forms). A base that looks derived already, as gleed
    # does, may be left as it is; this is infinite in a language where no word is.
    bareness: float
    # ln P(form | derived forms) - ln P(base | bases), for each segment of the base and its end.
    phonotactics: float
    # The support for having a companion affix where the form has it, or for having none, as a
    # share of the best choice's. It is 1 in a language without one.
    placement: float

    def predictors(self, power: float, phonotactic_power: float) -> dict[str, float]:
        """The terms of the blend. Each is from 0 to 1, and 0 for a form that no part derives."""
        terms = {
            "rules": self.rules,
            "bare-rules": self.rules * _logistic(self.bareness),
            "rule-share": self.rules and self.rules / (self.rules + self.rival),
            "analogy": self.analogy**power,
            "ndl": self.ndl,
        }
        shape = self.placement**power * math.exp(min(0, self.phonotactics) * phonotactic_power)
        return {name: term * shape for name, term in terms.items()}


_Weighed: TypeAlias = tuple[Output, Evidence]


class Ensemble(PairModel):
    """A blend of rules, analogy and phonotactics that needs no tuning for a new language.

    The score, from 0 to 1, is a weighted mean of the other statistics. The weights and the
    settings of the parts come with the package, and are saved with each model.
    """

    kind = "ensemble"
    statistics = ("ensemble", "rules", "bare-rules", "rule-share", "analogy", "ndl")

    @classmethod
    def recipe(cls) -> dict[str, Any]:
        """The settings of the parts, the n-gram order, the powers and the weights."""
        return json.loads(RECIPE.read_text("utf-8"))

    def learn(self, data: PairData) -> None:
        self.recipe_ = self.recipe()
        unchanged = sum(map(operator.eq, data.bases, data.derived))
        self.leaves_unchanged_ = unchanged >= _LEAST_UNCHANGED * len(data.bases)
        self.companion_ = companion = find_companion(data.bases, data.derived)
        self.placers_ = {}
        if companion:
            data, placed = companion.separate(data)
            self.placers_ = {name: self._trained(name, {}, placed) for name in _PLACERS}
        self.parts_ = {n: self._trained(n, self.recipe_["parts"][n], data) for n in _PARTS}
        self.grams_ = [count_grams(forms, self.recipe_["order"]) for forms in data[:2]]

    def outputs(self, base: Form, statistic: str) -> list[Output]:
        survey = _Survey(self, base)
        outputs = self._blend([survey.weigh(form) for form in survey.candidates()], statistic)
        return [output for output in outputs if output.score > 0]

    def judge(self, bases: Sequence[Form], derived: Sequence[Form], statistic: str) -> list[Output]:
        return self._blend(self.weigh(bases, derived), statistic)

    def weigh(self, bases: Sequence[Form], derived: Sequence[Form]) -> list[_Weighed]:
        """Each form, with its explanation but no score yet, and the evidence for it."""
        return once_per_base(bases, derived, lambda base: _Survey(self, base).weigh)

    def rule_table(self) -> Table:
        weights = self.recipe_["weights"]
        return {"predictor": list(weights), "weight": list(weights.values())}

    def summary(self) -> dict[str, Any]:
        if self.companion is None:
            return super().summary()
        return super().summary() | {"companion": self.alphabet.write(self.companion.affix)}

    def check_state(self) -> None:
        super().check_state()
        if set(self.parts) != set(_PARTS) or bool(self.companion) != bool(self.placers):
            raise ValueError("a part is missing")
        for part in (*self.parts.values(), *self.placers):
            part.check_state()
        if len(self.grams_) != 2 or not all(self.grams_) or not self.recipe_["weights"]:
            raise ValueError("the phonotactics or the weights are missing")
        check_type((self.leaves_unchanged_, self.grams_), tuple[bool, list[dict[Form, int]]])
        for grams in self.grams_:
            if set(map(len, grams)) != {self.recipe_["order"]} or min(grams.values()) < 1:
                raise ValueError("not counts of n-grams")
        if self.companion:
            self.companion.check()
        self._blend([(Output((), 0), Evidence(*[0] * len(Evidence._fields)))], "ensemble")

    @cached_property
    def parts(self) -> dict[str, Any]:
        """The fitted `rules`, `analogy` and `ndl`. They never see a companion affix."""
        return {name: self._restored(name, state) for name, state in self.parts_.items()}

    @cached_property
    def placers(self) -> list[PairModel]:
        return [self._restored(name, state) for name, state in self.placers_.items()]

    @cached_property
    def companion(self) -> Companion | None:
        return Companion(*self.companion_) if self.companion_ else None

    @cached_property
    def phonotactics(self) -> list[Phonotactics]:
        """Those of the bases, and those of the derived forms."""
        return [Phonotactics(grams, len(self.alphabet.values)) for grams in self.grams_]

    def _trained(self, name: str, settings: dict[str, Any], data: PairData) -> dict[str, Any]:
        part = self._restored(name, {"settings": settings, "state": {}})
        part.learn(data if name == "rules" else data._replace(illicit=[]))
        state = {
            n: v for n, v in part.learned_state().items() if n not in ("training_", "alphabet_")
        }
        return {"settings": part.settings, "state": state}

    def _restored(self, name: str, saved: dict[str, Any]) -> PairModel:
        shared = {"training_": self.training_, "alphabet_": self.alphabet_}
        part = _PARTS[name].restore(saved["settings"], saved["state"] | shared)
        # Shared, so that a segment new to the model is reported once.
        part.alphabet = self.alphabet
        return part

    def _blend(self, rows: list[_Weighed], statistic: str) -> list[Output]:
        weights = self.recipe_["weights"] if statistic == "ensemble" else {statistic: 1}
        outputs = []
        for output, evidence in rows:
            terms = evidence.predictors(self.recipe_["power"], self.recipe_["phonotactic_power"])
            score = sum(weight * terms[name] for name, weight in weights.items())
            outputs.append(output._replace(score=score))
        return outputs


class _Survey:
    """What each part of an ensemble makes of one base."""

    def __init__(self, model: Ensemble, base: Form) -> None:
        self.model, self.base = model, base
        self.rules = _by_form(model.parts["rules"], base)
        self.ndl = _by_form(model.parts["ndl"], base)
        self.votes = model.parts["analogy"].votes(base)
        self.as_base, self.as_derived = (each.logprob(base) for each in model.phonotactics)
        support: dict[int | None, float] = {} if model.companion else {None: 1}
        for placer in model.placers:
            for form, output in _by_form(placer, base).items():
                rest, place = self._split(form)
                if rest == base:
                    support[place] = support.get(place, 0) + output.score
        self.placements = {place: n / max(support.values()) for place, n in support.items()}

    def candidates(self) -> list[Form]:
        """The forms that some part rates near its best, with the affix in its likely places."""
        forms = self.votes.listed()
        for outputs in (self.rules, self.ndl):
            least = LISTED_SHARE * max((output.score for output in outputs.values()), default=0)
            forms += [form for form, output in outputs.items() if output.score >= least]
        if companion := self.model.companion:
            places = [place for place, n in self.placements.items() if n >= _LISTED_PLACEMENT]
            placed = (companion.insert(self.base, f, place) for place in places for f in forms)
            forms = list(filter(None, placed))
        return list(dict.fromkeys(forms))

    def weigh(self, form: Form) -> _Weighed:
        main, place = self._split(form)
        main = resegmented(main, self.rules, self.ndl, self.votes.outputs)
        nothing = Output(main, 0.0)
        rule, learned = self.rules.get(main, nothing), self.ndl.get(main, nothing)
        analogy = self.model.parts["analogy"].explained(self.votes, main)
        evidence = Evidence(
            rule.score,
            max((output.score for each, output in self.rules.items() if each != main), default=0),
            analogy.score,
            learned.score,
            self.as_base - self.as_derived if self.model.leaves_unchanged_ else math.inf,
            (self.model.phonotactics[1].logprob(main) - self.as_base) / (len(self.base) + 1),
            self.placements.get(place, 0),
        )
        output = next((each for each in (rule, analogy, learned) if each.score), nothing)
        if output.rule and self.model.companion and place is not None:
            affix = self.model.alphabet.write(self.model.companion.affix)
            output = output._replace(rule=f"∅ → {affix} & {output.rule}")
        return output._replace(derived=form), evidence

    def _split(self, form: Form) -> tuple[Form, int | None]:
        companion = self.model.companion
        return companion.split(self.base, form) if companion else (form, None)


def _by_form(part: PairModel, base: Form) -> dict[Form, Output]:
    outputs = part.batch_outputs([base], part.statistics[0])[0]
    return {output.derived: output for output in sorted(outputs, key=lambda each: each.score)}


def _logistic(x: float) -> float:
    return (1 + math.tanh(x / 2)) / 2
