"""`morphgram show`: list and filter a model's rules."""

import inspect
from typing import Any

import click

from corpora_tools.errors import OptionError
from morphgram.cli import options, output

# What each option of `rule_table` is called here.
_FLAGS = {"base": "--for", "statistic": "--statistic", "sound": "--sound"}


@click.command("show")
@click.argument("model")
@options.preset
@click.option(
    "--where",
    multiple=True,
    metavar="CONDITION",
    help="Keep the rows where, say, 'scope>=10', 'position=infix' or 'rule~ŋ' (contains).",
)
@click.option("--sort", metavar="COLUMN", help="Sort by a column, with the highest numbers first.")
@click.option("-n", "--limit", type=click.IntRange(min=0), help="Only the first rows.")
@click.option("--summary", is_flag=True, help="List the model's settings and sizes instead.")
@click.option("--cell", metavar="FEATURES", help="Only the model of this cell of a paradigm.")
@click.option("--for", "base", metavar="BASE", help="mgl: only the rules that fit this base.")
@click.option("--statistic", metavar="NAME", help="mgl: what the score is.")
@click.option("--sound", is_flag=True, help="The English default's rules for IPA.")
@click.option("--explain", is_flag=True, help="mgl: add supporting words and exceptions.")
@click.option("--words", type=click.IntRange(min=1), default=10, help="How many --explain lists.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "tsv", "csv", "json", "grammar"], case_sensitive=False),
    help="grammar is the whole model as text, which -m loads.  "
    "[default: table on a terminal, tsv in a pipe]",
)
def command(
    model: str,
    preset: str | None,
    where: tuple[str, ...],
    sort: str | None,
    limit: int | None,
    summary: bool,
    cell: str | None,
    explain: bool,
    words: int,
    output_format: str | None,
    **listing: Any,
) -> None:
    """List the rules and counts of a model file, or of a built-in model."""
    from morphgram.api.loading import load
    from morphgram.models.base import Model
    from morphgram.selection import select

    found = load(model, preset=preset)
    if cell is not None:
        if not hasattr(found, "for_cell"):
            raise OptionError(f"--cell does not apply to a model of kind {found.kind}")
        found = found.for_cell(cell)
    elif explain and getattr(found, "is_by_cell", False):
        raise OptionError("--explain lists the words of one cell: name it with --cell")
    if output_format == "grammar":
        from morphgram.api.grammar_text import write_grammar

        if where or sort or limit is not None or summary or explain or any(listing.values()):
            raise OptionError("--format grammar writes the whole model, so it cannot be filtered")
        click.echo(write_grammar(found).encode(), nl=False)
        return
    list_rules = Model.rule_table if summary else type(found).rule_table
    given = {name: value for name, value in listing.items() if value not in (None, False)}
    refused = [
        _FLAGS[name] for name in given if name not in inspect.signature(list_rules).parameters
    ]
    if explain and (summary or not hasattr(found, "with_words")):
        refused.append("--explain")
    if refused:
        what = "--summary" if summary else f"a model of kind {found.kind}"
        raise OptionError(f"{refused[0]} does not apply to {what}")
    table = select(list_rules(found, **given), where, sort, limit)
    if explain:
        table = (found.spoken if "sound" in given else found).with_words(table, words)
    output.write([table], output_format, [found])
