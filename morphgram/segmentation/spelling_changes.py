"""Learns spelling changes by aligning each word with its leaves.

An edit deletes letters from the end of a morpheme and inserts others: happy+ness has y -> i.
"""

from collections.abc import Sequence

import numpy as np

from corpora_tools.trees import PREFIX
from morphgram.arrays.hashing import SEED, mix
from morphgram.arrays.kernels import inner_kernel, kernel
from morphgram.arrays.ragged import Ragged, pack_text
from morphgram.segmentation.tokens import ROLES, SEPARATORS

# Inserted letters that copy a neighbour, so that stopper teaches wugger, and irregular illegal.
COPY_PREVIOUS, COPY_NEXT = 1, 2
NO_EDIT = 0

_SEPARATOR_CODES = tuple(map(ord, SEPARATORS))


def align(
    spellings: Sequence[str], keys: Sequence[str], tokens: Ragged
) -> tuple[list[tuple[str, str]], np.ndarray]:
    """The distinct edits as (deleted, inserted), and the edit that each token undergoes.

    The spellings, like the keys, have their capitals overlooked already.
    """
    words = pack_text(spellings)
    hashes, details = _align_all(words, pack_text(keys), tokens)
    changed = np.flatnonzero(hashes)
    _, first, inverse = np.unique(hashes[changed], return_index=True, return_inverse=True)
    edits = [("", "")]
    for position in changed[first].tolist():
        kept, start, end, copy = details[position].tolist()
        inserted = chr(copy) if copy else "".join(map(chr, words.values[start:end].tolist()))
        edits.append((keys[tokens.values[position] // ROLES][kept:], inserted))
    edit_of_token = np.full(len(hashes), NO_EDIT)
    edit_of_token[changed] = inverse + 1
    return edits, edit_of_token


@inner_kernel
def is_separator(letter: int) -> bool:
    return letter in _SEPARATOR_CODES


@inner_kernel
def _shared_length(word: np.ndarray, start: int, keys: Ragged, form: int) -> int:
    first = keys.offsets[form]
    longest = min(keys.offsets[form + 1] - first, len(word) - start)
    length = 0
    while length < longest and word[start + length] == keys.values[first + length]:
        length += 1
    return length


@inner_kernel
def _best_cuts(
    word: np.ndarray, keys: Ragged, tokens: np.ndarray, cost: np.ndarray, cut: np.ndarray
) -> None:
    """Cuts the word into a piece for each token, keeping as many of their letters as can be.

    `cut[t, start]` is where the piece of token t ends if it begins at `start`.
    """
    size = len(word)
    for start in range(size + 1):
        cost[len(tokens), start] = 0 if start == size else 1 << 20
    for index in range(len(tokens) - 1, -1, -1):
        for start in range(size + 1 if index else 1):
            shared = _shared_length(word, start, keys, tokens[index] // ROLES)
            cost[index, start] = 1 << 30
            for end in range(start if index < len(tokens) - 1 else size, size + 1):
                kept = min(shared, end - start)
                # Ties go to cuts that leave each morpheme a first letter, and then to those that
                # keep a doubled letter whole: mudd-i-ness.
                is_doubled = 0 < kept == end - start - 1 and word[end - 1] == word[end - 2]
                total = cost[index + 1, end] - 4 * kept + 2 * (kept == 0) - is_doubled
                if total < cost[index, start]:
                    cost[index, start], cut[index, start] = total, end


@kernel
def _align_all(words: Ragged, keys: Ragged, tokens: Ragged) -> tuple[np.ndarray, np.ndarray]:
    """For each token a hash of its edit (0 for none), and (kept, inserted span, copy code)."""
    hashes = np.zeros(len(tokens.values), np.int64)
    details = np.zeros((len(tokens.values), 4), np.int64)
    most_letters = most_tokens = 0
    for row in range(len(words.offsets) - 1):
        most_letters = max(most_letters, words.offsets[row + 1] - words.offsets[row])
        most_tokens = max(most_tokens, tokens.offsets[row + 1] - tokens.offsets[row])
    cost = np.zeros((most_tokens + 1, most_letters + 1), np.int64)
    cut = np.zeros((most_tokens + 1, most_letters + 1), np.int64)
    for row in range(len(words.offsets) - 1):
        origin, first, last = words.offsets[row], tokens.offsets[row], tokens.offsets[row + 1] - 1
        word = words.values[origin : words.offsets[row + 1]]
        _best_cuts(word, keys, tokens.values[first : last + 1], cost, cut)
        start = 0
        for position in range(first, last + 1):
            form, role = divmod(tokens.values[position], ROLES)
            end = next_start = cut[position - first, start]
            kept = min(_shared_length(word, start, keys, form), end - start)
            start += kept
            while position < last and end > start and is_separator(word[end - 1]):
                end -= 1
            deleted = range(keys.offsets[form] + kept, keys.offsets[form + 1])
            copy = 0
            if end == start + 1 and position < last:
                following = keys.values[keys.offsets[tokens.values[position + 1] // ROLES]]
                if role == PREFIX and word[start] == following:
                    copy = COPY_NEXT
                elif kept and not len(deleted) and word[start] == word[start - 1]:
                    copy = COPY_PREVIOUS
            if len(deleted) or end > start:
                key = mix(SEED, len(deleted))
                for index in deleted:
                    key = mix(key, keys.values[index])
                for index in range(start, end):
                    key = mix(key, copy if copy else word[index])
                hashes[position] = key
                details[position, 0], details[position, 3] = kept, copy
                details[position, 1], details[position, 2] = origin + start, origin + end
            start = next_start
    return hashes, details
