"""Numba kernels, compiled once and kept in the user's cache."""

import hashlib
import inspect
import logging
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

import morphgram
from corpora_tools.files import cache_dir
from morphgram.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
# Numba's annotations lack the options that are used here.
_njit: Any = numba.njit
_sources: dict[str, set[str]] = {}


def kernel(function: Function) -> Function:
    """Compiles a function that may allocate arrays."""
    return _compile(function)


def lean_kernel(function: Function) -> Function:
    """Compiles a function that allocates nothing, and so needs no reference counting.

    Counting references to each array of a named tuple, on each call, would cost more than the
    work in the inner loops.
    """
    return _compile(function, _nrt=False)


def inner_kernel(function: Function, **options: bool) -> Function:
    """A lean kernel that only other kernels call, which halves the time to compile it."""
    compiler = _njit(_nrt=False, no_cpython_wrapper=True, **_OPTIONS, **options)
    _watch(function)
    return cast(Function, compiler(function))


def inlined_kernel(function: Function) -> Function:
    """An inner kernel whose many arrays would take longer to pass than its work does."""
    return inner_kernel(function, forceinline=True)


def bound(function: Any, *fixed: Any) -> Callable[..., Any]:
    """A kernel with its first arguments fixed. The rest must be contiguous int32 vectors.

    Numba then need not work out the arguments' types on each call.
    """
    rest = len(inspect.signature(function.py_func).parameters) - len(fixed)
    types = (*map(numba.typeof, fixed), *[numba.int32[::1]] * rest)
    return partial(function.compile(types), *fixed)


def _watch(function: Callable[..., Any]) -> set[str]:
    """The source files of a kernel and of all the kernels that its module imports."""
    sources = _sources.setdefault(function.__module__, {inspect.getfile(function)})
    for value in function.__globals__.values():
        if isinstance(value, numba.core.dispatcher.Dispatcher):
            sources |= _sources.get(value.py_func.__module__, set())
    return sources


def _compile(function: Function, **options: bool) -> Function:
    # The folder is named after the code of every kernel that this one may call, so none is stale.
    folder = cache_dir() / "kernels" / _digest(frozenset(_watch(function)))
    dispatcher = _njit(**_OPTIONS, **options)(function)
    dispatcher._cache = KernelCache(folder, function.__name__)
    return cast(Function, dispatcher)


@cache
def _digest(sources: frozenset[str]) -> str:
    code = b"".join(Path(source).read_bytes() for source in sorted(sources))
    # The version stands for the constants that kernels take from other modules.
    return hashlib.sha256(morphgram.__version__.encode() + code).hexdigest()[:16]


class _FirstRunNotice(event.Listener):
    given = False

    def on_start(self, started: event.Event) -> None:
        if not self.given and started.data["dispatcher"].py_func.__module__ in _sources:
            self.given = True
            logging.getLogger(__name__).info("First run: compiling. Later runs use the cache.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _FirstRunNotice())
