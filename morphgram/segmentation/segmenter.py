"""The segmenter that every word model carries: from spellings to morphemes, and back."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, get_args

import numpy as np

from corpora_tools.records import Entry
from corpora_tools.text import Case
from morphgram.arrays.checks import check_array
from morphgram.arrays.hashing import compacted, new_table
from morphgram.arrays.ragged import Ragged, offsets_of, pack_text, unpack_text
from morphgram.arrays.symbols import characters_in
from morphgram.segmentation.counting import Aligned
from morphgram.segmentation.graph import NONE
from morphgram.segmentation.known_words import KnownWords
from morphgram.segmentation.lattice import BEAM, Lattices, raw_lattices
from morphgram.segmentation.morpheme_index import FORM, MorphemeIndex, index_endings
from morphgram.segmentation.order import Order, build_order, likeliest_tokens
from morphgram.segmentation.script import Script
from morphgram.segmentation.search import Search
from morphgram.segmentation.spelling import Spelling, build_spelling, spell_all
from morphgram.segmentation.tokens import EDGE, ROLES, SEPARATORS, Leaves
from morphgram.segmentation.vocabulary import Vocabulary
from morphgram.segmentation.words import Words, encode, screen

WORDS_TO_SHOW_NO_ACCENTS = 2000


class Segmenter:
    """Built from the counts that a model file holds:

    - `forms`, and the `weights` of their occurrences;
    - `rows[form, role]`, the unweighted occurrences, or -1 for a role that the form lacks;
    - `edits`, as (deleted, inserted), the first being no change;
    - `boundaries`, rows of (left token, right token, edit, unweighted count);
    - `words`, the state of `KnownWords`;
    - `case`, which is None in a model of format 1. That also applies spelling changes as freely as
      it always did, so that it keeps its scores.
    """

    def __init__(self, counts: dict[str, Any], alpha: float) -> None:
        forms, spellings = counts["forms"], counts["words"]["spellings"]
        self.counts, self.script = (
            counts,
            _script(counts["case"], forms, spellings, counts["edits"]),
        )
        self.vocabulary = Vocabulary(forms, counts["weights"], counts["rows"], alpha, self.script)
        self.known = KnownWords(self.vocabulary, **counts["words"])
        self.edits: list[tuple[str, str]] = counts["edits"]
        self.boundaries: np.ndarray = counts["boundaries"]

    @staticmethod
    def count(
        entries: Sequence[Entry], weights: np.ndarray, lexicon: Sequence[Entry] = ()
    ) -> dict[str, Any]:
        """The counts of a treebank, and of extra words."""
        spellings = [entry.word for entry in entries]
        return Aligned.of(spellings, Leaves.of(entries), lexicon, None).counts(weights)

    def check(self) -> None:
        forms, boundaries = self.vocabulary.forms, self.boundaries
        if not all(isinstance(form, str) and form for form in forms) or self.edits[0] != ("", ""):
            raise ValueError("bad forms")
        if not all(type(deleted) is type(inserted) is str for deleted, inserted in self.edits):
            raise ValueError("bad edits")
        check_array(self.vocabulary.weights, np.float64, (len(forms),))
        check_array(self.vocabulary.rows, np.int32, (len(forms), ROLES), -1)
        size = len(boundaries)
        check_array(boundaries[:, :2], np.int32, (size, 2), EDGE, ROLES * len(forms))
        check_array(boundaries[:, 2], np.int32, (size,), 0, len(self.edits))
        check_array(boundaries[:, 3:], np.int32, (size, 1), 1)
        left = boundaries[boundaries[:, 0] != EDGE, 0]
        if not self.vocabulary.has_role.ravel()[left].all():
            raise ValueError("a boundary of no known morpheme")
        if self.script.case not in (None, *get_args(Case)):
            raise ValueError("not a way to treat capitals")
        self.known.check()

    @cached_property
    def _keys(self) -> Ragged:
        return pack_text(self.vocabulary.keys)

    @cached_property
    def spelling(self) -> Spelling:
        return build_spelling(self._keys, self.edits, self.boundaries, self.script.case is not None)

    @cached_property
    def order(self) -> Order:
        return build_order(self.vocabulary, self.boundaries)

    @cached_property
    def _search(self) -> Search:
        # That is room for an ending at every letter, though most forms share most of theirs.
        vocabulary, endings = self.vocabulary, new_table(len(self._keys.values) // 2 + 1)
        same_key = index_endings(endings, self._keys)
        with np.errstate(divide="ignore"):
            priors = np.log(self.order.token_given_role)
        if not vocabulary.alpha:
            priors[vocabulary.unknown_token] = -np.inf
        forms = np.empty(vocabulary.unknown + 1, FORM)
        forms["as_prefix"], forms["as_root"], forms["as_suffix"] = priors[:-1].reshape(-1, ROLES).T
        same_key = np.append(same_key, NONE)
        forms["same_key"], forms["capital"] = same_key, self._rival_capitals(same_key)
        lexicon = MorphemeIndex(
            compacted(endings),
            forms,
            vocabulary.unknown_token,
            vocabulary.root_model.table,
            vocabulary.root_model.plausibility(),
            vocabulary.root_model.shortest_stem(),
            self.script.case is None,
        )
        return Search(lexicon, self.spelling, self.order)

    def _rival_capitals(self, same_key: np.ndarray) -> np.ndarray:
        """Each form's `capital`, given the next form with each one's key."""
        capitals = np.full(len(same_key), NONE)
        if self.script.case is not None:
            for form in {*np.flatnonzero(same_key != NONE).tolist(), *same_key.tolist()} - {NONE}:
                capitals[form] = self.vocabulary.forms[form].lstrip(SEPARATORS)[:1].isupper()
        return capitals

    def screen(self, words: Sequence[str]) -> tuple[list[str], dict[int, str]]:
        """The one door for typed words. An unusable one is emptied, and gets a reason."""
        return screen(self.script, words)

    def encode(self, morphemes: Sequence[str], typed: Sequence[str] = ()) -> Words:
        """Numbers the forms of `+` words, whose spellings as `typed` may be known."""
        return encode(self, morphemes, typed)

    def lattices(
        self, spellings: Sequence[str], exhaustive: bool = False, beam: float = BEAM
    ) -> Lattices:
        """The likely readings of each spelling or, if `exhaustive`, as many as a chart can take."""
        beam = 1000.0 if exhaustive else beam
        lattices = raw_lattices(self._search, self.script, spellings, beam)
        vocabulary = self.vocabulary
        if vocabulary.alpha:
            # A grammar gives new roots only alpha, so it would rather read `florpish` as any chain
            # of short known morphemes. This guides the choice of reading, and enters no score.
            unknown = lattices.arcs["token"] == vocabulary.unknown_token
            lattices.arcs["spelling"][unknown] += np.log1p(vocabulary.new_roots / vocabulary.alpha)
        return lattices

    def segment(
        self, spellings: Sequence[str], search: Callable[[list[str]], list[str]] | None = None
    ) -> list[str]:
        """A `+` word for each spelling, or "" if there is none.

        A training word has its own morphemes. Any other has those that `search` finds, which by
        default are the ones that the order model likes best.
        """
        spellings = self.script.read(spellings)
        known = self.known.morphemes(spellings)
        new = [word for word, morphemes in zip(spellings, known, strict=True) if not morphemes]
        found = iter((search or self._likeliest)(new) if new else ())
        return [morphemes or next(found) for morphemes in known]

    def _likeliest(self, spellings: list[str]) -> list[str]:
        lattices = self.lattices(spellings)
        chosen = lattices.arcs[lattices.arcs["is_best"] == 1]
        forms = self._forms[chosen["token"] // ROLES]
        is_unknown = chosen["token"] == self.vocabulary.unknown_token
        forms[is_unknown] = lattices.unknown_forms(chosen[is_unknown])
        lengths = np.bincount(chosen["word"], minlength=len(spellings))
        return Vocabulary.join_rows(forms.tolist(), offsets_of(lengths))

    @cached_property
    def _forms(self) -> np.ndarray:
        return np.array([*self.vocabulary.forms, ""], object)

    def spell(self, morphemes: Sequence[str]) -> str:
        """The likeliest spelling, in lower case: un, happy, ness gives unhappiness."""
        return self.respell(self.encode([Vocabulary.join(morphemes)]))[0]

    def respell(self, words: Words) -> list[str]:
        tokens = likeliest_tokens(self.order, Ragged(words.ids, words.offsets))
        keys, numbers = self._keys, words.ids.copy()
        if words.unknown_forms:
            extra = pack_text(self.script.keys(words.unknown_forms))
            offsets = np.append(keys.offsets, keys.offsets[-1] + extra.offsets[1:])
            keys = Ragged(np.append(keys.values, extra.values), offsets)
            numbers[words.is_unknown] += np.arange(len(words.unknown_forms), dtype=np.int32)
        longest = int(np.diff(self.spelling.inserted.offsets).max())
        spelled = spell_all(self.spelling, keys, Ragged(numbers, words.offsets), tokens, longest)
        return self.script.lower_all(unpack_text(spelled))


def _script(
    case: Case | None, forms: list[str], spellings: list[str], edits: list[tuple[str, str]]
) -> Script:
    text = "".join(chain(forms, spellings, *edits))
    letters = characters_in([text])
    # So many words without one accent show that the language's spelling does without them.
    is_plain = len(spellings) >= WORDS_TO_SHOW_NO_ACCENTS and unicodedata.is_normalized(
        "NFD", letters
    )
    return Script(case, letters, forms, not is_plain)
