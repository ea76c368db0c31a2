"""Pair models: fitted on paired forms, they give scored outputs for a base."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, TypeAlias

import numpy as np

import corpora_tools
from corpora_tools.errors import InputError, OptionError, require_choice
from corpora_tools.io.files import collector_paused
from corpora_tools.readers.pairs import base_text, bases_in
from corpora_tools.training_data import PairInputs, pair_inputs
from morphgram.arrays.table import Table, to_frame
from morphgram.models.base import option
from morphgram.models.contexts import NO_CONTEXT, Context, Contexts
from morphgram.models.form_reader import Reading
from morphgram.models.pair_data import PairData as PairData
from morphgram.models.pair_data import (
    read_forms,
    read_sequence,
    type_weights,
    with_operations,
    words_of,
)
from morphgram.models.pair_rows import UNREAD, listed_rows, ranked, result_table
from morphgram.models.paradigms import ByCell
from morphgram.models.results import Output
from morphgram.phonology import Alphabet, Form
from morphgram.phonology.alphabet import BUILT_IN
from morphgram.phonology.breaks import Breaks
from morphgram.phonology.format_1 import mark_alphabets
from morphgram.phonology.operations import Operations

if TYPE_CHECKING:
    import pandas as pd

Cue: TypeAlias = Mapping[str, str] | None

log = logging.getLogger(__name__)


class PairModel(ByCell):
    """A subclass writes `learn`, and either `outputs` or, for speed, `batch_outputs`.

    One that can score any form, and not only those that it proposes, also writes `judge`. It is
    fitted on each cell of a paradigm in turn, unless it `takes_contexts`, and so writes
    `outputs_in` and `judge_in`.
    """

    # The scores on offer. The first is the default.
    statistics: ClassVar[tuple[str, ...]] = ("score",)
    # Whether stopped has a copy of the last consonant. The published models see only -ped.
    learns_doubling: ClassVar[bool] = False
    takes_illicit: ClassVar[bool] = True

    segments: Literal["auto", "spaced", "solid", "dotted"] = option(
        "auto", "Whether spaces, nothing or dots separate the segments of a form."
    )
    variants: Literal["shared", "separate"] = option(
        "shared", "Whether a base's different forms share one type by frequency, or each is a type."
    )
    copying: bool = option(True, "Also learn changes that copy, truncate or fill a template.")

    def learn(self, data: PairData) -> None:
        """Sets the learned attributes. `self.alphabet` is ready by now."""
        raise NotImplementedError

    def outputs(self, base: Form, statistic: str) -> Iterable[Output | tuple[Form, float]]:
        """The forms derived from a base, each with a score of 0 or more, in any order."""
        raise NotImplementedError

    def batch_outputs(self, bases: Sequence[Form], statistic: str) -> list[list[Output]]:
        """`outputs` of each base."""
        return [[Output(*each) for each in self.outputs(base, statistic)] for base in bases]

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

    def outputs_in(
        self, bases: Sequence[Form], contexts: Sequence[Context], statistic: str
    ) -> list[list[Output]]:
        """`outputs` of each base, in its cell and with its cues."""
        if not self.is_by_cell:
            return self.batch_outputs(bases, statistic)
        return self.in_cells(
            contexts, lambda part, rows: part.batch_outputs([bases[r] for r in rows], statistic), []
        )

    def judge_in(
        self,
        bases: Sequence[Form],
        derived: Sequence[Form],
        contexts: Sequence[Context],
        statistic: str,
    ) -> list[Output]:
        """`judge`, for each pair in its cell and with its cues."""
        if not self.is_by_cell:
            return self.judge(bases, derived, statistic)

        def judged(part: PairModel, rows: list[int]) -> list[Output]:
            return part.judge([bases[r] for r in rows], [derived[r] for r in rows], statistic)

        return self.in_cells(contexts, judged, Output((), 0.0))

    def recalls(self, base: Form, context: Context) -> bool:
        """Whether it answers for this base by looking up a training word's forms."""
        return False

    def fit(
        self, data: Any, features: Any = None, illicit: Any = None, encoding: str | None = None
    ) -> Self:
        """Learns from a file, a DataFrame, `Pair`s, or tuples of base, derived and frequency.

        `features` is a table or its file, or "ipa", "arpabet", "letters" or "none"; by default it
        is the `.fea` file beside a `.in` file, or else the forms show which they are. `illicit` is
        a file or a list of sequences.
        """
        return self._fit(data, features, illicit, encoding, ())

    @collector_paused()
    def _fit(
        self, data: Any, features: Any, illicit: Any, encoding: str | None, cues: Iterable[str]
    ) -> Self:
        inputs = pair_inputs(data, features, illicit, encoding, BUILT_IN)
        pairs = inputs.pairs
        known, contexts = Contexts.learned(pairs, cues)
        texts = [pair.base for pair in pairs] + [pair.derived for pair in pairs]
        alphabet = Alphabet.of(texts, inputs.features, self.segments)
        written_bases, written_derived, alphabet = read_forms(pairs, alphabet)
        breaks = Breaks.of(written_bases, written_derived, alphabet)
        bases = [form.segments for form in written_bases]
        derived = [form.segments for form in written_derived]
        frequencies = np.array([pair.frequency for pair in pairs], float)
        illicit = [read_sequence(sequence, alphabet) for sequence in self.illicit_of(inputs)]
        weights = self.weights_of(words_of(pairs, bases, contexts), derived, frequencies)
        tags = [pair.tag for pair in pairs]
        rows = PairData(bases, derived, frequencies, tags, illicit, weights, contexts)
        if self.copying:
            rows, alphabet = with_operations(rows, alphabet, self.learns_doubling)
        self.start_fitting(data, len(pairs))
        self.alphabet_ = alphabet.state()
        if any(breaks):
            self.breaks_ = tuple(breaks)
        if known:
            self.cells_and_cues_ = known.state()
        self.remember_bases(bases)
        self.learn_cells(rows)
        return self

    @classmethod
    def migrate(cls, version: int, settings: dict[str, Any], state: dict[str, Any]) -> None:
        if version == 1:
            settings.setdefault("variants", "separate")
            settings.setdefault("copying", False)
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
        if inputs.illicit and not self.takes_illicit:
            log.warning("%s learns no repairs, so the illicit sequences are not used.", self.kind)
        return inputs.illicit if self.takes_illicit else ()

    def wug(
        self,
        bases: Any,
        k: int | None = None,
        statistic: str | None = None,
        *,
        cell: str | None = None,
        cue: Cue = None,
    ) -> pd.DataFrame:
        """The `k` best outputs for each base, best first; by default, all of them.

        `bases` is one or many, or a DataFrame with a `base` or `word` column. A base from which
        nothing is derived has one row, with a score of 0; one that cannot be read has no score.
        A model of paradigms gives the `cell` that is named, or else every cell. `cue` has the
        value of each cue, as in `{"gender": "f"}`.
        """
        return to_frame(self.wug_table(bases, k, statistic, cell=cell, cue=cue))

    def score_pairs(
        self, pairs: Any, statistic: str | None = None, *, cell: str | None = None, cue: Cue = None
    ) -> pd.DataFrame:
        """The score of each derived form for its base: 0 where nothing derives it.

        `pairs` is a file, a DataFrame, tuples, or records with a `base` and a `derived`. A pair
        that cannot be read has no score, and its `note` says why.
        """
        return to_frame(self.pair_table(pairs, statistic, strict=False, cell=cell, cue=cue))

    @collector_paused()
    def wug_table(
        self,
        bases: Any,
        k: int | None = None,
        statistic: str | None = None,
        words: int | None = None,
        sound: bool = False,
        cell: str | None = None,
        cue: Cue = None,
    ) -> Table:
        """`wug`, as plain columns. With `words`, it lists so much evidence on each side.

        `sound` is `is_in_sound` of the file that the bases come from.
        """
        statistic = self.chosen_statistic(statistic)
        if k is not None and k < 1:
            raise OptionError(f"k must be at least 1; got {k}")
        records, is_column = bases_in(bases)
        texts = list(map(base_text, records))
        sound = sound or (is_column and self.is_in_sound([text] for text in texts))
        distinct = list(dict.fromkeys(texts))
        read = dict(zip(distinct, self.read_bases(distinct, sound), strict=True))
        asked = [(text, read[text]) for text in texts]
        if self.cells_and_cues or cell or cue:
            asked = self._in_each_context(asked, records, cell, cue)
        found = self.outputs_of([reading for _, reading in asked], k, statistic)
        rows = [
            row
            for each, outputs in zip(asked, found, strict=True)
            for row in listed_rows(*each, outputs)
        ]
        return result_table(self, rows, words)

    def outputs_of(
        self, readings: Sequence[Reading], k: int | None, statistic: str
    ) -> list[list[Output]]:
        """The `k` best outputs for each base that is read already."""
        groups: dict[PairModel, dict[tuple[Form, Context], Any]] = {}
        for model, base, _, _, _, context in readings:
            if base:
                groups.setdefault(model, {})[base.segments, context] = None
        for model, group in groups.items():
            bases, contexts = zip(*group, strict=True)
            found = model._spelled_outputs(bases, contexts, statistic)
            group.update(zip(list(group), (ranked(each)[:k] for each in found), strict=True))
        return [groups[r.model][r.base.segments, r.context] if r.base else [] for r in readings]

    def pair_table(
        self,
        pairs: Any,
        statistic: str | None = None,
        words: int | None = None,
        sound: bool | None = None,
        strict: bool = True,
        cell: str | None = None,
        cue: Cue = None,
    ) -> Table:
        """`score_pairs`, as plain columns. If `strict`, a pair that cannot be read is an error."""
        self.chosen_statistic(statistic)
        if not (isinstance(pairs, list) and all(hasattr(pair, "derived") for pair in pairs)):
            pairs = corpora_tools.read_pairs(pairs)
        readings = self.read_pairs(pairs, sound, strict, cell, cue)
        return self.judged_table(pairs, readings, statistic, words)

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
        best = [UNREAD] * len(pairs)
        groups: dict[PairModel, list[tuple[int, Form, Form, Context]]] = {}
        for index, (model, base, forms, _, _, context) in enumerate(readings):
            if base:
                group, operations = groups.setdefault(model, []), model._operations
                if operations:
                    forms = [each for f in forms for each in operations.analyses(base.segments, f)]
                for form in forms:
                    group.append((index, base.segments, form, context))
        for model, group in groups.items():
            indices, bases, derived, contexts = zip(*group, strict=True)
            judged = model.judge_in(bases, derived, contexts, statistic)
            for index, output in zip(indices, judged, strict=True):
                if not output.score <= best[index].score:
                    best[index] = output
        rows = zip(readings, pairs, best, strict=True)
        return result_table(self, [(r, p.base, p.derived, output) for r, p, output in rows], words)

    def chosen_statistic(self, statistic: str | None) -> str:
        if statistic is None:
            return self.statistics[0]
        require_choice(f"the statistic for {self.kind}", statistic, self.statistics)
        return statistic

    def __getstate__(self) -> dict[str, Any]:
        """Copies and pickles leave the caches behind."""
        return self.settings | self.learned_state() | {"name": self.name}

    def _in_each_context(
        self, asked: list[tuple[Any, Reading]], records: list[Any], cell: str | None, cue: Cue
    ) -> list[tuple[Any, Reading]]:
        self.check_asked(records, cell, cue)
        found = []
        for (text, reading), record in zip(asked, records, strict=True):
            try:
                contexts = self.contexts_of(record, cell, cue) if reading.base else [NO_CONTEXT]
                found += [(text, reading._replace(context=context)) for context in contexts]
            except InputError as error:
                found.append((text, Reading(self, None, (), error.problem)))
        return found

    def _spelled_outputs(
        self, bases: Sequence[Form], contexts: Sequence[Context], statistic: str
    ) -> list[list[Output]]:
        """`outputs_in`, with each copy, truncation or template carried out."""
        found = self.outputs_in(bases, contexts, statistic)
        if not self._operations:
            return found
        spelled = self._operations.spelled_out
        return [
            [o._replace(derived=form) for o in outputs if (form := spelled(base, o.derived))]
            for base, outputs in zip(bases, found, strict=True)
        ]

    def _derives(self, base: Form, form: Form, context: Context) -> bool:
        (outputs,) = self._spelled_outputs([base], [context], self.statistics[0])
        return any(output.derived == form for output in outputs)

    @cached_property
    def _operations(self) -> Operations:
        return Operations(list(self.alphabet.values), self.alphabet.is_vowel)


class ContextModel(PairModel):
    """A pair model that learns all the cells at once, and takes cues."""

    takes_contexts = learns_doubling = True

    def fit(
        self,
        data: Any,
        features: Any = None,
        illicit: Any = None,
        encoding: str | None = None,
        cue: str | Iterable[str] = (),
    ) -> Self:
        """`cue` names one or more further columns of the data, such as a gender."""
        return self._fit(data, features, illicit, encoding, [cue] if isinstance(cue, str) else cue)
