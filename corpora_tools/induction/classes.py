"""Labels the nodes, so that those with one label take the same affixes next.

Roots are sorted into the classes R1, R2, ..., and built words into W1, W2, ..., the largest first.
A built word goes by its outermost affix. Since a rule names the class of its base, a grammar of
such trees knows which affix may follow which.
"""

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from corpora_tools.induction.brackets import COMPOUND, Nodes
from corpora_tools.trees import ROOT

# With fewer, many held-out Czech and Tsez words were grammatical with their suffixes reversed. With
# more, fewer were grammatical as they are.
MOST_ROOT_CLASSES, MOST_WORD_CLASSES = 8, 16
# Classes are merged from the commonest items alone, and known by the commonest things that follow.
_SEEDS, _SEQUELS = 120, 150
# How many observations the prior is worth, which is the distribution of sequels over all items.
_PRIOR_WEIGHT = 4.0
_ROUNDS = 20


def classify(nodes: Nodes, tops: list[int]) -> list[str]:
    """The label of each node."""
    roles, added, bases = np.array(nodes).T
    is_root, is_compound = roles == ROOT, roles == COMPOUND
    heads = 4 * np.where(is_compound, 0, added) + roles
    # A node's sequels: each affix that it takes, either place in a compound, or the word's end.
    owners = np.concatenate([bases[~is_root], added[is_compound], tops])
    sequels = np.concatenate(
        [heads[~is_root], np.full(is_compound.sum(), -1), np.full(len(tops), -2)]
    )
    sequels = _ranks(sequels).clip(max=_SEQUELS)

    def classes_of(chosen: np.ndarray, most: int) -> np.ndarray:
        distinct, rows = np.unique(heads[chosen], return_inverse=True)
        counted = np.flatnonzero(chosen[owners])
        items = np.searchsorted(distinct, heads[owners[counted]])
        columns = np.unique(sequels[counted], return_inverse=True)[1]
        counts = sparse.csr_array((np.ones(len(items)), (items, columns)))
        return _ranks(_cluster(counts, most, is_soft=chosen is is_root)[rows])

    classes = np.zeros(len(nodes), np.int64)
    classes[is_root] = classes_of(is_root, MOST_ROOT_CLASSES)
    if not is_root.all():
        classes[~is_root] = classes_of(~is_root, MOST_WORD_CLASSES)
    return [f"{'WR'[r]}{n + 1}" for r, n in zip(is_root.tolist(), classes.tolist(), strict=True)]


def _ranks(values: np.ndarray) -> np.ndarray:
    """0 for the commonest value, 1 for the next, and so on."""
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-counts, kind="stable"))[inverse]


def _cluster(counts: sparse.csr_array, most: int, is_soft: bool) -> np.ndarray:
    """A class for each row of counts. The commonest rows found the classes.

    Each row then chooses one or, if `is_soft`, is shared among them. That suits roots: most are
    rare, and would otherwise make classes of the few sequels that they happen to have.
    """
    prior = _PRIOR_WEIGHT * counts.sum(axis=0) / counts.sum()
    seeds = np.argsort(-counts.sum(axis=1), kind="stable")[:_SEEDS]
    totals = _merged(counts[seeds].toarray(), prior, most)
    sizes = np.ones(len(totals))
    for _ in range(_ROUNDS):
        smoothed = totals + prior
        fits = counts @ np.log(smoothed / smoothed.sum(axis=1, keepdims=True)).T + np.log(sizes)
        shares = np.exp(fits - fits.max(axis=1, keepdims=True))
        shares = shares if is_soft else np.floor(shares)
        shares /= shares.sum(axis=1, keepdims=True)
        totals, sizes = (counts.T @ shares).T, shares.sum(axis=0) + 1e-9
    return fits.argmax(axis=1)


def _merged(counts: np.ndarray, prior: np.ndarray, most: int) -> np.ndarray:
    """Merges rows, the likeliest pair first, until `most` are left and no merger is likely."""

    def evidence(rows: np.ndarray) -> np.ndarray:
        """The Dirichlet-multinomial log-likelihood of each row."""
        own = (gammaln(rows + prior) - gammaln(prior)).sum(axis=-1)
        return own - gammaln(rows.sum(axis=-1) + _PRIOR_WEIGHT) + gammaln(_PRIOR_WEIGHT)

    alone = evidence(counts)
    gains = np.full((len(counts), len(counts)), -np.inf)
    for row in range(len(counts)):
        gains[row, :row] = evidence(counts[:row] + counts[row]) - alone[:row] - alone[row]
    is_left = np.ones(len(counts), bool)
    while gains.max() > 0 or is_left.sum() > most:
        kept, gone = np.unravel_index(gains.argmax(), gains.shape)
        counts[kept] += counts[gone]
        alone[kept], is_left[gone] = evidence(counts[kept]), False
        gains[gone] = gains[:, gone] = gains[kept] = gains[:, kept] = -np.inf
        others = np.flatnonzero(is_left & (np.arange(len(counts)) != kept))
        gains[kept, others] = evidence(counts[others] + counts[kept]) - alone[others] - alone[kept]
    return counts[is_left]
