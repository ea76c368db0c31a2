"""How a pair model reads what it is asked: the same way by every entrance."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

from corpora_tools.errors import InputError, OptionError
from corpora_tools.io.files import collector_paused
from morphgram.arrays.checks import check_type
from morphgram.models.base import Model
from morphgram.models.contexts import NO_CONTEXT, Context, Contexts
from morphgram.models.pair_data import at_record
from morphgram.phonology import Alphabet, Form, Written, english, stress
from morphgram.phonology.breaks import Breaks
from morphgram.phonology.format_1 import Format1Alphabet, restored_alphabet
from morphgram.phonology.operations import is_marker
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
    context: Context = NO_CONTEXT


class FormReader(Model):
    """The part of `PairModel` that turns text into segments."""

    # Whether `learn` takes all the cells at once, with any cues, and so can compose new cells.
    takes_contexts: ClassVar[bool] = False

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
    def breaks(self) -> Breaks:
        return Breaks(*vars(self).get("breaks_", ({}, {}, 0)))

    @cached_property
    def cells_and_cues(self) -> Contexts:
        return Contexts(*vars(self).get("cells_and_cues_", ([], False, {})))

    def summary(self) -> dict[str, Any]:
        alphabet, contexts = self.alphabet, self.cells_and_cues
        facts = {"segments": alphabet.writing, "features": alphabet.source, "case": alphabet.case}
        found = {
            "cells": len(contexts.cells),
            "cue": " ".join(contexts.cues),
            "operations": " ".join(list(filter(is_marker, alphabet.values))[:10]),
        }
        return super().summary() | facts | {name: value for name, value in found.items() if value}

    def check_state(self) -> None:
        self.alphabet.check()
        self.breaks.check()
        self.cells_and_cues.check()
        check_type(vars(self).get("stressed_", []), list[str])
        check_type(vars(self).get("exact_", set()), set[str])
        if self.spoken:
            self.spoken.check_state()

    def check_asked(
        self, records: Sequence[Any], cell: str | None, cue: Mapping[str, str] | None
    ) -> None:
        """Refuses a cell or a cue that the model lacks, and tells of a cue that is not given."""
        if cell and not self.cells_and_cues.cells:
            raise OptionError(f"{self.name} was not trained on paradigms, so it has no cells")
        self.cells_and_cues.check_cues(records, cue or {})
        self.contexts_of(None, cell, cue)

    def contexts_of(
        self, record: Any, cell: str | None = None, cue: Mapping[str, str] | None = None
    ) -> list[Context]:
        """Those that a row asks for. `cell` and `cue` serve where it has none of its own."""
        return self.cells_and_cues.asked(record, cell, cue or {}, self.takes_contexts)

    def context_of(self, *asked: Any) -> Context:
        """`contexts_of`, where there must be only one."""
        first, *others = self.contexts_of(*asked)
        if others:
            shown = "  ".join(str(context.cell) for context in (first, *others[:4]))
            raise InputError(f"name one of the {len(others) + 1:,} possible cells, such as {shown}")
        return first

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
        if not (isinstance(text, str) and isinstance(partner, str)):
            raise InputError(f"a form must be text; got {partner if _is_text(text) else text!r}")
        if self.spoken is None:
            is_exact = "exact_" in vars(self) and (self._is_exact(text) or self._is_exact(partner))
            return self, self.alphabet.read(text, is_exact)
        forms = [text, partner] if partner else [text]
        is_implied = sound and not any(map(english.is_spelling, forms))
        if is_implied or any(map(english.is_transcription, forms)):
            return self.spoken, english.read_transcription(text, self.spoken.alphabet)
        return self, english.read_spelling(text, self.alphabet)

    def read_base(self, text: str) -> tuple[Self, Written]:
        """`read`, with the stress marked as in the training bases."""
        (reading,) = self.read_bases([text], False)
        if reading.base is None:
            raise InputError(reading.note or "")
        return reading.model, reading.base

    def read_bases(self, texts: Sequence[Any], sound: bool) -> list[Reading]:
        readings = []
        for text in texts:
            try:
                readings.append(self._reading(text, None, sound, NO_CONTEXT))
            except InputError as error:
                readings.append(Reading(self, None, (), error.problem))
        _report_stress(texts, readings)
        return readings

    @collector_paused()
    def read_pairs(
        self,
        pairs: Sequence[Any],
        sound: bool | None = None,
        strict: bool = True,
        cell: str | None = None,
        cue: Mapping[str, str] | None = None,
    ) -> list[Reading]:
        """Unless `sound` says how their file is written, the pairs are taken to be all of it.

        If `strict`, a pair that cannot be read is an error.
        """
        if sound is None:
            sound = self.is_in_sound((pair.base, pair.derived or "") for pair in pairs)
        if has_contexts := self.cells_and_cues or cell or cue:
            self.check_asked(pairs, cell, cue)
        readings = []
        for pair in pairs:
            try:
                context = self.context_of(pair, cell, cue) if has_contexts else NO_CONTEXT
                readings.append(self._reading(pair.base, pair.derived or "", sound, context))
            except InputError as error:
                if strict:
                    raise at_record(error, pair) from None
                readings.append(Reading(self, None, (), error.problem))
        _report_stress([pair.base for pair in pairs], readings)
        return readings

    def _reading(self, text: str, derived: str | None, sound: bool, context: Context) -> Reading:
        model, base = self.read(text, derived or "", sound)
        forms = [] if derived is None else [self.read(derived, text, sound)[1].segments]
        if "stressed_" not in vars(model):
            return Reading(model, base, forms, None, False, context)
        stressed = model._stress.supply(base.segments)
        is_changed = stressed != base.segments
        # A form that the model lists is taken as it is typed. Format 1 takes every form so.
        if forms and (is_changed or not isinstance(model.alphabet, Format1Alphabet)):
            others = stress.stressings(model._stress.moved(forms[0]), stressed)
            if is_changed or (others != forms and not model._derives(stressed, forms[0], context)):
                forms = others
        if is_changed:
            base = base._replace(segments=stressed, pieces=base.pieces_of(stressed))
        return Reading(model, base, forms, None, is_changed, context)

    def _derives(self, base: Form, form: Form, context: Context) -> bool:
        raise NotImplementedError

    def _is_exact(self, text: str) -> bool:
        form = self.alphabet.plain(self.alphabet.typed(text)[1], capitals=True)
        return form.replace(self.alphabet.separator_of(form), "") in self.exact_

    @cached_property
    def _stress(self) -> stress.Stress:
        return stress.Stress([base.split("\t") for base in self.stressed_], self.alphabet)


def _is_text(form: Any) -> bool:
    return isinstance(form, str)


def _report_stress(texts: Sequence[str], readings: Sequence[Reading]) -> None:
    supplied = {
        text: reading.base.joined(reading.base.pieces)
        for text, reading in zip(texts, readings, strict=True)
        if reading.is_restressed and reading.base
    }
    if supplied:
        shown = ", ".join(f"{typed} as {read}" for typed, read in list(supplied.items())[:5])
        log.warning(
            "Stress is marked as in the training bases, and guessed from them where it is missing: "
            "read %s%s.",
            shown,
            f", and {len(supplied) - 5:,} more" * (len(supplied) > 5),
        )
