"""A rough model of which morpheme follows which. It prunes the search before a grammar sees it."""

from typing import NamedTuple

import numpy as np

from corpora_tools.trees import PREFIX, ROOT, SUFFIX
from morphgram.arrays.hashing import SEED, compacted, interpolate, mix, new_table, observe
from morphgram.arrays.kernels import inlined_kernel, kernel
from morphgram.arrays.ragged import Ragged
from morphgram.segmentation.spelling import role_of
from morphgram.segmentation.tokens import EDGE, ROLES
from morphgram.segmentation.vocabulary import Vocabulary

_PSEUDOCOUNT = 0.1


class Order(NamedTuple):
    role_given_role: np.ndarray  # EDGE indexes the last row and column
    token_given_role: np.ndarray  # by token, with a last 1 for EDGE
    bigrams: np.ndarray
    is_followed: np.ndarray  # by token; it spares most known words a search of the bigrams


def build_order(vocabulary: Vocabulary, boundaries: np.ndarray) -> Order:
    tokens = boundaries[:, :2]
    roles = np.where(tokens == EDGE, EDGE, tokens % ROLES)
    transitions = np.full((ROLES + 1, ROLES + 1), _PSEUDOCOUNT)
    transitions[EDGE, SUFFIX] = transitions[PREFIX, EDGE] = transitions[EDGE, EDGE] = 0
    np.add.at(transitions, (roles[:, 0], roles[:, 1]), boundaries[:, 3])
    counts = (np.vstack([vocabulary.rows, np.zeros(ROLES)]) + _PSEUDOCOUNT) * vocabulary.has_role
    counts[vocabulary.unknown, ROOT] += vocabulary.new_roots
    bigrams = new_table(len(boundaries) + int(np.count_nonzero(counts)) + 1)
    _count_bigrams(bigrams, boundaries)
    is_followed = np.zeros(counts.size + 1, bool)
    is_followed[tokens[:, 0]] = True
    return Order(
        transitions / transitions.sum(axis=1, keepdims=True),
        np.append(counts / np.maximum(counts.sum(axis=0), _PSEUDOCOUNT), 1),
        compacted(bigrams),
        is_followed,
    )


@kernel
def _count_bigrams(table: np.ndarray, boundaries: np.ndarray) -> None:
    for row in range(len(boundaries)):
        observe(table, mix(SEED, boundaries[row, 0]), boundaries[row, 1], boundaries[row, 3])


@inlined_kernel
def follows(order: Order, left: int, right: int) -> float:
    """The probability that one token comes next after another."""
    by_role = order.role_given_role[role_of(left), role_of(right)] * order.token_given_role[right]
    if not order.is_followed[left]:
        return by_role
    # Novel words are made of unseen pairs, to which the bigram counts alone give too little. So the
    # estimate from roles is averaged in.
    return (by_role + interpolate(order.bigrams, mix(SEED, left), right, by_role)) / 2


@kernel
def likeliest_tokens(order: Order, words: Ragged) -> np.ndarray:
    """Gives each form of each word a role, by Viterbi's algorithm."""
    tokens = np.empty(len(words.values), np.int64)
    score = np.zeros((len(tokens), ROLES))
    came_from = np.zeros((len(tokens), ROLES), np.int64)
    for word in range(len(words.offsets) - 1):
        first, last = words.offsets[word], words.offsets[word + 1] - 1
        for position in range(first, last + 1):
            for role in range(ROLES):
                token = ROLES * words.values[position] + role
                score[position, role] = -np.inf
                for before in range(ROLES if order.token_given_role[token] else 0):
                    left = ROLES * words.values[position - 1] + before if position > first else EDGE
                    total = score[position - 1, before] if position > first else 0.0
                    # The floor leaves an impossible order, such as a lone suffix, a reading.
                    total += np.log(follows(order, left, token) + 1e-30)
                    if position == last:
                        total += np.log(follows(order, token, EDGE) + 1e-30)
                    if total > score[position, role]:
                        score[position, role], came_from[position, role] = total, before
        role = ROOT
        for position in range(last, first - 1, -1):
            for other in range(ROLES if position == last else 0):
                role = other if score[last, other] > score[last, role] else role
            tokens[position] = ROLES * words.values[position] + role
            role = came_from[position, role]
    return tokens
