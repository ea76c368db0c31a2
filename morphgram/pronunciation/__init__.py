"""Pronunciations and syllables of novel words, learned from a treebank's own pronunciations."""

from morphgram.pronunciation.pronouncer import Pronouncer

__all__ = ["Pronouncer"]
