"""The segments of a rule set: those that it declares, or else those of a whole script."""

import string
from collections.abc import Iterable
from typing import Any

from corpora_tools.errors import InputError
from morphgram.formalisms.mgl.notation.syntax import UNSPECIFIED_MARK
from morphgram.formalisms.notation.lines import Line
from morphgram.phonology import ipa
from morphgram.phonology.alphabet import BUILT_IN, UNSPECIFIED, Alphabet
from morphgram.phonology.segments import solid_pattern

_IPA_LETTERS = "æçðøħŋœβθχ" + "".join(map(chr, range(0x250, 0x2A0)))


def read_alphabet(lines: list[Line], spaced: bool) -> Alphabet:
    source = ""
    names: list[str] = []
    values: dict[str, list[int]] = {}
    for line in lines:
        kind, *parts = line.tree
        if kind == "alphabet":
            source, writing = line.values[1].lower(), line.values[2:]
            if source not in ("table", *BUILT_IN):
                raise line.error(f"an alphabet is one of table, {', '.join(BUILT_IN)}", 1)
            if writing not in ([], ["spaced"], ["solid"]):
                raise line.error("forms are either spaced or solid", 2)
            spaced = writing == ["spaced"] if writing else spaced
        elif kind == "features":
            if names or values:
                raise line.error("list all the features on one line, above the segments")
            names = line.values[1:]
        elif kind == "segment":
            if not line.values[1] or line.values[1] in values:
                raise line.error("this segment is empty, or was listed above", 1)
            if len(parts) - 1 != len(names):
                problem = f"a segment needs a value for each of the {len(names)} %features"
                raise line.error(problem, None)
            values[line.values[1]] = [_value(line, at) for at in parts[1:]]
    if values:
        return Alphabet(source or "table", spaced, names, values)
    if source == "table" or names:
        first = next(line for line in lines if line.tree[0] in ("alphabet", "features"))
        raise first.error("a feature table needs lines such as %segment b 0 1")
    return _whole_script(lines, source, spaced)


def _value(line: Line, at: int) -> int:
    text = {"+": "1", "-": "0"}.get(line.values[at], line.values[at])
    if text == UNSPECIFIED_MARK:
        return UNSPECIFIED
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        problem = f"a feature's value is +, -, a whole number, or {UNSPECIFIED_MARK} for none"
        raise line.error(problem, at)
    return int(text)


def _whole_script(lines: list[Line], source: str, spaced: bool) -> Alphabet:
    """Features must pick out the segments of any base, and not only those that rules name."""
    texts = [(line, at, is_one) for line in lines for at, is_one in _texts(line.tree)]
    if not source:
        written = ("".join(line.values[at]) for line, at, _ in texts)
        source = "ipa" if any(map(ipa.TELLTALE.search, written)) else "letters"
    found = set() if source == "none" else set(string.ascii_lowercase)
    found |= set(filter(ipa.features, _IPA_LETTERS)) if source == "ipa" else set()
    if source == "ipa":
        found |= {"tʃ", "dʒ", "aɪ", "aʊ", "eɪ", "oʊ", "ɔɪ", "əʊ"}
    solid = solid_pattern((), source == "ipa", source == "ipa")
    for line, at, is_one in texts:
        value = line.values[at]
        if isinstance(value, tuple) or is_one or spaced:
            found.update(value if isinstance(value, tuple) else [value])
        else:
            found.update(solid.findall(value))
    alphabet = Alphabet.of([" ".join(sorted(found - {"␣"}))], source, "spaced")
    alphabet.spaced = spaced
    return alphabet


def _texts(tree: Any) -> Iterable[tuple[int, bool]]:
    """The place of each token with segments, and whether it is just one."""
    if tree[0] in ("bare", "quoted", "members"):
        yield tree[1], tree[0] == "quoted"
    for part in tree[1:]:
        if isinstance(part, tuple):
            yield from _texts(part)


def split(alphabet: Alphabet, text: str, is_one: bool) -> tuple[str, ...]:
    """The segments of a token. Raises ValueError if the alphabet cannot take them."""
    if not text or text in alphabet.values:
        return (text,) if text else ()
    try:
        if is_one:
            return alphabet.checked((text,), text)
        first, *others = (alphabet.read(part).segments if part else () for part in text.split("␣"))
        return first + tuple(segment for part in others for segment in (" ", *part))
    except InputError as error:
        raise ValueError(error.problem) from None
