"""Segments, their features, and natural classes."""

from morphgram.phonology.alphabet import UNSPECIFIED, Alphabet
from morphgram.phonology.segments import EDGE, Form, Written, shared_ends

__all__ = ["EDGE", "UNSPECIFIED", "Alphabet", "Form", "Written", "shared_ends"]
