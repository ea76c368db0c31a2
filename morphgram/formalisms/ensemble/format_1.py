"""Scores with an ensemble that was saved in format 1, which had other parts and terms."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from morphgram.arrays.checks import check_type
from morphgram.formalisms.analogy.model import LISTED_SHARE, Analogy, once_per_base
from morphgram.formalisms.mgl import MGL
from morphgram.formalisms.mgl.companions import Companion
from morphgram.formalisms.ndl import NDL
from morphgram.models.pair import PairModel
from morphgram.models.results import Output
from morphgram.phonology import Form
from morphgram.phonology.phonotactics import Phonotactics
from morphgram.phonology.segments import resegmented

_PARTS: dict[str, type[PairModel]] = {"rules": MGL, "analogy": Analogy, "ndl": NDL}
_LISTED_PLACEMENT = 0.25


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


class Format1Ensemble:
    statistics = ("ensemble", "rules", "bare-rules", "rule-share", "analogy", "ndl")

    def __init__(self, model: Any) -> None:
        self.alphabet, self.recipe, self.grams = model.alphabet, model.recipe_, model.grams_
        self.leaves_unchanged = model.leaves_unchanged_
        self.companion = Companion(*model.companion_) if model.companion_ else None
        # The parts never see a companion affix, and the placers decide only where it goes.
        self.parts, placers = (
            {
                n: model.sharing(_PARTS[n], saved["settings"], saved["state"])
                for n, saved in each.items()
            }
            for each in (model.parts_, model.placers_)
        )
        self.placers = list(placers.values())

    def outputs(self, base: Form, statistic: str) -> list[Output]:
        survey = _Survey(self, base)
        outputs = self._blend([survey.weigh(form) for form in survey.candidates()], statistic)
        return [output for output in outputs if output.score > 0]

    def judge(self, bases: Sequence[Form], derived: Sequence[Form], statistic: str) -> list[Output]:
        weighed = once_per_base(bases, derived, lambda base: _Survey(self, base).weigh)
        return self._blend(weighed, statistic)

    def summary(self) -> dict[str, Any]:
        return {"companion": self.alphabet.write(self.companion.affix)} if self.companion else {}

    def check(self) -> None:
        if set(self.parts) != set(_PARTS) or bool(self.companion) != bool(self.placers):
            raise ValueError("a part is missing")
        for part in (*self.parts.values(), *self.placers):
            part.check_state()
        if len(self.grams) != 2 or not all(self.grams) or not self.recipe["weights"]:
            raise ValueError("the phonotactics or the weights are missing")
        check_type((self.leaves_unchanged, self.grams), tuple[bool, list[dict[Form, int]]])
        for grams in self.grams:
            if set(map(len, grams)) != {self.recipe["order"]} or min(grams.values()) < 1:
                raise ValueError("not counts of n-grams")
        if self.companion:
            self.companion.check()
        self._blend([(Output((), 0), Evidence(*[0] * len(Evidence._fields)))], "ensemble")

    @cached_property
    def phonotactics(self) -> list[Phonotactics]:
        """Those of the bases, and those of the derived forms."""
        return [Phonotactics(grams, len(self.alphabet.values)) for grams in self.grams]

    def _blend(self, rows: list[_Weighed], statistic: str) -> list[Output]:
        weights = self.recipe["weights"] if statistic == "ensemble" else {statistic: 1}
        outputs = []
        for output, evidence in rows:
            terms = evidence.predictors(self.recipe["power"], self.recipe["phonotactic_power"])
            score = sum(weight * terms[name] for name, weight in weights.items())
            outputs.append(output._replace(score=score))
        return outputs


class _Survey:
    """What each part of an ensemble makes of one base."""

    def __init__(self, model: Format1Ensemble, base: Form) -> None:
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
            self.as_base - self.as_derived if self.model.leaves_unchanged else math.inf,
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
