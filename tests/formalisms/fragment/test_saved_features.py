"""Saved weights are keyed by hashes of the features' names and values, so those are format."""

import hashlib
import json
from pathlib import Path

import numpy as np

import morphgram as mg
from morphgram.formalisms.fragment.forest import grow, tree_features
from morphgram.formalisms.fragment.path_features import path_features
from morphgram.formalisms.fragment.paths import find_paths

FORMAT_1 = Path(__file__).parents[2] / "data/models/1"


def digests(model, spellings, divided):
    words = model.segmenter.encode(divided)
    forest = grow(model.fragments, model.fragments.lattices(words), 1)
    groups = [
        *path_features(model.memory, find_paths(model.memory, spellings)),
        *tree_features(model.memory, forest, words),
    ]
    features = [feature for group in groups for feature in group.features]
    assert all(len(feature.keys) for feature in features)
    return {hashlib.sha256(np.unique(f.keys).tobytes()).hexdigest()[:12] for f in features}


def test_every_family_of_features_keeps_the_keys_that_format_1_saved():
    saved = json.loads((FORMAT_1 / "fragment-features.txt").read_text("utf-8"))
    model = mg.train("fragment", saved["trees"], lexicon=saved["lexicon"], reranker="none")
    assert set(saved["digests"]) - digests(model, saved["spellings"], saved["divided"]) == set()
