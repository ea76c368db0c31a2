"""The novel words that each structure can make, and a count of those that each constraint bars."""

from __future__ import annotations

import fnmatch
import logging
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from corpora_tools.errors import OptionError
from corpora_tools.trees import Node, leaves
from morphgram.stimuli.lexicon import Stem, StimulusStock, solid
from morphgram.stimuli.templates import Shape, Template

log = logging.getLogger(__name__)

NO_LANGUAGE = "none"

_INFLECTIONS = [("", "s"), ("", "es"), ("y", "ies"), ("e", "ed"), ("e", "ing")]
# Overshooting (flour, flor) is harmless: at worst it bars a candidate.
_AMERICAN = [
    (re.compile(british), american)
    for british, american in [
        (r"(?<=..)our", "or"),
        (r"(?<=..[iy])s(?=e|ing|ation|abl|abil)", "z"),
        (r"(?<=[bt])re$", "er"),
        (r"(?<=..[aeiou])ll(?=ed|er|or|ing|ous|ist)", "l"),
        (r"(?<=.f|ic|et)ence", "ense"),
        (r"(?<=.)[ao]e(?=..)", "e"),
        ("sceptic", "skeptic"),
    ]
]


class Candidate(NamedTuple):
    word: str
    node: Node
    stem: Stem
    template: Template
    # The same for two spellings of one root: honor, honour.
    root_key: str


@dataclass
class Pool:
    template: Template
    stems: int
    candidates: list[Candidate]
    barred: Counter[str]


class Constraints:
    def __init__(
        self,
        lexicon: StimulusStock,
        min_stem_frequency: float,
        language: str,
        excluded: Collection[str],
        blocklist: Collection[str],
    ) -> None:
        self.lexicon, self.min_stem_frequency, self.language = lexicon, min_stem_frequency, language
        self.in_use = _words_in_use(language, lexicon)
        self.excluded = set(map(solid, excluded))
        patterns = [solid(pattern) for pattern in blocklist]
        self._blocked_words = set(patterns)
        wild = [fnmatch.translate(pattern) for pattern in patterns if "*" in pattern]
        self._blocked_pattern = re.compile("|".join(wild) or "(?!)")
        self._made: set[str] = set()

    def pool(self, template: Template) -> Pool:
        """The candidates of a template. No spelling is offered twice, even by two templates."""
        shape = template.shape.inner
        # The inner part of an ill-formed word may be ill-formed too, and so be no known stem.
        while not template.well_formed and shape.steps and not self._has_stems(shape):
            shape = shape.inner
        known = {stem.entry.word: stem for stem in self.lexicon.stems.get(shape, ())}
        stems = [known[word] for word in sorted(known) if " " not in word]
        frequent = list(filter(self._is_frequent, stems))
        steps = template.shape.steps[len(shape.steps) :]
        words = [(stem.entry.word, stem.entry.node) for stem in frequent]
        for step in steps if words else ():
            words = self.lexicon.attach(words, step)

        rescuers = set() if template.well_formed else self.lexicon.usual_bases(steps[0])
        tests: dict[str, Callable[[Candidate], bool]] = {
            "already in the lexicon": self._in_lexicon,
            "attested in wordfreq": lambda c: self._is_in_use(c.word),
            "in the list to exclude": lambda c: self._is_in(c.word, self.excluded),
            "on the blocklist": self._is_blocked,
            "would need a hyphen": self._needs_hyphen,
            "well-formed on another reading of the stem": lambda c: any(
                entry.node[0] in rescuers - {shape.category}
                for entry in self.lexicon.by_spelling[solid(c.stem.entry.word)]
            ),
            "spelled like another candidate": lambda c: self._standard(c.word) in self._made,
        }
        rare = f"stem frequency below {self.min_stem_frequency:g}"
        pool = Pool(template, len(stems), [], +Counter({rare: len(stems) - len(frequent)}))
        for stem, (word, node) in zip(frequent, words, strict=True):
            candidate = Candidate(word, node, stem, template, self._standard(stem.root))
            if reason := next((name for name, bars in tests.items() if bars(candidate)), None):
                pool.barred[reason] += 1
            else:
                pool.candidates.append(candidate)
                self._made.add(self._standard(word))
        return pool

    def _standard(self, word: str) -> str:
        word = solid(word)
        for british, american in _AMERICAN if self.language == "en" else ():
            word = british.sub(american, word)
        return word

    def _is_in(self, word: str, words: Collection[str]) -> bool:
        return solid(word) in words or self._standard(word) in words

    def _is_in_use(self, word: str) -> bool:
        """A word list may have racialized and lack racialize, which is no novel word even so."""
        forms = {solid(word), self._standard(word)}
        if self.language == "en":
            forms |= {form.removesuffix(cut) + end for form in forms for cut, end in _INFLECTIONS}
        return any(form in self.in_use for form in forms)

    def _has_stems(self, shape: Shape) -> bool:
        return any(map(self._is_frequent, self.lexicon.stems.get(shape, ())))

    def _is_frequent(self, stem: Stem) -> bool:
        return (stem.entry.frequency or 0) >= self.min_stem_frequency

    def _in_lexicon(self, candidate: Candidate) -> bool:
        return (
            self._is_in(candidate.word, self.lexicon.by_spelling)
            or tuple(leaves(candidate.node)) in self.lexicon.analyses
        )

    def _needs_hyphen(self, candidate: Candidate) -> bool:
        """English writes anti-ironic and ultra-active so, and a hyphen would mark the item out."""
        outer = candidate.template.shape.steps[-1]
        seam = candidate.word[len(outer.affix) - 1 :][:2]
        return self.language == "en" and outer.is_prefix and seam in ("aa", "ii")

    def _is_blocked(self, candidate: Candidate) -> bool:
        forms = map(solid, (candidate.word, candidate.stem.entry.word, candidate.stem.root))
        return any(f in self._blocked_words or self._blocked_pattern.match(f) for f in forms)


def _words_in_use(language: str, lexicon: StimulusStock) -> Collection[str]:
    if language == NO_LANGUAGE:
        return ()
    import wordfreq

    if language not in wordfreq.available_languages():
        known = ", ".join(sorted(wordfreq.available_languages()))
        raise OptionError(f"language must be {NO_LANGUAGE} or one of {known}; got {language!r}")
    words = wordfreq.get_frequency_dict(language)
    if sum(word in words for word in lexicon.by_spelling) < len(lexicon.by_spelling) / 4:
        log.warning(
            "Few of the lexicon's words are in wordfreq's list for %r. If it is in another "
            "language, name that with --language, or real words may pass as novel.",
            language,
        )
    return words


def shortage(pools: Sequence[Pool], condition: str, wanted: int, got: int) -> str:
    """Says which constraint left a condition short of words."""
    own = [pool for pool in pools if pool.template.condition == condition]
    barred = sum((pool.barred for pool in own), Counter())
    barred["root already used"] = sum(len(pool.candidates) for pool in own) - got
    stems = sum(pool.stems for pool in own)
    losses = [(reason, count) for reason, count in barred.most_common() if count]
    start = f"only {got} of the {wanted} {condition} words can be made"
    if stems < wanted:
        shapes = ", ".join(dict.fromkeys(str(pool.template.shape.inner) for pool in own))
        cause = f"the lexicon has only {stems} stems of the shape {shapes}"
    else:
        cause = f"of {stems} stems, the most were lost to: {losses[0][0]}"
    return f"{start}: {cause}" + "".join(f"\n  {count} {reason}" for reason, count in losses)
