"""The fragment grammar: stored words and subtrees compete with composition."""

from morphgram.formalisms.fragment.model import FragmentGrammar

__all__ = ["FragmentGrammar"]
