"""Writes the classes of meaning that the English judge knows, from WordNet 3.0.

    python tools/make_meanings.py FOLDER

FOLDER has WordNet's `data.noun`, `index.noun` and so on, as in Debian's wordnet-base. A word gets
the classes of its commonest sense in each category: its broad field, and some of its hypernyms.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from corpora_tools import english
from corpora_tools.english.beyond import MEANINGS
from corpora_tools.io.tables import write_table

# WordNet's lexicographer files, by number.
FIELDS = """adj.all adj.pert adv.all noun.Tops noun.act noun.animal noun.artifact noun.attribute
noun.body noun.cognition noun.communication noun.event noun.feeling noun.food noun.group
noun.location noun.motive noun.object noun.person noun.phenomenon noun.plant noun.possession
noun.process noun.quantity noun.relation noun.shape noun.state noun.substance noun.time verb.body
verb.change verb.cognition verb.communication verb.competition verb.consumption verb.contact
verb.creation verb.emotion verb.motion verb.perception verb.possession verb.social verb.stative
verb.weather adj.ppl"""
# The levels of hypernyms that are kept, from the top. A noun's first three say too little.
LEVELS = {"N": ("noun", slice(3, 7)), "V": ("verb", slice(0, 2)), "A": ("adj", slice(0, 0))}
FEWEST_WORDS = 10


def lines(path):
    return [line.split() for line in path.read_text("utf-8").splitlines() if line[0] != " "]


def classes_of_words(folder, part, levels):
    senses, fields = {row[0]: row for row in lines(folder / f"data.{part}")}, FIELDS.split()
    for row in lines(folder / f"index.{part}"):
        chain = [senses[row[-int(row[2])]]]
        while "@" in chain[0] and (above := senses[chain[0][chain[0].index("@") + 1]]) not in chain:
            chain.insert(0, above)
        hypernyms = [f"{part}_under_{sense[4]}" for sense in chain[levels]]
        names = dict.fromkeys([fields[int(chain[-1][1])], *hypernyms])
        yield row[0], [re.sub(r"\W", "_", name) for name in names]  # as a treebank's flags are


if __name__ == "__main__":
    lemmas = {(entry.word, entry.node[0]) for entry in english.entries(inflection=False)}
    found = {
        (word, category): classes
        for category, (part, levels) in LEVELS.items()
        for word, classes in classes_of_words(Path(sys.argv[1]), part, levels)
        if (word, category) in lemmas
    }
    sizes = Counter(name for classes in found.values() for name in classes)
    groups = {}
    for (word, category), classes in found.items():
        kept = " ".join(name for name in classes if sizes[name] >= FEWEST_WORDS)
        groups.setdefault((category, kept), []).append(word)
    rows = [(*group, " ".join(words)) for group, words in sorted(groups.items())]
    write_table(
        MEANINGS, dict(zip(["category", "classes", "words"], zip(*rows, strict=True), strict=True))
    )
    print(f"Wrote the classes of {len(found):,} words.")
