"""The probability of each spelling change at a boundary, and the spelling of a `+` word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpora_tools.trees import PREFIX, ROOT
from morphgram.arrays.hashing import (
    SEED,
    add,
    compacted,
    interpolate,
    lookup,
    mix,
    new_table,
    observe,
)
from morphgram.arrays.kernels import inlined_kernel, inner_kernel, kernel
from morphgram.arrays.ragged import Ragged, offsets_of, pack_text
from morphgram.segmentation.spelling_changes import COPY_NEXT, COPY_PREVIOUS, NO_EDIT
from morphgram.segmentation.tokens import EDGE, ROLES

# An edit is regular, and so open to unknown roots, if it has this share of the boundaries before
# its trigger. With this share of those before a whole role, it is tried before any trigger there.
REGULAR_SHARE = 0.02
# Known morphemes may undergo an edit before any trigger of a role, if it is this likely to turn up
# before a new one, going by the triggers that it has had once. In small samples most edits are.
SPREADING_SHARE = 0.00005

_LETTER_BITS = 21
_ENDING_LETTERS = 3
_RECENT = np.dtype([("key", "i8"), ("probability", "f8"), ("is_seen", "?")])


class Spelling(NamedTuple):
    deleted: Ragged
    inserted: Ragged
    by_ending: np.ndarray  # counts of edits, given ever more of what stands at the boundary
    by_pair: np.ndarray  # counts of edits, given both morphemes; and of each token's own edits
    # A trigger is what causes an edit: a suffix, the word's end, or the first letter of any other
    # morpheme. This table gives its row of `candidates`; the first rows serve unseen triggers.
    candidate_rows: np.ndarray
    candidates: Ragged
    is_regular: np.ndarray  # beside candidates.values
    recent: np.ndarray  # what `by_ending` last gave, in a row for each hash of an ending and edit


class Boundary(NamedTuple):
    left: int
    ending: int  # the last letters of the left morpheme, the very last in the lowest bits
    right: int
    initial: int  # the first letter of the right morpheme


def build_spelling(
    keys: Ragged, edits: Sequence[tuple[str, str]], boundaries: np.ndarray, spreads: bool
) -> Spelling:
    """`boundaries` has rows of (left token, right token, edit, count).

    Unless it `spreads`, an irregular edit is tried only before the triggers that it has had.
    """
    boundaries = boundaries[boundaries[:, 0] != EDGE]
    by_ending, by_pair = new_table(5 * len(boundaries) + 32), new_table(3 * len(boundaries))
    triggers = _count_edits(keys, boundaries, by_ending, by_pair)
    triggers, first, rows = np.unique(triggers, return_index=True, return_inverse=True)
    right = boundaries[first, 1]
    # Rows 0 to 3 are for the roles, the word's end being the first.
    role_rows = np.append(np.arange(ROLES + 1), np.where(right == EDGE, EDGE, right % ROLES) + 1)
    rows += ROLES + 1
    cells, counts = np.unique(rows * len(edits) + boundaries[:, 2], return_counts=True)
    regular = [cells[counts >= REGULAR_SHARE * np.bincount(rows)[cells // len(edits)]]]
    lone, spread = cells[counts == 1], []
    for role_row in range(ROLES + 1):
        uses = np.bincount(boundaries[role_rows[rows] == role_row, 2])
        general = np.append(np.flatnonzero(uses > REGULAR_SHARE * uses.sum()), NO_EDIT)
        members = np.flatnonzero(role_rows == role_row)
        regular.append(np.add.outer(members * len(edits), general).ravel())
        novel = np.bincount(lone[role_rows[lone // len(edits)] == role_row] % len(edits))
        spreading = np.flatnonzero(spreads & (novel > SPREADING_SHARE * len(boundaries)))
        spread.append(np.add.outer(members * len(edits), spreading).ravel())
    regular_cells = np.concatenate(regular)
    cells = np.unique(np.concatenate([cells, regular_cells, *spread]))
    candidate_rows = new_table(len(triggers))
    _number_triggers(candidate_rows, triggers)
    return Spelling(
        pack_text([deleted for deleted, _ in edits]),
        pack_text([inserted for _, inserted in edits]),
        compacted(by_ending),
        compacted(by_pair),
        candidate_rows,
        Ragged((cells % len(edits)).astype(np.int32), offsets_of(np.bincount(cells // len(edits)))),
        np.isin(cells, regular_cells),
        np.zeros(1 << 16, _RECENT),
    )


@inner_kernel
def role_of(token: int) -> int:
    return EDGE if token == EDGE else token % ROLES


@inner_kernel
def extend_ending(ending: int, letters: np.ndarray, start: int, end: int) -> int:
    """A morpheme's `Boundary.ending` once `letters[start:end]` are added to it."""
    for position in range(max(start, end - _ENDING_LETTERS), end):
        kept = ending & ((1 << _LETTER_BITS * (_ENDING_LETTERS - 1)) - 1)
        ending = kept << _LETTER_BITS | letters[position]
    return ending


@inner_kernel
def _trigger(right: int, initial: int) -> int:
    role = role_of(right)
    return mix(mix(SEED, role), initial if role in (PREFIX, ROOT) else right)


@inlined_kernel
def candidate_row(spelling: Spelling, right: int, initial: int) -> int:
    """The row of `spelling.candidates` with the edits that may stand before this morpheme."""
    row = lookup(spelling.candidate_rows, _trigger(right, initial))
    return row if row else role_of(right) + 1


@inlined_kernel
def _ending_context(boundary: Boundary, level: int) -> int:
    """Ever narrower: the roles; the letters that touch; the trigger with one to three letters."""
    roles = mix(SEED + level, 2 * role_of(boundary.right) + (boundary.left % ROLES == PREFIX))
    if level == 0:
        return roles
    cause = boundary.initial if level == 1 else _trigger(boundary.right, boundary.initial)
    letters = max(1, level - 1)
    return mix(mix(roles, cause), boundary.ending & ((1 << _LETTER_BITS * letters) - 1))


@inner_kernel
def _pair_context(boundary: Boundary) -> int:
    return mix(mix(SEED, boundary.left), boundary.right)


@inner_kernel
def _own_edit(token: int, edit: int) -> int:
    return mix(mix(SEED + 1, token), -1 - edit)


@inner_kernel
def has_undergone(spelling: Spelling, token: int, edit: int) -> bool:
    return lookup(spelling.by_pair, _own_edit(token, edit)) > 0


@inner_kernel
def pair_share(spelling: Spelling, boundary: Boundary, edit: int) -> float:
    """How often these two morphemes have met with this edit, a little discounted."""
    return interpolate(spelling.by_pair, _pair_context(boundary), edit, 0.0)


@inlined_kernel
def edit_probability(spelling: Spelling, boundary: Boundary, edit: int) -> float:
    key = mix(mix(_ending_context(boundary, _ENDING_LETTERS + 1), boundary.initial), edit)
    recent = spelling.recent[key & (len(spelling.recent) - 1)]
    if recent.key != key:
        recent.key, recent.probability = key, 1.0 if edit == NO_EDIT else 0.0
        for level in range(_ENDING_LETTERS + 2):
            context = _ending_context(boundary, level)
            recent.is_seen = lookup(spelling.by_ending, context) != 0
            if level > 1 and not recent.is_seen:
                break
            recent.probability = interpolate(spelling.by_ending, context, edit, recent.probability)
    if not recent.is_seen:
        return recent.probability
    return interpolate(spelling.by_pair, _pair_context(boundary), edit, recent.probability)


@inner_kernel
def _boundary_between(
    keys: Ragged, left: int, left_key: int, right: int, right_key: int
) -> Boundary:
    ending = extend_ending(0, keys.values, keys.offsets[left_key], keys.offsets[left_key + 1])
    initial = 0 if right == EDGE else keys.values[keys.offsets[right_key]]
    return Boundary(np.int64(left), ending, np.int64(right), np.int64(initial))  # type: ignore[arg-type]


@kernel
def _count_edits(
    keys: Ragged, boundaries: np.ndarray, by_ending: np.ndarray, by_pair: np.ndarray
) -> np.ndarray:
    """Fills the tables and returns each boundary's trigger.

    A pair of morphemes counts once towards the general contexts, so that one frequent pair, such as
    able+ity, does not pass for a regular change.
    """
    triggers = np.empty(len(boundaries), np.int64)
    for row in range(len(boundaries)):
        left, right, edit = boundaries[row, 0], boundaries[row, 1], boundaries[row, 2]
        boundary = _boundary_between(keys, left, left // ROLES, right, right // ROLES)
        for level in range(_ENDING_LETTERS + 2):
            observe(by_ending, _ending_context(boundary, level), edit, 1)
        observe(by_pair, _pair_context(boundary), edit, boundaries[row, 3])
        if edit != NO_EDIT:
            add(by_pair, _own_edit(left, edit), 1)
        triggers[row] = _trigger(right, boundary.initial)
    return triggers


@kernel
def _number_triggers(table: np.ndarray, triggers: np.ndarray) -> None:
    for index in range(len(triggers)):
        add(table, triggers[index], ROLES + 1 + index)


@inner_kernel
def inserted_letter(code: int, previous: int, following: int) -> int:
    return previous if code == COPY_PREVIOUS else following if code == COPY_NEXT else code


@inner_kernel
def _likeliest_edit(spelling: Spelling, boundary: Boundary, key: np.ndarray) -> int:
    best, best_probability = NO_EDIT, 0.0
    row = candidate_row(spelling, boundary.right, boundary.initial)
    for index in range(spelling.candidates.offsets[row], spelling.candidates.offsets[row + 1]):
        edit = spelling.candidates.values[index]
        start, end = spelling.deleted.offsets[edit], spelling.deleted.offsets[edit + 1]
        fits = end - start <= len(key)
        for back in range(1, end - start + 1):
            fits = fits and spelling.deleted.values[end - back] == key[len(key) - back]
        probability = edit_probability(spelling, boundary, edit) if fits else 0.0
        if probability > best_probability:
            best, best_probability = edit, probability
    return best


@kernel
def spell_all(
    spelling: Spelling, keys: Ragged, words: Ragged, tokens: np.ndarray, longest_insertion: int
) -> Ragged:
    """The likeliest spelling of each word, a row of numbers of keys with `tokens` beside them."""
    room = 0
    for key in words.values:
        room += keys.offsets[key + 1] - keys.offsets[key] + longest_insertion
    letters, offsets, size = np.zeros(room, np.int32), np.zeros(len(words.offsets), np.int64), 0
    for word in range(len(offsets) - 1):
        last = words.offsets[word + 1] - 1
        for position in range(words.offsets[word], last + 1):
            key, following = words.values[position], words.values[min(position + 1, last)]
            right = tokens[position + 1] if position < last else EDGE
            boundary = _boundary_between(keys, tokens[position], key, right, following)
            form = keys.values[keys.offsets[key] : keys.offsets[key + 1]]
            edit = _likeliest_edit(spelling, boundary, form)
            deleted = spelling.deleted.offsets[edit + 1] - spelling.deleted.offsets[edit]
            for index in range(len(form) - deleted):
                letters[size] = form[index]
                size += 1
            for index in range(
                spelling.inserted.offsets[edit], spelling.inserted.offsets[edit + 1]
            ):
                code = spelling.inserted.values[index]
                letters[size] = inserted_letter(code, form[-1], boundary.initial)
                size += 1
        offsets[word + 1] = size
    return Ragged(letters[:size], offsets)
