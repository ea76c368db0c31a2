"""The probabilistic context-free grammar of words."""

from morphgram.formalisms.pcfg.model import PCFG

__all__ = ["PCFG"]
