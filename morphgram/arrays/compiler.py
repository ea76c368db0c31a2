"""Compiles kernels, and keeps them on disk. Only this file knows Numba, or its internals.

Numba's own cache raises on a full disk or a damaged file, and numbers its files through an index
that two processes can race for. Here each compiled form has one file, named after what it is.
Whatever is wrong with the cache, or differs in another Numba, the cost is only to compile.
"""

import hashlib
import logging
import pickle
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, compiler, serialize

from corpora_tools.errors import MorphgramError
from corpora_tools.io.files import atomic_write

log = logging.getLogger(__name__)

_CHECKSUM_SIZE = hashlib.sha256().digest_size
# Numba's annotations lack the options and the setting that are used here.
_njit: Any = numba.njit
_config: Any = numba.config


def compiled(
    function: Callable[..., Any],
    folder: Callable[[], Path],
    allocates: bool = True,
    is_inner: bool = False,
    is_inlined: bool = False,
) -> Any:
    """A function that compiles when it is first called. `folder` gives its place in the cache."""
    dispatcher = _njit(
        error_model="numpy",
        no_cfunc_wrapper=True,
        no_cpython_wrapper=is_inner,
        forceinline=is_inlined,
        _nrt=allocates,
    )(function)
    if not is_inner:
        dispatcher._cache = _KernelCache(folder, function.__name__)
    return dispatcher


def specialised(dispatcher: Any, fixed: tuple[Any, ...], vectors: int) -> Callable[..., Any]:
    """Its compiled form for these arguments, followed by so many int32 vectors."""
    return dispatcher.compile((*map(numba.typeof, fixed), *[numba.int32[::1]] * vectors))


class _KernelCache(caching.NullCache):
    def __init__(self, folder: Callable[[], Path], name: str) -> None:
        self.folder, self.name = folder, name

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        try:
            content = self._path(sig, target_context.codegen()).read_bytes()
            checksum, payload = content[:_CHECKSUM_SIZE], content[_CHECKSUM_SIZE:]
            if hashlib.sha256(payload).digest() == checksum:
                return compiler.CompileResult._rebuild(target_context, *pickle.loads(payload))
        except (OSError, AttributeError, TypeError):  # not there, or not the internals we know
            pass
        _say_once("First run: compiling. Later runs use the cache.")
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        try:
            if cres.library.has_dynamic_globals:  # addresses, which hold in this process only
                return
            payload = serialize.dumps(cres._reduce())
            self.folder().mkdir(parents=True, exist_ok=True)
            with atomic_write(self._path(sig, cres.codegen)) as file:
                file.write(hashlib.sha256(payload).digest() + payload)
        except (OSError, MorphgramError):
            problem = f"{self.folder().parent} is full or cannot be written"
            advice = "so the next run will compile again. MORPHGRAM_CACHE moves the cache."
            _say_once(f"{problem}, {advice}", logging.WARNING)
        except (AttributeError, TypeError):
            _say_once(f"Compiled code cannot be kept with Numba {numba.__version__}.")

    def _path(self, signature: Any, codegen: Any) -> Path:
        types = [str(each) for each in getattr(signature, "args", signature)]
        machine = sys.version, numba.__version__, codegen.magic_tuple(), _config.BOUNDSCHECK
        key = hashlib.sha256(repr((types, machine)).encode()).hexdigest()[:16]
        return self.folder() / f"{self.name}.{key}"


@cache
def _say_once(message: str, level: int = logging.INFO) -> None:
    log.log(level, message)
