"""Quoted text, numbers and settings, as both notations write and read them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from corpora_tools.errors import OptionError
from morphgram.formalisms.notation.lines import STRAY, Line, Mistake
from morphgram.models.base import Model

MAX_NUMBER = 1e100

_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})?")
_NUMBER = re.compile(r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)


def quoted(text: str) -> str:
    if text.isprintable() and unicodedata.is_normalized("NFC", text):
        for quote in "'\"":
            if quote not in text:
                return quote + text + quote
    return f"$'{escaped(text)}'"


def escaped(text: str) -> str:
    """Files are read as NFC, so other text is written in ASCII."""
    is_safe = (
        str.isprintable if unicodedata.is_normalized("NFC", text) else lambda c: " " <= c <= "~"
    )
    return "".join(c if is_safe(c) and c not in "'`\\" else _code(ord(c)) for c in text)


def _code(point: int) -> str:
    return f"\\u{point:04x}" if point <= 0xFFFF else f"\\U{point:08x}"


def unquoted(token: str) -> str:
    return _ESCAPE.sub(_character, token.lstrip("$")[1:-1]) if token[0] in "$`" else token[1:-1]


def _character(match: re.Match[str]) -> str:
    point = int(match[1][1:], 16) if match[1] else -1
    if not 0 <= point <= 0x10FFFF or 0xD800 <= point <= 0xDFFF:
        raise ValueError(r"a backslash here must begin a character's code, as in \u005c for itself")
    return chr(point)


def written_number(number: float) -> str:
    """The shortest text that reads back as the very same number."""
    return repr(float(number)).removesuffix(".0")


def number(text: str) -> float:
    text = text.strip()
    if _NUMBER.fullmatch(text):
        if float(text) > MAX_NUMBER:
            raise ValueError(f"a number cannot be more than {MAX_NUMBER}")
        return float(text)
    if _NUMBER.fullmatch(text.replace(",", "")):
        raise ValueError("a comma may mark decimals or thousands: write 0.5 or 1500")
    raise ValueError(f"expected a number of 0 or more, such as 12 or 0.25; got {text[:30]!r}")


def setting_lines(model: Model, cls: type[Model]) -> list[str]:
    """`cls` owns the notation. A subclass is written as one of those, without its own settings."""
    lines = [f"%model {cls.kind}"]
    for name in cls.options():
        value = getattr(model, name)
        text = str(value).lower() if isinstance(value, bool) else value
        lines.append(f"%{name.replace('_', '-')} {text}")
    return lines


def configured(cls: type[Model], lines: Iterable[Line], **defaults: Any) -> Any:
    """An unfitted model, with the settings on some lines of the form `%name value`."""
    settings: dict[str, Any] = {}
    for line in lines:
        name, text = line.values[0][1:].replace("-", "_").lower(), line.values[1]
        if name == "model":
            if text.lower() != cls.kind:
                raise line.error("a grammar's %model is pcfg or mgl, and it has only one", 1)
            continue
        if name not in cls.options():
            known = ", ".join(f"%{each.replace('_', '-')}" for each in cls.options())
            raise line.error(f"there is no such setting; those of {cls.kind} are {known}")
        if name in settings:
            raise line.error("this was set above: keep one of the two lines")
        wanted = cls.options()[name].type
        try:
            if wanted is bool:
                settings[name] = {"true": True, "false": False}.get(text.lower(), text)
            else:
                settings[name] = text.lower() if wanted is str else wanted(number(text))
            cls(**{name: settings[name]})
        except (OptionError, ValueError) as error:
            raise line.error(str(error), 1) from None
    return cls(**defaults | settings)


def common_advice(mistake: Mistake, directives: dict[str, str]) -> str | None:
    """For mistakes of either notation. `directives` has an example of each."""
    first, found = mistake.texts[0], mistake.texts[mistake.at]
    if mistake.kinds[mistake.at] == STRAY:
        if found in "'\"‘’“”`":
            return """this quote is never closed; write an apostrophe in double quotes, as "'s\""""
        if found in "[{":
            return "this bracket is never closed"
    if first in directives:
        return f"expected a line such as {first} {directives[first]}"
    if first[0] == "%":
        others = ", ".join(directives)
        return f"expected a setting and one value, or a line that begins with one of {others}"
    return None
