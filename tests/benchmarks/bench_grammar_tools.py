"""Explanations, surprisal, sampling, inside-outside, cross-validation and the text notation."""

import logging
import tempfile
from functools import partial
from pathlib import Path

from harness import Row, command_seconds, cpu_seconds, report

import morphgram as mg
from corpora_tools import english
from morphgram.api.explanation import explain
from morphgram.api.grammar_text import read_grammar, write_grammar
from morphgram.api.reestimation import reestimate
from morphgram.api.sampling import sample
from morphgram.api.surprisal import surprisal
from morphgram.evaluation.perplexity import ALPHAS, assign_folds, cross_validate


def word_rows(model, folder):
    words = sample(100_000, model, seed=0).word.tolist()
    for size in (1, 10_000, 100_000):
        plural = "s" * (size > 1)
        some, label = words[:size], f"{size:,} raw word{plural}"
        scoring = (
            "score, which gives only the total",
            cpu_seconds(lambda w=some: mg.score(w, model)),
        )
        yield Row(
            "surprisal", "API", label, cpu_seconds(lambda w=some: surprisal(w, model)), *scoring
        )
        yield Row("explain", "API", label, cpu_seconds(lambda w=some: explain(w, model), 2))
        seconds = cpu_seconds(lambda n=size: sample(n, model, seed=1), 2)
        yield Row("sample, with trees and spellings", "API", f"{size:,} word{plural}", seconds)
        repeat = 2 if size == 1 else 1  # the first call loads the kernels
        seconds = cpu_seconds(partial(reestimate, some, model, iterations=5, tolerance=0), repeat)
        yield Row("inside-outside, 5 iterations", "API", label, seconds)
    (path := folder / "words.txt").write_text("\n".join(words), "utf-8")
    yield Row("surprisal", "command", "100,000 raw words", command_seconds("surprisal", "-i", path))
    yield Row("explain", "command", "1 word", command_seconds("explain", "devourness"))


def refit_for_each_alpha(entries):
    folds = assign_folds(entries, 5, 0)
    for fold in range(5):
        train = [entry for entry, own in zip(entries, folds, strict=True) if own != fold]
        test = [entry for entry, own in zip(entries, folds, strict=True) if own == fold]
        for alpha in ALPHAS:
            mg.score(test, mg.train("pcfg", train, alpha=alpha))


def notation_rows(model):
    import nltk

    for each in (model, mg.load("mgl")):
        text = write_grammar(each)
        size = f"{text.count(chr(10)):,} lines"
        seconds = cpu_seconds(lambda m=each: write_grammar(m), 2)
        yield Row(f"write the English {each.kind} as text", "API", size, seconds)
        seconds = cpu_seconds(lambda t=text: read_grammar(t), 2)
        yield Row(f"read the English {each.kind} from text", "API", size, seconds)
    rules = mg.train("pcfg", "english", alpha=0).to_nltk().productions()
    text = "\n".join(
        f"{r.lhs()} -> {' '.join(map(repr, r.rhs()))} [{r.prob():.15f}]" for r in rules
    )
    peer = "nltk.PCFG.fromstring", cpu_seconds(lambda: nltk.PCFG.fromstring(text))
    seconds = cpu_seconds(lambda: read_grammar(text))
    yield Row("read an NLTK grammar string", "API", f"{len(rules):,} rules", seconds, *peer)


def rows():
    logging.disable(logging.WARNING)
    model = mg.load()
    with tempfile.TemporaryDirectory() as folder:
        yield from word_rows(model, Path(folder))
    entries = list(english.entries())[::5]
    baseline = (
        "train and score for each alpha",
        cpu_seconds(lambda: refit_for_each_alpha(entries), 1),
    )
    seconds = cpu_seconds(lambda: cross_validate("pcfg", entries), 1)
    yield Row(
        "choose among 7 alphas, 5 folds", "API", f"{len(entries):,} trees", seconds, *baseline
    )
    yield from notation_rows(model)


if __name__ == "__main__":
    report(rows())
