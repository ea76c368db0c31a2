"""The minimal generalization learner (Albright and Hayes), with Albright's lexical statistics."""

from morphgram.formalisms.mgl.model import MGL

__all__ = ["MGL"]
