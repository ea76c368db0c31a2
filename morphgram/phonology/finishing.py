"""Gives a new form what reading took from its base: capitals, syllable blocks and the like."""

import re

from corpora_tools.text import Case, lower_case
from morphgram.phonology import ipa, scripts


def without_capitals(typed: str, plain: str) -> str:
    """Lowers the capitals that belong to the whole word, and so must move with its edges."""
    if not typed[:1].isupper() or plain[0].isupper():
        return typed
    end = len(typed) if typed.isupper() else 1
    small = (p if t.isupper() else t for t, p in zip(typed[:end], plain, strict=False))
    return "".join(small) + typed[end:]


def finished(model: str, separator: str, case: Case, has_finals: bool, text: str) -> str:
    """`text` in the style of `model`, the typed form that it comes from."""
    if separator and re.search(f"[{ipa.STRESS_MARKS}][^{separator}]", model):
        text = re.sub(f"(?<=[{ipa.STRESS_MARKS}])[{separator}]", "", text)
    if separator and re.search(f"[^{separator}{ipa.TONE_LETTERS}][{ipa.TONE_LETTERS}]", model):
        text = re.sub(f"[{separator}](?=[{ipa.TONE_LETTERS}])", "", text)
    if not (separator or text.isascii()):
        text = scripts.composed(scripts.with_final_forms(text, model) if has_finals else text)
    if case == "distinctive" or not model[:1].isupper():
        return text
    is_shouted = model.isupper() and model[1:] != lower_case(model[1:])
    return in_capitals(text, case) if is_shouted else in_capitals(text[:1], case) + text[1:]


def in_capitals(text: str, case: Case) -> str:
    """Undoes `lower_case`. So ß becomes ẞ, as SS would be read back as other letters."""
    text = text.replace("i", "İ") if case == "turkic" else text
    return text.replace("ß", "ẞ").upper()
