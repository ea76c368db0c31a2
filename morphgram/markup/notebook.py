"""How models and lists of trees show themselves in a notebook."""

from __future__ import annotations

import math
from collections.abc import Sequence
from html import escape
from itertools import islice
from numbers import Integral, Real
from typing import Any

from morphgram.arrays.table import Table
from morphgram.markup.layout import Panel, as_node, visible
from morphgram.markup.svg import panels_svg
from morphgram.markup.tables import html_table

TOP_RULES = 15
TOP_TREES = 24
_ON_ONE_LINE = 'style="white-space:nowrap"'


def model_html(title: str, state: str, facts: dict[str, Any], rules: Table | None = None) -> str:
    """A model's summary, and the first rows of its rule table."""
    listed = " · ".join(
        f'<span style="display:inline-block">{_cell(name)} <b>{_cell(value)}</b></span>'
        for name, value in facts.items()
    )
    parts = [f"<p><b>{_cell(title)}</b> ({_cell(state)})</p>", f"<p>{listed}</p>"]
    if rules is not None:
        parts.append(_table(rules, TOP_RULES))
    return '<div style="overflow-x:auto">\n' + "\n".join(parts) + "\n</div>"


def trees_svg(trees: Sequence[Any]) -> str:
    """The first of some `nltk.Tree`s, with the probability of each that has one."""
    panels = [Panel(as_node(tree), _probability(tree)) for tree in trees[:TOP_TREES]]
    if len(trees) > TOP_TREES:
        panels.append(Panel(None, [f"and {len(trees) - TOP_TREES:,} more"]))
    return panels_svg(panels)


def _probability(tree: Any) -> list[str]:
    if not hasattr(tree, "prob") or tree.prob() is None:
        return []
    # NLTK's logarithms are in base 2, and those that morphgram prints are natural.
    return [f"ln p = {tree.logprob() * math.log(2):.3f}"]


def _table(table: Table, limit: int) -> str:
    total = len(next(iter(table.values()), ()))
    # A grammar lists its start rules first, and they would crowd out those that build words.
    types = table.get("type", [""] * total)
    shown = list(islice((row for row in range(total) if types[row] != "start"), limit))
    columns = {name: [column[row] for row in shown] for name, column in table.items()}
    is_numeric = [any(map(_is_number, column)) for column in columns.values()]
    rows = [list(map(_cell, row)) for row in [columns, *zip(*columns.values(), strict=True)]]
    rest = f"\n<p>{len(shown)} of {total:,} rows.</p>" if total > len(shown) else ""
    return html_table(rows, [is_numeric] * len(rows), _ON_ONE_LINE) + rest


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _cell(value: Any) -> str:
    if value is None or (_is_number(value) and value != value):
        return ""
    if _is_number(value):
        is_whole = isinstance(value, Integral) or 1000 <= abs(value) < 1e15
        return f"{value:,.0f}" if is_whole else f"{value:.4g}"
    # A notebook typesets whatever stands between two dollar signs in one run of text.
    return escape(visible(str(value))).replace("$", "<span>$</span>")
