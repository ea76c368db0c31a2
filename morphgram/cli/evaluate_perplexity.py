"""`morphgram evaluate perplexity`."""

from typing import Any

import click
from click.core import ParameterSource

from corpora_tools.errors import OptionError, require_choice
from morphgram.cli import options, output

_CROSS_VALIDATION = ("kind", "alpha", "sweeps", "folds", "seed", "lexicon")


@click.command("perplexity")
@click.argument("treebank", required=False)
@options.word_file
@options.models
@options.preset
@click.option("--kind", help="Cross-validate this formalism on the treebank.  [default: pcfg]")
@click.option("--alpha", multiple=True, metavar="A,B", help="Values to try.  [default: 0.001 to 1]")
@click.option("--set", "sweeps", multiple=True, metavar="NAME=A,B", help="Try another setting.")
@click.option("--folds", type=int, default=5, help="How many parts the treebank is split into.")
@click.option("--seed", default=0, help="Settles the split.")
@click.option("--lexicon", help="Extra known words, as for train.")
@click.option("--affix-labels", default="", help="Labels that mark affixes, separated by commas.")
@options.jobs
@options.encoding
@options.output_format
def command(
    treebank: str | None,
    word_file: str | None,
    models: tuple[str, ...],
    preset: str | None,
    jobs: int | None,
    affix_labels: str,
    encoding: str | None,
    output_format: str | None,
    **given: Any,
) -> None:
    """Measure held-out perplexity, or choose alpha.

    With -m, the models are tested on the treebank, or on the words of -i. With --kind, --alpha,
    --set or --folds, models are trained and tested on parts of the treebank in turn.
    """
    import corpora_tools
    from morphgram.api.scoring import word_models
    from morphgram.evaluation.perplexity import cross_validation_table, perplexity_table

    if (treebank is None) == (word_file is None):
        raise click.UsageError("Give either a treebank, or a file of words with -i.")
    source = click.get_current_context().get_parameter_source
    is_trained_here = any(source(name) is ParameterSource.COMMANDLINE for name in _CROSS_VALIDATION)
    if is_trained_here and (models or word_file):
        raise click.UsageError("Cross-validation trains on a treebank, so it takes no -m or -i.")
    data: list[Any]
    if treebank is not None:
        data = corpora_tools.read_treebank(treebank, affix_labels=affix_labels, encoding=encoding)
    elif word_file is not None:
        data = list(corpora_tools.read_words(word_file, encoding=encoding))
    if not is_trained_here:
        scorers = word_models(models, preset)
        output.write([perplexity_table(data, scorers, jobs)], output_format, scorers)
        return
    kind = given["kind"] or "pcfg"
    grid = _grid(kind, [*(f"alpha={values}" for values in given["alpha"]), *given["sweeps"]])
    grid |= {"lexicon": given["lexicon"]} if given["lexicon"] else {}
    table = cross_validation_table(kind, data, given["folds"], given["seed"], preset, jobs, grid)
    output.write([table], output_format)


def _grid(kind: str, sweeps: list[str]) -> dict[str, Any]:
    from morphgram.models.registry import formalism

    declared = formalism(kind).options()
    grid: dict[str, Any] = {}
    for sweep in sweeps:
        name, equals, values = sweep.partition("=")
        name = name.strip().replace("-", "_")
        if not equals:
            raise OptionError(
                f"--set takes a setting and its values, as in order=2,3; got {sweep!r}"
            )
        require_choice(f"a setting of {kind}", name, declared)
        convert = click.types.convert_type(declared[name].type)
        grid.setdefault(name, []).extend(convert(value.strip()) for value in values.split(","))
    return grid
