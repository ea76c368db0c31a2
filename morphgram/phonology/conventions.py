"""How a file writes its forms, decided once from all of them; and what surrounds a typed form."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Container, Sequence
from typing import NamedTuple

from corpora_tools.spacing import mostly_spaced
from corpora_tools.text import (
    JUDGEMENT_MARKS,
    Case,
    case_of,
    lower_case,
    plain_text,
    without_judgement,
)
from morphgram.phonology import arpabet, ipa, scripts

# They change how letters join, so a spelled form keeps them, though they are no segments.
JOINERS = "\u200c\u200d\u180e"
APOSTROPHES = "'’"
# Marks that a form may be written with or without. If training has none of a kind, models
# overlook it.
OPTIONAL_MARKS = {
    "stress marks": "ˈ",
    "secondary stress marks": "ˌ",
    "syllable dots": ".",
    "tones": f"{ipa.TONE_LETTERS}ꜜꜛ↓↑",
    "accents": "\u0300\u0301\u0302\u0304\u030b\u030c\u030f\u1dc4-\u1dc9",
    "points": scripts.POINTS,
    "cantillation marks": scripts.CANTILLATION,
    "stress digits": arpabet.STRESS_DIGITS,
}

_CLOSING = {"/": "/", "[": "]", "⟨": "⟩", "<": ">"}
# A habit of the file shows in more than this share of its forms; less is taken for slips.
_HABIT = 0.1
_SAMPLE = 2000


class Conventions(NamedTuple):
    source: str
    spaced: bool
    dotted: bool
    case: Case


def unwrapped(text: str, symbols: Container[str] = ()) -> tuple[str, str, str]:
    """A plain form without judgement marks, between the slashes or brackets that it may have.

    What is among the language's own `symbols` stays in the form.
    """
    text = without_judgement(" ".join(plain_text(text, symbols).split()), symbols)
    opening, closing = text[:1], text[-1:]
    if len(text) > 2 and _CLOSING.get(opening) == closing and opening not in symbols:
        return opening, without_judgement(text[1:-1].strip(), symbols), closing
    return "", text, ""


def same_forms(texts: Sequence[str]) -> dict[str, str]:
    """One way to write each form of a file, which is the same for all that are typed for it."""
    texts = list(dict.fromkeys(texts))
    own = own_symbols(texts)
    source, spaced, _, case = survey(texts, None, (), "auto")
    found = {}
    for text in texts:
        form = lower_case(unwrapped(text, own)[1], case).replace("’", "'")
        found[text] = ipa.identity(form.replace(" ", "")) if source == "ipa" or spaced else form
    return found


def own_symbols(texts: Sequence[str]) -> set[str]:
    """The judgement marks that are letters here, as ? is in SAMPA."""
    joined = "".join(texts)
    if not (marks := {mark for mark in JUDGEMENT_MARKS if mark in joined}):
        return marks
    forms = [unwrapped(text)[1] for text in texts]
    is_sampa = case_of([form.replace(" ", "") for form in forms]) == "distinctive"
    return marks & {*"".join(forms), *"?%" * is_sampa}


def survey(
    texts: Sequence[str], source: str | None, table: Collection[str], how: str
) -> Conventions:
    """`source` and `how` are the features and the spacing, if the user has named them."""
    ordered = sorted(texts)
    sample = [unwrapped(text, table) for text in ordered[:: len(ordered) // _SAMPLE + 1]]
    forms = [form for _, form, _ in sample]
    dotted = _is_dotted(forms, table) if how == "auto" else how == "dotted"
    if dotted:
        forms = [form.replace(".", " ") for form in forms]
    spaced = dotted or (mostly_spaced(forms, table) if how == "auto" else how == "spaced")
    if source is None:
        slashed = sum(opening in ("/", "[") for opening, _, _ in sample)
        source = _source(forms, spaced, 2 * slashed > len(forms))
    solid = [form.replace(" ", "") for form in forms] if spaced else forms
    if source == "table":
        case = case_of(table) if "".join(table) == "".join(table).lower() else "distinctive"
    elif source == "ipa":
        inside = any(mark in form[1:] for form in ordered for mark in "NR")
        case = "distinctive" if inside else "ignored"
    else:
        case = "ignored" if source == "arpabet" else case_of(solid)
    return Conventions(source, spaced, dotted, case)


def _is_habit(pattern: str | re.Pattern[str], forms: Sequence[str]) -> bool:
    return sum(map(bool, map(re.compile(pattern).search, forms))) > _HABIT * len(forms)


def has_ejective_apostrophes(forms: Sequence[str]) -> bool:
    """Whether IPA's apostrophes all follow a voiceless consonant, and are not one to a word."""
    text = " " + " ".join(forms)
    before = re.findall(f"([^ʷʲˤ\u0300-\u036f])[ʷʲˤ\u0300-\u036f]*[{APOSTROPHES}]", text)
    may_be_stress = "ˈ" not in text and len(before) == len(forms)
    return not may_be_stress and set() < set(before) <= set(ipa.symbols("voiceless") + "ʧʦʨ")


def is_segment(token: str, table: Container[str] = ()) -> bool:
    """Whether a stretch between two dots is one segment, and so no syllable."""
    token = token.lstrip(ipa.STRESS_MARKS)
    if len(token) == 1 or token in table or (token.isupper() and arpabet.sound(token)):
        return True
    return ipa.is_one_sound(token) and "onglide" not in (ipa.features(token) or ())


def _is_dotted(forms: Sequence[str], table: Container[str]) -> bool:
    divided = [form.split(".") for form in forms if "." in form and " " not in form]
    tokens = Counter(token for form in divided for token in form)
    return 2 * len(divided) > len(forms) and _nearly_all(tokens, lambda t: is_segment(t, table))


def _source(forms: Sequence[str], spaced: bool, slashed: bool) -> str:
    tokens = Counter(" ".join(forms).split())
    if spaced and arpabet.is_arpabet(tokens):
        return "arpabet"
    if _is_habit(ipa.TELLTALE, forms):
        return "ipa"
    # Without letters of its own, IPA shows only by being set out as a transcription.
    if spaced:
        units = {token.strip(f"{ipa.STRESS_MARKS}'12345") or "." for token in tokens}
    elif slashed or _is_habit(r"\w\.\w|[a-z][1-5]{2}", forms):
        units = set("".join(tokens)) - set("12345")
    else:
        return "letters"
    return "ipa" if all(map(ipa.is_one_sound, units)) else "letters"


def _nearly_all(counts: Counter[str], test: Callable[[str], bool]) -> bool:
    return sum(n for token, n in counts.items() if not test(token)) <= _HABIT * counts.total()
