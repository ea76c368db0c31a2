"""Files in, records out. Each name loads its module on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from corpora_tools.celex import read_celex as read_celex
    from corpora_tools.features import read_features as read_features
    from corpora_tools.items import read_items as read_items
    from corpora_tools.lists import read_illicit as read_illicit
    from corpora_tools.lists import read_words as read_words
    from corpora_tools.pairs import read_pairs as read_pairs
    from corpora_tools.ratings import read_ratings as read_ratings
    from corpora_tools.treebanks import read_treebank as read_treebank

_EXPORTS = {
    "celex": ["celex_counts", "read_celex"],
    "celex_corpus": ["CelexCorpusReader"],
    "celex_paradigms": ["celex_pairs"],
    "conversion": ["convert"],
    "datasets": ["download_dataset", "list_datasets", "load_dataset"],
    "derivations": ["affix_pairs"],
    "disc": ["disc_to_ipa"],
    "errors": ["InputError", "MorphgramError"],
    "features": ["read_features"],
    "items": ["read_items"],
    "java": ["LearnerFile", "read_learner_file"],
    "java_writer": ["write_features", "write_illicit", "write_learner_files"],
    "lists": ["read_illicit", "read_words"],
    "morphynet": ["read_morphynet"],
    "pairs": ["read_pairs"],
    "penn": ["format_tree", "parse_tree"],
    "ratings": ["read_ratings"],
    "records": ["Entry", "FeatureTable", "Item", "Pair", "Rating"],
    "segmentations": ["read_segmentations"],
    "sequences": ["characters", "syllables", "tagged_morphemes"],
    "struclab": ["parse_struclab"],
    "structures": ["structure_of"],
    "tables": ["write_table"],
    "treebanks": ["read_treebank"],
    "treeseg": ["read_treeseg"],
    "unimorph": ["unimorph_pairs"],
    "writers": ["to_frame", "write_records", "write_trees"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
