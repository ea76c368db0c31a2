"""Puts the English lemmas together: listed words with their trees, and newer derivatives."""

from corpora_tools.english.build import reviewed
from corpora_tools.english.build.derivation import Analyser, Analysis
from corpora_tools.english.build.sources import Lemma, Sources
from corpora_tools.english.build.vocabulary import Vocabulary
from corpora_tools.trees import leaves

# Affixes that still make words. Their Wiktionary derivatives are added if wordfreq has them.
_PRODUCTIVE = reviewed.words("productive-affixes")


def _is_surname(sources: Sources, word: str, affix: str) -> bool:
    """Hiller and Cleary are not words that inflect, whatever their etymology."""
    if affix == "-er":
        return sources.per_million(word + "s") < sources.per_million(word) / 8
    derivatives = (word[:-1] + ending for ending in ("ier", "iest", "iness"))
    listed = (word, "A") in sources.paradigms
    return affix == "-y" and not listed and not any(map(sources.per_million, derivatives))


def _add_derivatives(sources: Sources, vocabulary: Vocabulary, analyser: Analyser) -> None:
    inflected = {f for slots in sources.paradigms.values() for slot in slots for f in slot}
    inflected -= {word for word, _ in sources.paradigms}
    taken = inflected | sources.wordnet.names | {word for word, _ in sources.wordnet.senses}
    # Shorter words first, since they may be the bases of longer ones.
    for word in sorted(sources.derivations, key=lambda word: (len(word), word)):
        if len(word) < 6 or word not in sources.rates or word in taken or word in vocabulary.shares:
            continue
        if word in reviewed.NOT_LEMMAS or not (word.isascii() and word.isalpha()):
            continue
        found = [
            analysis
            for category in "NVAB"
            if (analysis := analyser.derive(word, category))
            and analysis.step
            and analysis.step[0] in _PRODUCTIVE
            and analysis.step[1] in sources.derivations[word]
            and len(analysis.step[1]) > 3
            and sources.per_million(analysis.step[1]) > sources.per_million(word)
            and not _is_surname(sources, word, analysis.step[0])
        ]
        if found:
            vocabulary.shares[word] = {min(found, key=lambda a: a.cost).node[0]: 1.0}


def analyse_lemmas(sources: Sources, vocabulary: Vocabulary) -> dict[Lemma, Analysis]:
    """The tree of every lemma, in order. `vocabulary` gains the derivatives that WordNet lacks."""
    _add_derivatives(sources, vocabulary, Analyser(sources, vocabulary))
    analyser = Analyser(sources, vocabulary)
    lemmas = {}
    for word, shares in sorted(vocabulary.shares.items()):
        for category in shares:
            analysis = analyser.analyse(word, category)
            # A root that no corpus has seen is an obscure name for a plant, a drug or the like.
            if word in sources.rates or len(leaves(analysis.node)) > 1:
                lemmas[word, category] = analysis
    return lemmas
