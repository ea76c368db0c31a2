"""The candidate divisions of raw words: likely paths through affixes, roots and known words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from morphgram.arrays.kernels import inner_kernel, lean_kernel
from morphgram.arrays.keys import row_keys
from morphgram.arrays.ragged import Ragged, offsets_of, pack_text, ranges, take_rows, unpack_text
from morphgram.formalisms.fragment.memory import Memory
from morphgram.segmentation import Vocabulary
from morphgram.segmentation.lattice import unknown_letters
from morphgram.segmentation.order import Order, follows
from morphgram.segmentation.tokens import EDGE, ROLES

# The beam, in nats of the order model, narrows until a word has no more paths than this.
MAX_PATHS = 32
# At first it is this much wider than the lattice's.
_LEEWAY = 3.0

_LINK = np.dtype([("source", "i8"), ("target", "i8"), ("token", "i8"), ("score", "f8")])
_PLACE = np.dtype([("first", "i8"), ("ahead", "f8"), ("link", "i8"), ("behind", "f8")])
_PATH = np.dtype([("word", "i8"), ("end", "i8"), ("score", "f8")])


class Paths(NamedTuple):
    """A path is a row of steps. A step takes an arc, and reads it as one morpheme or several."""

    words: np.ndarray
    scores: np.ndarray  # the log-probability under the order model, spelling included
    steps: Ragged  # of indices into `arcs`
    arcs: np.ndarray
    readings: Ragged  # the tokens of each step
    letters: Ragged  # of each word
    # The letters of the unknown roots, and for each arc the number of its own, or -1.
    unknown_letters: Ragged
    unknown: np.ndarray
    morphemes: Ragged  # for each path, the keys of its forms

    @property
    def keys(self) -> np.ndarray:
        """Equal for paths that give the same morphemes."""
        return row_keys(self.morphemes)

    def take(self, chosen: np.ndarray) -> "Paths":
        steps = take_rows(Ragged(np.arange(len(self.steps.values)), self.steps.offsets), chosen)
        return self._replace(
            words=self.words[chosen],
            scores=self.scores[chosen],
            steps=Ragged(self.steps.values[steps.values], steps.offsets),
            readings=take_rows(self.readings, steps.values),
            morphemes=take_rows(self.morphemes, chosen),
        )

    def joined(self, chosen: np.ndarray, memory: Memory) -> list[str]:
        """The chosen paths as `+` words."""
        paths = self.take(chosen)
        forms = memory.form_array[paths.readings.values // ROLES]
        unknown = self.unknown[paths.steps.values]
        letters = take_rows(self.unknown_letters, unknown[unknown >= 0])
        forms[paths.readings.offsets[:-1][unknown >= 0]] = memory.script.lower_all(
            unpack_text(letters)
        )
        return Vocabulary.join_rows(forms.tolist(), paths.morphemes.offsets)


class Layout(NamedTuple):
    """Some paths, with what all kinds of feature need of them."""

    paths: Paths
    letters: Ragged  # of each word
    # For each morpheme of each path, its symbol and those beside it.
    symbols: np.ndarray
    before: np.ndarray
    after: np.ndarray
    words: np.ndarray  # each path's word, as a row of `Memory.spellings`


def find_paths(memory: Memory, spellings: Sequence[str], beam: float | None = None) -> Paths:
    beam = beam or memory.setup.beam
    segmenter, (readings, choices) = memory.segmenter, memory.readings
    lattices = segmenter.lattices(spellings, segmenter.vocabulary.alpha == 0, beam)
    arcs, tokens = lattices.arcs, lattices.arcs["token"]
    # A link is an arc with one of its readings.
    counts = choices.offsets[tokens + 1] - choices.offsets[tokens]
    arc_of, choice = ranges(choices.offsets[tokens], counts)
    links = np.empty(len(arc_of), _LINK)
    for name in ("source", "target", "token"):
        links[name] = arcs[name][arc_of]
    links["score"] = (arcs["spelling"] + arcs["root"])[arc_of]
    last = readings.values[readings.offsets[choices.values[choice] + 1] - 1]
    within = np.flatnonzero(last != links["token"])
    links["score"][within[memory.would_erode(last[within], arcs["edit"][arc_of[within]])]] = -np.inf
    sizes = lattices.sizes.astype(np.int64)
    places = np.empty(sizes.max(initial=0) + 1, _PLACE)
    paths, taken = np.empty(MAX_PATHS * len(sizes), _PATH), np.empty(MAX_PATHS * sizes.sum(), int)
    offsets = offsets_of(counts)[lattices.offsets]
    paths = paths[
        : _enumerate(
            segmenter.order,
            links,
            offsets,
            sizes,
            places,
            paths,
            taken,
            MAX_PATHS,
            beam + _LEEWAY,
        )
    ]
    ends = np.append(0, paths["end"])
    taken = taken[: ends[-1]]
    steps, read = Ragged(arc_of[taken], ends), take_rows(readings, choices.values[choice[taken]])

    is_unknown = np.zeros(len(arcs), bool)
    is_unknown[steps.values] = tokens[steps.values] == segmenter.vocabulary.unknown_token
    letters = pack_text(memory.script.keys(spellings))
    roots = unknown_letters(arcs[is_unknown], letters, memory.deleted)
    unknown = np.where(is_unknown, np.cumsum(is_unknown) - 1, -1)
    keys, novel = memory.form_keys[read.values // ROLES], np.flatnonzero(is_unknown[steps.values])
    keys[read.offsets[novel]] = row_keys(roots)[unknown[steps.values[novel]]]
    morphemes = Ragged(keys, read.offsets[ends])
    return Paths(
        paths["word"], paths["score"], steps, arcs, read, letters, roots, unknown, morphemes
    )


@inner_kernel
def _look_ahead(order: Order, links: np.ndarray, places: np.ndarray, last: int) -> None:
    """Adds the order model to the scores, and finds the best score from each node to the end."""
    for node in range(last + 1):
        places[node].first, places[node].ahead = len(links), 0.0 if node == last else -np.inf
    for index in range(len(links) - 1, -1, -1):
        link = links[index]
        source, target = places[link.source], places[link.target]
        # The arcs that leave any node but the first all have the same token.
        following = np.int64(links[target.first].token if target.first < len(links) else EDGE)
        link.score += np.log(follows(order, link.token, following))  # type: ignore[arg-type]
        if link.source == 0:
            link.score += np.log(follows(order, np.int64(EDGE), link.token))  # type: ignore[arg-type]
        source.first, source.ahead = index, max(source.ahead, link.score + target.ahead)


@lean_kernel
def _enumerate(
    order: Order,
    all_links: np.ndarray,
    offsets: np.ndarray,
    sizes: np.ndarray,
    places: np.ndarray,
    paths: np.ndarray,
    taken: np.ndarray,
    most: int,
    widest: float,
) -> int:
    """Searches each lattice depth first. `places` serves by node, and as the stack."""
    count = 0
    for word in range(len(sizes)):
        links, last = all_links[offsets[word] : offsets[word + 1]], sizes[word] - 1
        if len(links) == 0:
            continue
        _look_ahead(order, links, places, last)
        before, beam, depth = count, widest, 0
        places[0].link, places[0].behind = 0, 0.0
        while depth >= 0:
            top, node = places[depth], links[places[depth - 1].link].target if depth else 0
            if top.link == len(links) or links[top.link].source != node:
                depth -= 1
                places[max(depth, 0)].link += 1
                continue
            link = links[top.link]
            score = top.behind + link.score
            if score + places[link.target].ahead <= places[0].ahead - beam:
                top.link += 1
            elif link.target != last:
                depth += 1
                places[depth].link, places[depth].behind = places[link.target].first, score
            elif count - before < most:
                end = paths[count - 1].end if count else 0
                for step in range(depth + 1):
                    taken[end + step] = offsets[word] + places[step].link
                path = paths[count]
                path.word, path.end, path.score = word, end + depth + 1, score
                count, top.link = count + 1, top.link + 1
            elif beam > 0.01:
                count, beam, depth, places[0].link = before, 0.8 * beam, 0, 0
            else:
                break
    return count
