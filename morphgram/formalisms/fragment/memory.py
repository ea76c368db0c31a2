"""What is known of each spelling and each run of morphemes, from the treebank and the lexicon.

Everything is found by the key of its folded letters, so that weights learned with one vocabulary
serve with another.
"""

from collections.abc import Iterable
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from corpora_tools.trees import PREFIX, ROOT, SUFFIX
from morphgram.arrays.checks import check_array, check_type
from morphgram.arrays.keys import Index, edge_keys, joint_keys, row_keys, span_keys, text_keys
from morphgram.arrays.ragged import Ragged, grouped, join_rows, pack_text, take_rows
from morphgram.formalisms.fragment.grammar import Fragments
from morphgram.formalisms.fragment.lexicon import Lexicon
from morphgram.formalisms.fragment.storage import NO_NODE
from morphgram.segmentation import Segmenter
from morphgram.segmentation.lattice import BEAM
from morphgram.segmentation.spelling_changes import NO_EDIT
from morphgram.segmentation.tokens import EDGE, ROLES

# A word that the treebank divides may still be its root elsewhere, if this share of such words is.
INCONSISTENT_SHARE = 0.02
# A root is described by this many of its first letters, or of its last if negative.
EDGES = (2, 3, 4, -2, -3, -4)
# How closely some morphemes follow the lexicon's tree: this much if wholly, 1 less for each
# division left out, down to 1; and 0 if the lexicon lacks them.
FULL_READING = 3


def label_bits(labels: list[str]) -> np.ndarray:
    """One of 61 bits for each label, by its hash, so that a set of them is one number."""
    return 1 << (text_keys(labels) % 61)


def magnitude(counts: np.ndarray) -> np.ndarray:
    """0, 1, 2, 3, ... for counts of 0, 1, 2 to 3, 4 to 7, ..."""
    return np.frexp(np.floor(counts))[1]


class Setup(NamedTuple):
    """The search and the optional features with which a model's weights were learned."""

    has_cuts: bool = False  # the letters at each cut
    beam: float = BEAM  # of the search for divisions
    plain_words: np.ndarray = np.zeros(0, np.int64)  # the keys of a list of spellings
    keeps_capitals: bool = False  # whether unknown roots do

    def check(self) -> None:
        check_type((self.has_cuts, self.beam, self.keeps_capitals), tuple[bool, float, bool])
        check_array(np.array([self.beam]), np.float64, (1,), 1, 20)
        check_array(self.plain_words, np.int64, (len(self.plain_words),), -np.inf, 0)


class Facts:
    """Columns of numbers, found by key. A key that is absent has the row -1, which is all 0."""

    def __init__(self, *keys: np.ndarray) -> None:
        self._index = Index(np.concatenate(keys))
        self._columns: dict[str, np.ndarray] = {}

    def rows(self, keys: np.ndarray) -> np.ndarray:
        return self._index.first(keys)

    def gather(self, name: str, how: np.ufunc, keys: np.ndarray, values: np.ndarray | int) -> None:
        column = self._columns.setdefault(name, np.zeros(len(self._index.firsts) + 1, np.int64))
        how.at(column, self.rows(keys), values)

    def __getitem__(self, name: str) -> np.ndarray:
        return self._columns[name]


class Memory:
    """Numbers forms as the vocabulary does, and then the other spellings and lexicon forms."""

    def __init__(
        self, fragments: Fragments, lexicon: Lexicon, segmenter: Segmenter, setup: Setup
    ) -> None:
        self.setup = setup
        self.fragments, self.lexicon, self.morphemes = fragments, lexicon, segmenter
        vocabulary, stored = segmenter.vocabulary, fragments.stored
        self.script, numbers = segmenter.script, dict(vocabulary.index)
        # Nothing is built on an inflected word, so the search need not know of any.
        is_base = ~np.isin(fragments.tops["category"][stored.word_trees], fragments.rules.inflected)
        self._words = _numbered(compress(stored.spellings, is_base.tolist()), numbers)
        self._word_trees = stored.word_trees[is_base]
        renumbered = _numbered(lexicon.forms, numbers)
        self.forms = list(numbers)
        self.folded = vocabulary.keys + self.script.keys(self.forms[vocabulary.unknown :])
        self.letters = pack_text(self.folded)
        # The last is that of every unknown form.
        self.form_keys = np.append(row_keys(self.letters), 0)
        self._listed = renumbered[lexicon.entries[:, 0]]
        forms, roles = np.divmod(lexicon.readings.values, ROLES)
        self._listed_readings = Ragged(ROLES * renumbered[forms] + roles, lexicon.readings.offsets)
        self._word_readings = take_rows(fragments.leaves, self._word_trees)
        self.edit_keys = text_keys(["\n".join(edit) for edit in segmenter.edits])
        self.deleted = pack_text([deleted for deleted, _ in segmenter.edits])
        self.category_keys = text_keys(fragments.rules.categories)
        self._tree_labels = label_bits(fragments.rules.categories)[fragments.tops["category"]]
        self._listed_labels = label_bits(lexicon.labels)[lexicon.entries[:, 1]]

    def yield_keys(self, tokens: Ragged) -> np.ndarray:
        return row_keys(Ragged(self.form_keys[tokens.values // ROLES], tokens.offsets))

    def symbols(self, tokens: np.ndarray) -> np.ndarray:
        """What features call a token: each affix has its own name, and all roots share one."""
        roles = tokens % ROLES
        names = np.where(
            roles == ROOT, 1, self.form_keys.take(tokens // ROLES, mode="clip") + roles
        )
        return np.where(tokens == EDGE, 0, names)

    def restored(self, stems: np.ndarray, edits: np.ndarray) -> np.ndarray:
        """The keys of some stems, once each has back the letters that its edit deleted."""
        letters, offsets = self.deleted
        return span_keys(letters, offsets[edits], offsets[edits + 1], stems)

    @cached_property
    def form_array(self) -> np.ndarray:
        return np.array([*self.forms, ""], object)

    @cached_property
    def lengths(self) -> np.ndarray:
        """In letters, of each form, and 0 for the unknown one."""
        return np.append(np.diff(self.letters.offsets), 0)

    @cached_property
    def plain_words(self) -> Index:
        return Index(self.setup.plain_words)

    def would_erode(self, tokens: np.ndarray, edits: np.ndarray) -> np.ndarray:
        """Whether an edit to a known word halves its last morpheme, as it never has before.

        The search sees friendly as one long root, and so would allow friendly+y+ness.
        """
        if self.script.case is None:  # a model of format 1 keeps its analyses
            return np.zeros(len(tokens), bool)
        before = self.lengths[tokens // ROLES]
        is_halved = 2 * (before + self._growth[edits]) <= before
        return is_halved & (self._own_edits.first(joint_keys(tokens, edits)) < 0)

    @cached_property
    def _growth(self) -> np.ndarray:
        return np.array([len(new) - len(old) for old, new in self.morphemes.edits])

    @cached_property
    def _own_edits(self) -> Index:
        left, _, edits, _ = self.morphemes.boundaries.T
        return Index(joint_keys(left[edits != NO_EDIT], edits[edits != NO_EDIT]))

    def _outer_symbols(self, readings: Ragged) -> np.ndarray:
        """The symbol of the last suffix, or else of the first prefix.

        A word with neither gets -1 if it is one root, and -2 if it is several. Affixes' symbols are
        hashes far below those, so the least symbol is that of the most divided reading.
        """
        first, last = (
            readings.values[readings.offsets[:-1]],
            readings.values[readings.offsets[1:] - 1],
        )
        outer = self.symbols(
            np.where((last % ROLES != SUFFIX) & (first % ROLES == PREFIX), first, last)
        )
        return np.where(outer == 1, -1 - (np.diff(readings.offsets) > 1), outer)

    @cached_property
    def runs(self) -> Facts:
        """By the key of a run of morphemes."""
        trees, listed = self._tree_yields, self._listed_yields
        facts = Facts(trees, listed)
        facts.gather("count", np.add, trees, self.fragments.uses)
        facts.gather("labels", np.bitwise_or, trees, self._tree_labels)
        labels = self._listed_labels[self.lexicon.sources[:, 0]]
        facts.gather("listed labels", np.bitwise_or, listed, labels)
        return facts

    @cached_property
    def derivatives(self) -> tuple[Index, np.ndarray]:
        """The affixes that each base takes: found by its run of morphemes, as rows of symbols."""
        tops, below = self.fragments.tops, self.fragments.bases
        lengths = tops["end"] - tops["start"]
        derived = np.flatnonzero((below != NO_NODE) & (lengths > lengths[below]))
        bases, affixes = self._tree_yields[below[derived]], self.symbols(tops["head"][derived])
        distinct = Index(joint_keys(bases, affixes)).distinct()
        return Index(bases[distinct]), affixes[distinct]

    @cached_property
    def _tree_yields(self) -> np.ndarray:
        return self.yield_keys(self.fragments.leaves)

    @cached_property
    def _listed_yields(self) -> np.ndarray:
        return self.yield_keys(self._listed_readings)

    @cached_property
    def spellings(self) -> Facts:
        """By the key of a word or a root."""
        keys, vocabulary, sources = self.form_keys, self.morphemes.vocabulary, self.lexicon.sources
        facts, words, listed = Facts(keys[:-1]), keys[self._words], keys[self._listed]
        roots = np.maximum(vocabulary.rows[:, ROOT], 0).astype(np.int64)
        facts.gather("as root", np.add, keys[: len(roots)], roots)
        facts.gather("outer", np.minimum, words, self._outer_symbols(self._word_readings))
        fullest = np.flatnonzero(sources[:, 1] == 0)
        readings = take_rows(self._listed_readings, fullest)
        outer = self._outer_symbols(readings)
        facts.gather("listed outer", np.minimum, listed[sources[fullest, 0]], outer)
        bases = self._listed_readings.values[self._listed_readings.values % ROLES == ROOT]
        facts.gather("listed family", np.add, keys[bases // ROLES], 1)
        tokens = np.minimum(np.ceil(8 * self.lexicon.frequencies), 1e15).astype(np.int64)
        facts.gather("frequency", np.add, listed, tokens)
        facts.gather("listed labels", np.bitwise_or, listed, self._listed_labels)
        return facts

    @cached_property
    def _edges(self) -> dict[int, tuple[Index, np.ndarray]]:
        is_root = np.zeros(len(self.forms))
        is_root[np.flatnonzero(self.morphemes.vocabulary.rows[:, ROOT] >= 0)] = 1
        share, edges = max(is_root.sum(), 1) / len(is_root), {}
        for size in EDGES:
            index = Index(edge_keys(self.letters, size))
            roots, forms = np.bincount(index.firsts, is_root), np.bincount(index.firsts)
            edges[size] = index, np.append(np.log((roots / share + 2) / (forms + 2)), 0)
        return edges

    def rootlikeness(self, size: int, edges: np.ndarray) -> np.ndarray:
        """The logarithm of how much commoner each edge is in roots than in words at large."""
        index, ratios = self._edges[size]
        return ratios[index.first(edges)]

    @cached_property
    def analyses(self) -> Facts:
        """By the joint key of a spelling and its morphemes."""
        entries, omitted = self.lexicon.sources.T
        words = joint_keys(self.form_keys[self._words], self.yield_keys(self._word_readings))
        listed = joint_keys(self.form_keys[self._listed[entries]], self._listed_yields)
        facts = Facts(words, listed)
        facts.gather("attested", np.maximum, words, 1)
        closeness = np.maximum(FULL_READING - omitted, 1)
        facts.gather("listed", np.maximum, listed, closeness.astype(np.int64))
        return facts

    @cached_property
    def segmenter(self) -> Segmenter:
        """Takes every known word for a root, so that it finds the words within a word."""
        morphemes, size = self.morphemes.vocabulary, len(self.forms)
        rows = np.full((size, ROLES), -1, np.int32)
        rows[: morphemes.unknown] = morphemes.rows
        uses = self.fragments.uses[self._word_trees]
        for known, least in ((self._listed, 0), (self._words, uses.astype(np.int32))):
            np.maximum.at(rows[:, ROOT], known, least)
        counts = {"forms": self.forms, "weights": np.zeros(size), "rows": rows}
        segmenter = Segmenter(self.morphemes.counts | counts, morphemes.alpha)
        segmenter.vocabulary.keys = self.folded
        # An unknown root should look like a root, and not like a word with its affixes.
        segmenter.vocabulary.root_model = morphemes.root_model
        segmenter.vocabulary.new_roots = morphemes.new_roots
        return segmenter

    @cached_property
    def readings(self) -> tuple[Ragged, Ragged]:
        """The morphemes that a token of `segmenter` may stand for; and by token, which rows."""
        has_role = self.segmenter.vocabulary.has_role.copy()
        divided = self._words[np.diff(self._word_readings.offsets) > 1]
        is_root = self.spellings["as root"][self.spellings.rows(self.form_keys[divided])] > 0
        if is_root.sum() < INCONSISTENT_SHARE * len(divided):
            has_role[divided[~is_root], ROOT] = False
        alone = np.flatnonzero(has_role)
        known = np.append(self._words, self._listed[self.lexicon.sources[:, 0]])
        tokens = np.append(alone, ROLES * known + ROOT)
        readings = join_rows(
            Ragged(alone, np.arange(len(alone) + 1)), self._word_readings, self._listed_readings
        )
        distinct = Index(joint_keys(tokens, row_keys(readings))).distinct()
        choices = grouped(tokens[distinct], has_role.size)
        return readings, Ragged(distinct[choices.values], choices.offsets)


def _numbered(forms: Iterable[str], numbers: dict[str, int]) -> np.ndarray:
    return np.array([numbers.setdefault(form, len(numbers)) for form in forms], np.int64)
