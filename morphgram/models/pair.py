"""Pair models: fitted on paired forms, they give scored outputs for a base."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

import corpora_tools
from corpora_tools.errors import InputError, ModelError, OptionError, require_choice
from corpora_tools.io.files import collector_paused
from corpora_tools.training_data import PairInputs, pair_inputs
from morphgram.arrays.table import Table, from_rows, to_frame
from morphgram.models.base import Model, option
from morphgram.models.protocols import Evidenced
from morphgram.models.results import Output
from morphgram.phonology import Alphabet, Form, Written, english, stress
from morphgram.phonology.alphabet import BUILT_IN

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["base", "derived", "score", "rule", "scope", "hits"]

log = logging.getLogger(__name__)


class PairData(NamedTuple):
    """The training rows, column by column. A form is a tuple of segments."""

    bases: list[Form]
    derived: list[Form]
    # NaN where a row has none.
    frequencies: np.ndarray
    tags: list[str | None]
    illicit: list[Form]


class _Row(NamedTuple):
    """An output, the model that gave it, and its forms as the user writes them."""

    model: Any
    base: str
    derived: str | None
    output: Output


class PairModel(Model):
    """A subclass writes `learn`, and either `outputs` or, for speed, `batch_outputs`.

    One that can score any form, and not only those that it proposes, also writes `judge`.
    """

    # The scores on offer. The first is the default.
    statistics: ClassVar[tuple[str, ...]] = ("score",)

    segments: Literal["auto", "spaced", "solid"] = option(
        "auto", "Whether spaces separate the segments of a form."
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

        `features` is a table or its file, or "ipa", "letters" or "none"; by default it is the
        `.fea` file beside a `.in` file, or else IPA and spelling are told apart. `illicit` is a
        file or a list of sequences.
        """
        inputs = pair_inputs(data, features, illicit, encoding, BUILT_IN)
        pairs = inputs.pairs
        texts = [pair.base for pair in pairs] + [pair.derived for pair in pairs]
        alphabet = Alphabet.of(texts, inputs.features, self.segments)
        training = PairData(
            [_placed(pair, alphabet.split, pair.base) for pair in pairs],
            [_placed(pair, alphabet.split, pair.derived) for pair in pairs],
            np.array([pair.frequency for pair in pairs], float),
            [pair.tag for pair in pairs],
            [alphabet.read(sequence).segments for sequence in self.illicit_of(inputs)],
        )
        self.start_fitting(data, len(pairs))
        self.alphabet_ = alphabet.state()
        self.remember_stress(training.bases)
        self.learn(training)
        return self

    def illicit_of(self, inputs: PairInputs) -> Sequence[str]:
        """The illicit sequences that this model learns from."""
        return inputs.illicit

    def add_spoken(self, model: Self) -> None:
        """Keeps a model of sound within this one, to answer for forms that are transcriptions."""
        self.spoken_ = model.learned_state()

    def remember_stress(self, bases: Sequence[Form]) -> None:
        """Keeps the training bases if they mark stress, to supply the mark where it is left out."""
        phonetic = self.alphabet.source in ("ipa", "table")
        if phonetic and stress.is_mostly_stressed(bases, self.alphabet.values):
            self.stressed_ = sorted({"\t".join(base) for base in bases})

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet(**self.alphabet_)

    @cached_property
    def spoken(self) -> Self | None:
        """The model that `add_spoken` kept, if any. This one is then the model of spelling."""
        return self.restore(self.settings, self.spoken_) if "spoken_" in vars(self) else None

    def wug(
        self, bases: str | Iterable[str], k: int | None = None, statistic: str | None = None
    ) -> pd.DataFrame:
        """The `k` best outputs for each base, best first; by default, all of them.

        A base from which nothing is derived has one row, with no derived form and a score of 0.
        """
        return to_frame(self.wug_table(bases, k, statistic))

    def score_pairs(self, pairs: Any, statistic: str | None = None) -> pd.DataFrame:
        """The score of each derived form for its base: 0 where nothing derives it.

        `pairs` is a file, a DataFrame, tuples, or records with a `base` and a `derived`.
        """
        return to_frame(self.pair_table(pairs, statistic))

    @collector_paused()
    def wug_table(
        self,
        bases: str | Iterable[str],
        k: int | None = None,
        statistic: str | None = None,
        words: int | None = None,
    ) -> Table:
        """`wug`, as plain columns. With `words`, it lists so much evidence on each side."""
        statistic = self.chosen_statistic(statistic)
        if k is not None and k < 1:
            raise OptionError(f"k must be at least 1; got {k}")
        texts = [bases] if isinstance(bases, str) else list(bases)
        read = self.read_bases(texts)
        rows: dict[str, list[_Row]] = {}
        for model in dict.fromkeys(model for model, _ in read.values()):
            own = {text: written for text, (reader, written) in read.items() if reader is model}
            found = model.batch_outputs([written.segments for written in own.values()], statistic)
            for (text, written), outputs in zip(own.items(), found, strict=True):
                rows[text] = [
                    _Row(model, text, written.write(output.derived), output)
                    for output in _ranked(outputs)[:k]
                ] or [_Row(model, text, None, Output((), 0.0))]
        return self._table([row for text in texts for row in rows[text]], words)

    @collector_paused()
    def pair_table(
        self, pairs: Any, statistic: str | None = None, words: int | None = None
    ) -> Table:
        statistic = self.chosen_statistic(statistic)
        if not (isinstance(pairs, list) and all(hasattr(pair, "derived") for pair in pairs)):
            pairs = corpora_tools.read_pairs(pairs)
        groups: dict[PairModel, list[tuple[int, Form, Form]]] = {}
        supplied: dict[str, str] = {}
        for index, pair in enumerate(pairs):
            model, base = _placed(pair, self.read, pair.base, pair.derived)
            _, form = _placed(pair, self.read, pair.derived, pair.base)
            stressed, forms = model._stressed(pair.base, base, supplied).segments, [form.segments]
            if stressed != base.segments:
                forms = stress.stressings(model._stress.moved(form.segments), stressed)
            groups.setdefault(model, []).extend((index, stressed, each) for each in forms)
        _report_stress(supplied)
        rows: dict[int, _Row] = {}
        for model, group in groups.items():
            indices, bases, derived = zip(*group, strict=True)
            for index, output in zip(indices, model.judge(bases, derived, statistic), strict=True):
                if index not in rows or not output.score <= rows[index].output.score:
                    rows[index] = _Row(model, pairs[index].base, pairs[index].derived, output)
        return self._table([rows[index] for index in range(len(pairs))], words)

    def read(self, text: str, partner: str = "") -> tuple[Self, Written]:
        """The segments of a form, and the model that they are for: this one, or `spoken`.

        `partner`, the other form of a pair, may show that both are IPA.
        """
        if not isinstance(text, str):
            raise InputError(f"a form must be text; got {text!r}")
        if self.spoken is None:
            return self, self.alphabet.read(text)
        if english.is_transcription(text) or english.is_transcription(str(partner)):
            return self.spoken, english.read_transcription(text, self.spoken.alphabet)
        return self, english.read_spelling(text, self.alphabet)

    def read_bases(self, texts: Iterable[str]) -> dict[str, tuple[Self, Written]]:
        """`read` of each distinct base, with its stress marked as in the training bases."""
        read: dict[str, tuple[Self, Written]] = {}
        supplied: dict[str, str] = {}
        for text in dict.fromkeys(texts):
            model, written = self.read(text)
            read[text] = model, model._stressed(text, written, supplied)
        _report_stress(supplied)
        return read

    def chosen_statistic(self, statistic: str | None) -> str:
        if statistic is None:
            return self.statistics[0]
        require_choice(f"the statistic for {self.kind}", statistic, self.statistics)
        return statistic

    def summary(self) -> dict[str, Any]:
        written = "spaced" if self.alphabet.spaced else "solid"
        return super().summary() | {"segments": written, "features": self.alphabet.source}

    def check_state(self) -> None:
        self.alphabet.check()
        if not all(isinstance(base, str) for base in vars(self).get("stressed_", ())):
            raise ValueError("not a list of forms")
        if self.spoken:
            self.spoken.check_state()

    def __getstate__(self) -> dict[str, Any]:
        """Copies and pickles leave the caches behind."""
        return self.settings | self.learned_state() | {"name": self.name}

    def _stressed(self, text: str, base: Written, supplied: dict[str, str]) -> Written:
        """The base stressed as training bases are. Any change is noted in `supplied`."""
        if "stressed_" in vars(self):
            form = self._stress.supply(base.segments)
            if form != base.segments:
                base = base._replace(segments=form, pieces=form)
                supplied[text] = base.write(form)
        return base

    @cached_property
    def _stress(self) -> stress.Stress:
        return stress.Stress([base.split("\t") for base in self.stressed_])

    def _table(self, rows: list[_Row], words: int | None) -> Table:
        table = from_rows(COLUMNS, [(row.base, row.derived, *row.output[1:]) for row in rows])
        table["score"] = scores = np.array(table["score"], float)
        for index in np.flatnonzero(~((scores >= 0) & (scores < math.inf))):
            base, derived, score = rows[index].base, rows[index].derived, scores[index]
            raise ModelError(
                f"{self.kind} scored {base!r} -> {derived!r} as {score}, but a pair model's "
                "scores must be finite and never negative"
            )
        return table if words is None else table | self._evidence(rows, words)

    def _evidence(self, rows: list[_Row], words: int) -> Table:
        if not isinstance(self, Evidenced):
            raise ModelError(f"a model of kind {self.kind} has no rules with words to list")
        if words < 1:
            raise OptionError(f"the number of words must be at least 1; got {words}")
        found = {
            model: iter(model.evidence([row.output for row in rows if row.model is model], words))
            for model in {row.model for row in rows}
        }
        return from_rows(["support", "exceptions"], [next(found[row.model]) for row in rows])


def _ranked(outputs: Iterable[Output]) -> list[Output]:
    """The best output for each form, best first. Ties keep their order."""
    best: dict[Form, Output] = {}
    for output in sorted(outputs, key=lambda output: -output.score):
        best.setdefault(output.derived, output)
    return list(best.values())


def _report_stress(supplied: dict[str, str]) -> None:
    if supplied:
        shown = ", ".join(f"{typed} as {read}" for typed, read in list(supplied.items())[:5])
        log.warning(
            "Stress is marked as in the training bases, and guessed from them where it is missing: "
            "read %s%s.",
            shown,
            f", and {len(supplied) - 5:,} more" * (len(supplied) > 5),
        )


def _placed(record: Any, read: Callable[..., Any], *texts: str) -> Any:
    try:
        return read(*texts)
    except InputError as error:
        raise error.at(getattr(record, "source", None), getattr(record, "line", None)) from None
