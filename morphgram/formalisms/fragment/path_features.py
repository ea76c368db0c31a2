"""The evidence for and against each division of a raw word.

A word is "attested" or "known" if the treebank has it, and "listed" if the extra lexicon does. In
`before` and `after`, 0 is the edge of the word.

Saved weights are keyed by the features' names and values, so neither may ever change.
"""

from collections.abc import Iterator

import numpy as np

from corpora_tools.trees import ROOT
from morphgram.arrays.keys import edge_keys, joint_keys, row_keys, span_keys
from morphgram.arrays.loglinear import Feature, indicator, measure, pack_digits
from morphgram.arrays.ragged import Ragged, join_rows, ranges, row_numbers, take_rows
from morphgram.arrays.ranking import Parts, distinct_rows
from morphgram.formalisms.fragment import letter_features
from morphgram.formalisms.fragment.memory import EDGES, FULL_READING, Memory, magnitude
from morphgram.formalisms.fragment.paths import Layout, Paths
from morphgram.segmentation.tokens import ROLES

# What the weights are before any learning.
PRIOR = {"order model": 0.5, "known analysis": 1.0}
# A base is looked up as a word if it has at most this many steps.
LONGEST_BASE = 4


def path_features(memory: Memory, paths: Paths) -> Iterator[Parts]:
    letters = paths.letters
    symbols = memory.symbols(paths.readings.values)
    before, after = _neighbours(Ragged(symbols, paths.morphemes.offsets))
    words = memory.spellings.rows(row_keys(letters))[paths.words]
    layout = Layout(paths, letters, symbols, before, after, words)
    yield Parts.whole(len(paths.words), _of_words(memory, layout))

    owners = row_numbers(paths.morphemes)
    places, used = distinct_rows(before, symbols, after)
    yield Parts(owners, used, _of_affixes(before[places], symbols[places], after[places]))

    places = np.flatnonzero(paths.readings.values % ROLES == ROOT)
    owners, is_known = owners[places], paths.readings.values[places] // ROLES < len(memory.forms)
    firsts, used = distinct_rows(
        paths.words[owners], paths.morphemes.values[places], is_known, before[places], after[places]
    )
    yield Parts(owners, used, _of_roots(memory, layout, places[firsts], owners[firsts]))

    owners, lasts = row_numbers(paths.steps), paths.readings.offsets[1:] - 1
    steps, used = distinct_rows(paths.steps.values, symbols[lasts], after[lasts])
    yield Parts(owners, used, _of_steps(memory, layout, steps))
    yield _bases(memory, layout, owners)
    if memory.setup.has_cuts:
        yield letter_features.cuts(memory, layout)


def _neighbours(rows: Ragged) -> tuple[np.ndarray, np.ndarray]:
    before, after = np.roll(rows.values, 1), np.roll(rows.values, -1)
    before[rows.offsets[:-1]] = after[rows.offsets[1:] - 1] = 0
    return before, after


def _word_status(outer: np.ndarray) -> np.ndarray:
    """From `Memory`'s outer symbols: 0 if no known word, 1 if a simple one, 2 if a divided one."""
    return np.clip(-outer, 0, 2)


def _of_words(memory: Memory, layout: Layout) -> Iterator[Feature]:
    paths, letters, symbols, _, _, words = layout
    each, chain = np.arange(len(paths.words)), Ragged(symbols, paths.morphemes.offsets)
    first, last = chain.values[chain.offsets[:-1]], chain.values[chain.offsets[1:] - 1]
    listed = memory.spellings["listed outer"][words]
    yield measure("order model", each, paths.scores)
    is_novel = np.bincount(row_numbers(paths.steps), paths.unknown[paths.steps.values] >= 0) > 0
    length = np.minimum(np.diff(chain.offsets), 6)
    yield indicator("morphemes", each, length, _word_status(listed), is_novel)
    yield indicator("first, last", each, first, last)
    yield indicator("last, word ending", each, last, edge_keys(letters, -4)[paths.words])
    yield indicator("last, short ending", each, last, edge_keys(letters, -2)[paths.words])
    yield indicator("first, word opening", each, first, edge_keys(letters, 3)[paths.words])
    if memory.lexicon.forms:
        yield indicator("last, lexicon's", each, last, listed)
        yield indicator("first, lexicon's", each, first, _word_status(listed))


def _of_affixes(before: np.ndarray, symbols: np.ndarray, after: np.ndarray) -> Iterator[Feature]:
    each = np.arange(len(symbols))
    yield indicator("morpheme", each, symbols)
    yield indicator("pair", each, symbols, after)
    yield indicator("triple", each, before, symbols, after)


def _of_roots(
    memory: Memory, layout: Layout, places: np.ndarray, in_paths: np.ndarray
) -> Iterator[Feature]:
    paths, before, after = layout.paths, layout.before[places], layout.after[places]
    owners = np.arange(len(places))
    forms = paths.readings.values[places] // ROLES
    is_unknown = forms == len(memory.forms)
    forms[is_unknown] += paths.unknown[
        paths.steps.values[row_numbers(paths.readings)[places[is_unknown]]]
    ]
    known = take_rows(memory.letters, forms[~is_unknown])
    text = join_rows(known, paths.unknown_letters)
    forms[is_unknown] += len(known.offsets) - 1 - len(memory.forms)
    forms[~is_unknown] = np.arange(len(known.offsets) - 1)
    facts = memory.spellings
    rows = facts.rows(paths.morphemes.values[places])
    count, outer, listed = (
        magnitude(facts["as root"][rows]),
        facts["outer"][rows],
        facts["listed outer"][rows],
    )
    is_new, is_alone = count == 0, (before == 0) & (after == 0)
    status = pack_digits((is_new, 2), (_word_status(outer), 3), (_word_status(listed), 3))
    length = np.minimum(np.diff(text.offsets), 12)[forms]
    yield indicator("root", owners, status, count, is_alone)
    yield indicator("root length", owners, is_unknown, is_new, length)
    yield indicator("root, next", owners, status, after)
    yield indicator("root, previous", owners, status, before)
    yield indicator("root length, previous", owners, length // 2, before)
    yield indicator("root length, next", owners, length // 2, after)
    yield indicator("root's own affix", owners, outer, is_new)
    edges = {size: edge_keys(text, size)[forms] for size in EDGES}
    novel = np.flatnonzero(is_unknown)
    for size, edge in edges.items():
        yield indicator(f"root edge {size}", owners, edge, is_new)
        rootlike = memory.rootlikeness(size, edge[novel])
        yield measure(f"rootlike edge {size}", owners[novel], rootlike)
    yield indicator("root ending, next", owners, edges[-2], after)
    yield indicator("long root ending, next", owners[novel], edges[-3][novel], after[novel])
    if memory.lexicon.forms:
        frequency = magnitude(facts["frequency"][rows])
        relative = np.clip(frequency - magnitude(facts["frequency"][layout.words[in_paths]]), -6, 6)
        yield indicator("root's listed affix", owners, listed, is_new)
        yield indicator("root's listed affix, next", owners, listed, after)
        yield indicator("root's listed labels, next", owners, facts["listed labels"][rows], after)
        yield indicator(
            "root's listed labels, previous", owners, facts["listed labels"][rows], before
        )
        yield indicator(
            "root family", owners, magnitude(facts["listed family"][rows]), _word_status(listed)
        )
        yield indicator("root frequency", owners, frequency // 2, _word_status(listed), is_new)
        yield indicator("relative frequency", owners, relative // 2, _word_status(listed))


def _of_steps(memory: Memory, layout: Layout, steps: np.ndarray) -> Iterator[Feature]:
    paths, _, symbols, _, after, _ = layout
    owners, taken, ends = (
        np.arange(len(steps)),
        paths.steps.values[steps],
        paths.readings.offsets[steps + 1],
    )
    edit = memory.edit_keys[paths.arcs["edit"][taken]]
    is_unknown = paths.unknown[taken] >= 0
    yield measure("spelling", owners, paths.arcs["spelling"][taken])
    yield measure("unknown letters", owners, paths.arcs["root"][taken])
    yield indicator("edit", owners, edit, is_unknown)
    yield indicator("edit, next", owners, edit, after[ends - 1])
    yield indicator("last, edit, next", owners, symbols[ends - 1], edit, after[ends - 1])
    if len(memory.setup.plain_words):
        yield from letter_features.of_listed_words(memory, layout, steps)


def _bases(memory: Memory, layout: Layout, owners: np.ndarray) -> Parts:
    """Every run of steps with a root in it. `owners` has the path of each step."""
    paths, taken, steps = layout.paths, layout.paths.steps.values, np.arange(len(owners))
    first, last = ranges(steps, np.minimum(paths.steps.offsets[owners + 1] - steps, LONGEST_BASE))
    roots = np.append(0, np.cumsum(paths.arcs["token"][taken] % ROLES == ROOT))
    has_root = roots[last + 1] > roots[first]
    first, last = first[has_root], last[has_root]
    owners, start, end = (
        owners[first],
        paths.readings.offsets[first],
        paths.readings.offsets[last + 1],
    )
    morphemes = span_keys(paths.morphemes.values, start, end)
    # Only a base of one step minds how many steps its path has.
    lengths = np.minimum(np.diff(paths.steps.offsets), 4)[owners] * (first == last)
    rows, used = distinct_rows(
        span_keys(taken, first, last + 1, morphemes),
        layout.before[start] + lengths,
        layout.after[end - 1],
        layout.symbols[start],
        layout.symbols[end - 1],
    )
    features = _of_bases(memory, layout, first[rows], last[rows], morphemes[rows], lengths[rows])
    return Parts(owners, used, features)


def _of_bases(
    memory: Memory,
    layout: Layout,
    first: np.ndarray,
    last: np.ndarray,
    morphemes: np.ndarray,
    lengths: np.ndarray,
) -> Iterator[Feature]:
    """Each is looked up as a spelling, and by the key of its morphemes."""
    paths, letters, symbols, before, after, _ = layout
    owners, taken, arcs = np.arange(len(first)), paths.steps.values, paths.arcs
    start, end = paths.readings.offsets[first], paths.readings.offsets[last + 1]
    origin, edit = letters.offsets[arcs["word"][taken[first]]], arcs["edit"][taken[last]]
    spelled = span_keys(
        letters.values, origin + arcs["start"][taken[first]], origin + arcs["stem_end"][taken[last]]
    )
    spelled = memory.restored(spelled, edit)
    word, run = memory.spellings.rows(spelled), memory.runs.rows(morphemes)
    analysis = memory.analyses.rows(joint_keys(spelled, morphemes))
    attested, listed = memory.analyses["attested"][analysis], memory.analyses["listed"][analysis]
    count, labels = magnitude(memory.runs["count"][run]), memory.runs["labels"][run]
    before, after = before[start], after[end - 1]
    is_whole_word, is_one_step = (before == 0) & (after == 0), first == last
    shape = pack_digits((is_whole_word, 2), (is_one_step, 2), (end - start == 1, 2))
    known = pack_digits((attested, 2), (_word_status(memory.spellings["outer"][word]), 3))
    # Nothing built on an unknown root can be known, so that says nothing against it.
    unknown_roots = np.append(0, np.cumsum(paths.unknown[taken] >= 0))
    known[(unknown_roots[last + 1] > unknown_roots[first]) & (known == 0)] = -1
    is_recalled = is_one_step & (end - start > 1)
    yield measure("known analysis", owners, (attested | (listed == FULL_READING)) * is_recalled)
    yield indicator("base", owners, shape, known, count)
    yield indicator("base, next", owners, known, count > 0, after, before == 0)
    yield indicator("base, previous", owners, known, count > 0, before, after == 0)
    # The known word or the root that a path starts from, and the affix nearest to it.
    inner = np.flatnonzero(is_one_step & ~is_whole_word)
    affix = np.where(after != 0, after, before)[inner]
    steps = lengths[inner]
    by_base, affixes = memory.derivatives
    bases, rows = by_base.all(morphemes[inner])
    siblings = magnitude(np.bincount(bases, minlength=len(inner)))
    yield indicator("sibling", owners[inner[bases]], affixes[rows], affix[bases])
    yield indicator("siblings", owners[inner], siblings, known[inner])
    yield indicator(
        "steps", owners[inner], steps, known[inner], before[inner] == 0, after[inner] == 0
    )
    yield indicator("steps, affix", owners[inner], steps, affix)
    yield indicator("labels, next", owners, labels, after)
    yield indicator("labels, previous", owners, labels, before)
    if memory.lexicon.forms:
        status = _word_status(memory.spellings["listed outer"][word])
        agreement = pack_digits((listed, FULL_READING + 1), (status, 3))
        is_listed = memory.runs["listed labels"][run] != 0
        yield indicator("listed base", owners, shape, agreement, is_listed)
        yield indicator("listed and known base", owners, shape, agreement, known, count > 0)
        yield indicator("listed base, last", owners, agreement, symbols[end - 1], after == 0)
        yield indicator("listed base, first", owners, agreement, symbols[start], before == 0)
        yield indicator("listed base, next", owners, agreement, after)
        yield indicator("listed base, previous", owners, agreement, before)
