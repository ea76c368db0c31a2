"""Joins the results of the main rules with those of the rules that place a companion affix."""

import operator

import numpy as np

from morphgram.arrays.table import Table
from morphgram.formalisms.mgl.companions import Companion
from morphgram.models.results import Output
from morphgram.phonology import Form

_TIMES = " × "


def combined(
    companion: Companion, statistic: str, base: Form, mains: list[Output], placed: list[Output]
) -> list[Output]:
    """Each main change under each placement. Reliabilities multiply; of two counts, the less holds.

    The scope and hits are the main rule's, so the placing rule has its own in its text.
    """
    join = min if statistic.startswith(("scope", "hits")) else operator.mul
    outputs = []
    for placing in placed:
        rest, place = companion.split(base, placing.derived)
        if rest != base:
            continue
        text = f"{_TIMES}{placing.rule} [{placing.hits}/{placing.scope}]"
        for main, score, rule, *record in mains:
            if form := companion.insert(base, main, place):
                outputs.append(Output(form, join(score, placing.score), f"{rule}{text}", *record))
    return outputs


def listed(main: Table, placing: Table) -> Table:
    """Two tables of rules as one, with a column that tells them apart."""
    table: Table = {
        name: np.concatenate([column, placing[name]])
        if isinstance(column, np.ndarray)
        else [*column, *placing[name]]
        for name, column in main.items()
    }
    return table | {"part": ["main"] * len(main["rule"]) + ["companion"] * len(placing["rule"])}
