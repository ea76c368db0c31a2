"""Seeded rejection sampling, which every model that draws words shares."""

from collections.abc import Callable
from random import Random

from corpora_tools.errors import OptionError

_MAX_REJECTIONS = 20_000


def sample_words(draw: Callable[[Random], str | None], n: int, seed: int | None) -> list[str]:
    """`n` words from `draw`, which gives None for one that it rejects."""
    if n < 0:
        raise OptionError(f"the number of words cannot be negative; got {n}")
    random, words = Random(seed), []
    for _ in range(n):
        word = next(filter(None, (draw(random) for _ in range(_MAX_REJECTIONS))), None)
        if word is None:
            raise OptionError("this model gives almost no word that short: raise the length limit")
        words.append(word)
    return words
