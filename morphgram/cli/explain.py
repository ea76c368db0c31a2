"""`morphgram explain`."""

from collections.abc import Iterator

import click

from morphgram.cli import options, output
from morphgram.table import Table


@click.command("explain")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@options.word_file
@options.model
@options.preset
@click.option("-k", type=click.IntRange(min=1), default=1, help="How many trees to give a word.")
@options.jobs
@options.encoding
@options.output_format
def command(
    words: tuple[str, ...],
    word_file: str | None,
    model: str | None,
    preset: str | None,
    k: int,
    jobs: int | None,
    encoding: str | None,
    output_format: str | None,
) -> None:
    """Show what each rule costs a word, and why it is ill-formed.

    A tree may stand for a word: '(N (V devour) ness)'.
    """
    from morphgram import parallel
    from morphgram.explanation import explain_table
    from morphgram.loading import resolve
    from morphgram.models.pcfg import PCFG

    batches = options.word_batches(words, word_file, encoding, rows_per_word=k)
    grammar = resolve(model, PCFG, "pcfg", preset)
    tables = parallel.tables(explain_table, batches, grammar, jobs, k=k)
    if output.chosen_format(output_format) != "table":
        output.write(tables, output_format, [grammar])
        return
    for table in tables:
        for heading, steps in _by_tree(table):
            click.echo(heading.encode(errors="replace"))
            if steps:
                output.write([steps], "table")
            click.echo()


def _by_tree(table: Table) -> Iterator[tuple[str, Table]]:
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
