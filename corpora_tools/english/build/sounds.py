"""Pronunciations from the CMU dictionary: the right variant of each word, in IPA."""

from corpora_tools.english.build import reviewed
from corpora_tools.english.build.inflection import Form
from corpora_tools.english.build.sources import Lemma, Sources
from corpora_tools.english.build.spelling import attach

Phones = list[str]

_IPA = dict(pair.split(":") for pair in reviewed.words("arpabet"))
_MARKS = {"1": ["ˈ"], "2": ["ˌ"]}
_VOICELESS = frozenset(["P", "K", "F", "TH", "S", "SH", "CH"])


def to_ipa(phones: Phones) -> list[str]:
    """Segments, with a stress mark before each stressed vowel."""
    segments = []
    for phone, following in zip(phones, [*phones[1:], " "], strict=True):
        if phone == "AH0":
            segments.append("ə")
        elif phone == "ER0" and following[-1] in "12":
            segments += ["ə", "ɹ"]  # the r of "arrive" opens the stressed syllable
        else:
            segments += [*_MARKS.get(phone[-1], []), _IPA[phone.rstrip("012")]]
    return segments


def with_one_stress(phones: Phones) -> str:
    """IPA with only the main stress marked: the last primary one, else the last secondary one."""
    segments = to_ipa(phones)
    marks = [i for mark in "ˌˈ" for i, segment in enumerate(segments) if segment == mark]
    main = marks[-1] if marks else None
    kept = [(i, segment) for i, segment in enumerate(segments) if i == main or i not in marks]
    return " ".join("ˈ" if i == main else segment for i, segment in kept)


def regular_past(present: Phones) -> Phones:
    if present[-1] in ("T", "D"):
        return [*present, "AH0", "D"]
    return [*present, "T" if present[-1] in _VOICELESS else "D"]


def _likeness(one: Phones, other: Phones) -> int:
    """Agreement of two forms from their start, in segments and in the place of the main stress."""
    return sum(
        (a.rstrip("012") == b.rstrip("012")) + 2 * (a[-1] == b[-1] == "1")
        for a, b in zip(one, other, strict=False)
    )


def _main_stress(phones: Phones) -> int:
    stresses = [phone[-1] for phone in phones if phone[-1].isdigit()]
    return stresses.index("1") if "1" in stresses else len(stresses)


def pronounce_lemma(sources: Sources, lemma: Lemma) -> Phones | None:
    word, category = lemma
    if f"{word}/{category}" in reviewed.SOUNDS:
        return reviewed.SOUNDS[f"{word}/{category}"]
    variants = sources.arpabet.get(word)
    if not variants:
        return None
    # Weak forms and unstressed slips come last.
    variants = sorted(variants, key=lambda phones: not any("1" in phone for phone in phones))
    if category == "V":
        # Forms that only the verb has tell reCORD from REcord, and "use" from "use".
        forms = [
            sources.arpabet[form][0]
            for suffix in ("ing", "ed")
            for form in attach(word, suffix)
            if form in sources.arpabet
        ]
        return max(variants, key=lambda v: sum(_likeness(v, f) - len(v) / 2 for f in forms))
    if sources.wordnet.senses[word, "V"]:
        # Against a verb of the same spelling, a noun has the earlier stress and a reduced -ate.
        return min(variants, key=lambda v: (_main_stress(v), v[-2:] == ["EY2", "T"]))
    return variants[0]


def pronounce_form(sources: Sources, form: Form) -> Phones | None:
    if f"{form.word}/{form.category}" in reviewed.SOUNDS:
        return reviewed.SOUNDS[f"{form.word}/{form.category}"]
    variants = sources.arpabet.get(form.word)
    if not variants:
        return None
    stem = pronounce_lemma(sources, form.lemma) or []
    return max(variants, key=lambda phones: _likeness(phones, stem))
