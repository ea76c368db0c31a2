"""Letter-to-sound by a joint n-gram model of graphones, each a letter with its phones.

Words are read from the end, where the suffixes that place the stress are.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from morphgram.arrays.kernels import inner_kernel, kernel
from morphgram.arrays.ragged import Ragged
from morphgram.arrays.symbols import CharacterSet, characters_in, code_points, lower_bound
from morphgram.phonology.pronunciation.kneser_ney import Trie, kneser_ney, ranked
from morphgram.phonology.pronunciation.phones import FIRST_CODE, Phones

NO_HINT = -1

_BEAM, _BEAM_DEPTH = 12, 8.0
# What a graphone gains, in nats, by agreeing with a known part of the word, or all but its stress.
# The second row is for a part before an affix that moves the stress.
_GAINS = np.array([[3.0, 2.0], [1.0, 1.0]])


class LetterToSound:
    def __init__(
        self, words: Sequence[str], sounds: Sequence[str], widths: np.ndarray, phones: Phones
    ) -> None:
        """`sounds` are the words' coded phones, and `widths` says how many each letter has."""
        self.alphabet = CharacterSet(characters_in(words))
        letters, self.offsets = self.alphabet.number(words)
        text = "".join(sounds)
        starts = np.cumsum(widths, dtype=np.int64) - widths
        codes = np.append(code_points(text) - FIRST_CODE + 1, 0)
        keys = letters.astype(np.int64)
        for place in range(widths.max(initial=0)):
            code = np.where(place < widths, codes.take(starts + place, mode="clip"), 0)
            keys = ranked(keys * (len(phones.by_code) + 1) + code)[1]
        examples, self.graphones = ranked(keys)

        # Two more graphones come last: any unknown letter, and the edge of the word.
        spans = zip(starts[examples].tolist(), widths[examples].tolist(), strict=True)
        self.sounds = [text[start : start + width] for start, width in spans] + [chr(FIRST_CODE)]
        of_letter = np.append(letters[examples], self.alphabet.unknown)
        first_graphone = np.searchsorted(of_letter, np.arange(self.alphabet.unknown + 2))
        plain: dict[tuple[str, ...], int] = {}
        unstressed = np.array(
            [plain.setdefault(phones.unstressed(s), len(plain)) for s in self.sounds]
        )
        primaries = np.array([phones.primaries(sound) for sound in self.sounds])
        # An n-gram cannot see that a word has one main stress, so their number is modelled apart.
        per_word = np.diff(np.append(0, primaries[self.graphones].cumsum())[self.offsets])
        by_stresses = np.log(np.bincount(per_word.clip(max=2), minlength=3) + 0.1) * 2
        trie = kneser_ney(Ragged(self.graphones, self.offsets), len(self.sounds))
        self._arrays = trie, first_graphone, unstressed, primaries, by_stresses - by_stresses.max()

    def pronounce(self, words: Sequence[str], hints: np.ndarray, shifted: np.ndarray) -> str:
        """Coded phones, a word a line.

        `hints` has a graphone, or NO_HINT, for each letter. `shifted` says for each word whether an
        affix moves its stress, and so weakens the hints.
        """
        letters, offsets = self.alphabet.number(words)
        best = _decode(letters, offsets, hints, _GAINS[shifted.astype(int)], *self._arrays)
        sounds = [*self.sounds, "\n"]
        return "".join(map(sounds.__getitem__, np.insert(best, offsets[1:-1], -1).tolist()))


@inner_kernel
def _keep(beam: np.ndarray, scores: np.ndarray, held: Any, score: float, path: Any) -> int:
    """Puts a path in the beam, in place of a worse one with the same future or of the worst."""
    place = held
    for other in range(held):
        if beam[other, 0] == path[0] and beam[other, 1] == path[1]:
            place = other
            break
    if place == _BEAM:
        place = 0
        for other in range(held):
            if scores[other] < scores[place]:
                place = other
    if place == held or score > scores[place]:
        scores[place] = score
        for field in range(4):
            beam[place, field] = path[field]
    return max(held, place + 1)


@kernel
def _decode(
    letters: np.ndarray,
    offsets: np.ndarray,
    hints: np.ndarray,
    gains: np.ndarray,
    trie: Trie,
    first_graphone: np.ndarray,
    unstressed: np.ndarray,
    primaries: np.ndarray,
    by_stresses: np.ndarray,
) -> np.ndarray:
    """Beam search. A path is its context, its main stresses, its last graphone and its past."""
    graphones, first_child, logprobs, backoff, shorter = trie
    edge, longest = len(unstressed), 0
    for word in range(len(offsets) - 1):
        longest = max(longest, offsets[word + 1] - offsets[word])
    beams, scores = np.zeros((longest + 2, _BEAM, 4), np.int64), np.zeros((longest + 2, _BEAM))
    beams[0, 0, 0] = edge + 1
    tried, attempt = np.zeros(edge + 1, np.int64), 0
    best = np.empty(len(letters), np.int64)
    for word in range(len(offsets) - 1):
        length, held, top = offsets[word + 1] - offsets[word], 1, 0.0
        for step in range(length + 1):
            low, high, hint = edge, edge + 1, NO_HINT
            if step < length:
                at = offsets[word + 1] - 1 - step
                low, high = first_graphone[letters[at]], first_graphone[letters[at] + 1]
                hint = hints[at]
            most = 0.0 if hint == NO_HINT else gains[word, 0]
            previous, floor, held, top = held, top - _BEAM_DEPTH, 0, -np.inf
            beam, beam_scores = beams[step + 1], scores[step + 1]
            for past in range(previous):
                context, had, base = beams[step, past, 0], beams[step, past, 1], scores[step, past]
                if base < floor:
                    continue
                attempt += 1
                while base + most >= top - _BEAM_DEPTH:
                    stop = first_child[context + 1]
                    for node in range(
                        lower_bound(graphones, first_child[context], stop, low), stop
                    ):
                        graphone = np.int64(graphones[node])
                        if graphone >= high:
                            break
                        if tried[graphone] == attempt:
                            continue
                        tried[graphone] = attempt
                        score, stresses, future = base + logprobs[node], had, np.int64(node)
                        if graphone == edge:
                            score += by_stresses[0] if had == 0 else by_stresses[1]
                            stresses, future = 0, np.int64(0)
                        elif primaries[graphone]:
                            stresses = min(2, had + primaries[graphone])
                            if stresses == 2 and had < 2:  # known early, so paid early
                                score += by_stresses[2] - by_stresses[1]
                        if graphone == hint:
                            score += gains[word, 0]
                        elif hint != NO_HINT and unstressed[graphone] == unstressed[hint]:
                            score += gains[word, 1]
                        if score < top - _BEAM_DEPTH:
                            continue
                        while future and first_child[future] == first_child[future + 1]:
                            future = shorter[future]
                        top = max(top, score)
                        path = (future, stresses, graphone, np.int64(past))
                        held = _keep(beam, beam_scores, np.int64(held), score, path)
                    if context == 0:
                        break
                    base, context = base + backoff[context], shorter[context]
        past = beams[length + 1, 0, 3]
        for step in range(length, 0, -1):
            best[offsets[word + 1] - step], past = beams[step, past, 2], beams[step, past, 3]
    return best
