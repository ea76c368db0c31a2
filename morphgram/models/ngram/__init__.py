"""Markov models of a word's characters, syllables or morphemes."""

from importlib import import_module
from typing import Any

# Imported on first use, so that only the syllable model waits for the pronouncer.
_HOMES = {"CharacterNGram": "character", "SyllableNGram": "syllable", "MorphemeNGram": "morpheme"}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
