"""The judge: how acceptable people will find a word, and why."""

from morphgram.formalisms.judge.model import Judge

__all__ = ["Judge"]
