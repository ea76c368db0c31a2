"""Kernels: inner loops, written once, that run as plain Python or compiled by Numba.

Loading Numba takes longer than a few words take in Python, and compiling far longer. So a process
starts by interpreting its kernels. Once they have used up an allowance of steps, the call in hand
is undone and made again compiled, as all later ones are. The results are the same either way.
"""

from __future__ import annotations

import functools
import hashlib
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, TypeVar, cast

import numpy as np

from corpora_tools.io.files import cache_dir
from morphgram.arrays import interpreter

Function = TypeVar("Function", bound=Callable[..., Any])

# A step is a read or write of an array, and takes about a microsecond. The allowance is about the
# time to load Numba if the kernel is in the cache, and otherwise a tenth of the time to compile.
STEPS_IF_CACHED, STEPS_IF_NOT = 300_000, 2_000_000


class _Process:
    is_compiling = False
    steps = 0
    # Kernels may share scratch space, counting on one to end before another starts.
    lock = threading.RLock()


def compile_from_now_on() -> None:
    """For work that is known to be too large to interpret."""
    with _Process.lock:
        _Process.is_compiling = True


def kernel(function: Function) -> Function:
    """A function that may allocate arrays."""
    return cast(Function, Kernel(function))


def lean_kernel(function: Function) -> Function:
    """A function that allocates nothing, and so needs no reference counting.

    Counting references to each array of a named tuple, on each call, would cost more than the
    work in the inner loops.
    """
    return cast(Function, Kernel(function, allocates=False))


def inner_kernel(function: Function) -> Function:
    """A lean kernel that only other kernels call, which halves the time to compile it."""
    return cast(Function, Kernel(function, allocates=False, is_inner=True))


def inlined_kernel(function: Function) -> Function:
    """An inner kernel whose many arrays would take longer to pass than its work does."""
    return cast(Function, Kernel(function, allocates=False, is_inner=True, is_inlined=True))


class Kernel:
    def __init__(self, function: Any, **traits: bool) -> None:
        functools.update_wrapper(self, function)
        self.function, self.traits = function, traits

    def __reduce__(self) -> str:
        return self.function.__qualname__

    def __call__(self, *arguments: Any) -> Any:
        if not _Process.is_compiling:
            with _Process.lock:
                try:
                    if not _Process.is_compiling:
                        return self._interpret(arguments)
                except interpreter.GivenUpError:
                    _Process.is_compiling = True
        return self.compiled(*arguments)

    def _interpret(self, arguments: tuple[Any, ...]) -> Any:
        def allowance() -> int:
            return (STEPS_IF_CACHED if self.folder.exists() else STEPS_IF_NOT) - _Process.steps

        result, steps = interpreter.run(
            self.interpreted, arguments, STEPS_IF_CACHED - _Process.steps, allowance
        )
        _Process.steps += steps
        return result

    @functools.cached_property
    def interpreted(self) -> Callable[..., Any]:
        return self._twin("interpreted", lambda twin: twin, interpreter.stand_in)

    @functools.cached_property
    def compiled(self) -> Any:
        from morphgram.arrays.compiler import compiled

        return self._twin(
            "compiled", lambda twin: compiled(twin, lambda: self.folder, **self.traits)
        )

    def _twin(
        self, mode: str, wrap: Callable[[Any], Any], convert: Callable[[Any], Any] = lambda x: x
    ) -> Any:
        """The same function, but calling the other kernels' twins of this mode."""
        function, names = self.function, dict(self.function.__globals__)
        twin = FunctionType(function.__code__, names, function.__name__, function.__defaults__)
        twin.__qualname__ = function.__qualname__
        setattr(self, mode, wrap(twin))  # before the rest, as a kernel may call itself
        for name, value in self._globals():
            names[name] = getattr(value, mode) if isinstance(value, Kernel) else convert(value)
        return getattr(self, mode)

    def _globals(self) -> Iterator[tuple[str, Any]]:
        known = self.function.__globals__
        return ((name, known[name]) for name in _names(self.function.__code__) if name in known)

    @functools.cached_property
    def folder(self) -> Path:
        """Where its compiled forms are kept: named after all that goes into them."""
        ingredients = repr(sorted(set(self._ingredients(set()))))
        return cache_dir() / "kernels" / hashlib.sha256(ingredients.encode()).hexdigest()[:16]

    def _ingredients(self, visited: set[Kernel]) -> Iterator[str]:
        """Its source, the constants that it uses, and the same for the kernels that it calls."""
        visited.add(self)
        yield f"{self.function.__name__} {_source_hash(self.function.__code__.co_filename)}"
        for name, value in self._globals():
            label = f"{self.function.__module__}.{name}"
            if isinstance(value, Kernel):
                yield from () if value in visited else value._ingredients(visited)
            elif isinstance(value, np.ndarray):
                yield f"{label} = {value.dtype} {value.tolist()}"
            elif isinstance(value, int | float | str | tuple | np.generic | np.dtype | type):
                yield f"{label} = {getattr(value, '_fields', value)!r}"


def bound(function: Any, *fixed: Any) -> Callable[..., Any]:
    """A kernel with its first arguments fixed. The rest must be contiguous int32 vectors.

    Numba then need not work out the arguments' types on each call.
    """
    compiled: Callable[..., Any] | None = None

    def call(*rest: np.ndarray) -> Any:
        nonlocal compiled
        if compiled is None:
            if not _Process.is_compiling:
                return function(*fixed, *rest)
            from morphgram.arrays.compiler import specialised

            compiled = functools.partial(specialised(function.compiled, fixed, len(rest)), *fixed)
        return compiled(*rest)

    return call


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


@functools.cache
def _source_hash(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()
