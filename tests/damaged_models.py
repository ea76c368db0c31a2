"""Model files that are valid archives with altered contents, and every use of a model.

Run this file to fuzz with atheris, which is not among the test dependencies:

    NUMBA_BOUNDSCHECK=1 MORPHGRAM_CACHE=$(mktemp -d) python tests/damaged_models.py -timeout=60
"""

import contextlib
import gc
import io
import json
import sys
import zipfile
from functools import cache
from types import FunctionType
from unittest import mock

import numpy as np

import morphgram as mg
from morphgram.api.sampling import sample_table
from morphgram.api.scoring import score_table
from morphgram.models.registry import formalism, from_bytes

KINDS = ["pcfg", "fragment", "hmm", "morpheme", "syllable", "character", "rnn", "judge"]
KINDS += ["mgl", "analogy", "ndl", "maxent", "ensemble"]
SOUNDS = {"kind": "k aɪ n d", "sad": "s æ d", "odd": "ɑ d", "dark": "d ɑ ɹ k", "red": "ɹ ɛ d"}
TREEBANK = "word\ttree\tpronunciation\n" + "".join(
    f"{root}\t(A {root})\t{sound}\n"
    f"un{root}\t(A un (A {root}))\tʌ n . {sound}\n"
    f"{root}ness\t(N (A {root}) ness)\t{sound} . n ə s\n"
    f"{root}{root[-1]}en\t(V (A {root}) en)\t{sound} . ə n\n"
    f"{root}cat\t(N (A {root}) (N cat))\t{sound} . k æ t\n"
    for root, sound in SOUNDS.items()
)
PAIRS = [(base, base + "ed") for base in ("walk", "talk", "jump", "kick", "land", "pack")]
PAIRS += [("sing", "sang"), ("ring", "rang"), ("bake", "baked"), ("hit", "hit"), ("go", "went")]
WORDS = ["unkindness", "sadden", "blick+ness", "redcat", "un+odd"]
BASES = ["spling", "walk", "blake"]

ODD_VALUES = [None, True, 0, 1, -1, 2, 7, 10**6, 2**31, 10**30, 0.5, 1e308, float("nan")]
ODD_VALUES += ["", "x", "a+b", "\ud800", [], [0], [[]], ["x"], {"tuple": []}, {"dict": [[], []]}]
ODD_NUMBERS = [0, 1, -1, -2, 2, 3, 5, 40, 255, 10**6, 2**31 - 1, -(2**31), 1e-320, 1e308, np.nan]
DTYPES = ["|b1", "|u1", "<i2", "<i4", ">i4", "<u4", "<i8", "<f2", "<f4", "<f8"]


def trained(kind, folder):
    """A small model. The treebank is written into `folder`."""
    if issubclass(formalism(kind), mg.PairModel):
        return mg.train(kind, PAIRS)
    (folder / "trees.tsv").write_text(TREEBANK, encoding="utf-8")
    if kind == "rnn":
        with mock.patch.object(mg.CharacterRNN, "learn", _learn_nothing):
            return mg.train(kind, folder / "trees.tsv", hidden=2)
    return mg.train(kind, folder / "trees.tsv")


def _learn_nothing(model, data):
    """Random weights, since PyTorch is optional."""
    model.characters_ = "adkns"
    shapes = {"embedding": (7, 3), "input": (8, 3), "recurrent": (8, 2), "bias": (8,)}
    shapes |= {"output": (7, 2), "output_bias": (7,)}
    random = np.random.default_rng(0)
    model.weights_ = {name: random.normal(size=s).astype("f4") for name, s in shapes.items()}


def members_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(members, compression=zipfile.ZIP_STORED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return buffer.getvalue()


def damaged(content, choose):
    """The file with one part altered, and the way to that part. `choose` picks from a sequence."""
    members = members_of(content)
    document = json.loads(members["model.json"])
    way = [choose(["state"] * 9 + ["settings"])]
    parent = document
    while _is_branch(parent[way[-1]]) and (len(way) < 2 or choose(range(6))):
        parent = parent[way[-1]]
        way.append(choose(list(parent) if isinstance(parent, dict) else range(len(parent))))
    value = parent[way[-1]]
    if isinstance(value, dict) and "array" in value and choose(range(12)):
        index, dtype, shape = value["array"]
        array = np.frombuffer(members[f"arrays/{index}"], dtype).reshape(shape)
        with np.errstate(all="ignore"):
            array = _altered_array(array.copy(), choose)
        members[f"arrays/{index}"] = array.tobytes()
        value["array"] = [index, array.dtype.str, array.shape]
    elif choose(range(6)):
        parent[way[-1]] = _altered(value, choose)
    else:
        del parent[way[-1]]
    return packed(members | {"model.json": json.dumps(document)}), way


def _is_branch(value):
    return bool(value) and isinstance(value, list | dict) and "array" not in value


def _altered(value, choose):
    if isinstance(value, list | str) and value and choose([True, False]):
        return choose([value[1:], value[:-1], value[::-1], value + value[-1:], value * 300])
    return choose(ODD_VALUES)


def _altered_array(array, choose):
    if not array.size or not choose(range(3)):
        rows = np.atleast_1d(array)
        shapes = [rows[:0], rows[1:], rows[:-1], rows[..., :-1], rows[::-1], rows.T, rows[None]]
        return choose([*shapes, rows.ravel(), rows * 0, array.astype(choose(DTYPES))])
    place = choose(range(array.size))
    neighbours = [array.flat[place - 1], float(array.flat[place]) + 1, float(array.flat[place]) - 1]
    array.flat[place] = np.array(choose(ODD_NUMBERS + neighbours)).astype(array.dtype)
    return array


def use(content):
    """Opens a file and does all that can be done with it. Only our own errors are let pass."""
    try:
        model = from_bytes(content)
    except mg.MorphgramError:
        return False
    jobs = [model.summary, model.rule_table, model.to_bytes, lambda: mg.write_grammar(model)]
    if isinstance(model, mg.PairModel):
        jobs += [lambda: model.wug_table(BASES)]
    else:
        jobs += [lambda: score_table(WORDS, [model]), lambda: sample_table(2, model, 1, 3)]
    if isinstance(model, mg.ParsingModel):
        jobs += [lambda: model.parse_table(WORDS, 3), lambda: model.parse_table(WORDS[:1], 1)]
    if isinstance(model, mg.Judge):
        jobs += [lambda: model.judge_table([*WORDS, "saden", "kindnessness", "bnick"])]
    if isinstance(model, mg.PCFG):
        jobs += [lambda: mg.explain(WORDS, model), lambda: mg.surprisal(WORDS, model)]
    for job in jobs:
        with contextlib.suppress(mg.MorphgramError):
            job()
    return True


def fuzz():
    import tempfile
    from pathlib import Path

    import atheris
    from numba.core.registry import CPUDispatcher

    @cache
    def saved(kind):
        with tempfile.TemporaryDirectory() as folder:
            return trained(kind, Path(folder)).to_bytes()

    def one_input(data):
        provider = atheris.FuzzedDataProvider(data)

        def choose(choices):
            return choices[provider.ConsumeIntInRange(0, len(choices) - 1)]

        use(damaged(saved(choose(KINDS)), choose)[0])

    for kind in KINDS:
        use(saved(kind))
    # Kernels are left as they are: Numba cannot compile instrumented code.
    functions = [each for each in gc.get_objects() if type(each) is FunctionType]
    kernels = {each.py_func for each in gc.get_objects() if type(each) is CPUDispatcher}
    for function in functions:
        is_ours = str(function.__module__).startswith("morphgram.")
        if is_ours and function not in kernels and "<" not in function.__qualname__:
            atheris.instrument_func(function)
    atheris.Setup(sys.argv, atheris.instrument_func(one_input))
    atheris.Fuzz()


if __name__ == "__main__":
    fuzz()
