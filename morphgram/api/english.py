"""The English defaults: what `-m KIND` and `train KIND english` fit, and their cache."""

import contextlib
import hashlib
import inspect
import logging
import os
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from corpora_tools import english
from corpora_tools.english.beyond import common_words, irregular_forms, with_meanings
from corpora_tools.errors import ModelError, MorphgramError, OptionError
from corpora_tools.io.files import cache_dir
from corpora_tools.records import Pair
from morphgram.arrays.kernels import compile_from_now_on
from morphgram.models import snapshot
from morphgram.models.base import Model
from morphgram.models.registry import formalism

log = logging.getLogger(__name__)

_PACKAGES = Path(__file__).parents[2]
PREBUILT = _PACKAGES / "morphgram" / "prebuilt"
# Those that the commands use without `-m`.
_PREBUILT_KINDS = ("fragment", "pcfg", "judge", "maxent", "mgl")
_VERSIONS_CACHED = 2
_TRIAL_WORDS = ["teacher", "unblickable"]
_SOURCES = (".py", ".gz", ".npz", ".tsv", ".txt", ".json", ".toml")
_NOT_BEHIND_MODELS = {"__pycache__", "build", "cli", "datasets", "display", "evaluation", "stimuli"}


def english_default(kind: str, preset: str | None) -> Model:
    """From the package or the cache; or else fitted, and put in the cache."""
    cls = formalism(kind)
    cls.configured(preset)
    name = _file_name(cls, preset)
    with contextlib.suppress(OSError, MorphgramError):
        return snapshot.load(PREBUILT / name, cls)
    folder = cache_dir() / "models"
    with contextlib.suppress(OSError, MorphgramError):
        return snapshot.load(folder / name, cls)

    log.info("First run: building the English %s model. Later runs use the cache.", kind)
    model = _ready(fit_english(cls, preset))
    try:
        _keep(model, folder / name, _VERSIONS_CACHED)
    except (OSError, MorphgramError) as error:
        log.warning("The model could not be cached: %s", error)
    return model


def prebuild() -> None:
    """Run when the package is built, so that no user's first word waits for a model."""
    for cls in map(formalism, _PREBUILT_KINDS):
        if not (path := PREBUILT / _file_name(cls, None)).exists():
            _keep(_ready(fit_english(cls)), path, 1)


def _ready(model: Any) -> Any:
    """The model with the tables derived that its first words will need."""
    if type(model).__module__.startswith("morphgram.") and hasattr(model, "logprobs"):
        model.logprobs(words := model.encode(model.segment(_TRIAL_WORDS), _TRIAL_WORDS))
        _ = words.unigram_logprob, model.segmenter.screen(["Capital"]), model.vocabulary.find("")
        if hasattr(model, "parse_table"):
            model.parse_table([*_TRIAL_WORDS, *words.morphemes], 2)
        if hasattr(model, "judge_table"):
            model.segmenter.spell(_TRIAL_WORDS)
    _ = model.sha256
    return model


def _keep(model: Model, path: Path, versions: int) -> None:
    """Saves a snapshot. They are large, so those of all but the latest versions are deleted."""
    path.parent.mkdir(parents=True, exist_ok=True)
    snapshot.save(model, path)
    others = path.parent.glob(f"{path.name.rsplit('.', 2)[0]}.*.snapshot")
    for stale in sorted(others, key=os.path.getmtime)[:-versions]:
        stale.unlink(missing_ok=True)


def _file_name(cls: type[Model], preset: str | None) -> str:
    return f"{cls.kind}.{preset or 'default'}.{_fingerprint(cls)}.snapshot"


def fit_english(cls: type[Model], preset: str | None = None, **options: Any) -> Any:
    """A word model of the English treebank, or a pair model of the past tense."""
    if not hasattr(cls, "logprobs") and not hasattr(cls, "outputs"):
        raise ModelError(f"{cls.kind} has no English default: train one, and give its file")
    compile_from_now_on()
    fit = _fit_words if hasattr(cls, "logprobs") else _fit_past_tenses
    model = fit(cls, preset, options)
    model.training_["data"] = "english"
    return model


def _fit_words(cls: Any, preset: str | None, options: dict[str, Any]) -> Model:
    inputs = {name: options.pop(name) for name in list(options) if name not in cls.options()}
    if "reranker" in cls.options():
        options.setdefault("reranker", "english")  # these weights ship, as they take minutes to fit
    model = cls.configured(preset, **options)
    is_judge = hasattr(model, "add_words")
    is_counted = is_judge or model.weighting != "type"
    entries = english.entries(inflection=preset != "paper", frequencies=is_counted)
    model.fit(with_meanings(entries) if is_judge else entries, **inputs)
    if is_judge:
        model.add_words(irregular_forms(entries), common_words(entries))
    return model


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
    """Changes whenever the data or the code behind an English default does."""
    plug_in = [
        inspect.getfile(base)
        for base in cls.__mro__
        if issubclass(base, Model) and not base.__module__.startswith("morphgram.")
    ]
    return hashlib.sha256(repr((_own_checksums(), _checksums(plug_in))).encode()).hexdigest()[:16]


@cache
def _own_checksums() -> list[int]:
    paths = []
    for package in ("morphgram", "corpora_tools"):
        for folder, inner, names in os.walk(_PACKAGES / package):
            inner[:] = set(inner) - _NOT_BEHIND_MODELS
            paths += [os.path.join(folder, name) for name in names if name.endswith(_SOURCES)]
    return _checksums(paths)


def _checksums(paths: Iterable[str]) -> list[int]:
    """By content alone, since installing the package changes its files' places and dates."""
    checksums = []
    for path in paths:
        with open(path, "rb", buffering=0) as file:
            checksums.append(zlib.crc32(file.read()))
    return sorted(checksums)
