import invented_language as language
import numpy as np
import pytest

import corpora_tools as ct
from morphgram.formalisms.fragment import FragmentGrammar
from morphgram.formalisms.fragment.fitting import PLANS
from morphgram.formalisms.fragment.folds import folds_of
from morphgram.models.word import TrainingData


@pytest.mark.parametrize("plan", PLANS)
def test_a_fold_is_the_model_of_the_words_that_it_keeps(plan):
    entries = ct.read_treebank(language.segmented(language.words()))
    data = TrainingData(entries, np.ones(len(entries)), [])
    whole, tested = FragmentGrammar(reranker="none").fit_records(data), set()
    for fold in folds_of(whole.memory, data.aligned, PLANS[plan]):
        ours, kept = fold.memory.fragments, set(fold.memory.fragments.stored.spellings)
        theirs = FragmentGrammar(reranker="none").fit([e for e in entries if e.word in kept])
        assert kept.isdisjoint(fold.spellings)
        assert ours.vocabulary.forms == theirs.vocabulary.forms
        assert np.array_equal(
            fold.memory.morphemes.boundaries[:, [0, 1, 3]],
            theirs.segmenter.boundaries[:, [0, 1, 3]],
        )
        assert sorted(ours.stored.counts) == sorted(theirs.fragments.stored.counts)
        assert sorted(ours.rules.counts) == sorted(theirs.fragments.rules.counts)
        tested.update(fold.spellings)
    assert tested == {entry.word for entry in entries}
