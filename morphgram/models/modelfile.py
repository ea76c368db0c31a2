"""The model file: a zip archive of one JSON document and raw arrays. Reading it runs no code."""

import io
import json
import zipfile
import zlib
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from corpora_tools.errors import ModelError

FORMAT = "morphgram model"
VERSION = 2
MAX_BYTES = 1 << 30
# A few bytes of JSON become a Python object of fifty or more, so its size alone bounds too little.
MAX_DOCUMENT_BYTES = 256 << 20
MAX_VALUES = 20_000_000
MAX_CONTAINERS = 5_000_000

_DOCUMENT = "model.json"
_SCALARS = {str, int, float, bool, type(None)}
_COLLECTIONS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset}
_MAPPINGS: dict[str, Any] = {"dict": dict, "Counter": Counter}

# What zipfile, json and NumPy raise on bytes that are not what they should be.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


class Contents(NamedTuple):
    kind: str
    settings: dict[str, Any]
    state: dict[str, Any]
    version: int


def is_learned(name: str) -> bool:
    """Whether a model's attribute of this name is learned state, which its file holds."""
    return name.endswith("_") and not name.startswith("_")


def dumps(kind: str, settings: dict[str, Any], state: dict[str, Any]) -> bytes:
    arrays: list[bytes] = []
    document = {
        "format": FORMAT,
        "version": VERSION,
        "kind": kind,
        "settings": settings,
        "state": {name: _encode(state[name], arrays) for name in sorted(state)},
    }
    members = {_DOCUMENT: json.dumps(document, separators=(",", ":")).encode()}
    members |= {f"arrays/{index}": content for index, content in enumerate(arrays)}
    _check_sizes([(name, len(content)) for name, content in members.items()])
    _check_values(members[_DOCUMENT])
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            # A bare ZipInfo has a fixed date, so the same model always gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()


def loads(content: bytes) -> Contents:
    """Raises ModelError for a newer or oversized file, and one of DAMAGE for a broken one."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_sizes([(member.filename, member.file_size) for member in archive.infolist()])
        members = {member.filename: _unpack(archive, member) for member in archive.infolist()}
    _check_values(members[_DOCUMENT])
    document = json.loads(members[_DOCUMENT].decode())
    if document["format"] != FORMAT or document["version"] < 1:
        raise ValueError("unknown format")
    if document["version"] > VERSION:
        raise ModelError(
            f"it was saved by a newer morphgram (format {document['version']}; this one reads up "
            f"to {VERSION}). Upgrade morphgram to open it"
        )
    state = {name: _decode(value, members) for name, value in document["state"].items()}
    if "training_" not in state or not all(map(is_learned, state)):
        raise ValueError("not learned state")
    return Contents(document["kind"], document["settings"], state, document["version"])


def _check_sizes(sizes: list[tuple[str, int]]) -> None:
    if sum(size for _, size in sizes) > MAX_BYTES:
        raise ModelError(f"the model is larger than the limit of {MAX_BYTES >> 20} MiB")
    if any(name == _DOCUMENT and size > MAX_DOCUMENT_BYTES for name, size in sizes):
        raise ModelError(f"the model's text is past the limit of {MAX_DOCUMENT_BYTES >> 20} MiB")


def _check_values(document: bytes) -> None:
    if document.count(b",") > MAX_VALUES:
        raise ModelError(f"the model has more than the limit of {MAX_VALUES:,} values")
    if document.count(b"[") + document.count(b"{") > MAX_CONTAINERS:
        raise ModelError(f"the model has more than the limit of {MAX_CONTAINERS:,} containers")


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("unknown compression")
    # A bounded read never inflates more than the stated size, even if that size is false.
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _encode(value: Any, arrays: list[bytes]) -> Any:
    """Scalars and lists are JSON's own. Anything else is an object whose one key names its type."""
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) in _SCALARS:
        return value
    if isinstance(value, list):
        return value if _all_scalars(value) else [_encode(each, arrays) for each in value]
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        portable = value.astype(value.dtype.newbyteorder("<"), copy=False)
        arrays.append(portable.tobytes())
        return {"array": [len(arrays) - 1, portable.dtype.str, value.shape]}
    if isinstance(value, dict):
        name = "Counter" if isinstance(value, Counter) else "dict"
        return {name: [_encode(list(value), arrays), _encode(list(value.values()), arrays)]}
    if isinstance(value, tuple):
        return {"tuple": _encode(list(value), arrays)}
    if isinstance(value, set | frozenset):
        name = "set" if isinstance(value, set) else "frozenset"
        return {name: _encode(sorted(value, key=repr), arrays)}
    raise ModelError(
        f"a {type(value).__name__} cannot be saved: learned state must be numbers, strings, "
        "numeric arrays, or lists, tuples, sets, dicts and Counters of those"
    )


def _decode(value: Any, members: dict[str, bytes]) -> Any:
    if isinstance(value, list):
        return value if _all_scalars(value) else [_decode(each, members) for each in value]
    if not isinstance(value, dict):
        return value
    ((name, content),) = value.items()
    if name == "array":
        index, dtype, shape = content
        if np.dtype(dtype).kind not in "biuf":
            raise ValueError("not a numeric array")
        # Popped, so that a small file cannot claim one large array many times over.
        return np.frombuffer(members.pop(f"arrays/{index}"), dtype).reshape(shape).copy()
    if name in _MAPPINGS:
        return _MAPPINGS[name](dict(zip(*_decode(content, members), strict=True)))
    return _COLLECTIONS[name](_decode(content, members))


def _all_scalars(values: list[Any]) -> bool:
    return _SCALARS.issuperset(map(type, values))
