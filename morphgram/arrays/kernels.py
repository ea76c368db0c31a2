"""Numba kernels, compiled once and kept in the user's cache."""

import inspect
import logging
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from corpora_tools.io.files import cache_dir
from morphgram.arrays.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
# Numba's annotations lack the options that are used here.
_njit: Any = numba.njit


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


def _compile(function: Function, **options: bool) -> Function:
    dispatcher = _njit(**_OPTIONS, **options)(function)
    dispatcher._cache = KernelCache(cache_dir() / "kernels", function)
    return cast(Function, dispatcher)


class _FirstRunNotice(event.Listener):
    given = False

    def on_start(self, started: event.Event) -> None:
        if not self.given and isinstance(started.data["dispatcher"]._cache, KernelCache):
            self.given = True
            logging.getLogger(__name__).info("First run: compiling. Later runs use the cache.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _FirstRunNotice())
