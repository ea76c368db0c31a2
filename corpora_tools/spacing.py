"""What the spaces in a form mean."""

import unicodedata
from collections.abc import Collection, Iterable


def mostly_spaced(forms: Iterable[str], inventory: Collection[str] = ()) -> bool:
    """Whether spaces separate segments (`g ɪ v`), rather than words (`give up`)."""
    votes = 0
    for form in forms:
        tokens = form.split()
        short = sum(token in inventory or sum(map(_is_letter, token)) <= 2 for token in tokens)
        if len(tokens) > 1:
            votes += 1 if short >= 0.75 * len(tokens) else -1
        elif not short:
            votes -= 1
    return votes > 0


def _is_letter(character: str) -> bool:
    return character.isalpha() and unicodedata.category(character) != "Lm"
