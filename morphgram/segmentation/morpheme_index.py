"""The known forms as the search finds them: by their letters, read from the last."""

from typing import NamedTuple

import numpy as np

from morphgram.arrays.hashing import SEED, add, lookup, mix, slot
from morphgram.arrays.kernels import inlined_kernel, kernel
from morphgram.arrays.ragged import Ragged
from morphgram.segmentation.graph import MATCHES, NONE, TURN, Graph
from morphgram.segmentation.roots import Trigrams

# In the table of endings, 0 is absent, this is an ending that is no whole form, and form f is
# _FIRST_FORM + f.
_NO_FORM, _FIRST_FORM = 1, 2

# All that the search asks of a form is in one record, since each other array costs a cache miss.
FORM = np.dtype(
    [
        # In each role. It is minus infinity if the form lacks that, or is unknown and none may be.
        ("as_prefix", "f8"),
        ("as_root", "f8"),
        ("as_suffix", "f8"),
        ("same_key", "i4"),  # the next form with the same key
        # Where forms share a key, as Arm and arm do, 1 if it has a capital and 0 if not; else NONE.
        ("capital", "i4"),
    ]
)


class MorphemeIndex(NamedTuple):
    """`endings` maps each ending of a key, read backwards, to a form with that key."""

    endings: np.ndarray
    forms: np.ndarray  # of FORM
    unknown_token: int
    root_table: Trigrams
    plausibility: tuple[float, float]
    shortest_stem: int  # of an unknown root, as typed
    edits_are_free: bool  # whether even drastic ones apply to any morpheme


@kernel
def index_endings(table: np.ndarray, keys: Ragged) -> np.ndarray:
    """Fills `MorphemeIndex.endings`, and returns each form's `same_key`."""
    same_key = np.empty(len(keys.offsets) - 1, np.int64)
    for form in range(len(same_key)):
        ending = SEED
        for position in range(keys.offsets[form + 1] - 1, keys.offsets[form] - 1, -1):
            ending = mix(ending, keys.values[position])
            if not lookup(table, ending):
                add(table, ending, _NO_FORM)
        same_key[form] = lookup(table, ending) - _FIRST_FORM
        table[slot(table, ending), 1] = form + _FIRST_FORM
    return same_key


@inlined_kernel
def match_forms(
    morphemes: MorphemeIndex,
    deleted: Ragged,
    graph: Graph,
    word: np.ndarray,
    stem_end: int,
    edit: int,
) -> None:
    """Lists the known forms that end at `stem_end`, but for the letters that the edit deleted."""
    stem = graph.stems[stem_end, edit]
    first, last = deleted.offsets[edit], deleted.offsets[edit + 1]
    key, count = SEED, graph.sizes[MATCHES]
    for index in range(last - 1, first - 1, -1):
        key = mix(key, deleted.values[index])
    # Bit n of `known_lengths` is set if the n letters before `stem_end` are a known form.
    stem.turn, stem.first, stem.is_priced, stem.known_lengths = graph.sizes[TURN], count, False, 0
    for start in range(stem_end, -1, -1):
        if start < stem_end:
            key = mix(key, word[start])
        elif first == last:
            continue
        form = lookup(morphemes.endings, key) - _FIRST_FORM
        if form < NONE:
            break
        if form != NONE:
            stem.known_lengths |= 1 << min(stem_end - start, 62)
        while form != NONE and count < len(graph.matches):
            match = graph.matches[count]
            match.start, match.form = start, form
            form, count = morphemes.forms[form].same_key, count + 1
    stem.last = graph.sizes[MATCHES] = count
