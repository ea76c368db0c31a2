"""Probabilistic grammars of words, for modelling how people judge new ones."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that `morphgram --help` waits for no library.
_HOMES = {
    "load": "morphgram.loading",
    "train": "morphgram.loading",
    "score": "morphgram.acceptability",
    "parse": "morphgram.parsing",
    "PCFG": "morphgram.models.pcfg",
    "WordModel": "morphgram.models.word",
    "option": "morphgram.models.base",
    "MorphgramError": "corpora_tools.errors",
    "InputError": "corpora_tools.errors",
    "ModelError": "corpora_tools.errors",
    "OptionError": "corpora_tools.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'morphgram' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
