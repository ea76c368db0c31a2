"""The minimal generalization learner, beside the Java program's times on the same 4,253 verbs."""

import random
import re
import tempfile
from pathlib import Path

from harness import SHARED, Row, command_seconds, cpu_seconds, report

import corpora_tools
import morphgram as mg
from corpora_tools.english import verb_pairs
from morphgram.models.registry import from_bytes

DATA = SHARED / "data" / "wug"
JAVA = "Java MGL (recorded, not rerun)"
JAVA_SECONDS = {"plain": 29.2, "ah2003": 83.3}


def lengthened(pairs, count):
    """Simulated pairs: real ones, each behind the first segments of another."""
    choose = random.Random(0)
    made = {}
    while len(made) < count:
        pair, other = choose.choice(pairs), choose.choice(pairs)
        start = " ".join(other.base.replace("ˈ", "").split()[: choose.randint(2, 4)])
        made[f"{start} {pair.base}", f"{start} {pair.derived}", choose.randrange(100)] = None
    return list(made)


def nonce_verbs(pairs, count):
    """Distinct blends of one verb up to its stress, and another from there on."""
    choose = random.Random(0)
    made = {}
    while len(made) < count:
        first, second = (choose.choice(pairs).base.partition("ˈ") for _ in range(2))
        made[first[0] + second[1] + second[2]] = None
    return list(filter(None, made))


def infixed(pairs):
    """Simulated pairs: each base takes um before its first vowel, as in Tagalog."""
    bases = (base.replace("ˈ ", "") for base, _, _ in pairs)
    return [(base, re.sub("(?=[aeiouæɑɔəɚɛɪʊʌ])", "u m ", base, count=1)) for base in bases]


def against_java(folder):
    verbs, features = DATA / "ah2003.train.tsv", DATA / "ah2003.features.tsv"
    for preset, java in JAVA_SECONDS.items():
        inputs = {"features": features, "preset": preset}
        if preset == "ah2003":
            inputs["illicit"] = DATA / "ah2003.illicit.txt"
        flags = [part for name, value in inputs.items() for part in (f"--{name}", value)]
        job, size = f"train mgl --preset {preset}", "4,253 pairs"
        seconds = command_seconds("train", "mgl", verbs, *flags, "-o", folder / "verbs.mgm")
        yield Row(job, "command", size, seconds, JAVA, java)
        seconds = cpu_seconds(lambda inputs=inputs: mg.train("mgl", verbs, **inputs))
        yield Row(job, "API", size, seconds, JAVA, java)
    for name, size in (("sigmorphon-deu", "3,417 pairs"), ("italian", "2,744 pairs")):
        seconds = cpu_seconds(lambda name=name: mg.train("mgl", DATA / f"{name}.train.tsv"))
        yield Row(f"train mgl, {name}", "API", size, seconds)


def rows():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pairs = verb_pairs(sound=True)
        if DATA.exists():
            yield from against_java(folder)
            pairs = corpora_tools.read_pairs(DATA / "ah2003.train.tsv")
        large = lengthened(pairs, 100_000)
        seconds = cpu_seconds(lambda: mg.train("mgl", large), repeat=1)
        yield Row("train mgl", "API", "100,000 simulated pairs", seconds)
        with_infix = infixed(large)
        seconds = cpu_seconds(lambda: mg.train("mgl", with_infix), repeat=1)
        yield Row("train mgl, one infix", "API", "100,000 simulated pairs", seconds)

        model, wugs = mg.train("mgl", pairs), nonce_verbs(pairs, 10_000)
        content = model.to_bytes()
        model.save(folder / "model.mgm")
        (folder / "wugs.txt").write_text("\n".join(wugs), "utf-8")
        yield Row("wug", "API", "10,000 bases", cpu_seconds(lambda: from_bytes(content).wug(wugs)))
        seconds = cpu_seconds(lambda: [model.wug(wug) for wug in wugs[:1000]])
        yield Row("wug", "API loop", "1,000 bases", seconds)
        seconds = command_seconds("wug", "-m", folder / "model.mgm", "-i", folder / "wugs.txt")
        yield Row("wug", "command", "10,000 bases", seconds)
        yield Row("wug, English default", "command", "1 base", command_seconds("wug", "spling"))


if __name__ == "__main__":
    report(rows())
