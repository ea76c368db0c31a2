"""The check passes every built-in kind, and catches each fault that it names."""

import functools
import importlib.util
import math
import random
from collections import Counter, defaultdict

import numpy as np
import pytest

import morphgram as mg
from corpora_tools.trees import leaves
from morphgram.api.conformance import ConformanceError, check_model
from morphgram.formalisms.sequence.morpheme import MorphemeNGram
from morphgram.models.pair import PairModel
from morphgram.models.registry import kinds
from morphgram.models.results import Output


class Bag(mg.WordModel):
    kind = "bag"

    def learn(self, data):
        self.counts_ = Counter(form for entry in data.entries for form in leaves(entry.node))

    def share(self, form):
        return (self.counts_[form] + 1) / (self.counts_.total() + len(self.counts_) + 1)

    def logprob(self, morphemes):
        return sum(math.log(self.share(m) / 2) + self.vocabulary.root_logprob(m) for m in morphemes)


class Endings(PairModel):
    kind = "endings"

    def learn(self, data):
        pairs = zip(data.bases, data.derived, strict=True)
        self.endings_ = Counter(d[len(b) :] for b, d in pairs if d[: len(b)] == b)

    def outputs(self, base, statistic):
        for ending, count in self.endings_.items():
            yield base + ending, count


def variant(base, **methods):
    return type("Variant", (base,), methods)


def reparsed(change):
    def parse_morphemes(self, words, k):
        found = mg.PCFG.parse_morphemes(self, words, k)
        return found._replace(**change(found))

    return variant(mg.PCFG, parse_morphemes=parse_morphemes)


class Endless(Bag):
    def share(self, form):
        return 2 * super().share(form)


class FreeRoots(Bag):
    def logprob(self, morphemes):
        return super().logprob(morphemes) - sum(map(self.vocabulary.root_logprob, morphemes))


class Stale(Bag):
    share = functools.cache(Bag.share)


class Shared(Bag):
    def learn(self, data):
        super().learn(data)
        Shared.latest = self.counts_

    def share(self, form):
        return super().share(form) / Shared.latest.total()


class Unseeded(Bag):
    def learn(self, data):
        super().learn(data)
        self.noise_ = random.random()


class Unsaved(Bag):
    scale = 1

    def learn(self, data):
        super().learn(data)
        self.scale = len(data.entries)

    def share(self, form):
        return super().share(form) / self.scale


class Growing(Bag):
    def learn(self, data):
        super().learn(data)
        self.asked_ = defaultdict(int)

    def share(self, form):
        return super().share(form) + self.asked_[form]


class Meddling(Bag):
    def learn(self, data):
        super().learn(data)
        data.entries[0].frequency = 0


class Padded(Bag):
    def logprobs(self, words, viterbi=False):
        return super().logprobs(words) - len(words)


class Optimistic(Bag):
    def logprobs(self, words, viterbi=False):
        return super().logprobs(words) / (1 + viterbi)


class Divided(Bag):
    def logprobs(self, words, viterbi=False):
        return super().logprobs(words) - 1


class PaddedEndings(Endings):
    def batch_outputs(self, bases, statistic):
        return [[Output((*base, "e", "d"), len(bases))] for base in bases]


class Misjudging(Endings):
    def judge(self, bases, derived, statistic):
        return [
            each._replace(score=each.score / 2) for each in super().judge(bases, derived, statistic)
        ]


@pytest.mark.parametrize("kind", kinds())
def test_every_built_in_kind_conforms(kind):
    if kind == "rnn" and not importlib.util.find_spec("torch"):
        pytest.skip("training the recurrent model needs PyTorch")
    assert "refitting forgets" in check_model(kind)


def test_each_protocol_gets_its_own_checks():
    word, parser, pair = map(set, map(check_model, [Bag, mg.PCFG(weighting="token"), Endings]))
    assert "probabilities sum to at most one" in word - pair
    assert {"trees are ranked", "sampling is seeded"} <= parser - word
    assert "judging agrees with outputs" in pair - parser


@pytest.mark.parametrize(
    ("broken", "check"),
    [
        (type("Empty", (mg.WordModel,), {"kind": "empty"}), "declaration"),
        (variant(Bag, __annotations__={"sizes": list}, sizes=None), "declaration"),
        (variant(Bag, learn=lambda self, data: 1 / 0), "fits"),
        (variant(Bag, learn=lambda self, data: setattr(self, "alpha", 2.0)), "fits"),
        (variant(Bag, learn=lambda self, data: setattr(self, "code_", len)), "fits"),
        (Meddling, "fits"),
        (variant(Bag, logprob=lambda self, morphemes: math.nan), "scores"),
        (Unseeded, "fitting is repeatable"),
        (Stale, "refitting forgets"),
        (Shared, "refitting forgets"),
        (Unsaved, "saving keeps scores"),
        (Growing, "scoring changes nothing"),
        (Padded, "batch equals one by one"),
        (PaddedEndings, "batch equals one by one"),
        (variant(Bag, rule_table=lambda self: {"a": [1], "b": []}), "describes itself"),
        (variant(Bag, logprob=lambda self, morphemes: -math.inf), "training words are possible"),
        (Divided, "logprob equals logprobs"),
        (Optimistic, "best path is within the sum"),
        (Endless, "probabilities sum to at most one"),
        (FreeRoots, "probabilities sum to at most one"),
        (MorphemeNGram(end=False), "probabilities sum to at most one"),
        (reparsed(lambda p: {"tree": ["(N a)"] * len(p.tree)}), "trees fit their words"),
        (reparsed(lambda p: {"posterior": (1 - p.posterior) / 99}), "trees are ranked"),
        (reparsed(lambda p: {"posterior": np.sqrt(p.posterior)}), "trees are within the sum"),
        (reparsed(lambda p: {"logprob": p.logprob / 2}), "trees are within the sum"),
        (variant(Bag, sample=lambda _, n, **__: [str(random.random())] * n), "sampling is seeded"),
        (variant(Endings, outputs=lambda self, base, statistic: []), "training pairs are derived"),
        (Misjudging, "judging agrees with outputs"),
    ],
    ids=lambda each: each if isinstance(each, str) else getattr(each, "__name__", "settings"),
)
def test_a_fault_fails_its_check(broken, check):
    with pytest.raises(ConformanceError, match=f"\n- {check}: ") as caught:
        check_model(broken)
    assert check in caught.value.failures


def test_ones_own_data_and_model_are_left_alone():
    pairs = [(f"k a {c}", f"k a {c} s") for c in "ptkmnl"]
    model = Endings().fit(pairs[:1])
    before = model.to_bytes()
    assert check_model(model, pairs, features="ipa") == check_model(Endings)
    assert model.to_bytes() == before
    with pytest.raises(mg.InputError, match="two rows"):
        check_model(model, pairs[:1])
    with pytest.raises(mg.ModelError, match="is not a WordModel or PairModel"):
        check_model(dict)
