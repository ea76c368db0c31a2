"""Divides coded pronunciations into syllables."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from morphgram.phonology.pronunciation.phones import Phones


class Syllabifier:
    """Divides the consonants between two vowels as the treebank most often does.

    It looks at both vowels, else at the first, else at neither. A cluster that the treebank never
    divides gives the next syllable the longest onset that begins some word.
    """

    def __init__(self, phones: Phones, divisions: dict[str, int], onsets: Iterable[str]) -> None:
        self.phones, self.onsets = phones, {"", *onsets}
        votes: dict[tuple[str, str, str], Counter[int]] = {}
        for gap, count in divisions.items():
            before, cluster, after = gap[0], gap[1:-1].replace(".", ""), gap[-1]
            for context in self._contexts(before, cluster, after):
                votes.setdefault(context, Counter())[gap.find(".", 1) - 1] += count
        self._cuts = {context: max(cuts, key=cuts.__getitem__) for context, cuts in votes.items()}
        self._known: dict[tuple[str, ...], str] = {}

    @staticmethod
    def count(phones: Phones, coded: Sequence[str]) -> tuple[dict[str, int], list[str]]:
        """How often each stretch from vowel to vowel is divided each way, and the word onsets."""
        text = "\n".join(coded)
        divisions = Counter(map("".join, phones.gap.findall(text))) if "." in text else {}
        onsets = Counter(re.findall(f"(?m)^([^{phones.vowels}.\n]+)[{phones.vowels}]", text))
        # A few loans (tsar, Nguyen) do not make an onset.
        usual = [onset for onset, n in onsets.items() if len(onset) == 1 or n > len(coded) / 5000]
        return dict(divisions), usual

    def _contexts(self, before: str, cluster: str, after: str) -> list[tuple[str, str, str]]:
        if not cluster:  # whether two vowels are a diphthong depends on both
            first, second = self.phones.unstressed(before + after)
            return [(before, "", after), (first, "", second)]
        return [(before, cluster, after), (before, cluster, ""), ("", cluster, "")]

    def _divided(self, before: str, cluster: str, after: str) -> str:
        known = (self._cuts[c] for c in self._contexts(before, cluster, after) if c in self._cuts)
        maximal = (cut for cut in range(len(cluster) + 1) if cluster[cut:] in self.onsets)
        cut = next(known, None)
        if cut is None:
            cut = next(maximal)
        return before + (cluster if cut < 0 else f"{cluster[:cut]}.{cluster[cut:]}")

    def divide(self, coded: str) -> str:
        """Puts dots into coded pronunciations that have none, one a line."""
        known = self._known

        def divided(gap: re.Match[str]) -> str:
            if (parts := gap.groups()) not in known:
                known[parts] = self._divided(*parts)
            return known[parts]

        return self.phones.gap.sub(divided, coded)
