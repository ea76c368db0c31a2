"""Paired forms from UniMorph's rows of lemma, form and features."""

from collections import Counter

from corpora_tools.errors import InputError, OptionError
from corpora_tools.formats.known import open_document, tab_separated_rows
from corpora_tools.formats.paradigms import closest_base
from corpora_tools.io.files import Document, FilePath, collector_paused
from corpora_tools.io.tally import Tally
from corpora_tools.records import Pair


def unimorph_pairs(
    source: FilePath | Document,
    base: str = "lemma",
    derived: str | None = None,
    *,
    single_words: bool = False,
    encoding: str | None = None,
    skip_broken: bool = False,
) -> list[Pair]:
    """Two cells of each lemma. A pair's tag is the derived form's cell.

    A cell is "lemma", or features in any order, such as "V;PST"; enough of them to pick out one
    cell will do. Without `derived`, the base is paired with every other cell.
    """
    document = open_document(source, encoding, "unimorph")
    tally = Tally(document.name, skip_broken)
    with collector_paused():
        rows = []
        for line, cells in tab_separated_rows(document):
            if len(cells) >= 3 and all(cells[:3]) and "\n" not in "".join(cells):
                rows.append((line, cells[0], cells[1], cells[2]))
            else:
                tally.broken(InputError("expected a lemma, a form and features, with tabs"), line)
        tags = Counter(tag for *_, tag in rows)
        base_tags = _matching(base, tags)
        derived_tags = set(tags) - base_tags if derived is None else _matching(derived, tags)
        bases: dict[str, list[str]] = {}
        for _, lemma, form, tag in rows:
            if tag in base_tags:
                bases.setdefault(lemma, []).append(form)
        to_lemma = derived is not None and not derived_tags
        paired = {lemma for _, lemma, _, tag in rows if tag in derived_tags}
        pairs, kept = [], 0
        for line, lemma, form, tag in rows:
            if tag in base_tags and to_lemma:
                pair = Pair(form, lemma, None, "lemma", document.name, line)
            elif tag in derived_tags and (lemma in bases or not base_tags):
                origin = closest_base(bases.get(lemma, [lemma]), form)
                pair = Pair(origin, form, None, tag, document.name, line)
            elif tag in base_tags and lemma in paired:
                kept += 1
                continue
            else:
                wanted = tag in base_tags or tag in derived_tags
                tally.skip("whose lemma lacks the other cell" if wanted else "in other cells")
                continue
            if single_words and " " in pair.base + pair.derived:
                tally.skip("of several words")
            else:
                pairs.append(pair)
    tally.finish(len(pairs) + kept if pairs else 0, note=f"made {len(pairs):,} pairs")
    return pairs


def _features(tag: str) -> frozenset[str]:
    return frozenset(feature.strip() for feature in tag.upper().split(";")) - {""}


def _matching(cell: str, tags: Counter[str]) -> set[str]:
    """The ways in which the file writes this cell; none for the lemma."""
    if cell.lower() == "lemma":
        return set()
    wanted = _features(cell)
    found = {tag for tag in tags if wanted == _features(tag)}
    found = found or {tag for tag in tags if wanted <= _features(tag)}
    if len(set(map(_features, found))) == 1:
        return found
    closest = sorted(found or tags, key=lambda t: (-len(wanted & _features(t)), -tags[t], t))
    problem = "fits several cells" if found else "fits no cell; the file has"
    raise OptionError(f"{cell!r} {problem}: {'  '.join(closest[:40])}")
