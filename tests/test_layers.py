"""Data flows one way, and so do imports."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# A part imports only from itself and from earlier lines.
LAYERS = {
    "corpora_tools": [
        "errors shipped",
        "trees",
        "text",
        "records penn sequences spacing structures shapes",
        "induction io",
        "formats",
        "readers",
        "datasets english",
        "named pair_checks training_data derivations conversion conversion_settings",
    ],
    "morphgram": [
        "errors arrays",
        "selection markup segmentation",
        "phonology",
        "chart",
        "models",
        "formalisms",
        "api",
        "evaluation stimuli",
        "display",
        "cli __main__",
    ],
}
LINES = [(package, line) for package, lines in LAYERS.items() for line in lines]
HEIGHT = {
    f"{package}.{part}": height
    for height, (package, line) in enumerate(LINES)
    for part in line.split()
}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in LAYERS
    for path in (ROOT / package).rglob("*.py")
}


def imported_names(node):
    """Even those within functions; but not those that only annotations need."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            yield from (f"{child.module}.{alias.name}" for alias in child.names)
        elif not (isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"):
            yield from imported_names(child)


@pytest.fixture(scope="module")
def imports():
    """The modules that each one imports, less the two packages, whose names load lazily."""
    found = {}
    for module, path in MODULES.items():
        names = imported_names(ast.parse(path.read_text("utf-8")))
        homes = {name if name in MODULES else name.rpartition(".")[0] for name in names}
        found[module] = (homes & MODULES.keys()) - LAYERS.keys() - {module}
    return found


def height(module):
    return HEIGHT[".".join(module.split(".")[:2])]


def test_no_layer_imports_a_higher_one(imports):
    pairs = [(module, other) for module, others in imports.items() for other in others]
    assert len(pairs) > len(MODULES)
    assert [pair for pair in pairs if height(pair[1]) > height(pair[0])] == []


def test_imports_form_no_cycle(imports):
    assert len(list(TopologicalSorter(imports).static_order())) == len(MODULES)
