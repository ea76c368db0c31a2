"""Gets a fitted model: by training, from a file, or from the English default."""

import contextlib
import hashlib
import inspect
import logging
import os
import threading
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from corpora_tools.errors import InputError, ModelError, MorphgramError, OptionError
from corpora_tools.files import Document, cache_dir
from morphgram.models import modelfile
from morphgram.models.base import Model
from morphgram.models.registry import formalism, kinds

ModelSource: TypeAlias = Model | str | os.PathLike[str] | None
Wanted = TypeVar("Wanted")

_ZIP = b"PK\x03\x04"
_GRAMMAR_SUFFIXES = (".grammar", ".pcfg", ".cfg", ".rules", ".txt")
_NOT_BEHIND_MODELS = {"__pycache__", "cli", "display", "evaluation", "shell", "stimuli"}

log = logging.getLogger(__name__)


def train(kind: str, data: Any, *, preset: str | None = None, **options: Any) -> Any:
    """Fits a formalism on a path, a data set's name, records, a DataFrame or `nltk.Tree`s.

    `options` are the formalism's settings (`alpha=0.1`) and the further inputs that its `fit`
    takes (`features="features.tsv"`).
    """
    cls = formalism(kind)
    inputs = {name: options.pop(name) for name in fit_inputs(cls) if name in options}
    if isinstance(data, str) and data == "english" and not os.path.exists(data):
        return cls.english(preset, **options, **inputs)
    return cls.configured(preset, **options).fit(data, **inputs)


def fit_inputs(cls: type[Model]) -> list[str]:
    """What a formalism's `fit` takes besides the data."""
    return list(inspect.signature(cls.fit).parameters)[2:]


def load(model: str | os.PathLike[str] = "pcfg", *, preset: str | None = None) -> Any:
    """Opens a model file or a grammar file, or the English default of the formalism with that name.

    A grammar may also be given as its text.
    """
    name = os.fspath(model)
    if isinstance(model, str) and model in kinds():
        loaded = _english_default(model, preset)
    elif preset is not None:
        raise OptionError(f"{model}: a model file keeps the settings that it was trained with")
    elif isinstance(model, str) and _has_rules(model) and not os.path.exists(model):
        from morphgram.notation import read_grammar

        loaded, name = read_grammar(model), "grammar"
    else:
        loaded = _open(Path(model))
    vars(loaded)["_name"] = name
    return loaded


def resolve(
    model: ModelSource, wanted: type[Wanted], default: str, preset: str | None = None
) -> Wanted:
    """A model that can do the job at hand, whether given as a model, a file or a name."""
    found = model if isinstance(model, Model) else model or default
    if isinstance(found, str) and found in kinds():
        found = _kept_open(found, preset, threading.get_ident())
    elif not isinstance(found, Model):
        found = load(found, preset=preset)
    if not isinstance(found, wanted):
        raise ModelError(
            f"{found.name} is a model of kind {found.kind}, but this needs a {wanted.__name__} "
            f"such as {default}"
        )
    return found


@lru_cache(maxsize=16)
def _kept_open(kind: str, preset: str | None, thread: int) -> Model:
    """For our own functions only. Each thread has its own, since a model keeps scratch space."""
    return load(kind, preset=preset)


def from_bytes(content: bytes) -> Model:
    try:
        kind, settings, state = modelfile.loads(content)
        model = formalism(kind)(**settings)
        vars(model).update(state, sha256=hashlib.sha256(content).hexdigest())
        modelfile.check_type(model.training_["rows"], int)
        model.check_state()
    except modelfile.DAMAGE as error:
        raise ModelError("it is damaged, or is not a morphgram model file") from error
    return model


def _open(path: Path) -> Model:
    try:
        if str(path) != "-" and path.stat().st_size > modelfile.MAX_BYTES:
            raise ModelError(f"it is larger than the limit of {modelfile.MAX_BYTES >> 20} MiB")
        if path.is_file() and (content := path.read_bytes()).startswith(_ZIP):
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
    from morphgram.notation import read_grammar

    return read_grammar(document.text, document.name)


def _may_be_grammar(document: Document) -> bool:
    try:
        return document.suffix in _GRAMMAR_SUFFIXES or _has_rules(document.text)
    except InputError:
        return False


def _has_rules(text: str) -> bool:
    return "->" in text or "→" in text


def _english_default(kind: str, preset: str | None) -> Model:
    cls = formalism(kind)
    cls.configured(preset)
    path = cache_dir() / "models" / f"{kind}.{preset or 'default'}.{_fingerprint(cls)}.mgm"
    with contextlib.suppress(MorphgramError):
        return _open(path)
    log.info("First run: building the English %s model. Later runs use the cache.", kind)
    model = cls.english(preset)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        model.save(path)
    except (OSError, MorphgramError) as error:
        log.warning("The model could not be cached: %s", error)
    return model


def _fingerprint(cls: type[Model]) -> str:
    """Changes whenever the data or the code behind an English default may have."""
    paths = {inspect.getfile(base) for base in cls.__mro__ if issubclass(base, Model)}
    for package in ("morphgram", "corpora_tools", "corpora_tools.grammars"):
        for folder, inner, names in os.walk(str(files(package))):
            inner[:] = set(inner) - _NOT_BEHIND_MODELS
            paths.update(os.path.join(folder, name) for name in names)
    stamps = [(path, (stat := os.stat(path)).st_size, stat.st_mtime_ns) for path in sorted(paths)]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]
