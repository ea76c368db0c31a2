"""Rebuilds the English data: `python -m corpora_tools.english.build SOURCES OUTPUT`."""

import gzip
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from corpora_tools.english.build import reviewed
from corpora_tools.english.build.inflection import Form, inflect, possessives, token_shares
from corpora_tools.english.build.lemmas import analyse_lemmas
from corpora_tools.english.build.sounds import (
    Phones,
    pronounce_form,
    pronounce_lemma,
    regular_past,
    to_ipa,
    with_one_stress,
)
from corpora_tools.english.build.sources import Sources, read_sources
from corpora_tools.english.build.vocabulary import choose_vocabulary
from corpora_tools.english.syllables import syllabify
from corpora_tools.penn import format_tree


def _write(path: Path, header: str, rows: Iterable[Sequence[str]]) -> None:
    lines = ["\t".join(row) + "\n" for row in [header.split(), *rows]]
    # GzipFile, unlike gzip.compress, writes the same header in every Python version.
    with path.open("wb") as raw, gzip.GzipFile("", "wb", fileobj=raw, mtime=0) as packed:
        packed.write("".join(lines).encode())
    click.echo(f"{path}: {len(lines) - 1:,} rows", err=True)


def _syllables(phones: Phones | None) -> str:
    return syllabify(to_ipa(phones)) if phones else ""


def _share(share: float) -> str:
    """Rounded down, so that the shares of a spelling never exceed one."""
    return f"{math.floor(share * 1e6 + 1e-6) / 1e6:g}"


def _verb_rows(sources: Sources, forms: list[Form]) -> Iterator[list[str]]:
    seen = set()
    for form in forms:
        verb = form.lemma[0]
        if form.category != "VBD" or not (
            form.lemma in sources.paradigms or verb in sources.arpabet
        ):
            continue
        row = [verb, form.word, "regular" if form.suffix else "irregular", "", "", ""]
        if present := pronounce_lemma(sources, form.lemma):
            # A regular past is made by rule, since the dictionary writes its vowel in two ways.
            regular = regular_past(present)
            if form.suffix or form.word.endswith(reviewed.REGULAR_IN_SOUND):
                past: Phones | None = regular
            elif form.word == verb and f"{verb}/VBD" not in reviewed.SOUNDS:
                past = present
            else:
                past = pronounce_form(sources, form)
            if past and (verb, *past) not in seen:
                seen.add((verb, *past))
                tag = "regular" if past == regular else "irregular"
                row[3:] = [with_one_stress(present), with_one_stress(past), tag]
        yield row


def build(sources: Sources, output: Path) -> None:
    vocabulary = choose_vocabulary(sources)
    lemmas = analyse_lemmas(sources, vocabulary)
    forms = inflect(sources, lemmas)
    shares = token_shares(sources, vocabulary, lemmas, forms)
    owning = possessives(sources, lemmas, forms)
    shares |= {form: 1 / sum(other.word == form.word for other in owning) for form in owning}
    _write(
        output / "lemmas.tsv.gz",
        "word share pronunciation tree flags",
        (
            [
                word,
                _share(shares[Form(word, category, (word, category), "")]),
                _syllables(pronounce_lemma(sources, (word, category))),
                format_tree(analysis.node),
                "allomorphic" * analysis.allomorphic,
            ]
            for (word, category), analysis in lemmas.items()
        ),
    )
    _write(
        output / "inflections.tsv.gz",
        "word share pronunciation category lemma lemma_category suffix",
        (
            [
                form.word,
                _share(shares[form]),
                _syllables(pronounce_form(sources, form)),
                form.category,
                *form.lemma,
                form.suffix,
            ]
            for form in forms + owning
        ),
    )
    _write(
        output / "verbs.tsv.gz",
        "present past tag present_sound past_sound sound_tag",
        _verb_rows(sources, forms),
    )
    texts = [f"{name}\n{'=' * len(name)}\n\n{t.strip()}\n" for name, t in sources.licences.items()]
    (output / "LICENSES.txt").write_bytes("\n\n".join(texts).replace("\r", "").encode())


@click.command()
@click.argument("sources", type=click.Path(file_okay=False, path_type=Path))
@click.argument("output", type=click.Path(file_okay=False, path_type=Path))
def main(sources: Path, output: Path) -> None:
    """Build the English data in OUTPUT from the packages in SOURCES, downloading missing ones."""
    for folder in (sources, output):
        folder.mkdir(parents=True, exist_ok=True)
    build(read_sources(sources), output)


if __name__ == "__main__":
    main()
