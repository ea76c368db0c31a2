"""`morphgram datasets`."""

import click

import corpora_tools
from morphgram.cli import options, output


@click.command("datasets")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("-o", "--output", "folder", metavar="DIR", help="Write the converted tables here.")
@options.output_format
def command(names: tuple[str, ...], folder: str | None, output_format: str | None) -> None:
    """List the public data sets, or download and convert those named.

    A NAME, or NAME:PART, also works wherever a data file does, and is downloaded on first use.

    \b
      morphgram datasets
      morphgram datasets ah2003 -o data
      morphgram train mgl ah2003 -o past.mgm
    """
    if not names:
        if folder is not None:
            raise click.UsageError("Name the data sets to write; `morphgram datasets` lists them.")
        catalogue = corpora_tools.list_datasets()
        if output.chosen_format(output_format) == "table":
            _describe(catalogue)
        else:
            output.write([catalogue], output_format)
        return
    tables = [corpora_tools.download_dataset(name, folder) for name in names]
    joined = {column: [cell for table in tables for cell in table[column]] for column in tables[0]}
    output.write([joined], output_format)


def _describe(catalogue: dict[str, list]) -> None:
    """A paragraph each, because the credits make a table wider than a terminal."""
    for name, parts, downloaded, licence, description, credit in zip(
        *catalogue.values(), strict=True
    ):
        click.echo(f"{click.style(name, bold=True)}: {description}")
        click.echo(f"  Parts:   {parts}{' (downloaded)' * downloaded}")
        click.echo(f"  Credit:  {credit}\n  Licence: {licence}")
