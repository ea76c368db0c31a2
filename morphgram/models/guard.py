"""Stands between morphgram and a plug-in's code.

An exception there becomes a ModelError that names the plug-in and its line, and so does a result
that cannot be right, before it can turn into a published number.
"""

from __future__ import annotations

import functools
import inspect
import math
import os
import reprlib
import traceback
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from corpora_tools.errors import InputError, ModelError, MorphgramError
from corpora_tools.penn import parse_tree
from morphgram.models.results import Output, Parses, Step

# Room for rounding in a probability of exactly 1.
_SLACK = 1e-6


class _NonsenseError(Exception):
    def __init__(self, found: Any, wanted: str) -> None:
        super().__init__(f"returned {reprlib.repr(found)}, but {wanted}")


def guard_hooks(cls: type) -> None:
    """Wraps each hook that was written outside morphgram."""
    for name, vet in _HOOKS.items():
        method = inspect.getattr_static(cls, name, None)
        is_foreign = inspect.isfunction(method) and not method.__module__.startswith("morphgram.")
        if is_foreign and not hasattr(method, "is_guarded"):
            setattr(cls, name, _guarded(method, name, vet))


def _guarded(method: Any, name: str, vet: Callable[[Any, Any], Any]) -> Any:
    @functools.wraps(method)
    def guarded(self: Any, *arguments: Any, **keywords: Any) -> Any:
        given = arguments[0] if arguments else next(iter(keywords.values()), None)
        try:
            return vet(method(self, *arguments, **keywords), given)
        except (MorphgramError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            problem = error if isinstance(error, _NonsenseError) else _raised(error, method)
            kind = getattr(self, "kind", type(self).__name__)
            raise ModelError(f"the plug-in {kind!r} is broken: its {name} {problem}") from error

    vars(guarded)["is_guarded"] = True
    return guarded


def _raised(error: BaseException, method: Any) -> str:
    file = inspect.unwrap(method).__code__.co_filename
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == file]
    place = f" ({os.path.basename(file)}, line {lines[-1]})" if lines else ""
    return f"raised {error!r}{place}"


def _anything(found: Any, given: Any) -> Any:
    return found


def _fitted(found: Any, given: Any) -> Any:
    if "training_" not in getattr(found, "__dict__", ()):
        raise _NonsenseError(found, "it must call the inherited fit, and return the model")
    return found


def _logprob(found: Any, given: Any) -> float:
    if not (isinstance(found, Real) and float(found) <= _SLACK):
        raise _NonsenseError(found, "a log-probability is a number from -inf to 0")
    return float(found)


def _logprobs(found: Any, words: Any) -> np.ndarray:
    values = np.asarray(found)
    if values.shape != (len(words),) or values.dtype.kind not in "iuf":
        raise _NonsenseError(found, f"there must be {len(words)} log-probabilities")
    # The greatest is NaN if any is.
    _logprob(float(values.astype(float).max(initial=0)), words)
    return values.astype(float)


def _prefix_logprobs(found: Any, words: Any) -> np.ndarray:
    return _logprobs(found, found if _is_list(found) else words)


def _units(found: Any, words: Any) -> list[list[str]]:
    return [_strings(each, each) for each in _one_each(found, words)]


def _steps(found: Any, tree: Any) -> list[Step]:
    if not (_is_list(found) and len(found) and all(isinstance(step, Step) for step in found)):
        raise _NonsenseError(found, "it must give a list of Steps")
    return list(found)


def _text(found: Any, given: Any) -> str:
    return _strings([found], 1)[0]


def _strings(found: Any, given: Any) -> list[str]:
    size = given if isinstance(given, int) else len(given)
    if not _is_list(found, size) or not all(isinstance(each, str) for each in found):
        raise _NonsenseError(found, f"there must be {size} strings")
    return list(found)


def _parses(found: Any, words: Any) -> Any:
    if isinstance(found, Parses) and hasattr(found.tree, "nodes"):  # from a built-in parent
        found = found._replace(tree=list(found.tree))
    if not (isinstance(found, Parses) and all(_is_list(c, len(found.words)) for c in found)):
        raise _NonsenseError(found, "it must give Parses whose columns are equally long")
    owners, posterior = np.asarray(found.words, np.int64), np.asarray(found.posterior, float)
    if (np.diff([0, *owners, len(words) - 1]) < 0).any() and len(owners):
        raise _NonsenseError(found.words, "`words` must be indices into the batch, in order")
    if not ((posterior >= 0) & (posterior <= 1 + _SLACK)).all():
        raise _NonsenseError(found.posterior, "a posterior is a number from 0 to 1")
    for tree in _strings(found.tree, owners):
        try:
            parse_tree(tree)
        except InputError:
            raise _NonsenseError(tree, "a tree is written as (N (V teach) er)") from None
    _strings(found.morphemes, owners)
    logprob = _logprobs(found.logprob, owners)
    grammatical = np.asarray(found.grammatical, bool)
    return Parses(owners, found.tree, found.morphemes, logprob, posterior, grammatical)


def _outputs(found: Any, base: Any) -> list[Any]:
    wanted = "an output is a tuple of segments with a score that is finite and never negative"
    if isinstance(found, str | dict) or not hasattr(found, "__iter__"):
        raise _NonsenseError(found, "it must give a list of (form, score) pairs")
    outputs = []
    for each in found:
        if not (isinstance(each, tuple | list) and 2 <= len(each) <= len(Output._fields)):
            raise _NonsenseError(each, wanted)
        form, score, *reasons = each
        is_form = isinstance(form, tuple | list) and all(isinstance(s, str) for s in form)
        if not (is_form and isinstance(score, Real) and 0 <= float(score) < math.inf):
            raise _NonsenseError((form, score), wanted)
        outputs.append(Output(tuple(form), float(score), *reasons))
    return outputs


def _batch_outputs(found: Any, bases: Any) -> list[list[Any]]:
    return [_outputs(each, None) for each in _one_each(found, bases)]


def _judged(found: Any, bases: Any) -> list[Any]:
    return _outputs(_one_each(found, bases), None)


def _one_each(found: Any, bases: Any) -> Any:
    if not _is_list(found, len(bases)):
        raise _NonsenseError(found, f"there must be a result for each of the {len(bases)} given")
    return found


def _facts(found: Any, given: Any) -> dict[str, Any]:
    if not (isinstance(found, dict) and all(isinstance(name, str) for name in found)):
        raise _NonsenseError(found, "it must give a dict whose keys are strings")
    return found


def _table(found: Any, given: Any) -> dict[str, Any]:
    columns = list(_facts(found, given).values())
    if not all(_is_list(column) and len(column) == len(columns[0]) for column in columns):
        raise _NonsenseError(found, "a table is a dict of equally long lists")
    return found


def _is_list(value: Any, size: int | None = None) -> bool:
    return isinstance(value, list | tuple | np.ndarray) and size in (None, len(value))


# Each is given a hook's result and its first argument.
_HOOKS: dict[str, Callable[[Any, Any], Any]] = {
    "__post_init__": _anything,
    "fit": _fitted,
    "learn": _anything,
    "logprob": _logprob,
    "logprobs": _logprobs,
    "prefix_logprobs": _prefix_logprobs,
    "units": _units,
    "steps": _steps,
    "to_text": _text,
    "evidence": _one_each,
    "segment": _strings,
    "sample": _strings,
    "sample_trees": _anything,
    "parse_morphemes": _parses,
    "parse_spellings": _parses,
    "outputs": _outputs,
    "batch_outputs": _batch_outputs,
    "judge": _judged,
    "summary": _facts,
    "rule_table": _table,
}
