"""Words that anchor the ends of the scale: real ones, and ones with a suffix on the wrong base."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle, product
from random import Random

from corpora_tools.errors import OptionError
from morphgram.stimuli.candidates import Candidate, Constraints
from morphgram.stimuli.templates import ILL_FORMED, Shape, Template

REAL = "real"
# A suffix does not attach to a category that has less than this share of its words.
_STRAY_SHARE = 0.01
# So many ill-formed structures give variety enough.
_KINDS = 16


def anchors(
    n: int, words: Sequence[Candidate], constraints: Constraints, random: Random
) -> list[Candidate]:
    """`n` words, real and ill-formed in turn, from the parts of `words` but with other roots."""
    shapes = list(dict.fromkeys(w.template.shape for w in words if w.template.well_formed))
    suffixes = dict.fromkeys(s.steps[-1] for s in shapes if not s.steps[-1].is_prefix)
    bases = {step: constraints.lexicon.usual_bases(step, _STRAY_SHARE) for step in suffixes}
    wrong = [
        Template(ILL_FORMED, Shape(base.root, (*base.steps, step)), well_formed=False)
        for base, step in product(dict.fromkeys(shape.inner for shape in shapes), suffixes)
        if bases[step] and base.category not in bases[step]
    ]
    made = (constraints.pool(t).candidates for t in random.sample(wrong, min(_KINDS, len(wrong))))
    supplies = {
        REAL: [constraints.real_words(Template(REAL, shape)) for shape in shapes],
        ILL_FORMED: [list(filter(_is_plain, each)) for each in made],
    }
    used, found = {word.root_key for word in words}, list[Candidate]()
    for _, (kind, supply) in zip(range(n), cycle(supplies.items())):
        offers = [free for each in supply if (free := [w for w in each if w.root_key not in used])]
        if not offers:
            raise OptionError(
                f"only {len(found)} of the {n} fillers and practice words can be made: the {kind} "
                "words with unused roots run out. Ask for fewer, or add structures"
            )
        found.append(random.choice(random.choice(offers)))
        used.add(found[-1].root_key)
    return found


def _is_plain(word: Candidate) -> bool:
    """No real word shows how to change the spelling at such a boundary."""
    return word.word.lower() == (word.stem.entry.word + word.template.shape.steps[-1].affix).lower()
