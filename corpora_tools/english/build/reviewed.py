"""Exceptions to the rules that build the English data, from `grammars/english/build`.

All are model-labelled.
"""

from corpora_tools.shipped import shipped_lines


def lines(name: str) -> list[str]:
    return shipped_lines(f"english/build/{name}.txt")


def words(name: str) -> frozenset[str]:
    return frozenset(" ".join(lines(name)).split())


def _lemmas(name: str) -> frozenset[tuple[str, str]]:
    """Reads "walk/NV" as the noun and the verb."""
    items = [item.split("/") for item in words(name)]
    return frozenset((word, category) for word, categories in items for category in categories)


def _table(name: str) -> dict[str, list[str]]:
    rows = [line.split() for line in lines(name)]
    return {row[0]: row[1:] for row in rows}


PARTICLES = words("particles")

# Those that make compounds so freely that the spelling is enough: knockout, downturn.
FREE_PARTICLES = words("free-particles")

# Their tokens are mostly those of closed classes, which have no entries.
CLOSED_CLASS = words("closed-class")
# Definitions use these whatever they define.
FUNCTION_WORDS = CLOSED_CLASS | PARTICLES - {"back", "round"} | {"being"}

SHORT_WORDS = words("short-words")

# Affixes, abbreviations and function words that a source lists as words of an open class.
NOT_LEMMAS = words("not-lemmas")

ADDED = _lemmas("added")

REMOVED = _lemmas("removed")

# Words that only look complex, or whose parts no longer show in their meaning. Found by reading the
# commonest split words, and then the splits of rarer words that rest on weak evidence.
UNSPLIT = words("unsplit")
UNSPLIT_LEMMAS = _lemmas("unsplit-lemmas")

# Transparent words that the sources do not relate to their bases: here the spelling is enough.
TRANSPARENT = words("transparent")

# Word, category and parts, where the rules find a wrong tree or none.
ANALYSES = _table("analyses")

# Words that are affixes, or accidents, in these places of a compound.
NOT_HEADS = words("not-heads")
NOT_MODIFIERS = words("not-modifiers")

VERB_PREFIXES = words("verb-prefixes")

# Past, participle, gerund and third person, where lemminflect's are missing or wrong.
PARADIGMS = {
    verb: [slot.split("/") for slot in slots] for verb, slots in _table("paradigms").items()
}
# No irregular forms: they are archaic, attested only as other words, or mere variant spellings.
NOT_IRREGULAR = words("not-irregular")
REGULAR_IN_SOUND = ("paid", "laid")

# ARPAbet, where the dictionary's variants do not tell which is which.
SOUNDS = _table("sounds")
