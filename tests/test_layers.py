"""Data flows one way, and so do imports."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[1]

LAYERS = [
    "corpora_tools",
    "compiled kernel_cache hashing ragged symbols table selection",
    "segmentation phonology pronunciation",
    "models",
    "notation",
    "loading",
    "parallel",
    "acceptability parsing inflecting explanation incremental sampling reestimation conformance",
    "evaluation stimuli",
    "display",
    "shell",
    "cli __main__",
]
HEIGHT = {part: height for height, layer in enumerate(LAYERS) for part in layer.split()}


def part_of(module):
    package, *inner = module.split(".")
    if package == "morphgram":
        return inner[0] if inner else None
    return package if package == "corpora_tools" else None


def imports(node):
    """Leaves out the hooks by which a result draws itself in a notebook."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            yield from (f"{child.module}.{alias.name}" for alias in child.names)
        elif not (isinstance(child, ast.FunctionDef) and child.name.startswith("_repr_")):
            yield from imports(child)


def test_no_layer_imports_a_higher_one():
    upward = []
    for path in [*ROOT.glob("morphgram/**/*.py"), *ROOT.glob("corpora_tools/**/*.py")]:
        own = part_of(".".join(path.relative_to(ROOT).with_suffix("").parts))
        if own == "__init__":
            continue
        for module in imports(ast.parse(path.read_text(encoding="utf-8"))):
            is_upward = HEIGHT.get(part_of(module), 0) > HEIGHT[own]
            if is_upward or (own == "corpora_tools" and module.startswith("morphgram")):
                upward.append(f"{path.relative_to(ROOT)} imports {module}")
    assert not upward
