"""Tables as HTML."""

from collections.abc import Sequence


def html_table(
    rows: Sequence[Sequence[str]], is_numeric: Sequence[Sequence[bool]], attributes: str
) -> str:
    """The first row is the header. Cells are HTML already, and numeric ones go to the right."""

    def row(tag: str, cells: Sequence[str], numeric: Sequence[bool]) -> str:
        sides = ("right" if is_number else "left" for is_number in numeric)
        written = (
            f'<{tag} style="text-align:{side}">{cell}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{''.join(written)}</tr>\n"

    head = row("th", rows[0], is_numeric[0])
    body = "".join(row("td", *each) for each in zip(rows[1:], is_numeric[1:], strict=True))
    return f"<table {attributes}>\n<thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table>"
