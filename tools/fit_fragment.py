"""Refits the rankers' weights that ship for the English default of `fragment`.

Run it after a change to the English data, to the segmenter's search, or to the features.
"""

import numpy as np

import morphgram as mg
from corpora_tools.english import FRAGMENT_WEIGHTS
from corpora_tools.io.files import atomic_write

if __name__ == "__main__":
    model = mg.train("fragment", "english", reranker="wugs")
    paths, trees = model.path_weights_, model.tree_weights_
    with atomic_write(FRAGMENT_WEIGHTS) as file:
        np.savez_compressed(
            file,
            path_keys=paths.keys,
            path_values=paths.values,
            tree_keys=trees.keys,
            tree_values=trees.values,
        )
    print(f"Wrote {len(paths.keys):,} and {len(trees.keys):,} weights.")
