"""The fragment grammar: training and parsing, beside the PCFG on the same words."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from accuracy_flat import FILES
from accuracy_parses import DATA, italian_split
from harness import Row, command_seconds, cpu_seconds, report

import morphgram as mg
from corpora_tools import read_segmentations

PEER = "`pcfg`"
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


def parsing_row(job, models, words):
    times = []
    for model in models:
        model.parse_table(words[:100])
        times.append(cpu_seconds(lambda model=model: model.parse_table(words)))
    return Row(job, "API", f"{len(words):,} words", times[0], PEER, times[1])


def morfessor_rows(model, words):
    """Morfessor is trained on a quarter of the same words. `pip install morfessor` provides it."""
    try:
        import morfessor
    except ImportError:
        return
    morfessor.utils.show_progress_bar = False
    random.seed(0)
    peer = morfessor.BaselineModel()
    peer.load_data([(1, word) for word in sorted(set(model.training_words))[::4]])
    peer.train_batch()
    ours = cpu_seconds(lambda: model.parse_table(words))
    theirs = cpu_seconds(lambda: list(map(peer.viterbi_segment, words)))
    job, size = "fragment: unattested English words", f"{len(words):,} words"
    yield Row(job, "API", size, ours, "Morfessor's `viterbi_segment`", theirs)


def training_row(job, data, size):
    # A child's peak starts from that of the process that made it, so a small one makes it.
    with tempfile.TemporaryDirectory() as folder:
        command = [
            sys.executable,
            "-m",
            "morphgram",
            "train",
            "fragment",
            data,
            "-o",
            f"{folder}/m",
        ]
        runs = [
            subprocess.check_output([sys.executable, "-c", MEASURE, *command], text=True).split()
            for _ in range(3)
        ]
    seconds, kibibytes = min((float(time), int(peak)) for time, peak in runs)
    return Row(
        f"fragment: {job}; peak memory {kibibytes * 1024 / 1e6:.0f} MB", "command", size, seconds
    )


def rows():
    models = [mg.load("fragment"), mg.load("pcfg")]
    words = [word for word, _ in read_segmentations(DATA / "segmentation/eng.word.dev.tsv")]
    known = set(models[0].training_words)
    yield parsing_row("fragment: attested English words", models, sorted(known)[::5])
    novel = [word for word in words if word.lower() not in known][:20_000]
    yield parsing_row("fragment: unattested English words", models, novel)
    yield from morfessor_rows(models[0], novel)
    fixed = [word for word in models[0].segment(novel) if "+" in word]
    yield parsing_row("fragment: unattested `+` words", models, fixed)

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
    yield training_row(
        "train on Italian", DATA / "workload/italian.treebank.tsv.gz", "69,512 trees"
    )
    yield training_row("train on Czech", FILES["Czech"][0], "30,694 segmented words")
    yield training_row("train on Tsez", FILES["Tsez"][0], "3,558 glossed lines")


if __name__ == "__main__":
    report(rows())
