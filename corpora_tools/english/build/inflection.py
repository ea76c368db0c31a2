"""The inflected forms of the English lemmas, and each one's share of its spelling's tokens."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from corpora_tools.english.build import reviewed
from corpora_tools.english.build.sources import Lemma, Sources
from corpora_tools.english.build.spelling import attach
from corpora_tools.english.build.vocabulary import Vocabulary

# Category -> its slots in lemminflect's order, with their regular suffixes.
_SLOTS = {
    "N": [("NNS", "s")],
    "V": [("VBD", "ed"), ("VBN", "ed"), ("VBG", "ing"), ("VBZ", "s")],
    "A": [("JJR", "er"), ("JJS", "est")],
    "B": [],
}
# Rough shares of a lemma's tokens, used only to divide a spelling among its homographs.
_SLOT_SHARES = {
    **{"N": 0.75, "NNS": 0.25, "A": 0.95, "JJR": 0.03, "JJS": 0.02, "B": 1.0},
    **{"V": 0.35, "VBD": 0.35, "VBN": 0.15, "VBG": 0.15, "VBZ": 0.08},
}
# Per million words. Rarer strings in wordfreq are often misspellings.
_LEAST_RATE = 0.02
_LEAST_POSSESSIVE_RATE = 0.3
# The tokens of "can" and "will" are nearly all those of function words, which have no entry.
_OPEN_CLASS_SHARE = 0.01


class Form(NamedTuple):
    word: str
    category: str
    lemma: Lemma
    suffix: str  # empty for an irregular form


def _variants(sources: Sources, lemma: Lemma, slot: int, suffix: str) -> list[str]:
    word, category = lemma
    if category == "V" and word in reviewed.PARADIGMS:
        return reviewed.PARADIGMS[word][slot]
    if lemma in sources.paradigms:
        return sources.paradigms[lemma][slot]
    if category == "A":
        return []
    if category == "N":
        if word.endswith("man"):
            return [word[:-2] + "en", word + "s"]
        return sources.wordnet.irregular_plurals.get(word, []) + attach(word, suffix)
    # A prefixed verb inflects like its head: rewrote, outran.
    for cut in range(2, len(word) - 1):
        if word[:cut] in reviewed.VERB_PREFIXES and (word[cut:], "V") in sources.paradigms:
            return [word[:cut] + f for f in _variants(sources, (word[cut:], "V"), slot, suffix)]
    return attach(word, suffix)


def paradigm(sources: Sources, lemma: Lemma) -> Iterator[Form]:
    """The attested forms: for each slot, the commonest regular spelling and any irregular ones."""
    word, category = lemma
    pasts: list[str] = []
    for slot, (name, suffix) in enumerate(_SLOTS[category]):
        variants = [
            form
            for form in _variants(sources, lemma, slot, suffix)
            if sources.per_million(form) >= _LEAST_RATE
            and form.isascii()
            and form.isalpha()
            and (form != word or name == "VBD")
        ]
        if name == "VBD":
            pasts = variants
        spellings = attach(word, suffix)
        regular = [form for form in variants if form in spellings]
        if regular and name != "VBN":
            yield Form(max(regular, key=sources.per_million), name, lemma, suffix)
        for form in variants:
            is_past = name == "VBN" and form in pasts
            if not (form in spellings or is_past or form in reviewed.NOT_IRREGULAR):
                yield Form(form, name, lemma, "")


def inflect(sources: Sources, lemmas: Iterable[Lemma]) -> list[Form]:
    forms = []
    for lemma in lemmas:
        rate = sources.per_million(lemma[0])
        for form in paradigm(sources, lemma):
            form_rate = sources.per_million(form.word)
            # A form far rarer than its lemma is a slip (informations); one far commoner, of a lemma
            # with no listed paradigm, is another word (species is not the plural of specie).
            if form.category in ("NNS", "JJR", "JJS") and form.suffix and form_rate < rate / 400:
                continue
            if lemma not in sources.paradigms and form_rate > 1 and form_rate > 30 * rate:
                continue
            if form.word not in reviewed.CLOSED_CLASS:
                forms.append(form)
    return forms


def possessives(sources: Sources, lemmas: Iterable[Lemma], forms: list[Form]) -> list[Form]:
    """Those in wordfreq; and, as it drops a final apostrophe, those of the commonest plurals."""
    nouns = [(word, "N") for word, category in lemmas if category == "N"]
    irregular = [(f.word, "NNS") for f in forms if f.category == "NNS" and not f.suffix]
    found = [
        Form(f"{word}'s", "POS", (word, category), "'s")
        for word, category in dict.fromkeys(nouns + irregular)
        if sources.per_million(f"{word}'s") >= _LEAST_POSSESSIVE_RATE
        and word not in reviewed.FUNCTION_WORDS
    ]
    common = {f.lemma for f in found if sources.per_million(f.word) >= 10 * _LEAST_POSSESSIVE_RATE}
    plurals = [f.word for f in forms if f.category == "NNS" and f.suffix and f.lemma in common]
    return found + [Form(f"{word}'", "POS", (word, "NNS"), "'s") for word in plurals]


def token_shares(
    sources: Sources, vocabulary: Vocabulary, lemmas: Iterable[Lemma], forms: list[Form]
) -> dict[Form, float]:
    """Divides each spelling among the forms that have it. A lemma is a form of its own category."""
    claims: dict[str, dict[Form, float]] = defaultdict(dict)
    for form in [Form(word, c, (word, c), "") for word, c in lemmas] + forms:
        word, category = form.lemma
        shares = vocabulary.shares[word]
        uses = sum(sources.wordnet.counts[word, c] for c in shares) + 1
        claims[form.word][form] = uses * shares[category] * _SLOT_SHARES[form.category]
    found: dict[Form, float] = {}
    for word, weights in claims.items():
        total = sum(weights.values())
        if word in reviewed.CLOSED_CLASS:
            total /= _OPEN_CLASS_SHARE
        found |= {form: weight / total for form, weight in weights.items()}
    return found
