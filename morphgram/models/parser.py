"""Word models that also give trees."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from corpora_tools.errors import InputError, OptionError
from corpora_tools.readers.given import given_words
from corpora_tools.trees import Node
from morphgram.arrays.table import Table
from morphgram.models.analysis import (
    NO_SEGMENTATION,
    Given,
    Screened,
    faulty_roots,
    report_surface_forms,
)
from morphgram.models.results import Parses
from morphgram.models.word import WordModel
from morphgram.segmentation import Words
from morphgram.segmentation.glosser import Glosser

if TYPE_CHECKING:
    import nltk
    from nltk.parse.api import ParserI

MAX_PARSES = 10_000
NO_TREE = "no analysis: the grammar has no tree for the word"


class ParsingModel(WordModel):
    """A subclass writes `parse_morphemes`, and `parse_spellings` if it segments as it parses."""

    def parse_morphemes(self, words: Words, k: int) -> Parses:
        raise NotImplementedError

    def parse_spellings(self, spellings: Sequence[str], k: int) -> Parses:
        words = self.segmenter.encode(self.segment(spellings), spellings)
        analysed = words.lengths > 0
        found = self.parse_morphemes(words.select(analysed), k)
        return found._replace(words=np.flatnonzero(analysed)[found.words])

    def quick_tree(self, word: str | Sequence[str]) -> tuple[Node, float] | None:
        """The best tree and its logprob, where the model can give them without making a batch."""
        return None

    def parse(self, word: str | Sequence[str]) -> nltk.ProbabilisticTree:
        """The best tree of a raw word, a `+` word or a list of morphemes.

        Raises InputError, with the reason, if there is none.
        """
        if found := self.quick_tree(word):
            return _nltk_trees().probabilistic_tree(*found)
        trees, note = self._trees(word, 1)
        if not trees:
            raise InputError(f"{str(word)[:60]}: {note}")
        return trees[0]

    def parses(self, word: str | Sequence[str], k: int = 5) -> list[nltk.ProbabilisticTree]:
        """Up to k trees, best first. As in NLTK, a tree's `logprob()` is in base 2."""
        return self._trees(word, k)[0]

    def parser(self, k: int = 1) -> ParserI:
        """An NLTK parser, which takes a list of morphemes and gives up to k trees."""
        from morphgram.models.nltk_parser import WordParser

        return WordParser(self, k)

    def _trees(self, word: str | Sequence[str], k: int) -> tuple[list[nltk.ProbabilisticTree], str]:
        given = word if isinstance(word, str) else self.vocabulary.join(word)
        table = self.parse_table([given], k, nodes=True)
        trees = _nltk_trees().Trees()
        for node, logprob in zip(table["node"], table["logprob"].tolist(), strict=True):
            if node:
                trees.append(_nltk_trees().probabilistic_tree(node, logprob))
        return trees, table["note"][0]

    def parse_table(self, words: Iterable[str], k: int = 1, nodes: bool = False) -> Table:
        """The columns of `morphgram parse`. A word with no tree keeps one row, with the reason.

        `nodes` adds the column `node`, with each tree as nested tuples.
        """
        if not 1 <= k <= MAX_PARSES:
            raise OptionError(f"k must be between 1 and {MAX_PARSES}; got {k}")
        given = Given.of(given_words(words))
        screened = Screened.of(given, self)
        morphemes, typed, reasons = screened
        parts = []
        if fixed := [index for index, word in enumerate(morphemes) if word]:
            report_surface_forms(encoded := self.encode([morphemes[index] for index in fixed]))
            found = self.parse_morphemes(encoded, k)
            parts.append(found._replace(words=np.array(fixed)[found.words]))
        if raw := screened.raw():
            found = self.parse_spellings([typed[index] for index in raw], k)
            parts.append(found._replace(words=np.array(raw)[found.words]))

        is_treeless = np.ones(len(typed), bool)
        for part in parts:
            is_treeless[part.words] = False
        treeless = [index for index in np.flatnonzero(is_treeless).tolist() if index not in reasons]
        reasons |= zip(treeless, self._why_treeless(screened, treeless), strict=True)
        shown = np.fromiter(given.shown, object, len(typed))
        table = _rows(shown, parts, reasons, nodes, self.glosser)
        for row, fault in self._faulty_roots(table["morphemes"]).items():
            table["grammatical"][row], table["note"][row] = False, fault
        return table

    def _faulty_roots(self, analyses: Sequence[str]) -> dict[int, str]:
        """A new root fits any category, so a slip of typing would make a word well-formed."""
        foreign = set("".join(analyses)) - self.segmenter.script.letters - {"+"}
        if not foreign:
            return {}
        rows = [row for row, word in enumerate(analyses) if not foreign.isdisjoint(word)]
        faults = faulty_roots(self.encode([analyses[row] for row in rows]))
        return {rows[word]: fault for word, fault in faults.items()}

    def _why_treeless(self, screened: Screened, rows: list[int]) -> Iterator[str]:
        raw = [screened.typed[row] for row in rows if not screened.morphemes[row]]
        divided = iter(self.segmenter.segment(raw) if raw else ())
        for forms in self.encode(
            [screened.morphemes[row] or next(divided) for row in rows]
        ).sequences:
            if not forms:
                yield NO_SEGMENTATION
            elif unknown := [form for form in forms if form not in self.vocabulary.index]:
                yield f"{NO_TREE}, and does not know {unknown[0]}"
            else:
                yield f"{NO_TREE}, though it knows all of {self.vocabulary.join(forms)}"


@cache
def _nltk_trees() -> Any:
    """Imported late, as NLTK is slow to load; and once, as an import statement is slow too."""
    return import_module("morphgram.models.nltk_trees")


def _rows(
    words: np.ndarray,
    parts: list[Parses],
    reasons: dict[int, str],
    nodes: bool,
    glosser: Glosser | None,
) -> Table:
    counts = np.zeros(len(words), np.int64)
    for part in parts:
        counts += np.bincount(part.words, minlength=len(words))
    sizes = np.maximum(counts, 1)
    first_rows = np.cumsum(sizes) - sizes

    def column(empty: Any, dtype: type = object) -> np.ndarray:
        return np.full(sizes.sum(), empty, dtype)

    table = {
        "word": np.repeat(words, sizes),
        "rank": np.arange(1, sizes.sum() + 1) - np.repeat(first_rows, sizes),
        "tree": column(""),
        "morphemes": column(""),
        **({"gloss": column("")} if glosser else {}),
        "logprob": column(np.nan, float),
        "posterior": column(np.nan, float),
        "grammatical": column(False, bool),
        "note": column(""),
    } | ({"node": column(None)} if nodes else {})
    for part in parts:
        ranks = np.arange(len(part.words)) - np.searchsorted(part.words, part.words)
        rows = first_rows[part.words] + ranks
        table["tree"][rows] = np.fromiter(part.tree, object, len(rows))
        trees = part.nodes() if nodes or glosser else []
        if nodes:
            table["node"][rows] = np.fromiter(trees, object, len(rows))
        if glosser:
            table["gloss"][rows] = np.fromiter(map(glosser.gloss_tree, trees), object, len(rows))
        for name in Parses._fields[2:]:
            table[name][rows] = np.asarray(getattr(part, name), table[name].dtype)
    for word in np.flatnonzero(counts == 0).tolist():
        table["note"][first_rows[word]] = reasons[word]
    return table
