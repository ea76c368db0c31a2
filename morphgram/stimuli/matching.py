"""Matches the conditions on length and stem frequency, by swapping words for unused ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from morphgram.stimuli.candidates import Candidate, Pool

# In standard deviations. Swapping stops at the first, and a gap past the second is no match.
_CLOSE, MATCHED = 0.01, 0.1
_MAX_ROUNDS = 20


def measures(words: Sequence[Candidate]) -> np.ndarray:
    """A row for each word: its letters, and the log of its stem's frequency."""
    return np.array([(len(w.word), np.log1p(w.stem.entry.frequency or 0)) for w in words], float)


def gaps(words: Sequence[Candidate]) -> np.ndarray:
    """For each measure, the range of the conditions' means, in standard deviations."""
    values, conditions = measures(words), np.array([word.template.condition for word in words])
    means = [values[conditions == name].mean(axis=0) for name in set(conditions)]
    return np.ptp(means, axis=0) / np.maximum(values.std(axis=0), 1e-9)


def matched(words: Sequence[Candidate], pools: Sequence[Pool], random: Random) -> list[Candidate]:
    """As many words of each condition, still with different roots, and in the same order of pools.

    A word gives way to another of its structure. Only if that is not enough may it give way to any
    of its condition, and each structure then keeps at least half of its words.
    """
    has_reserve = any(word.caveat for word in words)
    offers = [word for pool in pools for word in pool.candidates + pool.reserve * has_reserve]
    is_sound = np.array([not offer.caveat for offer in offers])
    templates = {pool.template: number for number, pool in enumerate(pools)}
    pool_of = np.array([templates[offer.template] for offer in offers])
    names = list(dict.fromkeys(word.template.condition for word in words))
    condition = np.array(
        [[*names, o.template.condition].index(o.template.condition) for o in offers]
    )
    root = np.unique([offer.root_key for offer in offers], return_inverse=True)[1]
    numbers = {(offer.word, offer.template): number for number, offer in enumerate(offers)}
    chosen = [numbers[word.word, word.template] for word in words]
    taken = np.bincount(root[chosen], minlength=len(offers)).astype(bool)

    values = measures(offers)
    values = (values - values[chosen].mean(axis=0)) / np.maximum(values[chosen].std(axis=0), 0.1)
    # The squares match the spreads too, which matters less.
    features = np.hstack([values, values**2 / 4])
    sizes = np.bincount(condition[chosen])
    means = np.array(
        [features[chosen][condition[chosen] == c].mean(axis=0) for c in range(len(names))]
    )
    counts = Counter(pool_of[chosen])
    least = {pool: -(-count // 2) for pool, count in counts.items()}

    def improve(place: int, across: bool) -> bool:
        old, own = chosen[place], condition[chosen[place]]
        may_leave = across and counts[pool_of[old]] > least.get(pool_of[old], 0)
        alike = condition == own if may_leave else pool_of == pool_of[old]
        options = np.flatnonzero(
            alike & (is_sound >= is_sound[old]) & (~taken[root] | (root == root[old]))
        )
        moved = means[own] + (features[options] - features[old]) / sizes[own]
        target = np.delete(means, own, axis=0).mean(axis=0)
        distances = ((moved - target) ** 2).sum(axis=1)
        better = np.flatnonzero(distances < ((means[own] - target) ** 2).sum() - 1e-12)
        if not len(better):
            return False
        # Not the best one, or every seed would pick the same few extreme words.
        pick = better[random.randrange(len(better))]
        chosen[place], means[own] = options[pick], moved[pick]
        taken[root[old]], taken[root[options[pick]]] = False, True
        counts[pool_of[old]] -= 1
        counts[pool_of[options[pick]]] += 1
        return True

    for across in (False, True):
        if across and np.ptp(means, axis=0)[:2].max() < MATCHED / 2:
            break
        for _ in range(_MAX_ROUNDS):
            places = random.sample(range(len(chosen)), len(chosen))
            if not sum(np.ptp(means, axis=0).max() > _CLOSE and improve(p, across) for p in places):
                break
    return [offers[n] for n in sorted(chosen, key=lambda n: (condition[n], pool_of[n]))]
