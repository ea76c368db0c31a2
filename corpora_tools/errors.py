"""The errors that the toolkit raises. One `except MorphgramError` catches them all."""

from collections.abc import Iterable


class MorphgramError(Exception):
    """Something that the user can put right; the message says how."""


class InputError(MorphgramError, ValueError):
    """Bad data. With `text` and `column` (from 0), the message draws a caret under the spot."""

    def __init__(
        self,
        problem: str,
        source: str | None = None,
        line: int | None = None,
        text: str | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(problem, source, line, text, column)
        self.problem, self.source, self.line = problem, source, line
        self.text, self.column = text, column

    def at(self, source: str | None, line: int | None) -> "InputError":
        """The same error, placed in a file."""
        return InputError(self.problem, source, line, self.text, self.column)

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.source, f"line {self.line}" if self.line else None]))
        message = f"{place}: {self.problem}" if place else self.problem
        if self.text is None or self.column is None:
            return message
        start = max(0, self.column - 60)
        excerpt = "".join(c if c.isprintable() else " " for c in self.text[start : start + 100])
        return f"{message}\n  {excerpt}\n  {' ' * (self.column - start)}^"


class OptionError(MorphgramError, ValueError):
    """A setting that is out of range or does not fit the data."""


class ModelError(MorphgramError):
    """A model that is missing, damaged, too new, or of the wrong kind for the job."""


def require_choice(name: str, value: object, choices: Iterable[object]) -> None:
    legal = list(choices)
    if not legal:
        raise OptionError(f"{name} cannot be {value!r}: there are none to choose from")
    if value not in legal:
        raise OptionError(f"{name} must be one of {', '.join(map(str, legal))}; got {value!r}")
