"""The learner as a pair model."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from corpora_tools.errors import InputError, OptionError
from corpora_tools.training_data import PairInputs
from morphgram.arrays.table import Table, from_rows, to_frame
from morphgram.formalisms.mgl import placement, ruleset, statistics
from morphgram.formalisms.mgl.companions import Companion, find_companion
from morphgram.formalisms.mgl.contexts import Tails
from morphgram.formalisms.mgl.evidence import evidence
from morphgram.formalisms.mgl.impugnment import ceilings
from morphgram.formalisms.mgl.learning import Learner, words_by_change, words_by_placement
from morphgram.formalisms.mgl.rule_text import Notation
from morphgram.formalisms.mgl.state import all_counts, rule_state
from morphgram.models.base import option
from morphgram.models.pair import PairData, PairModel
from morphgram.models.pair_data import shown_count
from morphgram.models.results import Output
from morphgram.phonology import Form, Written
from morphgram.phonology.classes import NaturalClasses
from morphgram.phonology.segments import Spelling

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


class MGL(PairModel):
    """Minimal generalization: rules at every level of generality, and a form scores as its best."""

    kind = "mgl"
    statistics = statistics.STATISTICS
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "plain": {
            "variants": "separate",
            "copying": False,
            "confidence": 0.75,
            "multisite": False,
            "phonology": False,
            "two_classes": 0,
        },
        "ah2003": {
            "variants": "separate",
            "copying": False,
            "confidence": 0.55,
            "multisite": False,
            "doppelgangers": True,
            "impugnment": True,
            "upper_confidence": 0.95,
            "two_classes": 0,
        },
    }

    confidence: float = option(0.75, "The level of the lower confidence limit.")
    multisite: bool = option(True, "Also learn changes at several sites, such as ge-...-t.")
    phonology: bool = option(True, "Learn to repair the sequences that --illicit lists.")
    doppelgangers: bool = option(False, "Let repaired forms shape a change's contexts.")
    impugnment: bool = option(False, "Discount a rule that owes its record to a narrower one.")
    upper_confidence: float = option(0.75, "The level of the upper limit in impugnment.")
    two_classes: int = option(
        500, "The most words in which an infix gets a class on both sides at once; 0 for no limit."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("confidence", "upper_confidence"):
            if not 0.5 <= (level := getattr(self, name)) < 1:
                raise OptionError(f"{name} must be at least 0.5 and below 1; got {level}")
        if self.two_classes < 0:
            raise OptionError(f"two_classes must be 0 or more; got {self.two_classes}")

    def illicit_of(self, inputs: PairInputs) -> Sequence[str]:
        """With doppelgangers, a `.in` file's own illicit sequences serve if no others are given."""
        if inputs.own_illicit and self.phonology:
            if self.doppelgangers:
                return inputs.own_illicit
            log.info("The data's own illicit sequences are used only with doppelgangers.")
        return inputs.illicit

    def learn(self, data: PairData) -> None:
        if self.multisite and (companion := find_companion(data.bases, data.derived)):
            data, placed = companion.separate(data)
            placer = self.restore(
                self.settings, {"training_": self.training_, "alphabet_": self.alphabet_}
            )
            placer._learn_rules(placed, companion)
            self.companion_ = companion.affix, companion.step
            self.placer_ = placer.learned_state()
        self._learn_rules(data)

    def _learn_rules(self, data: PairData, placed: Companion | None = None) -> None:
        encode = self._tails.spelling.encode
        pairs = list(zip(map(encode, data.bases), map(encode, data.derived), strict=True))
        if placed:
            words = words_by_placement(pairs, encode(placed.affix), placed.step)
        else:
            words = words_by_change(pairs, self.multisite)
        learner = Learner(pairs, self._tails, words)
        if self.phonology and data.illicit:
            learner.learn_phonology(list(map(encode, data.illicit)))
            if self.doppelgangers:
                learner.add_doppelgangers()
        elif data.illicit:
            log.warning("Phonology is off, so the illicit sequences are not used.")
        elif (
            self.phonology
            and self.doppelgangers
            and self.alphabet.source != "letters"
            and not placed
        ):
            log.warning("No phonology is learned: that needs a list of illicit sequences.")
        weights = np.array([data.weights, np.nan_to_num(data.frequencies)])
        rules, found = learner.learn_rules(weights, self.two_classes)
        counts = all_counts(learner, rules, found, weights, self.confidence)
        # Otherwise be- would lend its lack of ge- to every word in b.
        if self.impugnment or placed:
            most = ceilings(rules, found, learner.cells, self._tails, self.upper_confidence)
            counts.adjusted[: len(most)] = np.minimum(counts.adjusted[: len(most)], most)
        self.rules_ = rule_state(learner, rules, data.frequencies)
        self.rules_["counts"] = counts._asdict()

    @cached_property
    def rules(self) -> ruleset.RuleSet:
        return ruleset.RuleSet(self.rules_, self._tails, self.confidence)

    @cached_property
    def companion(self) -> Companion | None:
        """An affix that is learned apart, if there is one. `rules` then never see it."""
        return Companion(*self.companion_) if "companion_" in vars(self) else None

    @cached_property
    def placer(self) -> Self | None:
        """The rules that only add the companion affix, or withhold it."""
        return self.restore(self.settings, self.placer_) if self.companion else None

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
        def columns(rank: int) -> tuple[float, str, int, float, int]:
            n = ranking.order.item(rank)
            scope, hits = counts.scope.item(n), shown_count(counts.hits.item(n))
            return ranking.scores.item(n), self._text(n), scope, hits, n

        found = [
            [
                Output(spelling.decode(form), *columns(rank))
                for form, rank in ranking.best(spelling.encode(base)).items()
            ]
            for base in bases
        ]
        if self.companion and self.placer:
            placed = self.placer.batch_outputs(bases, statistic)
            return list(
                map(partial(placement.combined, self.companion, statistic), bases, found, placed)
            )
        return found

    def explain(
        self,
        bases: Any,
        k: int | None = None,
        statistic: str | None = None,
        words: int = 10,
    ) -> pd.DataFrame:
        """`wug`, with up to `words` of each rule's supporting words and of its exceptions."""
        return to_frame(self.wug_table(bases, k, statistic, words))

    def evidence(self, outputs: Sequence[Output], most: int) -> list[tuple[str | None, str | None]]:
        """The training pairs that each output's rule derives, and those that it gets wrong."""
        numbers = [output.source for output in outputs if output.source is not None]
        listed = self._pairs_of_rules(self, numbers, most)
        return [listed.get(output.source, (None, None)) for output in outputs]

    def with_words(self, table: Table, words: int = 10) -> Table:
        """Adds `support` and `exceptions` to rows of `rule_table`: up to `words` pairs of each."""
        model = self.read(table["base"][0])[0] if table.get("base") else self
        parts = table.get("part", ["main"] * len(table["number"]))
        rows = list(zip(parts, table["number"], strict=True))
        listed = {
            name: model._pairs_of_rules(owner, [n for part, n in rows if part == name], words)
            for name, owner in (("main", model), ("companion", model.placer))
            if owner
        }
        return table | from_rows(["support", "exceptions"], [listed[part][n] for part, n in rows])

    def _pairs_of_rules(
        self, owner: MGL, numbers: list[int], most: int
    ) -> dict[int, tuple[str, str]]:
        """`owner` has the rules: it is this model, or its placer."""
        # The two parts of a rule set that was written by hand may have different pairs.
        write = (self if owner.rules_["bases"] == self.rules_["bases"] else owner)._written_pair
        return {
            number: (", ".join(map(write, hits)), ", ".join(map(write, misses)))
            for number, (hits, misses) in evidence(owner.rules, numbers, most).items()
        }

    def to_text(self) -> str:
        from morphgram.formalisms.mgl.notation.writer import write_mgl
        from morphgram.formalisms.notation.literals import setting_lines

        return write_mgl(self, setting_lines(self, MGL))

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
        model, written = (self, None) if base is None else self.read_base(base)
        shown = base, written, statistic, self.impugnment or bool(model.placer)
        table = model._rule_table(*shown)
        return placement.listed(table, model.placer._rule_table(*shown)) if model.placer else table

    def _rule_table(
        self, base: str | None, written: Written | None, statistic: str, impugned: bool
    ) -> Table:
        rules, ranking, notation = self.rules, self._ranking(statistic), self._notation
        numbers = ranking.order
        table: Table = {}
        if written:
            spelling = self._tails.spelling
            outputs = dict(rules.applicable(spelling.encode(written.segments)))
            numbers = numbers[np.isin(numbers, list(outputs))]
            table["base"] = [base] * len(numbers)
            table["derived"] = [written.write(spelling.decode(outputs[n])) for n in numbers]
        listed = [rules[number] for number in numbers.tolist()]
        counts = statistics.Counts(*(column[numbers] for column in rules.counts))
        change = cache(notation.change)
        table |= {
            "rule": list(map(self._text, numbers.tolist(), listed)),
            "score": ranking.scores[numbers],
            "scope": counts.scope,
            "hits": counts.hits,
            "reliability": counts.hits / np.where(counts.scope, counts.scope, np.nan),
        }
        if not self._missing_frequencies:
            table |= {"token_scope": counts.token_scope, "token_hits": counts.token_hits}
        if impugned:
            table["unimpugned"] = statistics.lower_limit(counts.hits, counts.scope, self.confidence)
        frames = [rule.change.frame for rule in listed]
        return table | {
            "change": [change(rule.change) for rule in listed],
            "position": [frame[0][1] if len(frame) == 1 else "multisite" for frame in frames],
            "word_specific": numbers >= rules.generalized,
            "left_class": [notation.members(rule.left.tail) for rule in listed],
            "right_class": [notation.members(rule.right.tail) for rule in listed],
            "number": numbers,
        }

    def summary(self) -> dict[str, Any]:
        summary = super().summary() | {"rules": len(self.rules), "rewrites": len(self.rewrites)}
        if self.companion and self.placer:
            summary["rules"] += len(self.placer.rules)
            summary["companion"] = self.alphabet.write(self.companion.affix)
        return summary

    def check_state(self) -> None:
        super().check_state()
        self.rules.check()
        if self.companion and self.placer:
            self.companion.check()
            self.placer.check_state()

    def _ranking(self, statistic: str) -> ruleset.Ranking:
        if "token" in statistic and self._missing_frequencies:
            raise InputError(
                f"{statistic} needs frequencies, and {self._missing_frequencies:,} of the "
                f"{len(self.rules.rows):,} training pairs had none"
            )
        if statistic not in ("adjusted-type", "length") and not self.rules.counts.scope.all():
            raise InputError(f"{statistic} needs hits and scope, and some rules have only a weight")
        return self.rules.ranking(statistic)

    def _written_pair(self, row: int) -> str:
        """A training pair as it was given, with any companion affix back in place."""
        base, derived = map(self._tails.spelling.decode, self.rules.rows[row])
        if self.companion and (placer := self.placer) and row < len(placer.rules.rows):
            own, affixed = map(placer._tails.spelling.decode, placer.rules.rows[row])
            place = self.companion.split(base, affixed)[1] if own == base else None
            derived = self.companion.insert(base, derived, place) or derived
        return " → ".join(map(self.alphabet.write, (base, derived)))

    def _text(self, number: int, rule: ruleset.Rule | None = None) -> str:
        if number not in self._texts:
            self._texts[number] = self._notation.rule(rule or self.rules[number])
        return self._texts[number]

    @cached_property
    def _texts(self) -> dict[int, str]:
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
