"""The English defaults: what `-m KIND` and `train KIND english` fit, and their cache."""

import contextlib
import hashlib
import inspect
import logging
import os
from importlib.resources import files
from typing import Any

from corpora_tools import english
from corpora_tools.errors import ModelError, MorphgramError, OptionError
from corpora_tools.io.files import cache_dir
from corpora_tools.records import Pair
from morphgram.models.base import Model
from morphgram.models.registry import formalism, from_bytes

log = logging.getLogger(__name__)

_NOT_BEHIND_MODELS = {"__pycache__", "cli", "display", "evaluation", "stimuli"}


def english_default(kind: str, preset: str | None) -> Model:
    """From the cache, or else fitted and put there."""
    cls = formalism(kind)
    cls.configured(preset)
    path = cache_dir() / "models" / f"{kind}.{preset or 'default'}.{_fingerprint(cls)}.mgm"
    with contextlib.suppress(OSError, MorphgramError):
        return from_bytes(path.read_bytes())

    log.info("First run: building the English %s model. Later runs use the cache.", kind)
    model = fit_english(cls, preset)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        model.save(path)
    except (OSError, MorphgramError) as error:
        log.warning("The model could not be cached: %s", error)
    return model


def fit_english(cls: type[Model], preset: str | None = None, **options: Any) -> Any:
    """A word model of the English treebank, or a pair model of the past tense."""
    if not hasattr(cls, "logprobs") and not hasattr(cls, "outputs"):
        raise ModelError(f"{cls.kind} has no English default: train one, and give its file")
    fit = _fit_words if hasattr(cls, "logprobs") else _fit_past_tenses
    model = fit(cls, preset, options)
    model.training_["data"] = "english"
    return model


def _fit_words(cls: Any, preset: str | None, options: dict[str, Any]) -> Model:
    inputs = {name: options.pop(name) for name in list(options) if name not in cls.options()}
    if "reranker" in cls.options():
        options.setdefault("reranker", "english")  # these weights ship, as they take minutes to fit
    model = cls.configured(preset, **options)
    entries = english.entries(inflection=preset != "paper", frequencies=model.weighting != "type")
    return model.fit(entries, **inputs)


def _fit_past_tenses(cls: Any, preset: str | None, options: dict[str, Any]) -> Model:
    """Two models in one: of spelling, and of sound, which takes any illicit sequences."""
    from morphgram.phonology.english import ILLICIT, read_transcription

    illicit = options.pop("illicit", ILLICIT if preset == "ah2003" else None)
    for name in options.keys() - cls.options().keys():
        raise OptionError(f"the English default brings its own data, so it takes no {name}")

    def sounds(text: str) -> str:
        return " ".join(read_transcription(text).segments)

    spoken = [
        Pair(sounds(pair.base), sounds(pair.derived), pair.frequency, pair.tag)
        for pair in english.verb_pairs(sound=True, frequencies=True)
    ]
    model = cls.configured(preset, **options)
    model.fit(english.verb_pairs(sound=False, frequencies=True), "letters")
    model.add_spoken(cls.configured(preset, **options).fit(spoken, "ipa", illicit))
    return model


def _fingerprint(cls: type[Model]) -> str:
    """Changes whenever the data or the code behind an English default may have."""
    paths = {inspect.getfile(base) for base in cls.__mro__ if issubclass(base, Model)}
    for package in ("morphgram", "corpora_tools"):
        for folder, inner, names in os.walk(str(files(package))):
            inner[:] = set(inner) - _NOT_BEHIND_MODELS
            paths.update(os.path.join(folder, name) for name in names)
    stamps = [(path, (stat := os.stat(path)).st_size, stat.st_mtime_ns) for path in sorted(paths)]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]
