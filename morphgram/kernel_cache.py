"""Keeps compiled kernels on disk. Whatever is wrong with the cache, the cost is only to compile.

Numba's own cache raises on a full disk or a damaged file, and numbers its files through an index
that two processes can race for. Here each compiled form has one file, named after what it is.
"""

import hashlib
import logging
import pickle
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, compiler, serialize

from corpora_tools.errors import MorphgramError
from corpora_tools.files import atomic_write

_CHECKSUM_SIZE = hashlib.sha256().digest_size
# Numba's annotations lack the setting that is read here.
_config: Any = numba.config


class KernelCache(caching.NullCache):
    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.name = folder, name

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
            _warn_once(self.folder.parent)

    def _path(self, signature: Any, codegen: Any) -> Path:
        types = [str(each) for each in getattr(signature, "args", signature)]
        machine = sys.version, numba.__version__, codegen.magic_tuple(), _config.BOUNDSCHECK
        key = hashlib.sha256(repr((types, machine)).encode()).hexdigest()[:16]
        return self.folder / f"{self.name}.{key}"


@cache
def _warn_once(folder: Path) -> None:
    logging.getLogger(__name__).warning(
        "%s is full or cannot be written, so the next run will compile again. "
        "MORPHGRAM_CACHE moves the cache.",
        folder,
    )
