"""Answers lines, whether they come from the prompt or from a pipe."""

import contextlib
import io
import os
import shutil
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import click

from corpora_tools.errors import ModelError, OptionError
from morphgram.api.scoring import score_table
from morphgram.api.wugs import default_kind
from morphgram.arrays.kernels import compile_from_now_on
from morphgram.arrays.table import Table
from morphgram.cli import refuse_repeats
from morphgram.cli.shell import syntax
from morphgram.cli.shell.errors import Errors
from morphgram.cli.shell.shelf import Shelf
from morphgram.display.trees import parses_text, tree_text
from morphgram.formalisms.judge import Judge
from morphgram.models.base import Model
from morphgram.models.pair import PairModel
from morphgram.models.parser import MAX_PARSES, ParsingModel
from morphgram.models.protocols import Explaining, Incremental
from morphgram.models.registry import formalism, kinds
from morphgram.models.word import WordModel
from morphgram.selection import select

# The kind of model that each borrowed command needs.
_NEEDS: dict[str, type] = {
    "explain": Explaining,
    "surprisal": Incremental,
    "parse": ParsingModel,
    "score": WordModel,
    "judge": Judge,
    "wug": PairModel,
    "sample": WordModel,
}
_SCORE_COLUMNS = ["word", "model", "morphemes", "logprob", "slor", "note"]
_PLAIN_LISTING = ("model", "preset", "where", "sort", "limit", "words", "output_format")
_FORMS_SHOWN, _RULES_SHOWN = 5, 20


class CommandLine(NamedTuple):
    """What the command line lends: its commands by name, and its way of printing tables."""

    command: Callable[[str], click.Command]
    write: Callable[..., None]


class Session:
    """The current models and settings. Answers go to standard output, errors to standard error."""

    def __init__(
        self,
        command_line: CommandLine,
        models: Sequence[str] = (),
        preset: str | None = None,
        k: int = 3,
        output_format: str | None = None,
    ) -> None:
        self.command_line, self.output_format = command_line, output_format
        self.shelf, self._errors = Shelf(preset), Errors()
        self.names: list[str] = []
        # The class of every model that has been current, the latest first.
        self.used: dict[str, type[Model]] = {}
        self.last_words: list[str] = []
        self._set_k(str(k))
        for name in models or ["pcfg"]:
            self.shelf.get(name, preset if name in kinds() else None)
        self._switch(models or ["pcfg"])

    def answer(self, line: str) -> bool:
        """Acts on one line, and says whether to go on. No error ends the session."""
        with self._errors.reported():
            typed = syntax.tokens(line)
            if typed == ["?"]:
                typed = [":help"]
            if typed and typed[0].startswith(":"):
                return self._command(syntax.command_named(typed[0][1:]), typed[1:])
            if typed and typed[0].startswith("(") and " " in line.strip():
                self._tree(line.strip())
            elif typed:
                self._words(typed)
        return True

    def warm_up(self) -> None:
        """Answers unseen, so that kernels and tables are ready for the first real line."""
        compile_from_now_on()
        lines = [":show"]
        for model in self._current(WordModel)[:1]:
            known = model.vocabulary.forms[0].replace('"', "")
            lines.append(f'"{known}" "{known}zq{known}" "{known}+zq"')
        if self._current(Explaining):
            lines += [":explain -k 50", ":surprisal", ":sample -n 1 --seed 0"]
        for model in self._current(PairModel):
            lines.append(f':wug "{" ".join(list(model.alphabet.values)[:3])}"')
        if self._current(PairModel) or self.names == ["pcfg"]:
            lines.append(":wug spling /splɪŋ/")
        # Notices still show, since a first run has models to build and kernels to compile.
        last_words, self._errors.is_muted = self.last_words, True
        try:
            with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), errors="replace")):
                for line in lines:
                    self.answer(line)
        finally:
            self.last_words, self._errors.is_muted = last_words, False

    def _command(self, name: str, arguments: list[str]) -> bool:
        if name in syntax.BORROWED:
            self._borrow(name, arguments)
        elif name == "help":
            self._help(arguments)
        elif name == "k":
            self._set_k(" ".join(arguments))
        elif name == "model" and not arguments:
            self._list_models()
        elif name == "model":
            self._switch(arguments)
        elif name == "compare":
            if not arguments:
                raise OptionError("give the models to add, as in :compare hmm character")
            self._switch(self.names + arguments)
            if self.last_words:
                self._judge(self.last_words, self._current(Model))
        return name != "quit"

    def _words(self, words: list[str]) -> None:
        self.last_words = words
        models = self._current(Model)
        parsers = [model for model in models if isinstance(model, ParsingModel)]
        for parser in parsers:
            with self._errors.reported():
                table = parser.parse_table(words, self.k, nodes=not self.output_format)
                self._heading(parser, len(models) > 1)
                if self.output_format:
                    self.command_line.write([table], self.output_format, [parser])
                else:
                    click.echo(parses_text(table, _columns()).encode(), nl=False)
        self._judge(words, models)
        if len(words) == 1 and words[0] in ("help", "quit", "exit"):
            click.echo(f"That was taken as a word. The command is :{words[0]}.", err=True)

    def _tree(self, text: str) -> None:
        if not self.output_format:
            click.echo(f"{tree_text(text, _columns())}\n".encode())
        self._borrow("explain", [text])

    def _judge(self, words: list[str], models: list[Model]) -> None:
        scorers = [m for m in models if isinstance(m, WordModel) and not isinstance(m, Judge)]
        self._scores(words, scorers)
        if any(isinstance(model, Judge) for model in models):
            self._borrow("judge", ["--", *words])
        if any(isinstance(model, PairModel) for model in models):
            self._borrow("wug", ["--", *words])

    def _scores(self, words: list[str], models: list[WordModel]) -> None:
        if not models:
            return
        try:
            table = score_table(words, models)
        except ModelError:
            working = [model for model in models if self._can_score(words, model)]
            if not working:
                return
            table = score_table(words, working)
        self.command_line.write(
            [table if self.output_format else _brief(table)], self.output_format or "table", models
        )

    def _can_score(self, words: list[str], model: WordModel) -> bool:
        with self._errors.reported():
            return bool(score_table(words, model))
        return False

    def _borrow(self, name: str, arguments: list[str]) -> None:
        """Runs a command of the command line on the session's models."""
        command = self.command_line.command(name)
        refuse_repeats(command, arguments)
        defaults: dict[str, Any] = {"output_format": self.output_format or "table"}
        if name == "parse":
            defaults = {"output_format": self.output_format or "tree", "k": self.k}
        elif name == "show":
            defaults["model"] = self.names[0]
        with command.make_context(f":{name}", arguments, default_map=defaults) as context:
            given = context.params
            if name == "show":
                self._show(context)
                return
            self._fill_in(name, given)
            named = given.get("models") or filter(None, [given.get("model")])
            models = [self.shelf.get(each, given.get("preset")) for each in named]
            is_implied = not models
            models = models or self._able(_NEEDS[name], given.get("preset"), given.get("statistic"))
            if "models" in given:
                given["models"] = models
                command.invoke(context)
                return
            for model in models:
                if given["output_format"] in ("table", "tree"):
                    self._heading(model, is_implied and self.names != [model.name])
                with self._errors.reported():
                    given["model"] = model
                    command.invoke(context)

    def _show(self, context: click.Context) -> None:
        """A screenful of rules. A plain listing comes from the shelf, which builds it once."""
        given = context.params
        if given["limit"] is None and given["output_format"] == "table" and not given["summary"]:
            given["limit"] = _RULES_SHOWN
        is_plain = given["output_format"] != "grammar" and not any(
            value for name, value in given.items() if name not in _PLAIN_LISTING
        )
        if is_plain:
            model = self.shelf.get(given["model"], given["preset"])
            rows = select(self.shelf.rules(model), given["where"], given["sort"], given["limit"])
            self.command_line.write([rows], given["output_format"], [model])
        else:
            given["preset"] = self.shelf.preset_of(given["model"], given["preset"])
            given["model"] = os.path.expanduser(given["model"])
            context.command.invoke(context)

    def _fill_in(self, name: str, given: dict[str, Any]) -> None:
        """Adds what goes without saying at a prompt: the last words, and a screenful at most."""
        if "-" in (given.get("word_file"), given.get("pairs")):
            raise OptionError("standard input is the shell's own; give a file")
        if name == "wug":
            given["bases"] = self._or_last(given["bases"], given)
            if given["k"] is None and given["output_format"] == "table" and not given["pairs"]:
                given["k"] = _FORMS_SHOWN
        elif "words" in given:
            given["words"] = self._or_last(given["words"], given)

    def _or_last(self, words: tuple[str, ...], given: dict[str, Any]) -> tuple[str, ...]:
        if words:
            self.last_words = list(words)
        elif given.get("word_file") or given.get("pairs"):
            return words
        elif not self.last_words:
            raise OptionError("give a word: there is no earlier one to take")
        return tuple(self.last_words)

    def _current(self, wanted: Any) -> list[Any]:
        models = []
        for name in self.names:
            with self._errors.reported():
                models.append(self.shelf.get(name))
        return [model for model in models if isinstance(model, wanted)]

    def _able(
        self, wanted: type, preset: str | None = None, statistic: str | None = None
    ) -> list[Model]:
        """The current models of a kind; or else the last that was; or else the English default."""
        earlier = [name for name, cls in self.used.items() if issubclass(cls, wanted)]
        names = [name for name in earlier if name in self.names] or earlier[:1]
        default = {PairModel: default_kind(statistic, preset), Judge: "judge"}.get(wanted, "pcfg")
        return [self.shelf.get(name, preset) for name in names or [default]]

    def _heading(self, model: Model, is_needed: bool) -> None:
        if is_needed and self.output_format in (None, "table"):
            click.secho(f"[{model.name}]", bold=True)

    def _switch(self, names: Sequence[str]) -> None:
        chosen = {name: type(self.shelf.get(name)) for name in names}
        self.names, self.used = list(chosen), chosen | self.used | chosen

    def _set_k(self, text: str) -> None:
        if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MAX_PARSES):
            raise OptionError(f"k must be between 1 and {MAX_PARSES}, as in :k 5; got {text!r}")
        self.k = int(text)

    def _list_models(self) -> None:
        names = list(dict.fromkeys([*self.used, *kinds()]))
        table = {
            "": ["*" * (name in self.names) for name in names],
            "model": names,
            "description": [self._description(name) for name in names],
        }
        self.command_line.write([table], "table")

    def _description(self, name: str) -> str:
        try:
            cls = self.used.get(name) or formalism(name)
        except ModelError as error:
            return str(error)
        return (cls.__doc__ or "").strip().split("\n")[0] if name in kinds() else f"{cls.kind} file"

    def _help(self, arguments: list[str]) -> None:
        name = syntax.command_named(arguments[0].lstrip(":")) if arguments else None
        if name in syntax.BORROWED:
            self._borrow(name, ["--help"])
        elif name:
            click.echo(":{} {}\n  {}.".format(name, *syntax.COMMANDS[name]))
        else:
            click.echo(syntax.overview().encode())


def _columns() -> int:
    return shutil.get_terminal_size().columns


def _brief(table: Table) -> Table:
    return {name: table[name] for name in _SCORE_COLUMNS if name != "note" or any(table[name])}
