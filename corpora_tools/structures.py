"""The classes into which Oseki and Marantz sort words."""

from corpora_tools.trees import Node, is_root

STRUCTURES = (
    "monomorphemic",
    "zero conversion",
    "bimorphemic",
    "trimorphemic linear",
    "trimorphemic nested",
    "other",
)
# The steps from the whole word down to its root: prefix, suffix or conversion.
_BY_STEPS = {
    "": "monomorphemic",
    "p": "bimorphemic",
    "s": "bimorphemic",
    "ss": "trimorphemic linear",
    "ps": "trimorphemic nested",
}


def structure_of(node: Node) -> str:
    """One of `STRUCTURES`. Linear is [[root suffix] suffix]; nested is [prefix [root suffix]]."""
    steps = ""
    while not is_root(node):
        bases = [child for child in node[1:] if not isinstance(child, str)]
        if len(bases) != 1 or len(node) > 3:
            return "other"
        steps += "c" if len(node) == 2 else "p" if isinstance(node[1], str) else "s"
        node = bases[0]
    return "zero conversion" if set(steps) == {"c"} else _BY_STEPS.get(steps, "other")
