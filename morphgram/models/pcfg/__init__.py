"""The probabilistic context-free grammar of words."""

from morphgram.models.pcfg.model import PCFG

__all__ = ["PCFG"]
