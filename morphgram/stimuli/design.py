"""From a lexicon to the table of items."""

from __future__ import annotations

import logging
import os
from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import TYPE_CHECKING, Any

import corpora_tools
from corpora_tools.errors import InputError, OptionError
from corpora_tools.io.files import FilePath, collector_paused
from corpora_tools.penn import format_tree
from corpora_tools.records import FILLER, PRACTICE, Entry
from corpora_tools.trees import leaves
from morphgram.arrays.table import Table, from_rows, to_frame
from morphgram.segmentation import Vocabulary
from morphgram.stimuli.balance import choose_with_reserve, deal
from morphgram.stimuli.candidates import Candidate, Constraints, Pool, built_in
from morphgram.stimuli.fillers import anchors
from morphgram.stimuli.lexicon import StimulusStock
from morphgram.stimuli.matching import MATCHED, gaps, matched, measures
from morphgram.stimuli.templates import LINEAR, NESTED, Template, read_templates

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

WordList = FilePath | Iterable[str]

COLUMNS = [
    *("word", "tree", "structure", "affix", "list", "order", "template", "morphemes"),
    *("root", "stem", "length", "letters", "root_frequency", "stem_frequency"),
]


def make_stimuli(data: Any = None, n: int = 600, **options: Any) -> pd.DataFrame:
    """`n` novel words in balanced lists, a row each. `options` are those of `stimulus_table`."""
    return to_frame(stimulus_table(data, n, **options))


def stimulus_table(
    data: Any = None,
    n: int = 600,
    *,
    seed: int = 0,
    structures: WordList | None = None,
    affixes: WordList | None = None,
    min_linear_types: int = 5,
    min_nested_types: int = 2,
    min_stem_frequency: float = 20,
    language: str = "en",
    exclude: WordList | None = None,
    blocklist: WordList | None = None,
    lists: int = 6,
    match: bool = True,
    fillers: int = 0,
    practice: int = 0,
    encoding: str | None = None,
) -> Table:
    """The columns of `make_stimuli`.

    `data` is a treebank, by default the English one. `structures` is "paper", a file or a list of
    templates; without it, each of `affixes` (a file, a list or "all") gives its commonest
    structure. `exclude` has further attested words, and `blocklist` adds to the built-in one.
    With `match`, conditions are alike in length and stem frequency. Every list gets the same
    `fillers` and `practice` words, which a column `role` then marks.
    """
    if n < 1 or lists < 1:
        raise OptionError("the numbers of words and of lists must be at least 1")
    if fillers < 0 or practice < 0:
        raise OptionError("the numbers of fillers and of practice words cannot be negative")
    if structures is not None and affixes is not None:
        raise OptionError("give either structures, or affixes to find structures for; not both")
    templates = None if structures is None else _given_templates(structures)
    productive = _affix_names(affixes)
    excluded = list(corpora_tools.read_words(exclude)) if exclude else []
    blocked = built_in("blocklist") + list(corpora_tools.read_words(blocklist) if blocklist else ())

    with collector_paused():
        lexicon = StimulusStock(_entries(data, encoding, min_stem_frequency))
        if templates is None:
            least = {LINEAR: min_linear_types, NESTED: min_nested_types}
            templates = lexicon.commonest_templates(productive, least)
            _require_both_kinds(templates, least)
        else:
            templates = list(map(lexicon.adopt, templates))
        constraints = Constraints(lexicon, min_stem_frequency, language, excluded, blocked)
        pools = list(map(constraints.pool, templates))
    random = Random(seed)
    words = choose_with_reserve(pools, n, random)
    if match:
        words = matched(words, pools, random)
    if structures is not None:
        _name_barren(pools, words)
    _describe(words, match)
    hands = deal(words, lists, random)
    extra = anchors(practice + fillers, words, constraints, random) if practice + fillers else []
    roles = {word.word: PRACTICE if at < practice else FILLER for at, word in enumerate(extra)}
    rows = []
    for number, hand in enumerate(hands, 1):
        for filler in extra[practice:]:
            hand.insert(random.randint(0, len(hand)), filler)
        rows += [
            (*_row(word, number, order, lexicon), roles.get(word.word, "test"), word.caveat)
            for order, word in enumerate([*extra[:practice], *hand], 1)
        ]
    further = {"role": bool(extra), "caveat": any(word.caveat for word in words)}
    table = from_rows([*COLUMNS, *further], rows)
    return {name: column for name, column in table.items() if further.get(name, True)}


def _given_templates(structures: WordList) -> list[Template]:
    if isinstance(structures, str) and not os.path.exists(structures):
        if structures == "paper":
            return read_templates(built_in("paper"))
        if structures.rstrip().endswith(("]", ")")):
            return read_templates(structures.split(";"))
    return read_templates(structures)


def _affix_names(affixes: WordList | None) -> set[str] | None:
    """As `-ness` and `un-`; a name with no hyphen stands for both. None admits every affix."""
    if isinstance(affixes, str) and affixes == "all":
        return None
    listed = built_in("affixes") if affixes is None else corpora_tools.read_words(affixes)
    return {name for affix in map(str.lower, listed) for name in (affix, f"-{affix}", f"{affix}-")}


def _entries(data: Any, encoding: str | None, min_stem_frequency: float) -> list[Entry]:
    if data is None or (isinstance(data, str) and data == "english" and not os.path.exists(data)):
        from corpora_tools import english

        return english.entries(inflection=False, frequencies=True)
    entries = corpora_tools.read_treebank(data, encoding=encoding)
    if min_stem_frequency > 0 and all(entry.frequency is None for entry in entries):
        raise InputError(
            "has no frequencies to choose stems by: add a `frequency` column, or take any stem "
            "with --min-stem-frequency 0",
            entries[0].source if entries else None,
        )
    return entries


def _require_both_kinds(templates: list[Template], least: dict[str, int]) -> None:
    for kind, types in least.items():
        if not any(template.condition == kind for template in templates):
            raise OptionError(
                f"no productive affix has a {kind} structure with {types} or more words in the "
                f"lexicon. List its affixes with --affixes (or say --affixes all), lower "
                f"--min-{kind}-types, or give --structures"
            )


def _name_barren(pools: list[Pool], words: list[Candidate]) -> None:
    used = {word.template for word in words}
    for pool in pools:
        if not pool.stems:
            log.warning(
                "%s gives no words: the lexicon has no stem of the shape %s.",
                pool.template,
                pool.template.shape.inner,
            )
        elif not pool.candidates and pool.template not in used:
            reasons = ", ".join(f"{count} {reason}" for reason, count in pool.barred.most_common())
            log.warning("%s gives no words: %s.", pool.template, reasons)


def _describe(words: list[Candidate], match: bool) -> None:
    for caveat, count in Counter(word.caveat for word in words if word.caveat).items():
        log.warning("Words ran short, so %d have the `caveat`: %s.", count, caveat)
    used = Counter(word.template for word in words)
    for condition in dict.fromkeys(template.condition for template in used):
        sizes = [size for template, size in used.items() if template.condition == condition]
        letters, frequency = measures([w for w in words if w.template.condition == condition]).mean(
            axis=0
        )
        log.info(
            "%s: %d words of %d structure(s), %d to %d of each; mean letters %.1f, and log stem "
            "frequency %.2f.",
            *(condition, sum(sizes), len(sizes), min(sizes), max(sizes), letters, frequency),
        )
    for name, gap in zip(["letters", "stem_frequency"], gaps(words), strict=True):
        if match and gap > MATCHED:
            log.warning(
                "The conditions still differ in %s, by %.2f SD. Ask for fewer words, or make it a "
                "--covariate in the analysis.",
                *(name, gap),
            )


def _row(word: Candidate, number: int, order: int, lexicon: StimulusStock) -> tuple[Any, ...]:
    template, (stem, root), morphemes = word.template, word.stem, leaves(word.node)
    return (
        *(word.word, format_tree(word.node), template.condition, template.shape.steps[-1].affix),
        *(number, order, str(template), Vocabulary.join(morphemes)),
        *(root, stem.word, len(morphemes), len(word.word)),
        *(lexicon.frequency(root, template.shape.root), stem.frequency),
    )
