"""The segments of a rule set: those that it declares, or else those of a whole script."""

import string
from collections.abc import Iterable
from typing import Any, get_args

from corpora_tools.errors import InputError
from corpora_tools.text import Case, case_of
from morphgram.formalisms.mgl.notation.syntax import UNSPECIFIED_MARK
from morphgram.formalisms.notation.lines import Line
from morphgram.phonology import arpabet, ipa, scripts
from morphgram.phonology.alphabet import BUILT_IN, UNSPECIFIED, Alphabet
from morphgram.phonology.format_1 import restored_alphabet
from morphgram.phonology.segments import solid_pattern

_IPA_LETTERS = "æçðøħŋœβθχ" + "".join(map(chr, range(0x250, 0x2A0)))


def read_alphabet(lines: list[Line], writing: str) -> Alphabet:
    """`writing` is the model's setting of `segments`."""
    source = style = ""
    names: list[str] = []
    values: dict[str, list[int]] = {}
    spellings: dict[str, str] = {}
    for line in lines:
        kind, *parts = line.tree
        if kind == "alphabet":
            source, *words = map(str.lower, line.values[1:])
            if source not in ("table", *BUILT_IN):
                raise line.error(f"an alphabet is one of table, {', '.join(BUILT_IN)}", 1)
            if words[:1] not in ([], ["spaced"], ["solid"], ["dotted"]):
                raise line.error("forms are either spaced or solid, or else dotted", 2)
            if words[2:] or not set(words[1:]) <= {*get_args(Case), ipa.FORMAT_1}:
                raise line.error(f"case is one of {', '.join(get_args(Case))}", 3)
            writing, style = [*words, writing][0], "".join(words[1:])
        elif kind == "written":
            if not all(line.values):
                raise line.error("give a segment, and how it is written", 1)
            spellings[line.values[1]] = line.values[2]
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
    spaced, dotted = writing in ("spaced", "dotted"), writing == "dotted"
    if values:
        alphabet = Alphabet(source or "table", spaced, names, values, case=_case(values))
        # Only a model's own text lists built-in features, and that of format 1 names no case.
        style = style or ipa.FORMAT_1 * (alphabet.source != "table")
    elif source == "table" or names:
        first = next(line for line in lines if line.tree[0] in ("alphabet", "features"))
        raise first.error("a feature table needs lines such as %segment b 0 1")
    else:
        alphabet = _whole_script(lines, source, spaced)
    state = alphabet.state()
    state.update(dotted=dotted, spellings=spellings, case=style or alphabet.case)
    if style == ipa.FORMAT_1:
        state.update(case="distinctive", format=1)
    return restored_alphabet(state)


def _case(segments: Iterable[str]) -> Case:
    """A rule set that names a capital means it."""
    text = "".join(segments)
    return case_of([text]) if text == text.lower() else "distinctive"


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
    found = set(string.ascii_lowercase if source in ("ipa", "letters") else "")
    if source == "ipa":
        found |= set(filter(ipa.features, _IPA_LETTERS))
        found |= {"tʃ", "dʒ", "aɪ", "aʊ", "eɪ", "oʊ", "ɔɪ", "əʊ"}
    elif source == "arpabet":
        vowels = filter(arpabet.is_vowel, ipa.table("arpabet"))
        found |= {*ipa.table("arpabet"), *(v + d for v in vowels for d in arpabet.STRESS_DIGITS)}
    solid = solid_pattern((), source == "ipa", source == "ipa")
    named: set[str] = set()
    for line, at, is_one in texts:
        value = line.values[at]
        if isinstance(value, tuple) or is_one or spaced:
            named.update(value if isinstance(value, tuple) else [value])
        else:
            named.update(solid.findall(scripts.without_blocks(value)))
    named -= {"␣", ""}
    alphabet = Alphabet(source, spaced, [], {}, case=_case(named))
    # A segment goes by the name that the rules give it.
    keys = {
        alphabet.key(segment): segment for segment in (*sorted(found, reverse=True), *sorted(named))
    }
    alphabet = alphabet.including(keys.values())
    alphabet.announce()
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
        first, *others = (alphabet.read(p, True).segments if p else () for p in text.split("␣"))
        return first + tuple(segment for part in others for segment in (" ", *part))
    except InputError as error:
        raise ValueError(error.problem) from None
