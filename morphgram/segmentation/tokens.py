"""A token is a form in one of its roles, numbered `ROLES * form + role`."""

from corpora_tools.trees import Node

PREFIX, ROOT, SUFFIX = range(3)
ROLES = 3
ROLE_NAMES = ("prefix", "root", "suffix")
# Stands for the edge of the word, both as a token and as a role.
EDGE = -1

# These may stand at any boundary in a spelling, as in "anti-missile".
SEPARATORS = "- ‐‑"


def fold(form: str) -> str:
    """The key by which a form is found in a spelling."""
    return form.lower().strip(SEPARATORS) or form


def leaf_role(node: Node, position: int) -> int:
    """The role of the leaf `node[position]`.

    An affix is a prefix if it comes before every base. Where there is no base, the first affix is.
    """
    if position == 1:
        return ROOT if len(node) == 2 else PREFIX
    if position == len(node) - 1:
        return SUFFIX
    bases = [index for index in range(1, len(node)) if not isinstance(node[index], str)]
    return PREFIX if bases and position < bases[0] else SUFFIX


def collect_leaves(node: Node, forms: list[str], roles: list[int]) -> None:
    """Appends each leaf's form and role."""
    # This walk is much of all training, so roots and suffixed bases do without the loop.
    size, first = len(node), node[1]
    if size == 2 and type(first) is str:
        forms.append(first)
        roles.append(ROOT)
        return
    if size == 3 and type(first) is tuple and type(node[2]) is str:
        collect_leaves(first, forms, roles)
        forms.append(node[2])
        roles.append(SUFFIX)
        return
    for position in range(1, len(node)):
        child = node[position]
        if type(child) is tuple:
            collect_leaves(child, forms, roles)
        else:
            forms.append(child)
            roles.append(leaf_role(node, position))
