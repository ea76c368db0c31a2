"""Reading and converting lexicons. The CELEX rows are invented, with some 2,000 distinct shapes."""

import gzip
import random
import sys
import tempfile
from pathlib import Path

from harness import SHARED, Row, command_seconds, cpu_seconds, report

import corpora_tools

sys.path.append(str(Path(__file__).parents[1]))
from invented_celex import english_lemma


def invented_analysis(chance, depth=0):
    """A spelling, its StrucLab and its class."""
    form = "".join(chance.choices("abdefgiklmnoprstu", k=chance.randint(3, 6)))
    label, step = chance.choice("NNNVVAAB"), chance.random()
    if step < 0.25 + 0.3 * depth:
        return form, f"({form})[{label}]", label
    word, base, inner = invented_analysis(chance, depth + 1)
    if step > 0.93:
        return word + form, f"({base},({form})[N])[{label}]", label
    if step > 0.8:
        return form + word, f"(({form})[{label}|.{inner}],{base})[{label}]", label
    return word + form, f"({base},({form})[{label}|{inner}.])[{label}]", label


def write_lemmas(path, count):
    chance = random.Random(1)
    analyses = (invented_analysis(chance) for _ in range(count))
    lines = (
        english_lemma(n, word, n % 997, "C", text) for n, (word, text, _) in enumerate(analyses)
    )
    path.write_text("\n".join(lines))


def rows():
    import nltk

    treebank = SHARED / "data/workload/italian.treebank.tsv.gz"
    if treebank.exists():

        def with_nltk():
            lines = gzip.decompress(treebank.read_bytes()).decode().splitlines()[1:]
            return [nltk.Tree.fromstring(line.split("\t")[1]) for line in lines]

        ours = cpu_seconds(lambda: corpora_tools.read_treebank(treebank))
        peer = "`nltk.Tree.fromstring`"
        yield Row("Read a treebank", "API", "69,512 trees", ours, peer, cpu_seconds(with_nltk))
    with tempfile.TemporaryDirectory() as folder:
        lemmas, words = Path(folder, "eml.cd"), Path(folder, "words.txt")
        for count, repeat in ((52_000, 3), (520_000, 1)):
            write_lemmas(lemmas, count)
            seconds = command_seconds("convert", lemmas, "--from", "celex", repeat=repeat)
            yield Row("Convert CELEX to a treebank", "command", f"{count:,} invented rows", seconds)
        words.write_text("".join(f"unblické{n}able\n" for n in range(10**6)), encoding="utf-8")
        seconds = cpu_seconds(lambda: list(corpora_tools.read_words(words)))
        yield Row("Read a word list", "API", "1,000,000 words", seconds)
    derivations = SHARED / "data/morphynet/ita.derivational.v1.tsv.gz"
    if derivations.exists():
        seconds = command_seconds("convert", derivations)
        yield Row("Convert MorphyNet to a treebank", "command", "58,848 rows", seconds)


if __name__ == "__main__":
    report(rows())
