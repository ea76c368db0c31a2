"""Finds formalisms by name. Built-in ones and plug-ins come through the same entry point."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from corpora_tools.errors import ModelError
from morphgram.models.base import Model

GROUP = "morphgram.formalisms"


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
    except (Exception, SystemExit) as error:
        raise ModelError(f"the plug-in {kind!r} ({point.value}) is broken: {error!r}") from error
    if not (isinstance(loaded, type) and issubclass(loaded, Model)):
        raise ModelError(f"the plug-in {kind!r} ({point.value}) is not a WordModel or PairModel")
    if getattr(loaded, "kind", None) != kind:
        raise ModelError(f"the plug-in {kind!r} ({point.value}) must set kind = {kind!r}")
    return loaded
