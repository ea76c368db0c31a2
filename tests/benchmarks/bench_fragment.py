"""The fragment grammar: training and parsing, beside the PCFG on the same words."""

import sys
import tempfile
from pathlib import Path

from accuracy_parses import DATA, italian_split
from harness import Row, command_seconds, cpu_seconds, process_seconds, report

import morphgram as mg
from corpora_tools import read_segmentations

PEER = "`pcfg`"


def parsing_row(job, models, words):
    times = []
    for model in models:
        model.parse_table(words[:100])
        times.append(cpu_seconds(lambda model=model: model.parse_table(words)))
    return Row(job, "API", f"{len(words):,} words", times[0], PEER, times[1])


def rows():
    models = [mg.load("fragment"), mg.load("pcfg")]
    words = [word for word, _ in read_segmentations(DATA / "segmentation/eng.word.dev.tsv")]
    known = set(models[0].training_words)
    yield parsing_row("fragment: attested English words", models, sorted(known)[::5])
    novel = [word for word in words if word.lower() not in known][:20_000]
    yield parsing_row("fragment: unattested English words", models, novel)
    fixed = [word for word in models[0].segment(novel) if "+" in word]
    yield parsing_row("fragment: unattested `+` words", models, fixed)

    nltk = process_seconds(sys.executable, "-c", "import nltk")
    for job, word in [("attested", "unhappiness"), ("unattested", "unblickable")]:
        seconds = command_seconds("parse", "-m", "fragment", word)
        yield Row(f"fragment: one {job} word", "command", "1 word", seconds, "`import nltk`", nltk)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "words.txt").write_text("\n".join(words) + "\n", encoding="utf-8")
        ours, peer = (command_seconds("parse", "-m", m.kind, "-i", path, repeat=1) for m in models)
    yield Row("fragment: SIGMORPHON's words", "command", f"{len(words):,} words", ours, PEER, peer)

    train, test = italian_split()
    models = []
    ours, peer = (
        cpu_seconds(lambda kind=kind: models.append(mg.train(kind, train)), repeat=1)
        for kind in ("fragment", "pcfg")
    )
    yield Row("fragment: train on Italian", "API", f"{len(train):,} trees", ours, PEER, peer)
    yield parsing_row("fragment: held-out Italian words", models, [entry.word for entry in test])


if __name__ == "__main__":
    report(rows())
