"""Pair models: fitted on paired forms, they give scored outputs for a base."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

import corpora_tools
from corpora_tools.errors import ModelError, OptionError, require_choice
from corpora_tools.io.files import collector_paused
from corpora_tools.readers.pairs import bases_in
from corpora_tools.training_data import PairInputs, pair_inputs
from morphgram.arrays.checks import check_type
from morphgram.arrays.table import Table, from_rows, to_frame
from morphgram.models.base import option
from morphgram.models.form_reader import FormReader, Reading
from morphgram.models.pair_data import PairData as PairData
from morphgram.models.pair_data import read_forms, read_sequence, type_weights
from morphgram.models.protocols import Evidenced
from morphgram.models.results import Output
from morphgram.phonology import Alphabet, Form, Written
from morphgram.phonology.alphabet import BUILT_IN
from morphgram.phonology.breaks import Breaks
from morphgram.phonology.format_1 import mark_alphabets

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["base", "derived", "score", "rule", "scope", "hits", "note"]


class _Row(NamedTuple):
    """An output, and its forms as the user writes them."""

    reading: Reading
    base: str
    derived: str | None
    output: Output


_UNREAD = Output((), math.nan)


class PairModel(FormReader):
    """A subclass writes `learn`, and either `outputs` or, for speed, `batch_outputs`.

    One that can score any form, and not only those that it proposes, also writes `judge`.
    """

    # The scores on offer. The first is the default.
    statistics: ClassVar[tuple[str, ...]] = ("score",)

    segments: Literal["auto", "spaced", "solid", "dotted"] = option(
        "auto", "Whether spaces, nothing or dots separate the segments of a form."
    )
    variants: Literal["shared", "separate"] = option(
        "shared", "Whether a base's different forms share one type by frequency, or each is a type."
    )

    def learn(self, data: PairData) -> None:
        """Sets the learned attributes. `self.alphabet` is ready by now."""
        raise NotImplementedError

    def outputs(self, base: Form, statistic: str) -> Iterable[Output | tuple[Form, float]]:
        """The forms derived from a base, each with a score of 0 or more, in any order."""
        raise NotImplementedError

    def batch_outputs(self, bases: Sequence[Form], statistic: str) -> list[list[Output]]:
        """`outputs` of each base."""
        return [[Output(*each) for each in self.outputs(base, statistic)] for base in bases]

    def _derives(self, base: Form, form: Form) -> bool:
        outputs = self.batch_outputs([base], self.statistics[0])[0]
        return any(output.derived == form for output in outputs)

    def judge(self, bases: Sequence[Form], derived: Sequence[Form], statistic: str) -> list[Output]:
        """The best output that is each derived form; its score is 0 if there is none."""
        distinct = list(dict.fromkeys(bases))
        found = dict(zip(distinct, self.batch_outputs(distinct, statistic), strict=True))
        judged = []
        for base, form in zip(bases, derived, strict=True):
            # Written solid, a stem in t and a suffix s are read as ts, if that is a segment too.
            alike = [output for output in found[base] if "".join(output.derived) == "".join(form)]
            best = max(alike, key=lambda o: (o.derived == form, o.score), default=Output(form, 0.0))
            judged.append(best)
        return judged

    @collector_paused()
    def fit(
        self, data: Any, features: Any = None, illicit: Any = None, encoding: str | None = None
    ) -> Self:
        """Learns from a file, a DataFrame, `Pair`s, or tuples of base, derived and frequency.

        `features` is a table or its file, or "ipa", "arpabet", "letters" or "none"; by default it
        is the `.fea` file beside a `.in` file, or else the forms show which they are. `illicit` is
        a file or a list of sequences.
        """
        inputs = pair_inputs(data, features, illicit, encoding, BUILT_IN)
        pairs = inputs.pairs
        texts = [pair.base for pair in pairs] + [pair.derived for pair in pairs]
        alphabet = Alphabet.of(texts, inputs.features, self.segments)
        written_bases, written_derived, alphabet = read_forms(pairs, alphabet)
        bases = [form.segments for form in written_bases]
        derived = [form.segments for form in written_derived]
        frequencies = np.array([pair.frequency for pair in pairs], float)
        illicit = [read_sequence(sequence, alphabet) for sequence in self.illicit_of(inputs)]
        weights = self.weights_of(bases, derived, frequencies)
        self.start_fitting(data, len(pairs))
        self.alphabet_ = alphabet.state()
        if any(breaks := Breaks.of(written_bases, written_derived, alphabet)):
            self.breaks_ = tuple(breaks)
        self.remember_bases(bases)
        self.learn(PairData(bases, derived, frequencies, [p.tag for p in pairs], illicit, weights))
        return self

    @classmethod
    def migrate(cls, version: int, settings: dict[str, Any], state: dict[str, Any]) -> None:
        if version == 1:
            settings.setdefault("variants", "separate")
            mark_alphabets(state)

    def weights_of(
        self, bases: Sequence[Any], derived: Sequence[Any], frequencies: np.ndarray
    ) -> np.ndarray:
        """How many types each row counts for."""
        if self.variants == "separate":
            return np.ones(len(bases))
        return type_weights(bases, derived, frequencies)

    def illicit_of(self, inputs: PairInputs) -> Sequence[str]:
        """The illicit sequences that this model learns from."""
        return inputs.illicit

    def wug(self, bases: Any, k: int | None = None, statistic: str | None = None) -> pd.DataFrame:
        """The `k` best outputs for each base, best first; by default, all of them.

        `bases` is one or many, or a DataFrame with a `base` or `word` column. A base from which
        nothing is derived has one row, with a score of 0; one that cannot be read has no score.
        """
        return to_frame(self.wug_table(bases, k, statistic))

    def score_pairs(self, pairs: Any, statistic: str | None = None) -> pd.DataFrame:
        """The score of each derived form for its base: 0 where nothing derives it.

        `pairs` is a file, a DataFrame, tuples, or records with a `base` and a `derived`. A pair
        that cannot be read has no score, and its `note` says why.
        """
        return to_frame(self.pair_table(pairs, statistic, strict=False))

    @collector_paused()
    def wug_table(
        self,
        bases: Any,
        k: int | None = None,
        statistic: str | None = None,
        words: int | None = None,
        sound: bool = False,
    ) -> Table:
        """`wug`, as plain columns. With `words`, it lists so much evidence on each side.

        `sound` is `is_in_sound` of the file that the bases come from.
        """
        statistic = self.chosen_statistic(statistic)
        if k is not None and k < 1:
            raise OptionError(f"k must be at least 1; got {k}")
        texts, is_column = bases_in(bases)
        sound = sound or (is_column and self.is_in_sound([text] for text in texts))
        distinct = list(dict.fromkeys(texts))
        readings = self._read_rows([(text, None) for text in distinct], sound)
        read = dict(zip(distinct, readings, strict=True))
        rows = {t: [_Row(r, t, None, _UNREAD)] for t, r in read.items() if not r.base}
        for model in dict.fromkeys(reading.model for reading in readings):
            own = {t: r.base for t, r in read.items() if r.model is model and r.base}
            found = model.batch_outputs([base.segments for base in own.values()], statistic)
            write, alphabet = model._breaks.write, model.alphabet
            for (text, base), outputs in zip(own.items(), found, strict=True):
                rows[text] = [
                    _Row(read[text], text, write(base, output.derived, alphabet), output)
                    for output in _ranked(outputs)[:k]
                ] or [_Row(_underived(read[text], base), text, None, Output((), 0.0))]
        return self._table([row for text in texts for row in rows[text]], words)

    def pair_table(
        self,
        pairs: Any,
        statistic: str | None = None,
        words: int | None = None,
        sound: bool | None = None,
        strict: bool = True,
    ) -> Table:
        """`score_pairs`, as plain columns. If `strict`, a pair that cannot be read is an error."""
        self.chosen_statistic(statistic)
        if not (isinstance(pairs, list) and all(hasattr(pair, "derived") for pair in pairs)):
            pairs = corpora_tools.read_pairs(pairs)
        return self.judged_table(pairs, self.read_pairs(pairs, sound, strict), statistic, words)

    @collector_paused()
    def judged_table(
        self,
        pairs: Sequence[Any],
        readings: Sequence[Reading],
        statistic: str | None = None,
        words: int | None = None,
    ) -> Table:
        """`pair_table` of pairs that are read already."""
        statistic = self.chosen_statistic(statistic)
        best = [_UNREAD] * len(pairs)
        groups: dict[PairModel, list[tuple[int, Form, Form]]] = {}
        for index, (model, base, forms, *_) in enumerate(readings):
            if base:
                groups.setdefault(model, []).extend((index, base.segments, f) for f in forms)
        for model, group in groups.items():
            indices, bases, derived = zip(*group, strict=True)
            for index, output in zip(indices, model.judge(bases, derived, statistic), strict=True):
                if not output.score <= best[index].score:
                    best[index] = output
        rows = zip(readings, pairs, best, strict=True)
        return self._table([_Row(r, p.base, p.derived, output) for r, p, output in rows], words)

    def chosen_statistic(self, statistic: str | None) -> str:
        if statistic is None:
            return self.statistics[0]
        require_choice(f"the statistic for {self.kind}", statistic, self.statistics)
        return statistic

    def summary(self) -> dict[str, Any]:
        alphabet = self.alphabet
        facts = {"segments": alphabet.writing, "features": alphabet.source, "case": alphabet.case}
        return super().summary() | facts

    def check_state(self) -> None:
        self.alphabet.check()
        self._breaks.check()
        check_type(vars(self).get("stressed_", []), list[str])
        check_type(vars(self).get("exact_", set()), set[str])
        if self.spoken:
            self.spoken.check_state()

    def __getstate__(self) -> dict[str, Any]:
        """Copies and pickles leave the caches behind."""
        return self.settings | self.learned_state() | {"name": self.name}

    @cached_property
    def _breaks(self) -> Breaks:
        return Breaks(*vars(self).get("breaks_", ({}, {}, 0)))

    def _table(self, rows: list[_Row], words: int | None) -> Table:
        table = from_rows(COLUMNS[:-1], [(row.base, row.derived, *row.output[1:]) for row in rows])
        table["score"] = scores = np.array(table["score"], float)
        for index in np.flatnonzero(~((scores >= 0) & (scores < math.inf))):
            reading, base, derived, _ = rows[index]
            if reading.base:
                raise ModelError(
                    f"{self.kind} scored {base!r} -> {derived!r} as {scores[index]}, but a pair "
                    "model's scores must be finite and never negative"
                )
        evidence = {} if words is None else self._evidence(rows, words)
        return table | evidence | {"note": [row.reading.note for row in rows]}

    def _evidence(self, rows: list[_Row], words: int) -> Table:
        if not isinstance(self, Evidenced):
            raise ModelError(f"a model of kind {self.kind} has no rules with words to list")
        if words < 1:
            raise OptionError(f"the number of words must be at least 1; got {words}")
        outputs: dict[Any, list[Output]] = {}
        for row in rows:
            if row.reading.base:
                outputs.setdefault(row.reading.model, []).append(row.output)
        found = {model: iter(model.evidence(own, words)) for model, own in outputs.items()}
        listed = [next(found[r.reading.model]) if r.reading.base else (None, None) for r in rows]
        return from_rows(["support", "exceptions"], listed)


def _ranked(outputs: Iterable[Output]) -> list[Output]:
    """The best output for each form, best first. Ties keep their order."""
    best: dict[Form, Output] = {}
    for output in sorted(outputs, key=lambda output: -output.score):
        best.setdefault(output.derived, output)
    return list(best.values())


def _underived(reading: Reading, base: Written) -> Reading:
    return reading._replace(note=f"nothing is derived from the segments {' '.join(base.segments)}")
