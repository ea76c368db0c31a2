"""A parsing model behind NLTK's parser interface. Importing this imports NLTK."""

from collections.abc import Iterator, Sequence
from typing import Any

import nltk
from nltk.parse.api import ParserI


class WordParser(ParserI):
    def __init__(self, model: Any, k: int) -> None:
        self._model, self._k = model, k

    def grammar(self) -> nltk.PCFG:
        if not hasattr(self._model, "to_nltk"):
            raise NotImplementedError(f"a {self._model.kind} model has no form as an NLTK grammar")
        return self._model.to_nltk()

    def parse(self, sent: str | Sequence[str]) -> Iterator[nltk.ProbabilisticTree]:
        return iter(self._model.parses(sent, self._k))
