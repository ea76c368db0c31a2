"""The novel words that each structure can make, and a count of those that each constraint bars."""

from __future__ import annotations

import fnmatch
import logging
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import morphgram.stimuli.english as english
from corpora_tools.errors import OptionError
from corpora_tools.shipped import GRAMMARS
from corpora_tools.trees import Node, leaves
from morphgram.stimuli.lexicon import Stem, StimulusStock, solid
from morphgram.stimuli.templates import Shape, Template

log = logging.getLogger(__name__)

NO_LANGUAGE = "none"
# The constraints that give way if words run out.
_OBSCURE, _DOUBTFUL = "in the largest dictionaries", "stem doubtful"

# A respelling that is rarer than this beside the word, such as advertize, is not the American one.
_VARIANT_SHARE = 0.2


class Candidate(NamedTuple):
    word: str
    node: Node
    stem: Stem
    template: Template
    # The same for two spellings of one root: honor, honour.
    root_key: str
    caveat: str = ""


@dataclass
class Pool:
    template: Template
    stems: int
    candidates: list[Candidate]
    barred: Counter[str]
    # The words that have a caveat.
    reserve: list[Candidate] = field(default_factory=list)

    def widened(self, spare: list[Candidate]) -> Pool:
        barred = self.barred - Counter(word.caveat for word in spare)
        return Pool(self.template, self.stems, self.candidates + spare, barred)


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
        self.is_english = language == "en"
        self.dictionary = english.listed("dictionary") if self.is_english else set()
        self.obscure = english.listed("obscure") if self.is_english else set()
        self.doubtful = set(built_in("not-stems")) if self.is_english else set()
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
            "attested in wordfreq": lambda c: self._is_listed(c.word, self.in_use),
            "in a dictionary": lambda c: self._is_listed(c.word, self.dictionary),
            "in the list to exclude": lambda c: self._is_in(c.word, self.excluded),
            "on the blocklist": self._is_blocked,
            "would need a hyphen": self._needs_hyphen,
            "spelled in the British way": self._is_british,
            "spelling uncertain": lambda c: len(steps) == 1 and not self._is_well_spelled(c),
            "well-formed on another reading of the stem": lambda c: any(
                entry.node[0] in rescuers - {shape.category}
                for entry in self.lexicon.by_spelling[solid(c.stem.entry.word)]
            ),
            "spelled like another candidate": lambda c: self._standard(c.word) in self._made,
            _OBSCURE: lambda c: self._is_listed(c.word, self.obscure),
            _DOUBTFUL: lambda c: c.stem.entry.word in self.doubtful,
        }
        rare = f"stem frequency below {self.min_stem_frequency:g}"
        pool = Pool(template, len(stems), [], +Counter({rare: len(stems) - len(frequent)}))
        for stem, (word, node) in zip(frequent, words, strict=True):
            candidate = Candidate(word, node, stem, template, self._standard(stem.root))
            if reason := next((name for name, bars in tests.items() if bars(candidate)), None):
                pool.barred[reason] += 1
                if reason in (_OBSCURE, _DOUBTFUL):
                    pool.reserve.append(candidate._replace(caveat=reason))
            else:
                pool.candidates.append(candidate)
                self._made.add(self._standard(word))
        return pool

    def real_words(self, template: Template) -> list[Candidate]:
        """The lexicon's own words of a template that are as frequent as a stem must be."""
        found = []
        for stem in filter(self._is_frequent, self.lexicon.stems.get(template.shape, ())):
            word, node = stem.entry.word, stem.entry.node
            base = Stem(self.lexicon.entry_of(node[1 + isinstance(node[1], str)]), stem.root)
            found.append(Candidate(word, node, base, template, self._standard(stem.root)))
        plain = (each for each in found if each.word.isalpha() and not self._is_blocked(each))
        return [each for each in plain if not self._is_british(each)]

    def _is_british(self, candidate: Candidate) -> bool:
        """Whether the stem or the root has an American spelling that is in real use."""
        forms = (candidate.stem.entry.word, candidate.stem.root) if self.is_english else ()
        return any(
            self.in_use.get(american, 0) > _VARIANT_SHARE * self.in_use.get(solid(form), 0)
            for form in forms
            if (american := self._standard(form)) != solid(form)
        )

    def _is_well_spelled(self, candidate: Candidate) -> bool:
        word, base, step = (
            candidate.word,
            candidate.stem.entry.word,
            candidate.template.shape.steps[-1],
        )
        if self.is_english:
            return english.is_regular(word, base, step)
        return self.lexicon.has_usual_seam(base, word, step)

    def _standard(self, word: str) -> str:
        return english.american(solid(word)) if self.is_english else solid(word)

    def _is_in(self, word: str, words: Collection[str]) -> bool:
        return solid(word) in words or self._standard(word) in words

    def _is_listed(self, word: str, words: Collection[str]) -> bool:
        """A word list may have racialized and lack racialize, which is no novel word even so."""
        forms = {solid(word), self._standard(word)}
        if self.is_english:
            forms |= {
                form.removesuffix(cut) + end for form in forms for cut, end in english.INFLECTIONS
            }
        return any(form in words for form in forms)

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
        """English writes anti-ironic and de-energize so, and a hyphen would mark the item out."""
        outer = candidate.template.shape.steps[-1]
        seam = candidate.word[len(outer.affix) - 1 :][:2]
        return self.is_english and outer.is_prefix and seam in ("aa", "ee", "ii", "oo")

    def _is_blocked(self, candidate: Candidate) -> bool:
        forms = map(solid, (candidate.word, candidate.stem.entry.word, candidate.stem.root))
        return any(f in self._blocked_words or self._blocked_pattern.match(f) for f in forms)


def built_in(name: str) -> list[str]:
    text = GRAMMARS.joinpath("stimuli", f"{name}.txt").read_text("utf-8")
    return [line for line in text.splitlines() if not line.startswith("#")]


def _words_in_use(language: str, lexicon: StimulusStock) -> dict[str, float]:
    if language == NO_LANGUAGE:
        return {}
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
