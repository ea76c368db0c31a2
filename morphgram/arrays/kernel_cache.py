"""Keeps compiled kernels on disk. Whatever is wrong with the cache, the cost is only to compile.

Numba's own cache raises on a full disk or a damaged file, and numbers its files through an index
that two processes can race for. Here each compiled form has one file, named after what it is.
"""

import hashlib
import logging
import pickle
import sys
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path
from types import CodeType
from typing import Any

import numba
import numpy as np
from numba.core import caching, compiler, serialize
from numba.core.dispatcher import Dispatcher

from corpora_tools.errors import MorphgramError
from corpora_tools.io.files import atomic_write

_CHECKSUM_SIZE = hashlib.sha256().digest_size
# Numba's annotations lack the setting that is read here.
_config: Any = numba.config


class KernelCache(caching.NullCache):
    def __init__(self, root: Path, function: Callable[..., Any]) -> None:
        self.root, self.function = root, function

    @cached_property
    def folder(self) -> Path:
        """Named at the first call, by which time all that the kernel refers to is defined."""
        ingredients = sorted(set(_ingredients(self.function, set())))
        return self.root / hashlib.sha256(repr(ingredients).encode()).hexdigest()[:16]

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        try:
            content = self._path(sig, target_context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, payload = content[:_CHECKSUM_SIZE], content[_CHECKSUM_SIZE:]
        if hashlib.sha256(payload).digest() != checksum:
            return None
        return compiler.CompileResult._rebuild(target_context, *pickle.loads(payload))

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # addresses, which hold in this process only
            return
        payload = serialize.dumps(cres._reduce())
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(self._path(sig, cres.codegen)) as file:
                file.write(hashlib.sha256(payload).digest() + payload)
        except (OSError, MorphgramError):
            _warn_once(self.root)

    def _path(self, signature: Any, codegen: Any) -> Path:
        types = [str(each) for each in getattr(signature, "args", signature)]
        machine = sys.version, numba.__version__, codegen.magic_tuple(), _config.BOUNDSCHECK
        key = hashlib.sha256(repr((types, machine)).encode()).hexdigest()[:16]
        return self.folder / f"{self.function.__name__}.{key}"


def _ingredients(function: Callable[..., Any], visited: set[Any]) -> Iterator[str]:
    """All that Numba builds into a kernel: its source, its constants, and the kernels it calls."""
    visited.add(function)
    yield _source_hash(function.__code__.co_filename)
    for name in _names(function.__code__):
        value = function.__globals__.get(name)
        if isinstance(value, Dispatcher):
            if value.py_func not in visited:
                yield from _ingredients(value.py_func, visited)
        elif isinstance(value, np.ndarray):
            yield f"{function.__module__}.{name} = {value.dtype} {value.tolist()}"
        elif isinstance(value, int | float | str | tuple | np.generic | np.dtype | type):
            yield f"{function.__module__}.{name} = {getattr(value, '_fields', value)!r}"


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


@cache
def _source_hash(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


@cache
def _warn_once(folder: Path) -> None:
    logging.getLogger(__name__).warning(
        "%s is full or cannot be written, so the next run will compile again. "
        "MORPHGRAM_CACHE moves the cache.",
        folder,
    )
