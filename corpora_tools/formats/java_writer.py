"""Writes the `.in`, `.fea` and `.ill` files of the Minimal Generalization Learner."""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count
from string import ascii_uppercase

from corpora_tools.errors import OptionError
from corpora_tools.formats.java import existing_sibling, sibling
from corpora_tools.io.files import FilePath, read_bytes, write_lines
from corpora_tools.records import FeatureTable, Pair
from corpora_tools.spacing import mostly_spaced

log = logging.getLogger(__name__)


def write_learner_files(
    path: FilePath,
    pairs: Sequence[Pair],
    *,
    test_forms: Sequence[str] = (),
    illicit: Sequence[str] = (),
    features: FeatureTable | None = None,
    categories: Sequence[str] = ("Base", "Derived"),
) -> dict[str, str]:
    """Writes `path` in UTF-8, and beside it a `.fea` file if there are `features`.

    A different `.fea` file that is there already is never overwritten.

    The learner takes one character for one segment, so a longer segment (or, in solid forms, a
    space) gets a stand-in. These are returned, and listed at the top of the file.
    """
    if features and os.fspath(path) == "-":
        raise OptionError("features go in a file of their own, so give the output a name")
    forms = [form for pair in pairs for form in (pair.base, pair.derived)]
    spaced = mostly_spaced(forms, features.values if features else ())
    split: Callable[[str], list[str]] = str.split if spaced else list
    segments = chain.from_iterable(map(split, [*forms, *test_forms]))
    stand_ins = _stand_ins(chain(segments, features.values if features else ()), spaced)

    def solid(form: str) -> str:
        return "".join(stand_ins.get(segment, segment) for segment in split(form))

    side_lines = feature_lines(features, stand_ins) if features else []
    has_side_file = os.fspath(path) != "-" and _has_side_file(os.path.expanduser(path), side_lines)
    key = ", ".join(f"{symbol} = {segment!r}" for segment, symbol in stand_ins.items())
    if key:
        log.info("The learner needs one character for each segment: %s", key)
    if any(pair.frequency and pair.frequency % 1 for pair in pairs):
        log.warning("The learner needs whole frequencies, so they are rounded")
    forbidden = [
        "Illicit sequences:",
        *(solid(s if spaced else s.replace(" ", "")) for s in illicit),
    ]
    write_lines(
        path,
        [
            "Phonological Learner File",
            *("Written by morphgram", f"Stand-ins: {key or 'none'}", "-", "-", "-"),
            *("Morphological categories:", "\t" + "\t".join(categories)),
            "Input forms:",
            *("\t".join([solid(p.base), solid(p.derived), *_remarks(p)]) for p in pairs),
            *("Test forms:", *map(solid, test_forms)),
            *(forbidden if illicit else ()),
            "end",
        ],
    )
    if features and not has_side_file:
        write_lines(sibling(path, ".fea"), side_lines)
    return stand_ins


def _has_side_file(path: str, lines: list[str]) -> bool:
    """Whether a `.fea` file is there already. Raises if `lines` would change it."""
    if lines and sibling(path, ".fea") == path:
        raise OptionError(f"{path} is where the features would go; name the output .in")
    if not (existing := existing_sibling(path, ".fea")):
        return False
    if not lines:
        log.warning("%s is left as it is, and will be taken for the features of %s", existing, path)
    elif read_bytes(existing) != "".join(f"{line}\n" for line in lines).encode():
        raise OptionError(
            f"the features would overwrite {existing}. Move it, or give the output another name"
        )
    return True


def _stand_ins(segments: Iterable[str], spaced: bool) -> dict[str, str]:
    inventory = dict.fromkeys(segments)
    used = set("".join(inventory))
    # X is the learner's variable.
    letters = chain(ascii_uppercase.replace("X", ""), map(chr, count(0x410)))
    free = (letter for letter in letters if letter.isalpha() and letter not in used)
    return {s: next(free) for s in inventory if s.isspace() or (spaced and len(s) > 1)}


def _remarks(pair: Pair) -> list[str]:
    """The frequency, then a tag in the place of the authors' third comment."""
    cells = [] if pair.frequency is None else [str(round(pair.frequency))]
    return [*cells, "-", "-", " ".join(pair.tag.split())] if pair.tag else cells


def feature_lines(features: FeatureTable, stand_ins: dict[str, str]) -> list[str]:
    names = "\t".join("_".join(name.split()) for name in features.names)
    lines = [f"ASCII\tSeg.\t{names}", f"\t\t{names}"]
    for segment, vector in features.values.items():
        symbol = stand_ins.get(segment, segment)
        values = ("-1" if value is None else str(value) for value in vector)
        lines.append("\t".join([str(ord(symbol[0])), symbol, *values]))
    return lines
