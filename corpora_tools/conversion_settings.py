"""The options of a conversion."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from corpora_tools.readers.sources import Source


@dataclass
class Settings:
    """The options of `convert`. One that no step takes is an error, not passed over in silence."""

    language: str | None = None
    all_parses: bool = False
    filtered: bool = False
    keep_unanalysed: bool = False
    affix_labels: Sequence[str] = ()
    base: str | Sequence[str] | None = None
    derived: str | Sequence[str] | None = None
    affixes: Sequence[str] = ()
    sound: bool = False
    stress: bool = False
    frequency: str | None = None
    single_words: bool = False
    features: Source | None = None
    illicit: Source | None = None
    test_forms: Source | None = None
    encoding: str | None = None
    skip_broken: bool = False
    taken: set[str] = field(
        default_factory=lambda: {"taken", "encoding", "skip_broken"}, init=False
    )

    def given(self) -> dict[str, Any]:
        values = {option.name: getattr(self, option.name) for option in fields(self)}
        return {
            n: v for n, v in values.items() if v is not None and v is not False and not _is_empty(v)
        }

    def take(self, names: str) -> dict[str, Any]:
        self.taken.update(names.split())
        return {name: value for name, value in self.given().items() if name in names.split()}


def _is_empty(value: Any) -> bool:
    return isinstance(value, tuple | list) and not value
