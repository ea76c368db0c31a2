"""What a cell has in common with other cells, and so which weights it shares with them."""

from collections import defaultdict
from functools import lru_cache
from itertools import combinations

from corpora_tools.formats.cells import cell_features, dimension
from morphgram.models.contexts import Context

LABELS = ("cell", "feature", "bundle", "bundles", "category", "core", "frame", "arguments", "cue")
# UniMorph's parts of speech.
_CATEGORIES = frozenset(
    [
        "N",
        "PROPN",
        "ADJ",
        "PRO",
        "CLF",
        "ART",
        "DET",
        "V",
        "V.PTCP",
        "V.MSDR",
        "V.CVB",
        "ADV",
        "AUX",
        "ADP",
        "NUM",
    ]
)


@lru_cache(maxsize=1 << 14)
def labels_of(context: Context) -> dict[str, list[str]]:
    """Those of each kind.

    A bundle is the features of one argument, or else the core: the rest, such as tense and mood.
    """
    features = sorted(cell_features(context.cell or ""))
    by_argument = defaultdict(list)
    for feature in features:
        name = dimension(feature)
        by_argument[name if "(" in feature else "subject" * bool(name)].append(feature)
    bundles = [";".join(bundle) for bundle in by_argument.values()]
    core, arguments = by_argument[""], sorted(by_argument.keys() - {"", "subject"})
    return {
        "cell": [";".join(features)],
        "feature": features if len(features) > 1 else [],
        "bundle": bundles if len(bundles) > 1 else [],
        "bundles": list(map(";".join, combinations(sorted(bundles), 2))) * (len(bundles) > 2),
        "category": [";".join(sorted(_CATEGORIES.intersection(features)))],
        "core": [";".join(core)],
        "frame": [";".join(core + arguments)],
        "arguments": [";".join(arguments)],
        "cue": [f"{name} {value}" for name, value in context.cues],
    }
