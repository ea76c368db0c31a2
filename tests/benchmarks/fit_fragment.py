"""Refits the rankers' weights that ship for the English default of `fragment`.

Run it after a change to the English data, to the segmenter's search, or to the features.
"""

import harness  # noqa: F401

from morphgram.models.fragment import FragmentGrammar, fitting

if __name__ == "__main__":
    model = FragmentGrammar.english(reranker="wugs")
    fitting.write_weights(str(fitting.ENGLISH_WEIGHTS), model.path_weights_, model.tree_weights_)
    print(f"Wrote {len(model.path_weights_.keys):,} and {len(model.tree_weights_.keys):,} weights.")
