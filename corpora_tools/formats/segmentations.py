"""The word segmentations of SIGMORPHON 2022: `patronesses`, a tab, `patron @@ess @@s`."""

from corpora_tools.errors import InputError
from corpora_tools.formats.known import open_document, tab_separated_rows
from corpora_tools.io.files import Document, FilePath
from corpora_tools.io.tally import Tally


def read_segmentations(
    source: FilePath | Document, *, encoding: str | None = None, skip_broken: bool = False
) -> list[tuple[str, list[str]]]:
    """Each word with its morphemes. The format has no brackets or roles, so there are no trees.

    As in the task's own scorer, a space is a boundary too.
    """
    document = open_document(source, encoding, "segmentation")
    tally = Tally(document.name, skip_broken)
    words = []
    for line, cells in tab_separated_rows(document):
        if len(cells) > 1 and all(cells[:2]):
            words.append(
                (cells[0], [form.removeprefix("@@") for form in cells[1].split() if form != "@@"])
            )
        else:
            tally.broken(InputError("expected a word, a tab, and morphemes joined by ' @@'"), line)
    tally.finish(len(words))
    return words
