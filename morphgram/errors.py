"""The errors that morphgram raises. One `except MorphgramError` catches them all."""

from corpora_tools.errors import InputError, ModelError, MorphgramError, OptionError

__all__ = ["ConformanceError", "InputError", "ModelError", "MorphgramError", "OptionError"]


class ConformanceError(ModelError):
    """`failures` maps the name of each failed check to what went wrong."""

    def __init__(self, name: str, failures: dict[str, str]) -> None:
        super().__init__(name, failures)
        self.name, self.failures = name, failures

    def __str__(self) -> str:
        listed = "".join(f"\n- {check}: {problem}" for check, problem in self.failures.items())
        return f"{self.name} does not conform:{listed}"
