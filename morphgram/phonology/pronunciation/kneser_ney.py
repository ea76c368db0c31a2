"""An n-gram model of words read from the end, with interpolated Kneser-Ney smoothing."""

from typing import NamedTuple

import numpy as np

from morphgram.arrays.ragged import Ragged

ORDER = 6
_DISCOUNTS = np.array([0.0, 0.85, 1.3, 1.7])


class Trie(NamedTuple):
    """Node 0 is the empty context. A node's children are consecutive, in order of graphone."""

    graphone: np.ndarray
    first_child: np.ndarray
    logprob: np.ndarray
    backoff: np.ndarray
    shorter: np.ndarray


def ranked(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One place where each distinct key occurs, in order of key, and the rank of every key."""
    distinct, ranks = np.unique(keys, return_inverse=True)
    examples = np.empty(len(distinct), np.int64)
    examples[ranks] = np.arange(len(keys))
    return examples, ranks


def kneser_ney(words: Ragged, edge: int, order: int = ORDER) -> Trie:
    size = edge + 1
    stream = np.insert(words.values, words.offsets, edge)[::-1]
    # Level by level: the node of the n-gram that ends at each place, and that n-gram's parts.
    places, nodes = np.arange(len(stream)), stream + 1
    unigram_counts = np.append(0, np.bincount(stream, minlength=size))
    roots = np.zeros(size + 1, np.int64)
    levels, ends = [(np.append(edge, np.arange(size)), roots, roots, unigram_counts)], [1, size + 1]
    for length in range(1, order):
        going_on = (places < len(stream) - 1) & ((stream[places] != edge) | (length == 1))
        places = places[going_on] + 1
        examples, ranks = ranked(nodes[places - 1] * size + stream[places])
        last = places[examples]
        levels.append((stream[last], nodes[last - 1], nodes[last], np.bincount(ranks)))
        nodes[places] = ranks + ends[-1]
        ends.append(ends[-1] + len(examples))
    graphones, parents, shorters, counts = np.concatenate(levels, axis=1)

    extensions = np.bincount(shorters, minlength=len(counts))
    counts = np.where(extensions > 0, extensions, counts)
    counts[0] = 0
    discounts = _DISCOUNTS[counts.clip(max=3)]
    totals = np.bincount(parents, counts, len(counts))
    backoff = np.ones(len(counts))
    np.divide(np.bincount(parents, discounts, len(counts)), totals, out=backoff, where=totals > 0)
    probability = np.full(len(counts), 1 / size)
    for level in map(slice, ends, ends[1:]):
        own = (counts[level] - discounts[level]) / np.maximum(totals[parents[level]], 1)
        probability[level] = own + backoff[parents[level]] * probability[shorters[level]]
    first_child = np.append(0, np.bincount(parents[1:], minlength=len(counts)).cumsum()) + 1
    return Trie(
        graphones.astype(np.int32),
        first_child.astype(np.int32),
        np.log(probability),
        np.log(backoff),
        shorters.astype(np.int32),
    )
