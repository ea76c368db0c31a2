"""`morphgram stimuli`: novel words for an acceptability study."""

import logging
from typing import Any

import click

from morphgram.cli import options, output


@click.command("stimuli")
@click.argument("data", required=False)
@click.option("-n", type=click.IntRange(1), default=600, help="The number of words in all.")
@click.option("--seed", default=0, help="The same seed and data give the same words.")
@click.option("-o", "--output", "folder", metavar="DIR", help="Write the items and lists here.")
@click.option("--overwrite", is_flag=True, help="Replace stimuli that are already in DIR.")
@click.option(
    "--structures",
    metavar="paper|FILE|TEXT",
    help="Oseki & Marantz's 18, or your own, such as '[A un [A [V ] able]]; *[N [V ] ness]'.",
)
@click.option(
    "--affixes",
    metavar="FILE|all",
    help="The outer affixes to find structures for.  [default: the productive English ones]",
)
@click.option("--min-linear-types", default=5, help="The fewest words of a linear structure.")
@click.option("--min-nested-types", default=2, help="The fewest words of a nested structure.")
@click.option("--min-stem-frequency", default=20.0, help="The least token frequency of a stem.")
@click.option("--language", default="en", help="Whose words in wordfreq are not novel, or none.")
@click.option("--exclude", metavar="FILE", help="More words that are not novel.")
@click.option("--blocklist", metavar="FILE", help="More words, stems and roots to avoid.")
@click.option("--lists", type=click.IntRange(1), default=6, help="How many lists to deal.")
@click.option(
    "--match/--no-match", default=True, help="Match the conditions on length and stem frequency."
)
@click.option(
    "--fillers", type=click.IntRange(0), default=0, help="Real and ill-formed words in each list."
)
@click.option(
    "--practice", type=click.IntRange(0), default=0, help="Such words to start each list."
)
@options.encoding
@options.output_format
def command(
    data: str | None, folder: str | None, overwrite: bool, output_format: str | None, **design: Any
) -> None:
    """Build balanced lists of novel complex words from a treebank, by default the English one."""
    from morphgram.stimuli import stimulus_table, write_stimuli

    items = stimulus_table(data, **design)
    if folder is not None:
        written = write_stimuli(items, folder, overwrite=overwrite)
        logging.getLogger(__name__).info("Wrote %d files in %s.", len(written), folder)
    output.write([items], output_format)
