"""Probabilistic grammars of words, for modelling how people judge new ones."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Each name is imported on first use, so that `morphgram --help` waits for no library.
_EXPORTS = {
    "morphgram.loading": ["load", "train"],
    "morphgram.parsing": ["parse"],
    "morphgram.acceptability": ["score"],
    "morphgram.explanation": ["explain"],
    "morphgram.incremental": ["surprisal"],
    "morphgram.inflecting": ["wug"],
    "morphgram.sampling": ["sample"],
    "morphgram.reestimation": ["reestimate", "expected_counts"],
    "morphgram.notation": ["read_grammar", "write_grammar"],
    "morphgram.stimuli": ["make_stimuli", "write_stimuli"],
    "morphgram.evaluation.parses": ["evaluate_parses"],
    "morphgram.evaluation.perplexity": ["perplexity", "cross_validate"],
    "morphgram.evaluation.ratings": ["evaluate_ratings"],
    "morphgram.evaluation.wugs": ["evaluate_wugs"],
    "morphgram.display.trees": ["tree_text", "tree_svg", "tree_forest"],
    "morphgram.display.report": ["save_report"],
    "morphgram.display.ratings_figures": ["save_figures"],
    "morphgram.display.ratings_tables": ["save_latex"],
    "morphgram.display.scatter": ["scatter_plot"],
    "morphgram.models.pcfg": ["PCFG"],
    "morphgram.models.fragment": ["FragmentGrammar"],
    "morphgram.models.hmm": ["HMM"],
    "morphgram.models.ngram": ["CharacterNGram", "SyllableNGram", "MorphemeNGram"],
    "morphgram.models.rnn": ["CharacterRNN"],
    "morphgram.models.mgl": ["MGL"],
    "morphgram.models.analogy": ["Analogy"],
    "morphgram.models.ndl": ["NDL"],
    "morphgram.models.ensemble": ["Ensemble"],
    "morphgram.models.word": ["WordModel"],
    "morphgram.models.parser": ["ParsingModel"],
    "morphgram.models.pair": ["PairModel"],
    "morphgram.models.base": ["option"],
    "morphgram.conformance": ["check_model", "ConformanceError"],
    "corpora_tools.errors": ["MorphgramError", "InputError", "ModelError", "OptionError"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'morphgram' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(_MODULES[name]), name)
    return value


def __dir__() -> list[str]:
    return __all__
