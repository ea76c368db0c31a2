"""The models that a session has opened."""

import logging
import os
from typing import NamedTuple
from weakref import WeakKeyDictionary

from morphgram.api.loading import load
from morphgram.arrays.table import Table
from morphgram.models.base import Model
from morphgram.models.registry import formalism, kinds

log = logging.getLogger(__name__)


class _Opened(NamedTuple):
    model: Model
    stamp: tuple[int, ...] | None


class Shelf:
    """Opens each model once, and again when its file changes, so that no answer is stale."""

    def __init__(self, preset: str | None) -> None:
        self._preset = preset
        self._opened: dict[tuple[str, str | None], _Opened] = {}
        self._rules: WeakKeyDictionary[Model, Table] = WeakKeyDictionary()

    def preset_of(self, name: str, asked: str | None) -> str | None:
        """Unless another is asked for, the session's preset serves the built-ins that have it."""
        if asked is None and name in kinds() and self._preset in formalism(name).presets:
            return self._preset
        return asked

    def get(self, name: str, preset: str | None = None) -> Model:
        path, preset = os.path.expanduser(name), self.preset_of(name, preset)
        key, stamp = (name, preset), None if name in kinds() else _stamp(path)
        known = self._opened.get(key)
        if known is None or stamp not in (None, known.stamp):
            self._opened[key] = _Opened(load(path, preset=preset), stamp)
            if known is not None:
                log.info("%s has changed, and was opened again.", name)
            elif self._preset and not preset:
                log.info("%s keeps its own settings: the preset does not apply to it.", name)
        return self._opened[key].model

    def rules(self, model: Model) -> Table:
        if model not in self._rules:
            self._rules[model] = model.rule_table()
        return self._rules[model]


def _stamp(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
