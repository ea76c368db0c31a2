"""`morphgram convert`."""

from typing import Any

import click

from corpora_tools.conversion import SOURCES, TARGETS, convert
from morphgram.cli import options


def _flag(name: str, description: str) -> Any:
    return click.option(name, is_flag=True, help=description)


@click.command("convert")
@click.argument("source", metavar="INPUT")
@click.option(
    "--from",
    "source_format",
    type=click.Choice(SOURCES, case_sensitive=False),
    help="The input's format; penn is any treebank.  [default: recognised]",
)
@click.option(
    "--to",
    type=click.Choice(TARGETS, case_sensitive=False),
    help="What to write.  [default: treebank, or pairs where there are no trees]",
)
@click.option("-o", "--output", default="-", metavar="FILE", help="A .tsv, .csv or .xlsx file.")
@click.option(
    "--language",
    type=click.Choice(["english", "german", "dutch"], case_sensitive=False),
    help="The language to take from a CELEX folder.",
)
@_flag("--all-parses", "Keep every analysis of a CELEX or MorphyNet word.")
@_flag("--filtered", "Leave out CELEX parses with allomorphy, substitution or opacity.")
@_flag("--keep-unanalysed", "Keep CELEX lemmas that have no parse, as roots.")
@click.option("--affix-labels", metavar="A,B", help="Labels that mark affixes in the trees.")
@click.option(
    "--base",
    metavar="CELL",
    multiple=True,
    help="The cell of a pair's base: present, V;NFIN, ... Repeat it if lemmas differ in which.",
)
@click.option(
    "--derived",
    metavar="CELL",
    multiple=True,
    help="The cell of its derived form: past, V;PST, ... Repeat it for several cells.",
)
@click.option(
    "--affix",
    "affixes",
    metavar="AFFIX",
    multiple=True,
    help="Pair words that have this outer affix with their bases; repeat it for rivals.",
)
@_flag("--sound", "Write pairs in IPA segments.")
@_flag("--stress", "Write pairs in IPA segments, with stress.")
@click.option(
    "--frequency",
    type=click.Choice(["form", "lemma"]),
    help="Whose frequency a CELEX pair takes.  [default: form]",
)
@_flag("--single-words", "Leave out pairs such as give up, gave up.")
@click.option("--features", metavar="FILE", help="With --to mgl: features for a .fea file.")
@click.option("--illicit", metavar="FILE", help="With --to mgl: illicit sequences.")
@click.option("--test-forms", metavar="FILE", help="With --to mgl: test forms, one a line.")
@_flag("--skip-broken", "Name broken rows and go on without them.")
@options.encoding
def command(source: str, output: str, **settings: Any) -> None:
    """Convert a lexicon to a treebank or to paired forms.

    INPUT is a file, a CELEX folder, the name of a data set, or - for standard input.

    \b
      morphgram convert eml.cd --from celex -o celex.tsv
      morphgram convert CELEX2 --to pairs --sound -o verbs.tsv
      morphgram convert deu --from unimorph --derived 'V.PTCP;PST'
      morphgram convert celex.tsv --affix ity --affix ness
    """
    convert(source, output, **settings)
