"""Which morphemes are roots, prefixes and suffixes.

A hidden Markov model reads each word as prefixes, a root and suffixes, perhaps several times over.
It starts from the guess that a word's root is its rarest and longest morpheme, or the one with a
gloss in lower case, and is improved by expectation maximisation. Each morpheme is judged by its
other occurrences. One that has none is likely to be a root, since roots are an open class.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from corpora_tools.trees import PREFIX, ROOT, SUFFIX

ROUNDS = 6
# Forms longer than this are not told apart by their length.
_LONGEST = 8
# In nats, the first guess's liking for a root's doubled length, and for a gloss in lower case.
# These three were chosen on the English and Italian treebanks with their trees removed, whole and
# in small samples, and on glossed Tsez.
_LENGTH_WEIGHT, _GLOSS_WEIGHT = 2.0, 4.0
# Added to each count. In a few paradigms the roots recur more than the affixes, so rarity misleads.
_PSEUDOCOUNT = 5
# An affix of this many letters is a root if it has this many uses as one for each as an affix.
_SHORTEST_IN_COMPOUND, _ROOT_SHARE = 3, 0.2
# Unless this share of such affixes are roots too, they are homophones by chance.
_BEYOND_CHANCE = 0.3
# If a smaller share of the words has a prefix, that share is discounted.
_FEW_PREFIXED = 0.1
_EDGE = 3
_ALLOWED = np.zeros((4, 4))
_ALLOWED[[_EDGE, PREFIX], PREFIX] = _ALLOWED[:, ROOT] = 1
_ALLOWED[[ROOT, SUFFIX], :] = 1


def infer_roles(
    words: Sequence[tuple[int, ...]], morphemes: Sequence[tuple[str, str]]
) -> list[tuple[int, ...]]:
    """The role of each morpheme of each word. `words` hold indices into the forms and glosses."""
    ids = np.fromiter(chain.from_iterable(words), np.int64)
    lengths = np.fromiter(map(len, words), np.int64)
    starts = np.cumsum(lengths) - lengths
    # Words of one length are worked on together: these are their places, by position and word.
    groups = [np.add.outer(np.arange(n), starts[lengths == n]) for n in np.unique(lengths)]
    sizes = np.array([min(len(form), _LONGEST) for form, _ in morphemes])
    is_lexical = np.array([gloss != gloss.upper() for _, gloss in morphemes])
    rarity = -np.log(np.bincount(ids) + _PSEUDOCOUNT)
    rootlike = _LENGTH_WEIGHT * np.log2(sizes) + _GLOSS_WEIGHT * is_lexical + rarity
    shares = np.empty((len(ids), 3))
    for places in groups:
        shares[places] = _first_guess(rootlike[ids[places]])
    looks = (2 * sizes + is_lexical)[ids]
    for _ in range(ROUNDS):
        emissions, transitions = _emissions(ids, looks, shares), _transitions(shares, groups)
        for places in groups:
            shares[places] = _posteriors(emissions[places], transitions)
    roles = np.empty(len(ids), np.int64)
    for places in groups:
        roles[places] = _best_paths(shares[places])
    found = _with_compounds(ids, sizes, roles).tolist()
    return [tuple(found[s : s + n]) for s, n in zip(starts.tolist(), lengths.tolist(), strict=True)]


def _first_guess(rootlike: np.ndarray) -> np.ndarray:
    """Each word has one root. Like the next two, this gives shares by position, word and role."""
    root = np.exp(2 * (rootlike - rootlike.max(axis=0)))
    root /= root.sum(axis=0)
    reached = root.cumsum(axis=0)
    return np.stack([1 - reached, root, reached - root], axis=2).clip(0)


def _emissions(ids: np.ndarray, looks: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """P(morpheme | role) at each place, from its other places, or as a new one of that look."""
    found, uses = np.empty_like(shares), np.bincount(ids)[ids]
    kinds = np.bincount(looks, 1 / uses)
    for role, own in enumerate(shares.T):
        others = (np.bincount(ids, own)[ids] - own).clip(0)
        # A role is as open to a new morpheme as the number of those that it has only once.
        new = (np.bincount(looks, own * (uses == 1)) + 0.1) / (kinds + 1)
        found[:, role] = (others + new[looks]) / (own.sum() + 1)
    return found


def _with_compounds(ids: np.ndarray, sizes: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """Makes a root of any affix that is often one, as water is before proof.

    The model cannot tell, since it does better by calling every first part a prefix.
    """
    as_root = np.bincount(ids, roles == ROOT)
    for role in (PREFIX, SUFFIX):
        as_affix = np.bincount(ids, roles == role)
        is_long = (sizes >= _SHORTEST_IN_COMPOUND) & (as_affix > 0)
        is_root = is_long & (as_root >= _ROOT_SHARE * as_affix)
        if is_root.sum() >= _BEYOND_CHANCE * is_long.sum():
            roles = np.where((roles == role) & is_root[ids], ROOT, roles)
    return roles


def _transitions(shares: np.ndarray, groups: list[np.ndarray]) -> np.ndarray:
    counts = np.full((4, 4), 0.5)
    for places in groups:
        own = shares[places]
        counts[:3, :3] += own[:-1].reshape(-1, 3).T @ own[1:].reshape(-1, 3)
        counts[_EDGE, :3] += own[0].sum(axis=0)
        counts[:3, _EDGE] += own[-1].sum(axis=0)
    # Otherwise each rare suffix of a language with no prefixes would pass for a prefixed root.
    counts[_EDGE, PREFIX] *= min(1, counts[_EDGE, PREFIX] / counts[_EDGE].sum() / _FEW_PREFIXED)
    counts *= _ALLOWED
    return counts / counts.sum(axis=1, keepdims=True)


def _posteriors(emissions: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """The forward-backward algorithm."""

    def scaled(values: np.ndarray) -> np.ndarray:
        return values / (values @ np.ones(3))[..., None]

    forward, backward, inner = emissions.copy(), np.empty_like(emissions), transitions[:3, :3]
    forward[0] *= transitions[_EDGE, :3]
    backward[-1] = transitions[:3, _EDGE]
    for position in range(1, len(emissions)):
        forward[position] *= scaled(forward[position - 1]) @ inner
        backward[-1 - position] = scaled(backward[-position] * emissions[-position]) @ inner.T
    return scaled(forward * backward)


def _best_paths(shares: np.ndarray) -> np.ndarray:
    """The well-formed sequence of roles with the greatest sum of shares, by Viterbi's algorithm."""
    barred = np.where(_ALLOWED, 0, -np.inf)
    scores, came_from = shares[0] + barred[_EDGE, :3], []
    for own in shares[1:]:
        steps = scores[:, :, None] + barred[:3, :3]
        came_from.append(steps.argmax(axis=1))
        scores = steps.max(axis=1) + own
    roles = [(scores + barred[:3, _EDGE]).argmax(axis=1)]
    for before in reversed(came_from):
        roles.append(before[np.arange(len(before)), roles[-1]])
    return np.array(roles[::-1])
