"""`morphgram train`: one subcommand for each formalism, with options from its settings."""

import inspect
import logging
from typing import Any

import click
from click.core import ParameterSource

from corpora_tools.errors import ModelError
from morphgram.cli import StrictGroup

INPUT_HELP = {
    "encoding": "The encoding of the data, if it is misread.",
    "lexicon": "Extra known words: a treebank, a word list, or english.",
    "words": "A list of further words, unsegmented, to parse and then learn from.",
    "affix_labels": "Labels that mark affixes in the trees, separated by commas.",
    "skip_broken": "Name broken rows and go on without them.",
    "features": "A table of phonological features.",
    "cue": "A further column to learn from, such as gender; repeat it for several.",
    "illicit": "A list of illicit sequences.",
}


class _Kinds(StrictGroup):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from morphgram.models.registry import kinds

        return kinds()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return _train_command(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = []
        for kind in self.list_commands(ctx):
            try:
                rows.append((kind, _train_command(kind).get_short_help_str(limit=200)))
            except ModelError as error:
                rows.append((kind, str(error)))
        with formatter.section("Kinds (see `morphgram train KIND --help` for their options)"):
            formatter.write_dl(rows)


def _train_command(kind: str) -> click.Command:
    from morphgram.api import loading

    cls = loading.formalism(kind)
    parameters: list[click.Parameter] = [
        click.Argument(["data"]),
        click.Option(["-o", "--output"], required=True, metavar="MODEL", help="The file to write."),
    ]
    if cls.presets:
        presets = click.Choice(list(cls.presets))
        parameters.append(click.Option(["--preset"], type=presets, help="A published set-up."))
    for name, setting in cls.options().items():
        flag = name.replace("_", "-")
        parameters.append(
            click.Option(
                [f"--{flag}/--no-{flag}" if setting.type is bool else f"--{flag}"],
                type=click.Choice(setting.choices) if setting.choices else setting.type,
                default=setting.default,
                help=setting.help,
            )
        )
    for name in loading.fit_inputs(cls):
        default = inspect.signature(cls.fit).parameters[name].default
        traits: dict[str, Any] = {"is_flag": default is False, "multiple": name == "cue"}
        flag = name.replace("_", "-")
        parameters.append(click.Option([f"--{flag}"], help=INPUT_HELP.get(name), **traits))

    def train(data: str, output: str, **options: Any) -> None:
        # Only what was typed is passed on, so that a preset can fill in the rest.
        source = click.get_current_context().get_parameter_source
        typed = {n: v for n, v in options.items() if source(n) is ParameterSource.COMMANDLINE}
        model = loading.train(kind, data, **typed)
        model.save(output)
        facts = ", ".join(f"{name} {value}" for name, value in model.summary().items())
        logging.getLogger(__name__).info("Wrote %s: %s.", output, facts)

    summary = (inspect.getdoc(cls) or "").split("\n\n")[0]
    return click.Command(kind, callback=train, params=parameters, help=summary)


command = _Kinds(
    "train",
    help="Fit a model on a treebank, segmented words, glossed text or paired forms, and save it.",
    subcommand_metavar="KIND DATA -o MODEL [OPTIONS]",
)
