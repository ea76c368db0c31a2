"""Lists of illicit sequences."""

import logging
import re

from corpora_tools.formats.java import read_learner_file
from corpora_tools.formats.known import recognise
from corpora_tools.io.columns import Table
from corpora_tools.io.files import Document
from corpora_tools.readers.lists import lines_of, texts_of
from corpora_tools.readers.sources import Source, open_source
from corpora_tools.spacing import is_short

log = logging.getLogger(__name__)


def read_illicit(source: Source | Document, *, encoding: str | None = None) -> list[str]:
    """The sequences of a list, one a line, or of a `.ill` or `.in` file, as written.

    `# ŋ` is a sequence at the start of a word. A line with words after its `#` is a comment.
    """
    opened = open_source(source, encoding)
    if isinstance(opened, list):
        return texts_of(opened)
    if isinstance(opened, Table):
        return opened.required("sequence")
    if recognise(opened) == "mgl":
        return read_learner_file(opened).illicit
    sequences = []
    for line in lines_of(opened, "illicit sequences, one a line", comments=False):
        if _is_comment(line):
            log.info("%s: passed over the comment %r", opened.name, line[:60])
        else:
            sequences.append(line)
    headed = bool(sequences) and re.fullmatch(
        r"(?i)illicit( sequences)?:?|sequences?", sequences[0]
    )
    if (headed or opened.suffix == ".ill") and sequences and sequences[-1].lower() == "end":
        sequences.pop()
    return sequences[1:] if headed else sequences


def _is_comment(line: str) -> bool:
    tokens = line.strip("#").split()
    is_ipa = len(tokens) == 1 and re.search("[ŋθðæ\u0250-\u02b8]", line)
    is_sequence = is_ipa or (all(map(is_short, tokens)) and re.search(r"\w", line))
    return line.split()[0].strip("#") == "" and not is_sequence
