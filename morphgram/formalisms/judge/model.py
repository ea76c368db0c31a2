"""The judge as a kind of model."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from corpora_tools.io.files import collector_paused
from corpora_tools.readers.given import given_words
from corpora_tools.records import Entry
from corpora_tools.shipped import GRAMMARS
from morphgram.arrays.checks import check_array, check_type
from morphgram.arrays.table import Table
from morphgram.formalisms.fragment import FragmentGrammar
from morphgram.formalisms.judge.affinity import Affinities, learn_affinities
from morphgram.formalisms.judge.evidence import PREDICTORS, Evidence, Knowledge
from morphgram.formalisms.judge.letters import Letters, learn_letters
from morphgram.formalisms.judge.lexicon import Lexicon, gather, letters_of
from morphgram.formalisms.judge.neighbours import Neighbourhood
from morphgram.formalisms.judge.reasons import reasons
from morphgram.formalisms.judge.steps import read_tree
from morphgram.models.analysis import Given, Screened
from morphgram.models.word import TrainingData
from morphgram.segmentation.words import TOO_LONG

# The weights of the predictors, for every language. `tools/fit_judge.py` writes them.
WEIGHTS = GRAMMARS / "judge" / "weights.json"


class Judge(FragmentGrammar):
    """How acceptable people will find a word, and why.

    It is a fragment grammar, which analyses the words, with more knowledge beside.
    """

    kind = "judge"

    def learn(self, data: TrainingData) -> None:
        super().learn(data)
        script = self.segmenter.script
        self.known_, steps = gather(data.entries, data.lexicon, script)
        lexicon = Lexicon(self.known_)
        self.letters_ = learn_letters(lexicon.words)
        letters = Letters(self.letters_, len(lexicon.words))
        self.affinities_ = learn_affinities(steps, lexicon, letters, script)
        self.weights_: dict[str, float] = json.loads(WEIGHTS.read_text("utf-8"))
        self.irregular_: dict[str, str] = {}
        self.other_words_: dict[str, float] = {}

    def add_words(self, irregular: Iterable[Entry], others: Mapping[str, float]) -> None:
        """Adds what the treebank does not say, without changing any analysis.

        Each irregular form has the tree of the regular one that it blocks, and the first for a tree
        is kept. The `others` are attested words, with their frequencies.
        """
        for entry in irregular:
            self.irregular_.setdefault(read_tree(entry.node).word.morphemes, entry.word)
        spellings = letters_of(self.segmenter.script, others)
        self.other_words_.update(zip(spellings, map(float, others.values()), strict=True))
        vars(self).pop("sha256", None)

    @cached_property
    def knowledge(self) -> Knowledge:
        lexicon = Lexicon(self.known_)
        letters = Letters(self.letters_, len(lexicon.words))
        return Knowledge(
            self.segmenter,
            lexicon,
            letters,
            Neighbourhood(lexicon.words),
            Affinities(self.affinities_),
            self.irregular_,
            {(form, "-" + regular.split("+")[-1]) for regular, form in self.irregular_.items()},
            self.other_words_,
        )

    @collector_paused()
    def judge_table(self, words: Iterable[Any]) -> Table:
        """The columns of `morphgram judge`."""
        parsed, rows, evidence = self.evidence(words)
        predictors = evidence.predictors()
        harmony = sum(self.weights_[name] * predictors[name] for name in PREDICTORS)
        # What is not even a word, such as an empty string, has 0. Where there is no tree, the
        # parser says why.
        notes = np.array(parsed["note"], object)
        acceptability = np.where(notes == TOO_LONG, np.nan, 0.0)
        acceptability[rows] = np.exp(-np.logaddexp(0, -harmony))
        explained = np.array(reasons(evidence, predictors, self.weights_), object)
        has_tree = np.array(parsed["tree"], object)[rows] != ""
        notes[rows] = np.where(has_tree | evidence.is_attested, explained, notes[rows])
        return {
            "word": parsed["word"],
            "acceptability": acceptability,
            "morphemes": parsed["morphemes"],
            "reason": notes,
        }

    def evidence(self, words: Iterable[Any]) -> tuple[Table, list[int], Evidence]:
        """The words' analyses, the rows that can be judged, and the evidence on those."""
        words = list(given_words(words))
        parsed = self.parse_table(words, nodes=True)
        fixed, typed, unusable = Screened.of(Given.of(words), self)
        rows = [row for row in range(len(words)) if row not in unusable]
        # A word with no tree is judged as one root.
        solid = {row: typed[row] or fixed[row].replace("+", "") for row in rows}
        trees = [parsed["node"][row] or ("", solid[row]) for row in rows]
        return parsed, rows, Evidence(self.knowledge, trees, [typed[row] for row in rows])

    def rule_table(self) -> Table:
        """The weights of the predictors; of the cues, the strongest first; and of each affix."""
        affinities = self.knowledge.affinities
        rows = [("predictor", "", name, weight) for name, weight in self.weights_.items()]
        rows += [("cue", affix, cue, weight) for cue, affix, weight in affinities.weights.rows()]
        for name in ("baseline", "productivity"):
            rows += [("affix", affix, name, w) for affix, w in getattr(affinities, name).items()]
        columns = map(list, zip(*rows, strict=True))
        return dict(zip(("type", "affix", "feature", "weight"), columns, strict=True))

    def summary(self) -> dict[str, Any]:
        weights = self.knowledge.affinities.weights
        return super().summary() | {
            "affixes": len(weights.outcomes),
            "cue_weights": len(weights.values),
            "vowels": self.letters_["vowels"],
        }

    def check_state(self) -> None:
        super().check_state()
        check_type(self.irregular_, dict[str, str])
        check_type([self.weights_, self.other_words_], list[dict[str, float]])
        weights, frequencies = [self.weights_[n] for n in PREDICTORS], self.other_words_.values()
        check_array(np.array(weights), np.float64, (len(self.weights_),), -100, 100)
        check_array(np.fromiter(frequencies, float), np.float64, (len(frequencies),))
        for part in (self.knowledge.lexicon, self.knowledge.letters, self.knowledge.affinities):
            part.check()
