"""Downloads the public data sets, checks them, and keeps them in the cache."""

import hashlib
import logging
import os
import pkgutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from corpora_tools.datasets.catalogue import Remote, dataset, dataset_names
from corpora_tools.errors import InputError, MorphgramError, require_choice
from corpora_tools.io.files import FilePath, cache_dir, write_lines
from corpora_tools.readers.writers import write_records

log = logging.getLogger(__name__)

DEFAULT_ADDRESS = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 20


def list_datasets() -> dict[str, list[Any]]:
    """The catalogue, as columns."""
    catalogue = {name: dataset(name) for name in dataset_names()}
    sets = catalogue.values()
    return {
        "name": list(catalogue),
        "parts": [" ".join(known.parts) for known in sets],
        "downloaded": [
            all(_local(n, r).exists() for r in d.files.values()) for n, d in catalogue.items()
        ],
        "licence": [known.licence for known in sets],
        "description": [known.description for known in sets],
        "credit": [known.credit for known in sets],
    }


def _local(name: str, remote: Remote) -> Path:
    return cache_dir() / "datasets" / name / remote.path.rpartition("/")[2]


def _address(remote: Remote) -> str:
    return f"{(os.environ.get('MORPHGRAM_DATA_URL') or DEFAULT_ADDRESS).rstrip('/')}/{remote.path}"


def _is_intact(name: str, remote: Remote) -> bool:
    path = _local(name, remote)
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == remote.sha256


def fetch(name: str, key: str) -> Path:
    """One of a set's original files, downloaded unless the cache holds it intact."""
    remote = dataset(name).files[key]
    path = _local(name, remote)
    if _is_intact(name, remote):  # checked here because pooch is slow to import
        return path
    import pooch

    log.info("Downloading %s", _address(remote))
    pooch.get_logger().setLevel(logging.WARNING)
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=TIMEOUT_SECONDS)
    try:
        pooch.retrieve(
            _address(remote), remote.sha256, path.name, path.parent, downloader=downloader
        )
    except (OSError, ValueError) as error:
        reason = f"could not be downloaded ({type(error).__name__})"
        if "SHA256" in str(error):
            reason = "arrived with the wrong checksum, and was discarded"
        missing = [r for r in dataset(name).files.values() if not _is_intact(name, r)]
        raise MorphgramError(
            f"{name} {reason}. Fetch\n"
            + "".join(f"  {_address(r)}\n" for r in missing)
            + f"into the folder {path.parent}, or set MORPHGRAM_DATA_URL to a mirror."
        ) from error
    return path


def _split(name: str) -> tuple[str, list[str]]:
    """A data set's name and its parts, or the one part in `name:part`."""
    name, _, part = name.partition(":")
    require_choice("the data set", name, dataset_names())
    if part:
        require_choice(f"the part of {name}", part, dataset(name).parts)
    return name, [part] if part else list(dataset(name).parts)


def _load(name: str, parts: list[str]) -> dict[str, Any]:
    convert_part = pkgutil.resolve_name(f"corpora_tools.datasets.{dataset(name).converter}")
    log.info("%s: %s. Licence: %s.", name, dataset(name).credit, dataset(name).licence)
    return {part: convert_part(name, part, lambda wanted: fetch(name, wanted)) for part in parts}


def load_dataset(name: str, kind: str | None = None) -> Any:
    """The records of `name:part`, or of the first part of `name` that is of this `kind`."""
    whole, parts = _split(name)
    fitting = [part for part in parts if kind in (None, dataset(whole).parts[part])]
    if not fitting:
        raise InputError(f"holds no {kind}, only {', '.join(parts)}", name)
    return _load(whole, fitting[:1])[fitting[0]]


def download_dataset(name: str, folder: FilePath | None = None) -> dict[str, list[Any]]:
    """Fetches and converts every part, and gives a table of them.

    In `folder`, it writes each part as `NAME.PART.tsv` and the credit as `NAME.credit.txt`.
    """
    name, parts = _split(name)
    loaded = _load(name, parts)
    paths = (
        [_original(name, part) for part in parts]
        if folder is None
        else _export(name, loaded, folder)
    )
    return {
        "name": [f"{name}:{part}" for part in parts],
        "rows": [len(getattr(records, "values", records)) for records in loaded.values()],
        "file": list(map(str, paths)),
    }


def _original(name: str, part: str) -> Path:
    """The file behind a part, or the folder of the several behind it."""
    files = dataset(name).files
    return fetch(name, part) if part in files else _local(name, next(iter(files.values()))).parent


def _export(name: str, loaded: dict[str, Any], folder: FilePath) -> list[Path]:

    folder = Path(folder).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise MorphgramError(f"{folder}: cannot be made: {error.strerror}") from error
    paths = [folder / f"{name}.{part}.tsv" for part in loaded]
    for path, records in zip(paths, loaded.values(), strict=True):
        if path.exists() and not _holds(path, records):
            raise MorphgramError(
                f"{path} differs from the data set: move it, or choose another folder"
            )
    for path, records in zip(paths, loaded.values(), strict=True):
        write_records(path, records)
    known = dataset(name)
    sources = [f"Source: {DEFAULT_ADDRESS}/{remote.path}" for remote in known.files.values()]
    credit = [known.description, f"Credit: {known.credit}", f"Licence: {known.licence}"]
    write_lines(folder / f"{name}.credit.txt", [*credit, *sources])
    return paths


def _holds(path: Path, records: Any) -> bool:
    """Whether a file is just what would be written, so that no one's corrections are lost."""
    with tempfile.TemporaryDirectory() as folder:
        write_records(fresh := Path(folder) / path.name, records)
        return path.is_file() and path.read_bytes() == fresh.read_bytes()
