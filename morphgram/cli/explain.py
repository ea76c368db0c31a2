"""`morphgram explain`."""

import click

from morphgram.cli import options, output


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
    from morphgram.api import parallel
    from morphgram.api.explanation import explain_table, explaining_model
    from morphgram.display.explanations import steps_by_tree

    batches = options.word_batches(words, word_file, encoding, rows_per_word=k)
    grammar = explaining_model(model, preset)
    tables = parallel.tables(explain_table, batches, grammar, jobs, k=k)
    if output.chosen_format(output_format) != "table":
        output.write(tables, output_format, [grammar])
        return
    for table in tables:
        for heading, steps in steps_by_tree(table):
            click.echo(heading.encode(errors="replace"))
            if steps:
                output.write([steps], "table")
            click.echo()
