"""A study's random effects, from terms in the notation of lme4: (1|word) + (0+score|subject)."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_tools.errors import InputError, OptionError
from corpora_tools.io.cells import as_text
from corpora_tools.io.columns import column_key
from corpora_tools.io.numerals import is_missing
from morphgram.evaluation.labels import templates
from morphgram.evaluation.laplace import Term
from morphgram.evaluation.mixed import INTERCEPT
from morphgram.evaluation.predictors import covariate_columns
from morphgram.evaluation.study import Study

SCORE = "score"
DEFAULT = "(1|subject) + (1|word) + (0+score|subject) + (1|order) + (1|template)"
NAMED = {"paper": "(1|subject) + (1|word) + (1|order)", "none": ""}
MAX_COLUMNS = 20

_TERM = re.compile(r"\(([^()|]+)(\|\|?)([^()|]+)\)")


class Written(NamedTuple):
    """A term before it meets the data. An intercept comes first among the columns."""

    columns: tuple[str, ...]
    factor: str

    def __str__(self) -> str:
        columns = self.columns if INTERCEPT in self.columns else ("0", *self.columns)
        return f"({'+'.join(columns)}|{self.factor})"


def parse_terms(text: str) -> list[Written]:
    """With || and / written out as lme4 does."""
    if _TERM.sub("", text[:2000]).strip("+ \n") or len(text) > 2000:
        raise OptionError(
            f"cannot read the random effects {text[:200]!r}. Write terms such as (1|word) + "
            f"(1+score|subject), or one of {', '.join(NAMED)}; fixed effects go to --covariate"
        )
    terms = []
    for left, bars, right in _TERM.findall(text):
        names = [_name(name) for name in re.sub(r"-\s*1\b", "+0", left).split("+") if name.strip()]
        slopes = dict.fromkeys(name for name in names if name not in ("0", INTERCEPT))
        columns = (*[INTERCEPT] * ("0" not in names), *slopes)
        nested = [":".join(map(_name, part.split(":"))) for part in right.split("/")]
        if not columns or any(re.search(r"[*:]", slope) for slope in slopes):
            raise OptionError(
                f"in ({left}|{right}), name each effect's column, with + between them"
            )
        for depth in range(len(nested)):
            parts = [columns] if bars == "|" else [(column,) for column in columns]
            terms += [Written(part, ":".join(nested[: depth + 1])) for part in parts]
    counts = Counter((column, term.factor) for term in terms for column in term.columns)
    if twice := [effect for effect, count in counts.items() if count > 1]:
        raise OptionError(
            "the random effects have ({}|{}) twice; a term has an intercept unless it starts with "
            "0+".format(*twice[0])
        )
    return terms


def _name(text: str) -> str:
    name = text.strip().strip("`")
    own = name.lower() in (SCORE, "subject", "word", "order", "template")
    return name.lower() if own else name


class Formula:
    """The terms that a study can estimate. `score` stands for whichever scores a fit has."""

    def __init__(self, study: Study, text: str | None) -> None:
        self.study, self.codes = study, {}
        written = parse_terms(DEFAULT if text is None else NAMED.get(text.strip().lower(), text))
        is_users = text is not None and text.strip().lower() not in NAMED
        words, trials = len(study.words), len(study.trials)
        if words < 3 or (study.has_subjects and words == trials):
            needs = "a mixed model needs three words or more, and more than one rating of some"
            raise InputError(needs, study.records[0].source)
        for factor in dict.fromkeys(term.factor for term in written):
            codes = self._codes(factor)
            if codes is None and is_users and factor != "order":
                raise OptionError(f"the random effects name `{factor}`, which the data lack")
            if codes is None:
                self._note_absent(factor)
            elif (problem := self._problem(factor, codes)) is None:
                self.codes[factor] = codes
            elif is_users and factor != "order":
                raise OptionError(f"`{factor}` can have no random effects: {problem}")
            elif study.has_subjects:
                study.note(f"The fits have no random effects for `{factor}`: {problem}.")
        self.written = [term for term in written if term.factor in self.codes]
        names = {name for term in self.written for name in term.columns} - {INTERCEPT, SCORE}
        self.slopes = {name: covariate_columns(study, [name]) for name in sorted(names)}
        self.slopes[INTERCEPT] = pd.DataFrame({INTERCEPT: np.ones(trials)})
        self._check_slopes()

    def text(self, scores: Sequence[str]) -> list[str]:
        return list(map(str, self._with(scores)))

    def terms(self, scores: Mapping[str, np.ndarray]) -> list[Term]:
        """The terms of a fit that has these scores, each of which is centred and scaled."""
        values = {name: {c: v.to_numpy() for c, v in t.items()} for name, t in self.slopes.items()}
        values |= {name: {name: (x - x.mean()) / x.std(ddof=1)} for name, x in scores.items()}
        return [
            Term(factor, self.codes[factor], {c: v for n in names for c, v in values[n].items()})
            for names, factor in self._with(list(scores))
        ]

    def _with(self, scores: Sequence[str]) -> list[Written]:
        terms = []
        for columns, factor in self.written:
            if columns == (SCORE,):
                terms += [Written((score,), factor) for score in scores]
            else:
                names = (each for name in columns for each in (scores if name == SCORE else [name]))
                terms.append(Written(tuple(names), factor))
        return terms

    def _check_slopes(self) -> None:
        widths = {name: table.shape[1] for name, table in self.slopes.items()}
        if sum(widths.get(name, 1) for term in self.written for name in term.columns) > MAX_COLUMNS:
            raise OptionError(f"the random effects have more than {MAX_COLUMNS} columns")
        for name, table in self.slopes.items():
            if name != INTERCEPT and (table.nunique() < 2).any():
                raise OptionError(f"`{name}` never varies, so it can have no random slopes")
            # Without an intercept, lme4 gives every level of a category an effect of its own.
            bare = [t for t in self.written if name in t.columns and INTERCEPT not in t.columns]
            if bare and list(table) != [name]:
                raise OptionError(f"`{name}` holds categories: write (1+{name}|{bare[0].factor})")

    def _codes(self, factor: str) -> np.ndarray | None:
        """Each trial's level, or None if the data have no such column."""
        study, trials = self.study, self.study.trials
        if ":" in factor:
            parts = list(map(self._codes, factor.split(":")))
            if any(part is None for part in parts):
                return None
            return np.unique(np.array(parts), axis=1, return_inverse=True)[1].ravel()
        if factor == "word":
            return study.word_codes
        if factor == "template":
            frames = templates(study)
            numbers = {frame: number for number, frame in enumerate(dict.fromkeys(frames.values()))}
            return (
                trials["word"].map({w: numbers[f] for w, f in frames.items()}).to_numpy()
                if frames
                else None
            )
        if factor in ("subject", "order"):
            cells = trials[factor]
        else:
            cells = pd.Series(study.require_column(factor)).map(as_text).str.casefold()
        codes, levels = pd.factorize(cells)
        gaps = [n for n, level in enumerate(levels) if is_missing(str(level))]
        lacking = np.isin(codes, [-1, *(gaps if factor == "order" else [])]) | (cells == "")
        if lacking.all():
            return None
        if lacking.any():
            record = study.records[lacking.argmax()]
            problem = f"this trial has no `{column_key(factor)}`, though others do"
            raise InputError(problem, record.source, record.line)
        return codes

    def _problem(self, factor: str, codes: np.ndarray) -> str | None:
        """Why a factor's variance cannot be estimated."""
        levels, words = codes.max() + 1, self.study.word_codes
        if levels == 1:
            return "it has only one level"
        if levels == len(codes) or (factor == "word" and not self.study.has_subjects):
            return "each trial has a level of its own"
        is_twin = factor in ("order", "template") and levels == words.max() + 1
        if is_twin and len(np.unique(codes * levels + words)) == levels:
            return "each word has a level of its own"
        return None

    def _note_absent(self, factor: str) -> None:
        study = self.study
        if factor == "order" and study.has_subjects:
            study.note("The trials have no `order`, so the fits have no intercepts for it.")
        if factor == "template" and not study.records[0].base and _share_affixes(study):
            study.note(
                "Many words seem to share affixes, but they have no `template` or `tree`. If their "
                "frames differ in appeal, p is too small: give either column in --items."
            )


def _share_affixes(study: Study) -> bool:
    """Whether most words end in the same three letters as two others do."""
    endings = Counter(word[-3:] for word in study.words["word"] if word.isalpha())
    return 2 * sum(count for count in endings.values() if count > 2) > len(study.words)
