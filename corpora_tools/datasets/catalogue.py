"""The public data sets, each described by a file in `grammars/datasets`."""

import os
from functools import cache
from typing import NamedTuple

from corpora_tools.shipped import GRAMMARS


class Remote(NamedTuple):
    path: str  # OWNER/REPOSITORY/COMMIT/PATH, as in the address of a raw file on GitHub
    sha256: str


class Dataset(NamedTuple):
    description: str
    credit: str
    licence: str
    # `module:function` in this package. It takes the set's name, a part, and a function that
    # fetches one of `files` by its key, and gives the part's records.
    converter: str
    parts: dict[str, str]  # the kind of records that each part holds
    files: dict[str, Remote]


@cache
def dataset_names() -> list[str]:
    return sorted(path.stem for path in (GRAMMARS / "datasets").glob("*.toml"))


@cache
def dataset(name: str) -> Dataset:
    import tomllib

    facts = tomllib.loads((GRAMMARS / "datasets" / f"{name}.toml").read_text("utf-8"))
    facts["files"] = {key: Remote(**remote) for key, remote in facts["files"].items()}
    return Dataset(**facts)


def is_dataset(name: str) -> bool:
    """Whether `name` or `name:part` means a data set. A file of that name comes first."""
    return not os.path.isfile(name) and name.partition(":")[0] in dataset_names()
