"""The n-gram models, the HMM and `stimuli`, on the English default, beside NLTK.

`python bench_sequence_models.py figures` prints the other figures of docs/sequence-models.md and
docs/accuracy.md.
"""

import sys
import tempfile
import time
import zlib
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from harness import Row, command_seconds, cpu_seconds, report  # isort: skip (it sets the threads)

import numpy as np
from nltk import HiddenMarkovModelTrainer, LidstoneProbDist, bigrams
from nltk.lm import Lidstone
from nltk.lm.preprocessing import pad_both_ends, padded_everygram_pipeline

import morphgram as mg
from corpora_tools import Item, english, parse_tree, syllables, tagged_morphemes
from corpora_tools.trees import leaves
from morphgram.api.scoring import score_table
from morphgram.models.word import TrainingData
from morphgram.phonology.pronunciation import Pronouncer

UNITS = {
    "character": lambda entry: entry.word,
    "syllable": lambda entry: syllables(entry.pronunciation),
    "morpheme": lambda entry: leaves(entry.node),
    "hmm": lambda entry: tagged_morphemes(entry.node),
}


def nltk_fit(kind, entries):
    words = list(map(UNITS[kind], entries))
    if kind == "hmm":
        # Given no symbols, the trainer searches a list for each one that it meets.
        symbols = sorted({form for word in words for form, _ in word})
        smooth = lambda counts, bins: LidstoneProbDist(counts, 0.1, bins)  # noqa: E731
        return HiddenMarkovModelTrainer(symbols=symbols).train_supervised(words, smooth)
    model = Lidstone(0.1, 2)
    model.fit(*padded_everygram_pipeline(2, words))
    return model


def nltk_score(kind, model, words):
    if kind == "hmm":
        return [model.log_probability([(form, None) for form, _ in word]) for word in words]
    return [sum(model.logscore(b, (a,)) for a, b in bigrams(pad_both_ends(w, 2))) for w in words]


def scoring_rows(kind, model, oracle, tested):
    size, units = f"{len(tested):,} word{'s' * (len(tested) > 1)}", list(map(UNITS[kind], tested))
    is_large = len(tested) > 10_000
    peer = () if is_large else ("NLTK", cpu_seconds(partial(nltk_score, kind, oracle, units), 2))
    if len(tested) == 1:
        ours = cpu_seconds(partial(model.logprob, leaves(tested[0].node)), 20)
        yield Row(f"{kind}: logprob", "API", size, ours, *peer)
        return
    joined, typed = ["+".join(leaves(e.node)) for e in tested], [e.word for e in tested]
    score = lambda: model.logprobs(model.segmenter.encode(joined, typed))  # noqa: E731
    if kind == "syllable":
        score = partial(model.syllable_logprobs, units)
    yield Row(f"{kind}: log-probabilities", "API", size, cpu_seconds(score), *peer)
    ours = cpu_seconds(partial(score_table, typed, model), 1 if is_large else 3)
    yield Row(f"{kind}: segment and score with SLOR", "API", size, ours, *peer)


def model_rows(kind, entries):
    """Both sides start from the same records, or from the same words already divided."""
    size, peer = f"{len(entries):,} words", "NLTK"
    model, oracles = mg.train(kind, entries), []
    data = TrainingData(entries, np.ones(len(entries)), [])
    learn = partial(model.learn, data)
    if kind == "syllable":
        learn = lambda: model.learn_syllables(list(map(UNITS[kind], entries)), data.weights)  # noqa: E731
    # NLTK's n-grams take seconds, so they are fitted once.
    theirs = cpu_seconds(lambda: oracles.append(nltk_fit(kind, entries)), 1 + 2 * (kind == "hmm"))
    oracle = oracles.pop()
    oracles.clear()
    yield Row(f"{kind}: train, counts alone", "API", size, cpu_seconds(learn), peer, theirs)
    extras = "segmenter and pronouncer" if kind == "syllable" else "segmenter"
    ours = cpu_seconds(partial(mg.train, kind, entries))
    yield Row(f"{kind}: train, with the {extras}", "API", size, ours, peer, theirs)
    tenth = entries[::10]
    ours = cpu_seconds(partial(mg.train, kind, tenth))
    yield Row(f"{kind}: train, with the {extras}", "API", f"{len(tenth):,} words", ours)

    pool = entries[:: len(entries) // 10_000][:10_000]
    for tested in pool[5000:5001], pool, pool * 10:
        yield from scoring_rows(kind, model, oracle, tested)
    sequences, units = [leaves(e.node) for e in pool[::10]], list(map(UNITS[kind], pool[::10]))
    ours = cpu_seconds(lambda: list(map(model.logprob, sequences)))
    theirs = cpu_seconds(partial(nltk_score, kind, oracle, units), 2)
    yield Row(f"{kind}: logprob", "API loop", "1,000 words", ours, peer, theirs)
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model"))
        ours = command_seconds("score", "-m", Path(folder, "model"), "unblickable")
    yield Row(f"{kind}: score", "command", "1 novel word", ours)


def rows():
    entries = english.entries()
    pronounced = [entry for entry in entries if entry.pronunciation]
    for kind in UNITS:
        yield from model_rows(kind, pronounced if kind == "syllable" else entries)
    pronouncer, _ = Pronouncer.learn(pronounced)
    novel = [entry for entry in entries if not entry.pronunciation][::3][:10_000]
    words = [entry.word for entry in novel], [leaves(entry.node) for entry in novel]
    seconds = cpu_seconds(partial(pronouncer.syllables, *words))
    yield Row("syllables of novel words", "API", f"{len(novel):,} words", seconds)
    # The English default has too few roots for ten times the paper's 600.
    for n in (2, 600):
        yield Row("stimuli", "command", f"{n} words", command_seconds("stimuli", "-n", n, repeat=2))


def pronunciation_accuracy():
    """Settings were chosen on the words whose checksum ends in 1; these end in 0."""
    entries = [entry for entry in english.entries(inflection=False) if entry.pronunciation]
    pronouncer, _ = Pronouncer.learn([e for e in entries if zlib.crc32(e.word.encode()) % 10])
    unseen = {e.word: e for e in entries if not zlib.crc32(e.word.encode()) % 10}.values()
    print("| Held-out words | Number | All syllables right | Stress too | Number of syllables |")
    print("|---|--:|--:|--:|--:|")
    for name, is_complex in ("Complex words", True), ("Bare roots", False):
        tested = [entry for entry in unseen if (len(leaves(entry.node)) > 1) == is_complex]
        found = pronouncer.pronounce([e.word for e in tested], [leaves(e.node) for e in tested])
        pairs = list(zip(found, (entry.pronunciation for entry in tested), strict=True))
        views = syllables, str, lambda sound: sound.count(".")
        shares = [f"{np.mean([view(a) == view(b) for a, b in pairs]):.1%}" for view in views]
        print(f"| {name} | {len(tested):,} | {' | '.join(shares)} |")


def held_out_spellings():
    entries = english.entries(inflection=False)
    known = [entry for entry in entries if zlib.crc32(entry.word.encode()) % 10]
    unseen = sorted({entry.word for entry in entries} - {entry.word for entry in known})
    models = [("character", {"order": order}) for order in (2, 3, 4, 5)]
    print(f"\n| Model, on {len(unseen):,} words | Nats per letter or end | Training |")
    for kind, settings in models + [("rnn", {})] * bool(find_spec("torch")):
        start = time.process_time()
        model = mg.train(kind, known, **settings)
        seconds = time.process_time() - start
        total = model.logprobs(model.segmenter.encode(unseen, unseen)).sum()
        cost = -total / sum(len(word) + 1 for word in unseen)
        print(f"| {kind} {settings} | {cost:.3f} | {seconds:.1f} s |", flush=True)


def linear_and_nested(structures, preset):
    """Mean SLOR and Cohen's d on the words of seed 0, and the range of d over five seeds."""
    samples = [mg.make_stimuli(n=600, structures=structures, seed=seed) for seed in range(5)]
    print(f"\nstructures {structures}, preset {preset}\n| Model | Linear | Nested | d | Range |")
    for kind in (*UNITS, "pcfg"):
        model, found = mg.load(kind, preset=preset), []
        for stimuli in samples:
            items = map(Item, stimuli.word, map(parse_tree, stimuli.tree))
            slor = mg.score(items, model).slor
            linear, nested = (slor[stimuli.structure == name] for name in ("linear", "nested"))
            d = (linear.mean() - nested.mean()) / np.sqrt((linear.var() + nested.var()) / 2)
            found.append((linear.mean(), nested.mean(), d))
        first, sizes = " | ".join(f"{value:.2f}" for value in found[0]), [d for *_, d in found]
        print(f"| {kind} | {first} | {min(sizes):.2f} to {max(sizes):.2f} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["figures"]:
        pronunciation_accuracy()
        held_out_spellings()
        for setting in (None, "paper"), ("paper", "paper"), (None, None):
            linear_and_nested(*setting)
    else:
        report(rows())
