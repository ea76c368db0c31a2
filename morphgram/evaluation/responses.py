"""What kind of response a study has, and whether its values keep to one scale."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from corpora_tools.errors import InputError, OptionError, require_choice
from corpora_tools.records import Rating

FAMILIES = ("gaussian", "binomial", "ordinal")
TRANSFORMS = ("z", "log", "none")
MAX_CATEGORIES = 30

_RANGE = re.compile(r"\s*(-?\d+(?:\.\d+)?)\s*(?:\.\.|-|–|:|to)\s*(-?\d+(?:\.\d+)?)\s*")
# Beside a point that was given this often, chance does not leave the next one unused.
_WELL_USED = 10
# More different values than this beyond a gap are answers, as on a slider that divides opinion.
_MOST_CODES = 4


class Scale(NamedTuple):
    limits: tuple[float, float] | None = None
    labels: Sequence[str] = ()


class Response(NamedTuple):
    family: str
    transform: str

    @property
    def name(self) -> str:
        """What is fitted, as a formula writes it."""
        return {"z": "z", "log": "log(response)", "none": "response"}[self.transform]

    @property
    def label(self) -> str:
        """What is fitted, as an axis names it."""
        labels = {"z": "rating (z-score)", "log": "log response", "none": "response"}
        return labels[self.transform]

    @property
    def units(self) -> str:
        """Those of a slope."""
        if self.family != "gaussian":
            return "log odds"
        return {"z": "z-scores", "log": "log units", "none": "the response's units"}[self.transform]


def read_scale(scale: Any) -> Scale:
    """From `1..7` or `bad,fair,good`; or from a pair of numbers or a list of labels."""
    if scale is None:
        return Scale()
    if isinstance(scale, str):
        ends = _RANGE.fullmatch(scale)
        scale = list(map(float, ends.groups())) if ends else scale.split(",")
    points = [str(point).strip() for point in scale]
    if len(points) > 1 and all(re.fullmatch(r"-?\d+(\.\d+)?", point) for point in points):
        if float(points[0]) < float(points[-1]):
            return Scale((float(points[0]), float(points[-1])))
        if len(points) == 2 and points[0] != points[1]:  # as where 1 is yes and 2 is no
            return Scale(None, [point.removesuffix(".0") for point in points])
    if len(points) < 2 or not all(points) or len(set(map(str.casefold, points))) < len(points):
        raise OptionError("a scale is a range, such as 1..7, or labels, such as bad,fair,good")
    return Scale(None, points)


def choose_response(
    values: np.ndarray, family: str | None, transform: str | None, has_subjects: bool
) -> Response:
    levels = np.unique(values)
    if family is None:
        family = "binomial" if levels.tolist() == [0, 1] and transform is None else "gaussian"
    require_choice("family", family, FAMILIES)
    if transform is None:
        transform = "z" if family == "gaussian" and has_subjects else "none"
    require_choice("transform", transform, TRANSFORMS)
    if family != "gaussian" and transform != "none":
        raise OptionError(f"the {family} family takes the responses as they are, with no transform")
    if transform == "z" and not has_subjects:
        raise OptionError("z-scores are within subject, and these ratings have no subjects")
    most = {"binomial": 2, "ordinal": MAX_CATEGORIES}.get(family, len(levels))
    if len(levels) > most:
        raise OptionError(
            f"the {family} family takes at most {most} different responses, and these have "
            f"{len(levels):,}, from {levels[0]:g} to {levels[-1]:g}"
        )
    return Response(family, transform)


def require_on_scale(
    values: np.ndarray, records: list[Rating], scale: Scale, is_logged: bool
) -> None:
    """Refuses values that must be codes or slips, such as -99. They would pass for strong ones."""
    if is_logged and (values <= 0).any():
        off, cause = values <= 0, "has no logarithm"
        advice = "or leave such trials out with --where"
    elif scale.limits:
        off = (values < scale.limits[0]) | (values > scale.limits[1])
        cause, advice = "is off the scale of {:g} to {:g}".format(*scale.limits), "or correct it"
    elif scale.labels:
        return
    else:
        off = _stray(values, is_logged)
        cause = f"lies apart from the others, {values[~off].min():g} to {values[~off].max():g}"
        advice = f"or if it is an answer, give --scale {values.min():g}..{values.max():g}"
    if not off.any():
        return
    first, value = records[off.argmax()], values[off][0]
    codes = np.unique(values[off])
    words = {records[row].word for row in np.flatnonzero(off)}
    if len(words) == 1 and len(codes) > 1:
        advice += f"; if {first.word} is a column but no word, give it to --ignore"
    missing = " ".join(f"--missing {code:g}" for code in (codes if len(codes) < 5 else [value]))
    raise InputError(
        f"the response {value:g} {cause} ({off.sum():,} such). If it stands for no answer, give "
        f"{missing}; {advice}",
        first.source,
        first.line,
    )


def _stray(values: np.ndarray, is_logged: bool) -> np.ndarray:
    """Which values lie beyond a gap that the rest of the data make implausible."""
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) < 3:
        return np.zeros(len(values), bool)
    places = np.log(levels) if is_logged else levels
    gaps = np.diff(places)
    is_whole = bool((levels == levels.round()).all()) and not is_logged
    step = np.quantile(gaps, 0.5, method="lower")

    # The scale grows outwards from the closest neighbours in the middle of the data.
    middle = np.arange(len(gaps))[len(gaps) // 4 : len(gaps) - len(gaps) // 4]
    weights = np.minimum(counts[:-1], counts[1:])[middle] / gaps[middle]
    low = int(middle[weights.argmax()])
    ends = [low, low + 1]

    def joins(edge: int, beyond: int) -> bool:
        gap, width = abs(places[beyond] - places[edge]), places[ends[1]] - places[ends[0]]
        outside = slice(beyond, None) if beyond > edge else slice(beyond + 1)
        if len(levels[outside]) > _MOST_CODES:
            return True
        is_run = is_whole and width == ends[1] - ends[0] and 3 <= width <= 10
        if is_run and gap > 1 and counts[edge] >= _WELL_USED:
            return False
        if gap <= 0.75 * width:
            return True
        if re.fullmatch(r"-\d+|9+8?", f"{levels[beyond]:g}") and gap > 5 * step:
            return False
        # One slow reaction is an outlier. A code recurs, and a slip passes the end of a scale.
        is_suspect = counts[outside].max() > 1 or counts[edge] > 2
        return not (is_suspect and gap >= 10 * gaps[ends[0] : ends[1]].max())

    while True:
        if ends[0] and joins(ends[0], ends[0] - 1):
            ends[0] -= 1
        elif ends[1] + 1 < len(levels) and joins(ends[1], ends[1] + 1):
            ends[1] += 1
        else:
            break
    # So is a lone negative number, such as -1 beside a slider that runs from 0 to 100.
    if levels[ends[0]] < 0 <= levels[ends[0] + 1] and levels[ends[1]] > 5:
        ends[0] += levels[ends[0]].is_integer()
    return (values < levels[ends[0]]) | (values > levels[ends[1]])


def looks_like_times(values: np.ndarray) -> bool:
    """Positive, finely graded and with a long upper tail."""
    is_skewed = ((values - values.mean()) ** 3).mean() > 0.7 * values.std() ** 3
    return bool(values.min() > 0 and is_skewed and len(np.unique(values)) > 101)
