"""Pronunciations and syllables of novel words, learned from a treebank's own pronunciations."""

from morphgram.phonology.pronunciation.pronouncer import Pronouncer, is_pronounced

__all__ = ["Pronouncer", "is_pronounced"]
