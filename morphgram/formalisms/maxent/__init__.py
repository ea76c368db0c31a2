"""A log-linear model of how a base is rewritten, step by step, into a derived form."""

from morphgram.formalisms.maxent.model import MaxEnt

__all__ = ["MaxEnt"]
