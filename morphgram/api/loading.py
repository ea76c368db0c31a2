"""Gets a fitted model: by training, from a file, or from the English default."""

from __future__ import annotations

import inspect
import logging
import os
import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypeVar, overload

from corpora_tools.errors import InputError, ModelError, OptionError
from corpora_tools.io.files import Document, note_input
from corpora_tools.named import is_english
from morphgram.api.english import english_default, fit_english
from morphgram.api.grammar_text import read_grammar
from morphgram.models import modelfile
from morphgram.models.base import Model
from morphgram.models.registry import formalism, from_bytes, kinds

if TYPE_CHECKING:
    from morphgram import MGL, PCFG, FragmentGrammar, Judge, PairModel, WordModel

ModelSource: TypeAlias = Model | str | os.PathLike[str] | None
Wanted = TypeVar("Wanted")

_ZIP = b"PK\x03\x04"
_GRAMMAR_SUFFIXES = (".grammar", ".pcfg", ".cfg", ".rules", ".txt")

log = logging.getLogger(__name__)


@overload
def train(
    kind: Literal["pcfg"], data: Any, *, preset: str | None = ..., **options: Any
) -> PCFG: ...
@overload
def train(
    kind: Literal["fragment"], data: Any, *, preset: str | None = ..., **options: Any
) -> FragmentGrammar: ...
@overload
def train(
    kind: Literal["judge"], data: Any, *, preset: str | None = ..., **options: Any
) -> Judge: ...
@overload
def train(kind: Literal["mgl"], data: Any, *, preset: str | None = ..., **options: Any) -> MGL: ...
@overload
def train(
    kind: Literal["hmm", "morpheme", "syllable", "character", "rnn"],
    data: Any,
    *,
    preset: str | None = ...,
    **options: Any,
) -> WordModel: ...
@overload
def train(
    kind: Literal["analogy", "ndl", "maxent", "ensemble"],
    data: Any,
    *,
    preset: str | None = ...,
    **options: Any,
) -> PairModel: ...
@overload
def train(kind: str, data: Any, *, preset: str | None = ..., **options: Any) -> Any: ...
def train(kind: str, data: Any, *, preset: str | None = None, **options: Any) -> Any:
    """Fits a formalism on a path, a data set's name, records, a DataFrame or `nltk.Tree`s.

    `options` are the formalism's settings (`alpha=0.1`) and the further inputs that its `fit`
    takes (`features="features.tsv"`).
    """
    cls = formalism(kind)
    inputs = {name: options.pop(name) for name in fit_inputs(cls) if name in options}
    if is_english(data):
        return fit_english(cls, preset, **options, **inputs)
    return cls.configured(preset, **options).fit(data, **inputs)


def fit_inputs(cls: type[Model]) -> list[str]:
    """What a formalism's `fit` takes besides the data."""
    return list(inspect.signature(cls.fit).parameters)[2:]


@overload
def load(model: Literal["pcfg"] = ..., *, preset: str | None = ...) -> PCFG: ...
@overload
def load(model: Literal["fragment"], *, preset: str | None = ...) -> FragmentGrammar: ...
@overload
def load(model: Literal["judge"], *, preset: str | None = ...) -> Judge: ...
@overload
def load(model: Literal["mgl"], *, preset: str | None = ...) -> MGL: ...
@overload
def load(
    model: Literal["hmm", "morpheme", "syllable", "character", "rnn"], *, preset: str | None = ...
) -> WordModel: ...
@overload
def load(
    model: Literal["analogy", "ndl", "maxent", "ensemble"], *, preset: str | None = ...
) -> PairModel: ...
@overload
def load(model: str | os.PathLike[str], *, preset: str | None = ...) -> Any: ...
def load(model: str | os.PathLike[str] = "pcfg", *, preset: str | None = None) -> Any:
    """Opens a model file or a grammar file, or the English default of the formalism with that name.

    A grammar may also be given as its text, and a pretrained language model as `hf:NAME`.
    """
    name = os.fspath(model)
    # Only the paper's set-up of the word models brings a parser of its own.
    parser = _Default("pcfg", preset) if preset == "paper" else _Default("fragment", None)
    if isinstance(model, str) and model in kinds():
        loaded: Any = english_default(model, preset)
        if hasattr(loaded, "analyst") and parser != (model, preset):
            loaded.find_analyst = parser
    elif isinstance(model, str) and model.startswith("hf:"):
        from morphgram.api.language_model import LanguageModel

        loaded = LanguageModel.open(model.removeprefix("hf:"), parser())
        loaded.find_analyst = parser
    elif preset is not None:
        raise OptionError(f"{model}: a model file keeps the settings that it was trained with")
    elif isinstance(model, str) and _has_rules(model) and not os.path.exists(model):
        loaded, name = read_grammar(model), "grammar"
    else:
        loaded = _open(Path(model))
    loaded.name = name
    return loaded


def resolve(
    model: ModelSource, wanted: type[Wanted], default: str, preset: str | None = None
) -> Wanted:
    """A model that can do the job at hand, whether given as a model, a file or a name."""
    found: Any = model if isinstance(model, Model) else model or default
    if isinstance(found, str) and found in kinds():
        found = _Default(found, preset)()
    elif not isinstance(found, Model):
        found = load(found, preset=preset)
    if not isinstance(found, wanted):
        raise ModelError(
            f"{found.name} is a model of kind {found.kind}, but this needs a {wanted.__name__} "
            f"such as {default}"
        )
    return found


class _Default(NamedTuple):
    """Opens an English default when it is called. Unlike a closure, it can go to a worker."""

    kind: str
    preset: str | None

    def __call__(self) -> Model:
        return _kept_open(self.kind, self.preset, threading.get_ident())


@lru_cache(maxsize=16)
def _kept_open(kind: str, preset: str | None, thread: int) -> Model:
    """For our own functions only. Each thread has its own, since a model keeps scratch space."""
    return load(kind, preset=preset)


def _open(path: Path) -> Model:
    try:
        if str(path) != "-" and path.stat().st_size > modelfile.MAX_BYTES:
            raise ModelError(f"it is larger than the limit of {modelfile.MAX_BYTES >> 20} MiB")
        if path.is_file():
            with path.open("rb") as file:
                note_input(file)
                if (content := file.read()).startswith(_ZIP):
                    return from_bytes(content)
        return _from_document(Document(path))
    except FileNotFoundError:
        raise ModelError(f"{path}: no such model file. Built in: {', '.join(kinds())}") from None
    except OSError as error:
        raise ModelError(f"cannot open the model {path}: {error.strerror}") from error
    except ModelError as error:
        raise ModelError(f"cannot open the model {path}: {error}") from error


def _from_document(document: Document) -> Model:
    """A grammar in text, or a model file that was compressed or came through a pipe."""
    if document.data.startswith(_ZIP) or not _may_be_grammar(document):
        return from_bytes(document.data)
    return read_grammar(document.text, document.name)


def _may_be_grammar(document: Document) -> bool:
    try:
        return document.suffix in _GRAMMAR_SUFFIXES or _has_rules(document.text)
    except InputError:
        return False


def _has_rules(text: str) -> bool:
    return "->" in text or "→" in text
