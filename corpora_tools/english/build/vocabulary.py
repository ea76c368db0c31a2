"""Chooses the lemmas of the English treebank and their categories."""

import re
from dataclasses import dataclass

from corpora_tools.english.build import reviewed
from corpora_tools.english.build.sources import Sources
from corpora_tools.english.build.spelling import attach

_SPELLING = re.compile("((self|ex|vice|non|anti|co|quasi|semi|pseudo|post|pro|pre)-)?[a-z]+")
_ROMAN_NUMERAL = re.compile("c{0,3}(xc|xl|l?x{0,3})(ix|iv|v?i{0,3})|[lxvi]*xx[lxvi]*")


@dataclass
class Vocabulary:
    # Word -> category -> its estimated share of the word's uses.
    shares: dict[str, dict[str, float]]
    # Categories that a source lists but that are too rare to be entries.
    marginal: dict[str, set[str]]
    # Words whose shares rest on enough data to tell a conversion from its source.
    well_counted: set[str]


def _suffixed_rate(sources: Sources, word: str, suffix: str) -> float:
    return max(sources.per_million(form) for form in attach(word, suffix))


def _is_word(sources: Sources, word: str) -> bool:
    """Whether a spelling is a word that readers know, if it is short enough to turn up anywhere."""
    if word in reviewed.NOT_LEMMAS or not _SPELLING.fullmatch(word):
        return False
    if len(word) < 3 or not re.search("[aeiouy]", word) or _ROMAN_NUMERAL.fullmatch(word):
        return word in reviewed.SHORT_WORDS
    if len(word) > 4 or word in reviewed.SHORT_WORDS:
        return True
    in_paradigms = any((word, category) in sources.paradigms for category in "NVAB")
    counted = any(sources.wordnet.counts[word, category] for category in "NVAB")
    if len(word) == 3:
        return (in_paradigms or counted) and sources.per_million(word) >= 1
    return sources.per_million(word) >= (0.1 if in_paradigms or counted else 1)


def _inflected_forms(sources: Sources) -> set[tuple[str, str]]:
    """Plurals and comparatives, some of which WordNet lists as lemmas (arms, bigger)."""
    forms = set()
    for (word, category), slots in sources.paradigms.items():
        if category in "NA" and sources.wordnet.senses[word, category] and len(word) > 2:
            for form in {form for slot in slots for form in slot} - {word} - reviewed.NOT_IRREGULAR:
                if sources.per_million(form) < 20 * sources.per_million(word):
                    forms |= {(form, c) for c in ("AB" if category == "A" else "N")}
    return forms - reviewed.ADDED


def _is_marginal(sources: Sources, word: str, category: str, counts: dict[str, int]) -> bool:
    count, total, rate = counts[category], sum(counts.values()), sources.per_million(word)
    if count >= 2 and count >= (0.1 if category == "B" else 0.04) * total:
        return False
    if category == "V":
        # Only a verb has these forms, so they count its uses where the sense counts are sparse.
        past, gerund = (_suffixed_rate(sources, word, suffix) for suffix in ("ed", "ing"))
        return count < 0.2 * total + 1 and (past < rate / 400 or past + gerund < rate / 150)
    if category == "N" and "V" not in counts:
        return count <= 0.2 * total and _suffixed_rate(sources, word, "s") <= rate / 60
    if category == "B":
        return count < 0.5 * total or (not total and not word.endswith(("ly", "wise", "ward")))
    if total >= 12:
        return count < 0.04 * total or (category == "A" and count < 2)
    return not count and total > 1 and (word, category) not in sources.paradigms


def _shares(sources: Sources, word: str, counts: dict[str, int]) -> dict[str, float]:
    """Sense counts, smoothed towards the number of senses and the use of the verb's own forms."""
    prior = {c: sources.wordnet.senses[word, c] + 1.0 for c in counts}
    prior = {c: weight / sum(prior.values()) for c, weight in prior.items()}
    rate = sources.per_million(word)
    if "V" in counts and len(counts) > 1 and rate:
        verbal = sum(_suffixed_rate(sources, word, suffix) for suffix in ("ed", "ing"))
        verb_share = min(0.9, max(0.01, 1.6 * verbal / (verbal + 1.3 * rate)))
        prior = {c: (1 - verb_share) * p / (1 - prior["V"]) for c, p in prior.items()}
        prior["V"] = verb_share
    total = sum(counts.values()) + 5
    return {c: (count + 5 * prior[c]) / total for c, count in counts.items()}


def choose_vocabulary(sources: Sources) -> Vocabulary:
    wordnet = sources.wordnet
    listed = set(wordnet.senses)
    common = {word for word, _ in listed}
    listed |= {(w, "A") for w in wordnet.proper_adjectives - common if sources.per_million(w) > 2}
    # lemminflect has words that WordNet is too old for, and also abbreviations and foreign words.
    known = common | wordnet.names
    for word, category in sources.paradigms:
        if word not in known and len(word) > 4 and sources.per_million(word) > 0.05:
            suffixes = {"V": ("ed", "ing"), "N": ("s",)}.get(category, ())
            if all(_suffixed_rate(sources, word, suffix) for suffix in suffixes):
                listed.add((word, category))
    listed = (listed - _inflected_forms(sources) - reviewed.REMOVED) | reviewed.ADDED
    categories: dict[str, dict[str, int]] = {}
    for word, category in sorted(listed):
        if (word, category) in reviewed.ADDED or _is_word(sources, word):
            categories.setdefault(word, {})[category] = wordnet.counts[word, category]

    vocabulary = Vocabulary({}, {}, set())
    for word, counts in categories.items():
        shares = _shares(sources, word, counts)
        main = max(shares, key=shares.__getitem__)
        marginal = {
            category
            for category in counts
            if category != main
            and (word, category) not in reviewed.ADDED
            and _is_marginal(sources, word, category, counts)
        }
        vocabulary.shares[word] = {c: share for c, share in shares.items() if c not in marginal}
        vocabulary.marginal[word] = marginal
        if sum(counts.values()) >= 10 or sources.per_million(word) >= 1:
            vocabulary.well_counted.add(word)
    return vocabulary
