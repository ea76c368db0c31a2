"""A built-in model with all the tables that it derives, in a form that maps into memory.

Deriving them takes a second and needs compiled code, where a snapshot opens at once. It is a cache
for the very code that wrote it, never a file to share: users' models go through `modelfile`.
Its objects are pickled, but opening one can only make morphgram's own classes and plain data.
"""

import io
import mmap
import os
import pickle
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr

from corpora_tools.errors import ModelError
from corpora_tools.io.files import atomic_write

# The sizes of the arrays and of the objects after them, and the objects' checksum.
_TRAILER = struct.Struct("<QQI")
_ALIGNMENT = 64
_MODEL_PARTS = tuple(
    f"morphgram.{part}." for part in ("arrays", "segmentation", "phonology", "chart", "formalisms")
)
_PLAIN_DATA = {("collections", "Counter"), ("builtins", "slice"), ("re", "_compile")}


def save(model: Any, path: Path) -> None:
    with atomic_write(path) as file:
        objects = io.BytesIO()
        try:
            _Writer(objects, file).dump(model)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise ModelError(f"it holds what cannot be saved: {error}") from error
        content = objects.getvalue()
        file.write(content + _TRAILER.pack(file.tell(), len(content), zlib.crc32(content)))


def load(path: Path, cls: type) -> Any:
    """A model of that class. Raises OSError or ModelError if there is no sound snapshot of one."""
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size < _TRAILER.size:
            raise ModelError("the snapshot is cut short")
        # Copied on writing, so that kernels may use it as scratch space.
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    start, length, checksum = _TRAILER.unpack(memory[-_TRAILER.size :])
    if start + length + _TRAILER.size != size:
        raise ModelError("the snapshot is cut short")
    if zlib.crc32(content := memory[start : start + length]) != checksum:
        raise ModelError("the snapshot is damaged")
    return _Reader(content, memory, cls).load()


class _Writer(pickle.Pickler):
    """Sets arrays apart, and describes them in terms that any version of NumPy reads."""

    def __init__(self, objects: io.BytesIO, arrays: Any) -> None:
        super().__init__(objects, protocol=5)
        self._arrays = arrays
        # By identity. Each array is held, so that no other can take its place in memory.
        self._written: dict[int, tuple[Any, int]] = {}

    def persistent_id(self, value: Any) -> Any:
        if not isinstance(value, np.ndarray | np.generic):
            return None
        if value.dtype == object:
            return value.tolist()
        if id(value) not in self._written:
            self._arrays.write(bytes(-self._arrays.tell() % _ALIGNMENT))
            self._written[id(value)] = value, self._arrays.tell()
            self._arrays.write(value.tobytes())
        return self._written[id(value)][1], dtype_to_descr(value.dtype), value.shape


class _Reader(pickle.Unpickler):
    def __init__(self, content: bytes, memory: mmap.mmap, cls: type) -> None:
        super().__init__(io.BytesIO(content))
        self._memory, self._cls = memory, cls

    def persistent_load(self, described: Any) -> Any:
        if isinstance(described, list):
            return np.fromiter(described, object, len(described))
        offset, description, shape = described
        dtype = descr_to_dtype(description)
        if dtype.hasobject:
            raise ModelError("the snapshot is damaged")
        return np.ndarray(shape, dtype, self._memory, offset)[()]

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (self._cls.__module__, self._cls.__qualname__):
            return self._cls
        if (module, name) in _PLAIN_DATA:
            return super().find_class(module, name)
        if module.startswith(_MODEL_PARTS) and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise ModelError(f"a snapshot cannot hold {module}.{name}")
