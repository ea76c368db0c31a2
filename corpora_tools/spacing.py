"""What the spaces in a form mean."""

import unicodedata
from collections.abc import Collection, Iterable
from functools import cache


def mostly_spaced(forms: Iterable[str], inventory: Collection[str] = ()) -> bool:
    """Whether spaces separate segments (`g ɪ v`), rather than words (`give up`)."""
    votes = 0
    for form in forms:
        tokens = form.split()
        short = sum(token in inventory or is_short(token) for token in tokens)
        if len(tokens) > 1:
            votes += 1 if short >= 0.75 * len(tokens) else -1
        elif not short:
            votes -= 1
    return votes > 0


def is_short(token: str) -> bool:
    """Whether it is short enough to be a segment: two letters, or one block or ideograph."""
    return len(token) < 2 or sum(map(_letters_in, token)) <= 2


@cache
def _letters_in(character: str) -> int:
    category = unicodedata.category(character)
    if category == "Lo" and unicodedata.east_asian_width(character) == "W":
        return 2
    # Past the alphabets of Europe, a mark is a vowel sign and no mere accent.
    is_sign = category[0] == "M" and "\u0590" < character < "\u1ab0"
    return is_sign or (character.isalpha() and category != "Lm")
