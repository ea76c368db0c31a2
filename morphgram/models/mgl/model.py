"""The learner as a pair model."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

import corpora_tools
from corpora_tools.errors import InputError, OptionError
from morphgram.models.base import option
from morphgram.models.mgl import ruleset, statistics
from morphgram.models.mgl.contexts import Spelling, Tails
from morphgram.models.mgl.evidence import evidence
from morphgram.models.mgl.impugnment import ceilings
from morphgram.models.mgl.learning import Learner
from morphgram.models.mgl.notation import Notation
from morphgram.models.mgl.state import all_counts, rule_state
from morphgram.models.pair import Output, PairData, PairModel
from morphgram.phonology import Form
from morphgram.phonology.classes import NaturalClasses
from morphgram.phonology.english import ILLICIT
from morphgram.table import Table, to_frame

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


class MGL(PairModel):
    """Minimal generalization: rules at every level of generality, and a form scores as its best."""

    kind = "mgl"
    statistics = statistics.STATISTICS
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "plain": {"confidence": 0.75, "multisite": False, "phonology": False},
        "ah2003": {
            "confidence": 0.55,
            "multisite": False,
            "doppelgangers": True,
            "impugnment": True,
            "upper_confidence": 0.95,
        },
    }

    confidence: float = option(0.75, "The level of the lower confidence limit.")
    multisite: bool = option(True, "Also learn changes at several sites, such as ge-...-t.")
    phonology: bool = option(True, "Learn to repair the sequences that --illicit lists.")
    doppelgangers: bool = option(False, "Let repaired forms shape a change's contexts.")
    impugnment: bool = option(False, "Discount a rule that owes its record to a narrower one.")
    upper_confidence: float = option(0.75, "The level of the upper limit in impugnment.")

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("confidence", "upper_confidence"):
            if not 0.5 <= (level := getattr(self, name)) < 1:
                raise OptionError(f"{name} must be at least 0.5 and below 1; got {level}")

    def fit(
        self, data: Any, features: Any = None, illicit: Any = None, encoding: str | None = None
    ) -> Self:
        """With doppelgangers, a `.in` file's own illicit sequences serve if no others are given."""
        own_list = isinstance(data, str | os.PathLike) and ".in" in Path(data).suffixes
        if illicit is None and own_list and self.doppelgangers and self.phonology:
            illicit = corpora_tools.read_illicit(data, encoding=encoding)
        return super().fit(data, features, illicit, encoding)

    def learn(self, data: PairData) -> None:
        encode = self._tails.spelling.encode
        pairs = list(zip(map(encode, data.bases), map(encode, data.derived), strict=True))
        learner = Learner(pairs, self._tails, self.multisite)
        if self.phonology and data.illicit:
            learner.learn_phonology(list(map(encode, data.illicit)))
            if self.doppelgangers:
                learner.add_doppelgangers()
        elif data.illicit:
            log.warning("Phonology is off, so the illicit sequences are not used.")
        elif self.phonology and self.doppelgangers and self.alphabet.source != "letters":
            log.warning("No phonology is learned: that needs a list of illicit sequences.")
        frequencies = np.nan_to_num(data.frequencies)
        rules, found = learner.learn_rules(frequencies)
        counts = all_counts(learner, rules, found, frequencies, self.confidence)
        if self.impugnment:
            most = ceilings(rules, found, learner.cells, self._tails, self.upper_confidence)
            counts.adjusted[: len(most)] = np.minimum(counts.adjusted[: len(most)], most)
        self.rules_ = rule_state(learner, rules, data.frequencies)
        self.rules_["counts"] = counts._asdict()

    @classmethod
    def english(cls, preset: str | None = None, **options: Any) -> Self:
        if preset == "ah2003":
            options.setdefault("illicit", ILLICIT)
        return super().english(preset, **options)

    @cached_property
    def rules(self) -> ruleset.RuleSet:
        return ruleset.RuleSet(self.rules_, self._tails, self.confidence)

    @property
    def rewrites(self) -> dict[str, str]:
        """The learned phonology: each illicit stretch, and what it becomes."""
        form = self._notation.form
        return {form(old): form(new) for old, new in self.rules_["rewrites"].items()}

    def outputs(self, base: Form, statistic: str) -> list[Output]:
        return self.batch_outputs([base], statistic)[0]

    def batch_outputs(self, bases: Sequence[Form], statistic: str) -> list[list[Output]]:
        ranking, spelling = self._ranking(statistic), self._tails.spelling
        counts = self.rules.counts

        @cache
        def columns(rank: int) -> tuple[float, str, int, int]:
            n = ranking.order.item(rank)
            return ranking.scores.item(n), self._text(n), counts.scope.item(n), counts.hits.item(n)

        return [
            [
                Output(spelling.decode(form), *columns(rank))
                for form, rank in ranking.best(spelling.encode(base)).items()
            ]
            for base in bases
        ]

    def explain(
        self,
        bases: str | Iterable[str],
        k: int | None = None,
        statistic: str | None = None,
        words: int = 10,
    ) -> pd.DataFrame:
        """`wug`, with up to `words` of each rule's supporting words and of its exceptions."""
        return to_frame(self.with_words(self.wug_table(bases, k, statistic), words))

    def with_words(self, table: Table, words: int = 10) -> Table:
        if words < 1:
            raise OptionError(f"the number of words must be at least 1; got {words}")
        models = [self] * len(table["rule"])
        if "base" in table:
            forms = zip(table["base"], table["derived"], strict=True)
            models = [self.read(base, derived or "")[0] for base, derived in forms]
        rows = list(zip(models, table["rule"], strict=True))
        listed = {}
        for model in set(models):
            numbers = {text: model._numbers[text] for own, text in rows if own is model and text}
            found, form = evidence(model.rules, numbers.values(), words), model._notation.form
            for text, number in numbers.items():
                listed[model, text] = [
                    ", ".join(f"{form(base)} → {form(derived)}" for base, derived in pairs)
                    for pairs in found[number]
                ]
        columns = [listed.get(row, [None, None]) for row in rows]
        return table | {"support": [c[0] for c in columns], "exceptions": [c[1] for c in columns]}

    def rule_table(
        self, base: str | None = None, statistic: str | None = None, sound: bool = False
    ) -> Table:
        """All the rules, best first; or, with their outputs, those that fit `base`.

        `sound` asks for the English default's rules for IPA.
        """
        if sound:
            if self.spoken is None:
                raise OptionError("only the English default has separate rules for sound")
            return self.spoken.rule_table(base, statistic)
        statistic = self.chosen_statistic(statistic)
        model, written = (self, None) if base is None else self.read(base)
        rules, ranking, notation = model.rules, model._ranking(statistic), model._notation
        numbers = ranking.order
        table: Table = {}
        if written:
            spelling = model._tails.spelling
            outputs = dict(rules.applicable(spelling.encode(written.segments)))
            numbers = numbers[np.isin(numbers, list(outputs))]
            table["base"] = [base] * len(numbers)
            table["derived"] = [written.write(spelling.decode(outputs[n])) for n in numbers]
        listed = [rules[number] for number in numbers.tolist()]
        counts = statistics.Counts(*(column[numbers] for column in rules.counts))
        change = cache(notation.change)
        table |= {
            "rule": list(map(model._text, numbers.tolist(), listed)),
            "score": ranking.scores[numbers],
            "scope": counts.scope,
            "hits": counts.hits,
            "reliability": counts.hits / np.where(counts.scope, counts.scope, np.nan),
        }
        if not model._missing_frequencies:
            table |= {"token_scope": counts.token_scope, "token_hits": counts.token_hits}
        if self.impugnment:
            table["unimpugned"] = statistics.lower_limit(counts.hits, counts.scope, self.confidence)
        frames = [rule.change.frame for rule in listed]
        return table | {
            "change": [change(rule.change) for rule in listed],
            "position": [frame[0][1] if len(frame) == 1 else "multisite" for frame in frames],
            "word_specific": numbers >= rules.generalized,
            "left_class": [notation.members(rule.left.tail) for rule in listed],
            "right_class": [notation.members(rule.right.tail) for rule in listed],
        }

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"rules": len(self.rules), "rewrites": len(self.rewrites)}

    def check_state(self) -> None:
        super().check_state()
        self.rules.check()

    def _ranking(self, statistic: str) -> ruleset.Ranking:
        if "token" in statistic and self._missing_frequencies:
            raise InputError(
                f"{statistic} needs frequencies, and {self._missing_frequencies:,} of the "
                f"{len(self.rules.rows):,} training pairs had none"
            )
        if statistic not in ("adjusted-type", "length") and not self.rules.counts.scope.all():
            raise InputError(f"{statistic} needs hits and scope, and some rules have only a weight")
        return self.rules.ranking(statistic)

    def _text(self, number: int, rule: ruleset.Rule | None = None) -> str:
        if number not in self._texts:
            self._texts[number] = text = self._notation.rule(rule or self.rules[number])
            self._numbers[text] = number
        return self._texts[number]

    @cached_property
    def _texts(self) -> dict[int, str]:
        return {}

    @cached_property
    def _numbers(self) -> dict[str, int]:
        """A rule with each text written so far. Those with the same text fit the same words."""
        return {}

    @cached_property
    def _missing_frequencies(self) -> int:
        return int(np.isnan(self.rules_["frequencies"]).sum())

    @cached_property
    def _tails(self) -> Tails:
        return Tails(NaturalClasses(self.alphabet), Spelling(self.alphabet.values))

    @cached_property
    def _notation(self) -> Notation:
        attested = set("".join([*self.rules_["bases"], *self.rules_["derived"]]))
        # Hand-written rules have no training words.
        return Notation(self._tails, attested or set(self._tails.spelling.segments))
