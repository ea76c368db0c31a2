"""What the sources say for a proposed derivation or compound, and how much it takes."""

from corpora_tools.english.build import reviewed
from corpora_tools.english.build.affixes import DOUBTFUL_STEPS, LATIN_PREFIXES, Affix, Evidence
from corpora_tools.english.build.sources import Sources
from corpora_tools.english.build.spelling import attach


def defines(sources: Sources, word: str, category: str, other: str) -> bool:
    """Whether `other` is in the definitions, synonyms or hypernyms of `word`."""
    description = sources.wordnet.described_by.get((word, category), ())
    return other in description or any(
        form in description for suffix in ("s", "ed", "ing") for form in attach(other, suffix)
    )


def support(
    sources: Sources, word: str, category: str, base: str, base_category: str
) -> tuple[Evidence, float]:
    """The kind of evidence for a step, and its weight."""
    links = sources.wordnet.links.get((word, category), ())
    linked = (base, base_category) in links
    related = (
        any((base, other) in links for other in "NVAB")
        or (base not in reviewed.FUNCTION_WORDS and defines(sources, word, category, base))
        or defines(sources, base, base_category, word)
    )
    listed = base in sources.derivations.get(word, ())
    evidence = Evidence.MEANING if related else Evidence(listed)
    return evidence, 1.5 * linked + related + 1.5 * listed


def needed(
    sources: Sources, word: str, affix: Affix, rank: int, base: str, allomorphic: bool
) -> Evidence:
    """Short bases, rare bases of common words and odd spellings often fit by accident."""
    rate, base_rate = sources.per_million(word), sources.per_million(base)
    if "-" in word or word in reviewed.TRANSPARENT:
        return Evidence.SPELLING
    if rate > 3 and rate > 10 * base_rate and affix.form not in ("ly", "ness", "ed", "ing"):
        return Evidence.MEANING
    if (affix.name, *affix.selects[rank]) in DOUBTFUL_STEPS:
        return Evidence.MEANING
    if affix.form in LATIN_PREFIXES and rate > 1 and len(base) < 6:
        return Evidence.MEANING
    unusual = rank and not affix.is_prefix and affix.form not in ("ing", "ful")
    if unusual or allomorphic or len(base) < 4 or (rate > 1 and rate > 10 * base_rate):
        return max(affix.needs, Evidence.LISTED)
    return affix.needs


def compound_support(
    sources: Sources,
    word: str,
    category: str,
    left: str,
    right: str,
    linking: bool,
    listed: set[tuple[str, str]],
) -> float:
    """The weight of the evidence for a compound, which is 0 if there is too little."""
    defining = sum(
        part not in reviewed.FUNCTION_WORDS and defines(sources, word, category, part)
        for part in (left, right)
    )
    if (left, right) in listed or (linking and (left + "s", right) in listed):
        return 2 + defining
    shortest = min(len(left), len(right))
    rarest = min(sources.per_million(left), sources.per_million(right))
    if defining == 2 or (defining and rarest > (1 if shortest > 3 else 15) and shortest > 2):
        return defining
    if linking or category == "V":
        return 0
    has_particle = not reviewed.FREE_PARTICLES.isdisjoint((left, right))
    is_long = shortest > 3 or (has_particle and len(word) - shortest > 3)
    return 0.5 if is_long and rarest > 5 else 0
