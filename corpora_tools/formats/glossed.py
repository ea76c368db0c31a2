"""Interlinear glossed text: backslash tiers as Toolbox writes them, and CLDF example tables."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from corpora_tools.errors import InputError
from corpora_tools.formats.segmentations import gloss_misfit
from corpora_tools.io.columns import Table, having
from corpora_tools.io.files import Document
from corpora_tools.io.tally import Tally
from corpora_tools.records import Entry
from corpora_tools.sequences import split_gloss
from corpora_tools.shapes import segmented_entry
from corpora_tools.text import lower_case

# The markers of the three tiers that are read, the likeliest first. A file uses one of each.
MARKERS = {
    "text": ("t", "tx", "txt", "text"),
    "morphemes": ("m", "mb", "mor", "morph"),
    "glosses": ("g", "ge", "gl", "gls", "gloss", "gn"),
}
# Toolbox wraps its lines, so a longer one is not read by columns.
MAX_PADDED_LINE = 2000
is_example_table = having("analyzed_word")

_FIELD = re.compile(r"^[ \t]*\\(\S+)(.*(?:\n(?![ \t]*\\).*\S.*)*)", re.MULTILINE)
_PUNCTUATION = '.,;"“”„«»()[]…¿¡—'
# These are letters in a file that has them within words: a length mark, a glottal stop, a click.
_PERHAPS_LETTERS = ":?!"
_BOUNDARY = re.compile("[-=]")
# Toolbox writes an affix apart from its host, with the hyphen on that side: `un- kind -ness`.
_PADDED_BOUNDARY = re.compile(r"(?<=[^\s=-])([-=])\s+[-=]?(?=[^\s=-])|(?<=\S)\s+([-=])(?=[^\s=-])")
_HYPHENS = str.maketrans("‐‑꞊", "--=")


class Example(NamedTuple):
    """The tiers of one line of text. An absent tier is empty."""

    line: int
    text: str = ""
    morphemes: str = ""
    glosses: str = ""


def has_tiers(document: Document) -> bool:
    marked = sum(bool(re.match(r"\s*\\[A-Za-z_]+(\s|$)", line)) for line in document.head)
    return marked > 1 and 4 * marked > len(document.head)


def tier_entries(document: Document, tally: Tally) -> list[Entry]:
    """Each distinct analysis of a word, with its count for a frequency."""
    return _entries(list(_tiered_examples(document)), tally)


def example_entries(table: Table, tally: Tally) -> list[Entry]:
    """The same for a CLDF table, in which tabs part the words of a cell."""
    languages = sorted({name.lower() for name in table.optional("language_id") if name})
    if len(languages) > 1:
        listed = ", ".join(languages[:5])
        problem = f"has examples of {len(languages):,} languages ({listed}); keep the rows of one"
        raise InputError(problem, table.name)

    def tier(name: str) -> Iterator[str]:
        for cell in table.columns[table.index(name)] if name in table else [""] * len(table):
            words = cell.replace("\\t", "\t").split("\t")
            # Where tabs part the words, a space stands within a gloss such as `the most`.
            is_tabbed = len(words) > 1 and name == "gloss"
            yield " ".join(".".join(word.split()) if is_tabbed else word for word in words)

    examples = []
    for row in zip(
        table.lines, *map(tier, ("primary_text", "analyzed_word", "gloss")), strict=True
    ):
        # CLDF does not ask the primary text to align, so it gives spellings only where it does.
        example = Example(*row)
        is_aligned = len(_words(example.text.split())) == len(_words(example.morphemes.split()))
        examples.append(example if is_aligned else example._replace(text=""))
    return _entries(examples, tally)


def _tiered_examples(document: Document) -> Iterator[Example]:
    text = document.text
    present = {marker.lower() for marker in re.findall(r"(?m)^[ \t]*\\(\S+)", text)}
    used = {name: [m for m in markers if m in present] for name, markers in MARKERS.items()}
    tiers = {markers[0]: name for name, markers in used.items() if markers}
    if "morphemes" not in tiers.values():
        raise InputError(
            "glossed text needs a tier of morphemes, marked \\m or \\mb, "
            f"but this has only {' '.join(sorted(chr(92) + m for m in present)[:12])}",
            document.name,
        )
    current: dict[str, str] = {}
    line, position, first = 1, 0, 1
    for field in _FIELD.finditer(text):
        line, position = line + text.count("\n", position, field.start()), field.start()
        if (name := tiers.get(field[1].lower())) is None:
            continue
        # The text opens an example, and so does a tier that the last one has already.
        if current and (name in current or name == "text"):
            yield Example(first, **current)
            current = {}
        first = first if current else line
        current[name] = field[2].replace("\n", " ").strip()
    yield Example(first, **current)


def _entries(examples: list[Example], tally: Tally) -> list[Entry]:
    tally.unit = "lines"
    written = " ".join(example.morphemes for example in examples)
    punctuation = _PUNCTUATION + "".join(
        sign for sign in _PERHAPS_LETTERS if not re.search(rf"[{sign}][\w=-]", written)
    )
    # Most words recur, so each is worked out once.
    analyses: dict[tuple[str, str, str], Entry] = {}
    found: dict[tuple[object, ...], Entry] = {}
    kept = 0
    for example in examples:
        if not example.morphemes:
            tally.skip("not yet analysed")
            continue
        try:
            words = _aligned(example)
            for word in words:
                if word not in analyses:
                    analyses[word] = _entry(*word, punctuation, tally.source, example.line)
        except InputError as error:
            tally.broken(error, example.line)
            continue
        kept += 1
        for entry in map(analyses.__getitem__, words):
            entry = found.setdefault((entry.word, entry.node, entry.gloss), entry)
            entry.frequency = (entry.frequency or 0.0) + 1
    tally.finish(kept if found else 0, note=f"{len(found):,} distinct analyses of words")
    return list(found.values())


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def _words(tokens: Iterable[str]) -> list[str]:
    return list(filter(_is_word, tokens))


def _tokens(tier: str) -> list[str]:
    return _PADDED_BOUNDARY.sub(lambda match: match[1] or match[2], tier).split()


def _aligned(example: Example) -> list[tuple[str, str, str]]:
    """The spelling, morphemes and gloss of each word. Punctuation may be in some tiers only."""
    text, morphemes, glosses = (tier.translate(_HYPHENS) for tier in example[1:])
    spellings = _words(text.split())
    problem = ""
    for divided, glossed in _readings(text, morphemes, glosses):
        if not glosses:
            glossed = [""] * len(divided)
        elif len(glossed) != len(divided):
            divided = _words(divided)
            glossed = [
                gloss for gloss in glossed if gloss.strip(_PUNCTUATION + ":!-") not in ("", "?")
            ]
        if len(glossed) != len(divided):
            problem = f"{len(divided)} words in morphemes, but {len(glossed)} in glosses"
            continue
        pairs = [pair for pair in zip(divided, glossed, strict=True) if _is_word(pair[0])]
        if not text or len(spellings) == len(pairs):
            return [
                (w, *pair) for w, pair in zip(spellings or [""] * len(pairs), pairs, strict=True)
            ]
        problem = f"{len(spellings)} words of text, but {len(pairs)} in morphemes"
    raise InputError(f"the tiers do not align: {problem}")


def _readings(text: str, morphemes: str, glosses: str) -> Iterator[tuple[list[str], list[str]]]:
    """The words of the two lower tiers: by their hyphens, or by the columns in which they stand."""
    yield _tokens(morphemes), _tokens(glosses)
    if len(morphemes.split()) != len(glosses.split() or morphemes.split()):
        return
    # Toolbox pads its columns to a number of bytes, and other programs to one of characters.
    for size in (len, lambda start: len(start.encode(errors="replace"))):
        words, parts = (
            [size(tier[: token.start()]) for token in re.finditer(r"\S+", tier)]
            for tier in (text[:MAX_PADDED_LINE], morphemes[:MAX_PADDED_LINE])
        )
        if words and set(words) <= set(parts) and len(parts) == len(morphemes.split()):
            owners = [bisect(words, column) for column in parts]
            yield _by_owner(owners, morphemes.split()), _by_owner(owners, glosses.split())


def _by_owner(owners: list[int], tokens: list[str]) -> list[str]:
    groups = groupby(zip(owners, tokens, strict=False), lambda pair: pair[0])
    joined = ("-".join(token for _, token in group) for _, group in groups)
    return [re.sub("-*=-*|--+", lambda m: "=" if "=" in m[0] else "-", word) for word in joined]


def _entry(word: str, divided: str, gloss: str, punctuation: str, source: str, line: int) -> Entry:
    bare = divided.strip(punctuation + "-=")
    forms = _BOUNDARY.split(bare)
    if not all(forms):
        raise InputError(f"{divided[:80]!r} has two boundaries with no morpheme between them")
    if bare != divided:
        gloss = gloss.strip("".join(set(divided) & set(punctuation + "-="))) or gloss
    parts = split_gloss(gloss)
    if gloss and not (len(parts) == len(forms) and all(part.lstrip("=") for part in parts)):
        raise gloss_misfit(forms, gloss)
    signs = (c for c in set(word) - set("".join(forms)) if unicodedata.category(c)[0] in "PS")
    word = word.strip("".join(signs))
    if word == bare:  # the text is divided too
        word = ""
    elif word[:1].isupper() and not forms[0][0].isupper():  # the capital is the sentence's
        word = lower_case(word[0], "turkic" if forms[0][0] == "ı" else "ignored") + word[1:]
    entry = segmented_entry(word, forms, source, line)
    entry.gloss = gloss or None
    return entry
