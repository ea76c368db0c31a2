"""The sound shape of words, as their letters show it. Even the vowels are found in the data."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from morphgram.arrays.checks import check_array, check_type
from morphgram.arrays.ragged import Ragged, row_numbers
from morphgram.arrays.symbols import CharacterSet, code_points
from morphgram.phonology import ipa
from morphgram.phonology.pronunciation.kneser_ney import kneser_ney

ORDER = 5
# One very unlikely letter is worse than several fairly unlikely ones. Of 1, 1.5 and 2, this power
# of the surprisal suited the public ratings best.
POWER = 1.5
# Stands for the edge of a word in a cluster. No word has it, as it is a control character.
EDGE = "\n"
# A cluster of consonants is ordinary if this share of the words has it: 350 English words.
ORDINARY_CLUSTER = 0.004
# Further characters count as unknown, since finding the vowels takes the cube of this.
MOST_LETTERS = 1000
# Each word is scored as if it had this many typical letters more. Otherwise the one new sequence
# that any new word must have would weigh most on the shortest.
PRIOR_LETTERS = 5
_HELD_OUT = 10


class Letters:
    """Built from the state that a model file holds:

    - the `characters`, and the `vowels` among them;
    - the words that have each of the `clusters`;
    - an n-gram model, and the `typical` surprise that a new word gives it.
    """

    def __init__(self, state: dict[str, Any], words: int) -> None:
        self._state, self._ordinary = state, 1 + ORDINARY_CLUSTER * words
        self.alphabet = CharacterSet(state["characters"])
        self.vowel_pattern = re.compile(f"[{re.escape(state['vowels'] or EDGE)}]")
        self._clusters: dict[str, int] = state["clusters"]

    def check(self) -> None:
        check_type(self._clusters, dict[str, int])
        check_type([self._state["characters"], self._state["vowels"]], list[str])
        keys, logprob, backoff = self._state["ngrams"]
        check_array(np.diff(keys), np.int64, (len(logprob) - 1,), 1)
        check_array(np.array([logprob, backoff]), np.float32, (2, len(keys)), -1e3, 1)
        check_array(np.array(self._state["typical"]), np.float64, (), 0, 1e3)
        if min(self._clusters.values(), default=1) < 1:
            raise ValueError("a cluster has no count")

    def are_vowels(self, codes: np.ndarray) -> np.ndarray:
        return np.isin(codes, code_points(self._state["vowels"]))

    def typicality(self, words: Sequence[str]) -> np.ndarray:
        """How much less surprising each word's letters are than those of the average new word."""
        found = _surprise(self._state["ngrams"], self.alphabet, self.alphabet.number(words))
        symbols = np.array(list(map(len, words))) + 1
        return (self._state["typical"] - found) * symbols / (symbols + PRIOR_LETTERS)

    def clusters(self, word: str) -> list[str]:
        """Its runs of consonants. The first begins with EDGE, and the last ends with it."""
        return self.vowel_pattern.split(EDGE + word + EDGE) if self._state["vowels"] else [EDGE]

    def count(self, cluster: str) -> int:
        return self._clusters.get(cluster, 0)

    def shortfall(self, cluster: str) -> float:
        """0 for an ordinary cluster or none, and otherwise the log of how far it falls short."""
        share = 1 if cluster == EDGE else (1 + self.count(cluster)) / self._ordinary
        return min(math.log(share), 0)


def learn_letters(words: Sequence[str]) -> dict[str, Any]:
    commonest = Counter("".join(words)).most_common(MOST_LETTERS)
    alphabet = CharacterSet("".join(sorted(letter for letter, _ in commonest)))
    vowels = _vowels(alphabet, words)
    to_breaks = dict.fromkeys(map(ord, vowels), "\0")
    clusters = Counter(
        cluster
        for word in words
        for cluster in dict.fromkeys((EDGE + word + EDGE).translate(to_breaks).split("\0"))
    )
    kept = [word for place, word in enumerate(words) if place % _HELD_OUT != 1]
    held_out = alphabet.number(words[1::_HELD_OUT] or words)
    return {
        "characters": alphabet.characters,
        "vowels": vowels,
        "clusters": dict(clusters),
        "ngrams": _ngrams(alphabet, words),
        "typical": float(_surprise(_ngrams(alphabet, kept), alphabet, held_out).mean()),
    }


def _vowels(alphabet: CharacterSet, words: Sequence[str]) -> str:
    """Divides the letters into the two sets that alternate most, which tells what y is.

    A letter's value in the IPA says which set is which. In another script, vowels are the commoner.
    """
    letters, characters, size = alphabet.number(words), alphabet.characters, alphabet.unknown + 1
    stream = np.insert(letters.values, letters.offsets, alphabet.unknown).astype(np.int64)
    pairs = np.bincount(stream[:-1] * size + stream[1:], minlength=size * size)
    following = pairs.reshape(size, size)[:-1, :-1]
    beside = (following + following.T) * (1 - np.eye(len(following)))
    totals = beside.sum(axis=1)
    # Adding the mean keeps a few foreign letters, which meet only each other, from deciding.
    scale = (totals + totals.mean() + 1) ** -0.5
    side = np.linalg.eigh(beside * np.outer(scale, scale)).eigenvectors[:, 0] > 0
    features = (ipa.features(unicodedata.normalize("NFD", letter)[0]) for letter in characters)
    syllabic = np.array([2 * bool(found.get("syllabic")) - 1 if found else 0 for found in features])
    votes = totals * syllabic if totals @ abs(syllabic) > totals.sum() / 2 else totals**2
    if votes[side].sum() < votes[~side].sum():
        side = ~side
    return "".join(compress(characters, side & (syllabic >= 0) & (totals > 0)))


def _ngrams(alphabet: CharacterSet, words: Sequence[str]) -> tuple[np.ndarray, ...]:
    """A Kneser-Ney model, as the key, log-probability and back-off weight of each node."""
    size = alphabet.unknown + 2
    trie = kneser_ney(alphabet.number(words), size - 1, ORDER)
    parents = np.repeat(np.arange(len(trie.logprob)), np.diff(trie.first_child))
    keys = np.append(-1, parents * size + trie.graphone[1:])
    return keys, trie.logprob.astype(np.float32), trie.backoff.astype(np.float32)


def _surprise(ngrams: Sequence[np.ndarray], alphabet: CharacterSet, words: Ragged) -> Any:
    """The mean over each word's letters and its edge. The model reads them from the end."""
    keys, logprob, backoff = ngrams
    size = alphabet.unknown + 2
    stream = np.insert(words.values, words.offsets, size - 1)[::-1].astype(np.int64)
    # For each place: the node of the n-gram that ends there, while the model has one.
    nodes = np.minimum(stream + 1, len(keys) - 1)
    found, places = logprob[nodes].astype(float), np.arange(len(stream) - 1)
    for _ in range(1, ORDER):
        contexts, places = nodes[places], places + 1
        wanted = contexts * size + stream[places]
        nodes[places] = longer = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        is_seen = keys[longer] == wanted
        found[places] = np.where(is_seen, logprob[longer], found[places] + backoff[contexts])
        places = places[is_seen & (stream[places] != size - 1)]
    offsets = words.offsets + np.arange(len(words.offsets))
    with_edges = Ragged(np.abs(found[:0:-1]) ** POWER, offsets)
    totals = np.bincount(row_numbers(with_edges), with_edges.values, len(words.offsets) - 1)
    return totals / np.diff(with_edges.offsets)
