"""Text and tables for LaTeX."""

from collections.abc import Iterable, Sequence

_ESCAPES = str.maketrans(
    {
        **{chr(code): " " for code in (*range(32), *range(127, 160), 0x2028, 0x2029)},
        **{character: "\\" + character for character in "#$%&_{}"},
        # A bracket or star at the start of a row would be an argument of the \\ before it.
        **{character: "{" + character + "}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
    }
)


def escape(text: str) -> str:
    """LaTeX that prints `text` as it stands. Letters beyond ASCII are left to the engine."""
    return text.translate(_ESCAPES).replace("--", "-{}-").replace("--", "-{}-")


def tabular(header: Sequence[str], rows: Iterable[Sequence[str]], alignment: str) -> str:
    """A table that needs the package booktabs. The cells are LaTeX already."""
    head, *body = (" & ".join(cells) + r" \\" for cells in (header, *rows))
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", head, r"\midrule", *body]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])
