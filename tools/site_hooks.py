"""Makes the manual, which is written to be read in the repository, into a site. See mkdocs.yml.

It adds the README and the other files outside docs/ that pages link to, and replaces three
comments in the pages with the reference that mkdocstrings and mkdocs-click generate.
"""

import re
from importlib import import_module
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).parents[1]
LINKED = [
    "CHANGELOG.md",
    "LICENSE",
    "corpora_tools/grammars/*/NOTICE.md",
    "corpora_tools/grammars/*/*LICENSE*.txt",
    "examples/tour.ipynb",
    "examples/morphgram-slots/morphgram_slots.py",
]
OPTIONS = """::: mkdocs-click
    :module: morphgram.cli
    :command: main
    :prog_name: morphgram
    :depth: 1
"""
# What every model inherits is described once for each family, and not for each kind.
BASES = ("WordModel", "PairModel")
INHERITED = "\n    options: {inherited_members: true}"


def names_of(package):
    """mkdocstrings cannot see the `__all__` that the lazy loader makes, so list its names."""
    names = sorted(import_module(package).__all__, key=lambda name: (name[0].isupper(), name))
    entries = [f"::: {package}.{name}{INHERITED * (name in BASES)}" for name in names]
    return "\n\n".join(["## All names", *entries])


def on_files(files, config):
    files.append(File.generated(config, "index.md", abs_src_path=str(ROOT / "README.md")))
    for pattern in LINKED:
        for path in sorted(ROOT.glob(pattern)):
            name = path.relative_to(ROOT).as_posix()
            files.append(File.generated(config, name, abs_src_path=str(path)))
    return files


def on_page_markdown(markdown, **_):
    markdown = markdown.replace("<!-- options of every command -->", OPTIONS)
    markdown = re.sub(r"<!-- names of (\w+) -->", lambda match: names_of(match[1]), markdown)
    # GitHub needs a bar in a table's code escaped, and MkDocs would show the backslash.
    markdown = re.sub(r"(?m)^\|.*", lambda row: row[0].replace("\\|", "|"), markdown)
    # In the site, docs/ and the repository's root are one folder.
    return re.sub(r"\]\((docs|\.\.)/", "](", markdown)
