"""The judge: training and judging, beside GPT-2 where the extra `lm` is installed."""

import importlib.util
import tempfile
from pathlib import Path

from harness import SHARED, Row, command_seconds, cpu_seconds, report

import corpora_tools as ct
import morphgram as mg

JUDGMENTS, PEER = SHARED / "data/judgments", "hf:openai-community/gpt2"
PEER_WORDS = 500


def rows():
    coinages = (JUDGMENTS / "coinages.tsv").read_text("utf-8").split()[4:]
    nonwords = list(ct.read_words(JUDGMENTS / "elp-nonwords.tsv.gz"))
    peer = mg.load(PEER) if importlib.util.find_spec("transformers") else None
    for name, words in [("coinages", coinages), ("nonwords", nonwords)]:
        seconds = cpu_seconds(lambda words=words: mg.judge(words))
        row = Row(f"judge: English {name}", "API", f"{len(words):,} words", seconds)
        if peer:
            some = words[:: len(words) // PEER_WORDS]
            each = cpu_seconds(lambda some=some: mg.score(some, peer), repeat=2) / len(some)
            row = row._replace(peer="GPT-2, from a sample", peer_seconds=each * len(words))
        yield row

    with tempfile.TemporaryDirectory() as name:
        folder, words = Path(name), coinages + nonwords
        (folder / "words.txt").write_text("\n".join(words) + "\n", encoding="utf-8")
        seconds = command_seconds("judge", "-i", folder / "words.txt")
        yield Row("judge: both lists", "command", f"{len(words):,} words", seconds)
        italian = SHARED / "data/workload/italian.treebank.tsv.gz"
        for language, data in [("English", "english"), ("Italian", italian)]:
            seconds = command_seconds("train", "judge", data, "-o", folder / "my.mgm", repeat=1)
            size = f"{mg.load(folder / 'my.mgm').training_['rows']:,} trees"
            yield Row(f"judge: train on {language}", "command", size, seconds)


if __name__ == "__main__":
    report(rows())
