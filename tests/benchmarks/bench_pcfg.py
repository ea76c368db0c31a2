"""The PCFG: training, parsing and scoring, beside NLTK in the same run.

disco-dop cannot be installed from a registry. Its times are those of NLTK's ViterbiParser in this
run, divided by the ratios measured between the two on this workload.
"""

import gzip
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from harness import SHARED, Row, command_seconds, cpu_seconds, process_seconds, report

import morphgram as mg
from corpora_tools import read_treebank, write_records
from corpora_tools.records import Entry
from corpora_tools.trees import is_root

TREEBANK = SHARED / "data/workload/italian.treebank.tsv.gz"
VITERBI_OVER_DISCO_TREE, VITERBI_OVER_DISCO_CHART = 5200, 6800


def nltk_grammar():
    import nltk

    with gzip.open(TREEBANK, "rt", encoding="utf-8") as lines:
        trees = [nltk.Tree.fromstring(line.split("\t")[1]) for line in list(lines)[1:]]
    rules = [rule for tree in trees for rule in nltk.Tree("TOP", [tree]).productions()]
    return nltk.induce_pcfg(nltk.Nonterminal("TOP"), rules)


def generated_words(entries, count, affixes=2):
    """Distinct `+` words: a root, and affixes that fit it, each drawn by its frequency."""
    roots, steps = [], defaultdict(list)
    for entry in entries:
        label, *children = entry.node
        bases = [child for child in children if isinstance(child, tuple)]
        if is_root(entry.node):
            roots.append(entry.node)
        elif len(children) == 2 and len(bases) == 1:
            steps[bases[0][0]].append((label, children))
    draw, words = random.Random(0), {}
    while len(words) < count:
        label, word = draw.choice(roots)
        for _ in range(affixes):
            if steps[label]:
                label, children = draw.choice(steps[label])
                word = "+".join(c if isinstance(c, str) else word for c in children)
        if word.count("+") == affixes:
            words[word] = None
    return list(words)


def listed(path, words):
    path.write_text("\n".join(words) + "\n", encoding="utf-8")
    return path


def net_seconds(command, path, *options):
    """The time for a list of words, less that for its first word alone."""
    first = path.read_text(encoding="utf-8").split("\n", 1)[0]
    whole = command_seconds(command, "-i", path, *options, repeat=2)
    return whole - command_seconds(command, first, *options)


def renamed(node, mark):
    if is_root(node):
        return (node[0], mark + node[1])
    return (node[0], *(c if isinstance(c, str) else renamed(c, mark) for c in node[1:]))


def workload_rows(folder):
    import nltk

    entries, path = read_treebank(TREEBANK), folder / "italian.mgm"
    induce = ("NLTK reading and `induce_pcfg`", cpu_seconds(nltk_grammar))
    size = f"{len(entries):,} trees"
    yield Row("train pcfg", "API", size, cpu_seconds(lambda: mg.train("pcfg", TREEBANK)), *induce)
    start_nltk = process_seconds(sys.executable, "-c", "import nltk")
    whole = command_seconds("train", "pcfg", TREEBANK, "-o", path)
    yield Row(
        "train pcfg", "command", size, whole, "the same, and `import nltk`", induce[1] + start_nltk
    )
    tenfold = [Entry(m + e.word, renamed(e.node, m)) for m in "bcdfgjkwxy" for e in entries]
    write_records(folder / "tenfold.tsv", tenfold)
    del tenfold
    seconds = cpu_seconds(lambda: mg.train("pcfg", folder / "tenfold.tsv"), 1)
    yield Row(
        "train pcfg", "API", f"{10 * len(entries):,} trees", seconds, "10 x NLTK", 10 * induce[1]
    )

    model, many = mg.load(path), generated_words(entries, 2_000_000)
    words = many[:200_000]
    viterbi = nltk.ViterbiParser(nltk_grammar(), max_time=None)
    each = cpu_seconds(lambda: [list(viterbi.parse(w.split("+"))) for w in words[:30]], 2) / 30
    yield Row("best tree, NLTK's `ViterbiParser`", "API loop", "1 word", each)
    peers = {
        "parse": ("disco-dop, best tree", each / VITERBI_OVER_DISCO_TREE),
        "score": ("disco-dop, chart", each / VITERBI_OVER_DISCO_CHART),
    }
    for job, (peer, a_word) in peers.items():
        for batch in (words, many):
            seconds = net_seconds(job, listed(folder / "words.txt", batch), "-m", path)
            size = f"{len(batch):,} `+` words"
            yield Row(job, "command, less start-up", size, seconds, peer, a_word * len(batch))
        seconds = cpu_seconds(lambda job=job: getattr(mg, job)(words, model))
        yield Row(job, "API", "200,000 `+` words", seconds, peer, a_word * len(words))
    few = words[:3000]
    seconds = cpu_seconds(lambda: [model.parse(word) for word in few]) / len(few)
    yield Row("parse", "API loop", "1 `+` word", seconds, *peers["parse"])
    sequences = [word.split("+") for word in few]
    seconds = cpu_seconds(lambda: [model.logprob(word) for word in sequences]) / len(few)
    yield Row("logprob", "API loop", "1 `+` word", seconds, *peers["score"])
    raw = model.segmenter.encode(words[:20_000]).spellings
    yield Row(
        "parse, raw Italian", "API", "20,000 words", cpu_seconds(lambda: mg.parse(raw, model))
    )
    long = generated_words(entries, 2000, affixes=11)
    slow = cpu_seconds(lambda: list(viterbi.parse(long[0].split("+"))), 1) * len(long)
    seconds = cpu_seconds(lambda: mg.parse(long, model))
    yield Row(
        "parse", "API", "2,000 words of 12 morphemes", seconds, "`ViterbiParser`, from 1 word", slow
    )


def hard_grammar_rows():
    import nltk

    draw = random.Random(0)
    for name, categories in (("very ambiguous grammar", 12), ("2,000 categories", 2000)):

        def tree(depth, categories=categories):
            label, root = f"C{draw.randrange(categories)}", f"r{draw.randrange(50)}"
            if depth == 0:
                return (label, root)
            below, affix = tree(depth - 1), f"a{draw.randrange(20)}"
            shapes = [(affix, below), (below, affix), (below, tree(0)), (below,)]
            return (label, *draw.choices(shapes, [8, 8, 8, 1])[0])

        entries = [Entry("w", tree(3)) for _ in range(5000)]
        model = mg.PCFG().fit(entries)
        words = ["+".join(entry.tree.leaves()) for entry in entries[:1000]]
        rules = [r for e in entries for r in nltk.Tree("TOP", [e.tree]).productions()]
        viterbi = nltk.ViterbiParser(
            nltk.induce_pcfg(nltk.Nonterminal("TOP"), rules), max_time=None
        )
        slow = cpu_seconds(
            lambda v=viterbi, w=words: [list(v.parse(x.split("+"))) for x in w[:5]], 1
        )
        seconds = cpu_seconds(lambda m=model, w=words: mg.parse(w, m))
        yield Row(
            f"parse, {name}",
            "API",
            "1,000 words",
            seconds,
            "`ViterbiParser`, from 5 words",
            200 * slow,
        )


def english_rows(folder):
    model = mg.load("pcfg")
    raw = model.segmenter.encode(generated_words(read_treebank("english"), 1_000_000)).spellings
    path = listed(folder / "raw.txt", raw[:100_000])
    for job, kind in (("parse", "pcfg"), ("parse", "fragment"), ("score", "pcfg")):
        seconds, job = net_seconds(job, path, "-m", kind), f"{job}, raw English, `{kind}`"
        yield Row(job, "command, less start-up", "100,000 generated words", seconds)
    seconds = cpu_seconds(lambda: [model.parse(word) for word in raw[:3000]]) / 3000
    yield Row("parse, raw English, `pcfg`", "API loop", "1 word", seconds)
    seconds, megabytes = time_and_memory("parse", "-i", listed(path, raw))
    job = f"parse, raw English, `fragment`; peak memory {megabytes} MB"
    yield Row(job, "command", "1,000,000 generated words", seconds)


def time_and_memory(*arguments):
    # A child's peak memory starts from its parent's, so a small process stands between.
    watcher = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "use = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(use.ru_utime + use.ru_stime, use.ru_maxrss)"
    )
    command = [sys.executable, "-c", watcher, sys.executable, "-m", "morphgram", *arguments]
    seconds, kilobytes = subprocess.check_output(command).split()
    return float(seconds), int(kilobytes) // 1024


def rows():
    with tempfile.TemporaryDirectory() as name:
        if TREEBANK.exists():
            yield from workload_rows(Path(name))
        yield from hard_grammar_rows()
        yield from english_rows(Path(name))


if __name__ == "__main__":
    report(rows())
