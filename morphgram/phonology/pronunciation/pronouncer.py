"""Pronounces any word: by look-up, else from its known parts and its letters."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, compress
from typing import Any

import numpy as np

from corpora_tools.errors import InputError
from corpora_tools.records import Entry
from corpora_tools.trees import ROOT, collect_leaves, leaves
from morphgram.arrays.ragged import Ragged, pack_text, row_offsets
from morphgram.arrays.symbols import code_points, index_of
from morphgram.phonology.pronunciation.graphones import MAX_WIDTH, align
from morphgram.phonology.pronunciation.letter_to_sound import NO_HINT, LetterToSound
from morphgram.phonology.pronunciation.phones import FIRST_CODE, Phones, encode
from morphgram.phonology.pronunciation.syllabifier import Syllabifier

# The longest run of morphemes that is looked up as a part of a word.
_MAX_PART = 5
# Affixes may respell this many letters at the end of a part: able+ity, happy+ness.
_RESPELLED = 2
_SHIFTING_SHARE = 0.25
# How R, pandas and people mark an empty cell. In lower case, "na" and "nan" are syllables.
_MISSING = frozenset([None, "", "NA", "N/A", "#N/A", "NaN", "NULL", "None", "-", "?"])


def is_pronounced(entry: Entry) -> bool:
    return entry.pronunciation not in _MISSING


class Pronouncer:
    """A pronouncing dictionary, with the rules of spelling and syllables that it implies.

    A novel word is read by letter-to-sound, which is drawn to the sounds that each letter has in
    the longest known parts of the word. So a stem keeps its pronunciation, unless an affix such as
    -ity regularly changes it, and the affixes and unknown roots are read in their context.
    """

    def __init__(self, state: dict[str, Any]) -> None:
        self.state = state
        self.phones = Phones(state["phones"])

    @classmethod
    def learn(
        cls, entries: Sequence[Entry], dictionary: Sequence[Entry] = ()
    ) -> tuple[Pronouncer, list[list[str]]]:
        """A pronouncer, and the syllables of each entry: its own, or else predicted ones.

        If no entry has a pronunciation, those of the `dictionary` must serve. The two are never
        mixed, since their transcriptions may differ.
        """
        given = list(filter(is_pronounced, entries)) or list(filter(is_pronounced, dictionary))
        inventory, coded = encode([entry.pronunciation or "" for entry in given])
        phones = Phones(inventory)
        divisions, onsets = Syllabifier.count(phones, coded)
        if not divisions:
            coded = Syllabifier(phones, {}, onsets).divide("\n".join(coded)).split("\n")

        # Of homographs, the most frequent speaks for the spelling.
        lexicon: dict[str, str] = {}
        parts: dict[str, str] = {}
        for index in sorted(range(len(given)), key=lambda i: -(given[i].frequency or 0)):
            entry = given[index]
            if not coded[index]:
                raise InputError(f"{entry.word!r} has no segments", entry.source, entry.line)
            lexicon.setdefault(entry.word.lower(), coded[index])
            parts.setdefault("+".join(leaves(entry.node)).lower(), entry.word.lower())
        words, sounds = list(lexicon), [sound.replace(".", "") for sound in lexicon.values()]
        pronouncer = cls(
            {
                "phones": inventory,
                "lexicon": lexicon,
                "phones_per_letter": align(pack_text(words), _unstressed(sounds, phones)),
                "complex_words": {part: word for part, word in parts.items() if part != word},
                "affixes": _usual_affixes(given),
                "stress_shifting": _stress_shifting(given, coded, phones),
                "divisions": divisions,
                "onsets": onsets,
            }
        )
        others = [entry for entry in entries if not is_pronounced(entry)]
        predicted = iter(
            pronouncer.syllables([e.word.lower() for e in others], [leaves(e.node) for e in others])
        )
        own = map(pronouncer._syllables, coded)
        return pronouncer, [next(own if is_pronounced(e) else predicted) for e in entries]

    def syllables(
        self, spellings: Sequence[str], morphemes: Sequence[Sequence[str]]
    ) -> list[list[str]]:
        """The syllables of lower-case words, solid and without stress: ["ti", "tʃɚ"]."""
        return list(map(self._syllables, self._coded(spellings, morphemes)))

    def look_up(self, spelling: str) -> list[str] | None:
        """The `syllables` of one word, if the dictionary has it."""
        coded = self.state["lexicon"].get(spelling)
        return None if coded is None else self._syllables(coded)

    def pronounce(self, spellings: Sequence[str], morphemes: Sequence[Sequence[str]]) -> list[str]:
        """The pronunciations of lower-case words, as a treebank writes them: "ˈ t i . tʃ ɚ"."""
        return list(map(self.phones.written, self._coded(spellings, morphemes)))

    def _coded(self, spellings: Sequence[str], morphemes: Sequence[Sequence[str]]) -> list[str]:
        coded = list(map(self.state["lexicon"].get, spellings))
        novel = [index for index, sound in enumerate(coded) if sound is None]
        if novel:
            words = [self._plain_letters(spellings[index]) for index in novel]
            hints = self._hints(words, [morphemes[index] for index in novel])
            sounds = self._syllabifier.divide(self._reader.pronounce(words, *hints))
            for index, sound in zip(novel, sounds.split("\n"), strict=True):
                coded[index] = sound or chr(FIRST_CODE)
        return coded

    def check(self) -> None:
        lexicon, widths = self.state["lexicon"], self.state["phones_per_letter"]
        if widths.dtype != np.uint8 or widths.shape != (len("".join(lexicon)),):
            raise ValueError("the alignment does not fit the words")
        codes = code_points("".join([*lexicon.values(), *self.state["divisions"]]).replace(".", ""))
        if codes.min() < FIRST_CODE or codes.max() >= FIRST_CODE + len(self.phones.by_code):
            raise ValueError("a phone is out of range")
        if widths.max() > MAX_WIDTH or not all(self.state["phones"]) or not self.phones.vowels:
            raise ValueError("not phones")
        # Joining raises TypeError on anything but text.
        lists = [self.state[name] for name in ("onsets", "affixes", "stress_shifting")]
        "".join(chain(*lists, *self.state["complex_words"].items()))
        if not all(len(gap) > 1 and count > 0 for gap, count in self.state["divisions"].items()):
            raise ValueError("not divisions")

    def _syllables(self, coded: str) -> list[str]:
        return list(map(self.phones.solid, coded.split(".")))

    @cached_property
    def _syllabifier(self) -> Syllabifier:
        return Syllabifier(self.phones, self.state["divisions"], self.state["onsets"])

    @cached_property
    def _aligned(self) -> tuple[list[str], list[str], np.ndarray]:
        """The words whose letters account for their phones, with those phones and their shares."""
        words, widths = list(self.state["lexicon"]), self.state["phones_per_letter"]
        sounds = "\n".join(self.state["lexicon"].values()).replace(".", "").split("\n")
        offsets = row_offsets(words)
        explained = np.diff(np.append(0, widths.cumsum(dtype=np.int64))[offsets])
        fits = explained == np.diff(row_offsets(sounds))
        kept = widths[fits.repeat(np.diff(offsets))]
        return list(compress(words, fits)), list(compress(sounds, fits)), kept

    @cached_property
    def _reader(self) -> LetterToSound:
        return LetterToSound(*self._aligned, self.phones)

    @cached_property
    def _parts(self) -> dict[str, int]:
        """Runs of morphemes that are words, with their places among the aligned words."""
        places = index_of(self._aligned[0])
        complex_words = self.state["complex_words"].items()
        places |= {part: places[word] for part, word in complex_words if word in places}
        for affix in self.state["affixes"]:  # -age does not sound like age
            places.pop(affix, None)
        return places

    def _plain_letters(self, word: str) -> str:
        """Drops the accents from letters that no known word has."""
        known = self._reader.alphabet.characters
        if word.isascii():
            return word
        return "".join(c if c in known else unicodedata.normalize("NFD", c)[0] for c in word)

    def _hints(
        self, words: Sequence[str], morphemes: Sequence[Sequence[str]]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The graphone of each letter in a known part of its word, and whose stress is moved."""
        known, reader = self._aligned[0], self._reader
        shifting = frozenset(self.state["stress_shifting"])
        copies, shifted, start = [], [], 0
        for word, sequence in zip(words, morphemes, strict=True):
            cursor = covered = 0
            for place, stop in self._known_parts(sequence):
                part, covered = known[place], stop
                for length in range(len(part), max(len(part) - _RESPELLED, 2) - 1, -1):
                    if (at := word.find(part[:length], cursor)) >= 0:
                        copies.append((start + at, place, length))
                        cursor = at + length
                        break
            start += len(word)
            shifted.append(not shifting.isdisjoint(sequence[covered:]))
        hints = np.full(start, NO_HINT)
        if copies:
            targets, places, lengths = np.array(copies).T
            steps = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
            sources = reader.offsets[places].repeat(lengths) + steps
            hints[targets.repeat(lengths) + steps] = reader.graphones[sources]
        return hints, np.array(shifted)

    def _known_parts(self, morphemes: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The longest known run of morphemes at each point, from the left, and where it stops."""
        parts, start = self._parts, 0
        while start < len(morphemes):
            for stop in range(min(len(morphemes), start + _MAX_PART), start, -1):
                place = parts.get("+".join(morphemes[start:stop]).lower())
                if place is not None:
                    yield place, stop
                    break
            start = stop


def _unstressed(sounds: Sequence[str], phones: Phones) -> Ragged:
    plain = np.unique(phones.unstressed("".join(phones.by_code)), return_inverse=True)[1]
    codes, offsets = pack_text(sounds)
    return Ragged(plain[codes - FIRST_CODE].astype(np.int32), offsets)


def _stress_shifting(entries: Sequence[Entry], coded: Sequence[str], phones: Phones) -> list[str]:
    """The suffixes that often put the main stress on another syllable than their base has it on."""
    stressed = dict(
        zip((entry.node for entry in entries), map(phones.stressed, coded), strict=True)
    )
    uses: Counter[str] = Counter()
    shifts: Counter[str] = Counter()
    for node, syllable in stressed.items():
        if len(node) == 3 and isinstance(node[2], str) and node[1] in stressed:
            uses[node[2]] += 1
            shifts[node[2]] += syllable != stressed[node[1]]
    return sorted(suffix for suffix in uses if shifts[suffix] > _SHIFTING_SHARE * uses[suffix])


def _usual_affixes(entries: Sequence[Entry]) -> list[str]:
    """The forms that are affixes more often than roots."""
    forms: list[str] = []
    roles: list[int] = []
    for entry in entries:
        collect_leaves(entry.node, forms, roles)
    balance: Counter[str] = Counter()
    for form, role in zip(forms, roles, strict=True):
        balance[form] += -1 if role == ROOT else 1
    return sorted(form.lower() for form, surplus in balance.items() if surplus > 0)
