"""Word models: fitted on entries, they give log-probabilities of words."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, ClassVar, Literal, Self, cast

import numpy as np

from corpora_tools.errors import InputError, OptionError
from corpora_tools.io.files import collector_paused
from corpora_tools.named import read_lexicon
from corpora_tools.records import Entry
from corpora_tools.shapes import listed_entry
from corpora_tools.text import Case, case_of
from corpora_tools.training_data import word_inputs
from corpora_tools.trees import UNSEGMENTED
from morphgram.arrays.ragged import pack_rows
from morphgram.models.base import Model, option
from morphgram.models.registry import formalism
from morphgram.segmentation import Segmenter, Vocabulary, Words
from morphgram.segmentation.counting import Aligned
from morphgram.segmentation.glosser import Glosser
from morphgram.segmentation.script import Script, respelled, written_one_way
from morphgram.segmentation.tokens import Leaves

Weighting = Literal["type", "token", "log"]
# The flag of an entry that came as a plain word, and whose tree a parser found.
GUESSED = "guessed"


@dataclass
class TrainingData:
    entries: list[Entry]
    weights: np.ndarray
    # Extra known words. Their roots are in the vocabulary, with no weight.
    lexicon: list[Entry]
    case: Case | None = None  # None leaves it to the words
    # With a list of plain words, all the spellings in it and in the entries.
    words: Sequence[str] = ()

    @cached_property
    def leaves(self) -> Leaves:
        """Those of the entries."""
        return Leaves.of(self.entries)

    def written_one_way(self) -> TrainingData:
        """Without invisible characters and ligatures, and with g and ɡ as the commoner of them."""
        everything = [*self.entries, *self.lexicon]
        forms = chain(self.leaves.forms, Leaves.of(self.lexicon).forms)
        if script := written_one_way("".join(chain((e.word for e in everything), forms))):
            entries, lexicon = respelled(self.entries, script), respelled(self.lexicon, script)
            return replace(self, entries=entries, lexicon=lexicon)
        return self

    @cached_property
    def aligned(self) -> Aligned:
        spellings = [entry.word for entry in self.entries]
        return Aligned.of(spellings, self.leaves, self.lexicon, self.case)

    @cached_property
    def preferences(self) -> np.ndarray:
        """The weights, with ties between the analyses in a glossed text broken by their counts."""
        counts = np.array([(entry.gloss and entry.frequency) or 0 for entry in self.entries], float)
        return self.weights * (1 + 1e-4 * np.log1p(counts))

    def segmenter_counts(self) -> dict[str, Any]:
        return self.aligned.counts(self.weights, self.preferences)


class WordModel(Model):
    """A subclass writes `learn`, and either `logprob` or, for speed, `logprobs`."""

    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": {"alpha": 0.1, "weighting": "token"}}
    # Whether a plain list of words is too little to learn from.
    needs_morphemes: ClassVar[bool] = True

    alpha: float = option(0.1, "Lidstone smoothing; 0 is maximum likelihood.")
    weighting: Weighting = option("type", "A row counts once, its frequency, or ln(1 + frequency).")
    case: Literal["auto", "ignored", "turkic", "distinctive"] = option(
        "auto", "Whether capitals are ignored; ignored, with I for ı; or letters of their own."
    )

    # Opens the `analyst`, where that is another model. It is not annotated, as it is no setting.
    find_analyst = cast(Any, None)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.alpha < 0:
            raise OptionError(f"alpha cannot be negative; got {self.alpha}")

    def learn(self, data: TrainingData) -> None:
        """Sets the learned attributes. `self.vocabulary` is ready by now."""
        raise NotImplementedError

    def logprob(self, morphemes: Sequence[str]) -> float:
        """The natural log of the probability of a sequence of underlying forms.

        The built-in kinds also take a string, as a word that `score` would analyse.
        """
        if type(self).logprobs is WordModel.logprobs:
            raise NotImplementedError
        word = morphemes if isinstance(morphemes, str) else self.vocabulary.join(morphemes)
        tidy, reasons = self.segmenter.screen([word])
        if reasons:
            raise InputError(f"{word[:60]!r}: {reasons[0]}")
        is_raw = isinstance(morphemes, str) and "+" not in tidy[0]
        divided = self.analyst.segment(tidy) if is_raw else tidy
        words = self.encode(divided, tidy if is_raw else ())
        return float(self.logprobs(words)[0]) if words.lengths[0] else -math.inf

    def logprobs(self, words: Words, viterbi: bool = False) -> np.ndarray:
        """`logprob` of each word; with `viterbi`, that of its best tree or path alone.

        A model of morphemes adds `words.root_logprob`, the price of spelling out unknown roots.
        """
        return np.array([self.logprob(sequence) for sequence in words.sequences], float)

    def units(self, words: Words) -> list[list[str]]:
        """What the model reads each word as, from left to right: by default, its morphemes."""
        return words.sequences

    def segment(self, spellings: Sequence[str]) -> list[str]:
        """The best morphemes of each raw word, joined with `+`; "" where there are none."""
        return self.segmenter.segment(spellings)

    def encode(self, morphemes: Sequence[str], typed: Sequence[str] = ()) -> Words:
        """The words to score, given their `+` words, and their spellings where those were typed."""
        return self.segmenter.encode(morphemes, typed)

    @property
    def analyst(self) -> WordModel:
        """The model that divides raw words for this one to score: itself, unless it is built in."""
        return self if self.find_analyst is None else self.find_analyst()

    def fit(
        self,
        data: Any,
        lexicon: Any = None,
        affix_labels: str | Sequence[str] = (),
        encoding: str | None = None,
        skip_broken: bool = False,
        words: Any = None,
    ) -> Self:
        """Learns from anything that `corpora_tools.read_treebank` takes, with its options.

        `words` is a list of further, plain words. They are parsed, and then learned from too.
        """
        entries, known = word_inputs(
            data,
            lexicon,
            affix_labels=affix_labels,
            encoding=encoding,
            skip_broken=skip_broken,
            word_lists=not self.needs_morphemes,
        )
        case = None if self.case == "auto" else self.case
        training = TrainingData(entries, entry_weights(entries, self.weighting), known, case)
        if words is not None:
            training = self._with_words(training, read_lexicon(words, infer=False))
        return self.fit_records(training, data)

    def fit_records(self, data: TrainingData, source: Any = None) -> Self:
        """`fit`, once the data are read."""
        with collector_paused():
            data = data.written_one_way()
            self.start_fitting(source, len(data.entries))
            self.segmenter_ = data.segmenter_counts()
            if all(UNSEGMENTED in entry.flags for entry in data.entries):
                self.training_["unsegmented"] = True
            if data.words:
                self.training_["plain_words"] = sum(GUESSED in e.flags for e in data.entries)
            if glosses := Glosser.count(data.entries):
                self.glosses_ = glosses
            self.learn(data)
        return self

    def _with_words(self, data: TrainingData, listed: list[Entry]) -> TrainingData:
        """The data and the listed words that it lacks, with the trees that a parser guesses."""
        spellings = [entry.word for entry in chain(data.entries, listed)]
        script = Script(data.case or case_of(spellings), ())
        seen = set(script.lower_all(entry.word for entry in data.entries))
        new: dict[str, Entry] = {}
        for word, entry in zip(script.lower_all(e.word for e in listed), listed, strict=True):
            if word not in seen:
                own = new.setdefault(word, listed_entry(word, None, entry.source, entry.line))
                own.pronunciation = own.pronunciation or entry.pronunciation
                if entry.frequency is not None:
                    own.frequency = (own.frequency or 0) + entry.frequency
        data, added = replace(data, case=script.case, words=spellings), list(new.values())
        entry_weights(data.entries + added, self.weighting)  # fails before the long work, if at all
        if added and UNSEGMENTED not in data.entries[0].flags:
            parser: Any = formalism("fragment")()
            added = parser.fit_records(data).guess_trees(added)
        entries = data.entries + added
        return replace(data, entries=entries, weights=entry_weights(entries, self.weighting))

    @property
    def knows_morphemes(self) -> bool:
        """False for a model of a plain list, to which every word is one morpheme."""
        return not getattr(self, "training_", {}).get("unsegmented")

    @cached_property
    def glosser(self) -> Glosser | None:
        """None unless the training words had glosses."""
        return Glosser(**self.glosses_) if hasattr(self, "glosses_") else None

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter(self.segmenter_, self.alpha)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.segmenter.vocabulary

    def summary(self) -> dict[str, Any]:
        case = {"case": self.segmenter.script.case or "ignored"}
        glosses = {"glosses": len({s.gloss for s in self.glosser.senses})} if self.glosser else {}
        return super().summary() | case | self.vocabulary.role_sizes() | glosses

    @classmethod
    def migrate(cls, version: int, settings: dict[str, Any], state: dict[str, Any]) -> None:
        if version == 1:
            state["segmenter_"] |= {
                "case": None,
                "words": {"spellings": [], "forms": pack_rows([])},
            }

    def check_state(self) -> None:
        self.segmenter.check()
        if self.glosser:
            self.glosser.check()


def entry_weights(entries: Sequence[Entry], weighting: Weighting) -> np.ndarray:
    """How much each row counts.

    Different trees with the same word, category and frequency are that word's alternatives, and
    share its frequency.
    """
    if weighting == "type":
        return np.ones(len(entries))
    for entry in entries:
        if entry.frequency is None:
            problem = f"{weighting} weighting needs frequencies, and {entry.word!r} has none"
            raise InputError(problem, entry.source, entry.line)
    frequencies = np.array([entry.frequency for entry in entries], float)
    if not frequencies.any():
        raise InputError(f"{weighting} weighting needs frequencies, and all of them are 0")
    words = [(entry.word, entry.node[0], entry.frequency) for entry in entries]
    distinct = {(word, entry.node) for word, entry in zip(words, entries, strict=True)}
    alternatives = Counter(word for word, _ in distinct)
    weights = np.log1p(frequencies) if weighting == "log" else frequencies
    return weights / [alternatives[word] for word in words]
