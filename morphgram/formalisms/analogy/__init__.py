"""Analogy to known words: the Generalized Context Model."""
