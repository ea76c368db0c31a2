"""The forms that people gave for novel bases, with a row for each answer."""

import logging
from collections import defaultdict
from typing import Any

from corpora_tools.errors import InputError
from corpora_tools.io.columns import Table, having
from corpora_tools.io.files import Document
from corpora_tools.io.tables import find_table
from corpora_tools.records import Rating

log = logging.getLogger(__name__)

_COLUMNS = ("subject", "base", "derived", "class", "phonotactic_rating")


class Production(Rating):
    """An answer. Its `rating` is 1."""

    __slots__ = ()


def read_productions(opened: Any) -> list[Production]:
    """Those of a file or table with `subject`, `base` and `derived` but no `rating`; else none."""
    has_forms = having("base", "derived")
    table = find_table(opened, has_forms) if isinstance(opened, Document) else opened
    if not isinstance(table, Table) or not having(*_COLUMNS[:3])(table.keys) or "rating" in table:
        return []
    others = {name: table.columns[at] for name, at in table.others(*_COLUMNS).items()}
    columns = table.required("base"), table.optional("derived"), table.optional("subject")
    classes, controls = table.optional("class"), table.numbers("phonotactic_rating", "rating")
    answers = [
        Production(
            1.0,
            base=base,
            derived=derived,
            subject=subject,
            class_=classes[row],
            phonotactic_rating=controls[row],
            extra={name: cells[row] for name, cells in others.items()},
            source=table.name,
            line=table.lines[row],
        )
        for row, (base, derived, subject) in enumerate(zip(*columns, strict=True))
        if derived and derived != "NA"
    ]
    if not answers:
        raise InputError("has no answers in `derived`", table.name)
    if blank := len(table) - len(answers):
        log.warning("Left out %d row(s) with no answer.", blank)
    # Ratings under another heading show in this: most subjects have several forms of a base.
    forms: dict[tuple[Any, ...], set[Any]] = defaultdict(set)
    cells = table.optional("cell")
    for subject, base, derived, cell in zip(columns[2], *columns[:2], cells, strict=True):
        forms[subject, base, cell].add(derived)
    if 2 * sum(len(each) > 1 for each in forms.values()) > len(forms):
        raise InputError(
            "has no `rating` column, and is no list of productions either, as most subjects have "
            "several forms of each base. Call the column of judgments `rating`",
            table.name,
        )
    return answers
