"""A formalism for morphgram, in one class."""

import math
from collections import Counter
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from morphgram import WordModel, option
from morphgram.segmentation.tokens import collect_leaves

END = ""  # no morpheme is empty


class Slots(WordModel):
    """A word is a run of prefixes, then of roots, then of suffixes, with no tree."""

    kind = "slots"

    ordered: bool = option(True, "Keep the slots apart. Otherwise all three draw from one bag.")

    def learn(self, data):
        self.counts_ = [Counter(), Counter(), Counter()]
        for entry, weight in zip(data.entries, data.weights.tolist(), strict=True):
            forms, slots = [], []
            collect_leaves(entry.node, forms, slots)
            for form, slot in zip([*forms, END, END, END], [*slots, 0, 1, 2], strict=True):
                self.counts_[slot if self.ordered else 0][form] += weight

    def logprob(self, morphemes):
        # The sum over every way to cut the word into three runs.
        cuts = combinations_with_replacement(range(len(morphemes) + 1), 2)
        runs = [(morphemes[:i], morphemes[i:j], morphemes[j:]) for i, j in cuts]
        ways = [sum(map(self.run_logprob, range(3), three)) for three in runs]
        # All unknown roots are one outcome, which their spellings share.
        return np.logaddexp.reduce(ways) + sum(map(self.vocabulary.root_logprob, morphemes))

    def run_logprob(self, slot, morphemes):
        slot = slot if self.ordered else 0
        shares = [
            (self.counts_[slot][m] + self.alpha) / self.totals[slot] for m in (*morphemes, END)
        ]
        return sum(map(math.log, shares)) if all(shares) else -math.inf

    @cached_property
    def totals(self):
        outcomes = len(self.vocabulary.forms) + 2  # with the unknown root, and END
        return [counts.total() + self.alpha * outcomes for counts in self.counts_]
