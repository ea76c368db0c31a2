"""Spreads work over processes, or over a cluster, through joblib; and shows its progress.

Work is always cut up in the same way and gathered in order, so no result depends on `jobs`.
"""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeVar

from corpora_tools.errors import MorphgramError, OptionError
from corpora_tools.io import interrupts
from corpora_tools.io.progress import with_progress as with_progress
from corpora_tools.readers.given import given_words
from morphgram.arrays.table import Table

if TYPE_CHECKING:
    from morphgram.models.base import Model

Result = TypeVar("Result")

BATCH_SIZE = 20_000
# For more words than this, it is not worth trying the kernels as plain Python.
_MOST_INTERPRETED = 100


def run(
    function: Callable[..., Result], tasks: Iterable[tuple[Any, ...]], jobs: int | None = None
) -> Iterator[Result]:
    """`function(*task)` for each task, in order.

    `jobs` is the number of workers, and -1 is one for each core. None is one worker, or what an
    enclosing `joblib.parallel_config` says.
    """
    if jobs is not None and (not isinstance(jobs, Integral) or jobs == 0):
        raise OptionError(f"jobs must be a number of workers, or -1 for every core; got {jobs!r}")
    # Nobody can have configured joblib without importing it, which takes a while.
    if jobs != 1 and (jobs is not None or "joblib" in sys.modules):
        import joblib

        rest = iter(tasks)
        first = list(islice(rest, 2))
        tasks = chain(first, rest)
        if len(first) > 1 and joblib.effective_n_jobs(jobs) > 1:
            # A memory-mapped array is read-only, for which the kernels would be compiled anew.
            workers = joblib.Parallel(jobs, return_as="generator", batch_size=1, max_nbytes=None)
            # Workers outlive this call. They leave Ctrl-C to us, so we must live to stop them.
            interrupts.raise_from_now_on()
            with interrupts.ignored():
                results = workers(joblib.delayed(function)(*task) for task in tasks)
            return _stoppable(results)
    return (function(*task) for task in tasks)


def _stoppable(results: Generator[Result, None, None]) -> Iterator[Result]:
    """joblib warns of cancelled tasks when its reader stops early, as `head` does."""
    from concurrent.futures import BrokenExecutor

    try:
        for result in results:  # noqa: UP028 (`yield from` would close it, with the warning)
            yield result
    except BrokenExecutor as error:
        raise MorphgramError("a worker died, perhaps out of memory: try fewer jobs") from error
    finally:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            results.close()


def batches(words: Iterable[Any], rows_per_word: int = 1) -> Iterator[list[Any]]:
    """The words in lists of a fixed size. There is always a first one."""
    stream, size = iter(words), max(1, BATCH_SIZE // max(1, rows_per_word))
    first = list(islice(stream, size))
    if len(first) > _MOST_INTERPRETED:
        from morphgram.arrays.kernels import compile_from_now_on

        compile_from_now_on()
    return chain([first], iter(lambda: list(islice(stream, size)), []))


def tables(
    function: Callable[..., Table],
    word_batches: Iterable[list[Any]],
    models: Model | Sequence[Model],
    jobs: int | None = None,
    **settings: Any,
) -> Iterator[Table]:
    """`function(batch, models, **settings)` for each batch. One model may be given as itself."""
    parcel = _Parcel(models)
    each = models if isinstance(models, Sequence) else [models]
    if any(hasattr(model, "stays_in_process") for model in each):
        jobs = 1
    total = len(word_batches) if isinstance(word_batches, Sequence) else None
    tasks = ((function, batch, parcel, settings) for batch in word_batches)
    return with_progress(run(_tabulate, tasks, jobs), "batches", total)


def table(
    function: Callable[..., Table],
    words: Any,
    models: Model | Sequence[Model],
    jobs: int | None = None,
    **settings: Any,
) -> Table:
    """`tables`, from one word or many to one table."""
    parts = list(batches(given_words(words)))
    if len(parts) == 1 and jobs is None:
        return function(parts[0], models, **settings)
    found = list(tables(function, parts, models, jobs, **settings))
    return {name: _joined([part[name] for part in found]) for name in found[0]}


def _joined(columns: list[Any]) -> Any:
    import numpy as np

    if all(isinstance(column, np.ndarray) for column in columns):
        return np.concatenate(columns)
    return list(chain.from_iterable(columns))


def _tabulate(
    function: Callable[..., Table], batch: list[Any], parcel: _Parcel, settings: dict[str, Any]
) -> Table:
    return function(batch, parcel.models, **settings)


class _Parcel:
    """Models, which travel to a worker as the bytes of their files and are opened there once."""

    def __init__(self, models: Model | Sequence[Model]) -> None:
        self.models = models

    @cached_property
    def _files(self) -> tuple[tuple[str, bytes, Any], ...]:
        models = self.models if isinstance(self.models, Sequence) else [self.models]
        return tuple(
            (model.name, model.to_bytes(), getattr(model, "find_analyst", None)) for model in models
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self._files, isinstance(self.models, Sequence))


@lru_cache(maxsize=2)
def _unpack(files: tuple[tuple[str, bytes, Any], ...], is_list: bool) -> _Parcel:
    from morphgram.models.registry import from_bytes

    models: list[Any] = [from_bytes(content) for _, content, _ in files]
    for model, (name, _, find_analyst) in zip(models, files, strict=True):
        model.name, model.find_analyst = name, find_analyst
    parcel = _Parcel(models if is_list else models[0])
    parcel._files = files
    return parcel
