"""What all word models share: the morphemes, their spelling, and the search for them in a word."""

from morphgram.segmentation.segmenter import Segmenter
from morphgram.segmentation.vocabulary import Vocabulary
from morphgram.segmentation.words import Words

__all__ = ["Segmenter", "Vocabulary", "Words"]
