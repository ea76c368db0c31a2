"""What every formalism has: settings, learned state, presets and a model file."""

from __future__ import annotations

import dataclasses
import hashlib
import math
import numbers
import os
import typing
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any, ClassVar, Literal, NamedTuple, Self, dataclass_transform

import morphgram
from corpora_tools.errors import ModelError, OptionError, require_choice
from corpora_tools.io.files import atomic_write
from corpora_tools.training_data import source_name
from morphgram.arrays.kernels import compile_from_now_on
from morphgram.arrays.table import Table
from morphgram.markup.notebook import model_html
from morphgram.models import modelfile
from morphgram.models.guard import guard_hooks

# For more rows than this, it is not worth trying the kernels as plain Python.
_MOST_INTERPRETED = 1000


class Option(NamedTuple):
    type: type
    default: Any
    choices: tuple[Any, ...]
    help: str


def option(default: Any, help: str) -> Any:
    """Declares a setting together with its line in `morphgram train KIND --help`."""
    return dataclasses.field(default=default, metadata={"help": help})


@dataclass_transform(kw_only_default=True, eq_default=False)
class Model:
    """A formalism.

    Annotated class attributes (bool, int, float, str or a Literal) are its settings: they become
    keyword arguments and command-line options. Attributes whose names end in `_` are what it has
    learned, and are saved: numbers, strings, NumPy arrays, and containers of those. Anything
    derived from them belongs in a `cached_property`.
    """

    kind: ClassVar[str]
    presets: ClassVar[dict[str, dict[str, Any]]] = {}

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(kw_only=True, eq=False)(cls)
        guard_hooks(cls)

    def __post_init__(self) -> None:
        for name, declared in self.options().items():
            value = getattr(self, name)
            accepted = {float: numbers.Real, int: numbers.Integral}.get(
                declared.type, declared.type
            )
            if declared.choices:
                require_choice(name, value, declared.choices)
            elif not isinstance(value, accepted):
                raise OptionError(f"{name} must be of type {declared.type.__name__}; got {value!r}")
            elif declared.type is float and not math.isfinite(typing.cast(float, value)):
                raise OptionError(f"{name} must be a finite number; got {value!r}")
            setattr(self, name, declared.type(value))

    def __getattr__(self, name: str) -> Any:
        if modelfile.is_learned(name) and "training_" not in vars(self):
            raise ModelError(f"this {type(self).__name__} has not been fitted: call fit first")
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    @classmethod
    @cache
    def options(cls) -> dict[str, Option]:
        hints = typing.get_type_hints(cls)
        declared = {}
        for field in dataclasses.fields(typing.cast(Any, cls)):
            hint = hints[field.name]
            choices = typing.get_args(hint) if typing.get_origin(hint) is Literal else ()
            value_type = type(choices[0]) if choices else hint
            help = field.metadata.get("help", "")
            declared[field.name] = Option(value_type, field.default, choices, help)
        return declared

    @classmethod
    def configured(cls, preset: str | None = None, **settings: Any) -> Self:
        """An unfitted model with a preset's settings, overridden by any that are given."""
        if preset is not None:
            require_choice(f"the preset for {cls.kind}", preset, cls.presets)
        for name in settings:
            require_choice(f"a setting of {cls.kind}", name, cls.options())
        return cls(**(cls.presets[preset] if preset else {}) | settings)

    @classmethod
    def restore(cls, settings: Mapping[str, Any], state: Mapping[str, Any]) -> Self:
        """A fitted model from the `settings` and `learned_state()` of one.

        This is how files are opened, and how one model keeps another inside its own state.
        """
        model = cls(**settings)
        for name, value in state.items():
            if not modelfile.is_learned(name):
                raise ValueError(f"{name} is not learned state")
            setattr(model, name, value)
        return model

    @classmethod
    def migrate(cls, version: int, settings: dict[str, Any], state: dict[str, Any]) -> None:
        """Brings what a file of that format version holds up to date, in place.

        The model must then give the scores that it gave when it was saved.
        """

    def with_settings(self, **changes: Any) -> Self:
        """Shares what this model learned, so only settings that learning ignores may change."""
        return self.restore(self.settings | changes, self.learned_state())

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.options()}

    @cached_property
    def name(self) -> str:
        """What results call this model: the file or name that it was loaded from, or its kind."""
        return self.kind

    def fit(self, data: Any) -> Self:
        """Forgets everything, learns from `data`, and returns the model."""
        raise NotImplementedError

    def start_fitting(self, data: Any, rows: int) -> None:
        """Forgets what was learned, and records where the new data come from."""
        if rows > _MOST_INTERPRETED:
            compile_from_now_on()
        settings = self.settings
        vars(self).clear()
        vars(self).update(settings)
        self.training_: dict[str, Any] = {
            "data": source_name(data),
            "rows": rows,
            "version": morphgram.__version__,
        }

    def summary(self) -> dict[str, Any]:
        """A few facts about the fitted model, as training reports them."""
        return {"kind": self.kind, **self.settings, "rows": self.training_["rows"]}

    def rule_table(self) -> Table:
        """The rules and counts that `morphgram show` lists."""
        facts = self.summary()
        return {"property": list(facts), "value": list(map(str, facts.values()))}

    def _repr_html_(self) -> str:
        if "training_" not in vars(self):
            return model_html(type(self).__name__, "not fitted", self.settings)
        table = self.rule_table()
        # A model with no rules lists its summary, which is shown already.
        rules = None if list(table) == ["property", "value"] else table
        return model_html(type(self).__name__, self.name, self.summary(), rules)

    def check_state(self) -> None:
        """Called on loading. Raises ValueError if the learned state does not hang together.

        Kernels do not check their indices, so a model that has any must check them here.
        """

    def learned_state(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if modelfile.is_learned(name)}

    def to_bytes(self) -> bytes:
        state = self.learned_state() | {"training_": self.training_}
        return modelfile.dumps(self.kind, self.settings, state)

    def save(self, path: str | os.PathLike[str]) -> None:
        content = self.to_bytes()
        with atomic_write(path) as file:
            file.write(content)

    @cached_property
    def sha256(self) -> str:
        """The hash of the model file, by which a published number can be traced."""
        return hashlib.sha256(self.to_bytes()).hexdigest()
