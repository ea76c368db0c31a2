"""How a pair model reads what it is asked: the same way by every entrance."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self, cast

from corpora_tools.errors import InputError
from corpora_tools.io.files import collector_paused
from morphgram.models.base import Model
from morphgram.models.pair_data import placed
from morphgram.phonology import Alphabet, Form, Written, english, stress
from morphgram.phonology.format_1 import Format1Alphabet, restored_alphabet
from morphgram.phonology.reading import PHONETIC

log = logging.getLogger(__name__)


class Reading(NamedTuple):
    """A base or a pair, as a model has read it. One that cannot be read has only a `note`."""

    # The model that it is for: the one that was asked, or its `spoken`.
    model: Any
    base: Written | None
    # What the derived form may be, if its stress is in doubt.
    forms: Sequence[Form] = ()
    note: str | None = None
    is_restressed: bool = False


class FormReader(Model):
    """The part of `PairModel` that turns text into segments."""

    def add_spoken(self, model: Self) -> None:
        """Keeps a model of sound within this one, to answer for forms that are transcriptions."""
        self.spoken_ = model.learned_state()

    def remember_bases(self, bases: Sequence[Form]) -> None:
        """Keeps the training bases that later forms are read by.

        Those are all of them if they mark stress, to supply the mark where it is left out; and any
        that have kept their capitals, being other words than they would be without.
        """
        alphabet = self.alphabet
        if alphabet.source in PHONETIC and stress.is_mostly_stressed(bases, alphabet.values):
            self.stressed_ = sorted({"\t".join(base) for base in bases})
        capitals = {segment for segment in alphabet.values if segment != segment.lower()}
        if capitals and alphabet.case != "distinctive" and alphabet.source != "arpabet":
            self.exact_ = {"".join(base) for base in bases if not capitals.isdisjoint(base)}

    @cached_property
    def alphabet(self) -> Alphabet:
        return restored_alphabet(self.alphabet_)

    @cached_property
    def spoken(self) -> Self | None:
        """The model that `add_spoken` kept, if any. This one is then the model of spelling."""
        return self.restore(self.settings, self.spoken_) if "spoken_" in vars(self) else None

    def is_in_sound(self, rows: Iterable[Sequence[Any]]) -> bool:
        """Whether a file with these rows of forms is for `spoken`, even where a row hides it."""
        if self.spoken is None:
            return False
        return english.slashes_implied(
            [row for row in rows if all(map(_is_text, row)) and all(row)]
        )

    def read(self, text: str, partner: str = "", sound: bool = False) -> tuple[Self, Written]:
        """The segments of a form, and the model that they are for: this one, or `spoken`.

        `partner`, the other form of a pair, may show that both are IPA.
        """
        for form in (text, partner):
            if not _is_text(form):
                raise InputError(f"a form must be text; got {form!r}")
        if self.spoken is None:
            return self, self.alphabet.read(text, self._is_exact(text) or self._is_exact(partner))
        forms = [text, partner] if partner else [text]
        is_implied = sound and not any(map(english.is_spelling, forms))
        if is_implied or any(map(english.is_transcription, forms)):
            return self.spoken, english.read_transcription(text, self.spoken.alphabet)
        return self, english.read_spelling(text, self.alphabet)

    def read_base(self, text: str) -> tuple[Self, Written]:
        """`read`, with the stress marked as in the training bases."""
        model, base, *_ = self._read_rows([(text, None)], False, [None])[0]
        return model, cast(Written, base)

    @collector_paused()
    def read_pairs(
        self, pairs: Sequence[Any], sound: bool | None = None, strict: bool = True
    ) -> list[Reading]:
        """Unless `sound` says how their file is written, the pairs are taken to be all of it."""
        rows = [(pair.base, pair.derived or "") for pair in pairs]
        sound = self.is_in_sound(rows) if sound is None else sound
        return self._read_rows(rows, sound, pairs if strict else None)

    def _read_rows(
        self, rows: Sequence[tuple[Any, Any]], sound: bool, records: Sequence[Any] | None = None
    ) -> list[Reading]:
        """Bases, each with a derived form or None. With their `records`, any error is raised."""
        readings = []
        for index, row in enumerate(rows):
            try:
                readings.append(placed(records and records[index], self._reading, *row, sound))
            except InputError as error:
                if records:
                    raise
                readings.append(Reading(self, None, (), error.problem))
        _report_stress(
            {
                text: base.joined(base.pieces)
                for (text, _), (_, base, _, _, is_restressed) in zip(rows, readings, strict=True)
                if base and is_restressed
            }
        )
        return readings

    def _reading(self, text: str, derived: str | None, sound: bool) -> Reading:
        model, typed = self.read(text, derived or "", sound)
        forms = [] if derived is None else [self.read(derived, text, sound)[1].segments]
        if "stressed_" not in vars(model):
            return Reading(model, typed, forms)
        stressed = model._stress.supply(typed.segments)
        is_changed = stressed != typed.segments
        # A form that the model lists is taken as it is typed. Format 1 takes every form so.
        if forms and (is_changed or not isinstance(model.alphabet, Format1Alphabet)):
            others = stress.stressings(model._stress.moved(forms[0]), stressed)
            if is_changed or (others != forms and not model._derives(stressed, forms[0])):
                forms = others
        if not is_changed:
            return Reading(model, typed, forms)
        base = typed._replace(segments=stressed, pieces=typed.pieces_of(stressed))
        return Reading(model, base, forms, None, True)

    def _derives(self, base: Form, form: Form) -> bool:
        raise NotImplementedError

    def _is_exact(self, text: str) -> bool:
        if "exact_" not in vars(self):
            return False
        form = self.alphabet.plain(self.alphabet.typed(text)[1], capitals=True)
        return form.replace(self.alphabet.separator_of(form), "") in self.exact_

    @cached_property
    def _stress(self) -> stress.Stress:
        return stress.Stress([base.split("\t") for base in self.stressed_], self.alphabet)


def _is_text(form: Any) -> bool:
    return isinstance(form, str)


def _report_stress(supplied: dict[str, str]) -> None:
    if supplied:
        shown = ", ".join(f"{typed} as {read}" for typed, read in list(supplied.items())[:5])
        log.warning(
            "Stress is marked as in the training bases, and guessed from them where it is missing: "
            "read %s%s.",
            shown,
            f", and {len(supplied) - 5:,} more" * (len(supplied) > 5),
        )
