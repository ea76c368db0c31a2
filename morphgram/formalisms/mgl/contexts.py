"""A rule's context: on each side, literal segments and then a tail.

A tail says what may come next: the word's edge, one segment of a class and then the edge, one
segment of a class and then anything, or anything at all. It is a set of bits, and so is what a word
has in that place. The word fits if it has no bit that the tail lacks, and the least tail that fits
several words is the union of their bits.
"""

from morphgram.phonology.classes import NaturalClasses
from morphgram.phonology.segments import Spelling

EDGE, SEGMENT, MORE = 1, 2, 4
_FLAGS = 3


class Tails(dict[str, int]):
    """Maps the next two segments of a context, or as many as there are, to their bits."""

    def __init__(self, classes: NaturalClasses, spelling: Spelling) -> None:
        self.classes, self.spelling = classes, spelling
        self.width = classes.width + _FLAGS
        self.anything = (1 << self.width) - 1

    def __missing__(self, upcoming: str) -> int:
        self[upcoming] = bits = self.build(upcoming[:1], len(upcoming) > 1)
        return bits

    def build(self, members: str, is_open: bool) -> int:
        """The tail with the least class that has these members; with none, it has no class."""
        if not members:
            return self.anything if is_open else EDGE
        return self.classes.of(self.spelling.decode(members)) << _FLAGS | SEGMENT | MORE * is_open

    def members(self, tail: int) -> str:
        if tail in (EDGE, self.anything):
            return ""
        return self.spelling.encode(self.classes.members(self.natural_class(tail)))

    def is_open(self, tail: int) -> bool:
        return bool(tail & MORE)

    def natural_class(self, tail: int) -> int:
        return tail >> _FLAGS

    def both(self, left: int, right: int) -> int:
        """The two sides as one set of bits."""
        return left | right << self.width

    def apart(self, both: int) -> tuple[int, int]:
        return both & self.anything, both >> self.width
