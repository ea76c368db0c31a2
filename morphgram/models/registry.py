"""Finds formalisms by name. Built-in ones and plug-ins come through the same entry point."""

import hashlib
from dataclasses import MISSING
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from corpora_tools.errors import ModelError
from morphgram.arrays.checks import check_type
from morphgram.models import modelfile
from morphgram.models.base import Model

GROUP = "morphgram.formalisms"

_PROTOCOLS = {f"morphgram.models.{name}" for name in ("base", "word", "parser", "pair")}
# A formalism writes one method of each group that its protocol has.
_REQUIRED = [
    ("learn", "fit"),
    ("logprob", "logprobs"),
    ("parse_morphemes",),
    ("outputs", "batch_outputs", "outputs_in"),
]
_RESERVED = {"data", "help", "kind", "name", "output", "preset", "presets", "settings"}


@cache
def _entry_points() -> dict[str, EntryPoint]:
    # Ours come last, so that no plug-in can take over a built-in name.
    points = sorted(entry_points(group=GROUP), key=lambda p: p.value.startswith("morphgram."))
    return {point.name: point for point in points}


def kinds() -> list[str]:
    """The names of the installed formalisms."""
    return sorted(_entry_points())


def formalism(kind: str) -> type[Model]:
    """The class of a formalism. Only that one is imported, so a broken plug-in harms no other."""
    if kind not in _entry_points():
        raise ModelError(f"no formalism is called {kind!r}; those installed: {', '.join(kinds())}")
    point = _entry_points()[kind]
    try:
        loaded = point.load()
        fault = _fault(loaded, kind)
    except (Exception, SystemExit) as error:
        raise ModelError(f"the plug-in {kind!r} ({point.value}) is broken: {error!r}") from error
    if fault:
        raise ModelError(f"the plug-in {kind!r} ({point.value}) {fault}")
    return loaded


def _fault(cls: Any, kind: str) -> str | None:
    is_model = isinstance(cls, type) and issubclass(cls, Model)
    if not (is_model and (hasattr(cls, "logprobs") or hasattr(cls, "outputs"))):
        return "is not a WordModel or PairModel"
    if getattr(cls, "kind", None) != kind:
        return f"must set kind = {kind!r}"
    return declaration_fault(cls)


def declaration_fault(cls: type[Model]) -> str | None:
    """What keeps a class from serving as a formalism, if anything does."""
    if not isinstance(getattr(cls, "kind", None), str):
        return "must set `kind` to its name"
    for names in _REQUIRED:
        methods = [getattr(cls, name, None) for name in names]
        if all(getattr(method, "__module__", None) in _PROTOCOLS for method in methods):
            return f"must define {' or '.join(names)}"
    for name, setting in cls.options().items():
        if name.endswith("_"):
            return f"must not annotate {name} in the class, which makes it a setting"
        if name in _RESERVED:
            return f"cannot have a setting called {name}, a name that morphgram uses"
        if setting.type not in (bool, int, float, str) or setting.default is MISSING:
            return f"must make the setting {name} a bool, int, float, str or Literal with a default"
    for preset in (None, *cls.presets):
        cls.configured(preset)
    return None


def from_bytes(content: bytes) -> Model:
    """The model that a file holds, of whatever kind."""
    try:
        kind, settings, state, version = modelfile.loads(content)
        cls = formalism(kind)
        cls.migrate(version, settings, state)
        model = cls.restore(settings, state)
        model.sha256 = hashlib.sha256(content).hexdigest()
        check_type(model.training_["rows"], int)
        model.check_state()
    except modelfile.DAMAGE as error:
        raise ModelError("it is damaged, or is not a morphgram model file") from error
    return model
