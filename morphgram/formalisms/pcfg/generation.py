"""Draws random trees from the top down."""

from __future__ import annotations

import itertools
from bisect import bisect
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from corpora_tools.penn import escape
from corpora_tools.trees import MAX_DEPTH
from morphgram.chart.grammar import ONE_SYMBOL, TOKEN_ALONE, TOKEN_LAST, TWO_SYMBOLS
from morphgram.chart.prefixes import right_masses
from morphgram.segmentation.tokens import ROLES

if TYPE_CHECKING:
    from morphgram.formalisms.pcfg.model import PCFG

# What waits on the stack: a symbol, a form as ~its number, or the end of a node.
_CLOSE = None


class Generator:
    """Rules are weighted by the mass of their children's finite trees, so that draws end."""

    def __init__(self, model: PCFG) -> None:
        grammar, self.vocabulary = model.summing, model.vocabulary
        self.openings = [f" ({escape(label)}" for label in model.rules.categories]
        rules = grammar.rules[np.argsort(grammar.rules["parent"], kind="stable")]
        parent, shape, key, other = (rules[name] for name in ("parent", "shape", "key", "other"))
        keyed = np.where(shape >= TWO_SYMBOLS, key, ~(key // ROLES))
        first = np.where(shape == TOKEN_LAST, other, keyed)
        second = np.where(shape == TOKEN_LAST, keyed, other)
        is_single = np.isin(shape, (TOKEN_ALONE, ONE_SYMBOL))
        starts = np.searchsorted(parent, np.arange(grammar.symbols + 1)).tolist()
        # The last mass is that of a form.
        mass = np.append(right_masses(grammar, model.finite_mass), 1)
        children = np.maximum(np.where(is_single, -1, second), -1), np.maximum(first, -1)
        # The symbols after ANY are built from earlier ones alone.
        for symbol in range(grammar.categories + 1, grammar.symbols):
            own = slice(starts[symbol], starts[symbol + 1])
            mass[symbol] = rules["weight"][own] @ (mass[children[0][own]] * mass[children[1][own]])
        weights = rules["weight"] * mass[children[0]] * mass[children[1]]
        pushed = [
            (a,) if single else (b, a)
            for a, b, single in zip(
                first.tolist(), second.tolist(), is_single.tolist(), strict=True
            )
        ]
        # By symbol, and last for the whole word: running totals, and the children to push.
        self.choices = [
            (np.cumsum(weights[start:end]).tolist(), pushed[start:end])
            for start, end in itertools.pairwise(starts)
        ]
        tops = np.cumsum(grammar.top * model.finite_mass).tolist()
        self.choices.append((tops, [(category,) for category in range(grammar.categories)]))

    def draw(self, random: Random, max_length: int) -> tuple[list[str], str] | None:
        """Morphemes and their tree; None if they are too many, or one is the unknown root."""
        choices, openings, known = self.choices, self.openings, self.vocabulary.forms
        stack: list[int | None] = [len(choices) - 1]
        forms, pieces, depth, length = [], [], 0, 0
        while stack:
            item = stack.pop()
            if item is _CLOSE:
                pieces.append(")")
                depth -= 1
            elif item < 0:
                if ~item == len(known):
                    return None
                forms.append(known[~item])
                pieces.append(" " + escape(known[~item]))
            else:
                if item < len(openings):
                    pieces.append(openings[item])
                    stack.append(_CLOSE)
                    depth += 1
                totals, options = choices[item]
                children = options[bisect(totals, random.random() * totals[-1])]
                # Each child gives at least one morpheme, so a second child adds one.
                length += len(children) - 1
                if length >= max_length or depth > MAX_DEPTH:
                    return None
                stack += children
        return forms, "".join(pieces)[1:]
