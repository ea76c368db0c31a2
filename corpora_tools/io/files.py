"""Bytes and text from files, and files that are written whole or not at all."""

import atexit
import errno
import gc
import gzip
import io
import logging
import os
import re
import stat
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, cached_property
from pathlib import Path
from typing import BinaryIO, TypeAlias

from corpora_tools.errors import InputError, MorphgramError, OptionError
from corpora_tools.io import interrupts

log = logging.getLogger(__name__)

FilePath: TypeAlias = str | os.PathLike[str]

MAX_FILE_BYTES = 256 * 2**20  # after decompression
MAX_LINES = 30_000_000
MAX_LINE_LENGTH = 10_000_000
TABLE_ENCODINGS = ("utf_8", "utf_16", "cp1252")
JAVA_ENCODINGS = ("utf_8", "utf_16", "mac_roman")

_PASTED = dict.fromkeys("\ufeff\u200b\u2060\x1a", "") | dict.fromkeys("\u00a0\u2009\u202f", " ")
_WRAPPING = re.compile(r"\x1b\[[\d;]*[mK]|^```\w*$", re.MULTILINE)  # colours and Markdown fences
_inputs: ContextVar[set[tuple[int, int]] | None] = ContextVar("inputs", default=None)


def display_name(path: FilePath) -> str:
    return "standard input" if os.fspath(path) == "-" else os.fspath(path)


def suffix(path: FilePath) -> str:
    """The extension that names the format: `.csv` for `A.CSV.gz`."""
    return os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]


@contextmanager
def inputs_protected() -> Iterator[None]:
    """Within this block, `atomic_write` refuses any file that was read, by whatever path."""
    token = _inputs.set(set())
    try:
        yield
    finally:
        _inputs.reset(token)


def note_input(file: BinaryIO) -> None:
    if (inputs := _inputs.get()) is not None:
        with suppress(OSError):  # a stream in memory is no file
            status = os.fstat(file.fileno())
            inputs.add((status.st_dev, status.st_ino))


def read_bytes(path: FilePath) -> bytes:
    """The content of a file or of standard input (`-`), decompressed if it is gzip."""
    name = display_name(path)
    try:
        if os.fspath(path) == "-":
            note_input(sys.stdin.buffer)
            data = _read_limited(sys.stdin.buffer, name)
        else:
            with open(os.path.expanduser(path), "rb") as file:
                note_input(file)
                data = _read_limited(file, name)
        if data.startswith(b"\x1f\x8b"):
            data = _read_limited(gzip.GzipFile(fileobj=io.BytesIO(data)), name)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged or cut short ({error})", name) from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", name) from error
    return data


def _read_limited(file: BinaryIO | gzip.GzipFile, name: str) -> bytes:
    content = io.BytesIO()
    while chunk := file.read(2**20):
        content.write(chunk)
        check_size(content.tell(), name)
    return content.getvalue()


def check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"holds more than the limit of {MAX_FILE_BYTES >> 20} MB", name)


def _check_lines(text: str, name: str) -> None:
    """Readers split text into lines and cells, which take many times its room."""
    if len(text) > MAX_LINES and text.count("\n") > MAX_LINES:
        raise InputError(f"has more than the limit of {MAX_LINES:,} lines", name)
    start = 0
    while len(text) - start > MAX_LINE_LENGTH:
        end = text.rfind("\n", start, start + MAX_LINE_LENGTH + 1)
        if end < 0:
            problem = f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters"
            raise InputError(problem, name, text.count("\n", 0, start) + 1)
        start = end + 1


def clean_text(text: str) -> str:
    """In NFC, and without the invisible marks that copying leaves."""
    if text.isascii() and text.isprintable():
        return text
    for pasted, plain in _PASTED.items():
        text = text.replace(pasted, plain)
    if "\x1b" in text or "```" in text:
        text = _WRAPPING.sub("", text)
    return unicodedata.normalize("NFC", text)


class Document:
    """A file that is read once, as a pipe must be, however many formats are tried on it."""

    def __init__(self, path: FilePath, encoding: str | None = None) -> None:
        self.name, self.suffix, self.encoding = display_name(path), suffix(path), encoding
        self.data = read_bytes(path)
        self.is_workbook = self.data.startswith(b"PK\x03\x04")
        self.is_java = self.suffix in (".in", ".fea", ".ill") or self.data.startswith(
            (b"Phonological Learner File", b"ASCII\tSeg")
        )

    @cached_property
    def text(self) -> str:
        """As `clean_text` gives it, with LF line ends."""
        text = self._decode(JAVA_ENCODINGS if self.is_java else TABLE_ENCODINGS)
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "\0" in text:
            raise self._not_text(text.count("\n", 0, text.index("\0")) + 1)
        _check_lines(text, self.name)
        return clean_text(text)

    @cached_property
    def head(self) -> list[str]:
        """The first lines that are not blank, to tell the format by."""
        if self.is_workbook:
            return []
        return [line for line in self.text[:20_000].split("\n") if line.strip()][:50]

    def _decode(self, candidates: Sequence[str]) -> str:
        if self.encoding:
            try:
                return self.data.decode(self.encoding)
            except LookupError as error:
                raise OptionError(f"unknown encoding {self.encoding!r}") from error
            except UnicodeError as error:
                line = self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
                raise InputError(f"is not in {self.encoding}", self.name, line) from error
        from charset_normalizer import from_bytes

        # Transcriptions look like noise to its scoring, so the order of `candidates` decides.
        matches = from_bytes(
            self.data,
            steps=1,
            chunk_size=64,
            threshold=float("inf"),
            cp_isolation=list(candidates),
            preemptive_behaviour=False,
        )
        if not matches:
            raise self._not_text()
        match = min(matches, key=lambda match: candidates.index(match.encoding))
        if not match.encoding.startswith("utf"):
            log.info("%s: not UTF-8, so read as %s", self.name, match.encoding)
        return str(match)

    def _not_text(self, null_line: int | None = None) -> InputError:
        if self.data.startswith(b"\xd0\xcf\x11\xe0"):
            return InputError("looks like an old Excel file; save it as .xlsx or .csv", self.name)
        if self.is_workbook:
            return InputError("looks like a workbook, model or zip archive, not text", self.name)
        if null_line:
            problem = "has a null byte, so it is damaged, not text, or needs --encoding utf-16-le"
            return InputError(problem, self.name, null_line)
        return InputError("is not text in a usual encoding; name its --encoding", self.name)


def read_text(path: FilePath, encoding: str | None = None) -> str:
    """The text of a file, a gzip file or standard input (`-`), in NFC with LF line ends."""
    return Document(path, encoding).text


@contextmanager
def atomic_write(path: FilePath) -> Iterator[BinaryIO]:
    """A seekable binary file whose content reaches `path` only if the block succeeds.

    `-` is standard output, and a name ending in `.gz` is compressed.
    """
    buffer = io.BytesIO()
    yield buffer
    name, data = os.fspath(path), buffer.getvalue()
    if name.lower().endswith(".gz"):
        data = gzip.compress(data, compresslevel=6, mtime=0)
    try:
        if name == "-" and not hasattr(sys.stdout, "buffer"):  # a notebook
            sys.stdout.write(data.decode(errors="replace"))
        elif name in ("-", "/dev/stdout"):
            sys.stdout.flush()
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        else:
            _replace(os.path.expanduser(name), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise MorphgramError(f"{name}: cannot be written: {error.strerror or error}") from error


def _replace(path: str, data: bytes) -> None:
    existing = os.stat(path) if os.path.exists(path) else None
    is_stream = path.startswith(("/dev/fd/", "/dev/stderr"))
    if is_stream or (existing and not stat.S_ISREG(existing.st_mode)) or not os.path.basename(path):
        with open(path, "ab") as file:  # a device or a pipe cannot be swapped for a file
            file.write(data)
        return
    if existing and (existing.st_dev, existing.st_ino) in (_inputs.get() or ()):
        raise OptionError(f"the output would overwrite the input, {path}")
    if existing and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    with interrupts.raised(), interrupts.termination_raised():
        _swap_in(os.path.realpath(path), data, existing)


def _swap_in(target: str, data: bytes, existing: os.stat_result | None) -> None:
    draft = os.path.join(os.path.dirname(target), f".morphgram-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if existing:
                os.chmod(draft, stat.S_IMODE(existing.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            os.unlink(draft)


def cache_dir() -> Path:
    """`MORPHGRAM_CACHE` or the user's cache folder; a temporary one if that cannot be written."""
    from platformdirs import user_cache_dir

    folder = Path(os.environ.get("MORPHGRAM_CACHE") or user_cache_dir("morphgram")).expanduser()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK | os.X_OK):
            return folder
    return _temporary_cache()


@cache
def _temporary_cache() -> Path:
    import shutil
    import tempfile

    folder = tempfile.mkdtemp(prefix="morphgram-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Records hold no cycles, and the collector's passes over them double the time to read."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def write_lines(path: FilePath, lines: Iterable[str]) -> None:
    with atomic_write(path) as file:
        file.write("".join(line + "\n" for line in lines).encode())
