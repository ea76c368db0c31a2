"""Saves Matplotlib figures, the same bytes every time, with users' text kept as text."""

from __future__ import annotations

import io
import os
import warnings
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpora_tools.errors import require_choice
from corpora_tools.io.files import atomic_write

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# By format, the metadata that would otherwise vary from run to run.
_UNDATED: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}
FORMATS = tuple(_UNDATED)

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")

_STYLE = {
    "text.parse_math": False,
    "svg.hashsalt": "morphgram",
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # TrueType: many journals refuse the default, Type 3
    "savefig.dpi": 300,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


def style() -> AbstractContextManager[None]:
    """The house style, whatever the user's matplotlibrc says. Build a `Figure` inside it."""
    import matplotlib.style

    return matplotlib.style.context(["default", _STYLE])


def figure_format(path: str | os.PathLike[str]) -> str:
    """The format that a file's name asks for."""
    extension = Path(path).suffix.lower().removeprefix(".")
    require_choice(f"the extension of the figure {os.fspath(path)}", extension, FORMATS)
    return extension


def figure_bytes(figure: Figure, format: str) -> bytes:
    """The figure as PDF, SVG or PNG. No text in it is read as mathematics or TeX."""
    from matplotlib.text import Text

    require_choice("a figure's format", format, FORMATS)
    content = io.BytesIO()
    with style(), warnings.catch_warnings():
        if format == "svg":  # its viewer draws the text, with its own fonts
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        for text in figure.findobj(Text):
            text.set(parse_math=False, usetex=False)
        figure.savefig(content, format=format, metadata=dict(_UNDATED[format]))
    return content.getvalue()


def save_figure(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Writes PDF, SVG or PNG, by the extension. The file appears whole or not at all."""
    content = figure_bytes(figure, figure_format(path))
    with atomic_write(path) as file:
        file.write(content)
