"""A made-up agglutinating language, whose analyses are known.

A noun is root (-PL) (-case), and a verb is agreement- root (-NEG) -tense. The suffix -ki is both
the locative of nouns and the past of verbs. Roots that end in p have b before a vowel.
"""

import random
from itertools import product

NUMBER = [(), (("lar", "PL"),)]
CASES = [(), (("ki", "LOC"),), (("ut", "ACC"),), (("dan", "ABL"),)]
AGREEMENT = [(("wo", "1SG"),), (("shi", "3SG"),)]
POLARITY = [(), (("me", "NEG"),)]
TENSES = [(("ki", "PST"),), (("or", "PRS"),), (("jek", "FUT"),)]


def words(roots=40, share=0.5, seed=0):
    """Rows of (word, morphemes, glosses), in random order."""
    draw, found = random.Random(seed), []
    shapes = list(map("".join, product("btgsnfz", "aeiou", "lrmn", "aiu", "pszf")))
    for number, root in enumerate(draw.sample(shapes, roots)):
        stem = [((root, f"{'thing' if number % 2 else 'act'}{number}"),)]
        slots = (stem, NUMBER, CASES) if number % 2 else (AGREEMENT, stem, POLARITY, TENSES)
        for parts in product(*slots):
            forms, glosses = zip(*sum(parts, ()), strict=True)
            if draw.random() < share:
                word = "+".join(forms).replace("p+u", "bu").replace("p+o", "bo").replace("+", "")
                found.append((word, list(forms), list(glosses)))
    draw.shuffle(found)
    return found


def segmented(rows):
    return [(word, forms) for word, forms, _ in rows]


def glossed(rows):
    """As interlinear text, with three words to a line."""
    lines = []
    for start in range(0, len(rows), 3):
        text, forms, glosses = zip(*rows[start : start + 3], strict=True)
        lines.append(f"\\t {' '.join(text).capitalize()}.")
        lines += [
            f"\\{m} {' '.join(map('-'.join, tier))}" for m, tier in (("m", forms), ("g", glosses))
        ]
        lines.append("")
    return "\n".join(lines)
