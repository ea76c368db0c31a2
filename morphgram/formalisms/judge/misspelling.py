"""How much less likely a word's spelling is than the usual spelling of its morphemes."""

from collections.abc import Sequence

import numpy as np

from corpora_tools.trees import Node, collect_leaves
from morphgram.arrays.kernels import lean_kernel
from morphgram.arrays.ragged import Ragged, offsets_of, pack_text, row_numbers
from morphgram.segmentation import Segmenter
from morphgram.segmentation.spelling import Boundary, Spelling, edit_probability, extend_ending
from morphgram.segmentation.spelling_changes import align
from morphgram.segmentation.tokens import EDGE, ROLES

# No change of spelling is taken to be rarer than this, so that one never seen has a finite cost.
RAREST_CHANGE = 0.001


def spelling_logprobs(
    segmenter: Segmenter, trees: Sequence[Node], spellings: Sequence[str]
) -> np.ndarray:
    """The log-probability of each spelling, given the leaves of its tree."""
    forms: list[str] = []
    roles: list[int] = []
    lengths = []
    for tree in trees:
        before = len(forms)
        collect_leaves(tree, forms, roles)
        lengths.append(len(forms) - before)
    keys, offsets = segmenter.script.keys(forms), offsets_of(np.array(lengths, int))
    leaves = Ragged((ROLES * np.arange(len(forms)) + roles).astype(np.int32), offsets)
    edits, undergone = align(spellings, keys, leaves)
    known = {edit: number for number, edit in enumerate(segmenter.edits)}
    numbers = np.array([known.get(edit, len(known)) for edit in edits])[undergone]
    tokens = ROLES * np.array(list(map(segmenter.vocabulary.find, forms)), int) + roles
    following = np.append(tokens[1:], EDGE)
    following[offsets[1:] - 1] = EDGE
    found = np.empty(len(forms))
    _edit_probabilities(segmenter.spelling, pack_text(keys), tokens, following, numbers, found)
    # Nobody knows how a new root is spelled alone, so no change to it can be called wrong.
    found[tokens == segmenter.vocabulary.unknown_token] = 1
    return np.bincount(row_numbers(leaves), np.log(np.maximum(found, RAREST_CHANGE)), len(trees))


@lean_kernel
def _edit_probabilities(
    spelling: Spelling,
    keys: Ragged,
    tokens: np.ndarray,
    following: np.ndarray,
    edits: np.ndarray,
    found: np.ndarray,
) -> None:
    for leaf in range(len(found)):
        start, end = keys.offsets[leaf], keys.offsets[leaf + 1]
        initial = np.int64(0 if following[leaf] == EDGE else keys.values[end])
        ending = extend_ending(0, keys.values, start, end)
        boundary = Boundary(tokens[leaf], ending, following[leaf], initial)  # type: ignore[arg-type]
        found[leaf] = edit_probability(spelling, boundary, edits[leaf])
