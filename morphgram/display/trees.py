"""Pictures of trees: terminal drawings, SVG and LaTeX forest. None of them imports NLTK.

A tree is an `nltk.Tree` or a bracketed string.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from corpora_tools.trees import Node
from morphgram.arrays.table import Table
from morphgram.display.latex import escape
from morphgram.display.trees_text import panels_text, tree_text
from morphgram.markup.layout import Panel, as_node, visible
from morphgram.markup.svg import panels_svg, tree_svg

__all__ = ["parses_forest", "parses_svg", "parses_text", "tree_forest", "tree_svg", "tree_text"]


def tree_forest(tree: Any) -> str:
    """A `forest` environment, for a document with `\\usepackage[linguistics]{forest}`."""
    return (
        "\\begin{forest}\n"
        "  where n children=0{font=\\itshape}{}\n"
        f"  {_bracketed(as_node(tree))}\n"
        "\\end{forest}\n"
    )


def _bracketed(node: Node | str) -> str:
    text, *children = [node] if isinstance(node, str) else node
    # Within braces, forest takes neither a comma nor an equals sign for the start of an option.
    return "[" + " ".join(["{" + escape(visible(text)) + "}", *map(_bracketed, children)]) + "]"


def parses_text(table: Table, width: int = 80) -> str:
    """The rows of a parse table as drawings, with each word's trees side by side."""
    return "".join(
        f"{visible(word)}\n{panels_text(panels, width)}\n" for word, panels in _by_word([table])
    )


def parses_svg(tables: Iterable[Table]) -> str:
    """The rows of parse tables as one SVG document."""
    return panels_svg(
        Panel(tree, [word, *caption])
        for word, panels in _by_word(tables)
        for tree, caption in panels
    )


def parses_forest(table: Table) -> str:
    """A `forest` environment for each row of a parse table, under a comment with its numbers."""
    return "".join(
        f"% {visible(word)}: {', '.join(caption)}\n{tree_forest(tree) if tree else ''}\n"
        for word, panels in _by_word([table])
        for tree, caption in panels
    )


def _by_word(tables: Iterable[Table]) -> Iterator[tuple[str, list[Panel]]]:
    for table in tables:
        starts = [row for row, rank in enumerate(table["rank"]) if rank == 1]
        for start, end in zip(starts, [*starts[1:], len(table["rank"])], strict=False):
            yield table["word"][start], [_panel(table, row) for row in range(start, end)]


def _panel(table: Table, row: int) -> Panel:
    if not table["tree"][row]:
        return Panel(None, [table["note"][row]])
    posterior = table["posterior"][row]
    caption = [
        *([table["gloss"][row]] if "gloss" in table else []),
        f"logprob {table['logprob'][row]:.3f}",
        f"posterior {posterior:.1e}" if 0 < posterior < 0.001 else f"posterior {posterior:.3f}",
        *([] if table["grammatical"][row] else ["* ungrammatical"]),
        *filter(None, [table["note"][row]]),
    ]
    return Panel(as_node(table["node" if "node" in table else "tree"][row]), caption)
