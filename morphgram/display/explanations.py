"""The table of `explain`, laid out for reading."""

from collections.abc import Iterator

from morphgram.arrays.table import Table


def steps_by_tree(table: Table) -> Iterator[tuple[str, Table]]:
    """A heading for each tree, and its steps with their total."""
    starts = [row for row, kind in enumerate(table["type"]) if kind in ("start", "")]
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        part = {name: column[start:end] for name, column in table.items()}
        problems = [f"* {problem}" for problem in part["problem"] if problem]
        heading = "\n".join([f"{part['word'][0]}  {part['tree'][0]}".rstrip(), *problems])
        counts = [int(count) if count.is_integer() else count for count in part["count"]]
        steps = {"rule": [*part["rule"], "total"], "count": [*counts, None]}
        steps |= {name: [*part[name], sum(part[name])] for name in ("logprob", "unigram_logprob")}
        yield heading, steps if part["tree"][0] else {}
