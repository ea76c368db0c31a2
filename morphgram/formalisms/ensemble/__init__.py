"""Constraints, rules, analogy and phonotactics, blended to predict people's ratings."""

from morphgram.formalisms.ensemble.model import Ensemble

__all__ = ["Ensemble"]
