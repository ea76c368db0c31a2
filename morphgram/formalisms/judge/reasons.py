"""Puts the evidence into words: what is most wrong with a word or, if nothing is, what it is."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from morphgram.formalisms.judge.affinity import is_telling, takes
from morphgram.formalisms.judge.evidence import Evidence
from morphgram.formalisms.judge.letters import EDGE
from morphgram.formalisms.judge.steps import HEAD, MODIFIER, Step, is_prefix

# A value below one of these is a fault worth naming. They were set by reading examples, and they
# change no score.
POOR_FIT = -1.0
NO_WORDS = -3.0
MISSPELLED = -1.5
RARE_CLUSTER = -2.5
ODD_LETTERS = -3.5
# A word blocks another if the cue that its base takes that affix weighs this much against it.
RIVALRY = -0.15
STRONG_CUE = -0.7
MOST_FAULTS = 2

# The word that has it, what it takes from the score, and what it is.
Fault = tuple[int, float, str]


def reasons(
    evidence: Evidence, predictors: Mapping[str, np.ndarray], weights: Mapping[str, float]
) -> list[str]:
    faults: dict[int, dict[str, float]] = defaultdict(dict)
    for index, cost, text in _faults(evidence, predictors, weights):
        faults[index][text] = cost
    found = _descriptions(evidence)
    for index, costs in faults.items():
        found[index] = "; ".join(sorted(costs, key=costs.__getitem__)[:MOST_FAULTS])
    return found


def _descriptions(evidence: Evidence) -> list[str]:
    found = np.where(evidence.is_attested, "attested", "found within other words").tolist()
    for index in evidence.unusual:
        found[index] = f"a variant of {evidence.usual[index]}"
    for index, step in zip(evidence.owners.tolist(), evidence.steps, strict=True):
        found[index] = "a new compound" if step.affix == HEAD else f"a regular use of {step.affix}"
    # Of a word's neighbours, the commonest comes last, and so is kept.
    lexicon, (words, known) = evidence.knowledge.lexicon, evidence.neighbours[:2]
    order = np.argsort(lexicon.frequencies[known], kind="stable")
    commonest = dict(zip(words[order].tolist(), known[order].tolist(), strict=True))
    for index, roots in evidence.new_roots.items():
        found[index] = f"the root {roots[0]} is new"
        if index in commonest:
            found[index] += f"; a letter away from {lexicon.words[commonest[index]]}"
    return found


def _faults(
    evidence: Evidence, predictors: Mapping[str, np.ndarray], weights: Mapping[str, float]
) -> Iterator[Fault]:
    for index, form in evidence.blockers.items():
        yield index, weights["blocked"], f"blocked by {form}"
    for index in np.flatnonzero(evidence.misspelling < MISSPELLED).tolist():
        if index not in evidence.blockers:
            cost = weights["spelling"] * evidence.misspelling[index]
            yield index, cost, f"spelled {evidence.usual[index]}"
    for row in np.flatnonzero(evidence.fits < POOR_FIT).tolist():
        if (index := int(evidence.owners[row])) not in evidence.blockers:
            yield index, weights["affixes"] * evidence.fits[row], _misfit(evidence, row)
    for index, roots in evidence.new_roots.items():
        if text := _odd_shape(evidence, index, roots, predictors["letters"][index]):
            cost = sum(weights[name] * predictors[name][index] for name in ("letters", "clusters"))
            yield index, cost, text


def _maker(affix: str) -> str:
    return "compounding" if affix in (HEAD, MODIFIER) else affix


def _misfit(evidence: Evidence, row: int) -> str:
    step, (values, offsets) = evidence.steps[row], evidence.cue_weights
    if (productivity := evidence.productivity[row]) <= evidence.affinity[row]:
        return f"{_maker(step.affix)} makes {'no' if productivity < NO_WORDS else 'few'} new words"
    base = evidence.knowledge.lexicon.find(step.base.morphemes)
    usual = evidence.knowledge.affinities.categories[step.affix]
    own = base.categories if base else [step.base.category] if step.base.affixes else []
    if own and usual and own[0] not in usual:
        aside = f", and its base is mostly {own[0]}" if set(own) & set(usual) else ""
        return f"{_maker(step.affix)} attaches to {' or '.join(usual)}{aside}"
    terms = values[offsets[row] : offsets[row + 1]].tolist()
    weights = dict(zip(evidence.cues[row], terms, strict=True))
    if rival := _rival(evidence, step, weights):
        return f"blocked by {rival}"
    worst = min(filter(is_telling, weights), key=weights.__getitem__)
    if weights[worst] > STRONG_CUE:
        return f"{_maker(step.affix)} is rare on such a base"
    return f"{_maker(step.affix)} avoids a base that {worst}"


def _rival(evidence: Evidence, step: Step, weights: Mapping[str, float]) -> str:
    """A word made from the base by an affix that does the same job, and tends to exclude it."""
    lexicon, rivals = evidence.knowledge.lexicon, {"": RIVALRY}
    categories = evidence.knowledge.affinities.categories
    if base := lexicon.find(step.base.morphemes):
        for affix, number in zip(base.affixes, base.derived, strict=True):
            is_alike = step.result.category == lexicon.lexeme(number).categories[0]
            is_alike &= categories[affix][:1] == categories[step.affix][:1]
            if is_alike and is_prefix(affix) == is_prefix(step.affix) and affix != MODIFIER:
                rivals[lexicon.spelling(number)] = weights.get(takes(affix), 0)
    return min(rivals, key=rivals.__getitem__)


def _odd_shape(evidence: Evidence, index: int, roots: list[str], typicality: float) -> str:
    letters, spelling = evidence.knowledge.letters, evidence.spellings[index]
    if foreign := spelling.strip(letters.alphabet.characters):
        return f"no word has {foreign[0]}"
    rarest = min(evidence.edges[index], key=letters.shortfall, default=EDGE)
    if letters.shortfall(rarest) < RARE_CLUSTER:
        cluster, is_attested = rarest.strip(EDGE), letters.count(rarest) > 0
        if cluster == spelling:
            return "it has no vowel"
        verb = "begin" if rarest.startswith(EDGE) else "end"
        return f"{f'few words {verb}' if is_attested else f'no word {verb}s'} with {cluster}"
    if typicality >= ODD_LETTERS:
        return ""
    inner = letters.clusters(spelling)[1:-1]
    unseen = [c for c in inner if c and not letters.count(c) and any(c in root for root in roots)]
    return f"no word has {unseen[0]} between vowels" if unseen else "an unusual string of letters"
